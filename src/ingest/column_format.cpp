#include "ingest/column_format.h"

#include <algorithm>
#include <cmath>

#include "ingest/vocabulary.h"

namespace crossfoot::ingest {
namespace {

using catalog::Type;

constexpr int max_exact_scale = 9;  // more places than this are the noise of binary fractions
constexpr int exact_digits = 18;

bool are_few(std::int64_t misfits, std::int64_t fitting) {
  return fitting > 0 && (misfits * 10 <= fitting || (misfits <= 2 && misfits * 2 <= fitting));
}

// A convention stands if the cells that need it leave the other's only as stray slips.
std::optional<Convention> shown_by(const std::array<std::int64_t, 2>& only) {
  constexpr std::int64_t to_one = 50;
  if (only[0] > only[1] * to_one) return Convention::point_or_month_first;
  if (only[1] > only[0] * to_one) return Convention::comma_or_day_first;
  return std::nullopt;
}

std::optional<Convention> convention_of(const ConventionVotes& votes, std::optional<Convention> neighbours) {
  if (const auto own = shown_by(votes.only)) return own;
  if (votes.two_way.count == 0) return neighbours.value_or(Convention{});
  return votes.only[0] + votes.only[1] == 0 ? neighbours : std::nullopt;
}

template <class Spell>
catalog::OpenChoice open_choice(std::string_view heading, const ConventionVotes& votes, std::string kind,
                                std::array<const char*, 2> values, Spell spell) {
  const std::string& example = votes.two_way.first.front().second;
  catalog::OpenChoice choice{"", std::move(kind),
                             fmt("The values of \"{}\" can be read in two ways. What does {} mean?", heading, example)};
  for (std::size_t i = 0; i < values.size(); ++i)
    choice.alternatives.push_back({values.at(i), spell(example, static_cast<Convention>(i))});
  return choice;
}

void decide_marks(const ColumnTally& tally, ColumnFormat& format) {
  if (tally.percentages.count > 0) {
    // Beside "12%", a bare 15 could be 15% or 1500%.
    const bool mostly = tally.percentages.count >= tally.other_numbers.count;
    format.misfits.add(mostly ? tally.other_numbers : tally.percentages);
    if (mostly) format.mark = "%", format.changes.emplace_back("percentages are read as fractions");
  }
  if (!format.mark.empty()) return;
  format.is_currency = !tally.currencies.empty();
  format.mixed_currencies = tally.currencies.size() > 1;
  if (tally.currencies.size() == 1) format.mark = tally.currencies.begin()->first;
  if (tally.units.size() == 1) format.mark = tally.units.begin()->first;
  if (!format.mark.empty())
    format.changes.push_back(
        fmt("\"{}\" is read as the {} of its numbers", format.mark, format.is_currency ? "currency" : "unit"));
  if (format.mixed_currencies)
    format.changes.emplace_back("amounts are in several currencies, which get a column of their own");
}

void decide_number(const ColumnTally& tally, std::string_view heading, std::optional<Convention> convention,
                   ColumnFormat& format) {
  format.convention = convention.value_or(Convention{});
  if (!convention) {
    format.open = open_choice(
        heading, tally.decimal_mark, "decimal", {"point", "comma"}, [](std::string_view cell, Convention mark) {
          return fmt("{} (decimal {})", read_number(cell)->readings.under(mark).without_trailing_zeros().to_string(),
                     mark == Convention{} ? "point" : "comma");
        });
  } else if (format.convention == Convention::comma_or_day_first &&
             tally.decimal_mark.only[1] + tally.decimal_mark.two_way.count > 0) {
    format.changes.emplace_back("a comma is the decimal mark");
  }
  const auto which = static_cast<std::size_t>(format.convention);
  format.scale = tally.scale.at(which);
  const bool is_exact =
      format.scale <= max_exact_scale && tally.largest.at(which) < 0.9 * std::pow(10, exact_digits - format.scale);
  format.type = !is_exact ? Type::real : format.scale == 0 ? Type::integer : Type::decimal;
  format.allows_codes = tally.like_codes > 0;
  format.misfits = tally.not_numbers;
  decide_marks(tally, format);
}

void decide_date(const ColumnTally& tally, std::string_view heading, std::optional<Convention> order,
                 ColumnFormat& format) {
  format.type = tally.has_clock || (tally.has_offset && format.offsets_to_utc) ? Type::timestamp : Type::date;
  format.convention = order.value_or(Convention{});
  format.misfits = tally.not_dates;
  const auto words = [](Convention which) { return which == Convention{} ? "month first" : "day first"; };
  if (!order) {
    format.open = open_choice(
        heading, tally.date_order, "dates", {"month-first", "day-first"}, [&](std::string_view cell, Convention which) {
          return fmt("{} ({})", read_date(cell)->readings.under(which).date().spoken(), words(which));
        });
  } else if (tally.date_order.two_way.count + tally.date_order.only[0] + tally.date_order.only[1] > 0) {
    format.changes.push_back(fmt("dates are read {}", words(*order)));
  }
  format.notes_offsets = tally.has_offset;
  if (tally.has_offset) {
    format.changes.emplace_back(format.offsets_to_utc ? "times with an offset are converted to UTC"
                                                      : "times are taken as written, without their offset from UTC");
  }
}

bool decide_date_code(const ColumnTally& tally, ColumnFormat& format) {
  constexpr auto words = std::to_array<std::string_view>(
      {"spreadsheet day numbers", "year, month and day", "Unix time, in UTC", "Unix time in milliseconds, in UTC"});
  const auto* code = std::ranges::find(tally.date_codes, tally.numbers());
  if (code == tally.date_codes.end()) return false;
  format.date_code = static_cast<DateCode>(code - tally.date_codes.begin());
  format.type = tally.codes_have_clock ? Type::timestamp : Type::date;
  format.misfits = tally.not_numbers;
  format.changes.push_back(fmt("numbers are read as dates ({})", words.at(code - tally.date_codes.begin())));
  return true;
}

bool upsets_convention(const auto& readings, const ColumnFormat& format) {
  return !readings.fits(format.convention) || (format.is_convention_assumed && readings.differ());
}

ConvertedCell convert_number(const NumberCell& number, const ColumnFormat& format) {
  const Decimal& reading = number.readings.under(format.convention);
  if (reading.units != 0 && (number.mark == "%") != (format.mark == "%")) return {.surprises = true};
  const bool surprises = (number.like_code && !format.allows_codes) || upsets_convention(number.readings, format) ||
                         (!number.mark.empty() && number.mark != format.mark);
  if (format.type == Type::real) return {reading.to_double(), false, surprises};
  const auto exact = reading.scale == format.scale ? reading : reading.with_scale(format.scale);
  constexpr Int128 limit = power_of_ten(exact_digits);
  if (!exact || (reading.scale > format.scale && *exact != reading) || exact->units >= limit || exact->units <= -limit)
    return {.surprises = true};
  return {*exact, false, surprises};
}

ConvertedCell convert_moment(Timestamp moment, const ColumnFormat& format, bool surprises) {
  if (format.type == Type::timestamp) return {moment, false, surprises};
  return {moment.date(), false, surprises || moment.micros % micros_per_day != 0};
}

}  // namespace

Neighbours neighbours_of(const std::vector<ColumnTally>& tallies, bool may_use_decimal_comma) {
  std::array<std::int64_t, 2> marks{};
  std::array<std::int64_t, 2> orders{};
  for (const ColumnTally& tally : tallies) {
    for (std::size_t i = 0; i < marks.size(); ++i) {
      if (are_few(tally.not_numbers.count, tally.numbers())) marks.at(i) += tally.decimal_mark.only.at(i);
      if (are_few(tally.not_dates.count, tally.dates())) orders.at(i) += tally.date_order.only.at(i);
    }
  }
  const bool point_is_usual = !may_use_decimal_comma && marks[1] == 0;
  return {point_is_usual ? Convention::point_or_month_first : shown_by(marks), shown_by(orders)};
}

ColumnFormat decide_format(const ColumnTally& tally, std::string_view heading, const Neighbours& neighbours,
                           bool offsets_to_utc, std::optional<Convention> chosen) {
  ColumnFormat format{.needs_trim = tally.padded > 0, .offsets_to_utc = offsets_to_utc};
  const Name name(heading);
  const std::int64_t not_numbers = tally.not_numbers.count - tally.sheet_errors;
  const bool holds_codes =
      name.names_identifier() ? tally.like_codes + not_numbers > 0 : tally.like_codes > 0 && !name.names_quantity();
  const bool has_one_unit = tally.units.size() + (tally.currencies.empty() ? 0 : 1) <= 1;
  if (tally.filled > 0 && tally.booleans == tally.filled) {
    format.type = Type::boolean;
  } else if ((tally.year_spans > 1 && tally.year_spans == tally.dates()) ||
             tally.short_years.size() > tally.short_year_months.size()) {
    format.changes.emplace_back("kept as text, because its values may be spans of years, or days with no year");
  } else if (are_few(tally.not_dates.count - tally.sheet_errors, tally.dates()) &&
             (!name.names_identifier() || name.has("dated"))) {
    decide_date(tally, heading, chosen ? chosen : convention_of(tally.date_order, neighbours.date_order), format);
    format.is_convention_assumed = !shown_by(tally.date_order.only) && !neighbours.date_order;
  } else if (are_few(not_numbers, tally.numbers()) && !holds_codes && has_one_unit) {
    if (!decide_date_code(tally, format))
      decide_number(tally, heading, chosen ? chosen : convention_of(tally.decimal_mark, neighbours.decimal_mark),
                    format);
    format.is_convention_assumed = !shown_by(tally.decimal_mark.only) && !neighbours.decimal_mark;
  } else if (tally.numbers() > not_numbers && !holds_codes) {
    format.changes.push_back(has_one_unit ? fmt("kept as text, because {} of its cells are not numbers",
                                                with_thousands(std::to_string(not_numbers)))
                                          : "kept as text, because its numbers are in different units");
  }
  return format;
}

ConvertedCell convert_cell(std::string_view cell, const ColumnFormat& format) {
  cell = trim(cell);
  if (cell.empty()) return {};
  if (format.type == Type::boolean) {
    if (const auto flag = read_boolean(cell)) return {*flag};
  } else if (format.date_code) {
    const auto number = read_number(cell);
    if (const auto moment =
            number ? decode_date(*format.date_code, number->readings.under({}).to_double()) : std::nullopt)
      return convert_moment(*moment, format, false);
  } else if (format.type == Type::date || format.type == Type::timestamp) {
    if (const auto date = read_date(cell)) {
      const std::int64_t ahead = format.offsets_to_utc ? date->offset : 0;
      return convert_moment({date->readings.under(format.convention).micros - ahead}, format,
                            upsets_convention(date->readings, format) || (ahead != 0 && !format.notes_offsets));
    }
  } else if (const auto number = read_number(cell)) {
    return convert_number(*number, format);
  }
  const bool missing = is_missing_mark(cell);
  return {{}, missing, !missing};
}

}  // namespace crossfoot::ingest
