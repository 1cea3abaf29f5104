// The connections to one database, of which only so many are ever open. Safe to use from several threads.
#pragma once

#include <mutex>
#include <optional>
#include <semaphore>

#include "warehouse/postgresql_link.h"

namespace crossfoot::warehouse::postgresql {

class Pool {
 public:
  static constexpr int max_links = 8;

  explicit Pool(std::string uri) : uri_(std::move(uri)) {}

  // The first statement must be quick, and all must be safe to run twice.
  Result<std::vector<Table>> exchange(std::span<const sql::Statement> statements, const backend::Errand& errand);

 private:
  struct Idle {
    Link link;
    std::chrono::system_clock::time_point since;  // by the clock that runs on while a laptop sleeps
  };

  std::optional<Link> take_idle();
  Result<std::vector<Table>> use(Link& link, std::span<const sql::Statement> statements, const backend::Errand& errand);

  std::string uri_;
  std::counting_semaphore<max_links> places_{max_links};
  std::mutex mutex_;
  std::vector<Idle> idle_;
};

}  // namespace crossfoot::warehouse::postgresql
