// One measure across groups: the test is chosen by what the measure is and how many groups there are.
#include <algorithm>
#include <ranges>

#include "analysis/clusters.h"
#include "analysis/coverage.h"
#include "analysis/day_filter.h"
#include "analysis/distributions.h"
#include "analysis/methods.h"
#include "analysis/recorded_days.h"
#include "analysis/units.h"
#include "plan/analyses.h"
#include "plan/cadence.h"
#include "plan/frames.h"
#include "plan/normal_form.h"
#include "plan/walk.h"

namespace crossfoot::analysis {
namespace {

using plan::Method;
using Kind = Assumption::Kind;
using Of = plan::Sampling::Of;

constexpr std::size_t max_groups = 200;

struct Group {
  Value label;
  Moments moments;
  Estimate estimate;
};

std::string part_label(Date day, plan::DatePart part) {
  const Civil civil = day.civil();
  return part == plan::DatePart::weekday         ? std::string(weekday_names.at(day.weekday() - 1))
         : part == plan::DatePart::month_of_year ? std::string(month_names.at(civil.month - 1))
         : part == plan::DatePart::day_of_month  ? fmt("{}", civil.day)
                                                 : fmt("Q{}", (civil.month + 2) / 3);
}

class Comparer {
 public:
  Comparer(Inquiry& inquiry, const plan::Call& call, const plan::Test& test)
      : inquiry_(inquiry), model_(inquiry.model()), call_(call), test_(test), sides_(sides_of(test.contrast)) {}

  Result<Comparison> comparison() && {
    TRY(find_shown());
    const auto* aggregate = std::get_if<plan::Aggregate>(&call_.measures[0].node);
    const auto* nested = std::get_if<plan::Nested>(&call_.measures[0].node);
    const plan::Function function = aggregate != nullptr ? aggregate->function
                                    : nested != nullptr  ? nested->function
                                                         : plan::Function::mean;
    if (function > plan::Function::median)
      return decline("Crossfoot tests averages, medians, totals and rates, and has no test of an extreme or a spread.");
    const bool wants_ranks = test_.method == Method::mann_whitney || test_.method == Method::kruskal_wallis;
    TRY(wants_ranks || (!test_.method && function == plan::Function::median) ? by_ranks() : by_totals());
    if (std::isnan(made_.statistic.p) || (std::isinf(made_.statistic.value) && made_.statistic.symbol != "odds ratio"))
      return decline("The figures do not vary within the groups, so there is nothing to measure a difference against.");
    return std::move(made_);
  }

 private:
  Result<> find_shown() {
    if (test_.contrast) return {};
    if (plan::max_values(model_, call_, call_.breakdowns[0]) > 5 * max_groups) return too_many();
    TRY(require_cadence(model_, call_, call_.breakdowns[0]));
    const plan::Evidence evidence = TRY(inquiry_.ask(call_, "the groups"));
    for (const plan::Group& group : evidence.groups) shown_.push_back(group.labels[0]);
    hides_some_ = evidence.remainder.too_small > 0;
    return {};
  }

  static std::unexpected<Error> too_many() {
    return decline(fmt("A test compares at most {} groups. Name the ones to compare.", max_groups));
  }

  // The date that the groups are stretches of, if they are.
  [[nodiscard]] std::optional<plan::FieldRef> time() const {
    if (test_.contrast) {
      const auto* period = std::get_if<plan::InPeriod>(&test_.contrast->subject.node);
      return period != nullptr ? std::optional(period->field) : std::nullopt;
    }
    const auto* part = std::get_if<plan::ByPart>(&call_.breakdowns[0].by);
    const bool is_days =
        part != nullptr ? part->part != plan::DatePart::hour : plan::is_by<plan::ByGrain>(call_.breakdowns[0]);
    return is_days ? std::optional(call_.breakdowns[0].field) : std::nullopt;
  }

  [[nodiscard]] const plan::FieldRef* split() const {
    return test_.contrast ? plan::tested_field(test_.contrast->subject) : &call_.breakdowns[0].field;
  }

