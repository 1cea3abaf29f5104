// Trend and season, by least squares on monthly figures.
#include <algorithm>
#include <ranges>

#include "analysis/distributions.h"
#include "analysis/history.h"
#include "analysis/methods.h"
#include "plan/analyses.h"

namespace crossfoot::analysis {
namespace {

constexpr std::size_t months_a_year = 12;

struct Point {
  std::size_t month;
  double years;
  double figure;
};

// One slope, and a level for each group of points.
struct Lines {
  Lines(const std::vector<Point>& points, std::size_t groups) : each(groups) {
    for (const auto& [month, years, figure] : points)
      each[month % groups] = merged(each[month % groups], Moments::of_one({years, figure}));
    Precise products = 0;
    for (const Moments& group : each)
      span += static_cast<double>(group.products[0][0]), products += group.products[0][1];
    slope = static_cast<double>(products / span);
    double last = 0;
    double lagged = 0;
    for (const auto& [month, years, figure] : points) {
      const double residual = figure - level(month % groups) - slope * years;
      squares += residual * residual;
      lagged += residual * std::exchange(last, residual);
    }
    freedom = static_cast<double>(points.size() - groups - 1);
    // Fitting hides some of the correlation of one month with the next, and more so in a short series.
    persistence = squares == 0 ? 0 : std::clamp(lagged / squares * (1 + 4 / freedom) + 2 / freedom, 0.0, 0.95);
  }

  [[nodiscard]] double level(std::size_t group) const {
    return static_cast<double>(each[group].means[1] - slope * each[group].means[0]);
  }

