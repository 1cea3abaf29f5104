// A private DuckDB database while it is being loaded: the only place where unguarded SQL runs. For one thread.
// Sealing it gives a Backend, and ends writing and all access to files.
#pragma once

#include <algorithm>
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

// Some rows, as the cells of each column.
using SomeRows = std::span<const Cells>;

// Where a conversion puts one value for each row. They must be of its storage; a decimal, of its scale.
class Converted {
 public:
  Converted(void* vector, void* data) : vector_(vector), data_(data) {}

  void set(std::size_t row, const Value& value);
  void set_units(std::size_t row, std::int64_t units) { static_cast<std::int64_t*>(data_)[row] = units; }
  void set_date(std::size_t row, Date date) { static_cast<std::int32_t*>(data_)[row] = date.days; }
  void set_all_true(std::size_t rows) { std::fill_n(static_cast<bool*>(data_), rows, true); }

 private:
  void* vector_;
  void* data_;
};

// DuckDB calls it from several threads.
struct Conversion {
  Storage storage;
  int scale = 0;  // of a decimal, which has 18 digits
  std::function<void(SomeRows, Converted&)> convert;
};

class Workbench {
 public:
  // `spill` is where DuckDB puts what does not fit in memory. An empty `memory_limit` leaves DuckDB's default.
  static Result<Workbench> open(const std::filesystem::path& spill, const std::string& memory_limit = {});
  Workbench(Workbench&&) noexcept;
  ~Workbench();

  // Its tables are then those of a DuckDB file, in place of memory.
  enum class Access { read, write };
  Result<> use_file(const std::filesystem::path& file, Access access);
  // Leaves the file whole, and ends the database.
  Result<> close_file() &&;

  Result<Table> query(const std::string& text, const Row& parameters = {});
  // The same, reporting the fraction done now and then, from another thread.
  Result<Table> query_reporting(const std::string& text, const std::function<void(double)>& report);
  // For a query whose columns are all text. `read` returns false to stop; the cells last for that call only.
  Result<> for_each_row(const std::string& text, const std::function<bool(Cells)>& read);
  // Fills a table of text columns with what `produce` passes to the function that it is given. Empty cells are null.
  Result<> append(const std::string& table, const std::function<Result<>(const std::function<void(Cells)>&)>& produce);
  // Makes a SQL function of `arity` text arguments, and returns its name.
  std::string define(std::size_t arity, Conversion conversion);

  // Stops the statement that is running. It may come from another thread.
  void interrupt();

  Result<std::unique_ptr<Backend>> seal() &&;

 private:
  explicit Workbench(std::unique_ptr<Session> session);

  std::unique_ptr<Session> session_;
  int functions_ = 0;
  bool has_file_ = false;
};

// For load statements, which cannot always take parameters.
std::string quoted_text(std::string_view text);

}  // namespace crossfoot::backend