  // Totals are compared by the day. For each row, they would answer another question.
  [[nodiscard]] Result<Observed> observed(bool takes_values) const {
    const plan::InPeriod* period = plan::only_period(call_.where);
    const auto days =
        buckets_of(model_, call_, time().value_or(period != nullptr ? period->field : plan::event_time_ref()));
    if (days && plan::adds_up(call_.measures[0], model_, true)) return Observed{call_, *days};
    Observed made = TRY(takes_values ? values_observed(model_, call_) : totals_observed(model_, call_));
    const auto terms = plan::terms_of(call_, model_);
    if (terms.size() == 1 && plan::is_count(terms[0].aggregate.function) &&
        !plan::is_measure<plan::Nested>(call_.measures[0]))
      return decline(
          "A count has one figure for each group, and so no spread to test. Ask about a rate or an average.");
    return made;
  }

  // How many days or months of the data a group stands for, with rows or without.
  [[nodiscard]] double buckets_in(const plan::Summary& summary, const Unit& unit, const DayFilter& filter) const {
    const plan::FieldRef& date = unit.keys[0].field;
    auto days = plan::days_covered(model_, call_, date);
    plan::Condition where = plan::normal_form(plan::all_of(call_.where, sides_[summary.side]));
    if (const plan::InPeriod* period = plan::only_period(where); days && period != nullptr) {
      days->first = std::max(days->first, period->from.value_or(days->first));
      days->last = std::min(days->last, period->until.value_or(plan::last_date).plus(-1, Grain::day));
    }
    const Grain grain = std::get<plan::ByGrain>(unit.keys[0].by).grain;
    if (!summary.labels.empty() && plan::is_by<plan::ByValue>(call_.breakdowns[0]))
      where = plan::all_of(std::move(where), {plan::InSet{call_.breakdowns[0].field, summary.labels}});
    const auto is_its = [&](Date day) {
      if (filter.leaves_out(where, day)) return false;
      if (summary.labels.empty() || !time()) return true;
      if (const auto* by = std::get_if<plan::ByGrain>(&call_.breakdowns[0].by))
        return Value(model_.calendar.start_of(day, plan::unit_of(*by))) == summary.labels[0];
      return part_label(day, std::get<plan::ByPart>(call_.breakdowns[0].by).part) == to_text(summary.labels[0]);
    };
    double count = 0;
    for (Date day = days ? days->first : Date(); days && day <= days->last; day = day.plus(1, grain))
      count += is_its(day) ? 1 : 0;
    return count;
  }

