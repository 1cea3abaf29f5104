#include "language/lexicon.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "catalog/personal_text.h"
#include "catalog/routes.h"
#include "language/english.h"

namespace crossfoot::language {
namespace {

using catalog::Field;
using Match = Leaf::Match;

constexpr std::size_t max_phrase_tokens = 24;
constexpr std::size_t max_suggestions = 4;

std::string name_key(const Strings& words) {
  std::string key;
  for (const std::string& word : words) key += singular(word);
  return key;
}

Strings words_of(std::string_view name) {
  Strings words = name_words(replaced(std::string(name), "'s", ""));
  std::ranges::transform(words, words.begin(), without_accents);
  return words;
}

Strings words_of(Tokens tokens) {
  Strings words;
  for (const Token& token : tokens) {
    if (token.kind != Token::Kind::symbol && token.text != "'s") words.push_back(token.text);
  }
  return words;
}

std::string value_key(Tokens tokens) {
  const std::string key = replaced(spaced_key(tokens), "&", "and");
  return tokens.empty() || tokens.back().kind != Token::Kind::word ? key : singular(key);
}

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

// How many words every column's name starts with, as in "cust_id, cust_name, cust_city".
std::size_t shared_prefix(const std::vector<const Field*>& fields) {
  if (fields.size() < 3) return 0;
  const Strings first = words_of(fields.front()->name);
  std::size_t shared = first.size();
  for (const Field* field : fields) {
    const Strings words = words_of(field->name);
    shared = std::min({shared, static_cast<std::size_t>(std::ranges::mismatch(first, words).in1 - first.begin()),
                       std::max<std::size_t>(words.size(), 1) - 1});
  }
  return shared;
}

// Whether one slip of the fingers (two in a long word) turns one into the other.
bool is_misspelling(std::string_view a, std::string_view b, int slips) {
  const auto [x, y] = std::ranges::mismatch(a, b);
  a = {x, a.end()}, b = {y, b.end()};
  if (a.empty() || b.empty()) return std::ssize(a) + std::ssize(b) <= slips;
  if (slips == 0) return false;
  const bool swapped = a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0];
  return is_misspelling(a.substr(1), b, slips - 1) || is_misspelling(a, b.substr(1), slips - 1) ||
         is_misspelling(a.substr(1), b.substr(1), slips - 1) ||
         (swapped && is_misspelling(a.substr(2), b.substr(2), slips - 1));
}

bool are_kindred(const std::string& a, const std::string& b) {
  return std::ranges::any_of(english().all(), [&](const auto& list) {
    return list.first.starts_with("kindred.") && list.second.contains(a) && list.second.contains(b);
  });
}

Item name_item(Phrase phrase, Leaf leaf, bool plural) {
  if (auto* attribute = std::get_if<Attribute>(&phrase)) attribute->plural = plural, leaf.field = attribute->field;
  if (auto* subject = std::get_if<Subject>(&phrase)) subject->plural = plural;
  if (const auto* measure = std::get_if<Measure>(&phrase)) leaf.metric = measure->terms.front().metric;
  return {leaf.begin, leaf.end, std::move(phrase), {leaf}};
}

Item value_item(const Field& field, const std::string& label, Leaf leaf, bool needs_attribute) {
  leaf.kind = Leaf::Kind::value;
  leaf.field = &field;
  return {leaf.begin, leaf.end, Values{&field, {label}, needs_attribute}, {leaf}};
}

}  // namespace

Lexicon::Lexicon(const catalog::Model& model, catalog::Policy policy) : model_(model) {
  for (const catalog::Entity& entity : model.entities) {
    const auto fields = model.fields_of(entity.id);
    const std::size_t prefix = shared_prefix(fields);
    add_subjects(entity, prefix);
    for (const Field* field : fields) {
      // The names of denied fields stay, so that asking for one is refused rather than read as something else.
      add_field(*field, prefix);
      if (!policy.denies(*field)) add_values(*field);
    }
  }
  for (const catalog::Metric& metric : model.metrics) add_metric(metric);
  for (const catalog::Join& join : model.joins) add_role(join);
  if (policy.show_personal) return;
  std::erase_if(values_, [](const auto& entry) { return catalog::holds_personal_data(*entry.second.front().second); });
}

void Lexicon::add_name(const Strings& words, const Phrase& phrase, Match match) {
  if (words.empty()) return;
  longest_ = std::min(std::max(longest_, 2 * words.size() + 1), max_phrase_tokens);
  for (const std::string& key : {name_key(words), singular(join(words, ""))}) {
    auto& entries = names_[key];
    const auto known = std::ranges::find(entries, phrase, &Entry::phrase);
    if (known == entries.end()) {
      entries.push_back({phrase, match, singular(words.back()) != words.back()});
    } else if (known->match == Match::suggested) {
      known->match = match;
    }
  }
}

