// SQLite lets any column hold any type, so its values are taken as text and typed like the cells of a file.
#include <sqlite3.h>

#include "ingest/number_cell.h"
#include "ingest/readers.h"
#include "sql/dialect.h"

namespace crossfoot::ingest {
namespace {

class SqliteFile {
 public:
  explicit SqliteFile(const std::filesystem::path& file) : origin_(file.filename().string()) {
    // Opening a file in write-ahead mode would leave a log beside it, unless SQLite is told that there is none.
    const std::string path = std::filesystem::absolute(file).string();
    const bool has_log = std::filesystem::exists(path + "-wal") || std::filesystem::exists(path + "-journal");
    const std::string uri = "file:" + replaced(replaced(replaced(path, "%", "%25"), "?", "%3f"), "#", "%23") +
                            (has_log ? "" : "?immutable=1");
    sqlite3_open_v2(uri.c_str(), std::out_ptr(database_), SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, nullptr);
  }

  Result<> for_each_row(const std::string& query, const std::function<void(backend::Cells)>& read) const {
    std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> statement(nullptr, sqlite3_finalize);
    int status = sqlite3_prepare_v2(database_.get(), query.c_str(), -1, std::out_ptr(statement), nullptr);
    Strings texts(sqlite3_column_count(statement.get()));
    while (statement && (status = sqlite3_step(statement.get())) == SQLITE_ROW) {
      for (std::size_t i = 0; i < texts.size(); ++i) texts[i] = text_of(statement.get(), static_cast<int>(i));
      read(std::vector<std::string_view>(texts.begin(), texts.end()));
    }
    if (status == SQLITE_DONE) return {};
    return fail(ErrorCode::bad_input, fmt("{} cannot be read: {}.", origin_, sqlite3_errmsg(database_.get())));
  }

 private:
  static std::string text_of(sqlite3_stmt* statement, int column) {
    const int type = sqlite3_column_type(statement, column);
    if (type == SQLITE_FLOAT) return beyond_doubt(fmt("{}", sqlite3_column_double(statement, column)));
    if (type == SQLITE_NULL) return "";
    if (type == SQLITE_BLOB) {
      constexpr std::size_t enough_for_a_key = 32;
      const std::string_view bytes{static_cast<const char*>(sqlite3_column_blob(statement, column)),
                                   static_cast<std::size_t>(sqlite3_column_bytes(statement, column))};
      return "0x" + hexadecimal(bytes.substr(0, enough_for_a_key));
    }
    const std::string text = reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
    return is_utf8(text) ? text : printable(text);
  }

  std::string origin_;
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> database_{nullptr, sqlite3_close};
};

Result<RawTable> read_table(const SqliteFile& database, const std::string& name, Workspace& workspace) {
  RawTable table{.name = name, .in_database = true};
  const std::string literal = backend::quoted_text(name);
  Strings key;
  TRY(database.for_each_row(fmt("SELECT name, pk FROM pragma_table_xinfo({}) WHERE hidden <> 1", literal),
                            [&](backend::Cells cells) {
                              table.columns.push_back({std::string(cells[0])});
                              if (cells[1] != "0") key.emplace_back(cells[0]);
                            }));
  if (key.size() == 1) table.primary_key = key.front();
  TRY(database.for_each_row(
      fmt(R"(SELECT "from", "table", "to", count(*) FROM pragma_foreign_key_list({}) GROUP BY id)", literal),
      [&](backend::Cells cells) {
        if (cells[3] == "1")
          table.joins.push_back({std::string(cells[0]), std::string(cells[1]), std::string(cells[2])});
        if (cells[3] != "1")
          table.changes.push_back(fmt("Its link to {} has several columns, and is not used.", cells[1]));
      }));
  table.parts.push_back(TRY(workspace.stage(table.columns.size(), [&](const auto& append) {
    return database.for_each_row("SELECT * FROM " + sql::quoted_name(name), append);
  })));
  return table;
}

}  // namespace

RawTables read_sqlite(const std::filesystem::path& file, Workspace& workspace) {
  const SqliteFile database(file);
  const std::string origin = file.filename().string();
  // So that all tables are of one moment.
  TRY(database.for_each_row("BEGIN", {}));
  Strings names;
  TRY(
      database.for_each_row("SELECT name, type FROM pragma_table_list WHERE schema = 'main' AND name NOT LIKE "
                            "'sqlite\\_%' ESCAPE '\\' ORDER BY 1",
                            [&](backend::Cells cells) {
                              if (cells[1] == "table") names.emplace_back(cells[0]);
                              if (cells[1] == "view")
                                workspace.model.skipped.push_back(fmt("{} in {} is a view.", cells[0], origin));
                            }));
  std::vector<RawTable> tables;
  for (const std::string& name : names)
    tables.emplace_back(TRY(read_table(database, name, workspace))).parts.front().origin = origin;
  return tables;
}

}  // namespace crossfoot::ingest
