#include "plan/analysis_checks.h"

#include <algorithm>

#include "plan/analyses.h"
#include "plan/expansion.h"
#include "plan/pointers.h"
#include "plan/walk.h"

namespace crossfoot::plan {
namespace {

constexpr std::size_t max_related_measures = 8;

bool exclude_each_other(const Condition& a, const Condition& b) {
  const auto* negation = std::get_if<Not>(&a.node);
  if (negation != nullptr && *negation->part == b) return true;
  if (tested_field(a) == nullptr || tested_field(b) == nullptr || *tested_field(a) != *tested_field(b)) return false;
  return std::visit(
      Overloaded{[](const InSet& x, const InSet& y) {
                   return std::ranges::find_first_of(x.values, y.values) == x.values.end();
                 },
                 [](const InPeriod& x, const InPeriod& y) { return x.until && y.from && x.until <= y.from; },
                 [](const Compare& x, const Compare& y) {
                   const bool touches = x.comparator == Comparator::at_most && y.comparator == Comparator::at_least;
                   return x.comparator < Comparator::equal && y.comparator > Comparator::equal &&
                          holds(touches ? Comparator::less : Comparator::at_most, x.value, y.value);
                 },
                 [](const auto&, const auto&) { return false; }},
      a.node, b.node);
}

bool are_apart(const Contrast& contrast) {
  const auto excludes = [](const Condition& a, const Condition& b) {
    return exclude_each_other(a, b) || exclude_each_other(b, a);
  };
  return excludes(contrast.subject, contrast.base) ||
         std::ranges::any_of(conjuncts(contrast.subject), [&](const Condition& a) {
           return std::ranges::any_of(conjuncts(contrast.base), [&](const Condition& b) { return excludes(a, b); });
         });
}

class AnalysisChecks {
 public:
  AnalysisChecks(const Plan& plan, const catalog::Model& model)
      : plan_(plan), call_(plan.calls.back()), model_(model) {}

  Result<> operator()(const Test& test) const {
    const auto& [method, contrast, premise] = test;
    TRY(require_form(!premise || contrast, "A premise needs a contrast."));
    if (relates_measures(method)) {
      const std::size_t fewest = method == Method::normality ? 1 : 2;
      const std::size_t most = method == Method::normality ? 1 : method == Method::paired_t ? 2 : max_related_measures;
      TRY(require_form(!contrast && call_.measures.size() >= fewest,
                       "This test takes more measures, and no contrast."));
      return require(
          call_.measures.size() <= most, ErrorCode::unsupported,
          fmt("A {} takes at most {}.", method_words(*method), counted(static_cast<std::int64_t>(most), "measure")));
    }
    if (method >= Method::trend) {
      TRY(require_form(!contrast && call_.breakdowns.empty(), "This test takes no contrast or breakdown."));
      return require_time();
    }
    const std::size_t splits = call_.breakdowns.size() + (contrast ? 1 : 0);
    const bool is_table = call_.breakdowns.size() == 2 && !contrast && counts_rows() &&
                          (!method || method == Method::chi_square || method == Method::fisher);
    return require(call_.measures.size() == 1 && (splits == 1 || is_table), ErrorCode::unsupported,
                   "A test compares one measure across one set of groups, or counts rows across two.");
  }

  Result<> operator()(const Drivers& drivers) const {
    TRY(require(call_.measures.size() == 1 && call_.breakdowns.size() <= 1 && call_.shape != Shape::series,
                ErrorCode::unsupported, "Drivers are of one measure, by one dimension or by all."));
    TRY(require(drivers.contrast || !adds_up(call_.measures[0], model_, true), ErrorCode::unsupported,
                "A total is high or low only against something. Name a period, or two groups."));
    const auto expansion = expand(call_, model_, plan_.as_of);
    return require(!expansion || !totals_of(*expansion).empty(), ErrorCode::unsupported,
                   "Only a total, an average or a ratio can be split into parts that add up.");
  }

  Result<> operator()(const Profile& /*profile*/) const { return require_rows(); }
  Result<> operator()(const Outliers& /*outliers*/) const { return require_rows(); }

  Result<> operator()(const Anomalies& /*anomalies*/) const {
    TRY(require_form(call_.shape == Shape::series, "Anomalies are those of a series."));
    return require_time();
  }

