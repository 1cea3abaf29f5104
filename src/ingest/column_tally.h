// Counts, for one column, how many of its cells can be read in each way.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/date_cell.h"

namespace crossfoot::ingest {

// Where a row is: the Nth line or row of a part.
struct Place {
  std::size_t part = 0;
  std::int64_t nth = 0;
  auto operator<=>(const Place&) const = default;
};

// A count, with the first few cells counted.
struct Examples {
  static constexpr std::size_t most = 5;
  std::int64_t count = 0;
  std::vector<std::pair<Place, std::string>> first;

  void add(Place place, std::string_view cell);
  void add(const Examples& more);
};

// The evidence for a decimal mark, or for an order of day and month.
struct ConventionVotes {
  std::array<std::int64_t, 2> only{};  // cells that allow no other
  Examples two_way;                    // cells that mean something else under each

  void add(const auto& readings, Place place, std::string_view cell) {
    if (readings.differ()) two_way.add(place, cell);
    if (!readings.fits(Convention::comma_or_day_first)) ++only[0];
    if (!readings.fits(Convention::point_or_month_first)) ++only[1];
  }
};

struct ColumnTally {
  std::int64_t filled = 0;  // neither empty nor a mark for a missing value
  std::int64_t padded = 0;
  std::int64_t booleans = 0;
  std::int64_t sheet_errors = 0;  // "#DIV/0!": no number, but no sign that the column is text

  Examples not_numbers;
  Examples percentages;
  Examples other_numbers;  // besides 0
  ConventionVotes decimal_mark;
  std::int64_t like_codes = 0;
  std::map<std::string, std::int64_t, std::less<>> currencies;
  std::map<std::string, std::int64_t, std::less<>> units;
  std::array<int, 2> scale{};  // these three by convention
  std::array<double, 2> largest{};
  std::array<double, 2> sum{};
  std::array<std::int64_t, 4> date_codes{};  // by DateCode
  bool codes_have_clock = false;

  Examples not_dates;
  ConventionVotes date_order;
  std::int64_t whole_months = 0;
  std::int64_t year_spans = 0;  // "2009-10", which is also a month
  std::set<int> short_years;    // of "Jan-15", which may be a day with no year
  std::set<int> short_year_months;
  bool has_clock = false;
  bool has_offset = false;

  bool is_named_as_date = false;

  void add(std::string_view cell, Place place);
  [[nodiscard]] std::int64_t numbers() const { return filled - not_numbers.count; }
  [[nodiscard]] std::int64_t dates() const { return filled - not_dates.count; }

 private:
  void add_month(Civil month, std::string_view cell);
  void add_number(const NumberCell& number, std::string_view cell, Place place);
};

std::optional<bool> read_boolean(std::string_view cell);

}  // namespace crossfoot::ingest
