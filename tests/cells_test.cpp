#include "ingest/date_cell.h"
#include "support/fixtures.h"

namespace crossfoot::test {
namespace {

// The reading with a decimal point or the month first, then the other if it differs.
template <class Cell, class Spell>
std::string readings(const std::optional<Cell>& cell, Spell spell) {
  if (!cell) return "no";
  const std::string usual = spell(cell->readings.under(ingest::Convention::point_or_month_first));
  return cell->readings.differ() ? usual + " or " + spell(cell->readings.under(ingest::Convention::comma_or_day_first))
                                 : usual;
}

TEST(Cells, Numbers) {
  const Files cells = {{"-12.50", "-12.5"},
                       {"1,234.5", "1234.5"},
                       {"1.234,5", "1234.5"},
                       {"1\u00a0234,5", "1234.5"},
                       {"1'234.50", "1234.5"},
                       {"12,34,567", "1234567"},
                       {"1.250", "1.25 or 1250"},
                       {"1,250", "1250 or 1.25"},
                       {"0.250", "0.25"},
                       {"1234.567", "1234.567"},
                       {"1.250.000", "1250000"},
                       {"$1,200.00", "1200"},
                       {"-$5", "-5"},
                       {"$-5", "-5"},
                       {"($200.00)", "-200"},
                       {"$ (200)", "-200"},
                       {"(200)", "-200"},
                       {"200-", "-200"},
                       {"\u22127", "-7"},
                       {"+7", "7"},
                       {"12,5 €", "12.5"},
                       {"EUR 12", "12"},
                       {"CHF-30.50", "-30.5"},
                       {"Rs. 40", "40"},
                       {"45,-", "45"},
                       {"12%", "0.12"},
                       {"-0,5 %", "-0.005"},
                       {".5", "0.5"},
                       {"1.5E+3", "1500"},
                       {"2e-3", "0.002"},
                       {"1,5E+03", "1500"},
                       {"7 kg", "7"},
                       {"１２.５", "12.5"},
                       {"1,23,4", "no"},
                       {"1.2.3", "no"},
                       {"12-14", "no"},
                       {"5k", "no"},
                       {"1.2M", "no"},
                       {"5G", "no"},
                       {"B-204", "no"},
                       {"PHP-7", "no"},
                       {"--5", "no"},
                       {"(5", "no"},
                       {"<5", "no"},
                       {"65+", "no"},
                       {"1/2", "no"},
                       {"2025-03", "no"},
                       {"10:30", "no"},
                       {"Infinity", "no"},
                       {"$5 kg", "no"},
                       {"-", "no"}};
  for (const auto& [cell, expected] : cells) {
    EXPECT_EQ(readings(ingest::read_number(cell),
                       [](const Decimal& number) { return number.without_trailing_zeros().to_string(); }),
              expected)
        << cell;
  }
}

TEST(Cells, Dates) {
  const Files cells = {{"2025-03-04", "2025-03-04"},
                       {"2025/3/4", "2025-03-04"},
                       {"03/04/2025", "2025-03-04 or 2025-04-03"},
                       {"13/4/25", "2025-04-13"},
                       {"4-13-99", "1999-04-13"},
                       {"5/5/2025", "2025-05-05"},
                       {"03.04.2025", "2025-04-03"},
                       {"Mar 4, 2025", "2025-03-04"},
                       {"4-Mar-25", "2025-03-04"},
                       {"Tuesday, 4th of March 2025", "2025-03-04"},
                       {"04MAR2025", "2025-03-04"},
                       {"Sept 2025", "2025-09-01"},
                       {"Mar-25", "2025-03-01"},
                       {"2025-03", "2025-03-01"},
                       {"2025-03-31T23:30:00.5-05:00", "2025-03-31T23:30:00.500000"},
                       {"3/31/2025 12:05 AM", "2025-03-31T00:05:00"},
                       {"3/31/2025 1:05:09 pm", "2025-03-31T13:05:09"},
                       {"2025-03-04 01:11:58 UTC", "2025-03-04T01:11:58"},
                       {"2025-02-29", "no"},
                       {"13/13/2025", "no"},
                       {"Mar 25", "no"},
                       {"1.2.30", "no"},
                       {"2025-03-04 25:00", "no"},
                       {"2025-03-04 or so", "no"},
                       {"555-12-3456", "no"},
                       {"1/2-2025", "no"}};
  for (const auto& [cell, expected] : cells) {
    EXPECT_EQ(
        readings(ingest::read_date(cell), [](Timestamp moment) { return replaced(moment.iso(), "T00:00:00", ""); }),
        expected)
        << cell;
  }
}

}  // namespace
}  // namespace crossfoot::test
