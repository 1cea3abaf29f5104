#include "analysis/statistics.h"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "analysis/distributions.h"
#include "plan/analyses.h"

namespace crossfoot::analysis {
namespace {

using plan::Method;

std::string name(Method method) { return std::string(plan::method_words(method)); }
double squared(Precise x) { return static_cast<double>(x * x); }
Range around(Precise centre, double reach) {
  return {static_cast<double>(centre), static_cast<double>(centre - reach), static_cast<double>(centre + reach)};
}
Effect bare(std::string name, double size) { return {std::move(name), {size, NAN, NAN}}; }

struct Squares {
  double count = 0;
  double between = 0;
  double within = 0;
};

Squares squares_of(std::span<const Estimate> groups) {
  Squares squares;
  Precise total = 0;
  for (const Estimate& group : groups)
    squares.count += group.count, total += group.count * (group.value - groups[0].value);
  for (const Estimate& group : groups) {
    squares.between += group.count * squared(group.value - groups[0].value - total / squares.count);
    squares.within += (group.count - 1) * group.spread;
  }
  return squares;
}

// The share of variance that goes with an F, with the interval of its non-centrality.
Effect explained(std::string name, double f, double freedom, double error_freedom) {
  const auto [low, high] = fisher_f_shift(f, freedom, error_freedom);
  const auto share = [](double part, double rest) { return std::isinf(part) ? 1 : part / (part + rest); };
  const double count = freedom + error_freedom + 1;
  return {std::move(name), {share(f * freedom, error_freedom), share(low, count), share(high, count)}};
}

// Newcombe's, from the two Wilson intervals.
Range difference_of(const Tally& first, const Tally& second) {
  const Range a = interval_of(first);
  const Range b = interval_of(second);
  const double gap = a.estimate - b.estimate;
  return {gap, gap - std::hypot(a.estimate - a.low, b.high - b.estimate),
          gap + std::hypot(a.high - a.estimate, b.estimate - b.low)};
}

// By Gauss and Jordan, of a correlation matrix, which needs no pivoting. Empty if it is singular.
std::optional<std::vector<std::vector<Precise>>> inverted(std::vector<std::vector<Precise>> matrix) {
  for (std::size_t k = 0; k < matrix.size(); ++k) {
    const Precise pivot = std::exchange(matrix[k][k], 1);
    if (!(pivot > 1e-10L)) return std::nullopt;
    for (Precise& cell : matrix[k]) cell /= pivot;
    for (std::size_t i = 0; i < matrix.size(); ++i) {
      const Precise factor = i == k ? 0 : std::exchange(matrix[i][k], 0);
      for (std::size_t j = 0; j < matrix.size(); ++j) matrix[i][j] -= factor * matrix[k][j];
    }
  }
  return matrix;
}

}  // namespace

Range interval_of(const Estimate& estimate) {
  return around(estimate.value, student_reach(estimate.count - 1) * std::sqrt(estimate.error_squared()));
}

Range interval_of(const Tally& tally) {
  const double z2 = squared(normal_reach());
  const double centre = (tally.hits + z2 / 2) / (tally.trials + z2);
  const double reach = normal_reach() * std::sqrt(tally.hits * (1 - tally.rate()) + z2 / 4) / (tally.trials + z2);
  return {tally.rate(), tally.hits == 0 ? 0 : centre - reach, tally.hits == tally.trials ? 1 : centre + reach};
}

bool has_normal_mean(double skewness, double count) {
  return std::abs(skewness) < 1 || count >= 25 * skewness * skewness;
}

Statistic welch_t(const Estimate& first, const Estimate& second) {
  const double a = first.error_squared();
  const double b = second.error_squared();
  const double freedom = squared(a + b) / (a * a / (first.count - 1) + b * b / (second.count - 1));
  const auto gap = static_cast<double>(first.value - second.value);
  const double t = gap / std::sqrt(a + b);
  return {name(Method::welch_t),
          "t",
          t,
          {freedom},
          student_p(t, freedom),
          around(gap, student_reach(freedom) * std::sqrt(a + b)),
          bare("Cohen's d", gap / std::sqrt((first.spread + second.spread) / 2))};
}

Statistic paired_t(const Estimate& differences) {
  const auto size = static_cast<double>(differences.value) / std::sqrt(differences.spread);
  const double t = size * std::sqrt(differences.count);
  return {name(Method::paired_t),
          "t",
          t,
          {differences.count - 1},
          student_p(t, differences.count - 1),
          interval_of(differences),
          bare("Cohen's d", size)};
}

Statistic anova(std::span<const Estimate> groups, bool pools_spreads) {
  const auto [count, between, within] = squares_of(groups);
  const auto k = static_cast<double>(groups.size());
  double f = between / (k - 1) / (within / (count - k));
  double error_freedom = count - k;
  const Effect effect = explained("eta squared", f, k - 1, error_freedom);
  if (!pools_spreads) {
    std::vector<Estimate> weighed;
    for (const Estimate& group : groups) weighed.push_back({1 / group.error_squared(), group.value});
    const Squares squares = squares_of(weighed);
    double unevenness = 0;
    for (const Estimate& group : groups)
      unevenness += squared(1 - 1 / group.error_squared() / squares.count) / (group.count - 1);
    f = squares.between / (k - 1) / (1 + 2 * (k - 2) / (k * k - 1) * unevenness);
    error_freedom = (k * k - 1) / (3 * unevenness);
  }
  return {pools_spreads ? "one-way ANOVA" : "Welch's ANOVA",
          "F",
          f,
          {k - 1, error_freedom},
          fisher_f_p(f, k - 1, error_freedom),
          {},
          effect};
}

Statistic two_proportions(const Tally& first, const Tally& second) {
  const double pooled = (first.hits + second.hits) / (first.trials + second.trials);
  const double z =
      (first.rate() - second.rate()) / std::sqrt(pooled * (1 - pooled) * (1 / first.trials + 1 / second.trials));
  return {name(Method::proportions),
          "z",
          z,
          {},
          normal_p(z),
          difference_of(first, second),
          bare("Cohen's h", 2 * (std::asin(std::sqrt(first.rate())) - std::asin(std::sqrt(second.rate()))))};
}

Statistic fisher_exact(const Tally& first, const Tally& second) {
  const std::array cells{std::llround(first.hits), std::llround(first.trials - first.hits), std::llround(second.hits),
                         std::llround(second.trials - second.hits)};
  const double odds = first.hits * (second.trials - second.hits) / (second.hits * (first.trials - first.hits));
  return {name(Method::fisher),
          "odds ratio",
          odds,
          {},
          hypergeometric_p(cells[0], cells[1], cells[2], cells[3]),
          difference_of(first, second),
          two_proportions(first, second).effect};
}

Counts expected_counts(const Counts& table) {
  std::vector<double> columns(table.front().size());
  for (const auto& row : table) std::ranges::transform(row, columns, columns.begin(), std::plus());
  const double all = std::reduce(columns.begin(), columns.end());
  Counts expected;
  for (const auto& row : table) {
    const double share = std::reduce(row.begin(), row.end()) / all;
    for (double& cell : expected.emplace_back(columns)) cell *= share;
  }
  return expected;
}

double thinnest(const Counts& table) { return std::ranges::min(expected_counts(table) | std::views::join); }

Statistic chi_square(const Counts& table) {
  const Counts expected = expected_counts(table);
  double statistic = 0;
  double all = 0;
  for (const auto [seen, due] : std::views::zip(std::views::join(table), std::views::join(expected)))
    statistic += squared(seen - due) / due, all += seen;
  const auto freedom = static_cast<double>((table.size() - 1) * (table.front().size() - 1));
  const double most = all * static_cast<double>(std::min(table.size(), table.front().size()) - 1);
  const auto v = [&](double shift) { return std::min(1.0, std::sqrt(shift / most)); };
  const auto [low, high] = chi_square_shift(statistic, freedom);
  return {name(Method::chi_square),
          "chi-square",
          statistic,
          {freedom},
          chi_square_p(statistic, freedom),
          {},
          {"Cramér's V", {v(statistic), v(low), v(high)}}};
}

Statistic mann_whitney(const Estimate& first, const Estimate& second) {
  const auto [count, between, within] = squares_of(std::array{first, second});
  const double pairs = first.count * second.count;
  const double u =
      static_cast<double>(std::round(2 * first.count * first.value)) / 2 - first.count * (first.count + 1) / 2;
  // Each tie takes at least a half from the squares of the ranks.
  const bool has_ties = between + within < (std::pow(count, 3) - count) / 12 - 0.25;
  const auto [few, many] = std::minmax(first.count, second.count);
  const double z =
      std::max(0.0, std::abs(u - pairs / 2) - 0.5) / std::sqrt(pairs * (between + within) / count / (count - 1));
  const double p =
      few <= 8 && many <= 10'000 && !has_ties ? rank_sum_p(u, std::llround(few), std::llround(many)) : normal_p(z);
  // Hanley and McNeil's standard error.
  const double a = u / pairs;
  const double reach = normal_reach() * std::sqrt((a * (1 - a) + (first.count - 1) * (a / (2 - a) - a * a) +
                                                   (second.count - 1) * (2 * a * a / (1 + a) - a * a)) /
                                                  pairs);
  return {name(Method::mann_whitney),
          "U",
          u,
          {},
          p,
          {},
          {"probability of superiority", {a, std::max(0.0, a - reach), std::min(1.0, a + reach)}}};
}

Statistic kruskal_wallis(std::span<const Estimate> groups) {
  const auto [count, between, within] = squares_of(groups);
  const double h = (count - 1) * between / (between + within);
  const auto freedom = static_cast<double>(groups.size() - 1);
  const auto [low, high] = chi_square_shift(h, freedom);
  return {name(Method::kruskal_wallis),
          "H",
          h,
          {freedom},
          chi_square_p(h, freedom),
          {},
          {"epsilon squared", {h / (count - 1), low / (count - 1), std::min(1.0, high / (count - 1))}}};
}

Statistic dunn(std::span<const Estimate> groups, std::size_t first, std::size_t second) {
  const auto [count, between, within] = squares_of(groups);
  const double error =
      std::sqrt((between + within) / (count - 1) * (1 / groups[first].count + 1 / groups[second].count));
  const auto gap = static_cast<double>(groups[first].value - groups[second].value);
  return {"Dunn's test", "z", gap / error, {}, normal_p(gap / error), around(gap, normal_reach() * error)};
}

Statistic correlation(double coefficient, double count, bool is_of_ranks) {
  const double t = coefficient * std::sqrt((count - 2) / ((1 - coefficient) * (1 + coefficient)));
  // Fisher's transformation; for ranks, with Bonett and Wright's variance.
  const double reach = normal_reach() * std::sqrt((is_of_ranks ? 1 + squared(coefficient) / 2 : 1) / (count - 3));
  const auto bound = [&](double side) { return count <= 3 ? side : std::tanh(std::atanh(coefficient) + side * reach); };
  return {
      name(is_of_ranks ? Method::spearman : Method::pearson),         "t", t, {count - 2}, student_p(t, count - 2), {},
      {is_of_ranks ? "rho" : "r", {coefficient, bound(-1), bound(1)}}};
}

Statistic normality(const Moments& moments) {
  const double n = moments.count;
  const double skew_error = std::sqrt(6 * (n - 2) / ((n + 1) * (n + 3)));
  const double beta = 3 * (n * n + 27 * n - 70) * (n + 1) * (n + 3) / ((n - 2) * (n + 5) * (n + 7) * (n + 9));
  const double w2 = std::sqrt(2 * (beta - 1)) - 1;
  const double skew_z =
      std::asinh(moments.skewness() / skew_error * std::sqrt((w2 - 1) / 2)) / std::sqrt(std::log(w2) / 2);

  const double excess =
      (moments.kurtosis() + 6 / (n + 1)) / std::sqrt(24 * n * (n - 2) * (n - 3) / (squared(n + 1) * (n + 3) * (n + 5)));
  const double lean =
      6 * (n * n - 5 * n + 2) / ((n + 7) * (n + 9)) * std::sqrt(6 * (n + 3) * (n + 5) / (n * (n - 2) * (n - 3)));
  const double a = 6 + 8 / lean * (2 / lean + std::sqrt(1 + 4 / squared(lean)));
  const double tail_z =
      (1 - 2 / (9 * a) - std::cbrt((1 - 2 / a) / (1 + excess * std::sqrt(2 / (a - 4))))) / std::sqrt(2 / (9 * a));

  const double k2 = squared(skew_z) + squared(tail_z);
  return {"D'Agostino-Pearson test",           "K squared", k2, {2}, chi_square_p(k2, 2), {},
          bare("skewness", moments.skewness())};
}

std::vector<double> holm(const std::vector<double>& p) {
  std::vector<std::size_t> order(std::from_range, std::views::iota(0UZ, p.size()));
  std::erase_if(order, [&](std::size_t i) { return std::isnan(p[i]); });
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return p[i]; });
  std::vector<double> adjusted = p;
  double floor = 0;
  for (std::size_t place = 0; place < order.size(); ++place) {
    floor = std::max(floor, std::min(1.0, static_cast<double>(order.size() - place) * p[order[place]]));
    adjusted[order[place]] = floor;
  }
  return adjusted;
}

