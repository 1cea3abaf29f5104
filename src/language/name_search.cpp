// Finds names in a question: whole or in part, in any order of their words, shortened, or by a synonym.
#include <algorithm>
#include <bit>
#include <map>
#include <ranges>

#include "language/english.h"
#include "language/names.h"
#include "language/vocabulary.h"
#include "language/word_forms.h"

namespace crossfoot::language {
namespace {

using Match = Leaf::Match;
using Bits = Name::Bits;

constexpr std::size_t max_phrase_tokens = 24;
constexpr std::size_t max_synonym_words = 4;

// Symbols may stand inside a name ("sub-category", "price (usd)"), but a comma or a comparison ends it.
bool may_be_name(Tokens tokens) {
  int depth = 0;
  for (const Token& token : tokens) {
    if (token.kind >= Token::Kind::quoted) return false;
    if (token.kind != Token::Kind::symbol) continue;
    depth += token.text == "(" ? 1 : token.text == ")" ? -1 : 0;
    const bool is_inside = &token != &tokens.front() && &token != &tokens.back();
    const bool may_end = token.text == ")" || token.text == "%" || token.text == "#";
    if (depth < 0 ||
        !(is_inside ? std::string_view("-_./&()#%").contains(token.text) : may_end && &token != &tokens.front()))
      return false;
  }
  return depth == 0 && tokens.back().text != "'s";
}

bool is_spoken(const Token& token) { return token.kind != Token::Kind::symbol && token.text != "'s"; }

std::string key_of(std::string_view phrase) {
  std::string key;
  for (const std::string_view word : split(phrase, ' ')) key += singular(word);
  return key;
}

// "Injuries" and "injured"; "opening" and "open".
bool share_a_verb(std::string_view typed, std::string_view word) {
  const auto stems = [](std::string_view form) {
    Strings all = without_ending(form, {"ed", "ing", "y", "ly", "ion", "ment", "ance", "ancy", "ence", "ent"});
    all.emplace_back(form);
    for (const std::string_view base : lists_with("irregular", form)) all.emplace_back(base);
    std::erase_if(all, [](const std::string& stem) { return stem.size() < 4; });
    return all;
  };
  if (typed == word || !typed.starts_with(word.substr(0, 3))) return false;
  const Strings own = stems(typed);
  return std::ranges::find_first_of(own, stems(word)) != own.end();
}

std::string_view table_of(const Item& item) {
  const Leaf& leaf = item.leaves.front();
  return leaf.field != nullptr ? std::string_view(leaf.field->entity) : "";
}

// "Balance" may be the column, or the "closing balance" that is made of it.
bool is_made_of(const catalog::Metric& metric, const Item& item, const catalog::Model& model) {
  const catalog::Field* field = item.leaves.front().field;
  return field != nullptr && std::ranges::any_of(catalog::folds_of(metric.formula), [&](const auto* fold) {
           return !fold->field.empty() && singular(model.field(fold->field).name) == singular(field->name);
         });
}

}  // namespace

std::vector<Names::Sense> Names::senses_at(Tokens tokens, std::size_t begin) const {
  std::vector<Sense> found;
  Strings typed;
  std::string together;
  for (std::size_t end = begin + 1; end <= std::min(tokens.size(), begin + max_phrase_tokens); ++end) {
    if (!is_spoken(tokens[begin]) || tokens[end - 1].kind >= Token::Kind::quoted) break;
    if (is_spoken(tokens[end - 1])) together += typed.emplace_back(singular(tokens[end - 1].text));
    if (typed.size() > max_synonym_words && together.size() > longest_key_ + 1) break;
    if (!may_be_name(tokens.subspan(begin, end - begin))) continue;
    const auto take = [&](const std::string& key, Match match, bool needs_company = false) {
      const auto senses = senses_.find(key);
      for (const Sense& sense : senses == senses_.end() ? std::span<const Sense>() : senses->second)
        found.push_back({sense.name, sense.words, end, match, needs_company});
    };
    take(together, Match::exact);
    if (tokens[end - 1].text.ends_with("ies")) take(together.substr(0, together.size() - 1) + "ie", Match::exact);
    // "Check-ins" and "SKUs" are too short to be seen as plurals.
    if (typed.back().size() == 3 && typed.back().ends_with('s') && !is_grammar(tokens.subspan(end - 1, 1)))
      take(together.substr(0, together.size() - 1), Match::exact);
    if (typed.size() > max_synonym_words) continue;
    const std::string phrase = join(typed, " ");
    if (typed.size() > 1 && !is_listed(phrase)) continue;
    const bool is_operator = is_grammar(tokens.subspan(begin, end - begin));
    for (const std::string& shorter : vocabulary("short", phrase)) take(key_of(shorter), Match::close, is_operator);
    for (const std::string_view longer : lists_with("short", phrase)) take(key_of(longer), Match::close, is_operator);
    for (const std::string_view other : fellows("same", phrase)) {
      take(key_of(other), Match::synonym, is_operator);
      for (const std::string& shorter : vocabulary("short", other)) take(key_of(shorter), Match::synonym, is_operator);
    }
    for (const std::string& unit : phrase == "time" ? english()["duration_word"] : WordLists::Phrases())
      take(unit, Match::synonym, true);
    const std::size_t before = found.size();
    for (const std::string& narrower : vocabulary("broader", phrase))
      take(key_of(narrower), Match::synonym, is_operator);
    // A metric means just what the model says, and no column stands in for one that may have been meant.
    const auto is_metric = [&](const Sense& sense) {
      return std::holds_alternative<Measure>(names_[sense.name].phrase);
    };
    const auto is_table = [&](const Sense& sense) {
      return std::holds_alternative<Subject>(names_[sense.name].phrase);
    };
    if (const auto narrower = std::span(found).subspan(before); std::ranges::any_of(narrower, is_table)) {
      found.resize(found.size() - std::ranges::remove_if(narrower, is_metric).size());
    } else if (std::ranges::any_of(narrower, is_metric)) {
      for (Sense& sense : narrower) sense.match = Match::suggested;
    }
    // Among several tables, "people" are hardly the directors named in one of them.
    for (Sense& sense :
         phrase == "person" && model_.entities.size() > 1 ? std::span(found).subspan(before) : std::span<Sense>()) {
      const auto* column = std::get_if<Attribute>(&names_[sense.name].phrase);
      if (column != nullptr && !column->field->is_measure()) sense.match = Match::suggested;
    }
    if (end > begin + 1 || tokens[begin].kind != Token::Kind::word) continue;
    const auto alike =
        std::ranges::equal_range(words_, phrase[0], {}, [](const auto& entry) { return entry.first[0]; });
    for (const std::string& word : alike | std::views::keys) {
      if (!is_operator && abbreviates(word, phrase) && !english()["unit_word"].contains(word)) take(word, Match::close);
      if (share_a_verb(phrase, word)) take(word, Match::close, !is_participle(word));
    }
  }
  return found;
}

class Names::Search {
 public:
  Search(const Names& names, Tokens tokens) : names_(names), tokens_(tokens) {
    for (std::size_t at = 0; at < tokens.size(); ++at) senses_.push_back(names.senses_at(tokens, at));
    senses_.emplace_back();
    by_name_ = senses_;
    for (std::vector<Sense>& here : by_name_) std::ranges::stable_sort(here, {}, &Sense::name);
  }

