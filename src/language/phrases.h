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
  bool is_verb = false;  // "shipped", for a ship date; "weighs", for a weight
  bool names_metric_too = false;
  bool is_vague = false;   // "made", which names a date only before a period
  bool is_tally = false;   // "number of doors"
  bool is_owned = false;   // "trip fare": that of each trip
  bool is_loose = false;   // "engine", for an engine size
  bool is_single = false;  // "a single fare"
  [[nodiscard]] plan::FieldRef ref() const { return {field->id, via}; }
  bool operator==(const Attribute&) const = default;
};

// An adjective, and the column that it measures.
struct Scale {
  enum class Degree { plain, comparative, superlative };
  const catalog::Field* field;
  bool rises;  // more of the adjective is a higher value
  Degree degree;
  bool needs_noun = false;  // "first", "last"
  bool operator==(const Scale&) const = default;
};

struct Values {
  const catalog::Field* field;
  std::vector<Value> values;
  bool needs_attribute = false;  // "in", "A", "12": too likely to mean something else
  bool joined_by_and = false;
  bool plural = false;  // "pilots", where the data has "Pilot"
  bool operator==(const Values&) const = default;
};

struct Number {
  std::vector<Decimal> values;  // one, or the members of a list
  std::string mark;             // "%" or a currency sign
  bool like_year = false;
  int power = 0;  // 3 for "5k"
  bool operator==(const Number&) const = default;
};

// "At least 5", "5 or more", "between 5 and 9": what a figure must be.
struct Bounds {
  std::vector<std::pair<plan::Comparator, Number>> limits;
  bool operator==(const Bounds&) const = default;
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

// Until it is bound, a period's field is the event time, and a text match may have none.
struct Predicate {
  enum class Form { bare, simple, negated, conjunction, disjunction };
  plan::Condition condition;
  Form form = Form::simple;
  bool means_each = false;  // "A and B" of one field, which across a to-many link asks for both
  bool year_guessed = false;
  bool opens_bare = false;  // of a junction: its first part is bare
  bool ends_bare = false;
  bool is_exception = false;                  // "excluding ..."
  bool is_exclusive = false;                  // "only ..."
  bool is_part = false;                       // it took in a word that, between clauses, stands by itself
  bool is_of_rows = false;                    // "trip fare over 5", which no total is meant by
  const catalog::Field* verb_date = nullptr;  // "shipped": time then goes by the ship date
  bool is_verbal = false;                     // "shipped in May", which links as a verb does
  bool is_had = false;                        // it took in "has", whose "not" is the link's
  bool is_doubtful = false;                   // its last words may as well stand by themselves
  bool needs_link = false;                    // "4 doors", which by itself may count the doors asked for
  bool splits = false;                        // it asks for a figure for each of its values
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
  std::string via;               // the join that gives it this name: "buyer", for a buyer id
  bool is_role = false;          // so only the rows that the join points at
  bool may_be_quantity = false;  // "vans", where each row has a quantity of them
  bool is_countable = false;     // its name cannot mean the money in it
  bool is_by_value = false;      // "pilots", the staff whose role is Pilot
  bool operator==(const Subject&) const = default;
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
    bool binned = false;
    std::optional<Decimal> width;  // of a bin
    bool operator==(const Key&) const = default;
  };
  std::vector<Key> keys;
  bool operator==(const Group&) const = default;
};

using Key = Group::Key;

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
    std::optional<plan::Function> outer;      // the "average" of "average number of trips per driver"
    std::vector<Key> per;
    std::optional<Key> counted;
    bool is_amount = false;    // "the most fares", "number of fares"
    bool is_of_rows = false;   // "trip fare"
    bool is_single = false;    // "the highest single fare"
    bool is_latest = false;    // "the latest headcount"
    bool is_unspoken = false;  // the amount that a plural such as "payments" may stand for

    bool is_operand = false;  // it took in a filter, and may only be one
    bool operator==(const Term&) const = default;
  };
  std::vector<Term> terms;
  bool operator==(const Measure&) const = default;
};

// The rest, with Measure and Predicate, are the clauses that a question is covered with.

// A column, things or a unit of time, named and no more. Its place says whether it is shown, added up or narrowed.
struct Noun {
  Key key;
  bool operator==(const Noun&) const = default;
};

// "With", "never" or a verb, which ties what follows to a noun before it.
struct Link {
  enum class Kind { none, has, verb };
  Kind kind = Kind::none;
  bool negated = false;
  bool attaches = false;        // "with", "having": to the nearest noun, not to the sentence's own
  std::vector<Strings> evoked;  // for each verb that has a meaning: entities and fields, one of which the plan must use
  Strings hinted;               // those, and what the verbs with no meaning of their own call to mind
  bool needs_object = false;    // it says nothing by itself
  bool is_whose = false;
  bool is_never = false;  // so it is said of all the rows of its noun
  bool operator==(const Link&) const = default;
};

