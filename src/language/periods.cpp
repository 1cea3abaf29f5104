#include "language/periods.h"

#include <algorithm>
#include <functional>

#include "core/enums.h"
#include "core/text.h"
#include "language/numbers.h"

namespace crossfoot::language {
namespace {

using Stretch = Period::Stretch;

Stretch stretch(Date from, int count, Grain grain) { return {from, from.plus(count, grain)}; }

// A place in the tokens. Each reader moves on if it finds its thing, and otherwise stays.
class Reader {
 public:
  Reader(Tokens tokens, std::size_t at) : tokens_(tokens), at_(at) {}

  [[nodiscard]] std::size_t at() const { return at_; }
  [[nodiscard]] std::string_view next() const {
    return at_ < tokens_.size() && tokens_[at_].kind < Token::Kind::quoted ? std::string_view(tokens_[at_].text) : "";
  }

  bool take(std::initializer_list<std::string_view> words) {
    return std::ranges::contains(words, next()) && (++at_, true);
  }
  Reader& skip(std::initializer_list<std::string_view> words) {
    take(words);
    return *this;
  }
  std::optional<int> count() { return taken(read_count(tokens_.subspan(at_))); }
  std::optional<int> ordinal() { return taken(read_ordinal(tokens_.subspan(at_))); }
  std::optional<int> month() {
    return taken(month_named(next()).transform([](int month) { return Count{month, 1}; }));
  }
  std::optional<int> digits(std::size_t fewest, std::size_t most) {
    const bool fits = all_digits(next()) && next().size() >= fewest && next().size() <= most &&
                      tokens_[at_].end - tokens_[at_].begin == next().size();
    return fits ? count() : std::nullopt;
  }
  std::optional<int> day() {
    return ordinal().or_else([&] { return digits(1, 2); });
  }
  std::optional<Grain> grain() {
    const auto named = enum_named<Grain>(singular(next()));
    at_ += named ? 1 : 0;
    return named;
  }

  // "2015", "two thousand and fifteen", "nineteen ninety nine".
  std::optional<int> year() {
    Reader ahead = *this;
    auto year = all_digits(next()) ? ahead.digits(4, 4) : ahead.count();
    if (const auto rest = (year == 19 || year == 20) && !all_digits(ahead.next()) ? ahead.count() : std::nullopt;
        rest >= 10 && rest < 100)
      year = *year * 100 + *rest;
    if (year < 1800 || year > 2200) return std::nullopt;
    *this = ahead;
    return year;
  }

  // "last" is -1, "this" 0, "next" 1.
  std::optional<int> offset() {
    if (take({"last", "previous", "prior", "past", "preceding", "trailing"})) return -1;
    if (take({"this", "current"})) return 0;
    return take({"next", "following", "coming", "upcoming"}) ? std::optional(1) : std::nullopt;
  }

 private:
  std::optional<int> taken(std::optional<Count> count) {
    at_ += count ? count->length : 0;
    return count.transform([](Count found) { return found.value; });
  }

  Tokens tokens_;
  std::size_t at_;
};

// Finds a period, given the year that it is in.
using WithinYear = std::function<std::optional<Stretch>(int year)>;

WithinYear months_from(int month, int count) {
  return [=](int year) {
    return Date::of(year, month, 1).transform([&](Date first) { return stretch(first, count, Grain::month); });
  };
}

WithinYear day_of(int month, int day) {
  return [=](int year) {
    return Date::of(year, month, day).transform([](Date date) { return stretch(date, 1, Grain::day); });
  };
}

// A week belongs to the month or year that its fourth day is in, as in ISO 8601. Negative counts from the end.
std::optional<Stretch> nth_within(Stretch outer, int nth, int count, Grain grain, const catalog::Calendar& rules) {
  const auto edge = [&](Date date) {
    return grain == Grain::week ? rules.start_of(date.plus(3, Grain::day), {grain}) : date;
  };
  const Stretch inner =
      stretch(nth > 0 ? edge(*outer.from).plus(nth - 1, grain) : edge(*outer.until).plus(-count, grain), count, grain);
  return inner.from >= edge(*outer.from) && inner.until <= edge(*outer.until) ? std::optional(inner) : std::nullopt;
}

class Scanner {
 public:
  Scanner(Tokens tokens, const Calendar& calendar, std::vector<Item>& items)
      : tokens_(tokens), calendar_(calendar), items_(items) {}

