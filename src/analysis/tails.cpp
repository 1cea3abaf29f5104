#include "analysis/tails.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "analysis/distributions.h"

namespace crossfoot::analysis {
namespace {

// Business figures have longer tails than the normal curve. With enough of them, the tail is carried on at the rate
// that the largest show.
double reach_of(std::span<const double> falling, double fitted, double thinness, double chance) {
  const auto count = static_cast<double>(falling.size());
  const double deviation = std::sqrt(std::inner_product(falling.begin(), falling.end(), falling.begin(), 0.0) / count);
  const double normal = deviation * student_reach(std::max(2.0, count - fitted), chance);
  const double tail = std::floor(std::min(count / 4, 2 * std::sqrt(count)));
  if (tail < 3) return normal;
  const auto stretched = [&](double score) { return std::pow(std::max(score, 0.0), thinness); };
  const auto largest = falling.first(static_cast<std::size_t>(tail));
  const double edge = stretched(falling[largest.size()]);
  double excess = 0;
  for (const double score : largest) excess += stretched(score) - edge;
  const double shown = std::pow(edge + excess * (std::pow(tail / count / chance, 1 / tail) - 1), 1 / thinness);
  return std::lerp(normal, std::max(normal, shown), std::min(1.0, count / 100));
}

}  // namespace

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  const auto count = static_cast<double>(values.size());
  const double place = std::clamp(share * (count + 1) - 1, 0.0, count - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)], place - std::floor(place));
}

double upper_reach(std::vector<double> scores, double fitted, double thinness, double chance) {
  if (scores.size() < 3) return HUGE_VAL;
  std::ranges::sort(scores, std::greater());
  const double rare = false_alarms / static_cast<double>(scores.size());
  // From the inside out, so that several outliers cannot hide one another.
  std::size_t outliers = std::min(1 + scores.size() / 16, 16UZ);
  while (outliers > 0 && scores[outliers - 1] <= reach_of(std::span(scores).subspan(outliers), fitted, thinness, rare))
    --outliers;
  return reach_of(std::span(scores).subspan(outliers), fitted, thinness, chance);
}

}  // namespace crossfoot::analysis
