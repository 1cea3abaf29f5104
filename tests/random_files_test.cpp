// One small table, saved in a random mixture of ordinary ways, must give what the table itself adds up to.
#include <nlohmann/json.hpp>
#include <ranges>

#include "core/json.h"
#include "support/dice.h"
#include "support/writers.h"

namespace crossfoot::test {
namespace {

struct Sale {
  Civil date;
  std::string zone;
  std::string item;
  int units;
  int cents;
};

const Strings headings = {"Date", "Zone", "Item", "Units", "Amount"};

std::vector<Sale> random_sales(Dice& dice) {
  std::vector<Sale> sales(dice.between(5, 14));
  for (Sale& sale : sales) {
    sale = {{2025, dice.between(1, 4), dice.between(1, 28)},
            dice.pick({"Zürich", "São Paulo", "North"}),
            dice.pick({"nuts, bolts", "5\" nail", "Café; to go", "rope"}),
            dice.between(1, 40),
            dice.between(-90'000, 900'000)};
  }
  // One row that only one order of day and month, and only one decimal mark, can read.
  sales[0].date.day = 23;
  sales[0].cents = 123'456;
  std::ranges::stable_sort(sales, {}, &Sale::zone);
  return sales;
}

// "zone month units amount", for each pair that has sales.
std::string expected_rows(const std::vector<Sale>& sales) {
  std::map<std::pair<std::string, int>, std::pair<int, int>> sums;
  for (const Sale& sale : sales)
    sums[{fold(sale.zone), sale.date.month}].first += sale.units,
        sums[{fold(sale.zone), sale.date.month}].second += sale.cents;
  Table rows;
  for (const auto& [key, sum] : sums)
    rows.push_back({key.first, *Date::of(2025, key.second, 1), whole(sum.first), Decimal{sum.second, 2}});
  return flat(rows);
}

std::string rows_found(const workflow::Session& session) {
  const workflow::Turn turn = ask(session, "units and amount by zone and month");
  const auto* answered = std::get_if<workflow::Answered>(&turn.outcome);
  if (answered == nullptr) return turn.text();
  Table rows = answered->answer->rows;
  std::erase_if(rows, [](const Row& row) { return row[2] == whole(0); });
  for (Row& row : rows) row[0] = fold(to_text(row[0]));
  std::ranges::sort(rows);
  return flat(rows);
}

// How one person writes cells.
class Hand {
 public:
  explicit Hand(Dice& dice)
      : dice_(dice),
        marks_(dice.pick<Strings>({{".", ""}, {".", ","}, {",", ""}, {",", "."}, {",", "\u00a0"}, {".", "'"}})),
        money_(dice.pick({"{}", "{}", "${}", "{} €", "EUR {}"})),
        negative_(dice.pick({"-{}", "-{}", "({})", "{}-"})),
        date_(dice.between(0, 7)) {}

  [[nodiscard]] std::string amount(int cents) const {
    const std::string digits = replaced(with_thousands(std::to_string(std::abs(cents) / 100)), ",", marks_[1]) +
                               marks_[0] + fmt("{:02}", std::abs(cents) % 100);
    return replaced(cents < 0 ? negative_ : "{}", "{}", replaced(money_, "{}", digits));
  }

  [[nodiscard]] std::string date(Civil date) const {
    const auto [y, m, d] = date;
    const std::string_view name = month_names.at(m - 1);
    return Strings{fmt("{}-{:02}-{:02}", y, m, d),       fmt("{}/{}/{}", m, d, y),
                   fmt("{:02}/{:02}/{}", d, m, y % 100), fmt("{:02}.{:02}.{}", d, m, y),
                   fmt("{} {}, {}", name, d, y),         fmt("{}-{}-{}", d, name.substr(0, 3), y % 100),
                   fmt("{}/{}/{} 3:15 PM", m, d, y),     fmt("{}-{:02}-{:02}T08:00:00Z", y, m, d)}[date_];
  }

  Strings cells(const Sale& sale) {
    const std::string zone =
        dice_.pick<std::string>({sale.zone, sale.zone, sale.zone + " ", " " + lowercase(sale.zone)});
    return {date(sale.date), zone, sale.item, std::to_string(sale.units), amount(sale.cents)};
  }