  std::vector<Item> from(std::size_t begin) {
    begin_ = begin;
    found_.clear();
    taken_ends_.clear();
    may_find_metric_ = !names_.model_.metrics.empty() && std::ranges::any_of(senses_[begin], [&](const Sense& sense) {
      return std::holds_alternative<Measure>(names_.names_[sense.name].phrase);
    });
    for (const Sense& sense : senses_[begin]) extend(sense, true, sense.needs_company);
    std::vector<Item> kept;
    for (const Found& one : found_) {
      if (is_beaten(one) || std::ranges::contains(kept, one.item)) continue;
      kept.push_back(one.item);
      if (auto* attribute = std::get_if<Attribute>(&kept.back().phrase))
        attribute->names_metric_too = std::ranges::any_of(found_, [&](const Found& other) {
          return other.item.end == one.item.end && other.leaf().metric != nullptr && other.leaf().match == Match::exact;
        });
    }
    return kept;
  }

 private:
  struct Found {
    Item item;
    bool is_as_typed;  // in number
    [[nodiscard]] const Leaf& leaf() const { return item.leaves.front(); }
  };

  void extend(const Sense& so_far, bool in_order, bool needs_company) {
    const Name& name = names_.names_[so_far.name];
    // It would be beaten, and only a metric cares what else was found.
    const bool is_hopeless =
        so_far.match > Match::partial && !may_find_metric_ && std::ranges::contains(taken_ends_, so_far.end);
    if (const auto match = needs_company || is_hopeless ? std::nullopt : judge(name, so_far, in_order))
      keep(name, so_far, *match);
    for (std::size_t at = so_far.end; at < tokens_.size() && at <= so_far.end + 2; ++at) {
      for (const Sense& next : std::ranges::equal_range(by_name_[at], so_far.name, {}, &Sense::name)) {
        if ((next.words & so_far.words) != 0) continue;
        const bool follows = next.words > so_far.words;
        if (!follows && !may_come_last(name, next)) continue;
        extend({next.name, so_far.words | next.words, next.end, std::max(so_far.match, next.match)},
               in_order && follows && at == so_far.end, needs_company && next.needs_company);
      }
      const bool is_glue = tokens_[at].kind == Token::Kind::symbol
                               ? tokens_[at].text == "-" || tokens_[at].text == "_"
                               : english()["glue_word"].contains(tokens_[at].text) &&
                                     (tokens_[at].text != "and" || std::ranges::contains(name.words, "and"));
      if (!is_glue) break;
    }
  }