  Result<std::vector<Group>> groups_of(const Observed& observed, Of of, std::int64_t fewest) {
    plan::Call call = observed.call;
    if (!call.breakdowns.empty()) call = narrowed(call, plan::is_present(call.breakdowns[0].field));
    const plan::Sampling sampling = TRY(inquiry_.sampling(call, sides_, observed.unit, of));
    if (of == Of::totals && plan::totals_of(sampling.sides[0].expansion()).empty())
      return decline("That test is of averages or rates. A Mann-Whitney or Kruskal-Wallis test suits this measure.");
    if (of == Of::totals) formula_.emplace(sampling.sides[0].expansion());
    made_.unit = observed.unit.name;
    made_.measure = plan::columns_of(observed.call, model_).back();
    made_.is_per_unit = plan::adds_up(observed.call.measures[0], model_, true);
    made_.left_out = 0;
    made_.shares_units =
        !observed.unit.is_row && split() != nullptr && !time() &&
        (observed.unit.entity.empty() || !plan::bind_field(model_, observed.unit.entity, {split()->id}));
    const bool counts_empty = of == Of::totals && observed.unit.is_in_time && made_.is_per_unit;
    const DayFilter filter =
        counts_empty ? TRY(DayFilter::of(inquiry_, call_, sides_, observed.unit.keys[0].field)) : DayFilter();
    const auto recorded =
        counts_empty ? TRY(recorded_days(inquiry_, call_, sides_, observed.unit, filter)) : std::nullopt;
    if (recorded) made_.unit = "recorded " + made_.unit;
    if (made_.shares_units && (filter.knows(*split()) || (recorded && recorded->columns.contains(*split()))))
      made_.shares_units = false;
    const auto buckets = [&](const plan::Summary& summary) {
      if (!recorded) return buckets_in(summary, observed.unit, filter);
      const auto own = std::ranges::find_if(recorded->groups, [&](const plan::Summary& days) {
        return days.side == summary.side && (days.labels.empty() || days.labels == summary.labels);
      });
      return static_cast<double>(own != recorded->groups.end() ? own->count : summary.count);
    };
    std::vector<Group> groups;
    for (const plan::Summary& summary : TRY(inquiry_.sample(sampling)).groups) {
      Group group{summary.labels.empty() ? Value() : summary.labels[0],
                  Moments(counts_empty ? filled_up(summary, buckets(summary)) : summary)};
      group.estimate = of == Of::totals ? formula_->estimate(group.moments)
                                        : Estimate{group.moments.count, group.moments.means[0],
                                                   summary.count > 1 ? group.moments.variance() : 0};
      if (std::isnan(group.estimate.value)) continue;
      const bool is_kept =
          std::llround(group.moments.count) >= fewest && (test_.contrast || std::ranges::contains(shown_, group.label));
      is_kept ? groups.push_back(std::move(group)) : void(++made_.left_out);
    }
    if (groups.size() < 2)
      return decline(fmt("A test needs two groups with at least {} each.", counted(fewest, made_.unit)));
    if (groups.size() > max_groups) return too_many();
    const bool takes_two = test_.method == Method::welch_t || test_.method == Method::proportions ||
                           test_.method == Method::fisher || test_.method == Method::mann_whitney;
    if (takes_two && groups.size() > 2)
      return decline(fmt("{} compares two groups, and there are {}. Name two, or leave the test unnamed.",
                         capitalised(std::string(plan::method_words(*test_.method))), groups.size()));
    // To twelve digits, so that rounding does not reorder equal groups from one run to the next.
    const auto height = [](const Group& group) {
      return std::stod(fmt("{:.11e}", static_cast<double>(group.estimate.value)));
    };
    if (!test_.contrast) std::ranges::stable_sort(groups, std::greater(), height);
    return groups;
  }

  void publish(const std::vector<Group>& groups, const auto& range_of, const auto& test_pair) {
    for (std::size_t i = 0; i < groups.size(); ++i)
      made_.groups.push_back({groups[i].label, std::llround(groups[i].moments.count), range_of(i)});
    if (groups.size() == 2 || !(made_.statistic.p < significance)) return;
    std::vector<double> p;
    for (std::size_t i = 0; i < groups.size(); ++i) {
      for (std::size_t j = i + 1; j < groups.size(); ++j)
        p.push_back(made_.pairs.emplace_back(i, j, test_pair(i, j)).statistic.p);
    }
    for (auto [pair, adjusted] : std::views::zip(made_.pairs, holm(p))) pair.adjusted_p = adjusted;
  }

  // The unit, unless the errors are clearly larger when taken over some cluster of them.
  Result<Unit> independent_unit(const Observed& observed) {
    constexpr double clearly = 1.15;
    if (split() == nullptr || plan::adds_up(observed.call.measures[0], model_, true) ||
        plan::is_measure<plan::Nested>(call_.measures[0]))
      return observed.unit;
    std::vector<Unit> units = TRY(clusters_of(inquiry_, observed.call, sides_, observed.unit, *split()));
    if (units.empty()) return observed.unit;
    units.insert(units.begin(), observed.unit);
    std::vector<plan::Sampling> samplings;
    for (const Unit& unit : units) samplings.push_back(TRY(inquiry_.sampling(observed.call, sides_, unit, Of::totals)));

    const Formula formula(samplings[0].sides[0].expansion());
    std::vector<double> noises;
    for (const plan::Sample& sample : TRY(inquiry_.sample(samplings))) {
      double& noise = noises.emplace_back();
      for (const plan::Summary& group : sample.groups)
        noise += formula.estimate(Moments(group)).error_squared() * static_cast<double>(group.parts[0].values);
    }
    noises[0] *= clearly;
    return units[std::ranges::max_element(noises) - noises.begin()];
  }

