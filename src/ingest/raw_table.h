// What a reader hands on: where a table's cells are, before anything is decided about their types.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "backend/workbench.h"
#include "catalog/model.h"

namespace crossfoot::ingest {

// The rows that one file, sheet or database table contributes.
struct Part {
  std::string origin;    // "jan.csv"
  std::string relation;  // SQL for its rows, in order
  // The rows after the header alone, read in parallel. It fails unless they are all regular.
  std::string quick_relation;
  Strings cells;  // an expression for each of the table's columns, then any for cells past the header's end
  std::int64_t header_rows = 0;
  std::int64_t header_lines = 0;
  Strings titles;                     // the text of the rows above the header
  std::optional<std::int64_t> lines;  // that are not empty, in a text file; the rows read must account for them all
  bool is_comma_separated = false;
  std::string_view counted_in = "row";
  std::function<std::int64_t(std::int64_t)> number_of = std::identity();  // the Nth of those lines, or else the Nth row
};

struct RawColumn {
  std::string heading;
  Strings aliases;
  std::string unit;  // from a row of units
  bool unnamed = false;
  bool holds_labels = false;  // these four by the first rows; dates are labels too
  bool holds_dates = false;
  bool holds_months = false;
  bool is_usually_filled = false;
  std::optional<catalog::Type> stored;  // where the source has types; empty for text
};

struct DeclaredJoin {
  std::string column;
  std::string table;
  std::string key;  // empty for the table's primary key
};

struct RawTable {
  std::string name;
  std::vector<RawColumn> columns;
  std::vector<Part> parts;
  bool laid_out_by_hand = false;  // a sheet or delimited text, which may hold totals and footers
  bool may_use_decimal_comma = false;
  bool in_database = false;
  std::string primary_key;
  std::vector<DeclaredJoin> joins;
  Strings changes;
};

// What readers work with. Files in `scratch` last until the load ends.
struct Workspace {
  backend::Workbench& bench;
  std::filesystem::path scratch;
  catalog::Settings settings;
  catalog::Model& model;
  std::function<void(std::string_view task, double fraction)> progress;
  bool offsets_to_utc = false;
  std::int64_t fewest_cells_coded = 0;
  int names = 0;

  std::string fresh_name() { return fmt("_staged_{}", ++names); }
  // The user's choice about `subject`, which from then on is part of the model's version.
  Result<std::optional<std::size_t>> chosen(const std::string& subject, const catalog::OpenChoice& choice);
  // A new table of text columns c0, c1, ..., filled by `produce`.
  Result<Part> stage(std::size_t width,
                     const std::function<Result<>(const std::function<void(backend::Cells)>&)>& produce);
};

// c0, c1, ...
Strings numbered_cells(std::size_t count);
// DuckDB's complaint about a file, cut down to what concerns its owner.
Error unreadable(std::string_view origin, const Error& error);

}  // namespace crossfoot::ingest
