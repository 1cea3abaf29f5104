// The typed phrases that the chart is made of. A rule's pattern names them by their type.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "catalog/model.h"
#include "plan/plan.h"

namespace crossfoot::language {

// A word of english.words.
struct Word {
  int word_class;
  std::string_view value;
  bool operator==(const Word&) const = default;
};

struct Attribute {
  const catalog::Field* field;
  std::string via;
  bool plural = false;   // where the field's own name is not
  bool is_verb = false;  // "shipped", for a ship date
  bool names_metric_too = false;
  [[nodiscard]] plan::FieldRef ref() const { return {field->id, via}; }
  bool operator==(const Attribute&) const = default;
};

struct Values {
  const catalog::Field* field;
  std::vector<Value> values;
  bool needs_attribute = false;  // "in", "A", "12": too likely to mean something else
  bool joined_by_and = false;
  bool operator==(const Values&) const = default;
};

struct Number {
  std::vector<Decimal> values;  // one, or the members of a list
  std::string mark;             // "%" or a currency sign
  bool like_year = false;
  int power = 0;  // 3 for "5k"
  bool operator==(const Number&) const = default;
};

struct Period {
  struct Stretch {
    std::optional<Date> from;
    std::optional<Date> until;
    bool operator==(const Stretch&) const = default;
  };
  std::vector<Stretch> stretches;  // one, or the members of a list
  bool year_guessed = false;
  bool bare_number = false;  // "2024"
  bool operator==(const Period&) const = default;
};

// Quoted, or words that name nothing.
struct Text {
  std::string text;
  bool operator==(const Text&) const = default;
};

// Until it is bound, a period's field is the event time.
struct Predicate {
  enum class Form { bare, simple, negated, conjunction, disjunction, where, formal };
  plan::Condition condition;
  Form form = Form::simple;
  bool means_each = false;  // "A and B" of one field, which across a to-many link asks for both
  bool year_guessed = false;
  bool opens_bare = false;  // of a junction: its first part is bare
  bool ends_bare = false;
  bool is_exception = false;  // "excluding ..."
  bool operator==(const Predicate&) const = default;
};

// Things that can be counted: the rows of an entity, or the different values of a column such as "customer id".
struct Subject {
  const catalog::Entity* entity;
  const catalog::Field* key = nullptr;  // null for rows
  const catalog::Field* label = nullptr;
  bool plural = false;
  bool is_generic = false;  // "rows"
  Predicate scope;
  bool operator==(const Subject&) const = default;
};

struct Measure {
  struct Term {
    enum class Form { stated, bare, bare_subject, peak };
    Form form = Form::stated;
    plan::Aggregate aggregate;  // a bare one has no function yet; a lone "count" has no entity
    Predicate scope;            // its own words' filter: "West revenue"
    bool plural = false;
    std::optional<plan::Operator> op;
    std::vector<Term> operands;
    bool bracketed = false;
    bool spelt_out = false;                   // "sum of", "number of distinct": no more to ask
    bool names_metric_too = false;            // its column's name does
    const catalog::Metric* metric = nullptr;  // then only the aggregate's filter counts
    std::optional<Grain> periodic;            // "total monthly fare"
    bool operator==(const Term&) const = default;
  };
  std::vector<Term> terms;
  bool operator==(const Measure&) const = default;
};

struct Group {
  struct Key {
    std::optional<Attribute> attribute;  // none for a subject, or for the event time
    std::optional<Subject> subject;
    std::optional<Grain> grain;
    std::optional<plan::DatePart> part;
    bool fiscal = false;
    bool pseudonymous = false;
    bool plural = false;
    bool operator==(const Key&) const = default;
  };
  std::vector<Key> keys;
  bool operator==(const Group&) const = default;
};

// The rest, with Measure and Predicate, are the clauses that a question is covered with.

struct Grouping {
  Group group;
  bool per = false;  // "per order" and "monthly" after "average" ask for an average of totals
  bool unsure = false;
  bool operator==(const Grouping&) const = default;
};

// "of cancelled orders"
struct Mention {
  Subject subject;
  bool operator==(const Mention&) const = default;
};

// What a ranking or a threshold is of: "top 5 products", "which brand".
struct Head {
  Group group;
  std::optional<std::int64_t> count;
  std::optional<plan::Direction> direction;
  bool operator==(const Head&) const = default;
};

// "by revenue", "with the most orders", or, whole, "top 5 by revenue within each region".
struct RankBy {
  Measure::Term measure;
  std::optional<plan::Direction> direction;
  std::optional<std::int64_t> count;
  Group within;
  bool operator==(const RankBy&) const = default;
};

struct Having {
  Measure::Term measure;
  plan::Comparator comparator;
  Number number;
  bool operator==(const Having&) const = default;
};

struct Ordering {
  std::optional<Measure::Term> measure;
  std::optional<Group::Key> group;
  std::optional<plan::Direction> direction;
  bool operator==(const Ordering&) const = default;
};

using Phrase = std::variant<Word, Attribute, Values, Number, Period, Text, Subject, Group, Predicate, Measure, Grouping,
                            Mention, Head, RankBy, Having, Ordering>;

constexpr auto phrase_names = std::to_array<std::string_view>(
    {"Word", "Attribute", "Values", "Number", "Period", "Text", "Subject", "Group", "Predicate", "Measure", "Grouping",
     "Mention", "Head", "RankBy", "Having", "Ordering"});
static_assert(phrase_names.size() == std::variant_size_v<Phrase>);

// A stretch of tokens that was read as one thing, and how surely.
struct Leaf {
  enum class Kind { function_word, literal, name, value };
  enum class Match { exact, partial, suggested };  // a suggestion is only ever offered
  std::size_t begin;
  std::size_t end;
  Kind kind;
  Match match = Match::exact;
  const catalog::Field* field = nullptr;
  const catalog::Metric* metric = nullptr;
  bool operator==(const Leaf&) const = default;
};

struct Item {
  std::size_t begin;
  std::size_t end;
  Phrase phrase;
  std::vector<Leaf> leaves;
  bool operator==(const Item&) const = default;
};

}  // namespace crossfoot::language
