#include "importer/dbt_project.h"

#include <algorithm>

#include "importer/documents.h"

namespace crossfoot::importer::dbt {
namespace {

Words words_of(const Json& item) { return {text_at(item, "description"), {text_at(item, "label")}}; }

// A filter of an unknown shape gives an empty one, which is refused later rather than lost.
Strings filters_of(const Json& filter) {
  if (filter.is_null() || (filter.is_string() && text_of(filter).empty())) return {};
  if (filter.contains("where_filters")) return filters_of(filter["where_filters"]);
  if (!filter.is_array()) return {text_of(filter.is_object() ? at(filter, "where_sql_template") : filter)};
  Strings all;
  for (const Json& item : filter) std::ranges::move(filters_of(item), std::back_inserter(all));
  return all;
}

std::string window_of(const Json& window) {
  if (window.is_object()) return text_at(window, "count") + " " + word_at(window, "granularity");
  return window.is_array() ? json_text(window) : lowercase(text_of(window));
}

Input input_of(const Json& input, bool is_measure = false) {
  return {.name = lowercase(text_of(either(at(input, "name"), input))),
          .is_measure = is_measure,
          .alias = word_at(input, "alias"),
          .filters = filters_of(at(input, "filter")),
          .offset = window_of(at(input, "offset_window")),
          .offset_to_grain = word_at(input, "offset_to_grain"),
          .fill = text_at(input, "fill_nulls_with")};
}

// A manifest may name both, and then the metric stands for the measure.
Input metric_or_measure(const Json& metric, const Json& measure) {
  return metric.is_null() ? input_of(measure, true) : input_of(metric);
}

Measure measure_of(const Json& item, const std::string& model, const Json& sql) {
  const Json& parameters = either(at(item, "agg_params"), item);
  Measure measure{.model = model,
                  .function = word_at(item, "agg"),
                  .sql = text_of(sql),
                  .time = word_at(item, "agg_time_dimension"),
                  .percentile = text_at(parameters, "percentile"),
                  .is_discrete = is_true(at(parameters, "use_discrete_percentile")) ||
                                 word_at(item, "percentile_type") == "discrete",
                  .is_approximate = is_true(at(parameters, "use_approximate_percentile"))};
  if (const Json& fixed = at(item, "non_additive_dimension"); !fixed.is_null()) {
    measure.non_additive = {word_at(fixed, "name"),
                            lowercase(text_of(either(at(fixed, "window_choice"), at(fixed, "window_agg")))),
                            texts_at(fixed, fixed.contains("group_by") ? "group_by" : "window_groupings")};
  }
  return measure;
}

// The latest shape has the keys of `type_params` on the metric itself.
Metric metric_of(const Json& item, const std::string& model) {
  const Json& parameters = either(at(item, "type_params"), item);
  Metric metric{.name = word_at(item, "name"),
                .type = item.contains("type") ? word_at(item, "type") : "simple",
                .words = words_of(item),
                .is_hidden = is_true(either(at(item, "hidden"), at(parameters, "is_private"))),
                .filters = filters_of(at(item, "filter")),
                .default_grain = word_at(item, "time_granularity"),
                .fill = text_at(parameters, "fill_nulls_with"),
                .sql = text_at(parameters, "expr")};
  const Json& particular = at(parameters, metric.type + "_type_params");
  const auto given = [&](const char* key) -> const Json& { return either(at(particular, key), at(parameters, key)); };
  metric.window = window_of(given("window"));
  if (metric.type == "simple") {
    const Json& own = either(given("metric_aggregation_params"), item);
    if (own.contains("agg")) {
      metric.measure = measure_of(own, model.empty() ? word_at(own, "semantic_model") : model,
                                  either(given("expr"), at(item, "name")));
    } else {
      metric.inputs = {input_of(given("measure"), true)};
    }
  } else if (metric.type == "ratio") {
    metric.inputs = {input_of(given("numerator")), input_of(given("denominator"))};
  } else if (metric.type == "derived") {
    for (const Json& input : list_at(parameters, parameters.contains("metrics") ? "metrics" : "input_metrics"))
      metric.inputs.push_back(input_of(input));
  } else if (metric.type == "cumulative") {
    metric.inputs = {metric_or_measure(either(given("metric"), given("input_metric")), given("measure"))};
    metric.grain_to_date = lowercase(text_of(given("grain_to_date")));
    metric.period_agg = lowercase(text_of(given("period_agg")));
  } else if (metric.type == "conversion") {
    metric.inputs = {metric_or_measure(given("base_metric"), given("base_measure")),
                     metric_or_measure(given("conversion_metric"), given("conversion_measure"))};
    metric.entity = lowercase(text_of(given("entity")));
    metric.calculation = lowercase(text_of(given("calculation")));
    for (const Json& pair : given("constant_properties"))
      metric.constants.emplace_back(word_at(pair, "base_property"), word_at(pair, "conversion_property"));
  }
  return metric;
}

// In the latest shape it may sit on a column, and be only its type.
Element element_of(const Json& item, const Json& column = {}) {
  const Json& parameters = either(at(item, "type_params"), item);
  const auto given = [&](const char* key) { return text_of(either(at(item, key), at(column, key))); };
  return {.name = lowercase(given("name")),
          .type = lowercase(text_of(either(at(item, "type"), item))),
          .sql = text_of(either(at(item, "expr"), either(at(column, "name"), at(item, "name")))),
          .words = {given("description"), {text_at(item, "label")}},
          .grain = lowercase(parameters.contains("time_granularity") ? text_at(parameters, "time_granularity")
                                                                     : given("granularity")),
          .is_partition = is_true(at(item, "is_partition")),
          .bounds_validity = !at(parameters, "validity_params").is_null()};
}

// A list under the plural key, or one item under the singular, as MetricFlow's own files have it.
std::vector<Json> items_of(const Json& document, const std::string& key) {
  std::vector<Json> items = list_at(document, key == "saved_query" ? "saved_queries" : key + "s");
  items.push_back(at(document, key));
  std::erase_if(items, [](const Json& item) { return !item.contains("name"); });
  return items;
}

bool is_semantic(const Json& model) {
  return !at(model, "semantic_model").is_null() && !is_false(at(model, "semantic_model"));
}

class ProjectReader {
 public:
  explicit ProjectReader(Outline& outline) : outline_(outline) {}

