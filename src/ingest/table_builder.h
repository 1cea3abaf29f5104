// Turns a raw table into a typed table in the database.
// A large table is converted on the evidence of its first rows, with every cell checked on the way; if any is a
// surprise, all rows are surveyed and it is converted again. Either way, types hold for every row.
#pragma once

#include <string>
#include <vector>

#include "ingest/raw_table.h"

namespace crossfoot::ingest {

// An entity and its fields while they are being worked out.
struct Draft {
  catalog::Entity entity;
  std::vector<catalog::Field> fields;
  std::string source_name;
  Strings titles;
  std::string primary_key;  // a heading
  std::vector<DeclaredJoin> joins;
  std::int64_t subtotals = 0;  // that name their group in the first column
  std::string sample;          // a name for some of its rows, where all would be costly to read

  // With a column name that no other field has.
  catalog::Field& add_field(std::string heading, catalog::Type type);
  [[nodiscard]] std::string table() const;  // quoted
  [[nodiscard]] const std::string& some_rows() const { return sample.empty() ? entity.id : sample; }
};

Result<Draft> build_table(const RawTable& raw, const std::string& entity, Workspace& workspace);

// How a heading or a table's name is said: "OrderDate" is "order date".
std::string spoken_name(std::string_view heading);

}  // namespace crossfoot::ingest
