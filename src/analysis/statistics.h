// Statistical tests on summed-up observations. All are two-sided, and intervals are at `confidence`.
#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/moments.h"
#include "analysis/series.h"

namespace crossfoot::analysis {

struct Effect {
  std::string name;
  Range size;  // its bounds are NaN where it has no interval
};

struct Statistic {
  std::string test;    // "Welch's t-test"
  std::string symbol;  // "t"
  double value = NAN;
  std::vector<double> freedom;
  double p = NAN;
  std::optional<Range> difference;  // of two groups: the first less the second
  Effect effect;
};

// Counts that may have been scaled down, where rows come in clusters.
struct Tally {
  double hits = 0;
  double trials = 0;
  [[nodiscard]] double rate() const { return hits / trials; }
};

using Counts = std::vector<std::vector<double>>;

Range interval_of(const Estimate& estimate);
Range interval_of(const Tally& tally);  // Wilson's

// Cochran's rule: a mean is near enough normal from 25 times the squared skewness.
bool has_normal_mean(double skewness, double count);

Statistic welch_t(const Estimate& first, const Estimate& second);
Statistic paired_t(const Estimate& differences);
// Welch's, unless `pools_spreads`.
Statistic anova(std::span<const Estimate> groups, bool pools_spreads);

Statistic two_proportions(const Tally& first, const Tally& second);
Statistic fisher_exact(const Tally& first, const Tally& second);
Statistic chi_square(const Counts& table);
Counts expected_counts(const Counts& table);
// The least of those, and what it should reach for a test that is not exact.
double thinnest(const Counts& table);
constexpr double least_expected = 5;

// These take the estimates of ranks among all the groups.
Statistic mann_whitney(const Estimate& first, const Estimate& second);
Statistic kruskal_wallis(std::span<const Estimate> groups);
Statistic dunn(std::span<const Estimate> groups, std::size_t first, std::size_t second);

// Its effect is the coefficient.
Statistic correlation(double coefficient, double count, bool is_of_ranks);
// D'Agostino and Pearson's. It needs 8 observations.
Statistic normality(const Moments& moments);

// Holm's adjustment. A NaN stays one, and does not count.
std::vector<double> holm(const std::vector<double>& p);

struct Coefficient {
  Range size;
  double t = NAN;
  double p = NAN;
  double inflation = NAN;  // of its variance, by the other predictors
};
struct Fit {
  Statistic overall;                      // its effect is R squared
  std::vector<Coefficient> coefficients;  // the intercept's is last
};
// Least squares of the first variable on the others. Empty if one of those follows from the rest.
std::optional<Fit> regression(const Moments& moments);

}  // namespace crossfoot::analysis