  Project read(const std::vector<Json>& documents) && {
    for (const Json& document : documents) {
      for (const Json& model : list_at(document, "models")) {
        const std::string alias = text_at(at(model, "config"), "alias");
        if (!alias.empty()) aliases_[text_at(model, "name")] = alias;
      }
    }
    for (const Json& document : documents) {
      for (const Json& model : items_of(document, "semantic_model")) add_legacy_model(model);
      for (const Json& model : list_at(document, "models")) add_latest_model(model);
      for (const Json& metric : items_of(document, "metric")) add_metric(metric, "");
      for (const Json& query : items_of(document, "saved_query"))
        outline_.leave_out("saved query " + text_at(query, "name"), "a model file holds no queries");
    }
    add_proxies();
    return std::move(project_);
  }

 private:
  bool is_enabled(const Json& item, const std::string& subject) {
    if (!is_false(either(at(item, "enabled"), at(at(item, "config"), "enabled")))) return true;
    outline_.leave_out(subject, "it is disabled");
    return false;
  }

  Strings path_of(const std::string& model) const { return {aliases_.contains(model) ? aliases_.at(model) : model}; }

  Strings legacy_path(const Json& item) const {
    if (const Json& relation = at(item, "node_relation"); !relation.is_null()) {
      Strings path{text_at(relation, "database"), text_at(relation, "schema_name"), text_at(relation, "alias")};
      if (path[0].empty()) path.erase(path.begin());
      return path;
    }
    const Call ref = call_in(replaced(replaced(text_at(item, "model"), "{{", ""), "}}", "")).value_or(Call());
    const Strings name = ref.argument({"1"}).empty() ? ref.argument({"0"}) : ref.argument({"1"});
    const Strings version = ref.argument({"v", "version"});
    if (ref.function != "ref" || name.empty()) return {};
    return path_of(version.empty() ? name[0] : name[0] + "_v" + version[0]);
  }