  // In "names of the drivers" the drivers are a table of their own, and "number of orders" is no order number.
  [[nodiscard]] bool may_come_last(const Name& name, const Sense& sense) const {
    const auto* attribute = std::get_if<Attribute>(&name.phrase);
    if (attribute == nullptr) return std::holds_alternative<Measure>(name.phrase) && name.fixed == 0;
    const bool names_table = std::ranges::any_of(senses_, [&](const std::vector<Sense>& here) {
      return std::ranges::any_of(here, [&](const Sense& other) {
        const Name& table = names_.names_[other.name];
        const auto* subject = std::get_if<Subject>(&table.phrase);
        return other.end == sense.end && subject != nullptr && subject->key == nullptr && subject->via.empty() &&
               (other.words & table.head) != 0 && other.match <= sense.match;
      });
    });
    const bool is_serial = !attribute->field->is_measure() && english()["tally_word"].contains(name.words.back());
    return name.fixed == 0 && (!names_table || english()["kind_word"].contains(name.words.back())) && !is_serial;
  }

  // "Aperture", for an aperture size.
  [[nodiscard]] bool is_loosely_named(const Name& name, const Sense& said) const {
    const auto* attribute = std::get_if<Attribute>(&name.phrase);
    const std::string& last = tokens_[said.end - 1].text;
    const bool names_things = english()["thing_noun"].contains(last) ||
                              vocabulary("broader", "person").contains(last) || singular(last) != last;
    return attribute != nullptr && attribute->field->is_measure() && said.match <= Match::close && name.head != 0 &&
           (said.words & name.head) == 0 && said.words + 1 == name.head && (said.words & ~name.own) != 0 &&
           !names_things && !is_participle(last) &&
           english()["extent_word"].contains(name.words[std::countr_zero(name.head)]);
  }

