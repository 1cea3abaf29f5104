#include "plan/columns.h"

#include <algorithm>
#include <utility>

#include "core/enums.h"
#include "plan/binding.h"
#include "plan/walk.h"

namespace crossfoot::plan {
namespace {

using catalog::Field;
using catalog::Model;

std::string ordinal(std::int64_t number) {
  constexpr auto endings = std::to_array<std::string_view>({"th", "st", "nd", "rd"});
  return fmt("{}{}", number, endings.at(number % 10 > 3 || number / 10 == 1 ? 0 : number % 10));
}

std::string filter_mark(const Condition& where) {
  const auto* period = std::get_if<InPeriod>(&where.node);
  for (const Grain grain : {Grain::day, Grain::month, Grain::quarter, Grain::year}) {
    if (period != nullptr && period->from && period->from->start_of(grain) == *period->from &&
        period->from->plus(1, grain) == period->until)
      return fmt(" ({})", period->from->spoken(grain));
  }
  if (period != nullptr && period->from && period->until)
    return fmt(" ({} to {})", period->from->spoken(), period->until->plus(-1, Grain::day).spoken());
  const auto* set = std::get_if<InSet>(&where.node);
  const auto is_year = [](const Value& value) { return as_double(value) >= 1800.0 && as_double(value) <= 2200.0; };
  const bool has_one_label = set != nullptr && set->values.size() == 1 &&
                             (std::holds_alternative<std::string>(set->values[0]) || is_year(set->values[0]));
  return is_always(where) ? "" : fmt(" ({})", has_one_label ? to_text(set->values[0]) : "filtered");
}

// Of a field, a metric or another column.
void take_format(Column& column, const auto& source) {
  column.unit = source.unit;
  column.currency_sign = source.currency_sign;
  column.unit_name = source.unit_name;
  column.decimals = source.decimals;
}

Column figures_named(std::string name, catalog::Unit unit = catalog::Unit::none) {
  return {.name = std::move(name), .is_measure = true, .unit = unit, .is_quantity = true};
}

// "Share of trips", for that of their number.
Column share_column(std::string_view of) {
  constexpr std::string_view counting = "number of ";
  return figures_named(fmt("share of {}", of.substr(of.starts_with(counting) ? counting.size() : 0)),
                       catalog::Unit::percent);
}

Column aggregate_column(const Aggregate& aggregate, const Model& model) {
  const std::string words = function_words(aggregate);
  const std::string filtered = filter_mark(aggregate.where);
  Column column{.is_measure = true, .is_quantity = true};
  if (!aggregate.field) {
    column.name = fmt("{} {}{}", words, plural(model.entity(aggregate.entity).name), filtered);
    column.quantity = aggregate.entity;
    return column;
  }
  const Field& field = *bind_field(model, aggregate.entity, *aggregate.field)->field;
  const bool says_it = aggregate.function == Function::sum && field.name.starts_with(words);
  column.name =
      fmt("{}{}{}{}", says_it ? "" : words + " ", field.name, is_count(aggregate.function) ? " values" : "", filtered);
  if (is_count(aggregate.function)) column.quantity = "values of " + field.id;
  if (is_count(aggregate.function) || aggregate.function == Function::variance) return column;
  take_format(column, field);
  column.quantity = field.id;
  column.is_quantity = field.role != catalog::Role::time && field.role != catalog::Role::identifier;
  return column;
}

Column breakdown_column(const Breakdown& breakdown, const Call& call, const Model& model) {
  if (const auto* by = std::get_if<ByGrain>(&breakdown.by))
    return {.name = fmt("{}{}", by->fiscal ? "fiscal " : "", name_of(by->grain)),
            .grain = by->grain,
            .fiscal = by->fiscal ? &model.calendar : nullptr};
  if (const auto* by = std::get_if<ByPart>(&breakdown.by)) return {.name = part_words(by->part), .part = by->part};
  const Field& field = field_of(model, call, breakdown.field);
  const auto is_namesake = [&](const Breakdown& other) {
    return other.field != breakdown.field && field_of(model, call, other.field).name == field.name;
  };
  Column column{
      .name = field.name, .unit = field.unit, .currency_sign = field.currency_sign, .is_quantity = field.is_measure()};
  if (const auto* by = std::get_if<ByBin>(&breakdown.by)) column.bin_width = std::get<Decimal>(by->width);
  if (!breakdown.field.via.empty()) {
    const std::string& role = model.join(breakdown.field.via).role;
    column.name =
        role.empty() ? column.name + " via " + model.field(breakdown.field.via).name : role + " " + column.name;
  } else if (field.name == "id" || field.name == "name" || std::ranges::any_of(call.breakdowns, is_namesake)) {
    column.name = model.entity(field.entity).name + " " + column.name;
  }
  return column;
}

// Whether the first is the second with a further filter.
bool is_part_of(Measure part, const Measure& whole) {
  return part.node.index() == whole.node.index() && match(part.node, [&]<class Node>(Node& node) {
           if constexpr (requires { node.where; }) {
             const Node& all = std::get<Node>(whole.node);
             const Condition narrower = std::exchange(node.where, all.where);
             const auto is_kept = [&](const Condition& test) {
               return std::ranges::contains(conjuncts(narrower), test);
             };
             return node == all && narrower != all.where && std::ranges::all_of(conjuncts(all.where), is_kept);
           }
           return false;
         });
}

class MeasureColumns {
 public:
  explicit MeasureColumns(const Model& model) : model_(model) {}

