#include "importer/dbt_metrics.h"

#include <algorithm>

namespace crossfoot::importer::dbt {
namespace {

constexpr std::size_t max_depth = 12;
constexpr int max_aggregates = 32;

template <class Item>
void add_new(std::vector<Item>& to, const std::vector<Item>& items) {
  for (const Item& item : items) {
    if (!std::ranges::contains(to, item)) to.push_back(item);
  }
}

}  // namespace

Result<std::string> plain_grain(const std::string& grain) {
  if (rank_of(grain) >= 0) return grain;
  const bool is_fine = grain == "hour" || grain == "minute" || grain.ends_with("second");
  return cannot(fmt("it goes by \"{}\", which is {}", grain, is_fine ? "finer than a day" : "a custom grain"));
}

Result<std::string> length_of(const std::string& window) {
  const std::string count = window.substr(0, window.find(' '));
  if (count == window || !all_digits(count) || count.size() > 4 || std::stoi(count) == 0)
    return cannot(fmt("\"{}\" is not a length of time", window));
  const std::string unit = TRY(plain_grain(singular(trim(window.substr(count.size())))));
  return fmt("{} {}{}", std::stoi(count), unit, std::stoi(count) == 1 ? "" : "s");
}

void MetricImport::run() && {
  for (const Metric& metric : project_.metrics) metrics_.emplace(metric.name, &metric);
  for (const Metric& metric : project_.metrics) {
    const Result<const Built*> result = built(metric.name);
    if (!result) {
      outline_.leave_out("metric " + metric.name,
                         (built_.contains(metric.name) ? built_.at(metric.name).error() : result.error()).message);
      continue;
    }
    const Built& made = **result;
    const std::string id = outline_.metric_id(metric.name);
    Json keys = Json::object();
    describe(keys, id, metric.words);
    keys.update(made.keys);
    if (made.finest > 0 || made.coarsest < rank_of("year")) {
      for (int rank = made.finest; rank <= made.coarsest; ++rank) keys["grains"].push_back(grain_ranked(rank));
    }
    if (metric.is_hidden) keys["hidden"] = true;
    outline_.add_metric(id, std::move(keys));
    for (const std::string& difference : made.differences) outline_.differs({"metric " + id, difference});
    if (!metric.default_grain.empty())
      outline_.leave_out("time_granularity of metric " + id, "the question or the span of the data decides the grain");
  }
}

Result<const MetricImport::Built*> MetricImport::built(const std::string& name) {
  if (metrics_.count(name) != 1)
    return cannot(fmt("{} metric is called \"{}\"", metrics_.contains(name) ? "more than one" : "no", name));
  if (!built_.contains(name)) {
    if (std::ranges::contains(building_, name)) return cannot(fmt("{} is defined through itself", name));
    if (building_.size() == max_depth) return cannot("its inputs are nested too deeply");
    building_.push_back(name);
    built_.emplace(name, build(*metrics_.find(name)->second));
    building_.pop_back();
  }
  if (!built_.at(name)) return cannot(fmt("it needs {}, which is left out", name));
  return &*built_.at(name);
}

Result<MetricImport::Built> MetricImport::build(const Metric& metric) {
  if (!is_among(metric.type, {"simple", "cumulative", "conversion", "ratio", "derived"}))
    return cannot(fmt("its type \"{}\" is unknown", metric.type));
  Built result = TRY(metric.type == "simple"       ? simple(metric)
                     : metric.type == "cumulative" ? cumulative(metric)
                     : metric.type == "conversion" ? conversion(metric)
                                                   : derived(metric));
  if (result.moves_time && result.filters_time)
    return cannot("it filters on its own time and also moves it, which MetricFlow does in another order");
  if (result.finest > result.coarsest) return cannot("there is no grain at which it would agree with MetricFlow");
  if (result.moves_time)
    outline_.differs({"offsets and cumulative metrics",
                      "are blank for days outside the dates of the data, where MetricFlow may have a value"});
  if (result.aggregates > max_aggregates) return cannot(fmt("it has more than {} aggregates", max_aggregates));
  return result;
}

Result<MetricImport::Built> MetricImport::derived(const Metric& metric) {
  Built result{.keys = {{"expression", ""}}, .aggregates = 0, .is_derived = true};
  if (metric.type == "ratio") {
    const std::string above = TRY(add_input(metric, metric.inputs[0], "numerator", result));
    result.keys["expression"] = above + " / " + TRY(add_input(metric, metric.inputs[1], "denominator", result));
  } else {
    Names names = outline_.no_names();
    names.metric = [&](const Strings& dotted) -> Result<Term> {
      const std::string name = lowercase(join(dotted, "."));
      if (std::ranges::count(metric.inputs, name, &Input::known_as) != 1)
        return cannot(fmt("{} is not one of its inputs", name));
      const Input& input = *std::ranges::find(metric.inputs, name, &Input::known_as);
      return Term{TRY(add_input(metric, input, name, result)), Term::Kind::name};
    };
    const Term formula = TRY(metric_expression(metric.sql, names));
    if (result.rows.empty()) return cannot("it uses no metric");
    result.keys["expression"] = formula.text;
  }
  if (!metric.filters.empty()) result.keys["filter"] = TRY(shared_filter(metric, metric.filters, result));
  return result;
}

// Gives the name that the expression uses for it.
Result<std::string> MetricImport::add_input(const Metric& metric, const Input& input, const std::string& name,
                                            Built& whole) {
  Built part = *TRY(built(input.name));
  Json keys = {{"metric", outline_.metric_id(input.name)}};
  if (!input.filters.empty()) keys["filter"] = TRY(shared_filter(metric, input.filters, part));
  if (!input.offset.empty()) keys["offset"] = TRY(length_of(input.offset));
  if (!input.offset_to_grain.empty()) keys["start_of"] = TRY(plain_grain(input.offset_to_grain));
  if (!input.offset.empty() && !input.offset_to_grain.empty()) return cannot("an input has two offsets");
  if (!input.offset.empty() || !input.offset_to_grain.empty()) {
    whole.moves_time = true;
    if (!input.offset_to_grain.empty()) {
      part.coarsest = rank_of("day");
      part.differences.push_back(
          fmt("it is offered only by day: above that, MetricFlow takes a whole bucket of {}, and not the first day of "
              "the {}",
              input.name, input.offset_to_grain));
    } else if (part.is_derived || part.converts) {
      part.differences.push_back(
          fmt("the days of {} are moved before it is computed; MetricFlow moves its finished "
              "buckets, which can differ at a grain above a day",
              input.name));
    }
  }
  add_new(whole.rows, part.rows);
  add_new(whole.differences, part.differences);
  whole.aggregates += part.aggregates;
  whole.finest = std::max(whole.finest, part.finest);
  whole.coarsest = std::min(whole.coarsest, part.coarsest);
  whole.moves_time |= part.moves_time;
  whole.filters_time |= part.filters_time;
  whole.converts |= part.converts;
  // An input's name hides the metric of that name, so another input cannot be written as that metric.
  const bool is_hidden = std::ranges::any_of(metric.inputs, [&](const Input& other) {
    return &other != &input && (metric.type == "ratio" ? is_among(input.name, {"numerator", "denominator"})
                                                       : other.known_as() == input.name);
  });
  if (keys.size() == 1 && !is_hidden) return outline_.metric_id(input.name);
  std::string id = outline_.metric_id(name);
  whole.keys["inputs"][id] = std::move(keys);
  return id;
}

// One text that means the filters for each table under a metric.
Result<std::string> MetricImport::shared_filter(const Metric& metric, const Strings& filters, Built& filtered) {
  if (filtered.converts) return cannot("it filters a conversion from outside, which changes the rows that get credit");
  std::map<std::string, std::string> by_table;
  std::set<std::string> texts;
  for (const Rows& rows : filtered.rows) {
    const Condition each = TRY(condition(metric, filters, rows));
    if (by_table.emplace(rows.table->id, each.sql).first->second != each.sql)
      return cannot(fmt("its filter means two things in {}", rows.table->id));
    filtered.filters_time |= each.reads_metric_time;
    texts.insert(each.sql);
  }
  return texts.size() == 1 ? *texts.begin() : outline_.add_hidden_fields("counts_for_" + metric.name, by_table);
}

}  // namespace crossfoot::importer::dbt
