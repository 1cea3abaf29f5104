#include "plan/call_checks.h"

#include <algorithm>

#include "core/enums.h"
#include "plan/binding.h"
#include "plan/normal_form.h"
#include "plan/pointers.h"
#include "plan/walk.h"

namespace crossfoot::plan {
namespace {

constexpr std::size_t max_aggregates = 32;
constexpr std::size_t max_breakdowns = 8;
// Each can double the work under it.
constexpr int max_wrappers_deep = 4;
constexpr std::int64_t max_steps_back = 1000;
constexpr std::string_view stray = "An index points at no measure or breakdown.";

bool in_range(std::int64_t index, const auto& items) { return index >= 0 && index < std::ssize(items); }

bool is_across_buckets(const Measure& measure) {
  return is_measure<Nested>(measure) || (is_measure<Windowed>(measure) && !is_window<WindowKind::growth>(measure));
}

bool has_own_window(const Term& term) {
  using Kind = catalog::Move::Kind;
  return std::ranges::any_of(
      term.moves, [](const catalog::Move& move) { return move.kind != Kind::shift && move.kind != Kind::all_time; });
}

class CallChecks {
 public:
  CallChecks(const FieldChecks& fields, const Call& call) : fields_(fields), model_(fields.model), call_(call) {}

  [[nodiscard]] Result<> check() const {
    TRY(check_shape());
    for (std::size_t i = 0; i < call_.measures.size(); ++i)
      TRY(at("measures", i, check_measure(call_.measures[i], call_.breakdowns, 0)));
    const auto terms = terms_of(call_, model_);
    TRY(at("measures", require(terms.size() <= max_aggregates, ErrorCode::over_limit,
                               "A question may have at most 32 aggregates.")));
    TRY(check_cuts());
    TRY(check_breakdowns("breakdowns", terms, {}, call_.breakdowns));
    for (const Term& term : terms) TRY(at("where", fields_.check_condition(term, call_.where)));
    return {};
  }

 private:
  [[nodiscard]] Result<> check_shape() const {
    if (call_.shape == Shape::rows)
      TRY(at("entity", require_form(!call_.entity.empty(), "A list of rows needs an entity.")));
    if (call_.shape != shape_of(call_))
      return at<void>(
          "shape", fail(ErrorCode::malformed_plan, "The declared shape is not the one that the call's parts give.", {},
                        {std::string(name_of(shape_of(call_)))}));
    if (call_.shape != Shape::rows)
      return at("measures", require_form(!call_.measures.empty(), "A call needs a measure."));
    TRY(at("entity", fields_.check_may_improvise()));
    TRY(at("entity", fields_.check_entity(call_.entity)));
    TRY(at("breakdowns", require_form(!call_.breakdowns.empty(), "A list of rows needs a column.")));
    const auto is_column = [&](const Measure& measure) {
      const auto* aggregate = std::get_if<Aggregate>(&measure.node);
      return aggregate != nullptr && aggregate->function == Function::max && aggregate->entity == call_.entity;
    };
    return at("measures", require_form(std::ranges::all_of(call_.measures, is_column),
                                       "In a list of rows, each measure is the max of a field of those rows."));
  }

  // `given` have been checked, and `added` may not repeat them.
  [[nodiscard]] Result<> check_breakdowns(std::string_view key, const std::vector<Term>& terms,
                                          std::vector<Breakdown> given, const std::vector<Breakdown>& added) const {
    TRY(at(key, require(given.size() + added.size() <= max_breakdowns, ErrorCode::over_limit,
                        "A question may have at most 8 breakdowns.")));
    for (std::size_t i = 0; i < added.size(); ++i) {
      for (const Term& term : terms)
        TRY(at(key, i, fields_.check_breakdown(term, added[i], call_.shape == Shape::rows)));
      const BoundField own = bind_field(model_, terms.front(), added[i].field).value();
      const auto is_same = [&](const Breakdown& other) {
        const auto theirs = bind_field(model_, terms.front(), other.field);
        return theirs && theirs->field == own.field && theirs->route == own.route && other.by == added[i].by;
      };
      TRY(at(key, i, require_form(std::ranges::none_of(given, is_same), "A breakdown is given twice.")));
      given.push_back(added[i]);
    }
    return {};
  }

