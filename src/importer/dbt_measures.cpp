#include <algorithm>

#include "importer/dbt_metrics.h"
#include "importer/documents.h"

namespace crossfoot::importer::dbt {
namespace {

// A manifest has each count as a sum of this form.
std::optional<std::string> counted_in(const std::string& value) {
  static constexpr std::string_view before = "CASE WHEN ";
  static constexpr std::string_view after = " IS NOT NULL THEN 1 ELSE 0 END";
  if (!value.starts_with(before) || !value.ends_with(after)) return std::nullopt;
  const std::string inner = value.substr(before.size(), value.size() - before.size() - after.size());
  return inner.contains(' ') ? std::nullopt : std::optional(inner);
}

bool is_zero_without_rows(const std::string& function) {
  return is_among(function, {"sum", "count", "count_distinct"});
}

// Whether a value in an aggregate is this entity of the table.
bool is_entity(const Table& table, const std::string& entity, const std::string& value) {
  const Result<Field> field = table.entity(entity);
  return field && value == spelled(table.id, *field->id);
}

Result<Json> snapshot_of(const Measure::NonAdditive& fixed, const Rows& rows) {
  if (fixed.dimension != rows.time) return cannot("it is non-additive over a time other than its own");
  if (!is_among(fixed.choice, {"", "min", "max"})) return cannot(fmt("its window choice is {}", fixed.choice));
  Json snapshot = {{"take", fixed.choice == "max" ? "last" : "first"}};
  for (const std::string& entity : fixed.per) snapshot["per"].push_back(*TRY(rows.table->entity(lowercase(entity))).id);
  // As in MetricFlow.
  if (!fixed.per.empty()) snapshot["add_ties"] = true;
  return snapshot;
}

// The field that a conversion matches on: an entity, or a dimension.
Result<std::string> matched_field(Tables& tables, const Table& table, const std::string& name) {
  const Field field = TRY(table.entities.contains(name) ? table.entity(name) : table.dimension(name));
  const int rank = rank_of(field.element->grain);
  return rank < 0 ? *field.id : tables.truncated(table, *field.id, rank);
}

}  // namespace

Result<MetricImport::Aggregate> MetricImport::aggregate_of(const Measure& measure) {
  const Table& table = *TRY(tables_.of(measure.model));
  const Rows rows{&table, measure.time.empty() ? table.model->time : measure.time};
  if (rows.time.empty()) return cannot("it has no agg_time_dimension");
  std::string function = measure.function == "average" ? "avg" : measure.function;
  std::string value = TRY(row_expression(measure.sql, outline_.columns_of(table.id, measure.model, true))).text;
  if (const auto counted = counted_in(value); counted && function == "sum") function = "count", value = *counted;
  std::string sql = fmt("count({})", spelled(table.id));
  if (value == "1" && (function == "sum" || function == "count")) {
    function = "count", value = "";
  } else if (!value.contains(spelled(table.id) + ".")) {
    return cannot("it aggregates a constant");
  } else if (function == "sum_boolean") {
    function = "sum", sql = fmt("sum(CASE WHEN {} THEN 1 ELSE 0 END)", value);
  } else if (function == "count_distinct") {
    sql = fmt("count(DISTINCT {})", value);
  } else if (measure.is_discrete) {
    return cannot("it is a discrete percentile, and those here are interpolated");
  } else if (function == "percentile") {
    sql = fmt("percentile({}, {})", value, TRY(whole_percent(measure.percentile)));
  } else if (is_among(function, {"sum", "count", "avg", "min", "max", "median"})) {
    sql = fmt("{}({})", function, value);
  } else {
    return cannot(fmt("its aggregation \"{}\" is unknown", function));
  }
  return Aggregate{&measure, rows, TRY(table.dimension(rows.time)), function, value, sql};
}

Result<MetricImport::Aggregate> MetricImport::aggregate_of(const Metric& metric, const Input& input) {
  if (!input.offset.empty() || !input.offset_to_grain.empty()) return cannot("its input has an offset");
  std::optional<Aggregate> aggregate;
  if (input.is_measure) {
    if (project_.measures.count(input.name) != 1) return cannot(fmt("there is no single measure \"{}\"", input.name));
    aggregate = TRY(aggregate_of(project_.measures.find(input.name)->second));
    aggregate->fill = input.fill;
  } else {
    aggregate = TRY(built(input.name))->aggregate;
    if (!aggregate) return cannot(fmt("its input {} is not a simple metric", input.name));
  }
  aggregate->filter.require(TRY(condition(metric, input.filters, aggregate->rows)));
  return *aggregate;
}

Result<Condition> MetricImport::condition(const Metric& metric, const Strings& filters, const Rows& rows) {
  return condition_of(filters, rows,
                      {tables_, outline_, metric.default_grain, std::bind_front(&MetricImport::rollup, this)});
}

Result<Term> MetricImport::rollup(const Table& from, const std::string& metric, const std::string& entity) {
  const std::optional<Aggregate>& inner = TRY(built(metric))->aggregate;
  if (!inner || inner->measure->non_additive || !(inner->fill.empty() || inner->fill == "0"))
    return cannot(fmt("its filter uses {}, which is more than a plain aggregate", metric));
  const Table& child = *inner->rows.table;
  std::string sql = inner->sql;
  std::string rows = fmt("count({})", spelled(child.id));
  if (!inner->filter.sql.empty()) {
    const std::string flag = outline_.add_hidden_field(child.id, "counts_for_" + metric, inner->filter.sql);
    for (std::string* part : {&sql, &rows}) *part += fmt(" FILTER (WHERE {})", spelled(child.id, flag));
  }
  if (!inner->fill.empty()) sql = fmt("coalesce({}, 0)", sql);
  // With no rows it is null in MetricFlow, and so fails every comparison.
  sql = sql == rows ? fmt("nullif({}, 0)", rows) : fmt("CASE WHEN {} > 0 THEN {} END", rows, sql);
  // It lives on a table that has a row for each of the entity, and that both sides are joined to.
  for (const Table::Link& down : child.links) {
    if (down.entity != entity || !down.field || down.field->empty() || !outline_.has_one_route(child.id, down.to->id))
      continue;
    const auto up = std::ranges::find_if(
        from.links, [&](const Table::Link& link) { return link.entity == entity && link.to == down.to && link.field; });
    if (down.to != &from && up == from.links.end()) continue;
    const std::string field = spelled(outline_.add_hidden_field(down.to->id, fmt("{}_per_{}", metric, entity), sql));
    if (down.to == &from || up->field->empty()) return Term{field};
    outline_.differs(
        {fmt("filters on {} by {}", metric, entity), fmt("see null where {} has no such row", down.to->id)});
    return Term{TRY(tables_.prefix(*up)) + field};
  }
  return cannot(fmt("its filter takes {} by {}, and no table of those is joined to it by one route", metric, entity));
}

// MetricFlow compares times only at their grain, which matters where a column holds more.
std::string MetricImport::time_at_grain(const Aggregate& aggregate, int rank, Built& result) {
  result.finest = std::max(result.finest, rank);
  if (rank >= 0) return tables_.truncated(*aggregate.rows.table, *aggregate.time.id, rank);
  result.differences.push_back(
      fmt("{} is compared as it is stored, not at the grain that it declares", aggregate.rows.time));
  return *aggregate.time.id;
}

// Also the part of a cumulative metric that is like a simple one.
Result<MetricImport::Built> MetricImport::simple(const Metric& metric) {
  Aggregate aggregate = TRY(metric.measure ? aggregate_of(*metric.measure) : aggregate_of(metric, metric.inputs[0]));
  if (!metric.fill.empty()) aggregate.fill = metric.fill;
  aggregate.filter.require(TRY(condition(metric, metric.filters, aggregate.rows)));
  Built result{.aggregate = aggregate, .rows = {aggregate.rows}, .filters_time = aggregate.filter.reads_metric_time};
  result.keys["expression"] = aggregate.sql;
  if (const std::string& fill = aggregate.fill; !fill.empty()) {
    if (!all_digits(fill.substr(fill.starts_with('-') ? 1 : 0))) return cannot("fill_nulls_with is not a whole number");
    if (!is_zero_without_rows(aggregate.function)) {
      result.keys["expression"] = fmt("coalesce({}, {})", aggregate.sql, fill);
    } else if (fill != "0") {
      return cannot(fmt("it fills nulls with {}, and a sum or count of no rows is 0 here", fill));
    }
  }
  if (!aggregate.filter.sql.empty()) result.keys["filter"] = aggregate.filter.sql;
  const std::optional<Measure::NonAdditive>& fixed = aggregate.measure->non_additive;
  const int rank = rank_of(aggregate.time.element->grain);
  const std::string time = fixed || rank > 0 ? time_at_grain(aggregate, rank, result) : *aggregate.time.id;
  if (time != text_at(outline_.entity(aggregate.rows.table->id), "time")) result.keys["time"] = time;
  if (fixed) {
    result.keys["snapshot"] = TRY(snapshot_of(*fixed, aggregate.rows));
    result.differences.emplace_back(
        "the first or last time is picked before other filters apply; MetricFlow filters first");
  }
  if (aggregate.measure->is_approximate) result.differences.emplace_back("the percentile is exact, not approximate");
  return result;
}

Result<MetricImport::Built> MetricImport::cumulative(const Metric& metric) {
  if (!metric.window.empty() && !metric.grain_to_date.empty()) return cannot("it has a window and a grain_to_date");
  Json span = Json::object();
  if (!metric.window.empty()) span["window"] = TRY(length_of(metric.window));
  if (!metric.grain_to_date.empty()) span["to_date"] = TRY(plain_grain(metric.grain_to_date));
  Built result = TRY(simple(metric));
  if (result.keys.contains("snapshot")) return cannot("it accumulates a non-additive measure");
  if (const std::string& grain = result.aggregate->time.element->grain; grain != "day")
    result.differences.push_back(fmt("it accumulates by the day, and in MetricFlow by the {}", grain));
  if (const std::string window = text_at(span, "window");
      !window.empty() && !window.contains("day") && !window.contains("week"))
    result.differences.emplace_back("near the end of a month, its window can start up to three days from MetricFlow's");
  if (metric.period_agg == "average") {
    result.coarsest = 0;
    result.differences.emplace_back("it is offered only by day, since MetricFlow averages the days of a longer bucket");
  } else if (is_among(metric.period_agg, {"", "first"})) {
    span["at"] = "start";
    outline_.differs(
        {"period_agg first", "is a bucket's first day; MetricFlow passes over days whose window has no rows"});
  } else if (metric.period_agg != "last") {
    return cannot(fmt("its period_agg \"{}\" is unknown", metric.period_agg));
  }
  outline_.differs({"cumulative metrics",
                    "take a period that is not split by time as one bucket; MetricFlow refuses "
                    "that, or aggregates the period's own rows"});
  result.keys["cumulative"] = span;
  result.aggregate.reset();
  result.moves_time = true;
  return result;
}

Result<MetricImport::Built> MetricImport::conversion(const Metric& metric) {
  Aggregate from = TRY(aggregate_of(metric, metric.inputs[0]));
  const Aggregate to = TRY(aggregate_of(metric, metric.inputs[1]));
  from.filter.require(TRY(condition(metric, metric.filters, from.rows)));
  if (!to.filter.sql.empty())
    return cannot("it filters the converting rows, which MetricFlow does not apply as written");
  if (!is_among(metric.calculation, {"", "conversion_rate", "conversions"}))
    return cannot(fmt("its calculation \"{}\" is unknown", metric.calculation));
  const bool is_number = metric.calculation == "conversions";
  const auto counted = [&](const Aggregate& side) -> std::string {
    const Table& table = *side.rows.table;
    if (!side.function.starts_with("count") || side.measure->non_additive || !is_among(side.fill, {"", "0"})) return "";
    const auto is_key = [&](const Element& key) {
      return key.type == "primary" && is_entity(table, key.name, side.value);
    };
    if (side.function == "count_distinct" && is_entity(table, metric.entity, side.value)) return "people";
    return side.value.empty() || std::ranges::any_of(table.model->entities, is_key) ? "outcomes" : "";
  };
  const std::string count = counted(to);
  if (count.empty() || (!is_number && counted(from) != count))
    return cannot(fmt("its two measures do not both count rows, or both count distinct {}", plural(metric.entity)));
  if (from.rows.table->id == to.rows.table->id) return cannot("both of its events are rows of one table");

  Json keys = {{"from", from.rows.table->id}, {"to", to.rows.table->id}};
  auto pairs = metric.constants;
  pairs.emplace(pairs.begin(), metric.entity, metric.entity);
  for (const auto& [base, converting] : pairs) {
    const std::string ours = TRY(matched_field(tables_, *from.rows.table, base));
    const std::string theirs = TRY(matched_field(tables_, *to.rows.table, converting));
    keys["same"].push_back(ours == theirs ? Json(ours) : Json{{"from", ours}, {"to", theirs}});
  }
  if (!metric.window.empty()) keys["within"] = TRY(length_of(metric.window));
  if (!from.filter.sql.empty()) keys["from_filter"] = from.filter.sql;
  Built result{.rows = {from.rows}, .aggregates = 2, .filters_time = from.filter.reads_metric_time, .converts = true};
  const int rank = std::max(rank_of(from.time.element->grain), rank_of(to.time.element->grain));
  keys["to_time"] = time_at_grain(to, rank, result);
  keys["count"] = count;
  if (is_number) keys["result"] = "number";
  result.keys = {{"conversion", keys}, {"time", time_at_grain(from, rank, result)}};
  if (count == "people") {
    result.differences.emplace_back(
        "a person converts in each group where a row of theirs is followed; in MetricFlow, "
        "only in that of the latest such row");
  } else {
    outline_.differs({"conversions",
                      "credit an outcome before a question's filters and period apply; MetricFlow "
                      "credits the latest row that passes them"});
  }
  return result;
}

}  // namespace crossfoot::importer::dbt
