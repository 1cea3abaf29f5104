#include "sql/guard.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/json.h"
#include "core/text.h"

namespace crossfoot::sql {
namespace {

using Names = std::initializer_list<std::string_view>;

const Names allowed_functions = {"count_star", "count",      "sum",         "avg",         "quantile_cont",
                                 "min",        "max",        "stddev_samp", "var_samp",    "rank",
                                 "row_number", "-",          "/",           "nullif",      "printf",
                                 "lower",      "contains",   "starts_with", "ends_with",   "list_position",
                                 "list_value", "date_trunc", "hour",        "isodow",      "day",
                                 "month",      "quarter",    "year",        "+",           "*",
                                 "%",          "||",         "abs",         "floor",       "ceil",
                                 "round",      "least",      "greatest",    "upper",       "date_diff",
                                 "epoch_us",   "to_seconds", "to_months",   "list_extract"};
const Names allowed_classes = {"COLUMN_REF", "CONSTANT", "PARAMETER", "COMPARISON", "CONJUNCTION", "OPERATOR",
                               "CAST",       "CASE",     "FUNCTION",  "WINDOW",     "SUBQUERY"};
const Names allowed_nodes = {"SELECT_NODE", "SET_OPERATION_NODE"};
const Names allowed_sources = {"BASE_TABLE", "JOIN", "SUBQUERY", "TABLE_FUNCTION"};

std::string text_at(const Json& node, const char* key) {
  const auto found = node.find(key);
  return found != node.end() && found->is_string() ? found->get<std::string>() : "";
}

Result<> allow(bool listed, std::string_view kind, std::string_view name) {
  if (listed) return {};
  return fail(ErrorCode::guard_refused, fmt("The guard refused the statement: {} \"{}\" is not allowed.", kind, name));
}

class Inspector {
 public:
  explicit Inspector(const TableNames& tables) : tables_(tables) {}

  Result<> inspect_query(const Json& node) {
    const std::string type = text_at(node, "type");
    TRY(allow(std::ranges::contains(allowed_nodes, type), "the query kind", type));
    const std::size_t outer_steps = steps_.size();
    if (node.contains("cte_map")) {
      // A step is visible after its own definition, so it cannot pass off the table that it shadows.
      for (const Json& step : node["cte_map"].value("map", Json::array())) {
        TRY(inspect(step["value"]));
        steps_.push_back(text_at(step, "key"));
      }
    }
    for (const auto& [key, child] : node.items()) {
      if (key == "from_table") {
        TRY(inspect_source(child));
      } else if (key == "left" || key == "right") {
        TRY(inspect_query(child));
      } else if (key == "children") {
        for (const Json& branch : child) TRY(inspect_query(branch));
      } else if (key != "cte_map") {
        TRY(inspect(child));
      }
    }
    steps_.resize(outer_steps);
    return {};
  }

 private:
  Result<> inspect_source(const Json& node) {
    const std::string type = text_at(node, "type");
    TRY(allow(std::ranges::contains(allowed_sources, type), "the source", type));
    if (type == "BASE_TABLE") {
      const std::string table = text_at(node, "table_name");
      const bool bare = text_at(node, "schema_name").empty() && text_at(node, "catalog_name").empty();
      TRY(allow(bare && (tables_.contains(table) || std::ranges::contains(steps_, table)), "the table", table));
    }
    for (const auto& [key, child] : node.items()) {
      if (key == "left" || key == "right") {
        TRY(inspect_source(child));
      } else if (key == "function") {
        TRY(inspect_call(child, {"generate_series"}));
      } else {
        TRY(inspect(child));
      }
    }
    return {};
  }

  Result<> inspect_call(const Json& node, Names allowed) {
    const std::string name = text_at(node, "function_name");
    const std::string schema = text_at(node, "schema");
    TRY(allow(std::ranges::contains(allowed, name) && (schema.empty() || schema == "main") &&
                  text_at(node, "catalog").empty(),
              "the function", name));
    return inspect_children(node);
  }

  Result<> inspect_children(const Json& node) {
    for (const auto& [key, child] : node.items()) TRY(key == "node" ? inspect_query(child) : inspect(child));
    return {};
  }

  Result<> inspect(const Json& node) {
    if (!node.is_structured()) return {};
    const std::string kind = node.is_object() ? text_at(node, "class") : "";
    TRY(allow(kind.empty() || std::ranges::contains(allowed_classes, kind), "the expression", kind));
    if (kind == "COLUMN_REF" && node["column_names"].size() == 1) {
      // DuckDB reads some bare names, such as current_user, as calls. Output columns all have a prefix and a number.
      const auto name = node["column_names"][0].get<std::string>();
      TRY(allow(!name.empty() && is_digit(name.back()), "the bare name", name));
    }
    return kind == "FUNCTION" || kind == "WINDOW" ? inspect_call(node, allowed_functions) : inspect_children(node);
  }

  const TableNames& tables_;
  Strings steps_;
};

}  // namespace

Result<GuardedStatement> guard(Statement statement, const Parser& parser, const TableNames& tables) {
  const auto parse = parse_json(TRY(parser.parse(statement.text)));
  const bool is_one_select = parse && !parse->value("error", false) && parse->contains("statements") &&
                             parse->at("statements").size() == 1 && !statement.text.contains('\0');
  if (!is_one_select) return fail(ErrorCode::guard_refused, "The guard refused the statement: it is not one SELECT.");
  TRY(Inspector(tables).inspect_query(parse->at("statements")[0]["node"]));
  return GuardedStatement(std::move(statement));
}

}  // namespace crossfoot::sql