  std::vector<Moments> each;
  double span = 0;
  double slope = 0;
  double squares = 0;
  double freedom = 0;
  double persistence = 0;
};

// From each month to the next, by the month that they lead to.
std::vector<Moments> rises_of(const std::vector<Point>& points, std::size_t groups) {
  std::vector<Moments> rises(groups);
  for (const auto& [before, after] : std::views::pairwise(points)) {
    const Moments one = Moments::of_one({after.figure - before.figure});
    if (after.month == (before.month + 1) % months_a_year)
      rises[after.month % groups] = merged(rises[after.month % groups], one);
  }
  return rises;
}

// The mean rise, with each month of the year counting alike.
Estimate drift_of(const std::vector<Moments>& rises) {
  Estimate drift;
  double squares = 0;
  const auto groups = static_cast<double>(rises.size());
  for (const Moments& group : rises) {
    if (group.count == 0) return {};
    drift.count += group.count, drift.value += group.means[0] / groups,
        squares += static_cast<double>(group.products[0][0]);
  }
  drift.spread = squares / (drift.count - groups);
  return drift;
}

// How much of a week's total each weekday has, Monday first. Empty where the rows come on set days of the month.
Result<std::vector<double>> weekday_weights(Inquiry& inquiry, const plan::FieldRef& time) {
  const auto by = [&](plan::DatePart part) {
    return plan::Call{.measures = inquiry.call().measures,
                      .breakdowns = {{time, plan::ByPart{part}}},
                      .where = plan::without_periods(inquiry.call().where)};
  };
  const auto dates = TRY(if_possible(inquiry.ask(by(plan::DatePart::day_of_month), "the days of the month")));
  if (!dates || dates->groups.size() < 16) return {};
  const auto evidence = TRY(if_possible(inquiry.ask(by(plan::DatePart::weekday), "the weekdays")));

  if (!evidence || evidence->remainder.groups > 0) return {};
  const bool are_positive =
      std::ranges::none_of(evidence->groups, [](const plan::Group& day) { return as_double(day.figures[0]) < 0.0; });
  std::vector<double> weights(7);
  for (const plan::Group& day : evidence->groups) {
    if (const auto weekday = weekday_named(to_text(day.labels[0])))
      weights.at(*weekday - 1) =
          are_positive ? as_double(day.figures[0]).value_or(0) : static_cast<double>(day.parts[0].rows);
  }
  const double week = std::ranges::fold_left(weights, 0.0, std::plus());
  for (double& weight : weights) weight /= week;
  return week > 0 ? weights : std::vector<double>();
}

// As a multiple of the average month's.
double trading_days(Date start, Date end, const std::vector<double>& weights) {
  constexpr double weeks_a_month = 365.25 / 7 / months_a_year;
  double weeks = 0;
  for (Date day = start; day < end && !weights.empty(); day = day.plus(1, Grain::day))
    weeks += weights.at(day.weekday() - 1);
  return weights.empty() ? 1 : weeks / weeks_a_month;
}

}  // namespace

Result<Course> chart_course(Inquiry& inquiry, plan::Method method) {
  const plan::InPeriod* asked = plan::only_period(inquiry.call().where);
  const plan::InPeriod period = asked != nullptr ? *asked : plan::InPeriod{plan::event_time_ref()};
  const History history = TRY(read_history(inquiry, inquiry.call(), {period.field, plan::ByGrain{Grain::month}}));
  if (!period.until) TRY(require_going(history));
  const auto weights = history.series.adds_up ? TRY(weekday_weights(inquiry, period.field)) : std::vector<double>();
  Course made;
  made.is_evened = !weights.empty();
  std::vector<Point> points;
  std::set<std::size_t> months;
  for (std::size_t i = 0; i < history.figures.size(); ++i) {
    if (history.starts[i] < period.from || (period.until && history.starts[i + 1] > period.until)) continue;
    if (made.figures.empty()) made.first = history.starts[i];
    const double figure = made.figures.emplace_back(history.series.figures[i]) /
                          trading_days(history.starts[i], history.starts[i + 1], weights);
    const auto month = static_cast<std::size_t>(history.starts[i].civil().month - 1);
    if (!std::isnan(figure))
      points.push_back({month, static_cast<double>(i) / months_a_year, figure}), months.insert(month);
  }
  const bool has_seasons = points.size() >= 2 * months_a_year && months.size() == months_a_year;
  if (method == plan::Method::season ? !has_seasons : points.size() < 6)
    return decline(fmt("A {} needs {} whole months, and there are {}.", plan::method_words(method),
                       method == plan::Method::season ? 24 : 6, points.size()));
  if (std::ranges::all_of(points, [&](const Point& point) { return point.figure == points[0].figure; }))
    return decline("The figure is the same in every month, so there is nothing to test.");
  made.is_relative =
      history.series.adds_up && std::ranges::all_of(points, [](const Point& point) { return point.figure > 0; });
  for (Point& point : points) point.figure = made.is_relative ? std::log(point.figure) : point.figure;
  const auto range = [&](double centre, double reach) {
    const auto shown = [&](double x) { return made.is_relative ? std::expm1(x) : x; };
    return Range{shown(centre), shown(centre - reach), shown(centre + reach)};
  };

  const Lines straight(points, 1);
  const Lines fit = has_seasons ? Lines(points, months_a_year) : straight;
  const double noise = fit.squares / fit.freedom;
  // Months that follow each other are worth fewer than as many apart.
  const double worth = (1 - fit.persistence) / (1 + fit.persistence);
  const double error = std::sqrt(noise / fit.span / worth);
  const double freedom = std::max(2.0, fit.freedom * worth);
  made.slope = range(fit.slope, student_reach(freedom) * error);
  made.trend = {"least-squares trend",
                "t",
                fit.slope / error,
                {freedom},
                fit.slope == 0 ? 1 : student_p(fit.slope / error, freedom)};
  // A curve or a wandering level leaves the line few months' worth. The steps from month to month may show more.
  const bool wanders = fit.persistence > 0.5;
  const std::vector<Moments> rises = rises_of(points, has_seasons ? months_a_year : 1);
  if (const Estimate drift = drift_of(rises); wanders && drift.count > 2 && paired_t(drift).p < made.trend.p) {
    const Range yearly = interval_of(drift);
    made.slope = range(yearly.estimate * months_a_year, (yearly.high - yearly.estimate) * months_a_year);
    made.trend = {
        "t-test of the changes from month to month", "t", paired_t(drift).value, {drift.count - 1}, paired_t(drift).p};
  }
  if (!has_seasons) return made;

  const double steps = months_a_year - 1;
  const double gain = straight.squares - fit.squares;
  const double f = gain > 1e-20 * fit.slope * fit.slope * fit.span ? gain / steps / noise : 0;
  made.season = {"F-test of the months about a trend", "F", f, {steps, fit.freedom}, fisher_f_p(f, steps, fit.freedom)};
  if (wanders) {
    std::vector<Estimate> each;
    for (const Moments& month : rises) {
      if (month.count > 0) each.push_back({month.count, month.means[0], month.count > 1 ? month.variance() : 0});
    }
    const Statistic stepwise = anova(each, true);
    if (stepwise.p > made.season->p)
      made.season = {"F-test of the changes from month to month", "F", stepwise.value, stepwise.freedom, stepwise.p};
  }
  double mean = 0;
  double middle = 0;
  double thinness = 0;
  for (std::size_t month = 0; month < months_a_year; ++month) {
    mean += fit.level(month) / months_a_year;
    middle += static_cast<double>(fit.each[month].means[0]) / months_a_year;
    thinness += 1 / fit.each[month].count / months_a_year / months_a_year;
  }
  for (std::size_t month = 0; month < months_a_year; ++month) {
    const Moments& own = fit.each[month];
    const double leverage = (1 - 2.0 / months_a_year) / own.count + thinness +
                            std::pow(static_cast<double>(own.means[0]) - middle, 2) / fit.span;
    made.steps.push_back(range(fit.level(month) - mean, student_reach(fit.freedom) * std::sqrt(noise * leverage)));
  }
  return made;
}

}  // namespace crossfoot::analysis