  Result<> operator()(const Forecast& /*forecast*/) const {
    TRY(require_form(call_.shape == Shape::series, "A forecast is of a series."));
    TRY(require_period());
    return require_time();
  }

  Result<> operator()(const Briefing& /*briefing*/) const {
    TRY(require_form(call_.breakdowns.empty(), "A briefing has no breakdown."));
    return require_period();
  }

 private:
  [[nodiscard]] bool counts_rows() const {
    const auto* aggregate = std::get_if<Aggregate>(&call_.measures[0].node);
    return call_.measures.size() == 1 && aggregate != nullptr &&
           *aggregate == Aggregate{Function::count, aggregate->entity};
  }

  [[nodiscard]] Result<> require_rows() const {
    return require_form(counts_rows() && call_.breakdowns.empty(), "This takes a call that only counts rows.");
  }

  [[nodiscard]] Result<> require_period() const {
    const InPeriod* period = only_period(call_.where);
    return require(period != nullptr && period->from && period->until, ErrorCode::unsupported,
                   "This needs one period, with a start and an end.");
  }

  // One line through time.
  [[nodiscard]] Result<> require_time() const {
    TRY(require(call_.measures.size() == 1 && call_.breakdowns.size() == (call_.shape == Shape::series ? 1 : 0),
                ErrorCode::unsupported, "This takes one measure, with no breakdown but time. Ask it of one group."));
    const InPeriod* period = only_period(call_.where);
    const FieldRef time = call_.shape == Shape::series ? call_.breakdowns[0].field
                          : period != nullptr          ? period->field
                                                       : event_time_ref();
    for (const Term& term : terms_of(call_, model_)) TRY(bind_field(model_, term, time));
    return require(period_of(call_, time) && (period == nullptr || period->field == time) &&
                       (period != nullptr || without_periods(call_.where) == call_.where),
                   ErrorCode::unsupported, "This takes at most one period, of the date that the series goes by.");
  }

  const Plan& plan_;
  const Call& call_;
  const catalog::Model& model_;
};

}  // namespace

Result<> check_references(const FieldChecks& fields, const Plan& plan) {
  const Call& call = plan.calls.back();
  TRY(require(
      plan.calls.size() == 1 && call.shape <= Shape::series && !call.top && call.having.empty() && call.order.empty(),
      ErrorCode::unsupported, "An analysis is of plain figures: no list, ranking, threshold or earlier call."));
  for (const Measure& measure : call.measures) {
    TRY(require(date_measured(measure, fields.model) == nullptr && !has_node(measure, is_measure<Windowed>),
                ErrorCode::unsupported, "A date, a share of the total, a rank or a growth rate cannot be analysed."));
  }
  const std::vector<Term> terms = terms_of(call, fields.model);
  if (const Contrast* contrast = contrast_of(plan)) {
    for (const Term& term : terms) {
      TRY(at("contrast/subject", fields.check_condition(term, contrast->subject)));
      TRY(at("contrast/base", fields.check_condition(term, contrast->base)));
    }
  }
  const std::string& entity = terms.front().aggregate.entity;
  return match(
      plan.analysis->node,
      // Its counts and spreads are no registered metric.
      [&](const Test& test) { return test.method >= Method::trend ? Result<>() : fields.check_may_improvise(); },
      [&](const Profile& profile) -> Result<> {
        if (!profile.field) return {};
        TRY(fields.check_aggregate({Function::count, entity, profile.field}));
        return at("field/via", require_form(profile.field->via.empty(), "A profile is of the rows' own field."));
      },
      [&](const Outliers& outliers) -> Result<> {
        TRY(fields.check_aggregate({Function::median, entity, outliers.field}));
        return at("field/via", require_form(outliers.field.via.empty(), "Outliers are of the rows' own field."));
      },
      [](const auto&) { return Result<>(); });
}

Result<> check_analysis(const Plan& plan, const catalog::Model& model) {
  if (const Contrast* contrast = contrast_of(plan))
    TRY(at("contrast", require(are_apart(*contrast), ErrorCode::unsupported,
                               "The two sides of the comparison could have rows in common.")));
  return std::visit(AnalysisChecks(plan, model), plan.analysis->node);
}

}  // namespace crossfoot::plan