 private:
  Dice& dice_;
  Strings marks_;
  std::string money_;
  std::string negative_;
  int date_;
};

// The sales with what people put around them. `data_row` and `other_row` write a row's cells.
std::vector<Strings> laid_out(const std::vector<Sale>& sales, Dice& dice, const Hand& hand,
                              const std::function<Strings(const Sale&)>& data_row,
                              const std::function<Strings(Strings)>& other_row) {
  std::vector<Strings> rows;
  const auto maybe = [&](int chance, const Strings& cells) {
    if (dice.percent(chance)) rows.push_back(other_row(cells));
  };
  maybe(30, {"Sales report, spring 2025"});
  maybe(15, {"Exported:", "2025-05-01"});
  maybe(20, {});
  maybe(15, {"When", "What", "", "Figures", ""});
  maybe(100, headings);
  const bool has_subtotals = dice.percent(20);
  std::array<int, 2> zone{};
  std::array<int, 2> all{};
  for (const Sale& sale : sales) {
    rows.push_back(data_row(sale));
    for (auto* sum : {&zone, &all}) *sum = {(*sum)[0] + sale.units, (*sum)[1] + sale.cents};
    if (has_subtotals && (&sale == &sales.back() || (&sale)[1].zone != sale.zone))
      maybe(100, {"", sale.zone + " total", "", std::to_string(zone[0]), hand.amount(zone[1])}), zone = {};
    maybe(4, {});
    maybe(3, headings);
  }
  maybe(35, {dice.pick({"Total", "Grand Total", ""}), "", "", std::to_string(all[0]), hand.amount(all[1])});
  maybe(20, {});
  maybe(20, {"Source: the ledger"});
  return rows;
}

Files as_text(const std::vector<Sale>& sales, Dice& dice) {
  Hand hand(dice);
  const std::string separator = dice.pick({",", ";", "\t", "|"});
  const std::string line_end = dice.pick({"\n", "\r\n", "\r"});
  const bool quotes_all = dice.percent(20);
  const std::size_t width = dice.pick({0, 5, 6});
  std::string text;
  for (Strings cells :
       laid_out(sales, dice, hand, [&](const Sale& sale) { return hand.cells(sale); }, std::identity())) {
    cells.resize(std::max(cells.size(), width));
    for (std::string& cell : cells) {
      if (quotes_all || cell.contains(separator) || cell.contains('"')) cell = '"' + replaced(cell, "\"", "\"\"") + '"';
    }
    text += join(cells, separator) + line_end;
  }
  if (dice.percent(20)) text.resize(text.size() - line_end.size());
  text = encoded(text, dice.pick({"UTF-8", "UTF-8", "windows-1252", "UTF-16"}));
  return dice.percent(15) ? Files{{"sales.csv.gz", gzipped(text)}} : Files{{"sales.csv", text}};
}

Files as_workbook(const std::vector<Sale>& sales, Dice& dice) {
  Hand hand(dice);
  const bool is_typed = dice.percent(75);
  const bool from_1904 = dice.percent(20);
  const auto texts = [](Strings cells) {
    std::ranges::transform(cells, cells.begin(), text_cell);
    return cells;
  };
  const auto data_row = [&](const Sale& sale) {
    Strings cells = texts(hand.cells(sale));
    if (!is_typed) return cells;
    // 1 January 2025 is day 45658.
    const int serial = 45'658 + Date::of(2025, sale.date.month, sale.date.day)->days - Date::of(2025, 1, 1)->days -
                       (from_1904 ? 1462 : 0);
    cells[0] = number_cell(std::to_string(serial), dice.pick({short_date, custom_date}));
    cells[3] = number_cell(std::to_string(sale.units));
    cells[4] = number_cell(fmt("{:.17g}", sale.cents * 0.01), dice.pick({general, euros}));
    return cells;
  };
  return {{"sales.xlsx", workbook({{"Sheet1", laid_out(sales, dice, hand, data_row, texts)}}, from_1904)}};
}

Files as_json(const std::vector<Sale>& sales, Dice& dice) {
  Hand hand(dice);
  const bool is_typed = dice.percent(60);
  Json records = Json::array();
  Strings lines;
  for (const Sale& sale : sales) {
    Json& record = records.emplace_back();
    for (const auto& [heading, cell] : std::views::zip(headings, hand.cells(sale))) record[heading] = cell;
    if (is_typed) record["Units"] = sale.units, record["Amount"] = sale.cents / 100.0;
    lines.push_back(json_text(record));
  }
  const auto text =
      dice.pick<std::string>({json_text(records, 2), join(lines, "\r\n"), json_text({{"rows", records}})});
  return {{"sales.json", dice.pick<std::string>({text, "\ufeff" + text, encoded(text, "UTF-16"), gzipped(text)})}};
}

TEST(RandomFiles, GiveTheResultOfTheCleanTable) {
  for (int seed = 1; seed <= effort(500); ++seed) {
    Dice dice(seed);
    const std::vector<Sale> sales = random_sales(dice);
    const Files files = seed % 4 == 0   ? as_workbook(sales, dice)
                        : seed % 4 == 1 ? as_json(sales, dice)
                                        : as_text(sales, dice);
    const Sandbox sandbox(files);
    const auto session = workflow::Session::open(sandbox.options());
    SCOPED_TRACE(fmt("seed {}, {}:\n{}", seed, files.begin()->first,
                     files.begin()->first.ends_with(".csv")
                         ? replaced(replaced(files.begin()->second, "\r", "\n"), {"\0", 1}, "")
                         : ""));
    ASSERT_TRUE(session) << session.error().message;
    EXPECT_EQ(rows_found(*session), expected_rows(sales)) << changes(*session);
    EXPECT_EQ(session->model().entities.at(0).rows, sales.size());
  }
}

}  // namespace
}  // namespace crossfoot::test
