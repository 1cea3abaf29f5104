// A warehouse that remembers its answers, in a file that only the user can read. It is for profiling, never for a
// question. The catalog is always asked for, and is recalled only while the warehouse cannot be reached.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>

#include "warehouse/connect.h"

namespace crossfoot::warehouse {

class Memory final : public backend::Warehouse {
 public:
  // With no file, it remembers for its own lifetime. An answer holds for `lifetime`, and after that for as long as its
  // tables' stamps stay the same.
  Memory(Connection live, std::filesystem::path file, std::chrono::seconds lifetime);

  [[nodiscard]] backend::Engine engine() const override { return live_->engine(); }
  [[nodiscard]] std::string identity() const override { return live_->identity(); }
  [[nodiscard]] Result<backend::Catalog> catalog(const Strings& only, const backend::Errand& errand) const override;
  [[nodiscard]] Result<std::vector<Table>> run(std::span<const sql::Statement> statements,
                                               const backend::Errand& errand) const override;

  // All that was read from the table of this name.
  void forget(const std::string& table) const;
  // That queries were too slow or too large.
  void forget_failures() const;

 private:
  struct Entry {
    std::int64_t seconds = 0;                   // since 1970
    std::map<std::string, std::string> stamps;  // by table
    std::string outcome;                        // as JSON
    bool is_failure = false;
  };

  [[nodiscard]] bool holds(const Entry& entry) const;
  void keep(const std::string& key, Entry entry) const;
  void drop(const std::function<bool(const std::string& key, const Entry&)>& is_unwanted) const;

  Connection live_;
  std::filesystem::path file_;
  std::chrono::seconds lifetime_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, Entry> entries_;
  mutable std::map<std::string, std::string> stamps_;  // of today's catalog
  mutable bool is_unreachable_ = false;
};

}  // namespace crossfoot::warehouse
