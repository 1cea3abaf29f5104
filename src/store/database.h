// One SQLite connection, in JSON. For one thread at a time. Private to this stage.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>

#include "core/json.h"

struct sqlite3;
struct sqlite3_stmt;

namespace crossfoot::store {

class Database {
 public:
  // A failure to open shows in the first statement.
  explicit Database(const std::filesystem::path& file);

  Result<Json> run(const std::string& text, const Json& parameters = Json::array());
  Result<> run_script(const std::string& script);
  Result<Json> transact(const std::function<Result<Json>()>& work);
  Result<> use_write_ahead_log();

 private:
  [[nodiscard]] std::unexpected<Error> failure() const;

  std::filesystem::path file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
  std::map<std::string, std::shared_ptr<sqlite3_stmt>> prepared_;
};

// An FTS5 query for each of the words as it stands, joined by AND or OR. Empty if there are none.
std::string words_query(std::string_view words, std::string_view conjunction);

}  // namespace crossfoot::store
