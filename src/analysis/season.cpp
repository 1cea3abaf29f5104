#include "analysis/season.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/enums.h"
#include "core/text.h"

namespace crossfoot::analysis {
namespace {

std::size_t known_figures(const Series& series) {
  return std::ranges::count_if(series.figures, [](double figure) { return std::isfinite(figure); });
}

}  // namespace

std::size_t buckets_a_year(Grain grain) { return std::array{364U, 52U, 12U, 4U, 1U}[std::to_underlying(grain)]; }
std::size_t least_history(Grain grain) { return std::array{28U, 12U, 12U, 8U, 6U}[std::to_underlying(grain)]; }

Result<> check_history(const Series& series, std::size_t needed, std::string_view purpose) {
  const std::size_t known = known_figures(series);
  if (known >= needed) return {};
  const auto span = [&](std::size_t count) { return counted(static_cast<std::int64_t>(count), name_of(series.grain)); };
  return fail(ErrorCode::unsupported,
              fmt("{} takes {} of history, and the data has {}.", purpose, span(needed), span(known)));
}

std::string Calendar::allowed_for() const {
  Strings words{"trend"};
  if (grain == Grain::day) words.emplace_back("weekday");
  if (has_season) words.emplace_back("season");
  return listed(words);
}

Calendar calendar_of(const Series& series, std::size_t buckets) {
  const Grain grain = series.grain;
  // What has happened only once cannot be told from an event.
  const std::size_t year = buckets_a_year(grain);
  const bool has_season = year > 1 && series.figures.size() >= 2 * year && known_figures(series) > year;
  Calendar calendar{grain, has_season, std::vector<Parts>(buckets)};
  const Civil first = series.first.civil();
  for (int at = 0; Parts& shares : calendar.shares) {
    const Date start = series.first.plus(at++, grain);
    shares[part::level] = shares[part::echo] = 1;
    if (grain == Grain::day) shares[part::weekdays + start.weekday() - 1] = 1;
    const int days = grain == Grain::week ? 7 : 1;
    for (int day = 0; day < days && (has_season || grain <= Grain::week); ++day) {
      const Civil date = Date{start.days + day}.civil();
      const std::size_t months_in = 12 * (date.year - first.year) + date.month - first.month;
      if (has_season) shares[part::months + date.month - 1] += 1.0 / days;
      // Without a season, its parts stand for a lasting step at the start of each month.
      for (std::size_t i = part::months; !has_season && i < std::min(part::months + months_in, part::count); ++i)
        shares[i] += 1.0 / days;
    }
    if (!has_season || grain > Grain::week) continue;
    const double turn = 2 * std::numbers::pi * start.days / 365.2425;
    for (int waves = 1; part::waves + 2UZ * waves <= part::count; ++waves) {
      // Short waves are expected to be smaller.
      shares[part::waves + 2UZ * waves - 2] = std::sin(waves * turn) / waves;
      shares[part::waves + 2UZ * waves - 1] = std::cos(waves * turn) / waves;
    }
  }
  return calendar;
}

}  // namespace crossfoot::analysis