  SemanticModel& add_model(SemanticModel model, const Json& item, const Json& elements) {
    model.description = text_at(item, "description");
    model.time = word_at(either(at(item, "defaults"), item), "agg_time_dimension");
    model.primary_entity = word_at(item, "primary_entity");
    for (const Json& entity : list_at(elements, "entities")) model.entities.push_back(element_of(entity));
    for (const Json& dimension : list_at(elements, "dimensions")) model.dimensions.push_back(element_of(dimension));
    return project_.models.emplace_back(std::move(model));
  }

  void add_legacy_model(const Json& item) {
    const std::string name = word_at(item, "name");
    if (!is_enabled(item, "semantic model " + name)) return;
    add_model({name, legacy_path(item)}, item, item);
    for (const Json& measure : list_at(item, "measures")) {
      const std::string id = word_at(measure, "name");
      project_.measures.emplace(id, measure_of(measure, name, either(at(measure, "expr"), at(measure, "name"))));
      proxies_.push_back({.name = id,
                          .type = "simple",
                          .words = words_of(measure),
                          .is_hidden = !is_true(at(measure, "create_metric")),
                          .inputs = {{id, true}}});
    }
  }

  void add_latest_model(const Json& item) {
    if (!is_semantic(item)) return;
    const Json& settings = at(item, "semantic_model");
    const std::string name = lowercase(text_of(either(at(settings, "name"), at(item, "name"))));
    for (const Json& metric : list_at(item, "metrics")) add_metric(metric, name);
    if (!is_enabled(settings, "semantic model " + name) || !is_enabled(item, "semantic model " + name)) return;
    SemanticModel& model = add_model({name, path_of(text_at(item, "name"))}, item, at(item, "derived_semantics"));
    for (const Json& column : list_at(item, "columns")) {
      if (!at(column, "entity").is_null()) model.entities.push_back(element_of(column["entity"], column));
      if (!at(column, "dimension").is_null()) model.dimensions.push_back(element_of(column["dimension"], column));
    }
  }

  void add_metric(const Json& item, const std::string& model) {
    if (is_enabled(item, "metric " + word_at(item, "name"))) project_.metrics.push_back(metric_of(item, model));
  }

  // A measure that no simple metric offers is kept as a hidden one.
  void add_proxies() {
    std::set<std::string> names;
    std::set<std::string> offered;
    for (const Metric& metric : project_.metrics) {
      names.insert(metric.name);
      if (metric.type == "simple" && !metric.measure) offered.insert(metric.inputs[0].name);
    }
    for (Metric& proxy : proxies_) {
      if (proxy.is_hidden && offered.contains(proxy.name)) continue;
      if (names.insert(proxy.name).second) project_.metrics.push_back(std::move(proxy));
    }
  }

  Outline& outline_;
  Project project_;
  std::map<std::string, std::string> aliases_;
  std::vector<Metric> proxies_;
};

}  // namespace

bool is_document(const Json& document) {
  const auto has_type = [](const Json& metric) { return metric.contains("type"); };
  return !items_of(document, "semantic_model").empty() || !items_of(document, "saved_query").empty() ||
         std::ranges::any_of(items_of(document, "metric"), has_type) ||
         std::ranges::any_of(list_at(document, "models"), is_semantic);
}

Project read_project(const std::vector<Json>& documents, Outline& outline) {
  return ProjectReader(outline).read(documents);
}

}  // namespace crossfoot::importer::dbt