// "Shipped" names a ship date, and "created" a created_at.
void Lexicon::add_verb(const Field& date, Strings words) {
  std::erase_if(words, [](const std::string& word) { return english()["date_word"].contains(word); });
  if (words.size() != 1) return;
  const std::string& stem = words.front();
  const Strings forms = stem.ends_with("ed") || stem == "due" || stem == "paid" || stem == "sent" ? words
                        : stem.ends_with('y')
                            ? Strings{stem.substr(0, stem.size() - 1) + "ied", stem.substr(0, stem.size() - 1) + "ed"}
                        : stem.ends_with('e') ? Strings{stem + "d"}
                                              : Strings{stem + "ed", stem + stem.back() + "ed"};
  for (const std::string& form : forms) add_name({form}, Attribute{.field = &date, .is_verb = true}, Match::partial);
}

void Lexicon::add_field(const Field& field, std::size_t prefix) {
  const Attribute attribute{&field};
  Strings words = words_of(field.name);
  add_name(words, attribute, Match::exact);
  for (const std::string& alias : field.aliases) add_name(words_of(alias), attribute, Match::exact);
  if (field.is_date()) add_verb(field, words);
  if (words == Strings{"age"}) add_name({"aged"}, attribute, Match::exact);

  // Shorter forms: without a unit or a prefix, and then without the words that qualify the last one.
  if (const std::size_t bracket = field.heading.find_first_of("([,"); bracket != std::string::npos && bracket > 0)
    words = words_of(field.heading.substr(0, bracket));
  add_name(words, attribute, Match::partial);
  if (words.size() > 1 &&
      (english()["unit_word"].contains(words.back()) ||
       (field.is_measure() && (words.back().ends_with("ed") || words.back() == "spent" || words.back() == "sold"))))
    add_name({words.begin(), words.end() - 1}, attribute, Match::partial);
  const bool is_flag = field.role == catalog::Role::flag;
  for (std::size_t first = 1; first < words.size(); ++first) {
    const std::string& dropped = words[first - 1];
    // In "days to ship" and "price per unit" the last word is not what the column holds; "not paid" is not "paid".
    const bool changes_meaning = first > prefix && is_grammar(tokenise_phrase(dropped)) &&
                                 !english()["aggregate.sum"].contains(dropped) &&
                                 !(is_flag && (dropped == "is" || dropped == "has"));
    if (changes_meaning || dropped == "num") break;
    const Strings rest(words.begin() + static_cast<std::ptrdiff_t>(first), words.end());
    if (!all_digits(rest.front()) && !is_grammar(tokenise_phrase(join(rest, " "))))
      add_name(rest, attribute, Match::partial);
  }
}

void Lexicon::add_subjects(const catalog::Entity& entity, std::size_t prefix) {
  // "customer id" and "customer name" in a table of sales tell of customers.
  std::map<Strings, Subject> implied;
  for (const Field* field : model_.fields_of(entity.id)) {
    Strings words = words_of(field->name);
    if (words.size() < prefix + 2 || std::ranges::contains(model_.joins, field->id, &catalog::Join::from)) continue;
    const bool is_key = field->role == catalog::Role::identifier && (words.back() == "id" || words.back() == "number" ||
                                                                     words.back() == "no" || words.back() == "key");
    if (!is_key && words.back() != "name") continue;
    words.pop_back();
    if (is_grammar(tokenise_phrase(words.back())) || words.back() == "full" || words.back() == "middle") continue;
    Subject& subject =
        implied.try_emplace({words.begin() + static_cast<std::ptrdiff_t>(prefix), words.end()}, &entity).first->second;
    (is_key ? subject.key : subject.label) = field;
  }

  const Strings own = words_of(entity.name);
  Subject rows{&entity};
  for (auto& [words, subject] : implied) {
    const bool names_rows = !own.empty() && (name_key(words) == name_key(own) || name_key(words) == own.back());
    if (subject.key == nullptr) std::swap(subject.key, subject.label);
    const bool is_row_key =
        subject.key->unique || (!entity.key.empty() && subject.key->role != catalog::Role::identifier);
    const auto is_table = [&](const catalog::Entity& other) {
      return name_key(words_of(other.name)) == name_key(words);
    };
    if (names_rows && !is_row_key) rows = subject;
    if (!names_rows && std::ranges::none_of(model_.entities, is_table))
      add_name(words, subject.key->id == entity.key ? Subject{&entity} : subject, Match::exact);
  }
  add_name(own, rows, Match::exact);
  for (const std::string& synonym : entity.synonyms) add_name(words_of(synonym), rows, Match::exact);
  if (own.size() > 1 && !all_digits(own.back()) && !is_grammar(tokenise_phrase(own.back())))
    add_name({own.back()}, rows, Match::partial);
}

