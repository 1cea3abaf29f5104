#include "ingest/period_heading.h"

#include "core/text.h"
#include "ingest/date_cell.h"

namespace crossfoot::ingest {
namespace {

std::optional<int> year_in(std::string_view word) {
  if (word.size() != 4 || !all_digits(word) || word < "1900" || word > "2100") return std::nullopt;
  return std::stoi(std::string(word));
}

std::optional<PeriodHeading> from_words(std::span<const std::string> words) {
  if (words.empty()) return std::nullopt;
  const auto leading = year_in(words.front());
  const auto year = leading ? leading : year_in(words.back());
  if (year) words = leading ? words.subspan(1) : words.first(words.size() - 1);
  if (words.empty()) return PeriodHeading{Grain::year, year};
  if (words.size() == 1 && month_named(words[0])) return PeriodHeading{Grain::month, year, *month_named(words[0])};
  if (words.size() == 1 && year && words[0].size() == 2 && all_digits(words[0]) && words[0] >= "01" &&
      words[0] <= "12") {
    return PeriodHeading{Grain::month, year, std::stoi(words[0])};
  }
  if (words.size() == 2 && words[0] == "q" && words[1].size() == 1 && words[1] >= "1" && words[1] <= "4") {
    return PeriodHeading{Grain::quarter, year, 3 * std::stoi(words[1]) - 2};
  }
  return std::nullopt;
}

}  // namespace

std::optional<PeriodHeading> read_period_heading(std::string_view heading) {
  if (const auto cell = read_date(heading); cell && !cell->readings.differ()) {
    const auto [year, month, day] = cell->readings.under({}).date().civil();
    return PeriodHeading{cell->whole_month ? Grain::month : Grain::day, year, month, day};
  }
  const bool is_figure = !all_digits(heading) && read_number(heading);
  return is_figure ? std::nullopt : from_words(name_words(heading));
}

std::optional<PeriodHeading> find_period_heading(std::string_view heading) {
  if (auto alone = read_period_heading(heading)) return alone;
  const Strings words = name_words(heading);
  for (std::size_t length = std::min<std::size_t>(3, words.size() - 1); length > 0 && length < words.size(); --length) {
    for (const bool leads : {true, false}) {
      const std::span all(words);
      auto period = from_words(leads ? all.first(length) : all.last(length));
      if (!period) continue;
      const auto rest = leads ? all.subspan(length) : all.first(words.size() - length);
      period->subject = join({rest.begin(), rest.end()}, " ");
      return period;
    }
  }
  return std::nullopt;
}

}  // namespace crossfoot::ingest