  Result<> by_totals() {
    Observed made = TRY(observed(false));
    made.unit = TRY(independent_unit(made));
    const std::vector<Group> groups = TRY(groups_of(made, Of::totals, 2));
    const plan::Term first = plan::terms_of(made.call, model_).front();
    const catalog::Field* field = first.aggregate.field ? &model_.field(first.aggregate.field->id) : nullptr;
    const bool is_flag = formula_->is_ratio() && first.aggregate.function == plan::Function::mean &&
                         field->type == catalog::Type::integer && field->min == whole(0) && field->max == whole(1);
    const bool is_rate = (is_flag || (formula_->divides_counts() && made_.measure.unit == catalog::Unit::percent)) &&
                         std::ranges::all_of(groups, [](const Group& group) {
                           return group.estimate.value >= 0 && group.estimate.value <= 1;
                         });
    const bool wants_rates = test_.method >= Method::proportions && test_.method <= Method::fisher;
    if (wants_rates && !is_rate)
      return decline(fmt("{} is for shares or counts of rows, and {} is neither.",
                         capitalised(std::string(plan::method_words(*test_.method))), made_.measure.name));
    if (is_rate && (wants_rates || !test_.method)) return by_rates(groups);
    const bool is_column = plan::is_measure<plan::Aggregate>(made.call.measures[0]) || !formula_->is_ratio();
    if (is_column && !check_symmetry(groups) && !test_.method && !hides_some_ && !made.unit.is_in_time)
      return by_ranks();
    by_means(groups);
    return {};
  }

  bool check_symmetry(const std::vector<Group>& groups) {
    double count = 0;
    double skewness = 0;
    for (const Group& group : groups) {
      if (group.moments.cubes.empty() || group.moments.count < 3 || group.moments.products[0][0] == 0) continue;
      count += group.moments.count;
      skewness += group.moments.count * group.moments.skewness();
    }
    if (count == 0) return true;
    skewness /= count;
    const double fewest =
        std::ranges::min(groups | std::views::transform([](const Group& group) { return group.moments.count; }));
    return made_.assumptions.emplace_back(Kind::symmetry, skewness, has_normal_mean(skewness, fewest)).holds;
  }

  void by_means(const std::vector<Group>& groups) {
    const std::vector<Estimate> all(std::from_range, groups | std::views::transform(&Group::estimate));
    if (all.size() == 2 && test_.method != Method::anova) {
      made_.statistic = welch_t(all[0], all[1]);
    } else {
      const auto [narrowest, widest] = std::ranges::minmax(all | std::views::transform(&Estimate::spread));
      const auto [fewest, most] = std::ranges::minmax(all | std::views::transform(&Estimate::count));
      // Pooling bears unequal spreads well only where the groups are about one size.
      const bool are_alike = widest <= narrowest * (most <= 1.5 * fewest ? 3 : 1.25);
      // Welch's weighs a group by its spread, which a few values or a constant cannot give.
      const bool pools = are_alike || narrowest == 0 || fewest < 10;
      made_.statistic = anova(all, pools);
      if (narrowest > 0) made_.assumptions.emplace_back(Kind::equal_spreads, widest / narrowest, are_alike);
    }
    publish(
        groups, [&](std::size_t i) { return interval_of(all[i]); },
        [&](std::size_t i, std::size_t j) { return welch_t(all[i], all[j]); });
  }

