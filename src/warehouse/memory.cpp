// The file has an entry on each line, after its checksum, so that two processes can add to it and a kill or a bad disk
// costs only the lines that it spoils.
#include "warehouse/memory.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "core/json.h"
#include "core/secret.h"
#include "core/sha256.h"
#include "sql/dialect.h"
#include "sql/typed_operations.h"
#include "warehouse/cells.h"

namespace crossfoot::warehouse {
namespace {

namespace fs = std::filesystem;

constexpr const char* catalog_key = "catalog";
constexpr std::size_t checksum_length = 64;

// A cell is its type as a digit, then its text.
Json stored(const Row& row) {
  Json cells = Json::array();
  for (const Value& cell : row) cells.push_back(fmt("{}{}", static_cast<int>(sql::type_of(cell)), to_text(cell)));
  return cells;
}

Json stored(const Result<std::vector<Table>>& outcome) {
  if (!outcome)
    return {{"is_slow", outcome.error().code == ErrorCode::timed_out}, {"message", outcome.error().message}};
  Json tables = Json::array();
  for (const Table& table : *outcome) {
    Json& rows = tables.emplace_back(Json::array());
    for (const Row& row : table) rows.push_back(stored(row));
  }
  return tables;
}

Result<std::vector<Table>> outcome_from(const Json& json) {
  if (json.is_object()) return fail(json["is_slow"] ? ErrorCode::timed_out : ErrorCode::over_byte_cap, json["message"]);
  std::vector<Table> tables;
  for (const Json& rows : json) {
    Table& table = tables.emplace_back();
    for (const Json& cells : rows) {
      Row& row = table.emplace_back();
      for (const std::string& cell : cells.get<Strings>()) {
        const auto type = static_cast<sql::Type>(cell.front() - '0');
        row.push_back(type == sql::Type::unknown ? Value() : TRY(read_cell(cell.substr(1), type)));
      }
    }
  }
  return tables;
}

Json stored(const backend::Catalog& catalog) {
  Json tables = Json::array();
  for (const auto& [path, columns, primary_key, foreign_keys, can_sample, stamp] : catalog.tables) {
    Json own = Json::array();
    Json links = Json::array();
    for (const auto& column : columns)
      own.push_back(Json::array({column.path, column.declared, column.type, column.reading}));
    for (const auto& [column, table, key] : foreign_keys) links.push_back(Json::array({column, table, key}));
    tables.push_back(Json::array({path, own, primary_key, links, can_sample, stamp}));
  }
  return Json::array({tables, catalog.case_collation});
}

backend::Catalog catalog_from(const Json& json) {
  backend::Catalog catalog{.case_collation = json[1]};
  for (const Json& kept : json[0]) {
    backend::WarehouseTable table{.path = kept[0], .primary_key = kept[2], .can_sample = kept[4], .stamp = kept[5]};
    for (const Json& column : kept[1]) table.columns.push_back({column[0], column[1], column[2], column[3]});
    for (const Json& link : kept[3]) table.foreign_keys.push_back({link[0], link[1], link[2]});
    catalog.tables.push_back(std::move(table));
  }
  return catalog;
}

std::string line_of(const std::string& key, const auto& entry) {
  const std::string text = json_text(Json::array({key, entry.seconds, entry.stamps, entry.outcome, entry.is_failure}));
  return sha256(text) + text + "\n";
}

// With nowhere to write, the warehouse is only profiled more often.
bool append(const fs::path& file, const std::string& text) {
  if (!file.has_parent_path()) return false;
  std::error_code ignored;
  fs::create_directories(file.parent_path(), ignored);
  const int descriptor = open(file.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR);
  if (descriptor < 0) return false;
  const bool is_whole = write(descriptor, text.data(), text.size()) == std::ssize(text);
  return close(descriptor) == 0 && is_whole;
}

}  // namespace

Memory::Memory(Connection live, fs::path file, std::chrono::seconds lifetime)
    : live_(std::move(live)), file_(std::move(file)), lifetime_(lifetime) {
  std::ifstream lines(file_);
  for (std::string line; std::getline(lines, line);) {
    const std::string text = line.substr(std::min(checksum_length, line.size()));
    if (!line.starts_with(sha256(text))) continue;
    const Json kept = Json::parse(text);
    entries_[kept[0]] = {kept[1], kept[2], kept[3], kept[4]};
  }
}

bool Memory::holds(const Entry& entry) const {
  const auto is_unchanged = [&](const auto& stamp) {
    return !stamp.second.empty() && stamps_.contains(stamp.first) && stamps_.at(stamp.first) == stamp.second;
  };
  const std::int64_t age = epoch_seconds() - entry.seconds;
  return (age >= 0 && age < lifetime_.count()) ||
         (!entry.is_failure && !entry.stamps.empty() && std::ranges::all_of(entry.stamps, is_unchanged));
}

void Memory::keep(const std::string& key, Entry entry) const {
  append(file_, line_of(key, entry));
  entries_[key] = std::move(entry);
}

void Memory::drop(const std::function<bool(const std::string&, const Entry&)>& is_unwanted) const {
  if (std::erase_if(entries_, [&](const auto& both) { return is_unwanted(both.first, both.second); }) == 0) return;
  std::string text;
  for (const auto& [key, entry] : entries_) text += line_of(key, entry);
  const fs::path next = file_.string() + "." + random_hex(8);
  std::error_code error;
  if (append(next, text)) fs::rename(next, file_, error);
  fs::remove(next, error);
}

Result<backend::Catalog> Memory::catalog(const Strings& only, const backend::Errand& errand) const {
  auto catalog = live_->catalog(only, errand);
  const std::scoped_lock lock(mutex_);
  const auto kept = entries_.find(catalog_key);
  is_unreachable_ =
      !catalog && kept != entries_.end() &&
      std::ranges::contains(std::array{ErrorCode::warehouse_unavailable, ErrorCode::timed_out, ErrorCode::over_quota},
                            catalog.error().code);
  if (is_unreachable_) return catalog_from(Json::parse(kept->second.outcome));
  if (!catalog) return catalog;
  stamps_.clear();
  for (const backend::WarehouseTable& table : catalog->tables) stamps_[table.path.back()] = table.stamp;
  const std::string text = json_text(stored(*catalog));
  drop([&](const std::string& key, const Entry& entry) {
    return key == catalog_key ? entry.outcome != text : !holds(entry);
  });
  if (!entries_.contains(catalog_key)) keep(catalog_key, {.outcome = text});
  return catalog;
}

Result<std::vector<Table>> Memory::run(std::span<const sql::Statement> statements,
                                       const backend::Errand& errand) const {
  std::string asked;
  for (const auto& [text, parameters] : statements) asked += text + json_text(stored(parameters));
  const std::string key = sha256(asked);
  std::unique_lock lock(mutex_);
  if (const auto kept = entries_.find(key); kept != entries_.end())
    return outcome_from(Json::parse(kept->second.outcome));
  lock.unlock();
  auto outcome = live_->run(statements, errand);
  if (!outcome && outcome.error().code != ErrorCode::timed_out && outcome.error().code != ErrorCode::over_byte_cap)
    return outcome;
  Entry entry{epoch_seconds(), {}, json_text(stored(outcome)), !outcome};
  lock.lock();
  // A column of the same name only makes the entry go sooner.
  for (const auto& [table, stamp] : stamps_) {
    if (asked.contains("." + sql::quoted_name(table)) || asked.contains(".`" + table + "`"))
      entry.stamps[table] = stamp;
  }
  if (!is_unreachable_) keep(key, std::move(entry));
  return outcome;
}

void Memory::forget(const std::string& table) const {
  const std::scoped_lock lock(mutex_);
  drop([&](const std::string&, const Entry& entry) { return entry.stamps.contains(table); });
}

void Memory::forget_failures() const {
  const std::scoped_lock lock(mutex_);
  drop([](const std::string&, const Entry& entry) { return entry.is_failure; });
}

}  // namespace crossfoot::warehouse
