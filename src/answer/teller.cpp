#include "answer/teller.h"

#include <cmath>

#include "analysis/distributions.h"
#include "plan/binding.h"
#include "plan/normal_form.h"

namespace crossfoot::answer {

Narration narrate(const plan::ApprovedPlan& plan, const analysis::Outcome& outcome, const FilterWords& words) {
  Narration narration;
  Teller teller(narration, plan, words);
  match(outcome, [](const analysis::NoRows&) {}, [&](const auto& found) { tell(teller, found); });
  return narration;
}

Phrase Teller::scope(const plan::Condition& filter) const {
  return plan::is_always(filter) ? Phrase() : Phrase{" ", quoted("filter", words_(filter))};
}

std::string Teller::heading(const plan::Condition& filter) const {
  const auto* set = std::get_if<plan::InSet>(&filter.node);
  const auto* text = set != nullptr && set->values.size() == 1 ? std::get_if<std::string>(set->values.data()) : nullptr;
  if (text != nullptr)
    return speaks_for_itself(*text) ? *text : fmt("{} {}", plan.model().field(set->field.id).name, *text);
  // The sentences say which date it is.
  const auto* period = std::get_if<plan::InPeriod>(&filter.node);
  const std::string said =
      words_(period != nullptr ? plan::Condition{plan::InPeriod{plan::event_time_ref(), period->from, period->until}}
                               : filter);
  const bool has_preposition = said.starts_with("in ") || said.starts_with("on ") || said.starts_with("from ");
  return has_preposition ? said.substr(said.find(' ') + 1) : said.starts_with("where ") ? "rows " + said : said;
}

plan::Column Teller::measure(const plan::Call& call) const {
  plan::Column column = plan::columns_of(call, plan.model()).at(call.breakdowns.size());
  const auto* ratio = std::get_if<plan::Arithmetic>(&call.measures[0].node);
  const auto* part = ratio != nullptr ? std::get_if<plan::Aggregate>(&ratio->left->node) : nullptr;
  if (part != nullptr && !part->field && column.name.starts_with("share of "))
    column.name = "share of rows " + words_(part->where);
  return column;
}

plan::Column Teller::dimension(const plan::Call& call, const plan::Breakdown& by) const {
  plan::Column column = plan::columns_of({.measures = call.measures, .breakdowns = {by}}, plan.model()).front();
  if (column.name.ends_with(" name")) column.name.resize(column.name.rfind(' '));
  return column;
}

void Teller::suggest(const plan::Call& call, const plan::Analysis& analysis) {
  plan::Plan& made = narration_.suggestions.emplace_back(plan::Plan{.calls = {call}, .analysis = analysis});
  made.calls[0].shape = plan::shape_of(call);
}

void Teller::note_assumptions(const std::vector<analysis::Assumption>& assumptions, const std::string& unit) {
  using Kind = analysis::Assumption::Kind;
  for (const auto& [kind, figure, holds] : assumptions) {
    const auto fact = [&](const char* name) { return Fact{plain_column(name, 2), number(figure)}; };
    switch (kind) {
      case Kind::symmetry:
        note({"the values have a skewness of ", fact("skewness of the values"),
              holds ? ", which a sample of this size bears." : ", too much for an average of so few to be relied on."});
        break;
      case Kind::equal_spreads:
        note({"the groups' variances differ by a factor of up to ", fact("variance ratio"),
              holds ? ", which is near enough equal." : ", so they cannot be taken as equal."});
        break;
      case Kind::expected_count:
        note(
            {"every cell expects ", fact("least expected count"),
             holds ? " rows or over, which is enough." : " rows or over, which is few for any test but an exact one."});
        break;
      case Kind::clustering:
        note({"the rows of one ", quoted("observation", unit),
              " are not independent, so the counts are divided by a design effect of ", fact("design effect"), "."});
        break;
      case Kind::collinearity:
        note({"overlap between the predictors multiplies a coefficient's variance by up to ",
              fact("variance inflation"),
              holds ? ", which does no harm." : ", so their separate coefficients are unsteady."});
        break;
    }
  }
}

bool speaks_for_itself(const Value& label) {
  const auto* text = std::get_if<std::string>(&label);
  return as_date(label) || (text != nullptr && text->size() > 2 && fold(*text) != "yes");
}

Value number(double figure) { return std::isfinite(figure) ? Value(figure) : Value(); }
Value magnitude(const Value& figure) { return as_double(figure) < 0.0 ? negated(figure) : figure; }

plan::Column renamed(plan::Column column, std::string name) {
  column.name = std::move(name);
  return column;
}

plan::Column plain_column(std::string name, std::optional<int> decimals) {
  return {.name = std::move(name), .is_measure = true, .decimals = decimals, .is_quantity = true};
}

plan::Column percent_column(std::string name, int decimals) {
  plan::Column column = plain_column(std::move(name), decimals);
  column.unit = catalog::Unit::percent;
  return column;
}

plan::Column p_column(std::string name) {
  plan::Column column = plain_column(std::move(name), 3);
  column.is_probability = true;
  return column;
}

plan::Column gap_column(plan::Column column, std::string name) {
  column.is_points = column.unit == catalog::Unit::percent;
  if (column.is_points) column.decimals = 2;
  return renamed(std::move(column), std::move(name));
}

plan::Column mean_column(plan::Column column, std::string name) {
  column.decimals.reset();
  column.is_quantity = true;
  return renamed(std::move(column), std::move(name));
}

Row cells_of(const analysis::Range& range) { return {number(range.estimate), number(range.low), number(range.high)}; }

Fact p_fact(double p, std::string name) { return {p_column(std::move(name)), number(p)}; }

Phrase p_phrase(double p, std::string name) { return {p < 0.001 ? "p " : "p = ", p_fact(p, std::move(name))}; }

Compared significantly(double p) {
  return {p < analysis::significance ? "significantly" : "not significantly", {p_fact(p)}};
}

Compared either(const Fact& left, const Fact& right, const char* above, const char* below) {
  return {compare(left.value, right.value) > 0 ? above : below, {left, right}};
}

Phrase interval(const plan::Column& column, const analysis::Range& range) {
  return {Fact{percent_column("confidence", 0), analysis::confidence}, " interval ",
          like(column, column.name + " low", number(range.low)), " to ",
          like(column, column.name + " high", number(range.high))};
}

Phrase effect_phrase(const analysis::Effect& effect) {
  const plan::Column column = plain_column("effect size", 3);
  return {quoted("effect", effect.name), " is ", Fact{column, number(effect.size.estimate)},
          std::isnan(effect.size.low) ? Phrase() : Phrase{" (", interval(column, effect.size), ")"}};
}

Phrase method_phrase(const analysis::Statistic& statistic, std::int64_t count, const std::string& unit) {
  Phrase freedom;
  for (const double& degrees : statistic.freedom) {
    const bool is_first = &degrees == statistic.freedom.data();
    freedom = {freedom, is_first ? " with " : " and ",
               Fact{plain_column(is_first ? "degrees of freedom" : "error degrees of freedom",
                                 degrees == std::round(degrees) ? 0 : 1),
                    number(degrees)}};
  }
  const Phrase gives{": ",
                     quoted("symbol", statistic.symbol),
                     " = ",
                     Fact{plain_column("statistic", 2), number(statistic.value)},
                     freedom,
                     statistic.freedom.empty()               ? ""
                     : statistic.freedom == std::vector{1.0} ? " degree of freedom"
                                                             : " degrees of freedom"};
  return {"the method is ",
          statistic.test.starts_with("Welch") || statistic.test.starts_with("Fisher") ? "" : "the ",
          quoted("test", statistic.test),
          ", on ",
          named("observations", whole(count)),
          " ",
          quoted("observation", plural(unit)),
          std::isfinite(statistic.value) ? gives : Phrase(),
          "."};
}

}  // namespace crossfoot::answer