void Lexicon::add_metric(const catalog::Metric& metric) {
  const Measure measure{{{.metric = &metric}}};
  const Strings words = words_of(metric.name);
  add_name(words, measure, Match::exact);
  add_name(words_of(metric.id), measure, Match::exact);
  for (const std::string& synonym : metric.synonyms) add_name(words_of(synonym), measure, Match::exact);
  // "Revenue" is not the same as "net revenue" unless the model says so.
  if (words.size() > 1 && !is_grammar(tokenise_phrase(words.back())))
    add_name({words.back()}, measure, Match::suggested);
}

// "Billing city", "billing address city".
void Lexicon::add_role(const catalog::Join& join) {
  if (join.role.empty()) return;
  const catalog::Entity& target = model_.entity(model_.field(join.to).entity);
  for (const Field& field : model_.fields) {
    if (field.hidden || catalog::routes(model_, target.id, field.entity).size() != 1) continue;
    Strings names = field.aliases;
    names.push_back(field.name);
    for (const std::string& name : names) {
      for (const std::string& owner : {std::string(), model_.entity(field.entity).name})
        add_name(words_of(fmt("{} {} {}", join.role, owner, name)), Attribute{&field, join.from}, Match::exact);
    }
  }
}

void Lexicon::add_values(const Field& field) {
  for (const auto& [alias, value] : field.value_aliases) {
    const auto label = std::ranges::find(field.labels, value);
    const auto tokens = tokenise_phrase(alias);
    if (label == field.labels.end() || tokens.empty()) continue;
    longest_ = std::max(longest_, tokens.size());
    values_[value_key(tokens)].emplace_back(&field, &*label);
  }
  for (const std::string& label : field.labels) {
    if (label.size() > 8 * max_phrase_tokens) continue;
    const auto tokens = tokenise_phrase(label);
    if (tokens.empty() || tokens.size() > max_phrase_tokens) continue;
    longest_ = std::max(longest_, tokens.size());
    const std::string key = value_key(tokens);
    values_[key].emplace_back(&field, &label);
    if (const auto month = field.label_order.empty() ? std::nullopt : month_named(label)) {
      const std::string full = lowercase(month_names.at(*month - 1));
      if (full.size() > 3) values_[key == full ? full.substr(0, 3) : full].emplace_back(&field, &label);
    }
  }
}

void Lexicon::annotate_name(Tokens words, Leaf leaf, std::vector<Item>& items) const {
  const Strings typed = words_of(words);
  const auto found = typed.empty() ? names_.end() : names_.find(name_key(typed));
  if (found == names_.end()) return;
  leaf.match = std::ranges::min(found->second, {}, &Entry::match).match;
  const bool plural = singular(typed.back()) != typed.back();
  const auto is_as_typed = [&](const Entry& entry) {
    return std::holds_alternative<Attribute>(entry.phrase) && entry.match == leaf.match &&
           entry.name_is_plural == plural;
  };
  const bool has_one_as_typed = std::ranges::any_of(found->second, is_as_typed);
  // "Balance" may be the column, or the "closing balance" that is made of it.
  const auto is_made_of_namesake = [&](const Entry& entry) {
    const auto* measure = std::get_if<Measure>(&entry.phrase);
    return measure != nullptr &&
           std::ranges::any_of(
               catalog::folds_of(measure->terms.front().metric->formula), [&](const catalog::Formula::Fold* fold) {
                 return !fold->field.empty() && name_key(words_of(model_.field(fold->field).name)) == found->first;
               });
  };
  const auto is_metric = [](const Entry& entry) {
    return std::holds_alternative<Measure>(entry.phrase) && entry.match == Match::exact;
  };
  const bool names_metric = std::ranges::any_of(found->second, is_metric);
  for (const Entry& entry : found->second) {
    if (!names_metric && entry.match != leaf.match && is_made_of_namesake(entry))
      items.push_back(name_item(entry.phrase, {leaf.begin, leaf.end, leaf.kind, Match::suggested}, false));
    const bool is_subject = std::holds_alternative<Subject>(entry.phrase);
    if (entry.match != leaf.match ||
        (std::holds_alternative<Attribute>(entry.phrase) && has_one_as_typed && !is_as_typed(entry)))
      continue;
    items.push_back(name_item(entry.phrase, leaf, plural && (is_subject || !entry.name_is_plural)));
    if (auto* attribute = std::get_if<Attribute>(&items.back().phrase)) attribute->names_metric_too = names_metric;
  }
}

