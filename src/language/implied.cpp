#include "language/implied.h"

#include <algorithm>
#include <ranges>

#include "catalog/conveniences.h"
#include "catalog/routes.h"
#include "language/english.h"
#include "language/rule.h"
#include "language/vocabulary.h"
#include "language/word_forms.h"

namespace crossfoot::language {
namespace {

using catalog::Field;
using catalog::Role;
using Match = Leaf::Match;

const Field* field_of(const Name& name) {
  const auto* attribute = std::get_if<Attribute>(&name.phrase);
  return attribute != nullptr && attribute->via.empty() && name.match < Match::synonym && !attribute->field->hidden
             ? attribute->field
             : nullptr;
}

// The words of a name that are none of `left_out`, nor in the list.
std::string words_but(const Name& name, Name::Bits left_out, std::string_view list = {}) {
  Strings words;
  for (std::size_t at = 0; at < name.words.size(); ++at) {
    if ((left_out >> at & 1) == 0 && (list.empty() || !english()[list].contains(name.words[at])))
      words.push_back(name.words[at]);
  }
  return join(words, " ");
}

// How well the nouns name it: 2 for all that matters of its name, 1 for its last word, else 0.
int fit(const WordLists::Phrases& nouns, const Name& name) {
  if (nouns.empty()) return 0;
  const auto has = [&](const std::string& phrase) {
    return nouns.contains(phrase) || std::ranges::any_of(lists_with("short", phrase), [&](std::string_view longer) {
             return nouns.contains(longer);
           });
  };
  if (has(words_but(name, 0)) || has(words_but(name, name.own)) || has(words_but(name, name.own | name.light)))
    return 2;
  return name.fixed == 0 && (has(words_but(name, ~name.head)) ||
                             (has(name.words.back()) && !english()["unit_word"].contains(name.words.back())))
             ? 1
             : 0;
}

using Starts = std::vector<std::string_view>;

// A name that the nouns fit has a word that starts as one of these.
void add_nouns(Starts& starts, const WordLists::Phrases& nouns) {
  starts.append_range(nouns);
  for (const std::string& noun : nouns) starts.append_range(vocabulary("short", noun));
}

// And so has a name that comes of the verb, or tells when it happened.
Starts starts_of_verb(std::string_view base) {
  Starts starts{base.substr(0, 1)};
  for (const std::string_view kind : {"irregular", "noun_of", "when", "records"})
    add_nouns(starts, vocabulary(kind, base));
  return starts;
}

class Implier {
 public:
  Implier(const Names& names, const catalog::Model& model, Tokens tokens, std::vector<Item>& items)
      : names_(names), model_(model), tokens_(tokens), items_(items), given_(items.size()) {}

  void add_all() {
    for (begin_ = 0; begin_ < tokens_.size(); ++begin_) {
      for (end_ = begin_ + 1;
           end_ <= std::min(tokens_.size(), begin_ + 2) && tokens_[end_ - 1].kind == Token::Kind::word; ++end_) {
        if (has_here([](const Item& item) { return is_value(item) || is_flag(item); })) {
          add_dates_of_participle();
          continue;
        }
        add_verbs();
        add_adjectives();
        add_opposite();
      }
    }
    begin_ = 0, end_ = 1;
    if (!tokens_.empty()) add_question_word();
  }

 private:
  static bool is_value(const Item& item) {
    const auto* values = std::get_if<Values>(&item.phrase);
    return values != nullptr && !values->needs_attribute && item.leaves[0].match == Match::exact;
  }
  static bool is_flag(const Item& item) {
    return item.leaves[0].kind == Leaf::Kind::name && item.leaves[0].field != nullptr &&
           item.leaves[0].field->role == Role::flag;
  }

  [[nodiscard]] bool has_given(const auto& fits) const {
    return std::ranges::any_of(std::span(items_).first(given_), fits);
  }
  [[nodiscard]] bool has_here(const auto& fits) const {
    return has_given([&](const Item& item) { return item.begin == begin_ && item.end == end_ && fits(item); });
  }
  [[nodiscard]] std::string with_rest(const std::string& first) const {
    return end_ == begin_ + 1 ? first : first + " " + tokens_[begin_ + 1].text;
  }