  [[nodiscard]] Column of(const Measure& measure) const {
    return match(
        measure.node, [&](const Aggregate& aggregate) { return aggregate_column(aggregate, model_); },
        [&](const Metric& use) {
          Column column = figures_named(model_.find_metric(use.id)->name + filter_mark(use.where));
          take_format(column, *model_.find_metric(use.id));
          column.quantity = use.id;
          return column;
        },
        [&](const Arithmetic& arithmetic) { return of_two(arithmetic); },
        [&](const Windowed& window) { return of_window(window); },
        [&](const Shifted& shifted) {
          Column column = part(*shifted.of);
          column.name += fmt(" {} earlier", length_words(shifted.periods, shifted.grain, shifted.fiscal));
          return column;
        },
        [&](const Nested& nested) { return of_nested(nested); });
  }

 private:
  [[nodiscard]] Column part(const Measure& measure) const {
    Column column = of(measure);
    if (is_measure<Arithmetic>(measure)) column.name = "(" + column.name + ")";
    column.is_quantity = true;
    return column;
  }

  [[nodiscard]] Column of_two(const Arithmetic& arithmetic) const {
    const Column left = part(*arithmetic.left);
    const Column right = part(*arithmetic.right);
    Column column = figures_named(fmt("{} {} {}", left.name, operator_words(arithmetic.op), right.name));
    const auto is_bare = [](const Column& side) { return side.unit == catalog::Unit::none && side.unit_name.empty(); };
    const bool are_alike =
        left.unit == right.unit && left.currency_sign == right.currency_sign && left.unit_name == right.unit_name;
    if (arithmetic.op == Operator::ratio && is_part_of(*arithmetic.left, *arithmetic.right))
      return share_column(left.name);
    if (arithmetic.op == Operator::change) {
      const auto* shifted = std::get_if<Shifted>(&arithmetic.right->node);
      if (shifted != nullptr && shifted->of == arithmetic.left)
        column.name = fmt("{}change in {} from{}", left.unit == catalog::Unit::percent ? "relative " : "", left.name,
                          right.name.substr(left.name.size()));
      column.unit = catalog::Unit::percent;
    } else if (arithmetic.op == Operator::ratio || arithmetic.op == Operator::product
                   ? is_bare(right) && (arithmetic.op == Operator::ratio || left.unit != catalog::Unit::percent)
                   : are_alike) {
      take_format(column, left);
    }
    if (arithmetic.op == Operator::ratio) column.decimals.reset();
    return column;
  }

  [[nodiscard]] Column of_window(const Windowed& window) const {
    Column column = part(*window.of);
    switch (window.kind) {
      case WindowKind::share: return share_column(column.name);
      case WindowKind::rank: return figures_named("rank by " + column.name);
      case WindowKind::growth: return figures_named("growth in " + column.name, catalog::Unit::percent);
      case WindowKind::running_total: column.name.insert(0, "running "); break;
      case WindowKind::moving_average: column.name.insert(0, "moving average of "); break;
    }
    return column;
  }

