// The means and central moments of some observations, and what follows from them for a measure.
#pragma once

#include <vector>

#include "plan/evidence.h"

namespace crossfoot::analysis {

// The difference of two means near a billion needs more digits than a double has.
using Precise = long double;

struct Moments {
  Moments() = default;
  explicit Moments(const plan::Summary& summary);
  static Moments of_zeros(double count, std::size_t variables);
  static Moments of_one(std::vector<Precise> values);

  double count = 0;
  std::vector<Precise> means;
  std::vector<std::vector<Precise>> products;  // summed, about the means
  std::vector<Precise> cubes;                  // these two are empty once merged
  std::vector<Precise> fourth_powers;

  [[nodiscard]] double variance(std::size_t variable = 0) const;
  [[nodiscard]] double correlation(std::size_t a, std::size_t b) const;
  // Not corrected for the size of the sample. Kurtosis is the excess over the normal's.
  [[nodiscard]] double skewness(std::size_t variable = 0) const;
  [[nodiscard]] double kurtosis(std::size_t variable = 0) const;
};

// With zeros added, up to the count.
plan::Summary filled_up(plan::Summary summary, double count);
// Of the observations of both.
Moments merged(const Moments& a, const Moments& b);

// A mean, or a ratio of means.
struct Estimate {
  double count = 0;
  Precise value = 0;
  double spread = 0;  // the variance of one observation, linearised for a ratio

  [[nodiscard]] double error_squared() const { return spread / count; }
};

// The first measure of a call, as arithmetic on the totals that `plan::totals_of` lists.
class Formula {
 public:
  explicit Formula(const plan::Expansion& expansion);

  // For each observation, if it is a total. The value is NaN where it divides by zero.
  [[nodiscard]] Estimate estimate(const Moments& moments) const;
  // Exact where the totals are, and it only adds and subtracts.
  [[nodiscard]] Value figure(const std::vector<plan::Parts>& parts) const;
  // Whether it has exactly one divisor that is not a constant.
  [[nodiscard]] bool is_ratio() const { return divisors_.size() == 1; }
  // Of a ratio: its divisor, for each observation.
  [[nodiscard]] Estimate weight(const Moments& moments) const;
  // Whether it divides one count of rows by another.
  [[nodiscard]] bool divides_counts() const { return divides_counts_; }

 private:
  struct Sloped;
  [[nodiscard]] Sloped at_total(plan::Total total, const Moments& moments) const;
  [[nodiscard]] Sloped at(const plan::Figure& figure, const Moments& moments) const;
  [[nodiscard]] Value figure(const plan::Figure& figure, const std::vector<plan::Parts>& parts) const;

  plan::Figure figure_;
  std::vector<plan::Total> totals_;
  std::vector<std::variant<plan::Figure, plan::Total>> divisors_;
  bool divides_counts_ = false;
};

}  // namespace crossfoot::analysis
