// Dates as people write them: "2025-03-04", "3/4/25 2:15 PM", "04.03.2025", "Mar 4, 2025", "4-Mar-25", "March 2025".
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/date.h"
#include "ingest/number_cell.h"

namespace crossfoot::ingest {

struct DateCell {
  Readings<Timestamp> readings;  // the clock time as written; a month is its first day
  std::int64_t offset = 0;       // ahead of UTC, in microseconds
  bool whole_month = false;
};

// The cell must be trimmed.
std::optional<DateCell> read_date(std::string_view cell);

// Ways of writing a date as one number.
enum class DateCode { spreadsheet_serial, year_month_day, unix_seconds, unix_milliseconds };

// Empty unless the number, read that way, is a date that business data could have.
std::optional<Timestamp> decode_date(DateCode code, double number);
// The days since 30 Dec 1899, as spreadsheets store them, to the second.
Timestamp from_serial(double days);

}  // namespace crossfoot::ingest
