#include "plan/expansion.h"

#include <algorithm>
#include <ranges>

#include "plan/binding.h"
#include "plan/normal_form.h"
#include "plan/pointers.h"
#include "plan/small_groups.h"
#include "plan/stocks.h"
#include "plan/walk.h"

namespace crossfoot::plan {
namespace {

using catalog::Formula;
using catalog::Move;
using Moves = std::vector<Move>;

Moves followed_by(Moves moves, const Move& next) {
  moves.push_back(next);
  return moves;
}

// Inside a support, the shifts around a window apply to what it is of.
Measure shifted(Measure measure, const Moves& moves) {
  for (const Move& move : moves | std::views::reverse)
    measure = {Shifted{measure, move.by.count, move.by.unit.grain, move.by.unit.fiscal}};
  return measure;
}

class Expander {
 public:
  Expander(const Call& call, const catalog::Model& model, std::optional<Date> as_of)
      : call_(call), model_(model), as_of_(as_of) {}

  Result<Expansion> expansion() && {
    if (!call_.entity.empty()) TRY(of_term({{Function::count, call_.entity}}, {}));
    for (std::size_t i = 0; i < call_.measures.size(); ++i)
      done_.figures.push_back(TRY(at("measures", i, figure(call_.measures[i], {}))));
    if (call_.shape == Shape::yes_no) done_.figures.push_back({Figure::Verdict{}});
    return std::move(done_);
  }

 private:
  std::size_t add(Input input) {
    const auto same = std::ranges::find_if(done_.inputs, [&](const Input& other) {
      return !input.inner && !other.inner && other.term == input.term && other.frame == input.frame;
    });
    if (same != done_.inputs.end()) return same - done_.inputs.begin();
    done_.inputs.push_back(std::move(input));
    return done_.inputs.size() - 1;
  }

  Result<Figure> of_term(const Term& term, const Moves& moves) {
    const auto& field = term.aggregate.field;
    Input input{.term = term, .floats = field && bind_field(model_, term, *field)->field->type == catalog::Type::real};
    input.takes_stock =
        term.metric == nullptr &&
        takes_stock({.measures = {{term.aggregate}}, .breakdowns = call_.breakdowns, .where = call_.where}, model_);
    if (term.is_moved() || !moves.empty()) input.frame = TRY(frame_of(model_, call_, term, moves, as_of_));
    Figure made{Figure::Of{add(input)}};
    const auto accumulates = [](const Move& move) {
      return move.kind != Move::Kind::shift && move.kind != Move::Kind::opening;
    };
    const bool steps = input.frame && input.frame->breakdown && !term.snapshot &&
                       (std::ranges::any_of(moves, accumulates) || std::ranges::any_of(term.moves, accumulates));
    for (const Aggregate& count : TRY(head_counts(model_, call_, term, steps))) {
      Input heads{input.term, input.frame};
      heads.term.aggregate = count;
      if (heads.frame) heads.frame = TRY(frame_of(model_, call_, heads.term, moves, as_of_));
      done_.head_counts.push_back(add(heads));
    }
    return made;
  }

  Result<Figure> of_formula(const Formula& formula, const catalog::Metric& metric, const Condition& where,
                            const Moves& moves) {
    return match(
        formula.node, [](const Decimal& number) -> Result<Figure> { return Figure{number}; },
        [&](const Formula::Fold& fold) { return of_term(term_of(fold, metric, where), moves); },
        [&](const Formula::Operation& operation) -> Result<Figure> {
          Figure::Operation made{operation.op};
          for (const Formula& operand : operation.operands)
            made.operands.push_back(TRY(of_formula(operand, metric, where, moves)));
          return Figure{made};
        });
  }

  Result<Figure> of_two(Operator op, const Measure& left, const Moves& left_moves, const Measure& right,
                        const Moves& right_moves) {
    Figure first = TRY(figure(left, left_moves));
    Figure second = TRY(figure(right, right_moves));
    return Figure{Figure::Operation{op, {std::move(first), std::move(second)}}};
  }