  Result<> by_rates(const std::vector<Group>& groups) {
    std::vector<Tally> tallies;
    double seen = 0;
    double binomial = 0;
    bool are_clustered = false;
    for (const auto& [label, moments, estimate] : groups) {
      const double trials = std::round(static_cast<double>(formula_->weight(moments).value) * moments.count);
      const Tally& tally = tallies.emplace_back(std::round(static_cast<double>(estimate.value) * trials), trials);
      seen += estimate.error_squared() * trials * trials;
      binomial += tally.hits * (1 - tally.rate());
      are_clustered |= trials > moments.count;
    }
    // Rao and Scott's correction.
    const double design_effect = are_clustered && binomial > 0 ? std::max(1.0, seen / binomial) : 1;
    if (are_clustered) made_.assumptions.emplace_back(Kind::clustering, design_effect, true);
    Counts table;
    for (Tally& tally : tallies) {
      tally = {tally.hits / design_effect, tally.trials / design_effect};
      table.push_back({tally.hits, tally.trials - tally.hits});
    }
    if (thinnest(table) == 0) return decline("The rate is the same for every row, so there is no difference to test.");
    made_.assumptions.emplace_back(Kind::expected_count, thinnest(table), thinnest(table) >= least_expected);
    const auto test_pair = [&](std::size_t i, std::size_t j) {
      const bool is_exact = test_.method == Method::fisher || ((!test_.method || groups.size() > 2) &&
                                                               !(thinnest({table[i], table[j]}) >= least_expected));
      return (is_exact ? fisher_exact : two_proportions)(tallies[i], tallies[j]);
    };
    made_.statistic = groups.size() == 2 && test_.method != Method::chi_square ? test_pair(0, 1) : chi_square(table);
    if (made_.statistic.symbol == "chi-square") TRY(require_filled(table));
    publish(groups, [&](std::size_t i) { return interval_of(tallies[i]); }, test_pair);
    return {};
  }

  Result<> by_ranks() {
    if (hides_some_) return too_few_people();
    Observed made = TRY(observed(true));
    // Lines of one order, or invoices of one customer, are ranked as one.
    if (made.unit.is_row) made.unit = TRY(independent_unit(made));
    const std::vector<Group> groups = TRY(groups_of(made, Of::ranks, 1));
    const std::vector<Estimate> all(std::from_range, groups | std::views::transform(&Group::estimate));
    made_.is_of_ranks = true;
    made_.statistic =
        all.size() == 2 && test_.method != Method::kruskal_wallis ? mann_whitney(all[0], all[1]) : kruskal_wallis(all);
    publish(
        groups, [&](std::size_t i) { return interval_of(all[i]); },
        [&](std::size_t i, std::size_t j) { return dunn(all, i, j); });
    plan::Call medians = made.call;
    auto* aggregate = std::get_if<plan::Aggregate>(&medians.measures[0].node);
    if (aggregate == nullptr || !made.unit.is_row) return {};
    aggregate->function = plan::Function::median;
    for (std::size_t side = 0; side < sides_.size(); ++side) {
      for (const plan::Group& found : TRY(inquiry_.ask(narrowed(medians, sides_[side]), "medians")).groups) {
        const auto group = test_.contrast ? made_.groups.begin() + static_cast<std::ptrdiff_t>(side)
                                          : std::ranges::find(made_.groups, found.labels[0], &Comparison::Group::label);
        if (group != made_.groups.end()) group->median = found.figures[0];
      }
    }
    return {};
  }

  Inquiry& inquiry_;
  const catalog::Model& model_;
  const plan::Call& call_;
  const plan::Test& test_;
  std::vector<plan::Condition> sides_;
  Row shown_;  // the labels that the caller may see
  bool hides_some_ = false;
  std::optional<Formula> formula_;
  Comparison made_;
};

}  // namespace

Result<Comparison> compare_groups(Inquiry& inquiry, const plan::Test& test) {
  plan::Test fair = test;
  if (test.contrast) fair.contrast = TRY(aligned(inquiry, inquiry.call(), *test.contrast));
  const plan::Call call = TRY(in_whole_buckets(inquiry, inquiry.call()));
  Comparison made = TRY(Comparer(inquiry, call, fair).comparison());
  made.contrast = fair.contrast;
  return made;
}

}  // namespace crossfoot::analysis
