// Writes files in the formats that Crossfoot reads, through other code than reads them.
#pragma once

#include "support/fixtures.h"

namespace crossfoot::test {

std::string encoded(const std::string& utf8, const std::string& encoding);
std::string gzipped(const std::string& bytes);

// Cell styles of `workbook`.
enum Style { general, short_date, custom_date, percent, euros, days_unit, padded_code, date_and_time };

std::string text_cell(const std::string& text);
std::string number_cell(const std::string& number, Style style = general);

struct Worksheet {
  std::string name;
  std::vector<Strings> rows;  // of <c> elements
  std::string after_rows;
  bool hidden = false;
};

// Shared string 0 is "North", in two formatted runs.
std::string workbook(const std::vector<Worksheet>& sheets, bool from_1904 = false);

// Runs statements in a new database file.
void write_sqlite(const fs::path& file, const std::string& statements);
void run_duckdb(const Sandbox& sandbox, const Strings& statements);

}  // namespace crossfoot::test
