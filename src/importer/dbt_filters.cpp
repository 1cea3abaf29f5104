#include "importer/dbt_filters.h"

#include <algorithm>

namespace crossfoot::importer::dbt {
namespace {

Strings lowered(const Call& call, std::initializer_list<std::string_view> names) {
  Strings values = call.argument(names);
  for (std::string& value : values) value = lowercase(value);
  return values;
}

std::string only(const Call& call, std::initializer_list<std::string_view> names) {
  return join(lowered(call, names), ",");
}

// Of Dimension(name, entity_path), Entity(name, entity_path) and TimeDimension(name, grain, entity_path).
struct Reference {
  Path path;
  std::string grain;
  std::string part;
};

Result<Reference> reference_of(const Call& call) {
  const bool is_time = call.function == "TimeDimension";
  for (const auto& [name, values] : call.arguments) {
    const bool is_known =
        is_among(name, {"0", "1", is_time ? "2" : "1", "name", "time_dimension_name", "entity_name", "entity_path",
                        "grain", "time_granularity_name", "date_part", "date_part_name"});
    if (!is_known && !values.empty()) return cannot(fmt("its filter gives {}() the argument {}", call.function, name));
  }
  Strings parts = lowered(call, {"entity_path", is_time ? "2" : "1"});
  const std::string name = replaced(only(call, {"0", "name", "time_dimension_name", "entity_name"}), "__", ".");
  if (name.empty()) return cannot(fmt("its filter has a {}() with no name", call.function));
  for (const std::string_view part : split(name, '.')) parts.emplace_back(part);
  Reference reference{.grain = only(call, {"grain", "time_granularity_name", is_time ? "1" : "grain"}),
                      .part = only(call, {"date_part", "date_part_name"})};
  const bool ends_in_grain = parts.size() > 1 && rank_of(parts.back()) >= 0 &&
                             (parts.size() > 2 || parts[0] == "metric_time") && call.function != "Entity";
  if (ends_in_grain) reference.grain = parts.back(), parts.pop_back();
  reference.path = {{parts.begin(), parts.end() - 1}, parts.back(), call.function == "Entity"};
  return reference;
}

// MetricFlow sees a time only as the start of the grain that its dimension declares.
Result<Term> time_term(const Reached& time, const Reference& reference) {
  const std::string grain = reference.grain.empty() ? time.element->grain : reference.grain;
  if (rank_of(grain) < 0)
    return cannot(fmt("its filter goes by the grain \"{}\", which is custom or finer than a day", grain));
  const std::string start =
      fmt("date_trunc('{}', {})", grain_ranked(std::max(rank_of(grain), rank_of(time.element->grain))), time.sql);
  if (reference.part.empty()) return Term{start, Term::Kind::time};
  if (!is_among(reference.part, {"year", "month", "day", "dow"}))
    return cannot(fmt("its filter goes by the date part {}", reference.part));
  return Term{fmt("{}({})", reference.part == "dow" ? "isodow" : reference.part, start)};
}

Result<Term> term_of(const Call& call, const Rows& rows, const FilterContext& context, Condition& condition) {
  if (call.function == "Metric")
    return context.rollup(*rows.table, only(call, {"0", "metric_name"}), only(call, {"1", "group_by"}));
  if (!is_among(call.function, {"Dimension", "TimeDimension", "Entity"}))
    return cannot(fmt("its filter calls {}()", call.function));
  Reference reference = TRY(reference_of(call));
  if (reference.path.name == "metric_time") {
    if (reference.grain.empty() && !is_among(context.default_grain, {"", "day"}))
      return cannot("its filter gives metric_time no grain");
    reference.path = {{}, rows.time};
  }
  const Reached reached = TRY(context.tables.reach(*rows.table, reference.path));
  condition.reads_metric_time |= reached.element == TRY(rows.table->dimension(rows.time)).element;
  if (reached.element->type == "time") return time_term(reached, reference);
  if (!reference.grain.empty() || !reference.part.empty())
    return cannot(fmt("its filter takes {} for a time", reference.path.name));
  return Term{reached.sql, Term::Kind::name};
}

}  // namespace

void Condition::require(const Condition& other) {
  const auto tight = [](const std::string& text) { return text.contains(" OR ") ? "(" + text + ")" : text; };
  sql = sql.empty() || other.sql.empty() ? sql + other.sql : tight(sql) + " AND " + tight(other.sql);
  reads_metric_time |= other.reads_metric_time;
}

Result<Condition> condition_of(const Strings& filters, const Rows& rows, const FilterContext& context) {
  Condition condition;
  Names names = context.outline.no_names();
  names.call = [&](const Call& call) { return term_of(call, rows, context, condition); };
  names.column = [](const Strings& dotted) -> Result<Term> {
    return cannot(fmt("its filter reads {} without Dimension()", join(dotted, ".")));
  };
  for (const std::string& filter : filters) condition.require({TRY(row_expression(filter, names)).text});
  return condition;
}

}  // namespace crossfoot::importer::dbt
