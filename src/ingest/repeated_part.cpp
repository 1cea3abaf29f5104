#include "ingest/repeated_part.h"

#include <algorithm>
#include <ranges>

namespace crossfoot::ingest {
namespace {

// Two parts that are alike may be two months that were.
constexpr std::size_t fewest_parts = 3;

bool is_half_of_all(const PartTotals& own, const std::vector<PartTotals>& totals) {
  std::int64_t rows = 0;
  std::vector<double> sums(own.sums.size());
  for (const PartTotals& other : totals) {
    rows += other.rows;
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += other.sums[i];
  }
  return rows == 2 * own.rows &&
         std::ranges::equal(sums, own.sums, [](double all, double sum) { return agree(all, 2 * sum); });
}

}  // namespace

bool may_repeat_the_rest(const RawTable& table, backend::Workbench& bench) {
  if (table.parts.size() < fewest_parts) return false;
  std::vector<PartTotals> lengths;
  for (const Part& part : table.parts) {
    if (part.lines) {
      lengths.push_back({*part.lines - part.header_lines});
      continue;
    }
    // If it cannot be read, a later statement will say why.
    const auto count = bench.query("SELECT count(*) FROM " + part.relation);
    if (!count) return false;
    lengths.push_back({as_count(count->at(0).at(0)) - part.header_rows});
  }
  return std::ranges::any_of(lengths, [&](const PartTotals& own) { return is_half_of_all(own, lengths); });
}

Result<PartTotals> stored_totals(const RawTable& table, const Part& part, backend::Workbench& bench) {
  using enum catalog::Type;
  Strings outputs{"count(*)"};
  for (const auto& [column, cell] : std::views::zip(table.columns, part.cells)) {
    if (column.stored == integer || column.stored == decimal || column.stored == real)
      outputs.push_back(fmt("sum(({})::DOUBLE)", cell));
  }
  if (outputs.size() == 1) return PartTotals{};
  const auto result = bench.query(fmt("SELECT {} FROM {}", join(outputs, ", "), part.relation));
  if (!result) return std::unexpected(unreadable(part.origin, result.error()));
  PartTotals totals{as_count(result->at(0).at(0))};
  for (const Value& sum : result->at(0) | std::views::drop(1)) totals.sums.push_back(as_double(sum).value_or(0));
  return totals;
}

Result<> check_no_part_repeats_the_rest(const RawTable& table, const std::vector<PartTotals>& totals) {
  if (totals.size() < fewest_parts) return {};
  for (const auto& [part, own] : std::views::zip(table.parts, totals)) {
    if (std::ranges::any_of(own.sums, [](double sum) { return sum != 0; }) && is_half_of_all(own, totals))
      return fail(ErrorCode::bad_input,
                  fmt("{} holds the rows of the other files over again. Ask it alone, or move it out of the folder.",
                      part.origin));
  }
  return {};
}

}  // namespace crossfoot::ingest
