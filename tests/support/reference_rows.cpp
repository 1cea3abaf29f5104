#include "support/reference_rows.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace crossfoot::test {

using namespace plan;

int order_of(double a, double b) { return std::abs(a - b) <= 1e-11 * std::max(1.0, std::abs(a)) ? 0 : a < b ? -1 : 1; }

int order_of(const Value& a, const Value& b) {
  const auto left = as_double(a);
  const auto right = as_double(b);
  return left && right ? order_of(*left, *right) : a < b ? -1 : b < a ? 1 : 0;
}

bool satisfies(const Value& value, Comparator comparator, const Value& bound) {
  if (is_null(value) || is_null(bound)) return false;
  const int order = order_of(value, bound);
  return std::array{order < 0, order <= 0, order == 0, order >= 0, order > 0}.at(static_cast<std::size_t>(comparator));
}

std::vector<Condition> parts_of(const Condition& condition) {
  const auto* all = std::get_if<AllOf>(&condition.node);
  if (all == nullptr) return {condition};
  std::vector<Condition> parts;
  for (const Condition& part : all->parts) parts.append_range(parts_of(part));
  return parts;
}

const Rows::Positions& Rows::parents(const std::string& table, const std::string& wanted, const std::string& via) {
  const auto [known, is_new] = parents_.try_emplace(table + " " + wanted + " " + via);
  Positions& positions = known->second;
  if (!is_new) return positions;
  for (std::size_t row = 0; row < count(table); ++row) positions.emplace_back(row);
  const auto chain = World::chain_for(table, wanted, via).value();
  for (const Link& link : chain) {
    const Row& pointers = column(link.from);
    const Row& keys = column(link.to);
    for (auto& position : positions) {
      const auto found = position ? std::ranges::find(keys, pointers[*position]) : keys.end();
      position = found == keys.end() ? std::nullopt : std::optional<std::size_t>(found - keys.begin());
    }
  }
  return positions;
}

const Row& Rows::column(const std::string& field) {
  if (!columns_.contains(field)) define(field, work_out(field));
  return columns_.at(field);
}

Row Rows::work_out(const std::string& field) {
  const Subject own{table_of(field)};
  const ReferenceCalendar& calendar = world.calendar;
  Row made(count(own.table));
  const auto from_both = [&](const std::string& left, const std::string& right, const auto& make) {
    std::ranges::transform(
        values(own, {left}), values(own, {right}), made.begin(),
        [&](const Value& a, const Value& b) { return is_null(a) || is_null(b) ? Value() : make(a, b); });
  };
  if (field == "products.band") {
    std::ranges::transform(column("products.price"), made.begin(), [](const Value& price) {
      return std::string(as_double(price) >= 40 ? "Dear" : as_double(price) >= 5 ? "Fair" : "Cheap");
    });
  } else if (field == "lines.worth") {
    from_both("lines.quantity", "products.price", [](const Value& quantity, const Value& price) -> Value {
      return Decimal{as_count(quantity) * std::get<Decimal>(price).units, std::get<Decimal>(price).scale};
    });
  } else if (field == "refunds.wait") {
    from_both("orders.order_date", "refunds.refund_date", [&](const Value& ordered, const Value& refunded) {
      return whole(calendar.day_of(refunded) - calendar.day_of(ordered));
    });
  } else if (field == "orders.size") {
    for (std::size_t row = 0; row < made.size(); ++row)
      made[row] = whole(std::ranges::count(parents("lines", "orders"), std::optional(row)));
  } else if (field == "buyers.cohort") {
    const Row months = labels({"orders"}, {{"orders.order_date"}, ByGrain{Grain::month}});
    const Positions& buyers = parents("orders", "buyers");
    for (std::size_t order = 0; order < months.size(); ++order) {
      if (!buyers[order] || is_null(months[order])) continue;
      if (Value& first = made[*buyers[order]]; is_null(first) || months[order] < first) first = months[order];
    }
  } else {
    std::ranges::transform(world.tables.at(own.table), made.begin(), [&](const Record& row) { return row.at(field); });
    if (field == "buyers.tier") std::ranges::replace(made, Value("Oro"), Value("Gold"));
  }
  return made;
}

