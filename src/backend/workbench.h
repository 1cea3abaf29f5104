// A private DuckDB database while it is being loaded: the only place where unguarded SQL runs. For one thread.
// Sealing it gives a Backend, and ends writing and all access to files.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "backend/backend.h"

namespace crossfoot::backend {

class Session;

// The cells of one row; null reads as empty.
using Cells = std::span<const std::string_view>;

enum class Storage { boolean, whole, decimal, real, text, date, timestamp };

// Turns a text cell into a value of `storage`, or null. DuckDB calls it from several threads.
struct Conversion {
  Storage storage;
  int scale = 0;  // of a decimal, which has 18 digits; the value must already have this scale
  std::function<Value(Cells)> convert;
};

class Workbench {
 public:
  // `spill` is where DuckDB puts what does not fit in memory. An empty `memory_limit` leaves DuckDB's default.
  static Result<Workbench> open(const std::filesystem::path& spill, const std::string& memory_limit = {});
  Workbench(Workbench&&) noexcept;
  ~Workbench();

  Result<Table> query(const std::string& text, const Row& parameters = {});
  // The same, reporting the fraction done now and then, from another thread.
  Result<Table> query_reporting(const std::string& text, const std::function<void(double)>& report);
  // For a query whose columns are all text. `read` returns false to stop; the cells last for that call only.
  Result<> for_each_row(const std::string& text, const std::function<bool(Cells)>& read);
  // Fills a table of text columns with what `produce` passes to the function that it is given. Empty cells are null.
  Result<> append(const std::string& table, const std::function<Result<>(const std::function<void(Cells)>&)>& produce);
  // Makes a SQL function of `arity` text arguments, and returns its name.
  std::string define(std::size_t arity, Conversion conversion);

  Result<std::unique_ptr<Backend>> seal() &&;

 private:
  explicit Workbench(std::unique_ptr<Session> session);

  std::unique_ptr<Session> session_;
  int functions_ = 0;
};

// For load statements, which cannot always take parameters.
std::string quoted_text(std::string_view text);

}  // namespace crossfoot::backend
