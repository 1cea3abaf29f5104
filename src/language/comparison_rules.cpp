// One figure against another: a benchmark, an earlier period, another segment, or the whole.
#include <algorithm>

#include "language/rule.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using plan::Comparator;
using plan::Function;
using plan::WindowKind;
using Term = Measure::Term;

Comparator way_of(const Scale& scale) { return scale.rises ? Comparator::greater : Comparator::less; }

Produced against_rows(const Attribute& attribute, Comparator comparator) {
  return is_graded(*attribute.field) ? Benchmark{attribute, comparator, {}, attribute.field} : Produced();
}

// "... than the average", "... than the lowest fare".
Produced against_figure(const Matched& m, const Attribute& attribute, Comparator comparator, std::size_t function) {
  const catalog::Field* of = m.has(function + 1) ? m.at<Attribute>(function + 1).field : attribute.field;
  return is_graded(*attribute.field) ? Benchmark{attribute, comparator, m.meaning<Function>(function), of} : Produced();
}

Produced above_figure(const Matched& m) { return against_figure(m, m.at<Attribute>(0), m.meaning<Comparator>(2), 3); }
Produced more_than_figure(const Matched& m) {
  return against_figure(m, m.at<Attribute>(1), m.meaning<Comparator>(0), 3);
}
Produced heavier_than_figure(const Matched& m) {
  const auto& scale = m.at<Scale>(0);
  return scale.degree == Scale::Degree::comparative ? against_figure(m, {scale.field}, way_of(scale), 2) : Produced();
}

// One period, or one value of a column.
bool is_side(const Predicate& side) {
  const auto* period = std::get_if<plan::InPeriod>(&side.condition.node);
  const auto* set = std::get_if<plan::InSet>(&side.condition.node);
  return period != nullptr ? period->from && period->until : set != nullptr && !side.means_each;
}

Produced against(const Predicate& base, std::optional<Comparator> way = {}) {
  return is_side(base) ? Comparison{.base = base, .way = way} : Produced();
}

Produced exceeds(const Measure& left, Comparator comparator, const Measure& right) {
  const auto first = single(left);
  auto second = single(right);
  // "Fare above the average fare" sets a benchmark.
  if (first && second && first->form == Term::Form::bare && second->form != Term::Form::bare) return {};
  if (!first || !second || first->op || second->op || first->outer || second->outer || *first == *second) return {};
  return Having{{.op = plan::Operator::difference, .operands = {*first, *second}}, {{{comparator, {{Decimal{0}}}}}}};
}

Produced growth(const Matched& m) {
  const std::string_view kind = m.value(0);
  return Comparison{.way = enum_named<Comparator>(kind), .op = enum_named<plan::Operator>(kind), .is_growth = true};
}

Produced moving_average(const Matched& m, std::size_t number, std::size_t grain) {
  const auto buckets = as_rank(m.at<Number>(number));
  return buckets ? Window{WindowKind::moving_average, buckets, m.meaning<Grain>(grain)} : Produced();
}

