#include "ingest/column_tally.h"

#include <algorithm>
#include <cmath>

#include "ingest/vocabulary.h"

namespace crossfoot::ingest {

void Examples::add(Place place, std::string_view cell) {
  ++count;
  if (first.size() < most) first.emplace_back(place, cell);
}

void Examples::add(const Examples& more) {
  count += more.count;
  first.append_range(more.first);
  std::ranges::sort(first);
  first.resize(std::min(first.size(), most));
}

std::optional<bool> read_boolean(std::string_view cell) {
  if (cell == "true" || cell == "TRUE" || cell == "True") return true;
  if (cell == "false" || cell == "FALSE" || cell == "False") return false;
  return std::nullopt;
}

void ColumnTally::add_number(const NumberCell& number, std::string_view cell, Place place) {
  decimal_mark.add(number.readings, place, cell);
  like_codes += number.like_code ? 1 : 0;
  const double usual = number.readings.under({}).to_double();
  if (number.mark == "%") {
    percentages.add(place, cell);
  } else if (usual != 0) {
    other_numbers.add(place, cell);
  }
  if (!number.mark.empty() && number.mark != "%") ++(number.is_currency ? currencies : units)[std::string(number.mark)];
  for (std::size_t i = 0; i < sum.size(); ++i) {
    const Decimal& reading = number.readings.under(static_cast<Convention>(i));
    const double value = number.readings.differ() ? reading.to_double() : usual;
    if (reading.scale > scale.at(i)) scale.at(i) = std::max(scale.at(i), reading.without_trailing_zeros().scale);
    largest.at(i) = std::max(largest.at(i), std::abs(value));
    sum.at(i) += value;
  }
  for (std::size_t code = 0; is_named_as_date && code < date_codes.size(); ++code) {
    const auto moment = decode_date(static_cast<DateCode>(code), usual);
    date_codes.at(code) += moment ? 1 : 0;
    codes_have_clock |= moment && moment->micros % micros_per_day != 0;
  }
}

void ColumnTally::add_month(Civil month, std::string_view cell) {
  ++whole_months;
  year_spans += is_digit(cell[3]) && (month.year + 1) % 100 == month.month ? 1 : 0;
  if (cell.size() == 6 && !is_digit(cell[0])) short_years.insert(month.year), short_year_months.insert(month.month);
}

void ColumnTally::add(std::string_view cell, Place place) {
  if (const std::string_view bare = trim(cell); bare.size() != cell.size()) cell = bare, ++padded;
  if (cell.empty()) return;
  if (const auto number = read_number(cell)) {
    ++filled;
    add_number(*number, cell, place);
    return not_dates.add(place, cell);
  }
  if (is_missing_mark(cell)) return;
  ++filled;
  not_numbers.add(place, cell);
  if (const auto date = read_date(cell)) {
    date_order.add(date->readings, place, cell);
    has_clock |= date->readings.under({}).micros % micros_per_day != 0;
    has_offset |= date->offset != 0;
    if (date->whole_month) add_month(date->readings.under({}).date().civil(), cell);
    return;
  }
  not_dates.add(place, cell);
  booleans += read_boolean(cell) ? 1 : 0;
  sheet_errors += cell.size() > 3 && cell[0] == '#' && is_upper(cell[1]) &&
                          (cell.ends_with('!') || cell.ends_with('?') || cell == "#UNCALCULATED")
                      ? 1
                      : 0;
}

}  // namespace crossfoot::ingest
