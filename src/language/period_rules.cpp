// Ranges, bounds and lists of periods. A range takes in the whole of its last period.
#include "language/rule.h"

namespace crossfoot::language {
namespace {

bool is_closed(const Period& period) {
  return period.stretches.size() == 1 && period.stretches[0].from && period.stretches[0].until;
}

// In "March to June 2025", March takes its year from June: it is the last one before it.
bool fit_together(const Period& first, const Period& second) {
  const Date start = *first.stretches[0].from;
  const Date next = *second.stretches[0].from;
  return (!first.year_guessed && !second.year_guessed) || (start <= next && next < start.plus(1, Grain::year));
}

Produced range(const Period& first, const Period& last) {
  if (!is_closed(first) || !is_closed(last) || !fit_together(first, last) ||
      first.stretches[0].from >= last.stretches[0].until)
    return {};
  return Period{{{first.stretches[0].from, last.stretches[0].until}}, first.year_guessed && last.year_guessed};
}

Produced list(const Matched& m) {
  Period all = m.at<Period>(0);
  const auto& rest = m.at<Period>(2);
  if (!is_closed(all) || !rest.stretches[0].from || !rest.stretches[0].until || !fit_together(all, rest)) return {};
  all.stretches.append_range(rest.stretches);
  all.year_guessed &= rest.year_guessed;
  all.bare_number = false;
  return all;
}

Produced bounded(const Period& period, std::string_view bound) {
  if (!is_closed(period)) return {};
  const auto [from, until] = period.stretches[0];
  const Period::Stretch open = bound == "before"  ? Period::Stretch{{}, from}
                               : bound == "until" ? Period::Stretch{{}, until}
                                                  : Period::Stretch{bound == "since" ? from : until, {}};
  return Period{{open}, period.year_guessed};
}

const Rule rules[] = {
    {"from March to June", "from? Period to Period",
     [](const Matched& m) { return range(m.at<Period>(1), m.at<Period>(3)); }},
    {"between 2019 and 2021", "between Period and Period",
     [](const Matched& m) { return range(m.at<Period>(1), m.at<Period>(3)); }},
    {"since May 2020", "bound Period", [](const Matched& m) { return bounded(m.at<Period>(1), m.value(0)); }},
    {"from 2020 onwards", "from? Period onwards", [](const Matched& m) { return bounded(m.at<Period>(1), "since"); }},
    {"2020 or earlier", "Period backwards", [](const Matched& m) { return bounded(m.at<Period>(0), "until"); }},
    {"2019 and 2021", "Period and Period", list},
    {"2019 or 2021", "Period or Period", list},
};

}  // namespace

std::span<const Rule> period_rules() { return rules; }

}  // namespace crossfoot::language
