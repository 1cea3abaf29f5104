#include "backend/duckdb_backend.h"

#include <atomic>
#include <future>
#include <map>
#include <mutex>

#include "backend/watch.h"
#include "core/text.h"

namespace crossfoot::backend {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t most_readers = 4;

// Stops a session's statements at a deadline, or when asked.
class Stopper {
 public:
  Stopper(std::chrono::milliseconds time_limit, const Cancellation& cancellation)
      : time_limit_(time_limit), deadline_(Clock::now() + time_limit), cancellation_(cancellation) {}

  [[nodiscard]] bool must_stop() const { return cancellation_.requested() || Clock::now() >= deadline_; }

  // DuckDB loses an interrupt that arrives between statements, so it is repeated.
  [[nodiscard]] Watch watch(std::span<Session> sessions) const {
    return {std::chrono::milliseconds(10), [this, sessions] {
              for (Session& session : must_stop() ? sessions : std::span<Session>()) session.interrupt();
            }};
  }

  [[nodiscard]] std::unexpected<Error> explain(const Error& error) const {
    if (cancellation_.requested()) return fail(ErrorCode::cancelled, "The query was cancelled.");
    if (must_stop())
      return fail(ErrorCode::timed_out,
                  fmt("The query passed its time limit of {} s.", static_cast<double>(time_limit_.count()) / 1000));
    return std::unexpected(error);
  }

 private:
  std::chrono::milliseconds time_limit_;
  Clock::time_point deadline_;
  const Cancellation& cancellation_;
};

class DuckdbBackend final : public Backend {
 public:
  DuckdbBackend(std::shared_ptr<Database> database, bool has_file)
      : database_(std::move(database)), has_file_(has_file) {}

  [[nodiscard]] Result<Batch> prepare(std::span<const sql::Query> queries,
                                      const sql::TableNames& tables) const override {
    Batch batch;
    for (const sql::Query& query : queries)
      batch.statements.push_back(TRY(sql::guard(sql::render(query, sql::duckdb_dialect()), tables)));
    return batch;
  }

  [[nodiscard]] Result<std::string> parse(std::string_view text) const override {
    auto [sessions, generation] = TRY(borrow(1));
    const Table parse = TRY(sessions[0].query(
        "SELECT json_serialize_sql($1::VARCHAR, skip_null := true, skip_empty := true, skip_default := true)::VARCHAR",
        {std::string(text)}));
    give_back(std::move(sessions), generation);
    return to_text(parse.at(0).at(0));
  }

  [[nodiscard]] Result<std::vector<Table>> run(const Batch& batch, std::chrono::milliseconds time_limit,
                                               const Cancellation& cancellation) const override {
    // DuckDB plans on one core, and scans a small table on one. The tables never change, so all readers see the same.
    static const std::size_t cores = std::thread::hardware_concurrency();
    auto [sessions, generation] =
        TRY(borrow(std::max<std::size_t>(1, std::min({batch.statements.size(), cores, most_readers}))));
    const Stopper stopper(time_limit, cancellation);
    auto tables = run_in(sessions, batch.statements, stopper);
    if (tables) give_back(std::move(sessions), generation);
    // Ingest has read every value before, so only the file can be at fault.
    if (!tables && has_file_ &&
        (tables.error().message.starts_with("IO Error") || tables.error().message.contains("orrupt")))
      return fail(ErrorCode::data_moved, "The cached copy of the source is spoilt.");
    return tables ? std::move(tables) : stopper.explain(tables.error());
  }

  [[nodiscard]] Result<KeptTable> keep(const Batch& batch, std::chrono::milliseconds time_limit,
                                       const Cancellation& cancellation) const override {
    Session writer = TRY(connect());
    const Stopper stopper(time_limit, cancellation);
    const std::string name = fmt("_rollup_{}", ++tables_kept_);
    {
      const Watch watch = stopper.watch({&writer, 1});
      const auto made = writer.query(fmt("CREATE TABLE memory.main.{} AS {}", name, batch.statements.at(0)->text),
                                     batch.statements[0]->parameters);
      if (!made) return stopper.explain(made.error());
    }
    const std::scoped_lock lock(mutex_);
    ++generation_;
    idle_.clear();
    KeptTable kept{name, std::make_shared<char>()};
    std::erase_if(leases_, [&](const auto& other) {
      return other.second.expired() && writer.query("DROP TABLE memory.main." + other.first);
    });
    leases_[name] = kept.lease;
    return kept;
  }

 private:
  static Result<std::vector<Table>> run_in(std::span<Session> sessions,
                                           std::span<const sql::GuardedStatement> statements, const Stopper& stopper) {
    const Watch watch = stopper.watch(sessions);
    std::vector<Table> tables(statements.size());
    std::atomic<std::size_t> next = 0;
    const auto work = [&](Session& session) -> Result<> {
      for (std::size_t at = next++; at < statements.size(); at = next++) {
        auto rows = stopper.must_stop() ? fail(ErrorCode::cancelled, "")
                                        : session.query(statements[at]->text, statements[at]->parameters);
        if (!rows) next = statements.size();
        tables[at] = TRY(std::move(rows));
      }
      return {};
    };
    std::vector<std::future<Result<>>> others;
    for (Session& session : sessions.subspan(1))
      others.push_back(std::async(std::launch::async, work, std::ref(session)));
    Result<> done = work(sessions[0]);
    for (auto& other : others) done = other.get().and_then([&] { return done; });
    return done.transform([&] { return std::move(tables); });
  }

  [[nodiscard]] Result<Session> connect() const {
    Session session(database_);
    if (has_file_) TRY(session.query(fmt("SET search_path = '{}.main,memory.main'", file_catalog)));
    return session;
  }

  // A reader stays in one read-only transaction, until a table is made that it would not see.
  Result<std::pair<std::vector<Session>, int>> borrow(std::size_t count) const {
    std::vector<Session> sessions;
    std::unique_lock lock(mutex_);
    const int generation = generation_;
    for (; sessions.size() < count && !idle_.empty(); idle_.pop_back()) sessions.push_back(std::move(idle_.back()));
    lock.unlock();
    while (sessions.size() < count) TRY(sessions.emplace_back(TRY(connect())).query("BEGIN TRANSACTION READ ONLY"));
    return std::pair(std::move(sessions), generation);
  }

  // Those that met an error are never given back.
  void give_back(std::vector<Session> sessions, int generation) const {
    const std::scoped_lock lock(mutex_);
    if (generation == generation_) std::ranges::move(sessions, std::back_inserter(idle_));
  }

  std::shared_ptr<Database> database_;
  bool has_file_;
  mutable std::atomic<int> tables_kept_ = 0;
  mutable std::mutex mutex_;
  mutable std::vector<Session> idle_;
  mutable int generation_ = 0;
  mutable std::map<std::string, std::weak_ptr<const void>> leases_;  // a table goes when the next is made
};

}  // namespace

std::unique_ptr<Backend> duckdb_backend(std::shared_ptr<Database> database, bool has_file) {
  return std::make_unique<DuckdbBackend>(std::move(database), has_file);
}

}  // namespace crossfoot::backend
