#include "backend/duckdb_backend.h"

#include <atomic>
#include <future>
#include <mutex>

#include "backend/watch.h"
#include "core/text.h"

namespace crossfoot::backend {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t statements_for_each_reader = 3;
constexpr std::size_t most_readers = 4;
// DuckDB keeps a little of every execution for as long as the prepared statement lives.
constexpr int most_uses = 200;

struct Reader {
  Session session;
  Prepared parser;
  int uses = 0;
};

class DuckdbBackend final : public Backend {
 public:
  explicit DuckdbBackend(std::shared_ptr<Database> database) : database_(std::move(database)) {}

  [[nodiscard]] Result<Batch> prepare(std::span<const sql::Query> queries,
                                      const sql::TableNames& tables) const override {
    Batch batch;
    for (const sql::Query& query : queries)
      batch.statements.push_back(TRY(sql::guard(sql::render(query, sql::duckdb_dialect()), *this, tables)));
    return batch;
  }

  [[nodiscard]] Result<std::string> parse(std::string_view text) const override {
    Reader reader = TRY(borrow());
    const Table parse = TRY(reader.session.query(reader.parser, {std::string(text)}));
    give_back(std::move(reader));
    return to_text(parse.at(0).at(0));
  }

  [[nodiscard]] Result<std::vector<Table>> run(const Batch& batch, std::chrono::milliseconds time_limit,
                                               const Cancellation& cancellation) const override {
    const std::span statements(batch.statements);
    const auto deadline = Clock::now() + time_limit;
    const auto must_stop = [&] { return cancellation.requested() || Clock::now() >= deadline; };
    std::vector<Table> tables(statements.size());
    std::atomic<std::size_t> next = 0;
    const auto work = [&]() -> Result<> {
      Reader reader = TRY(borrow());
      const auto done = run_watched(reader.session, statements, tables, next, must_stop);
      next = statements.size();
      TRY(done);
      TRY(reader.session.query("COMMIT"));
      give_back(std::move(reader));
      return {};
    };
    // DuckDB plans on one core, and scans a small table on one. The tables never change, so all readers see the same.
    const std::size_t readers = std::min<std::size_t>(
        {statements.size() / statements_for_each_reader, std::thread::hardware_concurrency(), most_readers});
    std::vector<std::future<Result<>>> others;
    while (others.size() + 1 < readers) others.push_back(std::async(std::launch::async, work));
    Result<> done = work();
    for (auto& other : others) done = other.get().and_then([&] { return done; });
    if (done) return tables;
    if (cancellation.requested()) return fail(ErrorCode::cancelled, "The query was cancelled.");
    if (must_stop()) {
      return fail(ErrorCode::timed_out,
                  fmt("The query passed its time limit of {} s.", static_cast<double>(time_limit.count()) / 1000));
    }
    return std::unexpected(done.error());
  }

 private:
  static Result<> run_watched(Session& session, std::span<const sql::GuardedStatement> statements,
                              std::vector<Table>& tables, std::atomic<std::size_t>& next,
                              const std::function<bool()>& must_stop) {
    // DuckDB loses an interrupt that arrives between statements, so it is repeated.
    const Watch watch(std::chrono::milliseconds(10), [&] {
      if (must_stop()) session.interrupt();
    });
    TRY(session.query("BEGIN TRANSACTION READ ONLY"));
    for (std::size_t at = next++; at < statements.size(); at = next++) {
      if (must_stop()) return fail(ErrorCode::cancelled, "");
      tables[at] = TRY(session.query(statements[at]->text, statements[at]->parameters));
    }
    return {};
  }

  // A reader that met an error is never given back, so none is reused in mid-transaction.
  Result<Reader> borrow() const {
    if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
      Reader reader = std::move(idle_.back());
      idle_.pop_back();
      return reader;
    }
    Session session(database_);
    Prepared parser =
        TRY(session.prepare("SELECT json_serialize_sql($1::VARCHAR, skip_null := true, skip_empty := true, "
                            "skip_default := true)::VARCHAR"));
    return Reader{std::move(session), std::move(parser)};
  }

  void give_back(Reader reader) const {
    if (++reader.uses == most_uses) return;
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(reader));
  }

  std::shared_ptr<Database> database_;
  mutable std::mutex mutex_;
  mutable std::vector<Reader> idle_;
};

}  // namespace

std::unique_ptr<Backend> duckdb_backend(std::shared_ptr<Database> database) {
  return std::make_unique<DuckdbBackend>(std::move(database));
}

}  // namespace crossfoot::backend
