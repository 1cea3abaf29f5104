#include "warehouse/postgresql_pool.h"

#include "warehouse/limits.h"

namespace crossfoot::warehouse::postgresql {
namespace {

// A firewall may forget a quiet connection without a word, and a query on it would wait out its whole time.
constexpr std::chrono::minutes max_idle_time{2};

}  // namespace

std::optional<Link> Pool::take_idle() {
  const std::scoped_lock lock(mutex_);
  std::erase_if(idle_, [](const Idle& idle) { return std::chrono::system_clock::now() - idle.since > max_idle_time; });
  if (idle_.empty()) return std::nullopt;
  Link link = std::move(idle_.back().link);
  idle_.pop_back();
  return link;
}

// A link that met an error is never kept: it is in mid-transaction, and a cancel request may still be on its way.
Result<std::vector<Table>> Pool::use(Link& link, std::span<const sql::Statement> statements,
                                     const backend::Errand& errand) {
  auto tables = link.exchange(statements, errand);
  if (tables && link.is_idle()) {
    const std::scoped_lock lock(mutex_);
    idle_.push_back({std::move(link), std::chrono::system_clock::now()});
  }
  return tables;
}

Result<std::vector<Table>> Pool::exchange(std::span<const sql::Statement> statements, const backend::Errand& errand) {
  do {
    TRY(may_go_on(errand, "PostgreSQL"));
  } while (!places_.try_acquire_for(wait_step));
  const auto give_back = [](auto* places) { places->release(); };
  const std::unique_ptr<decltype(places_), decltype(give_back)> place(&places_, give_back);

  if (auto kept = take_idle()) {
    auto tables = use(*kept, statements, errand);
    if (tables || kept->has_answered() || tables.error().code != ErrorCode::warehouse_unavailable) return tables;
  }
  Link link = TRY(Link::open(uri_, errand));
  return use(link, statements, errand);
}

}  // namespace crossfoot::warehouse::postgresql