  void scan(std::size_t begin) {
    begin_ = begin;
    const Reader start(tokens_, begin);
    if (start.next().empty()) return;
    scan_named_days(start);
    scan_relative(start);
    scan_to_date(start);
    scan_ago(start);
    scan_lasting(start);
    calendar_.rules.fiscal ? scan_fiscal(start) : guess_fiscal(start);
    scan_numeric(start);
    scan_year_first(start);
    Reader reader = start;
    if (const WithinYear part = read_part_of_year(reader)) add_in_year(reader, part);
  }

 private:
  void add(const Reader& end, std::optional<Stretch> found, Leaf::Match match = Leaf::Match::exact,
           bool year_guessed = false) {
    if (!found || found->from < Date::of(1, 1, 1) || found->until > Date::of(9999, 1, 1)) return;
    const bool bare_number = end.at() == begin_ + 1 && tokens_[begin_].kind == Token::Kind::number;
    Item item{begin_,
              end.at(),
              Period{{*found}, year_guessed, bare_number},
              {{begin_, end.at(), Leaf::Kind::literal, match}}};
    if (!std::ranges::contains(items_, item)) items_.push_back(std::move(item));
  }

  [[nodiscard]] Stretch shifted(Grain grain, int by, int count = 1) const {
    return stretch(calendar_.rules.start_of(calendar_.today, {grain}).plus(by, grain), count, grain);
  }

  // Adds the period in the year that follows, and, for the words without it, in each year that it might be in.
  void add_in_year(Reader reader, const WithinYear& part) {
    Reader ahead = reader;
    const bool says_of = ahead.take({"of", "in"});
    ahead.skip({",", "-", "/"});
    if (Reader relative = ahead; const auto offset = relative.offset()) {
      if (relative.take({"year"})) return add(relative, part(calendar_.today.civil().year + *offset));
    }
    if (const auto year = ahead.year()) return add(ahead, part(*year));
    const bool is_short_year = ahead.take({"'", "’"});
    if (const auto year = ahead.digits(2, 2); year && (is_short_year || (says_of && *year > 31)))
      return add(ahead, part(*year + (*year < 50 ? 2000 : 1900)));
    for (const int year : calendar_.years) add(reader, part(year), Leaf::Match::exact, true);
  }

  WithinYear read_part_of_year(Reader& reader) const {
    Reader ahead = reader;
    const auto done = [&](WithinYear found) {
      reader = ahead;
      return found;
    };
    if (const bool is_quarter = ahead.next() == "q" || ahead.next() == "quarter"; ahead.take({"q", "quarter", "h"})) {
      const int months = is_quarter ? 3 : 6;
      const auto nth = ahead.digits(1, 1);
      return nth >= 1 && nth <= 12 / months ? done(months_from(months * (*nth - 1) + 1, months)) : nullptr;
    }
    if (ahead.take({"week", "w"})) {
      const auto nth = ahead.digits(1, 2);
      return nth >= 1 ? done([=, this](int year) {
        return nth_within(*months_from(1, 12)(year), *nth, 1, Grain::week, calendar_.rules);
      })
                      : nullptr;
    }
    if (const auto month = ahead.month()) {
      Reader after = ahead.skip({"."});
      const auto day = after.day();
      return day >= 1 && day <= 31 ? (ahead = after, done(day_of(*month, *day))) : done(months_from(*month, 1));
    }
    if (const auto day = ahead.day()) {
      if (const auto month = ahead.skip({"of", "-"}).month()) return done(day_of(*month, *day));
    }
    ahead = reader;
    return read_nth_part(ahead).transform(done).value_or(nullptr);
  }