std::optional<Fit> regression(const Moments& moments) {
  const auto& products = moments.products;
  const std::size_t k = products.size() - 1;
  const auto scale = [&](std::size_t i) { return std::sqrt(products[i + 1][i + 1]); };
  std::vector<std::vector<Precise>> matrix(k);
  for (std::size_t i = 0; i < k; ++i) {
    for (std::size_t j = 0; j < k; ++j) matrix[i].push_back(products[i + 1][j + 1] / scale(i) / scale(j));
  }
  const auto inverse = inverted(matrix);
  if (!inverse) return std::nullopt;
  std::vector<Precise> slopes(k);
  Precise intercept = moments.means[0];
  Precise leverage = 1 / moments.count;
  Precise fitted = 0;
  for (std::size_t i = 0; i < k; ++i) {
    for (std::size_t j = 0; j < k; ++j) {
      const Precise weight = (*inverse)[i][j] / scale(i) / scale(j);
      slopes[i] += weight * products[j + 1][0];
      leverage += weight * moments.means[i + 1] * moments.means[j + 1];
    }
    intercept -= slopes[i] * moments.means[i + 1];
    fitted += slopes[i] * products[i + 1][0];
  }
  const double error_freedom = moments.count - static_cast<double>(k) - 1;
  const Precise residual = products[0][0] - fitted;
  const Precise noise = residual > 1e-13L * products[0][0] ? residual / error_freedom : 0;
  const auto coefficient = [&](Precise size, Precise weight, Precise inflation) {
    const auto error = static_cast<double>(std::sqrt(noise * weight));
    const double t = static_cast<double>(size) / error;
    return Coefficient{around(size, student_reach(error_freedom) * error), t, student_p(t, error_freedom),
                       static_cast<double>(inflation)};
  };
  const auto freedom = static_cast<double>(k);
  const auto f = static_cast<double>(fitted / freedom / noise);
  Fit fit{{name(Method::regression),
           "F",
           f,
           {freedom, error_freedom},
           fisher_f_p(f, freedom, error_freedom),
           {},
           explained("R squared", f, freedom, error_freedom)}};
  for (std::size_t i = 0; i < k; ++i)
    fit.coefficients.push_back(coefficient(slopes[i], (*inverse)[i][i] / products[i + 1][i + 1], (*inverse)[i][i]));
  fit.coefficients.push_back(coefficient(intercept, leverage, NAN));
  return fit;
}

}  // namespace crossfoot::analysis
