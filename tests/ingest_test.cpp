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

}  // namespace
}  // namespace crossfoot::test
