// Headings that name a period: "2024", "Jan", "Mar-25", "Q1 2025", "Sales 2024".
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/date.h"

namespace crossfoot::ingest {

struct PeriodHeading {
  Grain grain;
  std::optional<int> year;
  int month = 1;  // its first
  int day = 1;
  std::string subject;  // the other words
};

// A period and nothing else.
std::optional<PeriodHeading> read_period_heading(std::string_view heading);
// A period before or after other words, or alone.
std::optional<PeriodHeading> find_period_heading(std::string_view heading);

}  // namespace crossfoot::ingest