void Lexicon::annotate_value(Tokens words, std::string_view typed, Leaf leaf, std::vector<Item>& items) const {
  const auto found = values_.find(value_key(words));
  if (found == values_.end()) return;
  const bool is_quoted = leaf.kind == Leaf::Kind::literal;
  const auto is_as_typed = [&](const auto& entry) {
    const auto alias = entry.first->value_aliases.find(std::string(typed));
    return fold(*entry.second) == fold(typed) ||
           (alias != entry.first->value_aliases.end() && alias->second == *entry.second);
  };
  const bool has_one_as_typed = std::ranges::any_of(found->second, is_as_typed);
  const bool has_no_word =
      std::ranges::none_of(words, [](const Token& token) { return token.kind == Token::Kind::word; });
  for (const auto& entry : found->second) {
    const auto& [field, label] = entry;
    if ((has_one_as_typed || is_quoted) && !is_as_typed(entry)) continue;
    const bool is_shouted_code = typed == *label && typed.size() > 1 && std::ranges::all_of(typed, is_upper);
    const bool is_weak = has_no_word || typed.size() == 1 || field->role == catalog::Role::flag ||
                         (is_grammar(words) && !is_shouted_code);
    const bool is_common = !is_quoted && !is_weak && english()["common_modifier"].contains(fold(typed));
    items.push_back(value_item(*field, *label, leaf, (is_weak && !is_quoted) || is_common));
    if (is_common)
      items.push_back(value_item(*field, *label, {leaf.begin, leaf.end, leaf.kind, Match::suggested}, false));
  }
}

void Lexicon::annotate(std::string_view question, Tokens tokens, std::vector<Item>& items) const {
  for (std::size_t begin = 0; begin < tokens.size(); ++begin) {
    const Token& first = tokens[begin];
    const Leaf alone{begin, begin + 1, Leaf::Kind::name};
    if (const Field* field = first.kind == Token::Kind::field_id ? model_.find_field(first.text) : nullptr;
        field != nullptr && !field->hidden) {
      items.push_back(name_item(Attribute{field}, alone, false));
    } else if (first.kind == Token::Kind::field_id && model_.find_entity(first.text) != nullptr) {
      items.push_back(name_item(Subject{.entity = model_.find_entity(first.text), .is_generic = true}, alone, true));
    } else if (first.kind == Token::Kind::field_id && first.text.starts_with("metric:") &&
               model_.find_metric(first.text.substr(7)) != nullptr) {
      items.push_back(name_item(Measure{{{.metric = model_.find_metric(first.text.substr(7))}}}, alone, false));
    } else if (first.kind >= Token::Kind::quoted) {
      const auto inside = tokenise_phrase(first.text);
      annotate_name(inside, alone, items);
      annotate_value(inside, first.text, {begin, begin + 1, Leaf::Kind::literal}, items);
    }
    for (std::size_t end = begin + 1;
         end <= std::min(tokens.size(), begin + longest_) && tokens[end - 1].kind < Token::Kind::quoted; ++end) {
      const Tokens words = tokens.subspan(begin, end - begin);
      if (may_be_name(words)) annotate_name(words, {begin, end, Leaf::Kind::name}, items);
      annotate_value(words, question.substr(first.begin, words.back().end - first.begin),
                     {begin, end, Leaf::Kind::value}, items);
    }
  }
}

void Lexicon::suggest(Tokens tokens, std::size_t at, std::vector<Item>& items) const {
  if (tokens[at].kind != Token::Kind::word) return;
  const std::string word = singular(tokens[at].text);
  const Leaf leaf{at, at + 1, Leaf::Kind::name, Match::suggested};
  const int slips = word.size() < 4 ? 0 : word.size() < 8 ? 1 : 2;
  std::map<std::string, std::vector<Item>> found;  // in a fixed order, unlike the tables that are searched
  for (const auto& [key, entries] : names_) {
    if (!is_misspelling(word, key, slips) && !are_kindred(word, key)) continue;
    for (const Entry& entry : entries)
      found[key].push_back(
          name_item(entry.phrase, leaf, word != tokens[at].text && std::holds_alternative<Subject>(entry.phrase)));
  }
  const std::string padded = " " + word + " ";
  for (const auto& [key, entries] : values_) {
    const bool has_word = word.size() > 2 && key.contains(word) && (" " + key + " ").contains(padded);
    if (!has_word && !is_misspelling(word, key, slips)) continue;
    for (const auto& [field, label] : entries) found["~" + key].push_back(value_item(*field, *label, leaf, false));
  }
  items.append_range(found | std::views::values | std::views::join | std::views::take(max_suggestions));
}

}  // namespace crossfoot::language