  // "third quarter", "second half", "first week of March", "last four months of".
  std::optional<WithinYear> read_nth_part(Reader& reader) const {
    const bool from_end = reader.take({"last", "final"});
    const auto nth = from_end ? -1 : reader.ordinal();
    if (!nth || nth == 0) return std::nullopt;
    if (reader.take({"half"})) return *nth <= 2 ? std::optional(months_from(*nth == 1 ? 1 : 7, 6)) : std::nullopt;
    const int count = (std::abs(*nth) == 1 ? reader.count() : std::nullopt).value_or(1);
    const auto grain = reader.grain();
    if (!grain || grain == Grain::year || count < 1 || (from_end && reader.next() != "of" && reader.next() != "in"))
      return std::nullopt;
    WithinYear outer = months_from(1, 12);
    if (Reader ahead = reader; const auto month = ahead.skip({"of", "in"}).month())
      reader = ahead, outer = months_from(*month, 1);
    return [=, this](int year) {
      return outer(year).and_then(
          [&](Stretch whole) { return nth_within(whole, *nth, count, *grain, calendar_.rules); });
    };
  }

  void scan_year_first(Reader reader) {
    const bool is_grouped_by =
        begin_ > 0 && std::ranges::contains(std::array{"each", "every", "by", "per"}, tokens_[begin_ - 1].text);
    if (reader.take({"calendar", "cy"}) || (reader.next() == "year" && !is_grouped_by)) reader.skip({"year"});
    const auto year = reader.year();
    if (!year) return;
    if (Reader decade = reader; *year % 10 == 0 && *year % 100 != 0 && decade.take({"s", "'s"}) &&
                                tokens_[begin_].kind == Token::Kind::number && begin_ > 0 &&
                                tokens_[begin_ - 1].text == "the")
      return add(decade, months_from(1, 120)(*year));
    add(reader, months_from(1, 12)(*year));
    if (const WithinYear part = read_part_of_year(reader.skip({",", "-"}).skip({"the"}))) add(reader, part(*year));
  }

  // 2025-03-04, 2025-03, 3/2025, and 03/04/2025 either way round.
  void scan_numeric(Reader reader) {
    const auto separator = [&] { return reader.take({"-", "/", "."}); };
    if (const auto parts = split(reader.next(), '.');
        parts.size() == 2 && parts[0].size() == 4 && parts[1].size() <= 2 && all_digits(parts[0])) {
      const int year = std::stoi(std::string(parts[0]));
      if (year >= 1900 && year <= 2100)
        add({tokens_, begin_ + 1}, months_from(std::stoi(std::string(parts[1])), 1)(year), Leaf::Match::suggested);
    }
    if (const auto year = all_digits(reader.next()) ? reader.year() : std::nullopt) {
      const auto month = separator() ? reader.digits(1, 2) : std::nullopt;
      if (!month) return;
      add(reader, months_from(*month, 1)(*year));
      if (const auto day = separator() ? reader.digits(1, 2) : std::nullopt) add(reader, day_of(*month, *day)(*year));
      return;
    }
    const auto first = reader.digits(1, 2);
    const bool is_slash = reader.next() == "/";
    if (!first || !separator()) return;
    if (const auto year = reader.year()) return add(reader, months_from(*first, 1)(*year));
    const auto second = reader.digits(1, 2);
    if (!second) return;
    Reader dated = reader;
    const auto year = dated.take({"-", "/", "."}) ? dated.year().or_else([&] {
      return dated.digits(2, 2).transform([](int yy) { return yy + (yy < 50 ? 2000 : 1900); });
    })
                                                  : std::nullopt;
    for (const WithinYear& part : {day_of(*first, *second), day_of(*second, *first)}) {
      if (year) add(dated, part(*year));
      if (!year && is_slash) add_in_year(reader, part);
    }
  }

  void scan_named_days(Reader reader) {
    const std::string_view word = reader.next();
    if (reader.take({"today", "yesterday", "tomorrow"}))
      return add(reader, shifted(Grain::day, word == "today" ? 0 : word == "yesterday" ? -1 : 1));
    if (!reader.take({"recently", "lately", "recent"})) return;
    for (const Stretch guess : {shifted(Grain::day, -30, 30), shifted(Grain::day, -7, 7), shifted(Grain::month, -3, 3)})
      add(reader, guess, Leaf::Match::suggested);
  }