  Result<Figure> figure(const Measure& measure, const Moves& moves) {
    return match(
        measure.node, [&](const Aggregate& aggregate) { return of_term({aggregate}, moves); },
        [&](const Metric& use) {
          return of_formula(model_.find_metric(use.id)->formula, *model_.find_metric(use.id), use.where, moves);
        },
        [&](const Arithmetic& both) { return of_two(both.op, *both.left, moves, *both.right, moves); },
        [&](const Windowed& window) { return of_window(window, moves); },
        [&](const Shifted& shift) {
          return figure(
              *shift.of,
              followed_by(moves, {Move::Kind::shift, {static_cast<int>(shift.periods), {shift.grain, shift.fiscal}}}));
        },
        [&](const Nested& nested) { return of_nested(nested, moves); });
  }

  Result<Expansion> add_support(Measure measure, std::vector<Breakdown> breakdowns, Condition where,
                                bool is_inner = false) {
    Call support{.measures = {std::move(measure)}, .breakdowns = std::move(breakdowns), .where = std::move(where)};
    support.shape = shape_of(support);
    done_.supports.push_back({support, is_inner});
    return here(expand(support, model_, as_of_));
  }

  static Result<> require_all_shown(const Expansion& support) {
    if (support.head_counts.empty()) return {};
    return fail(ErrorCode::denied,
                "This would take in groups that are too small to show, since it uses a sensitive field.");
  }

  Result<Figure> of_nested(const Nested& nested, const Moves& moves) {
    std::vector<Breakdown> breakdowns = call_.breakdowns;
    breakdowns.append_range(nested.per);
    const Expansion inner = TRY(add_support(shifted(*nested.of, moves), breakdowns, call_.where, true));
    TRY(require_all_shown(inner));
    const Input& first = inner.inputs.front();
    Input input{.term = {{nested.function, first.term.aggregate.entity}},
                .inner = done_.supports.size() - 1,
                .floats = inner.floats(inner.figures.front())};
    // Before the data there are no inner groups, which must not pass for a count of 0.
    if (!moves.empty() && first.frame && first.frame->breakdown < call_.breakdowns.size()) input.frame = first.frame;
    return Figure{Figure::Of{add(std::move(input))}};
  }

  Result<Figure> of_window(const Windowed& window, const Moves& moves) {
    const auto& [kind, of, buckets, per] = window;
    if (kind == WindowKind::rank) {
      done_.rankings.push_back({TRY(figure(*of, moves)), per});
      return Figure{Figure::Ranked{done_.rankings.size() - 1}};
    }
    if (kind == WindowKind::share) return of_share(window, moves);
    if (std::ranges::count_if(call_.breakdowns, is_by<ByGrain>) != 1)
      return fail(ErrorCode::not_allowed, "Growth, a running total or a moving average needs one breakdown by time.");
    const std::size_t series = std::ranges::find_if(call_.breakdowns, is_by<ByGrain>) - call_.breakdowns.begin();
    const catalog::Length span{static_cast<int>(buckets.value_or(1)),
                               unit_of(std::get<ByGrain>(call_.breakdowns[series].by))};
    if (kind == WindowKind::growth)
      return of_two(Operator::change, *of, moves, *of, followed_by(moves, {Move::Kind::shift, span}));
    if (kind == WindowKind::running_total) return figure(*of, followed_by(moves, {Move::Kind::running}));
    return of_moving_average(*of, series, span, moves);
  }

  Result<Figure> of_share(const Windowed& window, const Moves& moves) {
    std::vector<Breakdown> kept;
    for (const std::int64_t position : window.per) kept.push_back(call_.breakdowns[position]);
    const bool pools_time =
        std::ranges::count_if(kept, is_by<ByGrain>) < std::ranges::count_if(call_.breakdowns, is_by<ByGrain>);
    const bool is_level = has_node(*window.of, is_window<WindowKind::running_total>) ||
                          std::ranges::any_of(terms_of(*window.of, model_), &Term::is_level);
    if (pools_time && is_level)
      return fail(ErrorCode::not_allowed,
                  "This measure does not add up over time, so its share must be within each bucket.");
    const Figure part = TRY(figure(*window.of, moves));
    TRY(add_support(shifted(*window.of, moves), kept, call_.where));
    return Figure{Figure::Share{part, done_.supports.size() - 1, window.per}};
  }