  void add(Phrase phrase, Leaf::Kind kind, const Field* field = nullptr, Match match = Match::partial) {
    const bool is_implied =
        std::holds_alternative<Scale>(phrase) || (kind == Leaf::Kind::name && begin_ == 0 && tokens_[0].text == "who");
    Item item{begin_, end_, std::move(phrase), {{begin_, end_, kind, match, field, nullptr, nullptr, is_implied}}};
    if (!std::ranges::contains(items_, item)) items_.push_back(std::move(item));
  }

  // The columns that the nouns name best, in each table.
  [[nodiscard]] std::vector<const Field*> best_named(const WordLists::Phrases& nouns,
                                                     const std::function<bool(const Field&)>& suits,
                                                     bool keeps_rivals = false) const {
    if (nouns.empty()) return {};
    Starts starts;
    add_nouns(starts, nouns);
    std::vector<std::pair<const Field*, int>> fits;
    for (const Name* name : names_.starting(starts)) {
      const Field* field = field_of(*name);
      if (const int how_well = field != nullptr && suits(*field) ? fit(nouns, *name) : 0)
        fits.emplace_back(field, how_well);
    }
    std::vector<const Field*> best;
    for (const auto& one : fits) {
      const auto beats_it = [&](const auto& other) {
        // "Area" is before "surface area", but "population" is not.
        return other.second > one.second && other.first->entity == one.first->entity &&
               (!keeps_rivals || one.first->name.contains(other.first->name));
      };
      if (std::ranges::none_of(fits, beats_it)) best.push_back(one.first);
    }
    return best;
  }

  // A word that is also a name is a verb only where a noun could hardly stand: "who order", "do they order".
  [[nodiscard]] bool may_be_verb() const {
    const auto is_name = [](const Item& item) {
      return item.leaves[0].kind == Leaf::Kind::name && item.leaves[0].match <= Match::partial;
    };
    return is_participle(tokens_[begin_].text) || !has_here(is_name) || follows_subject();
  }
  [[nodiscard]] bool follows_subject() const {
    return begin_ > 0 && english()["before_verb_word"].contains(tokens_[begin_ - 1].text);
  }

  void add_verbs() {
    static const int verb = word_class("verb");
    const std::string& typed = tokens_[begin_].text;
    const bool is_data = has_here([](const Item& item) {
      return item.leaves[0].kind >= Leaf::Kind::name && item.leaves[0].match <= Match::partial;
    });
    const bool is_plain_verb =
        has_here([](const Item& item) { return is_word(item, verb); }) ||
        (!is_data && std::ranges::any_of(without_ending(typed, {"s", "ing"}), [&](const std::string& base) {
          return english()["verb"].contains(with_rest(base));
        }));
    const bool looks_like_verb = is_participle(typed) || typed.ends_with("ing") || follows_subject();
    if (!may_be_verb() || (is_grammar(tokens_.subspan(begin_, end_ - begin_)) && !is_participle(typed) &&
                           !is_plain_verb && !follows_subject()))
      return;
    Strings evoked;
    bool relates = false;
    for (const std::string& first : verb_bases(typed)) {
      const std::string base = with_rest(first);
      const bool is_relating = vocabulary("relating", "verb").contains(base);
      const auto has_list = [&](std::string_view kind) { return !vocabulary(kind, base).empty(); };
      const bool is_verb =
          looks_like_verb || is_relating ||
          (is_listed(base) && (has_list("records") || has_list("when") || has_list("amount") || has_list("irregular")));
      relates |= is_relating;
      if (base.size() < 2 || (!is_verb && end_ > begin_ + 1)) continue;
      // Few words are verbs, and only a name that starts as one does can come of it.
      const auto starts_alike = [&](const std::string& word) { return word[0] == base[0]; };
      if (!is_verb && base.size() <= 3) continue;
      Starts starts = is_verb ? starts_of_verb(base) : Starts{std::string_view(base).substr(0, base.size() - 1)};
      starts.append_range(vocabulary("noun_of", base));
      for (const Name* name : names_.starting(starts)) {
        if (!is_verb && std::ranges::none_of(name->words, starts_alike)) continue;
        if (is_verb) add_date_of_verb(base, *name, is_plain_verb);
        if (evokes(base, *name, is_verb)) evoked.push_back(id_of(*name));
      }
      if (is_verb && (!is_plain_verb || base == "earn")) add_amounts_of_verb(base);
    }
    if (is_plain_verb) {
      return add(Link{.kind = Link::Kind::verb, .hinted = evoked}, Leaf::Kind::function_word, nullptr, Match::exact);
    }
    if (!evoked.empty()) add(Link{.kind = Link::Kind::verb, .evoked = {evoked}, .hinted = evoked}, Leaf::Kind::verb);
    // To smoke is to be a smoker.
    for (const std::string& id : is_data ? Strings() : evoked) {
      const Field* field = model_.find_field(id);
      if (field != nullptr && field->role == Role::flag && !field->name.contains(' '))
        add(*flag_is({field}, true, Predicate::Form::simple), Leaf::Kind::verb, field, Match::close);
    }
    // "Hours worked" does not say what "work" must mean.
    const auto is_amount = [&](const std::string& id) {
      return model_.find_field(id) != nullptr && model_.field(id).is_measure();
    };
    if (is_data || !std::ranges::all_of(evoked, is_amount) || (!evoked.empty() && !relates)) return;
    // Any other verb may stand for the link too, or for a condition that the data does not have.
    if (relates || (end_ == begin_ + 1 && is_participle(typed) && !has_here([](const Item&) { return true; }) &&
                    is_english(typed)))
      add(Link{.kind = Link::Kind::verb, .needs_object = true}, Leaf::Kind::verb, nullptr,
          relates ? Match::synonym : Match::suggested);
  }