  // "last month", "next 2 quarters", "last March", "the week after next".
  void scan_relative(Reader reader) {
    if (Reader ahead = reader; const auto grain = ahead.grain()) {
      const int way = ahead.take({"after"}) ? 1 : ahead.take({"before"}) ? -1 : 0;
      if (way != 0 && ahead.skip({"the"}).offset() == way) add(ahead, shifted(*grain, 2 * way));
    }
    const auto offset = reader.offset();
    if (!offset) return;
    if (Reader ahead = reader; const auto month = ahead.month()) return add_relative_month(ahead, *month, *offset);
    const int count = (*offset == 0 ? std::nullopt : reader.count()).value_or(1);
    if (reader.take({"workweek"}) || (reader.take({"working", "work", "business"}) && reader.take({"week"}))) {
      if (count == 1) add(reader, stretch(*shifted(Grain::week, *offset).from, 5, Grain::day));
      return;
    }
    const bool is_workday =
        tokens_[reader.at() - 1].text.starts_with("work") || tokens_[reader.at() - 1].text == "business";
    const auto grain = reader.skip({"calendar", "full", "whole"}).grain();
    if (!grain || count < 1 || is_workday) return;
    add(reader, shifted(*grain, *offset < 0 ? -count : *offset, count));
    // "The past year" is the twelve months up to now as often as it is last year.
    const bool may_trail = *offset < 0 && reader.at() == begin_ + 2 &&
                           (tokens_[begin_].text == "past" ||
                            (begin_ > 0 && tokens_[begin_ - 1].text == "the" && tokens_[begin_].text == "last"));
    if (may_trail && grain != Grain::quarter) add(reader, Stretch{calendar_.today.plus(-1, *grain), calendar_.today});
  }

  // "Last March", said in June, is this year's to some and last year's to others.
  void add_relative_month(const Reader& end, int month, int offset) {
    const auto [year, current, day] = calendar_.today.civil();
    if (offset == 0 || (month - current) * offset > 0) add(end, months_from(month, 1)(year));
    if (offset != 0) add(end, months_from(month, 1)(year + offset));
  }

  void scan_ago(Reader reader) {
    const auto count = reader.count();
    const auto grain = count ? reader.grain() : std::nullopt;
    if (grain && reader.take({"ago"})) add(reader, shifted(*grain, -*count));
  }

  // What has been so "for over a week" began more than a week ago.
  void scan_lasting(Reader reader) {
    const bool follows_been = std::ranges::contains(tokens_.first(begin_), "been", &Token::text);
    if (!follows_been || !reader.take({"for"}) ||
        !(reader.take({"over"}) || (reader.take({"more", "longer"}) && reader.take({"than"}))))
      return;
    const auto count = reader.take({"a"}) ? 1 : reader.count();
    const auto grain = count ? reader.grain() : std::nullopt;
    if (!grain) return;
    items_.push_back({begin_,
                      reader.at(),
                      Period{{{{}, calendar_.today.plus(-*count, *grain)}}},
                      {{begin_, reader.at(), Leaf::Kind::literal}}});
  }

  void scan_to_date(Reader reader) {
    const std::string_view word = reader.next();
    auto grain = reader.take({"ytd", "qtd", "mtd", "wtd"}) ? std::optional(word == "ytd"   ? Grain::year
                                                                           : word == "qtd" ? Grain::quarter
                                                                           : word == "mtd" ? Grain::month
                                                                                           : Grain::week)
                                                           : std::nullopt;
    if (!grain) {
      grain = reader.skip({"this"}).grain();
      const bool so_far = reader.take({"so"}) ? reader.take({"far"})
                                              : reader.skip({"-"}).take({"to"}) && reader.skip({"-"}).take({"date"});
      if (!grain || !so_far) return;
    }
    add(reader, Stretch{calendar_.rules.start_of(calendar_.today, {*grain}), calendar_.today.plus(1, Grain::day)});
  }

  [[nodiscard]] Stretch fiscal(Date inside, int offset, int count, Grain grain) const {
    const catalog::Calendar& rules = calendar_.rules;
    const Date from = rules.plus(rules.start_of(inside, {grain, true}), offset, {grain, true});
    return {from, rules.plus(from, count, {grain, true})};
  }

