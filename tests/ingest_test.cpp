// What a file's format, or its size, must not change about how it is read.
#include "ingest/number_cell.h"
#include "ingest/xlsx_numbers.h"
#include "support/writers.h"

namespace crossfoot::test {
namespace {

TEST(Workbooks, ANegativeAmountIsANumberInAnyCurrency) {
  for (const char* code : {"[$CHF] #,##0.00", "#,##0.00 [$zł-415]", "#,##0 \"SEK\"", "[$€-407]0.00", "$0.00"}) {
    const std::string text = ingest::number_text(-30.5, ingest::style_of(164, code), false);
    const auto number = ingest::read_number(text);
    ASSERT_TRUE(number && number->is_currency) << text;
    EXPECT_EQ(number->readings.under({}).to_string(), "-30.5") << text;
  }
}

// More than the rows by which a large table's formats are first decided.
std::string many(const std::string& row) { return join(Strings(31'000, row), ""); }

TEST(LargeFiles, ALateCellThatCanBeReadInTwoWaysIsAskedAbout) {
  const Sandbox dates(Files{{"sales.csv", "date,amount\n" + many("01/01/2025,1\n") + "02/01/2025,5\n"}});
  EXPECT_EQ(answer(dates.open(), "amount by month"), "AMBIGUOUS");
  EXPECT_EQ(answer(dates.open({{"dates", "day-first"}}), "amount by month"), "2025-01-01 31005");
  const std::string whole_numbers = "region;amount\n" + many("North;1\n");
  EXPECT_EQ(answer(whole_numbers + "South;1,250\n", "total amount"), "AMBIGUOUS");
  const Sandbox numbers(Files{{"sales.csv", whole_numbers + "South;2.000\n"}});
  EXPECT_EQ(answer(numbers.open(), "total amount"), "AMBIGUOUS");
  EXPECT_EQ(answer(numbers.open({{"decimal", "comma"}}), "total amount"), "33000");
}

TEST(LargeFiles, OneFileOfAFolderDoesNotSpeakForAnother) {
  const Sandbox sandbox(
      Files{{"de.csv", "region;amount\nNorth;1,5\n" + many("North;1\n")}, {"us.csv", "region,amount\nSouth,1.250\n"}});
  EXPECT_EQ(answer(sandbox.open(), "total amount"), "AMBIGUOUS");
}

TEST(LargeFiles, AFileThatRepeatsTheOthersIsRefused) {
  const std::string header = "region,amount\n";
  const std::string jan = many("North,1\n");
  const std::string feb = many("South,2\n");
  const Sandbox sandbox(Files{{"jan.csv", header + jan}, {"feb.csv", header + feb}, {"all.csv", header + jan + feb}});
  EXPECT_HAS(sandbox.refusal(), "all.csv holds the rows of the other files");
  sandbox.write("all.csv", header + jan + jan);
  EXPECT_EQ(answer(sandbox.open(), "total amount"), "155000");
}

TEST(Parquet, AFileThatRepeatsTheOthersIsRefused) {
  const Sandbox sandbox;
  const auto write = [&](const char* name, int first, int end) {
    run_duckdb(sandbox, {fmt("COPY (SELECT range AS amount FROM range({}, {})) TO '{}'", first, end,
                             (sandbox.data() / name).string())});
  };
  write("jan.parquet", 1, 3);
  write("feb.parquet", 3, 5);
  write("all.parquet", 1, 5);
  EXPECT_HAS(sandbox.refusal(), "all.parquet holds the rows of the other files");
  write("all.parquet", 5, 9);
  EXPECT_EQ(answer(sandbox.open(), "total amount"), "36");
}

}  // namespace
}  // namespace crossfoot::test
