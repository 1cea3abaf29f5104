#include "language/unlikely_leaves.h"

#include <algorithm>
#include <ranges>

#include "language/drop_together.h"
#include "language/english.h"

namespace crossfoot::language {
namespace {

using Match = Leaf::Match;

bool share_span(const Item& a, const Item& b) { return a.begin == b.begin && a.end == b.end; }

// Declared before inferred: a column named "month" beats the month of a date, and the status "Placed" beats the verb.
bool outranks(const Item& a, const Item& b, const std::vector<Item>& items, bool has_several_tables) {
  const Leaf& leaf = a.leaves[0];
  // The year of one table is not that of another.
  const bool is_one_of_several = leaf.field != nullptr && leaf.field->is_year() && has_several_tables;
  if (leaf.kind == Leaf::Kind::name && leaf.field != nullptr && leaf.match == Match::exact && !is_one_of_several &&
      is_any_word(b, {"grain", "part", "tally", "rows", "share", "in_terms", "versus", "values"}))
    return true;
  const auto* values = std::get_if<Values>(&a.phrase);
  const bool is_data = values != nullptr ? !values->needs_attribute && leaf.match == Match::exact
                                         : leaf.kind == Leaf::Kind::name && leaf.match <= Match::close;
  if (is_data && is_any_word(b, {"verb", "chart", "idle", "spread", "source", "axis", "marks", "padding", "duplicate",
                                 "everything"}))
    return true;
  if (is_data && values != nullptr && is_any_word(b, {"preposition", "filler", "article", "pronoun", "be"}))
    return true;
  if (is_data && leaf.field != nullptr && is_any_word(b, {"sort"}) && b.end == b.begin + 1) return b.begin > 0;
  // "Show the shows": only the first is a request.
  const auto opens = [&](const Item& word) {
    return word.begin == 0 || std::ranges::any_of(items, [&](const Item& before) {
             return before.end == word.begin && is_any_word(before, {"end", "and", "filler"});
           });
  };
  if ((is_data || is_any_word(a, {"has", "verb"})) && is_any_word(b, {"opener"})) return !opens(b);
  if (is_any_word(a, {"opener"}) && b.leaves[0].kind == Leaf::Kind::name &&
      (b.leaves[0].match != Match::exact || b.leaves[0].entity != nullptr))
    return opens(a);
  // "Products" are the table, not the rows whose type is "product".
  const auto* other = std::get_if<Values>(&b.phrase);
  if (is_data && leaf.entity != nullptr && other != nullptr && other->plural) return true;
  // What the data has by that very name is no synonym for something else.
  if (is_data && b.leaves[0].match >= Match::synonym && b.leaves[0].kind != leaf.kind) return true;
  // In "May against the previous month", that month is April.
  const auto compares = [&](const Item& word) {
    return word.end + 1 >= a.begin && word.end <= a.begin && is_any_word(word, {"versus", "than", "alongside"});
  };
  return std::holds_alternative<Period>(b.phrase) && is_any_word(a, {"earlier"}) &&
         std::ranges::any_of(items, compares);
}

void drop_outranked(std::vector<Item>& items, bool has_several_tables) {
  drop_together(items, [&](const Item& item) {
    return std::ranges::any_of(items, [&](const Item& other) {
      return share_span(item, other) && outranks(other, item, items, has_several_tables);
    });
  });
}

// In "the serial numbers of ships", nothing is counted.
void drop_swallowed_counts(std::vector<Item>& items) {
  drop_together(items, [&](const Item& word) {
    return is_any_word(word, {"how_many"}) && word.end == word.begin + 2 &&
           std::ranges::any_of(items, [&](const Item& name) {
             const Leaf& leaf = name.leaves[0];
             return name.begin < word.begin && name.end == word.begin + 1 && leaf.kind == Leaf::Kind::name &&
                    leaf.field != nullptr && !leaf.field->is_measure() && leaf.match <= Match::partial;
           });
  });
}

// "Name those that ..." asks for no column of names.
void drop_names_that_ask(std::vector<Item>& items) {
  drop_together(items, [&](const Item& name) {
    const auto opens = [&](const Item& word) { return word.end == name.begin && is_any_word(word, {"end", "comma"}); };
    const auto is_request = [&](const Item& word) {
      return word.begin == name.begin && word.end > name.end && is_any_word(word, {"list"});
    };
    return name.leaves[0].kind == Leaf::Kind::name && std::ranges::any_of(items, is_request) &&
           (name.begin == 0 || std::ranges::any_of(items, opens));
  });
}

// "Have yet to sail" is a negation.
void drop_filler_of_negation(std::vector<Item>& items) {
  drop_together(items, [&](const Item& word) {
    return is_any_word(word, {"filler"}) && std::ranges::any_of(items, [&](const Item& other) {
             return other.begin == word.begin && is_any_word(other, {"negator"});
           });
  });
}

// "All regions but North" leaves North out, and in "how much was it down" no breaking down is asked for.
void settle_small_words(Tokens tokens, std::vector<Item>& items) {
  const auto follows = [&](std::size_t at, std::string_view list, std::size_t reach) {
    return std::ranges::any_of(tokens.first(at).last(std::min(at, reach)),
                               [&](const Token& token) { return english()[list].contains(token.text); });
  };
  const auto is_negation = [&](std::size_t at) {
    return std::ranges::any_of(items, [&](const Item& item) {
      return item.begin > at && item.begin <= at + 3 && is_any_word(item, {"not", "negator", "is_not", "only"});
    });
  };
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    const bool is_data = std::ranges::any_of(items, [&](const Item& item) {
      return item.begin <= at && item.end > at &&
             (item.end > item.begin + 1 || item.leaves[0].kind >= Leaf::Kind::name);
    });
    if (!english()["excepting_word"].contains(tokens[at].text) || is_data || !follows(at, "all_word", 4) ||
        is_negation(at) || tokens[at - 1].text == "each")
      continue;
    std::erase_if(items, [&](const Item& item) { return item.begin == at; });
    items.push_back({at, at + 1, Word{word_class("not"), "except"}, {{at, at + 1, Leaf::Kind::function_word}}});
  }
  std::erase_if(items, [&](const Item& word) {
    return is_any_word(word, {"filler"}) && word.end == word.begin + 1 && tokens[word.begin].text == "down" &&
           !follows(word.begin, "breaking_word", tokens.size());
  });
}

// In "how many pilots have gone", the verb ties nothing to anything: it is what is asked.
void drop_verbs_left_alone(Tokens tokens, std::vector<Item>& items) {
  std::erase_if(items, [&](const Item& word) {
    const bool is_last =
        word.end == tokens.size() || (word.end + 1 == tokens.size() && tokens.back().kind == Token::Kind::symbol);
    return is_last && word.leaves[0].kind == Leaf::Kind::function_word &&
           english()["leaving_word"].contains(tokens[word.end - 1].text);
  });
}

// A line chart is no chart of lines.
void drop_kinds_of_chart(Tokens tokens, std::vector<Item>& items) {
  drop_together(items, [&](const Item& name) {
    return name.leaves[0].kind >= Leaf::Kind::name && name.end < tokens.size() &&
           english()["drawing_word"].contains(tokens[name.end].text) &&
           std::ranges::any_of(
               items,
               [&](const Item& word) {
                 return word.begin == name.begin && word.end == name.end + 1 && is_any_word(word, {"chart"});
               });
  });
}

// Asked about sellers, "their names" are the seller names and not the buyer names.
void drop_others_columns(Tokens tokens, std::vector<Item>& items) {
  auto subjects =
      items | std::views::filter([](const Item& item) { return std::holds_alternative<Subject>(item.phrase); });
  const auto first = std::ranges::min_element(subjects, {}, &Item::begin);
  if (first == subjects.end()) return;
  const std::string& entity = first->leaves[0].entity->id;
  const std::string prefix = singular(tokens[first->end - 1].text) + " ";
  const auto is_part = [&](const Item& item, bool is_theirs) {
    const Leaf& leaf = item.leaves[0];
    return std::holds_alternative<Attribute>(item.phrase) && leaf.match == Match::partial &&
           leaf.field->entity == entity && leaf.field->name.starts_with(prefix) == is_theirs;
  };
  drop_together(items, [&](const Item& item) {
    return is_part(item, false) && std::ranges::any_of(items, [&](const Item& other) {
             return share_span(item, other) && is_part(other, true);
           });
  });
}

}  // namespace

void drop_unlikely_leaves(Tokens tokens, const catalog::Model& model, std::vector<Item>& items) {
  drop_outranked(items, model.entities.size() > 1);
  drop_swallowed_counts(items);
  drop_names_that_ask(items);
  drop_filler_of_negation(items);
  settle_small_words(tokens, items);
  drop_verbs_left_alone(tokens, items);
  drop_kinds_of_chart(tokens, items);
  drop_others_columns(tokens, items);
}

}  // namespace crossfoot::language