const Rule rules[] = {
    {"weight above the average", "Attribute copula? comparator aggregate Attribute?", above_figure},
    {"weight above the highest toll", "Attribute copula? comparator peak Attribute", above_figure},
    {"a higher weight than average", "comparative Attribute than aggregate Attribute?", more_than_figure},
    {"a higher weight than the highest toll", "comparative Attribute than peak Attribute", more_than_figure},
    {"heavier than average", "Scale than aggregate Attribute?", heavier_than_figure},
    {"above-average weight", "comparator hyphen? aggregate Attribute",
     [](const Matched& m) { return against_figure(m, m.at<Attribute>(3), m.meaning<Comparator>(0), 2); }},
    {"weight greater than", "Attribute copula? comparator",
     [](const Matched& m) { return against_rows(m.at<Attribute>(0), m.meaning<Comparator>(2)); }},
    {"weight greater than that of", "Attribute copula? comparative than",
     [](const Matched& m) { return against_rows(m.at<Attribute>(0), m.meaning<Comparator>(2)); }},
    {"a greater weight than", "comparative Attribute than",
     [](const Matched& m) { return against_rows(m.at<Attribute>(1), m.meaning<Comparator>(0)); }},
    {"heavier than", "Scale than",
     [](const Matched& m) {
       return m.at<Scale>(0).degree == Scale::Degree::comparative
                  ? against_rows({m.at<Scale>(0).field}, way_of(m.at<Scale>(0)))
                  : Produced();
     }},
    {"the same colour as", "same Attribute as",
     [](const Matched& m) -> Produced {
       return Benchmark{m.at<Attribute>(1), Comparator::equal, {}, m.at<Attribute>(1).field};
     }},
    {"the average pilot is older than 40", "aggregate Subject be? Predicate",
     [](const Matched& m) -> Produced {
       const auto* test = std::get_if<plan::Compare>(&m.at<Predicate>(3).condition.node);
       const catalog::Field* field = test == nullptr ? nullptr : &m.context.model.field(test->field.id);
       if (field == nullptr || m.meaning<Function>(0) != Function::mean ||
           field->entity != m.at<Subject>(1).entity->id || !is_plain(m.at<Subject>(1)))
         return {};
       return Having{term_of(Function::mean, {field}), {{{test->comparator, {{std::get<Decimal>(test->value)}}}}}};
     }},
    {"built before", "Attribute bound",
     [](const Matched& m) {
       const bool fits = (m.value(1) == "before" || m.value(1) == "after");
       return fits ? against_rows(m.at<Attribute>(0), m.value(1) == "before" ? Comparator::less : Comparator::greater)
                   : Produced();
     }},

    {"more vans than ships", "comparative Measure than Measure",
     [](const Matched& m) { return exceeds(m.at<Measure>(1), m.meaning<Comparator>(0), m.at<Measure>(3)); }},
    {"total fare exceeds total cost", "Measure copula? comparator Measure",
     [](const Matched& m) {
       const bool counts = m.at<Measure>(3).terms[0].form == Term::Form::bare_subject ||
                           m.at<Measure>(0).terms[0].form == Term::Form::bare_subject;
       return counts ? Produced() : exceeds(m.at<Measure>(0), m.meaning<Comparator>(2), m.at<Measure>(3));
     }},

    {"versus Oslo", "versus Predicate", [](const Matched& m) { return against(m.at<Predicate>(1)); }},
    {"(compare) with Oslo", "alongside Predicate",
     [](const Matched& m) -> Produced {
       return is_side(m.at<Predicate>(1)) ? Comparison{.base = m.at<Predicate>(1), .is_course = true} : Produced();
     }},
    {"(compare) with the year before", "alongside earlier",
     [](const Matched& m) -> Produced { return Comparison{.lag = m.meaning<Grain>(1), .is_course = true}; }},
    {"(grew) over 2020", "spanning Period",
     [](const Matched& m) -> Produced {
       const Predicate base = at_event_time(m.at<Period>(1), Predicate::Form::simple);
       return is_side(base) ? Comparison{.base = base, .is_course = true} : Produced();
     }},
    {"than in Oslo", "than Predicate", [](const Matched& m) { return against(m.at<Predicate>(1)); }},
    {"than red vans", "than Subject", [](const Matched& m) { return against(m.at<Subject>(1).scope); }},
    {"versus red vans", "versus preposition? Subject",
     [](const Matched& m) { return against(m.at<Subject>(2).scope); }},
    {"ahead of last week", "ahead Predicate",
     [](const Matched& m) { return against(m.at<Predicate>(1), m.meaning<Comparator>(0)); }},
    {"new versus old", "Values versus Values",
     [](const Matched& m) -> Produced {
       const auto side = [&](std::size_t at) {
         return Predicate{{plan::InSet{{m.at<Values>(at).field->id}, m.at<Values>(at).values}}};
       };
       return m.at<Values>(0).field == m.at<Values>(2).field ? Comparison{side(0), side(2)} : Produced();
     }},
    {"versus the year before", "versus earlier",
     [](const Matched& m) -> Produced { return Comparison{.lag = m.meaning<Grain>(1)}; }},
    {"than the year before", "than preposition? earlier",
     [](const Matched& m) -> Produced { return Comparison{.lag = m.meaning<Grain>(2)}; }},
    {"from the year before", "from earlier",
     [](const Matched& m) -> Produced { return Comparison{.lag = m.meaning<Grain>(1), .is_course = true}; }},
    {"ahead of the year before", "ahead earlier",
     [](const Matched& m) -> Produced {
       return Comparison{.lag = m.meaning<Grain>(1), .way = m.meaning<Comparator>(0)};
     }},
    {"from 2020 to 2021", "from Period to Period",
     [](const Matched& m) -> Produced {
       const Comparison course{.subject = at_event_time(m.at<Period>(3), Predicate::Form::simple),
                               .base = at_event_time(m.at<Period>(1), Predicate::Form::simple),
                               .is_course = true};
       return is_side(*course.subject) && is_side(*course.base) ? course : Produced();
     }},
    {"between 2020 and 2021", "between Predicate and Predicate",
     [](const Matched& m) -> Produced {
       const bool are_periods = std::holds_alternative<plan::InPeriod>(m.at<Predicate>(1).condition.node);
       const Comparison course{.subject = m.at<Predicate>(are_periods ? 3 : 1),
                               .base = m.at<Predicate>(are_periods ? 1 : 3),
                               .is_course = true};
       return is_side(*course.subject) && is_side(*course.base) ? course : Produced();
     }},
    {"difference in", "difference_in",
     [](const Matched&) -> Produced { return Comparison{.op = plan::Operator::difference}; }},
    {"higher", "comparative", [](const Matched& m) -> Produced { return Comparison{.way = m.meaning<Comparator>(0)}; }},
    {"growth", "growth", growth},
    {"grew the most", "most",
     [](const Matched& m) -> Produced {
       return Comparison{.is_course = true, .extreme = m.meaning<plan::Direction>(0)};
     }},
    {"the largest (increase)", "extreme",
     [](const Matched& m) -> Produced {
       return Comparison{.is_course = true, .extreme = m.meaning<plan::Direction>(0)};
     }},
    {"fastest", "fastest",
     [](const Matched& m) -> Produced {
       return Comparison{.op = plan::Operator::change, .is_course = true, .extreme = m.meaning<plan::Direction>(0)};
     }},
    {"in percent", "in_terms",
     [](const Matched& m) -> Produced { return Comparison{.op = m.meaning<plan::Operator>(0), .is_course = true}; }},
    {"year on year", "lag",
     [](const Matched& m) -> Produced { return Comparison{.lag = m.meaning<Grain>(0), .is_growth = true}; }},
    {"both years", "both_periods", [](const Matched&) -> Produced { return Comparison{.is_course = true}; }},

    {"share of", "share of_total?", [](const Matched&) -> Produced { return Window{WindowKind::share}; }},
    {"insured rate", "Predicate rate",
     [](const Matched& m) -> Produced {
       return m.at<Predicate>(0).form == Predicate::Form::bare && is_side(m.at<Predicate>(0)) &&
                      std::holds_alternative<plan::InSet>(m.at<Predicate>(0).condition.node)
                  ? Window{.kind = WindowKind::share, .part = m.at<Predicate>(0)}
                  : Produced();
     }},
    {"cumulative", "running", [](const Matched&) -> Produced { return Window{WindowKind::running_total}; }},
    {"3-month moving average", "Number hyphen? grain moving", [](const Matched& m) { return moving_average(m, 0, 2); }},
    {"rolling 3-month average", "rolling Number hyphen? grain aggregate",
     [](const Matched& m) { return m.meaning<Function>(4) == Function::mean ? moving_average(m, 1, 3) : Produced(); }},
};

}  // namespace

std::span<const Rule> comparison_rules() { return rules; }

}  // namespace crossfoot::language
