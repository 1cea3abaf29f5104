#include "catalog/personal_text.h"
#include "core/json.h"
#include "core/sha256.h"
#include "support/fixtures.h"

#include <nlohmann/json.hpp>

namespace crossfoot::test {
namespace {

Decimal decimal(std::string_view text) { return Decimal::parse(text).value(); }

TEST(Decimal, IsExact) {
  EXPECT_EQ((decimal("0.1") + decimal("0.2"))->to_string(), "0.3");
  EXPECT_EQ((decimal("99999999999999999999.99") + decimal("0.01"))->to_string(), "100000000000000000000.00");
  EXPECT_EQ(decimal("-0.05").to_string(), "-0.05");
  EXPECT_EQ(decimal("1.50"), decimal("1.5"));
  EXPECT_LT(decimal("0.00000000000000000000000000000000001"), decimal("99999999999999999999999999"));
}

TEST(Decimal, RoundsHalfAwayFromZero) {
  EXPECT_EQ(decimal("2.675").with_scale(2)->to_string(), "2.68");
  EXPECT_EQ(decimal("-2.5").with_scale(0)->to_string(), "-3");
}

TEST(Decimal, ParsesOnlyPlainNumbers) {
  for (const char* text : {"", "-", "1.", ".5", "1e3", "1,000", "1.2.3", "999999999999999999999999999999999999999"})
    EXPECT_FALSE(Decimal::parse(text)) << text;
}

TEST(Date, KnowsTheCalendar) {
  EXPECT_FALSE(Date::of(2025, 2, 29));
  EXPECT_EQ(Date::of(2024, 3, 31)->plus(-1, Grain::month).iso(), "2024-02-29");
  EXPECT_EQ(Date::of(2023, 1, 1)->start_of(Grain::week).iso(), "2022-12-26");
  EXPECT_EQ(Date::of(2025, 12, 31)->start_of(Grain::quarter).spoken(Grain::quarter), "Q4 2025");
  EXPECT_EQ(Timestamp{-1}.iso(), "1969-12-31T23:59:59.999999");
  EXPECT_EQ(month_named("SEPT"), 9);
  EXPECT_FALSE(month_named("marc"));
}

TEST(Text, SplitsNamesOfAnyStyle) {
  EXPECT_EQ(name_words("unitPriceUSD2"), (Strings{"unit", "price", "usd", "2"}));
  EXPECT_EQ(name_words("HTTPCode_of-SKUs"), (Strings{"http", "code", "of", "skus"}));
  EXPECT_EQ(name_words("Größe (m²)"), (Strings{"grösse", "m"}));
}

TEST(Text, InflectsNouns) {
  for (const auto& [one, many] : Files{{"category", "categories"},
                                       {"box", "boxes"},
                                       {"status", "statuses"},
                                       {"sales person", "sales people"},
                                       {"day", "days"}}) {
    EXPECT_EQ(plural(one), many);
    EXPECT_EQ(singular(many), one);
  }
}

TEST(Text, KeepsControlCharactersOffTheTerminal) {
  EXPECT_EQ(printable("a\x1b[2Jb\u009b\xff"), "a [2Jb  ");
  EXPECT_EQ(display_width("東京e\u0301"), 5);
}

TEST(Sha256, MatchesTheFipsExample) {
  EXPECT_EQ(sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(Json, RefusesDeepNesting) { EXPECT_HAS(parse_json(std::string(100'000, '[')).error().message, "nested"); }

TEST(PersonalText, IsMaskedByItsForm) {
  EXPECT_EQ(catalog::masked("ask a.b+c@example.org."), "ask [hidden].");
  for (const char* text : {"+44 20 7946 0958", "(202) 555-0143", "4111 1111 1111 1111", "GB82 WEST 1234 5698 7654 32",
                           "078-05-1120", "07700 900123"})
    EXPECT_EQ(catalog::masked(text), "[hidden]");
  for (const char* text : {"2025-03-04", "room B-204", "4111 1111 1111 1112", "3 @ 4.50", "AB-2017-126221"})
    EXPECT_EQ(catalog::masked(text), text);
}

}  // namespace
}  // namespace crossfoot::test
