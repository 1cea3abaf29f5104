// Where each bucket stands in the week and the year, and how much history it takes to know what that does.
#pragma once

#include <array>

#include "analysis/series.h"

namespace crossfoot::analysis {

// The parts whose sum is a figure. `echo` is noise that lingers. Months step, and the waves of the year are smooth.
namespace part {
constexpr std::size_t level = 0, slope = 1, echo = 2, weekdays = 3, months = 10, waves = 22, count = 36;
}
using Parts = std::array<double, part::count>;

struct Calendar {
  Grain grain = Grain::day;
  bool has_season = false;
  std::vector<Parts> shares;  // how much of each part is in each bucket

  [[nodiscard]] std::string allowed_for() const;
};

// For `buckets` buckets from the start of the series, which may run past its end.
Calendar calendar_of(const Series& series, std::size_t buckets);

// In whole weeks for days, so that a year ago is the same weekday.
std::size_t buckets_a_year(Grain grain);
std::size_t least_history(Grain grain);
// `purpose` starts the sentence that declines: "Telling what is unusual".
Result<> check_history(const Series& series, std::size_t needed, std::string_view purpose);

}  // namespace crossfoot::analysis
