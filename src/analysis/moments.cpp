#include "analysis/moments.h"

#include <algorithm>
#include <cmath>

#include "plan/walk.h"

namespace crossfoot::analysis {

using plan::Figure;
using plan::Operator;

Moments::Moments(const plan::Summary& summary)
    : Moments(of_zeros(static_cast<double>(summary.count), summary.sums.size())) {
  for (std::size_t i = 0; i < means.size(); ++i) {
    const Precise offset = summary.sums[i] / static_cast<Precise>(count);
    means[i] = summary.centres[i] + offset;
    for (std::size_t j = 0; j <= i; ++j)
      products[i][j] = products[j][i] = summary.products[i][j] - offset * summary.sums[j];
    const Precise squares = summary.products[i][i];
    // What is left is rounding.
    if (products[i][i] <= 1e-14L * squares) products[i][i] = 0;
    if (summary.cubes.empty()) continue;
    cubes.push_back(summary.cubes[i] - 3 * offset * squares + 2 * count * std::pow(offset, 3));
    fourth_powers.push_back(summary.fourth_powers[i] - 4 * offset * summary.cubes[i] + 6 * offset * offset * squares -
                            3 * count * std::pow(offset, 4));
  }
}

Moments Moments::of_zeros(double count, std::size_t variables) {
  Moments zeros;
  zeros.count = count;
  zeros.means.resize(variables);
  zeros.products.resize(variables, zeros.means);
  return zeros;
}

Moments Moments::of_one(std::vector<Precise> values) {
  Moments one = of_zeros(1, values.size());
  one.means = std::move(values);
  return one;
}

double Moments::variance(std::size_t variable) const {
  return static_cast<double>(products[variable][variable] / (count - 1));
}

double Moments::correlation(std::size_t a, std::size_t b) const {
  const Precise scale = std::sqrt(products[a][a] * products[b][b]);
  return scale == 0 ? NAN : std::clamp(static_cast<double>(products[a][b] / scale), -1.0, 1.0);
}

double Moments::skewness(std::size_t variable) const {
  return static_cast<double>(cubes.at(variable) / count / std::pow(products[variable][variable] / count, 1.5L));
}

double Moments::kurtosis(std::size_t variable) const {
  return static_cast<double>(fourth_powers.at(variable) * count / std::pow(products[variable][variable], 2) - 3);
}

plan::Summary filled_up(plan::Summary summary, double count) {
  const double zeros = std::max(0.0, count - static_cast<double>(summary.count));
  summary.count += std::llround(zeros);
  for (std::size_t i = 0; i < summary.sums.size(); ++i) {
    const double distance = -summary.centres[i];
    summary.sums[i] += zeros * distance;
    for (std::size_t j = 0; j <= i; ++j) summary.products[i][j] -= zeros * distance * summary.centres[j];
    summary.cubes.at(i) += zeros * std::pow(distance, 3);
    summary.fourth_powers.at(i) += zeros * std::pow(distance, 4);
  }
  return summary;
}

Moments merged(const Moments& a, const Moments& b) {
  if (a.count == 0 || b.count == 0) return a.count == 0 ? b : a;
  Moments both = Moments::of_zeros(a.count + b.count, a.means.size());
  for (std::size_t i = 0; i < a.means.size(); ++i) {
    const Precise gap = b.means[i] - a.means[i];
    both.means[i] = a.means[i] + gap * b.count / both.count;
    for (std::size_t j = 0; j < a.means.size(); ++j)
      both.products[i][j] =
          a.products[i][j] + b.products[i][j] + gap * (b.means[j] - a.means[j]) * a.count * b.count / both.count;
  }
  return both;
}

// A value, and how fast it changes with the mean of each total.
struct Formula::Sloped {
  Precise value = 0;
  std::vector<Precise> slopes;

  [[nodiscard]] Sloped with(Operator op, const Sloped& right) const {
    const auto mixed = [&](Precise result, Precise left_weight, Precise right_weight) {
      Sloped made{result, slopes};
      for (std::size_t i = 0; i < slopes.size(); ++i)
        made.slopes[i] = left_weight * slopes[i] + right_weight * right.slopes[i];
      return made;
    };
    const Precise other = right.value;
    switch (op) {
      case Operator::sum: return mixed(value + other, 1, 1);
      case Operator::difference: return mixed(value - other, 1, -1);
      case Operator::product: return mixed(value * other, other, value);
      case Operator::ratio: return mixed(other == 0 ? NAN : value / other, 1 / other, -value / other / other);
      case Operator::change:
        return with(Operator::difference, right).with(Operator::ratio, mixed(std::abs(other), 0, other < 0 ? -1 : 1));
      case Operator::fallback: return std::isnan(value) ? right : *this;
    }
    std::unreachable();
  }