  [[nodiscard]] std::optional<Match> judge(const Name& name, const Sense& said, bool in_order) const {
    const Bits all = (Bits{1} << name.words.size()) - 1;
    const Bits missing = all & ~said.words & ~name.glue;
    // A synonym for what is itself no more than implied is two steps away from the data.
    const Match best = name.match != Match::exact && said.match == Match::synonym ? Match::suggested
                                                                                  : std::max(name.match, said.match);
    const Bits edges = (said.words & -said.words) | std::bit_floor(said.words);
    if ((edges & name.glue) != 0 && in_order) return std::nullopt;
    // "Points earned" are points, and no yes or no of whether they were.
    const auto* column = std::get_if<Attribute>(&name.phrase);
    if (!in_order && column != nullptr && column->field->type == catalog::Type::text &&
        is_participle(tokens_[said.end - 1].text) && !std::ranges::contains(name.words, tokens_[said.end - 1].text))
      return std::nullopt;
    if (missing == 0) return in_order ? best : std::max(best, Match::close);
    const Tokens typed = tokens_.subspan(begin_, said.end - begin_);
    if (is_grammar(typed) || typed.front().kind == Token::Kind::number || (missing & name.fixed) != 0)
      return std::nullopt;
    if ((missing & ~name.own) == 0) return std::max(best, Match::close);
    // "Feature 1" is one of several.
    if ((missing & std::bit_floor(all)) != 0 && all_digits(name.words.back())) return std::nullopt;
    const Bits last = std::bit_floor(all);
    const bool says_what_it_holds =
        (said.words & name.head) != 0 ||
        (said.words == last && (last & name.light) != 0 && !is_participle(name.words.back())) ||
        (said.words == 1 && (name.words.front() == "qty" || name.words.front() == "quantity"));
    const auto* attribute = std::get_if<Attribute>(&name.phrase);
    const bool is_reference = attribute != nullptr && attribute->field->role == catalog::Role::identifier;
    if (is_reference && is_participle(typed.back().text)) return std::nullopt;
    if (!says_what_it_holds && is_loosely_named(name, said)) return std::max(best, Match::partial);
    if (!says_what_it_holds)
      return attribute != nullptr && best == Match::exact && (said.words & name.own) == 0 &&
                     !is_participle(typed.back().text)
                 ? std::optional(Match::suggested)
                 : std::nullopt;
    // "Revenue" is not the same as "net revenue" unless the model says so.
    if (std::holds_alternative<Measure>(name.phrase))
      return said.words == last && best == Match::exact ? std::optional(Match::suggested) : std::nullopt;
    // So is a synonym for part of a name.
    if (best == Match::synonym && (missing & ~name.own & ~name.light) != 0 && std::has_single_bit(said.words))
      return Match::suggested;
    return std::max(best, Match::partial);
  }

  void keep(const Name& name, const Sense& said, Match match) {
    const std::size_t end = said.end;
    const Tokens typed = tokens_.subspan(begin_, end - begin_);
    // "The ports no ship called at" are no port numbers.
    const auto is_plural_word = [](const Token& token) { return singular(token.text) != token.text; };
    if (!may_be_name(typed) || (typed.size() > 1 && typed.back().text == "no" &&
                                is_plural_word(typed[typed.size() - 2]) && name.plurals.empty()))
      return;
    // A sales rep is one person.
    const bool plural = std::ranges::any_of(typed, [&](const Token& token) {
      return singular(token.text) != token.text &&
             ((&token == &typed.back() && (name.is_plural || typed.size() == 1)) ||
              !std::ranges::contains(name.plurals, token.text));
    });
    const bool is_subject = std::holds_alternative<Subject>(name.phrase);
    // A table called "enrolled in" is asked about with that verb.
    if (is_subject && !plural && is_participle(typed.front().text) && (name.words.size() == 1 || name.glue != 0))
      return;
    if (match <= Match::partial && !std::ranges::contains(taken_ends_, end)) taken_ends_.push_back(end);
    found_.push_back(
        {name_item(name.phrase, {begin_, end, Leaf::Kind::name, match}, plural && (is_subject || !name.is_plural)),
         name.is_plural == plural});
    if (auto* attribute = std::get_if<Attribute>(&found_.back().item.phrase))
      attribute->is_loose = is_loosely_named(name, said);
  }