  // "Closed" may be a status and a date.
  void add_dates_of_participle() {
    for (const std::string& base : is_participle(tokens_[begin_].text) ? verb_bases(tokens_[begin_].text) : Strings()) {
      const std::string verb = with_rest(base);
      for (const Name* name : names_.starting(starts_of_verb(verb))) add_date_of_verb(verb, *name, false);
    }
  }

  static std::string id_of(const Name& name) {
    const auto* subject = std::get_if<Subject>(&name.phrase);
    return subject == nullptr        ? field_of(name)->id
           : !subject->via.empty()   ? subject->via
           : subject->key != nullptr ? subject->key->id
                                     : subject->entity->id;
  }

  // "Weighs" names a weight, and "awarded" an amount awarded.
  void add_amounts_of_verb(const std::string& base) {
    auto fields = best_named(vocabulary("amount", base), [](const Field& one) { return one.is_measure(); });
    for (const Name* name : names_.starting(fields.empty() ? starts_of_verb(base) : Starts())) {
      const Field* field = field_of(*name);
      const auto is_of_verb = [&](const std::string& word) {
        return comes_of_verb(word, base) && !word.ends_with("er") && !word.ends_with("or");
      };
      if (field != nullptr && field->is_measure() && name->fixed == 0 && base.size() > 3 &&
          std::ranges::any_of(name->words, is_of_verb))
        fields.push_back(field);
    }
    // To invoice is to add to the amount of the invoices.
    for (const catalog::Entity& entity : fields.empty() && english()["billing_word"].contains(base)
                                             ? std::span(model_.entities)
                                             : std::span<const catalog::Entity>()) {
      for (const Field* field : entity.name == base ? model_.fields_of(entity.id) : std::vector<const Field*>()) {
        if (field->role == Role::additive && (field->name == "amount" || field->name == "total"))
          fields.push_back(field);
      }
    }
    for (const Field* field : fields) add(Attribute{.field = field, .is_verb = true}, Leaf::Kind::verb, field);
  }

  // "Unpaid", of a flag "is paid".
  void add_opposite() {
    const std::string& typed = tokens_[begin_].text;
    if (end_ > begin_ + 1 || (!typed.starts_with("un") && !typed.starts_with("non") && !typed.starts_with("in") &&
                              lists_with("opposite", typed).empty()))
      return;
    for (const std::size_t at : names_.flags()) {
      const Name& name = names_.all()[at];
      const Field* field = field_of(name);
      const std::string word = field != nullptr ? words_but(name, name.own | name.light) : "";
      if (!word.empty() && (typed == "un" + word || typed == "non" + word || typed == "in" + word ||
                            vocabulary("opposite", word).contains(typed)))
        add(*flag_is({field}, false), Leaf::Kind::name, field, Match::close);
    }
  }

