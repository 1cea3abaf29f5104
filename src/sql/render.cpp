#include "sql/render.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "core/sha256.h"
#include "core/text.h"

namespace crossfoot::sql {
namespace {

// 0 for what reads as one term; the higher, the more loosely an operator binds.
int looseness(Op op) {
  if (op == Op::all_of || op == Op::any_of) return 3;
  if (op >= Op::not_true && op <= Op::in_query) return 2;
  return (op >= Op::minus && op <= Op::ratio) || op == Op::exact_product ? 1 : 0;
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

// PostgreSQL cuts a name at 63 bytes, and BigQuery allows few characters in a column's.
std::string portable(const std::string& name) {
  constexpr std::size_t longest = 60;
  std::string plain = name.substr(0, longest);
  std::ranges::replace_if(plain, [](char c) { return !is_lower(c) && !is_digit(c); }, '_');
  if (plain == name && !is_digit(name.front())) return name;
  return fmt("n_{}_{}", plain.substr(0, 40), sha256(name).substr(0, 8));
}

class Renderer {
 public:
  explicit Renderer(const Dialect& dialect) : dialect_(dialect) {}

  Statement statement(const Query& query) && {
    Strings steps;
    for (const Step& step : query.steps) {
      Strings selects;
      for (const Select& select : step.selects) selects.push_back(render(select, "\n  "));
      steps.push_back(fmt("{} AS (\n  {}\n)", own(step.name), join(selects, "\n  UNION ALL\n  ")));
    }
    const std::string with = steps.empty() ? "" : "WITH " + join(steps, ", ") + "\n";
    std::string text = with + render(query.select, "\n");
    return dialect_.marker == "?" ? with_positions(text) : Statement{std::move(text), std::move(parameters_)};
  }

 private:
  [[nodiscard]] std::string stored(const Strings& path) const {
    return join({std::from_range, path | std::views::transform(dialect_.quoted)}, ".");
  }
  [[nodiscard]] std::string own(const std::string& name) const {
    return dialect_.quoted(dialect_.is_warehouse() ? portable(name) : name);
  }

  // A warehouse sees that two expressions are the same only if their parameters are.
  std::string bound(const Value& value) {
    std::size_t number = parameters_.size() + 1;
    if (dialect_.is_warehouse())
      number = numbers_.emplace(std::pair(value.index(), to_text(value)), number).first->second;
    if (number > parameters_.size()) parameters_.push_back(value);
    return dialect_.marker == "?" ? fmt("{0}{1}{0}", '\0', number) : fmt("{}{}", dialect_.marker, number);
  }

  // Patterns repeat and reorder their operands, so the order of bare markers is known only at the end.
  [[nodiscard]] Statement with_positions(const std::string& text) const {
    Statement statement;
    for (const auto& [at, piece] : std::views::enumerate(split(text, '\0'))) {
      statement.text += at % 2 == 0 ? piece : "?";
      if (at % 2 == 1) statement.parameters.push_back(parameters_.at(std::stoul(std::string(piece)) - 1));
    }
    return statement;
  }

  static std::string choice(const Strings& operands) {
    std::string text = "CASE " + operands[0];
    for (std::size_t at = 2; at < operands.size(); at += 2)
      text += fmt(" WHEN {} THEN {}", operands[at], operands[at + 1]);
    return fmt("{} ELSE {} END", text, operands[1]);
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
        [&](const ColumnRef& ref) { return (ref.table.empty() ? "" : own(ref.table) + ".") + own(ref.name); },
        [&](const Parameter& parameter) { return bound(parameter.value); },
        [](const Constant& constant) { return std::to_string(constant.number); },
        [&](const Operation& operation) {
          const auto& [op, operands] = operation;
          const Strings texts = render(operands, looseness(op));
          if (op == Op::choose) return choice(texts);
          return op == Op::all_of || op == Op::any_of ? join(texts, dialect_.ops.at(op))
                                                      : filled(dialect_.ops.at(op), texts);
        },
        [&](const Aggregation& aggregation) {
          const auto& [fold, operands, filter, over] = aggregation;
          std::string call = filled(dialect_.folds.at(fold), render(operands));
          if (filter) call += fmt(" FILTER (WHERE {})", render(**filter));
          return over ? fmt("{} OVER ({}{})", call, over->empty() ? "" : "PARTITION BY ", join(render(*over), ", "))
                      : call;
        },
        [&](const Ranking& ranking) {
          const auto& [ties_share, partition, order] = ranking;
          const std::string within = partition.empty() ? "" : "PARTITION BY " + join(render(partition), ", ") + " ";
          return fmt("{}() OVER ({}{})", ties_share ? "rank" : "row_number", within, render(order));
        },
        [&](const Subquery& subquery) { return "(" + render(*subquery.select, " ") + ")"; },
        [&](const Cast& cast) { return fmt("CAST({} AS {})", render(*cast.value), dialect_.types.at(cast.type)); },
        [&](const StoredRef& ref) { return own(stored_alias) + "." + stored(ref.path); });
  }

  std::string render(const Source& source) {
    if (const auto* table = std::get_if<StoredName>(&source.rows); table != nullptr && table->sample_percent > 0)
      return fmt("{} AS {} {}", stored(table->path), own(source.alias),
                 filled(dialect_.sample, {fmt("{:.6f}", table->sample_percent)}));
    const std::string rows = match(
        source.rows, [&](const std::string& table) { return own(table); },
        [&](const Subquery& subquery) { return render(Expr{subquery}); },
        [&](const Literals& table) {
          std::vector<Strings> markers;
          for (const Row& row : table.rows) {
            markers.emplace_back();
            for (const Value& value : row) markers.back().push_back(bound(value));
          }
          return dialect_.literal_table(markers);
        },
        [&](const StoredName& table) { return stored(table.path); },
        [&](const BucketSeries& series) {
          return filled(dialect_.bucket_series(series.grain), {bound(series.first), bound(series.last)});
        });
    return rows == own(source.alias) ? rows : rows + " AS " + own(source.alias);
  }

  std::string render(const Select& select, std::string_view separator) {
    const auto& [outputs, from, joins, where, group_by_first, order, limit, also_group_by] = select;
    Strings columns;
    for (const auto& [expr, name] : outputs) {
      const auto* ref = std::get_if<ColumnRef>(&expr.node);
      columns.push_back(render(expr) + (ref != nullptr && ref->name == name ? "" : " AS " + own(name)));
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
  std::map<std::pair<std::size_t, std::string>, std::size_t> numbers_;
};

}  // namespace

Statement render(const Query& query, const Dialect& dialect) { return Renderer(dialect).statement(query); }

}  // namespace crossfoot::sql
