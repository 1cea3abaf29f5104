// An entity and its fields while they are being worked out, from a file or from a warehouse.
#pragma once

#include <string>
#include <vector>

#include "catalog/model.h"
#include "ingest/raw_table.h"

namespace crossfoot::ingest {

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
  // By its place or its name, so that it is worth a count of its distinct values.
  [[nodiscard]] bool may_be_key(const catalog::Field& field) const;
};

// For a table of this name, beside these.
std::string unused_id(std::string_view name, const std::vector<Draft>& drafts);

// How a heading or a table's name is said: "OrderDate" is "order date".
std::string spoken_name(std::string_view heading);

}  // namespace crossfoot::ingest
