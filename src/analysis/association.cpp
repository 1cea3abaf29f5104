// Whether two breakdowns are independent.
#include <algorithm>
#include <map>
#include <ranges>

#include "analysis/methods.h"
#include "plan/terms.h"

namespace crossfoot::analysis {

// Roscoe and Byars found the test sound where cells expect a few rows on average, and none next to nothing.
Result<> require_filled(const Counts& table) {
  const auto expected = expected_counts(table) | std::views::join | std::ranges::to<std::vector>();
  const auto thin = std::ranges::count_if(expected, [](double count) { return count < 1; });
  if (5 * thin <= std::ssize(expected) &&
      std::ranges::fold_left(expected, 0.0, std::plus()) >= 4 * static_cast<double>(expected.size()))
    return {};
  return decline("Too many of the groups have too few rows for a chi-square test. Name the larger ones to compare.");
}

Result<Association> associate(Inquiry& inquiry, const plan::Test& test) {
  const plan::Evidence evidence = TRY(inquiry.ask(inquiry.call(), "the counts"));
  if (evidence.remainder.too_small > 0) return too_few_people();
  std::map<Value, std::map<Value, double>> counts;
  std::map<Value, double> no_counts;
  for (const plan::Group& group : evidence.groups) {
    if (std::ranges::any_of(group.labels, is_null) || as_count(group.figures[0]) == 0) continue;
    counts[group.labels[0]][group.labels[1]] += *as_double(group.figures[0]);
    no_counts[group.labels[1]] = 0;
  }
  if (counts.size() < 2 || no_counts.size() < 2) return decline("A test needs at least two values on each side.");
  if (std::ssize(counts) * std::ssize(no_counts) > inquiry.plan().limits.rows)
    return decline("There are too many combinations of values to test. Name the ones to compare.");
  Counts table;
  for (auto& row : std::views::values(counts)) {
    row.insert_range(no_counts);
    table.emplace_back(std::from_range, std::views::values(row));
  }
  const Counts expected = expected_counts(table);
  const double least = thinnest(table);
  const bool is_square = table.size() == 2 && table[0].size() == 2;
  if (test.method == plan::Method::fisher && !is_square)
    return decline("Crossfoot has Fisher's exact test only for two groups with two outcomes.");
  const bool is_exact = test.method == plan::Method::fisher || (!test.method && is_square && least < least_expected);
  if (!is_exact) TRY(require_filled(table));
  const auto tally = [&](std::size_t row) { return Tally{table[row][0], table[row][0] + table[row][1]}; };
  Association made{.unit = inquiry.model().entity(plan::entities_of(inquiry.call(), inquiry.model()).front()).name,
                   .statistic = is_exact ? fisher_exact(tally(0), tally(1)) : chi_square(table),
                   .assumptions = {{Assumption::Kind::expected_count, least, least >= least_expected}}};
  for (const auto& [row, due] : std::views::zip(counts, expected)) {
    for (const auto& [cell, count] : std::views::zip(row.second, due))
      made.cells.push_back({row.first, cell.first, whole(std::llround(cell.second)), count});
  }
  std::ranges::stable_sort(made.cells, std::greater(), [](const Row& cell) {
    return (*as_double(cell[2]) - *as_double(cell[3])) / std::sqrt(*as_double(cell[3]));
  });
  return made;
}

}  // namespace crossfoot::analysis