  // A date or an amount is evoked only as an attribute, and a key is no more than its table.
  [[nodiscard]] bool evokes(const std::string& base, const Name& name, bool is_verb) const {
    const Field* field = field_of(name);
    if (field != nullptr ? field->role == Role::time : !std::holds_alternative<Subject>(name.phrase)) return false;
    // The teacher makes a verb of "teach", but the gear type makes none of "gear".
    const auto comes_of_it = [&](const std::string& word) {
      return base.size() > 2 && (word == base ? is_verb : is_verb || base.size() > 3) && comes_of_verb(word, base);
    };
    const auto is_recorded = [&](const std::string& word) { return vocabulary("records", base).contains(word); };
    const bool is_role = field == nullptr && std::get<Subject>(name.phrase).is_role;
    return (fit(vocabulary("records", base), name) > 0 || (is_role && is_recorded(name.words.front())) ||
            std::ranges::any_of(name.words, comes_of_it)) &&
           (field == nullptr || field->id != model_.entity(field->entity).key);
  }

  // "Shipped" names a ship date, and "created" a created_at.
  void add_date_of_verb(const std::string& base, const Name& name, bool is_vague) {
    const Field* field = field_of(name);
    if (field == nullptr || field->role != Role::time) return;
    const WordLists::Phrases& events = vocabulary("when", base);
    for (const std::string& event : {words_but(name, 0, "date_word"), words_but(name, name.own, "date_word")}) {
      const bool is_shortened = !event.contains(' ') && end_ == begin_ + 1 && abbreviates(event, base);
      if (!event.empty() && (comes_of_verb(event, base) || events.contains(event) || is_shortened ||
                             (!events.empty() && events.contains(words_but(name, name.own)))))
        add(Attribute{.field = field, .is_verb = true, .is_vague = is_vague}, Leaf::Kind::verb, field);
    }
  }

  void add_adjectives() {
    const std::string typed = with_rest(tokens_[begin_].text);
    const auto add_degree = [&](Scale::Degree degree, Strings bases, std::string_view irregular) {
      for (const std::string_view base : lists_with(irregular, typed)) bases.emplace_back(base);
      for (const std::string& base : bases) add_scales(base, degree);
    };
    add_scales(typed, Scale::Degree::plain);
    add_degree(Scale::Degree::comparative, without_ending(typed, {"er"}), "comparative");
    add_degree(Scale::Degree::superlative, without_ending(typed, {"est"}), "superlative");
  }

  void add_scales(const std::string& adjective, Scale::Degree degree) {
    static const WordLists::Phrases& order_words = english()["order_word"];
    static const WordLists::Phrases& dating_words = english()["dating_word"];
    const bool needs_noun = end_ == begin_ + 1 && order_words.contains(tokens_[begin_].text);
    if (!needs_noun && !is_listed(adjective) && !dating_words.contains(adjective)) return;
    std::vector<Scale> scales;
    for (const bool rises : {true, false}) {
      // "Years of service" is no year.
      const bool is_of_time = vocabulary(rises ? "high" : "low", adjective).contains("year");
      const auto suits = [&](const Field& field) {
        return is_graded(field) && (!is_of_time || field.role == Role::time ||
                                    !english()["date_word"].contains(singular(words_of(field.name).front())));
      };

      for (const Field* field : best_named(vocabulary(rises ? "high" : "low", adjective), suits, true))
        scales.push_back({field, rises, degree, needs_noun});
    }
    for (const catalog::Entity& entity :
         dating_words.contains(adjective) ? std::span(model_.entities) : std::span<const catalog::Entity>()) {
      const Field* time = model_.find_field(entity.event_time);
      const auto is_its_own = [&](const Scale& scale) {
        return scale.field == time || (!needs_noun && scale.field->entity == entity.id);
      };
      if (time != nullptr && !time->hidden && std::ranges::none_of(scales, is_its_own))
        scales.push_back({time, adjective != "early" && adjective != "old", degree, needs_noun});
    }
    for (const Scale& scale : scales) {
      // Someone with an age, or a date of birth, is not old by any other date.
      const auto is_nearer = [&](const Scale& other) {
        const auto rank = [&](const Field& field) {
          const bool is_birth = field.name.contains("birth") || field.name == "dob";
          const bool is_of_age = adjective == "old" || adjective == "young";
          return field.role != Role::time                             ? (adjective == "new" ? 5 : 0)
                 : is_birth                                           ? (is_of_age ? 1 : 4)
                 : field.id == model_.entity(field.entity).event_time ? 2
                                                                      : 3;
        };
        // A thing is dear by its price, not by what it cost the seller.
        return other.field->entity == scale.field->entity &&
               (rank(*other.field) < rank(*scale.field) ||
                (other.field->name.contains("price") && scale.field->name.contains("cost")));
      };
      if (std::ranges::none_of(scales, is_nearer)) add(scale, Leaf::Kind::verb, scale.field);
    }
    // Where nothing says when, the first rows are those that stand first.
    for (const catalog::Entity& entity : needs_noun&& degree == Scale::Degree::superlative
                                             ? std::span(model_.entities)
                                             : std::span<const catalog::Entity>()) {
      const Field* position = catalog::row_number_of(model_, entity.id);
      if (position == nullptr || std::ranges::any_of(model_.fields_of(entity.id), &Field::is_date)) continue;
      const auto reached = catalog::reached_from(model_, entity.id);
      const auto dates_it = [&](const Scale& scale) { return std::ranges::contains(reached, scale.field->entity); };
      if (std::ranges::none_of(scales, dates_it))
        add(Scale{position, adjective == "late", degree, true}, Leaf::Kind::function_word, position);
    }
  }

