// Measures against each other, over the same observations.
#include <algorithm>
#include <ranges>

#include "analysis/coverage.h"
#include "analysis/methods.h"
#include "analysis/units.h"
#include "plan/analyses.h"

namespace crossfoot::analysis {
namespace {

using plan::Method;
using Of = plan::Sampling::Of;

class Relater {
 public:
  Relater(Inquiry& inquiry, Method method, Observed observed)
      : inquiry_(inquiry),
        observed_(std::move(observed)),
        made_{method, plan::columns_of(observed_.call, inquiry.model()), observed_.unit.name} {
    // One row's value is no average.
    for (auto [column, measure] : std::views::zip(made_.measures, observed_.call.measures)) {
      const auto* own = std::get_if<plan::Aggregate>(&measure.node);
      if (own == nullptr || !own->field || !observed_.unit.is_row || !plan::is_always(own->where)) continue;
      const catalog::Field* field = inquiry.model().find_field(own->field->id);
      const catalog::Field* key = inquiry.model().find_field(observed_.unit.keys.at(0).field.id);
      if (field != nullptr && key != nullptr && field->entity == key->entity) column.name = field->name;
    }
  }

  Result<Relation> relation() && {
    std::vector<plan::Measure> measures = observed_.call.measures;
    if (made_.method == Method::pearson || made_.method == Method::spearman) {
      TRY(correlate());
      return std::move(made_);
    }
    if (made_.method == Method::paired_t)
      measures.push_back({plan::Arithmetic{plan::Operator::difference, measures[0], measures[1]}});
    const Moments& moments = made_.moments = TRY(moments_of({measures})).front();
    TRY(require_enough(moments, made_.method == Method::normality    ? 8
                                : made_.method == Method::regression ? std::ssize(measures) + 1
                                                                     : 2));
    const Statistic statistic = TRY(made_.method == Method::paired_t     ? pair_up()
                                    : made_.method == Method::regression ? regress()
                                                                         : check_shape());
    made_.pairs.push_back({0, made_.measures.size() - 1, std::llround(moments.count), statistic, statistic.p});
    return std::move(made_);
  }

 private:
  Result<std::vector<Moments>> moments_of(const std::vector<std::vector<plan::Measure>>& sets) {
    std::vector<plan::Sampling> samplings;
    for (const auto& measures : sets)
      samplings.push_back(
          TRY(inquiry_.sampling({.measures = measures, .where = observed_.call.where}, sides_of({}), observed_.unit,
                                made_.method == Method::spearman ? Of::ranks : Of::measures)));
    std::vector<Moments> all;
    for (const plan::Sample& sample : TRY(inquiry_.sample(samplings))) {
      all.push_back(sample.groups.empty() ? Moments() : Moments(sample.groups.front()));
      const bool is_sensitive = !samplings[all.size() - 1].sides[0].expansion().head_counts.empty();
      if (is_sensitive && std::llround(all.back().count) < inquiry_.model().viewer.min_group_size)
        return too_few_people();
    }
    return all;
  }

  [[nodiscard]] Result<> require_enough(const Moments& moments, std::int64_t fewest) const {
    if (std::llround(moments.count) >= fewest) return {};
    return decline(fmt("A {} needs at least {} with all of these values, and there are {}.",
                       plan::method_words(made_.method), counted(fewest, made_.unit), moments.count));
  }

  [[nodiscard]] Result<> require_spread() const {
    for (std::size_t i = 0; i < made_.measures.size(); ++i) {
      if (made_.moments.variance(i) == 0)
        return decline(fmt("{} is the same for every {}, so there is nothing to test.",
                           capitalised(made_.measures[i].name), made_.unit));
    }
    return {};
  }

  void check_symmetry(double skewness, double count) {
    made_.assumptions.emplace_back(Assumption::Kind::symmetry, skewness, has_normal_mean(skewness, count));
  }

  // Each pair takes the observations that have both.
  Result<> correlate() {
    const auto& measures = observed_.call.measures;
    std::vector<std::vector<plan::Measure>> sets;
    for (std::size_t i = 0; i < measures.size(); ++i) {
      for (std::size_t j = i + 1; j < measures.size(); ++j)
        sets.push_back({measures[i], measures[j]}), made_.pairs.push_back({i, j});
    }
    const std::vector<Moments> all = TRY(moments_of(sets));
    if (all.size() == 1) {
      TRY(require_enough(made_.moments = all.front(), 3));
      TRY(require_spread());
    }
    std::vector<double> p;
    double skewness = 0;
    for (auto [pair, moments] : std::views::zip(made_.pairs, all)) {
      const double coefficient = moments.count < 3 ? NAN : moments.correlation(0, 1);
      pair.count = std::llround(moments.count);
      pair.statistic = correlation(coefficient, moments.count, made_.method == Method::spearman);
      p.push_back(pair.statistic.p);
      if (!std::isnan(coefficient))
        skewness = std::ranges::max({skewness, moments.skewness(0), moments.skewness(1)}, {},
                                    [](double x) { return std::abs(x); });
    }
    for (auto [pair, adjusted] : std::views::zip(made_.pairs, holm(p))) pair.adjusted_p = adjusted;
    std::ranges::stable_sort(made_.pairs, std::greater(), [](const Relation::Pair& pair) {
      return std::isnan(pair.statistic.p) ? -1 : std::round(std::abs(pair.statistic.effect.size.estimate) * 1e10);
    });
    if (std::isnan(made_.pairs.front().statistic.p))
      return decline("No two of these vary over enough of the same rows.");
    if (made_.method == Method::pearson) check_symmetry(skewness, static_cast<double>(made_.pairs.front().count));
    return {};
  }

  Result<Statistic> pair_up() {
    const Moments& moments = made_.moments;
    if (moments.variance(2) == 0)
      return decline("The difference is the same for every pair, so there is nothing to test.");
    check_symmetry(moments.skewness(2), moments.count);
    return paired_t({moments.count, moments.means[2], moments.variance(2)});
  }

  Result<Statistic> check_shape() const {
    TRY(require_spread());
    return normality(made_.moments);
  }

  Result<Statistic> regress() {
    TRY(require_spread());
    const auto fit = regression(made_.moments);
    if (!fit) return decline("One of the predictors follows from the others. Leave it out.");
    made_.coefficients = fit->coefficients;
    const auto predictors = std::span(made_.coefficients).first(made_.coefficients.size() - 1);
    made_.adjusted_p = holm({std::from_range, predictors | std::views::transform(&Coefficient::p)});
    check_symmetry(made_.moments.skewness(), made_.moments.count);
    const double inflation = std::ranges::max(predictors, {}, &Coefficient::inflation).inflation;
    if (predictors.size() > 1)
      made_.assumptions.emplace_back(Assumption::Kind::collinearity, inflation, inflation < 10);
    return fit->overall;
  }

  Inquiry& inquiry_;
  Observed observed_;
  Relation made_;
};

}  // namespace

Result<Relation> relate(Inquiry& inquiry, Method method) {
  // A part of a month is small in every measure, which would pass for a relation between them.
  const plan::Call call = TRY(in_whole_buckets(inquiry, inquiry.call()));
  return Relater(inquiry, method, TRY(measures_observed(inquiry.model(), call))).relation();
}

}  // namespace crossfoot::analysis