  // "Q3", "P11": its length, and how many such come before it in the year.
  static std::optional<std::pair<Grain, int>> read_fiscal_part(Reader& reader) {
    Reader ahead = reader;
    const Grain grain = ahead.next() == "q" || ahead.next() == "quarter" ? Grain::quarter : Grain::month;
    const auto nth = ahead.take({"q", "quarter", "p", "period"}) ? ahead.digits(1, 2) : std::nullopt;
    if (nth < 1 || nth > (grain == Grain::quarter ? 4 : 12)) return std::nullopt;
    reader = ahead;
    return std::pair(grain, *nth - 1);
  }

  // "last 2 fiscal quarters", "fiscal year to date", "FY25", "Q1 FY25", "fiscal Q1 2025", "FY2025 P3".
  void scan_fiscal(Reader reader) {
    auto part = read_fiscal_part(reader);
    if (part) reader.skip({"of", "in"});
    const auto offset = reader.offset();
    const int count = (offset.value_or(0) != 0 && !part ? reader.count() : std::nullopt).value_or(1);
    if (!reader.take({"fiscal", "financial", "fy"}) || count < 1) return;
    if (!part) part = read_fiscal_part(reader);
    const bool says_ytd = reader.take({"ytd"});
    const Grain grain = reader.grain().value_or(Grain::year);
    if (grain < Grain::month || (part && grain != Grain::year)) return;
    if (Reader ahead = reader;
        offset.value_or(0) == 0 && !part && (says_ytd || (ahead.take({"to"}) && ahead.take({"date"}))))
      return add(ahead, Stretch{fiscal(calendar_.today, 0, 1, grain).from, calendar_.today.plus(1, Grain::day)});
    const auto name = offset || grain != Grain::year ? std::nullopt : read_fiscal_name(reader);
    if (says_ytd || (!offset && !name)) return;
    const Stretch whole = name ? fiscal(calendar_.rules.fiscal_year_start(*name), 0, 1, grain)
                               : fiscal(calendar_.today, *offset < 0 ? -count : *offset, count, grain);
    if (!part && name) part = read_fiscal_part(reader);
    add(reader, part ? fiscal(*whole.from, part->second, 1, part->first) : whole);
  }

  static std::optional<int> read_fiscal_name(Reader& reader) {
    return reader.year().or_else([&] { return reader.digits(2, 2).transform([](int yy) { return 2000 + yy; }); });
  }

  // With no fiscal calendar declared, the common ones are offered.
  void guess_fiscal(Reader reader) {
    const auto offset = reader.offset();
    if (!reader.take({"fiscal", "financial", "fy"})) return;
    const bool is_quarter = reader.grain() == Grain::quarter;
    const auto year = offset ? std::nullopt : read_fiscal_name(reader);
    if (is_quarter) return add(reader, shifted(Grain::quarter, offset.value_or(0)), Leaf::Match::suggested);
    for (const int month : {1, 4, 7, 10}) {
      const Civil now = calendar_.today.civil();
      const int first_year =
          year ? *year - (month > 1 ? 1 : 0) : now.year - (now.month < month ? 1 : 0) + offset.value_or(0);
      add(reader, months_from(month, 12)(first_year), Leaf::Match::suggested);
    }
  }

  Tokens tokens_;
  const Calendar& calendar_;
  std::vector<Item>& items_;
  std::size_t begin_ = 0;
};

}  // namespace

void add_periods(Tokens tokens, const Calendar& calendar, std::vector<Item>& items) {
  std::vector<Item> found;
  Scanner scanner(tokens, calendar, found);
  for (std::size_t begin = 0; begin < tokens.size(); ++begin) scanner.scan(begin);
  // "March" in "March 2025" is no period of its own.
  for (const Item& item : found) {
    const auto holds_it = [&](const Item& other) {
      return other.begin <= item.begin && other.end >= item.end && other.end - other.begin > item.end - item.begin;
    };
    if (std::ranges::none_of(found, holds_it)) items.push_back(item);
  }
}

}  // namespace crossfoot::language