  void add_question_word() {
    const std::string& word = tokens_[0].text;
    if (word == "where") {
      for (const Field* field :
           best_named(english()["place_noun"], [](const Field& one) { return one.type == catalog::Type::text; }))
        add(Attribute{field}, Leaf::Kind::name, field);
    }
    if (word != "when" && word != "who") return;
    const auto is_person = [](const Strings& words) {
      return !words.empty() && vocabulary("broader", "person").contains(singular(words.back()));
    };
    // "Who built it?", of a builder.
    const auto is_agent = [&](const Field& field) {
      return (field.name.ends_with("er") || field.name.ends_with("or")) &&
             std::ranges::any_of(items_, [&](const Item& item) {
               const auto* link = std::get_if<Link>(&item.phrase);
               return link != nullptr && std::ranges::contains(link->hinted, field.id);
             });
    };
    // Those who present a show are not its guests, though no other people have a table.
    const auto has_verb_for_others = [&](const catalog::Entity& entity) {
      const auto points_at_them = [&](const std::string& id) {
        return catalog::reaches(model_, id.substr(0, id.find('.')), entity.id);
      };
      const auto says_nothing_of_them = [&](const Item& item) {
        const auto* link = std::get_if<Link>(&item.phrase);
        return item.begin == 1 && link != nullptr && item.leaves[0].kind == Leaf::Kind::verb &&
               std::ranges::none_of(link->hinted, points_at_them);
      };
      return model_.entities.size() > 1 && std::ranges::any_of(items_, says_nothing_of_them);
    };
    for (const Field& field : model_.fields) {
      if (field.hidden) continue;
      if (word == "when" && field.role == Role::time) add(Attribute{&field}, Leaf::Kind::name, &field);
      const catalog::Entity& entity = model_.entity(field.entity);
      const bool names_rows = std::ranges::contains(entity.label_fields, field.id);
      const bool names_people =
          field.personal == catalog::Personal::name ||
          (field.type == catalog::Type::text && field.role != Role::flag &&
           ((names_rows && is_person(words_of(entity.name))) || is_person(words_of(field.name)) || is_agent(field)));
      if (word != "who" || !names_people) continue;
      const Match match = is_agent(field) || !has_verb_for_others(entity) ? Match::partial : Match::suggested;
      names_rows && !entity.key.empty() ? add(Subject{&entity}, Leaf::Kind::name, nullptr, match)
                                        : add(Attribute{&field}, Leaf::Kind::name, &field, match);
    }
  }

  const Names& names_;
  const catalog::Model& model_;
  Tokens tokens_;
  std::vector<Item>& items_;
  std::size_t given_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

}  // namespace

void add_implied(const Names& names, const catalog::Model& model, Tokens tokens, std::vector<Item>& items) {
  Implier(names, model, tokens, items).add_all();
}

}  // namespace crossfoot::language
