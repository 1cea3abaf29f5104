#include "sql/render.h"

#include "core/text.h"

namespace crossfoot::sql {
namespace {

// 0 for what reads as one term; the higher, the more loosely an operator binds.
int looseness(Op op) {
  if (op == Op::all_of || op == Op::any_of) return 3;
  if (op >= Op::not_true && op <= Op::in_query) return 2;
  return op >= Op::minus && op <= Op::ratio ? 1 : 0;
}

std::string filled(std::string_view pattern, const Strings& operands) {
  std::string text;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] != '{') {
      text += pattern[at];
      continue;
    }
    const char slot = pattern[at + 1];
    text += slot == '*' ? join({operands.begin() + 1, operands.end()}, ", ") : operands.at(slot - '0');
    at += 2;
  }
  return text;
}

class Renderer {
 public:
  explicit Renderer(const Dialect& dialect) : dialect_(dialect) {}

  Statement statement(const Query& query) && {
    Strings steps;
    for (const Step& step : query.steps) {
      Strings selects;
      for (const Select& select : step.selects) selects.push_back(render(select, "\n  "));
      steps.push_back(fmt("{} AS (\n  {}\n)", quoted_name(step.name), join(selects, "\n  UNION ALL\n  ")));
    }
    const std::string with = steps.empty() ? "" : "WITH " + join(steps, ", ") + "\n";
    std::string text = with + render(query.select, "\n");
    return {std::move(text), std::move(parameters_)};
  }

 private:
  std::string bound(const Value& value) {
    parameters_.push_back(value);
    return fmt("${}", parameters_.size());
  }

  Strings render(const std::vector<Expr>& operands, int enclosing = 0) {
    Strings texts;
    for (const Expr& operand : operands) {
      const auto* inner = std::get_if<Operation>(&operand.node);
      const bool bracket = enclosing > 0 && inner != nullptr && looseness(inner->op) >= enclosing;
      texts.push_back(bracket ? "(" + render(operand) + ")" : render(operand));
    }
    return texts;
  }

  std::string render(const std::vector<Ordering>& order) {
    Strings terms;
    for (const auto& [by, descending] : order)
      terms.push_back(render(*by) + (descending ? " DESC" : "") + " NULLS LAST");
    return "ORDER BY " + join(terms, ", ");
  }

  std::string render(const Expr& expr) {
    return match(
        expr.node,
        [](const ColumnRef& ref) {
          return (ref.table.empty() ? "" : quoted_name(ref.table) + ".") + quoted_name(ref.name);
        },
        [&](const Parameter& parameter) { return bound(parameter.value); },
        [](const Constant& constant) { return std::to_string(constant.number); },
        [&](const Operation& operation) {
          const auto& [op, operands] = operation;
          const Strings texts = render(operands, looseness(op));
          return op == Op::all_of || op == Op::any_of ? join(texts, dialect_.pattern(op))
                                                      : filled(dialect_.pattern(op), texts);
        },
        [&](const Aggregation& aggregation) {
          const auto& [fold, operands, filter, over] = aggregation;
          std::string call = filled(dialect_.pattern(fold), render(operands));
          if (filter) call += fmt(" FILTER (WHERE {})", render(**filter));
          return over ? fmt("{} OVER ({}{})", call, over->empty() ? "" : "PARTITION BY ", join(render(*over), ", "))
                      : call;
        },
        [&](const Ranking& ranking) {
          const auto& [ties_share, partition, order] = ranking;
          const std::string within = partition.empty() ? "" : "PARTITION BY " + join(render(partition), ", ") + " ";
          return fmt("{}() OVER ({}{})", ties_share ? "rank" : "row_number", within, render(order));
        },
        [&](const Subquery& subquery) { return "(" + render(*subquery.select, " ") + ")"; });
  }

  std::string render(const Source& source) {
    const std::string rows = match(
        source.rows, [](const std::string& table) { return quoted_name(table); },
        [&](const Subquery& subquery) { return render(Expr{subquery}); },
        [&](const Literals& table) {
          std::vector<Strings> columns(table.rows.front().size());
          for (std::size_t i = 0; i < columns.size(); ++i) {
            for (const Row& row : table.rows) columns[i].push_back(bound(row[i]));
          }
          return dialect_.literal_table(columns);
        },
        [&](const BucketSeries& series) {
          return filled(dialect_.bucket_series(series.grain), {bound(series.first), bound(series.last)});
        });
    return rows == quoted_name(source.alias) ? rows : rows + " AS " + quoted_name(source.alias);
  }

  std::string render(const Select& select, std::string_view separator) {
    const auto& [outputs, from, joins, where, group_by_first, order, limit, also_group_by] = select;
    Strings columns;
    for (const auto& [expr, name] : outputs) {
      const auto* ref = std::get_if<ColumnRef>(&expr.node);
      columns.push_back(render(expr) + (ref != nullptr && ref->name == name ? "" : " AS " + quoted_name(name)));
    }
    Strings clauses{"SELECT " + join(columns, ", "), "FROM " + render(from)};
    for (const auto& [source, on, is_inner] : joins) {
      clauses.push_back((is_inner ? "JOIN " : on ? "LEFT JOIN " : "CROSS JOIN ") + render(source));
      if (on) clauses.back() += " ON " + render(*on);
    }
    if (where) clauses.push_back("WHERE " + render(*where));
    Strings positions;
    while (positions.size() < group_by_first) positions.push_back(std::to_string(positions.size() + 1));
    if (also_group_by) positions.push_back(render(*also_group_by));
    if (!positions.empty()) clauses.push_back("GROUP BY " + join(positions, ", "));
    if (!order.empty()) clauses.push_back(render(order));
    if (limit) clauses.push_back(fmt("LIMIT {}", *limit));
    return join(clauses, separator);
  }

  const Dialect& dialect_;
  Row parameters_;
};

}  // namespace

Statement render(const Query& query, const Dialect& dialect) { return Renderer(dialect).statement(query); }

std::string quoted_name(std::string_view name) { return '"' + replaced(std::string(name), "\"", "\"\"") + '"'; }

}  // namespace crossfoot::sql