  [[nodiscard]] Result<> check_numeric(const Measure& measure) const {
    const catalog::Field* date = date_measured(measure, model_);
    return date == nullptr ? Result<>()
                           : fail(ErrorCode::wrong_type, fmt("\"{}\" is not a number.", date->name), date->id);
  }

  [[nodiscard]] Result<> check_measure(const Measure& measure, const std::vector<Breakdown>& breakdowns,
                                       int depth) const {
    TRY(require(depth <= max_wrappers_deep, ErrorCode::over_limit,
                "Windows, shifts and nested aggregates may be at most four deep."));
    const auto check_number_at = [&](std::string_view key, const Measure& part, int deeper) -> Result<> {
      TRY(at(key, check_measure(part, breakdowns, depth + deeper)));
      return at(key, check_numeric(part));
    };
    return match(
        measure.node, [&](const Aggregate& aggregate) { return fields_.check_aggregate(aggregate); },
        [&](const Metric& metric) { return fields_.check_metric(metric); },
        [&](const Arithmetic& arithmetic) -> Result<> {
          TRY(check_number_at("left", *arithmetic.left, 0));
          return check_number_at("right", *arithmetic.right, 0);
        },
        [&](const Windowed& window) -> Result<> {
          TRY(check_number_at("of", *window.of, 1));
          return check_window(window, breakdowns);
        },
        [&](const Shifted& shifted) -> Result<> {
          TRY(at("periods", require_form(shifted.periods >= 1 && shifted.periods <= max_steps_back,
                                         "A shift is of 1 to 1,000 periods.")));
          TRY(fields_.check_unit({shifted.grain, shifted.fiscal}));
          return at("of", check_measure(*shifted.of, breakdowns, depth + 1));
        },
        [&](const Nested& nested) { return check_nested(nested, breakdowns, depth); });
  }

  [[nodiscard]] Result<> check_window(const Windowed& window, const std::vector<Breakdown>& breakdowns) const {
    const auto& [kind, of, buckets, per] = window;
    const bool is_across = kind == WindowKind::share || kind == WindowKind::rank;
    const std::int64_t fewest = kind == WindowKind::moving_average ? 2 : 1;
    const bool counts_back = kind == WindowKind::moving_average || (kind == WindowKind::growth && buckets);
    TRY(at("buckets",
           require_form(
               counts_back ? buckets >= fewest && buckets <= max_steps_back : !buckets,
               "A moving average takes from 2 to 1,000 buckets, growth may take from 1, and nothing else takes any.")));
    TRY(at("per",
           require_form(std::ranges::all_of(per, [&](std::int64_t index) { return in_range(index, breakdowns); }),
                        stray)));
    TRY(at("per",
           require_form(
               is_across ? std::set(per.begin(), per.end()).size() < breakdowns.size() : per.empty(),
               "A share or a rank needs a breakdown that is not in \"per\", and no other window takes \"per\".")));
    const auto fits = [](bool holds, std::string_view message) {
      return at("of", require(holds, ErrorCode::not_allowed, message));
    };
    switch (kind) {
      case WindowKind::share:
        return fits(adds_up(*of, model_, true), "A share is of something that adds up, such as a total or a count.");
      case WindowKind::rank: return fits(!has_node(*of, is_window<WindowKind::rank>), "A rank cannot be ranked.");
      case WindowKind::moving_average:
        return fits(!has_node(*of, is_across_buckets) && std::ranges::none_of(terms_of(*of, model_), has_own_window),
                    "A figure that is already taken across groups or buckets has no moving average.");
      case WindowKind::growth: return {};
      case WindowKind::running_total:
        return fits(!has_node(*of, is_measure<Windowed>) && !has_node(*of, is_measure<Nested>) &&
                        std::ranges::none_of(terms_of(*of, model_), &Term::is_level),
                    "A balance, or a figure that already spans several buckets, has no running total.");
    }
    std::unreachable();
  }