  [[nodiscard]] Column of_nested(const Nested& nested) const {
    Column column = part(*nested.of);
    Strings per;
    for (const Breakdown& breakdown : nested.per) {
      const Field* field = model_.find_field(breakdown.field.id);
      const bool is_key = field != nullptr && breakdown == Breakdown{{model_.entity(field->entity).key}};
      per.push_back(is_key ? model_.entity(field->entity).name
                           : breakdown_column(breakdown, {.measures = {*nested.of}}, model_).name);
    }
    // Those with no rows would lower an average or a minimum, and are not in it.
    const bool leaves_out_zeros =
        nested.function != Function::sum && nested.function != Function::max && adds_up(*nested.of, model_, true);
    const std::string name =
        fmt("{} {} per {}{}", nested.function == Function::sum ? "sum of" : function_words({nested.function}),
            column.name, listed(per), leaves_out_zeros ? " that has any" : "");
    if (nested.function == Function::count || nested.function == Function::variance) return figures_named(name);
    column.name = name;
    return column;
  }

  const Model& model_;
};

bool splits_currencies(const Breakdown& breakdown, const Call& call, const Model& model) {
  return std::ranges::any_of(terms_of(call, model), [&](const Term& term) {
    return is_in_currencies(model, term) && model.field(term.aggregate.field->id).currency_field == breakdown.field.id;
  });
}

bool adds_up_over(std::size_t position, const Measure& measure, const Call& call, const Model& model) {
  const Breakdown& breakdown = call.breakdowns[position];
  const bool may_lack_groups = call.top || !call.having.empty() || model.viewer.min_group_size > 1;
  if (may_lack_groups || call.shape == Shape::rows || splits_currencies(breakdown, call, model)) return false;
  if (is_window<WindowKind::share>(measure)) {
    const auto& share = std::get<Windowed>(measure.node);
    return !std::ranges::contains(share.per, static_cast<std::int64_t>(position)) &&
           adds_up_over(position, *share.of, call, model);
  }
  const auto is_level = [&](const Term& term) {
    const Field* amount = term.aggregate.field ? model.find_field(term.aggregate.field->id) : nullptr;
    return term.is_level() || (amount != nullptr && amount->is_level);
  };
  const bool carries_over = has_node(measure, is_window<WindowKind::running_total>) ||
                            std::ranges::any_of(terms_of(measure, model), is_level);
  return adds_up(measure, model) && !(carries_over && field_of(model, call, breakdown.field).is_date());
}

}  // namespace

std::vector<Column> columns_of(const Call& call, const Model& model) {
  std::vector<Column> columns;
  for (const Breakdown& breakdown : call.breakdowns) {
    columns.push_back(breakdown_column(breakdown, call, model));
    columns.back().splits_currencies = splits_currencies(breakdown, call, model);
  }
  for (const Measure& measure : call.measures) {
    columns.push_back(MeasureColumns(model).of(measure));
    columns.back().is_rank = is_window<WindowKind::rank>(measure);
    for (std::size_t position = 0; position < call.breakdowns.size(); ++position) {
      if (adds_up_over(position, measure, call, model)) columns.back().adds_up_over.push_back(position);
    }
    if (call.shape == Shape::rows)
      columns.back().name = field_of(model, call, *std::get<Aggregate>(measure.node).field).name;
  }
  if (call.shape == Shape::yes_no) columns.push_back({.name = "answer", .is_measure = true});
  return columns;
}

std::string_view operator_words(Operator op) {
  constexpr auto words =
      std::to_array<std::string_view>({"divided by", "minus", "plus", "multiplied by", "as a change from", "or else"});
  return words.at(static_cast<std::size_t>(op));
}

std::string length_words(std::int64_t count, Grain grain, bool fiscal) {
  return counted(count, fmt("{}{}", fiscal ? "fiscal " : "", name_of(grain)));
}

std::string function_words(const Aggregate& aggregate) {
  switch (aggregate.function) {
    case Function::count: return "number of";
    case Function::count_distinct: return "number of distinct";
    case Function::sum: return "total";
    case Function::mean: return "average";
    case Function::median: return "median";
    case Function::percentile: return ordinal(aggregate.percentile.value_or(0)) + " percentile of";
    case Function::min: return "minimum";
    case Function::max: return "maximum";
    case Function::stddev: return "standard deviation of";
    case Function::variance: return "variance of";
  }
  std::unreachable();
}

std::string part_words(DatePart part) { return replaced(std::string(name_of(part)), "_", " "); }

}  // namespace crossfoot::plan
