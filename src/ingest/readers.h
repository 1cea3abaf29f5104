// One reader for each kind of file. None changes the user's file.
#pragma once

#include <filesystem>
#include <vector>

#include "ingest/raw_table.h"

namespace crossfoot::ingest {

using RawTables = Result<std::vector<RawTable>>;

RawTables read_delimited(const std::filesystem::path& file, Workspace& workspace);
RawTables read_json(const std::filesystem::path& file, Workspace& workspace);
RawTables read_workbook(const std::filesystem::path& file, Workspace& workspace);
RawTables read_parquet(const std::filesystem::path& file, Workspace& workspace);
RawTables read_duckdb(const std::filesystem::path& file, Workspace& workspace);
RawTables read_sqlite(const std::filesystem::path& file, Workspace& workspace);

// "sales" for sales.csv.gz.
std::string table_name(const std::filesystem::path& file);
// A SQL string that names this one file, though DuckDB reads *, ? and [ as patterns.
std::string file_literal(const std::filesystem::path& file);

}  // namespace crossfoot::ingest