struct Grouping {
  Group group;
  bool per = false;  // "per order" and "monthly" after "average" ask for an average of totals
  bool unsure = false;
  bool across = false;
  bool every = false;
  bool each = false;
  bool may_be_agent = false;  // "by drivers"
  bool is_unit = false;       // "in a single day", which only a highest or lowest figure can be
  bool is_colour = false;
  bool operator==(const Grouping&) const = default;
};

// "Top 5 products", "the oldest pilot", "with the most orders", "by revenue": each is a ranking, or part of one.
struct Ranking {
  std::optional<Group> ranked;
  std::optional<Measure::Term> measure;
  std::optional<plan::Direction> direction;
  std::optional<std::int64_t> count;
  bool needs_link = false;
  bool is_merit = false;    // "best", which may be the lowest
  bool is_ordinal = false;  // "first", which may be in time or in the file
  bool is_place = false;    // "second": only the last of the count
  bool operator==(const Ranking&) const = default;
};

struct Having {
  Measure::Term measure;
  Bounds bounds;
  bool is_floating = false;    // its measure came earlier
  bool needs_whether = false;  // only a yes or no can be about it
  bool operator==(const Having&) const = default;
};

// "Heavier than the average weight", "older than". The words that follow may say which rows set the mark.
struct Benchmark {
  Attribute attribute;
  plan::Comparator comparator;
  std::optional<plan::Function> function;  // none: the value of the rows that follow
  const catalog::Field* of;
  bool operator==(const Benchmark&) const = default;
};

// Any part of "grew fastest from 2020 to 2021, in percent" or of "higher in Oslo than in Bergen".
struct Comparison {
  std::optional<Predicate> subject;  // otherwise a filter gives it
  std::optional<Predicate> base;
  std::optional<Grain> lag;
  std::optional<plan::Comparator> way;  // of the subject against the base
  std::optional<plan::Operator> op;     // a change or a difference
  bool is_growth = false;
  bool is_course = false;  // "from ... to ...", which compares nothing without a word that does
  std::optional<plan::Direction> extreme;
  bool operator==(const Comparison&) const = default;
};

// "Share of", "running total of", "3-month moving average of".
struct Window {
  plan::WindowKind kind;
  std::optional<std::int64_t> buckets;
  std::optional<Grain> grain;
  std::optional<Predicate> part;           // of a share
  std::optional<plan::Direction> extreme;  // that groups are ranked by it
  bool operator==(const Window&) const = default;
};

// "Average instead", "and the lowest?": only a follow-up can say so little.
struct Tweak {
  std::optional<plan::Function> function;
  std::optional<plan::Direction> direction;
  bool operator==(const Tweak&) const = default;
};

struct Ordering {
  std::optional<Measure::Term> measure;
  std::optional<Key> group;
  std::optional<plan::Direction> direction;
  bool by_text = false;    // "alphabetically"
  bool by_amount = false;  // "from most to fewest"
  bool operator==(const Ordering&) const = default;
};

using Phrase =
    std::variant<Word, Attribute, Scale, Values, Number, Bounds, Period, Text, Subject, Group, Predicate, Measure, Noun,
                 Link, Grouping, Ranking, Having, Benchmark, Comparison, Window, Tweak, Ordering>;

constexpr auto phrase_names = std::to_array<std::string_view>(
    {"Word",    "Attribute", "Scale",      "Values",  "Number", "Bounds",  "Period",   "Text",
     "Subject", "Group",     "Predicate",  "Measure", "Noun",   "Link",    "Grouping", "Ranking",
     "Having",  "Benchmark", "Comparison", "Window",  "Tweak",  "Ordering"});
static_assert(phrase_names.size() == std::variant_size_v<Phrase>);

// A stretch of tokens that was read as one thing, and how surely.
struct Leaf {
  enum class Kind { function_word, literal, verb, name, value };
  // Close: reordered, shortened, or without its table's name. A suggestion is only ever offered.
  enum class Match { exact, close, partial, synonym, suggested };
  std::size_t begin;
  std::size_t end;
  Kind kind;
  Match match = Match::exact;
  const catalog::Field* field = nullptr;
  const catalog::Metric* metric = nullptr;
  const catalog::Entity* entity = nullptr;
  bool is_implied = false;  // by "who", or by an adjective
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