  [[nodiscard]] Estimate over(const Moments& moments) const {
    Precise squares = 0;
    Precise scale = 0;
    for (std::size_t i = 0; i < slopes.size(); ++i) {
      for (std::size_t j = 0; j < slopes.size(); ++j) squares += slopes[i] * slopes[j] * moments.products[i][j];
      scale += slopes[i] * slopes[i] * moments.products[i][i];
    }
    const bool has_spread = moments.count > 1 && squares > 1e-12L * scale;
    return {moments.count, value, has_spread ? static_cast<double>(squares / (moments.count - 1)) : 0};
  }
};

Formula::Formula(const plan::Expansion& expansion)
    : figure_(expansion.figures.front()), totals_(plan::totals_of(expansion)) {
  const auto gather = [&](this const auto& self, const Figure& figure) -> void {
    const auto* operation = std::get_if<Figure::Operation>(&figure.node);
    if (operation == nullptr) return;
    const bool divides = operation->op == Operator::ratio || operation->op == Operator::change;
    if (divides && !std::holds_alternative<Decimal>(operation->operands[1].node))
      divisors_.emplace_back(operation->operands[1]);
    std::ranges::for_each(operation->operands, self);
  };
  gather(figure_);
  for (const plan::Total& total : totals_) {
    if (total.counts_values) divisors_.emplace_back(total);
  }
  const auto* top = std::get_if<Figure::Operation>(&figure_.node);
  divides_counts_ =
      top != nullptr && top->op == Operator::ratio && std::ranges::all_of(top->operands, [&](const Figure& operand) {
        const auto* of = std::get_if<Figure::Of>(&operand.node);
        return of != nullptr && plan::is_count(expansion.inputs[of->input].function());
      });
}

Formula::Sloped Formula::at_total(plan::Total total, const Moments& moments) const {
  const std::size_t position = std::ranges::find(totals_, total) - totals_.begin();
  Sloped sloped{moments.count == 0 ? 0 : moments.means[position], std::vector<Precise>(totals_.size())};
  sloped.slopes[position] = 1;
  return sloped;
}

Formula::Sloped Formula::at(const Figure& figure, const Moments& moments) const {
  if (const auto* operation = std::get_if<Figure::Operation>(&figure.node))
    return at(operation->operands[0], moments).with(operation->op, at(operation->operands[1], moments));
  if (const auto* number = std::get_if<Decimal>(&figure.node))
    return {*as_double(*number), std::vector<Precise>(totals_.size())};
  const std::size_t input = std::get<Figure::Of>(figure.node).input;
  const Sloped total = at_total({input}, moments);
  return std::ranges::contains(totals_, plan::Total{input, true})
             ? total.with(Operator::ratio, at_total({input, true}, moments))
             : total;
}

Estimate Formula::estimate(const Moments& moments) const {
  const Sloped sloped = at(figure_, moments);
  return moments.count == 0 ? Estimate{0, sloped.value} : sloped.over(moments);
}

Estimate Formula::weight(const Moments& moments) const {
  if (moments.count == 0) return {};
  return match(
             divisors_.front(), [&](const Figure& figure) { return at(figure, moments); },
             [&](const plan::Total& total) { return at_total(total, moments); })
      .over(moments);
}

Value Formula::figure(const std::vector<plan::Parts>& parts) const { return figure(figure_, parts); }

Value Formula::figure(const Figure& figure, const std::vector<plan::Parts>& parts) const {
  if (const auto* number = std::get_if<Decimal>(&figure.node)) return *number;
  if (const auto* of = std::get_if<Figure::Of>(&figure.node)) {
    const plan::Parts own = parts.empty() ? plan::Parts() : parts[of->input];
    if (!std::ranges::contains(totals_, plan::Total{of->input, true})) return add(whole(0), own.figure);
    return own.values == 0 ? Value() : *as_double(own.total) / static_cast<double>(own.values);
  }
  const auto& [op, operands] = std::get<Figure::Operation>(figure.node);
  const Value left = this->figure(operands[0], parts);
  const Value right = this->figure(operands[1], parts);
  if (op == Operator::fallback) return is_null(left) ? right : left;
  if (is_null(left) || is_null(right)) return {};
  if (op == Operator::sum || op == Operator::difference) return add(left, op == Operator::sum ? right : negated(right));
  const auto result = static_cast<double>(Sloped{*as_double(left)}.with(op, {*as_double(right)}).value);
  return std::isnan(result) ? Value() : result;
}

}  // namespace crossfoot::analysis