  [[nodiscard]] Result<> check_nested(const Nested& nested, const std::vector<Breakdown>& breakdowns, int depth) const {
    const auto& [function, of, per] = nested;
    TRY(at("function", require_form(function != Function::percentile && function != Function::count_distinct,
                                    "A nested aggregate is no percentile or distinct count.")));
    TRY(at("per", require_form(!per.empty(), "A nested aggregate needs a breakdown in \"per\".")));
    std::vector<Breakdown> all = breakdowns;
    all.append_range(per);
    TRY(at("of", check_measure(*of, all, depth + 1)));
    TRY(at("of", check_numeric(*of)));
    const auto terms = terms_of(*of, model_);
    const bool sums_levels = function == Function::sum && std::ranges::any_of(per, is_by<ByGrain>) &&
                             std::ranges::any_of(terms, &Term::is_level);
    TRY(require(!sums_levels, ErrorCode::not_allowed, "A balance or a cumulative figure does not add up over time."));
    return check_breakdowns("per", terms, breakdowns, per);
  }

  [[nodiscard]] Result<> check_cuts() const {
    for (std::size_t i = 0; i < call_.having.size(); ++i) {
      const Threshold& threshold = call_.having[i];
      TRY(at("having", i, at("measure", require_form(in_range(threshold.measure, call_.measures), stray))));
      TRY(at("having", i, at("value", check_number(threshold.value))));
      TRY(at("having", i, check_numeric(call_.measures[threshold.measure])));
    }
    for (std::size_t i = 0; i < call_.order.size(); ++i) {
      const auto& [target, index, direction] = call_.order[i];
      TRY(at("order", i,
             at("index", require_form(target == Target::measure ? in_range(index, call_.measures)
                                                                : in_range(index, call_.breakdowns),
                                      stray))));
    }
    if (!call_.top) return {};
    const auto& [count, measure, direction, per] = *call_.top;
    TRY(at("top/measure", require_form(in_range(measure, call_.measures), stray)));
    TRY(at("top/per",
           require_form(std::ranges::all_of(per, [&](std::int64_t index) { return in_range(index, call_.breakdowns); }),
                        stray)));
    return at("top", require_form(count >= 1 && per.size() < call_.breakdowns.size(),
                                  "A ranking needs a count of at least 1, and something to rank."));
  }

  const FieldChecks& fields_;
  const catalog::Model& model_;
  const Call& call_;
};

}  // namespace

Result<> check_call(const FieldChecks& fields, const Call& call) { return CallChecks(fields, call).check(); }

Result<> check_currencies(const catalog::Model& model, const Call& call, bool compares_groups) {
  for (const Term& term : terms_of(call, model)) {
    if (!is_in_currencies(model, term)) continue;
    const catalog::Field& amount = model.field(term.aggregate.field->id);
    const auto picks_one = [&](const Condition& test) {
      const auto* set = std::get_if<InSet>(&test.node);
      return set != nullptr && set->field.id == amount.currency_field && set->values.size() == 1;
    };
    const std::int64_t split =
        std::ranges::find(call.breakdowns, amount.currency_field, [](const Breakdown& b) { return b.field.id; }) -
        call.breakdowns.begin();
    const auto pools = [&](const Measure& node) {
      return (is_window<WindowKind::share>(node) || is_window<WindowKind::rank>(node)) &&
             !std::ranges::contains(std::get<Windowed>(node.node).per, split);
    };
    const bool kept_apart =
        !compares_groups && in_range(split, call.breakdowns) &&
        (!call.top || std::ranges::contains(call.top->per, split)) &&
        std::ranges::none_of(call.measures, [&](const Measure& measure) { return has_node(measure, pools); });
    if (kept_apart || std::ranges::any_of(conjuncts(normal_form(all_of(call.where, term.aggregate.where))), picks_one))
      continue;
    return at<void>("breakdowns",
                    fail(ErrorCode::mixed_currencies,
                         fmt("\"{}\" is in several currencies, which are never added up or ranked together.",
                             term.metric != nullptr ? term.metric->name : amount.name),
                         amount.currency_field, {amount.currency_field}));
  }
  return {};
}

}  // namespace crossfoot::plan