  // Columns of different tables stay rivals, for the rest of the question to decide between.
  [[nodiscard]] bool is_beaten(const Found& one) const {
    const Leaf& leaf = one.leaf();
    const auto rivals = found_ | std::views::filter([&](const Found& other) { return other.item.end == one.item.end; });
    if (leaf.metric != nullptr && leaf.match == Match::suggested &&
        std::ranges::none_of(found_,
                             [&](const Found& other) {
                               return other.item.end == one.item.end && other.leaf().metric != nullptr &&
                                      other.leaf().match == Match::exact;
                             }) &&
        std::ranges::any_of(found_, [&](const Found& other) {
          return other.item.end == one.item.end && is_made_of(*leaf.metric, other.item, names_.model_);
        }))
      return false;
    return std::ranges::any_of(auto(rivals), [&](const Found& other) {
      const bool are_columns = leaf.field != nullptr && other.leaf().field != nullptr;
      const bool are_apart =
          are_columns && table_of(one.item) != table_of(other.item) && one.item.phrase != other.item.phrase;
      if (other.leaf().match == leaf.match) return are_columns && !are_apart && other.is_as_typed && !one.is_as_typed;
      return other.leaf().match < leaf.match && (!are_apart || leaf.match > Match::partial);
    });
  }

  const Names& names_;
  Tokens tokens_;
  std::vector<std::vector<Sense>> senses_;   // by the token that they begin at
  std::vector<std::vector<Sense>> by_name_;  // the same, each sorted by name
  std::vector<std::size_t> taken_ends_;      // of the stretches that a name has matched in part or better
  bool may_find_metric_ = false;
  std::size_t begin_ = 0;
  std::vector<Found> found_;
};

void Names::annotate(Tokens tokens, std::vector<Item>& items) const {
  Search search(*this, tokens);
  for (std::size_t begin = 0; begin < tokens.size(); ++begin) items.append_range(search.from(begin));
  // "First and last name".
  for (std::size_t at = 0; at + 3 < tokens.size(); ++at) {
    const auto is_second = [&](const Item& item) {
      return item.begin == at + 2 && item.end == at + 4 && item.leaves[0].field != nullptr &&
             item.leaves[0].match <= Match::close;
    };
    const auto is_first = [&](const Item& item) {
      return item.end == at + 1 && item.leaves[0].match <= Match::partial && item.leaves[0].kind == Leaf::Kind::name;
    };
    if (tokens[at + 1].text != "and" || std::ranges::none_of(items, is_second) || std::ranges::any_of(items, is_first))
      continue;
    for (Item& item : whole(std::array{tokens[at], tokens[at + 3]})) {
      item.begin = item.leaves[0].begin = at;
      item.end = item.leaves[0].end = at + 1;
      if (item.leaves[0].match <= Match::close) items.push_back(std::move(item));
    }
  }
}

std::vector<Item> Names::whole(Tokens tokens) const {
  auto items = tokens.empty() ? std::vector<Item>() : Search(*this, tokens).from(0);
  std::erase_if(items, [&](const Item& item) { return item.end != tokens.size(); });
  return items;
}

std::vector<Item> Names::suggest(Tokens tokens, std::size_t at) const {
  const std::string word = singular(tokens[at].text);
  const auto kindred = fellows("kindred", word);
  std::vector<Item> items;
  for (const Name& name : names_) {
    const auto is_meant = [&](const std::string& key) {
      return is_misspelling(word, key) || std::ranges::contains(kindred, key);
    };
    if (!is_meant(join(name.words, "")) && (name.head == 0 || !is_meant(name.words[std::countr_zero(name.head)])))
      continue;
    Item item = name_item(name.phrase, {at, at + 1, Leaf::Kind::name, Match::suggested},
                          word != tokens[at].text && std::holds_alternative<Subject>(name.phrase));
    if (!std::ranges::contains(items, item))
      items.insert(is_meant(join(name.words, "")) ? items.begin() : items.end(), std::move(item));
  }
  // It may be what the user calls the rows.
  const bool is_counted = at > 0 && (tokens[at - 1].kind == Token::Kind::number ||
                                     english()["before_things_word"].contains(tokens[at - 1].text));
  if (items.empty() && is_counted && model_.entities.size() == 1 && is_english(word) &&
      !is_participle(tokens[at].text) && word != tokens[at].text)
    items.push_back(name_item(Subject{.entity = model_.entities.data(), .is_countable = true},
                              {at, at + 1, Leaf::Kind::name, Match::suggested}, true));
  return items;
}

}  // namespace crossfoot::language
