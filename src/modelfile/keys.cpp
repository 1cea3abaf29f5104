#include "modelfile/keys.h"

#include <algorithm>
#include <array>
#include <span>

#include "catalog/access_role.h"
#include "core/enums.h"

namespace crossfoot::modelfile {
namespace {

using Kind = Shape::Kind;
using Keys = std::vector<Key>;

constexpr bool required = true;
constexpr bool optional = false;

Strings lowered(std::span<const std::string_view> names) {
  Strings words;
  for (const std::string_view name : names) words.push_back(lowercase(name));
  return words;
}

Shape text() { return {Kind::text}; }
Shape remark() { return {Kind::remark}; }
Shape expression() { return {Kind::expression}; }
Shape flag() { return {Kind::flag}; }
Shape length() { return {Kind::length}; }
Shape time_unit() { return {Kind::time_unit}; }
Shape number(std::int64_t least, std::int64_t most) { return {.kind = Kind::number, .least = least, .most = most}; }
Shape choice(Strings words) { return {.kind = Kind::choice, .words = std::move(words)}; }
Shape list(const Shape& item, std::int64_t least = 0) { return {.kind = Kind::list, .inner = {item}, .least = least}; }
Shape map(const Shape& value) { return {Kind::map, {value}}; }
Shape record(Keys keys, Strings rivals = {}, std::int64_t least = 0) {
  return {.kind = Kind::record, .keys = std::move(keys), .words = std::move(rivals), .least = least};
}
Shape text_or_record(Keys keys) { return {.kind = Kind::record, .keys = std::move(keys), .has_short_form = true}; }

Keys named(const Keys& own) {
  Keys keys = {{"name", text(), "What it is called in questions and answers."},
               {"description", remark(), "What it means, for a reader."},
               {"synonyms", list(text()), "Other words for it."}};
  keys.append_range(own);
  return keys;
}

Keys named_and_formatted(const Keys& own) {
  Keys keys = named(own);
  keys.push_back({"unit", text(), "currency, percent (of a fraction), or a word such as days."});
  keys.push_back({"currency", text(), "The sign of its currency."});
  keys.push_back({"decimals", number(0, 6), "How many decimal places are shown."});
  return keys;
}

Shape calendar() {
  const Shape fiscal = record({
      {"start_month", choice(lowered(month_names)), "The month in which a fiscal year starts.", required},
      {"named_by", choice({"start", "end"}), "The calendar year that gives a fiscal year its number (default: end)."},
      {"weeks", choice({"4-4-5", "4-5-4", "5-4-4"}), "The weeks in the months of a quarter.", optional, "ends"},
      {"ends", choice({"last", "nearest"}), "Which week's end, by the month's end, ends the year.", optional, "weeks"},
  });
  return record({
      {"time_zone", text(), "The IANA zone in which days are counted.", optional, "timestamps"},
      {"timestamps", choice({"utc", "local"}), "How the data stores times."},
      {"week_start", choice(lowered(weekday_names)), "The first day of a week (default: monday)."},
      {"fiscal", fiscal, "The fiscal year."},
  });
}

Shape field() {
  return record(named_and_formatted({
      {"expression", expression(), "How it is derived from other columns."},
      {"role", choice(lowered(enum_names(catalog::Role{}))), "How questions may use it."},
      {"aliases", map(list(text())), "For a value, its other spellings."},
      {"order", list(text()), "Its values, in order."},
      {"void", list(text()), "The values that mean cancelled."},
      {"personal", choice(lowered(enum_names(catalog::Personal{}))), "Whether it names or describes a person."},
      {"sensitive", flag(), "Small groups are left out where it is used."},
      {"about", text(), "The table of the people that a sensitive field describes, if not its own."},
      {"currency_column", text(), "The column that holds the currency of each amount, or none."},
      {"hidden", flag(), "Only for use in expressions."},
  }));
}

Shape entity() {
  const Shape join = text_or_record({{"to", text(), "The table.key that the column points at.", required},
                                     {"role", text(), "A name for this join, such as billing."}});
  return record(named({
      {"key", list(text(), 1), "The column or columns that tell its rows apart."},
      {"label", list(text()), "The column or columns that name a row."},
      {"time", text(), "When a row happened: its own column, or a parent's."},
      {"fresh_within", length(), "How old its newest row may be."},
      {"loaded_at", text(), "The column that freshness goes by (default: time)."},
      {"joins", map(join), "For a column, the table.key that it points at, or none."},
      {"fields", map(field()), "Its columns, stored or derived."},
  }));
}

Shape conversion() {
  const Shape same = text_or_record(
      {{"from", text(), "The column of the earlier row.", required}, {"to", text(), "That of the later.", required}});
  return record({
      {"from", text(), "The table of the earlier rows.", required},
      {"to", text(), "The table of the rows that follow them.", required},
      {"same", list(same, 1), "The columns in which the two must agree.", required},
      {"within", length(), "How soon it must follow."},
      {"from_filter", expression(), "Which earlier rows take part."},
      {"to_filter", expression(), "Which later rows take part."},
      {"to_time", text(), "When a later row happened."},
      {"count", choice({"rows", "people", "outcomes"}), "What is counted (default: rows)."},
      {"result", choice({"rate", "number"}), "A share or a count (default: rate)."},
  });
}

Shape metric() {
  const Shape input = record({
      {"metric", text(), "The metric that it stands for.", required},
      {"filter", expression(), "A condition on that metric's rows."},
      {"offset", length(), "Its value this much earlier."},
      {"start_of", time_unit(), "Its value on the first day of this unit."},
  });
  const Shape cumulative = record({{"window", length(), "How far back it reaches."},
                                   {"to_date", time_unit(), "It reaches back to the start of this unit."},
                                   {"at", choice({"start", "end"}), "The day of a bucket that it runs up to."}},
                                  {"window", "to_date"});
  const Shape snapshot = record({
      {"take", choice({"first", "last"}), "Which time in a bucket counts (default: last)."},
      {"per", list(text()), "The columns for whose values that time is found separately."},
      {"add_ties", flag(), "Several rows for one value of `per` at one time are parts of it, and not a mistake."},
      {"carry_forward", flag(), "Earlier rows count where a bucket has none."},
  });
  const Shape retention = record({
      {"of", text(), "The table of those who are retained.", required},
      {"activity", text(), "The table of what they do.", required},
      {"every", choice(lowered(enum_names(Grain{}))), "The length of a cohort and of a period.", required},
      {"after", number(0, 1000), "The period, counted from the first, in which they must be active.", required},
  });
  return record(named_and_formatted({
                    {"expression", expression(), "Aggregates, other metrics and numbers, combined."},
                    {"conversion", conversion(), "The share of rows that others follow."},
                    {"retention", retention, "The share of a cohort that is active later."},
                    {"filter", expression(), "A condition on the rows of every aggregate."},
                    {"time", text(), "The column that dates its rows."},
                    {"inputs", map(input), "Other metrics, filtered or moved in time.", optional, "expression"},
                    {"cumulative", cumulative, "It runs over the days up to a bucket."},
                    {"snapshot", snapshot, "It is a level, such as a balance."},
                    {"dimensions", list(text()), "The only fields or tables that it may be split or filtered by."},
                    {"grains", list(time_unit()), "The only units of time that it may be split by."},
                    {"hidden", flag(), "Only an input to other metrics."},
                }),
                {"expression", "conversion", "retention"}, 1);
}

Shape policy() {
  const Key group_size{"min_group_size", number(0, 1'000'000), "The fewest rows behind a sensitive figure."};
  const Shape role = record({
      {"description", remark(), "Who has it."},
      {"rows", map(expression()), "For a table, the condition on the rows in view."},
      {"unfiltered", list(text()), "Tables out of the conditions' reach that may be seen whole.", optional, "rows"},
      {"metrics", list(text()), "The only metrics."},
      {"dimensions", list(text()), "The only fields or tables to split or filter by."},
      {"show_personal", flag(), "Allows personal columns."},
      group_size,
      {"max_rows", number(1, catalog::max_result_rows), "The most rows in a result."},
      {"max_cost", choice(lowered(enum_names(catalog::CostClass{}))), "The costliest class of plan."},
  });
  return record({{"version", text(), "Names this policy in receipts.", required},
                 group_size,
                 {"roles", map(role), "What each kind of caller may see."}});
}

}  // namespace

const Shape& file_shape() {
  static const Shape shape = record({
      {"version", number(1, 1), "The version of this format."},
      {"source", remark(), "The data, relative to this file (default: its folder)."},
      {"include", list(remark()), "Files whose keys this one adds to or replaces."},
      {"settings", map(text()), "Choices about reading the data, as for --set."},
      {"calendar", calendar(), "The time zone, the week and the fiscal year."},
      {"entities", map(entity()), "The tables, by id."},
      {"metrics", map(metric()), "The metrics, by id."},
      {"headlines", list(text()), "The metrics that a briefing reports, the chief one first."},
      {"policy", policy(), "Who may see what."},
  });
  return shape;
}

Strings time_unit_words() {
  Strings words = lowered(enum_names(Grain{}));
  words.insert(words.end(), {"fiscal month", "fiscal quarter", "fiscal year"});
  return words;
}

std::optional<catalog::TimeUnit> time_unit_named(std::string_view text) {
  if (!std::ranges::contains(time_unit_words(), text)) return std::nullopt;
  return catalog::TimeUnit{*enum_named<Grain>(text.substr(text.find(' ') + 1)), text.contains(' ')};
}

std::optional<catalog::Length> length_named(std::string_view text) {
  constexpr auto in_a_century = std::to_array({36'525, 5'218, 1'200, 400, 100});
  const std::string_view digits = text.substr(0, text.find(' '));
  if (!text.contains(' ') || !all_digits(digits) || digits.size() > 5 || digits.starts_with('0')) return std::nullopt;
  if (text.ends_with('s')) text.remove_suffix(1);
  const auto unit = time_unit_named(text.substr(digits.size() + 1));
  const int count = std::stoi(std::string(digits));
  if (!unit || count > in_a_century.at(static_cast<std::size_t>(unit->grain))) return std::nullopt;
  return catalog::Length{count, *unit};
}

}  // namespace crossfoot::modelfile