  Result<Figure> of_moving_average(const Measure& of, std::size_t series, catalog::Length span, const Moves& moves) {
    const catalog::Calendar& calendar = model_.calendar;
    const FieldRef& time = call_.breakdowns[series].field;
    const auto window_start = [&](Date day) {
      return std::max(first_date, calendar.plus(calendar.start_of(day, span.unit), 1 - span.count, span.unit));
    };
    Condition widened;
    for (Condition part : conjuncts(call_.where)) {
      auto* period = std::get_if<InPeriod>(&part.node);
      if (period != nullptr && period->field == time) period->from = period->from.transform(window_start);
      widened = all_of(std::move(widened), std::move(part));
    }
    // The rows that it looks back at say which groups there are.
    const Figure looked_back = TRY(figure(of, followed_by(moves, {Move::Kind::look_back, span})));
    const Expansion wide = TRY(add_support(shifted(of, moves), call_.breakdowns, widened));

    Figure::Moving moving{done_.supports.size() - 1, series, looked_back};
    // Other measures may have dates where this one has no data.
    const Call alone{.measures = {of}, .where = call_.where};
    const auto days = days_in_scope(model_, alone, time);
    if (days && !buckets_to_fill(model_, done_.supports.back().call, catalog::max_result_rows))
      return fail(ErrorCode::not_allowed,
                  "A moving average needs every bucket of one period, and at most 100,000 groups.");
    if (!days) return Figure{moving};
    Date known_from = calendar.start_of(days_with_data(model_, alone, time)->first, span.unit);
    for (const Input& input : wide.inputs)
      known_from = std::max(known_from, input.frame ? input.frame->known_from : known_from);
    for (const Date bucket : TRY(buckets_between(calendar, days->first, days->last, span.unit))) {
      if (window_start(bucket) >= known_from) moving.slots.push_back({bucket, window_start(bucket), {bucket.days + 1}});
    }
    return Figure{moving};
  }

  const Call& call_;
  const catalog::Model& model_;
  std::optional<Date> as_of_;
  Expansion done_;
};

}  // namespace

bool Input::starts_at_zero() const { return plan::starts_at_zero(function()) && !term.snapshot && !takes_stock; }

bool Expansion::floats(const Figure& figure) const {
  return match(
      figure.node,
      [&](const Figure::Of& of) {
        const Function function = inputs[of.input].function();
        const bool keeps_type = function == Function::sum || function == Function::min || function == Function::max;
        return !is_count(function) && (!keeps_type || inputs[of.input].floats);
      },
      [&](const Figure::Operation& operation) {
        const bool keeps_type =
            operation.op == Operator::sum || operation.op == Operator::difference || operation.op == Operator::fallback;
        return !keeps_type || floats(operation.operands[0]) || floats(operation.operands[1]);
      },
      [](const Figure::Share&) { return true; }, [](const Figure::Moving&) { return true; },
      [](const Decimal&) { return false; }, [](const Figure::Ranked&) { return false; },
      [](const Figure::Verdict&) { return false; });
}

std::vector<Total> totals_of(const Expansion& expansion) {
  std::vector<Total> totals;
  const auto gather = [&](this const auto& self, const Figure& figure) -> bool {
    if (const auto* operation = std::get_if<Figure::Operation>(&figure.node))
      return self(operation->operands[0]) && self(operation->operands[1]);
    const auto* of = std::get_if<Figure::Of>(&figure.node);
    if (of == nullptr) return std::holds_alternative<Decimal>(figure.node);
    const Input& input = expansion.inputs[of->input];
    if (!std::ranges::contains(totals, Total{of->input})) {
      totals.push_back({of->input});
      if (input.function() == Function::mean) totals.push_back({of->input, true});
    }
    return !input.inner && (plan::starts_at_zero(input.function()) || input.function() == Function::mean);
  };
  return gather(expansion.figures.front()) ? totals : std::vector<Total>();
}

Result<Expansion> expand(const Call& call, const catalog::Model& model, std::optional<Date> as_of) {
  return Expander(call, model, as_of).expansion();
}

}  // namespace crossfoot::plan
