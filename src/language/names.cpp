// Which names a model has. name_search.cpp finds them in a question.
#include "language/names.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "catalog/conveniences.h"
#include "catalog/routes.h"
#include "core/enums.h"
#include "language/english.h"
#include "language/rule.h"
#include "language/vocabulary.h"
#include "language/word_forms.h"

namespace crossfoot::language {
namespace {

using catalog::Field;
using Match = Leaf::Match;

constexpr std::size_t max_name_words = 24;
constexpr std::size_t max_sense_words = 4;

std::string name_key(const Strings& words) {
  std::string key;
  for (const std::string& word : words) key += singular(word);
  return key;
}

bool is_in(std::string_view list, const std::string& word) {
  return english()[list].contains(word) || std::ranges::any_of(lists_with("short", word), [&](std::string_view longer) {
           return english()[list].contains(longer);
         });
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

// What its rows are: "ship", of a table "tbl ship list".
Strings thing_of(const catalog::Entity& entity) {
  Strings words = words_of(entity.name);
  if (words.size() > 1 && english()["table_prefix_word"].contains(words.front())) words.erase(words.begin());
  if (words.size() > 1 && english()["table_suffix_word"].contains(singular(words.back()))) words.pop_back();
  return words;
}

// "Crs" for "course", and "po" for "purchase order".
bool stands_for(const std::string& word, const Strings& owner) {
  const std::string initials(std::from_range,
                             owner | std::views::transform([](const std::string& one) { return one[0]; }));
  return word == initials || word == name_key(owner) || std::ranges::any_of(owner, [&](const std::string& one) {
           return word == singular(one) || vocabulary("short", singular(one)).contains(word) || abbreviates(word, one);
         });
}

bool is_light(const Strings& words, std::size_t at, const Field& field) {
  const std::string& word = words[at];
  const bool is_trailing =
      at > 0 && (at + 1 == words.size() || (at + 2 == words.size() && is_in("unit_word", words.back())));
  if (field.role == catalog::Role::flag && is_in("flag_word", word)) return true;
  if (field.is_number() && field.role != catalog::Role::identifier && field.role != catalog::Role::time)
    return is_in("tally_word", word) ||
           (is_trailing &&
            (is_in("unit_word", word) || (word.size() == 3 && !is_english(word) && lists_with("short", word).empty()) ||
             is_in("light_word", word) || is_participle(word)));
  // A "gear type" is the gear; a "product type" is no product.
  const bool is_kind =
      at > 0 && (is_in("kind_word", word) || abbreviates(word, "type")) && !is_in("thing_noun", words[at - 1]);
  return is_trailing && !field.is_date() && (is_in("light_word", word) || is_kind);
}

void weigh_words(Name& name, const Strings& owner, std::size_t prefix) {
  const auto* attribute = std::get_if<Attribute>(&name.phrase);
  bool is_past_head = false;
  for (std::size_t at = 0; at < name.words.size(); ++at) {
    const std::string& word = name.words[at];
    const Name::Bits bit = Name::Bits{1} << at;
    const bool is_last = at + 1 == name.words.size();
    is_past_head |= name.head != 0 && !is_last && is_in("tail_word", word);
    if (at > 0 && is_in("glue_word", word) && (!is_last || (word.size() > 1 && attribute == nullptr))) {
      name.glue |= bit;
    } else if (at < prefix || (name.words.size() > 1 && !owner.empty() && (is_last ? is_past_head : name.head == 0) &&
                               stands_for(word, owner))) {
      name.own |= bit;
    } else if (attribute != nullptr && name.words.size() > 1 && (name.head != 0 || !is_last) &&
               is_light(name.words, at, *attribute->field)) {
      name.light |= bit;
    } else {
      // A target audience is an audience, but target sales are no sales.
      if (is_in("limiting_word", word) &&
          (word != "target" || attribute == nullptr || attribute->field->type != catalog::Type::text))
        name.fixed |= bit;
      if (!is_past_head && (name.head == 0 || !all_digits(word))) name.head = bit;
    }
  }
}

// A column of countries is one, whatever it is called.
bool holds_countries(const Field& field) {
  const auto sample = field.labels | std::views::take(12);
  const auto places = std::ranges::count_if(sample, [](const std::string& label) {
    const std::string word = lowercase(label);
    return !vocabulary("place", word).empty() || !lists_with("place", word).empty();
  });
  return places * 3 > std::ranges::distance(sample) * 2 &&
         std::ranges::any_of(words_of(field.name),
                             [](const std::string& word) { return is_in("homeland_word", word); });
}

}  // namespace

Strings words_of(std::string_view name) {
  Strings words = name_words(replaced(std::string(name), "'s", ""));
  std::ranges::transform(words, words.begin(), without_accents);
  return words;
}

Item name_item(Phrase phrase, Leaf leaf, bool plural) {
  if (auto* attribute = std::get_if<Attribute>(&phrase)) attribute->plural = plural, leaf.field = attribute->field;
  if (auto* subject = std::get_if<Subject>(&phrase)) subject->plural = plural, leaf.entity = subject->entity;
  if (const auto* measure = std::get_if<Measure>(&phrase)) leaf.metric = measure->terms.front().metric;
  if (const auto* group = std::get_if<Group>(&phrase)) leaf.field = group->keys.front().attribute->field;
  return {leaf.begin, leaf.end, std::move(phrase), {leaf}};
}

Names::Names(const catalog::Model& model) : model_(model) {
  for (const catalog::Entity& entity : model.entities) {
    const auto fields = model.fields_of(entity.id);
    const std::size_t prefix = shared_prefix(fields);
    add_subjects(entity, prefix);
    for (const Field* field : fields) {
      if (!field->has_copy) add_field(*field, prefix);
    }
    if (const Field* position = catalog::row_number_of(model, entity.id))
      add_fixed({"row", "number"}, Attribute{position}, Match::close);
  }
  for (const catalog::Metric& metric : model.metrics) add_metric(metric);
  for (const catalog::Join& join : model.joins) add_roles(join);
  std::map<std::string, std::vector<std::size_t>> by_word;
  for (std::size_t at = 0; at < names_.size(); ++at) {
    for (const std::string& word : names_[at].words) by_word[word].push_back(at);
    const auto* attribute = std::get_if<Attribute>(&names_[at].phrase);
    if (attribute != nullptr && attribute->field->role == catalog::Role::flag) flags_.push_back(at);
  }
  words_.assign_range(by_word);
  for (const std::string& key : senses_ | std::views::keys) longest_key_ = std::max(longest_key_, key.size());
}

std::vector<const Name*> Names::starting(std::span<const std::string_view> phrases) const {
  std::vector<const Name*> found;
  for (const std::string_view phrase : phrases) {
    const std::string_view start = phrase.substr(0, phrase.find(' '));
    const auto start_of = [&](const auto& entry) { return std::string_view(entry.first).substr(0, start.size()); };
    for (const auto& [word, names] : std::ranges::equal_range(words_, start, {}, start_of)) {
      for (const std::size_t at : names) found.push_back(&names_[at]);
    }
  }
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  return found;
}

void Names::add(const Strings& words, const Phrase& phrase, Match match, const Strings& owner, std::size_t prefix) {
  if (words.empty() || words.size() > max_name_words) return;
  Name name{{std::from_range, words | std::views::transform(singular)},
            phrase,
            match,
            singular(words.back()) != words.back()};
  std::ranges::copy_if(words, std::back_inserter(name.plurals),
                       [](const std::string& word) { return singular(word) != word; });
  weigh_words(name, owner, prefix);
  for (std::size_t first = 0; first < words.size(); ++first) {
    std::string key;
    Name::Bits bits = 0;
    for (std::size_t last = first; last < words.size() && (first == 0 || last < first + max_sense_words); ++last) {
      key += name.words[last];
      bits |= Name::Bits{1} << last;
      if (bits != name.glue) senses_[key].push_back({names_.size(), bits});
    }
  }
  if (const std::string as_one = singular(join(words, "")); as_one != join(name.words, ""))
    senses_[as_one].push_back({names_.size(), (Name::Bits{1} << words.size()) - 1});
  names_.push_back(std::move(name));
}

void Names::add_fixed(const Strings& words, const Phrase& phrase, Match match) {
  const std::size_t before = names_.size();
  add(words, phrase, match);
  if (names_.size() > before) names_.back().fixed = ~names_.back().glue;
}

void Names::add_field(const Field& field, std::size_t prefix) {
  const Attribute attribute{&field};
  const catalog::Entity& entity = model_.entity(field.entity);
  const Strings owner = thing_of(entity);
  add(words_of(field.name), attribute, Match::exact, owner, prefix);
  // In a table of ports, the column "port" holds their names.
  const auto is_name = [](const Field* other) {
    return std::ranges::any_of(words_of(other->name),
                               [](const std::string& word) { return word == "name" || word == "nm"; });
  };
  if (Strings words = owner; entity.label_fields == Strings{field.id} &&
                             std::ranges::none_of(model_.fields_of(entity.id), is_name) &&
                             !field.name.ends_with("title")) {
    words.emplace_back("name");
    add(words, attribute, Match::close, owner);
  }
  for (const std::string& alias : field.aliases) add(words_of(alias), attribute, Match::exact, owner);
  if (const std::size_t bracket = field.heading.find_first_of("([,"); bracket != std::string::npos && bracket > 0) {
    add(words_of(field.heading.substr(0, bracket)), attribute, Match::partial, owner);
  }
  if (!field.label_order.empty() && weekday_named(field.label_order.front()))
    add({"day", "of", "the", "week"}, attribute, Match::exact), add({"weekday"}, attribute, Match::exact);
  if (Strings words = words_of(field.name); field.is_year() && words.size() == 1 && !is_in("date_word", words[0]))
    add_fixed({words[0], "year"}, attribute, Match::close), add_fixed({"year", words[0]}, attribute, Match::close);
  // "Arrival month", for an arrival date.
  if (Strings words = words_of(field.name); field.is_date() && words.size() > 1 && is_in("date_word", words.back())) {
    for (const Grain grain : {Grain::week, Grain::month, Grain::quarter, Grain::year}) {
      words.back() = name_of(grain);
      add_fixed(words, Group{{{.attribute = attribute, .grain = grain}}}, Match::close);
    }
  }
  if (holds_countries(field)) {
    add({"country"}, attribute, Match::synonym);
    add(words_of("country " + field.name), attribute, Match::close);
  }
}

// What a lone table's rows evidently are, whatever its file is called.
void Names::add_row_nouns(const catalog::Entity& entity) {
  if (model_.entities.size() > 1) return;
  const auto fields = model_.fields_of(entity.id);
  const Subject rows{.entity = &entity, .is_countable = true};
  const auto has = [&](auto fits) { return std::ranges::any_of(fields, fits); };
  const bool has_repeated_id =
      has([](const Field* field) { return field->role == catalog::Role::identifier && !field->unique; });
  const bool are_people = has([](const Field* field) { return field->name == "age"; }) &&
                          has([](const Field* field) { return is_in("gender_word", field->name); });
  for (const std::string& noun : are_people && !has_repeated_id ? english()["people_noun"] : WordLists::Phrases())
    add({noun}, rows, Match::partial);
  // A column "pilot" that names each row.
  for (const Field* field : fields) {
    const bool names_rows = entity.label_fields == Strings{field->id} && field->unique && field->nulls == 0;
    if (names_rows && vocabulary("broader", "person").contains(field->name) && field->name != entity.name)
      add({field->name}, rows, Match::exact);
  }
  for (const std::string& noun : vocabulary("identifies", entity.key.empty() ? "" : model_.field(entity.key).name))
    add({noun}, rows, Match::partial);
  if (quantities_sold(model_).empty() ||
      !vocabulary("identifies", entity.key.empty() ? "" : model_.field(entity.key).name).empty())
    add({"item"}, rows, Match::partial);
}

void Names::add_subjects(const catalog::Entity& entity, std::size_t prefix) {
  // "customer id" and "customer name" in a table of sales tell of customers.
  std::map<Strings, Subject> implied;
  for (const Field* field : model_.fields_of(entity.id)) {
    Strings words = words_of(field->name);
    if (words.size() < prefix + 2 || std::ranges::contains(model_.joins, field->id, &catalog::Join::from)) continue;
    const bool is_key = (field->role == catalog::Role::identifier && is_in("key_word", words.back())) ||
                        (field->unique && words.back() == "model");
    if (!is_key && words.back() != "name" && (words.back() != "title" || !field->unique)) continue;
    words.pop_back();
    if (is_grammar(tokenise_phrase(words.back())) || is_in("name_part_word", words.back())) continue;
    if (is_key && is_in("kin_noun", words.back()) && !entity.label_fields.empty() && field->id != entity.key) {
      add(words, Attribute{field}, Match::suggested);
      continue;
    }
    Subject& subject =
        implied.try_emplace({words.begin() + static_cast<std::ptrdiff_t>(prefix), words.end()}, &entity).first->second;
    (is_key ? subject.key : subject.label) = field;
  }

  const bool is_extension = !entity.key.empty() && model_.field(entity.key).has_copy;
  const Strings own = is_extension ? words_of(entity.name) : thing_of(entity);
  Subject rows{&entity};
  for (auto& [words, subject] : implied) {
    const bool names_rows = !own.empty() && words.size() <= own.size() &&
                            (name_key(words) == name_key(own) || stands_for(name_key(words), {own.back()}));
    for (const Field* field : subject.label == nullptr ? model_.fields_of(entity.id) : std::vector<const Field*>()) {
      if (field->type == catalog::Type::text && name_key(words_of(field->name)) == name_key(words))
        subject.label = field;
    }
    if (subject.key == nullptr) std::swap(subject.key, subject.label);
    const bool is_row_key =
        subject.key->unique || (!entity.key.empty() && subject.key->role != catalog::Role::identifier);
    const auto is_table = [&](const catalog::Entity& other) { return name_key(thing_of(other)) == name_key(words); };
    if (names_rows && !is_row_key) rows = subject;
    if (!names_rows && std::ranges::none_of(model_.entities, is_table)) {
      const bool is_rows = subject.key->id == entity.key ||
                           (subject.key->unique && std::ranges::contains(entity.label_fields, subject.key->id));
      add(words, is_rows ? Subject{.entity = &entity, .is_countable = true} : subject,
          is_rows ? Match::close : Match::exact);
    }
  }
  const auto is_namesake = [&](const catalog::Entity& other) {
    return name_key(words_of(other.name)) == name_key(own);
  };
  const bool is_shortened = own != words_of(entity.name);
  if (is_shortened) add_fixed(words_of(entity.name), rows, Match::exact);
  if (!is_shortened || std::ranges::none_of(model_.entities, is_namesake)) add(own, rows, Match::exact);
  if (const Field* key = model_.find_field(entity.key);
      key != nullptr && key->type == catalog::Type::integer && !key->has_copy && !key->hidden && !own.empty())
    add_fixed({own.back(), "number"}, Attribute{key}, Match::partial);
  const auto names_person = [&](const std::string& id) { return model_.field(id).personal == catalog::Personal::name; };
  if (model_.entities.size() > 1 && !own.empty() && !vocabulary("broader", "person").contains(own.back()) &&
      std::ranges::any_of(entity.label_fields, names_person))
    add({"person"}, rows, Match::synonym);
  add_row_nouns(entity);
  const bool is_staff =
      implied.contains({"employee"}) || (!own.empty() && (own.back() == "employee" || own.back() == "staff"));
  if (is_staff)
    add({"headcount"},
        Measure{
            {count_of(implied.contains({"employee"}) && !implied.at({"employee"}).key->unique ? implied.at({"employee"})
                                                                                              : rows)}},
        Match::partial);
  for (const std::string& synonym : entity.synonyms) add(words_of(synonym), rows, Match::exact);
}

void Names::add_metric(const catalog::Metric& metric) {
  const Measure measure{{{.metric = &metric}}};
  add(words_of(metric.name), measure, Match::exact);
  if (words_of(metric.id) != words_of(metric.name)) add(words_of(metric.id), measure, Match::exact);
  for (const std::string& synonym : metric.synonyms) add(words_of(synonym), measure, Match::exact);
}

// "Buyer", for a buyer id; "billing city" and "billing address city".
void Names::add_roles(const catalog::Join& join) {
  const Field& from = model_.field(join.from);
  const catalog::Entity& target = model_.entity(model_.field(join.to).entity);
  Strings role = words_of(from.name);
  role.erase(role.begin(), role.begin() + static_cast<std::ptrdiff_t>(shared_prefix(model_.fields_of(from.entity))));
  if (role.size() > 1 && (is_in("key_word", role.back()) || role.back() == "code")) role.pop_back();
  const Strings target_words = thing_of(target);
  const bool says_no_more = role.empty() || is_in("key_word", role.back()) ||
                            stands_for(name_key(role), target_words) || std::ranges::any_of(role, is_participle) ||
                            from.hidden;
  // What several tables call it is simply another name for it.
  const auto is_alike = [&](const catalog::Join& other) {
    return other.to == join.to && model_.field(other.from).name == from.name;
  };
  const bool is_role = std::ranges::count_if(model_.joins, is_alike) == 1;
  if (!says_no_more && !from.has_copy && &*std::ranges::find_if(model_.joins, is_alike) == &join) {
    const Subject subject{.entity = &target, .via = join.from, .is_role = is_role};
    add(role, subject, role == words_of(from.name) ? Match::exact : Match::close);
    // "Destination", for a destination port.
    if (role.size() == 2 && stands_for(singular(role[1]), target_words) &&
        (is_in("from_word", role[0]) || is_in("to_word", role[0])))
      add({is_in("to_word", role[0]) ? "destination" : "origin"}, subject, Match::close);
  }
  if (join.role.empty()) return;
  const auto reached = catalog::reached_from(model_, target.id);
  for (const Field& field : model_.fields) {
    if (field.hidden || !std::ranges::contains(reached, field.entity) ||
        catalog::routes(model_, target.id, field.entity).size() != 1)
      continue;
    Strings names = field.aliases;
    names.push_back(field.name);
    for (const std::string& name : names) {
      for (const std::string& owner : {std::string(), model_.entity(field.entity).name})
        add_fixed(words_of(fmt("{} {} {}", join.role, owner, name)), Attribute{&field, join.from}, Match::exact);
    }
  }
}

}  // namespace crossfoot::language
