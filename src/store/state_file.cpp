#include "store/state_file.h"

#include <sqlite3.h>

#include <memory>

namespace crossfoot::store {
namespace {

namespace fs = std::filesystem;

constexpr int format_version = 2;

class Database {
 public:
  explicit Database(const fs::path& file) : file_(file) {
    sqlite3_open(file.c_str(), std::out_ptr(handle_));
    sqlite3_busy_timeout(handle_.get(), 5000);
  }

  Result<std::vector<Strings>> run(const std::string& text, const Strings& parameters = {}) {
    std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> statement(nullptr, sqlite3_finalize);
    int status = sqlite3_prepare_v2(handle_.get(), text.c_str(), -1, std::out_ptr(statement), nullptr);
    for (int i = 0; statement && i < std::ssize(parameters); ++i)
      sqlite3_bind_text(statement.get(), i + 1, parameters[i].c_str(), -1, nullptr);
    std::vector<Strings> rows;
    while (statement && (status = sqlite3_step(statement.get())) == SQLITE_ROW) {
      Strings& row = rows.emplace_back();
      for (int i = 0; i < sqlite3_column_count(statement.get()); ++i)
        row.emplace_back(reinterpret_cast<const char*>(sqlite3_column_text(statement.get(), i)));
    }
    if (status != SQLITE_DONE)
      return fail(ErrorCode::bad_input,
                  fmt("Crossfoot's own file {} cannot be used: {}.", file_.string(), sqlite3_errmsg(handle_.get())));
    return rows;
  }

  Result<> migrate() {
    const int version = std::stoi(TRY(run("PRAGMA user_version")).at(0).at(0));
    if (version > format_version)
      return fail(ErrorCode::bad_input, fmt("{} was written by a newer Crossfoot.", file_.string()));
    if (version == format_version) return {};
    TRY(
        run("CREATE TABLE IF NOT EXISTS choices (source TEXT NOT NULL, subject TEXT NOT NULL, kind TEXT NOT NULL, "
            "value TEXT NOT NULL, PRIMARY KEY (source, subject))"));
    TRY(
        run("CREATE TABLE IF NOT EXISTS wordings (source TEXT NOT NULL, kind TEXT NOT NULL, words TEXT NOT NULL, "
            "meaning TEXT NOT NULL, PRIMARY KEY (source, kind, words))"));
    TRY(run(fmt("PRAGMA user_version = {}", format_version)));
    return {};
  }

 private:
  fs::path file_;
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> handle_{nullptr, sqlite3_close};
};

Result<std::vector<Strings>> run(const fs::path& file, const std::string& text, const Strings& parameters) {
  Database database(file);
  TRY(database.migrate());
  return database.run(text, parameters);
}

}  // namespace

StateFile::StateFile(const fs::path& state_folder, const fs::path& source)
    : file_(state_folder.empty() ? "" : state_folder / "state.sqlite") {
  std::error_code ignored;
  source_ = fs::canonical(source, ignored).string();
}

Result<std::vector<Strings>> StateFile::run_if_present(const std::string& statement, Strings parameters) const {
  if (std::error_code ignored; !fs::exists(file_, ignored)) return {};
  parameters.insert(parameters.begin(), source_);
  return run(file_, statement, parameters);
}

Result<> StateFile::write(const std::string& statement, Strings parameters) const {
  if (file_.empty()) return fail(ErrorCode::bad_call, "There is no folder to remember that in. Set CROSSFOOT_HOME.");
  std::error_code ignored;
  fs::create_directories(file_.parent_path(), ignored);
  parameters.insert(parameters.begin(), source_);
  TRY(run(file_, statement, parameters));
  return {};
}

}  // namespace crossfoot::store