Row Rows::values(const Subject& subject, const FieldRef& ref) {
  const auto [id, via] = subject.meant(ref);
  const Row& own = column(id);
  Row found;
  for (const auto& position : parents(subject.table, table_of(id), via))
    found.push_back(position ? own[*position] : Value());
  return found;
}

std::vector<bool> Rows::meet(const Subject& subject, const Condition& condition) {
  using Flags = std::vector<bool>;
  const auto joined = [&](const std::vector<Condition>& parts, bool unless_one_differs) {
    Flags flags(count(subject.table), unless_one_differs);
    for (const Condition& part : parts) {
      const Flags met = meet(subject, part);
      for (std::size_t row = 0; row < flags.size(); ++row) {
        if (met[row] != unless_one_differs) flags[row] = met[row];
      }
    }
    return flags;
  };
  const auto present_and = [&](const FieldRef& field, const auto& test) {
    Flags flags;
    for (const Value& value : values(subject, field)) flags.push_back(!is_null(value) && test(value));
    return flags;
  };
  const auto compared = [&](const FieldRef& field, Comparator comparator, const Row& bounds) {
    return present_and(field, [&](const Value& value) {
      return std::ranges::any_of(bounds, [&](const Value& bound) { return satisfies(value, comparator, bound); });
    });
  };
  const auto first_cells = [&](const std::string& call) {
    Row cells;
    for (const Row& row : earlier_calls.at(call)) cells.push_back(row.front());
    return cells;
  };
  const auto flipped = [](Flags flags) {
    flags.flip();
    return flags;
  };
  return match(
      condition.node, [&](const AllOf& all) { return joined(all.parts, true); },
      [&](const AnyOf& any) { return joined(any.parts, false); },
      [&](const Not& negation) { return flipped(meet(subject, *negation.part)); },
      [&](const IsMissing& test) { return flipped(present_and(test.field, [](const Value&) { return true; })); },
      [&](const Compare& test) { return compared(test.field, test.comparator, {test.value}); },
      [&](const InSet& set) { return compared(set.field, Comparator::equal, set.values); },
      [&](const CompareToCall& test) { return compared(test.field, test.comparator, first_cells(test.call)); },
      [&](const InCall& test) { return compared(test.field, Comparator::equal, first_cells(test.call)); },
      [&](const InPeriod& period) {
        return present_and(period.field,
                           [&](const Value& time) { return days_of(period).holds(world.calendar.day_of(time)); });
      },
      [&](const TextMatch& test) {
        return present_and(test.field, [&, part = lowercase(test.text)](const Value& cell) {
          const std::string text = lowercase(to_text(cell));
          return std::array{text.contains(part), text.starts_with(part), text.ends_with(part)}.at(
              static_cast<std::size_t>(test.test));
        });
      },
      [&](const HasRelated& related) {
        const Flags met = meet({related.rows}, *related.where);
        const Positions& owners = parents(related.rows, related.owner);
        Flags has(count(related.owner));
        for (std::size_t row = 0; row < met.size(); ++row) {
          if (met[row] && owners[row]) has[*owners[row]] = true;
        }
        Flags flags;
        for (const auto& owner : parents(subject.table, related.owner)) flags.push_back(owner && has[*owner]);
        return flags;
      });
}

Row Rows::labels(const Subject& subject, const Breakdown& breakdown) {
  const ReferenceCalendar& calendar = world.calendar;
  Row found = values(subject, breakdown.field);
  for (Value& value : found) {
    if (is_null(value)) continue;
    value = match(
        breakdown.by, [&](const ByValue&) { return value; },
        [&](const ByGrain& by) { return Value(Date{calendar.bucket_of(calendar.day_of(value), by).first}); },
        [&](const ByPart& by) { return whole(calendar.part_of(value, by.part)); },
        [&](const ByBin& by) {
          const auto& width = std::get<Decimal>(by.width);
          const auto steps = static_cast<std::int64_t>(std::floor(*as_double(value) / width.to_double() + 1e-9));
          return Value(Decimal{steps * width.units, width.scale});
        });
  }
  return found;
}

Days Rows::range_of(const std::string& field) {
  Days range = no_days;
  for (const Value& time : column(field)) {
    if (is_null(time)) continue;
    const int day = world.calendar.day_of(time);
    range = {std::min(range.first, day), std::max(range.last, day)};
  }
  return range;
}

}  // namespace crossfoot::test
