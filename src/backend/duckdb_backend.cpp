#include "backend/duckdb_backend.h"

#include <mutex>

#include "backend/watch.h"
#include "core/text.h"

namespace crossfoot::backend {
namespace {

using Clock = std::chrono::steady_clock;

struct Reader {
  Session session;
  Prepared parser;
};

class DuckdbBackend final : public Backend {
 public:
  explicit DuckdbBackend(std::shared_ptr<Database> database) : database_(std::move(database)) {}

  [[nodiscard]] const sql::Dialect& dialect() const override { return sql::duckdb_dialect(); }

  [[nodiscard]] Result<std::string> parse(std::string_view text) const override {
    Reader reader = TRY(borrow());
    const Table parse = TRY(reader.session.query(reader.parser, {std::string(text)}));
    give_back(std::move(reader));
    return to_text(parse.at(0).at(0));
  }

  [[nodiscard]] Result<std::vector<Table>> run(std::span<const sql::GuardedStatement> statements,
                                               std::chrono::milliseconds time_limit,
                                               const Cancellation& cancellation) const override {
    const auto deadline = Clock::now() + time_limit;
    const auto must_stop = [&] { return cancellation.requested() || Clock::now() >= deadline; };
    Reader reader = TRY(borrow());
    auto tables = run_watched(reader.session, statements, must_stop);
    if (tables) {
      TRY(reader.session.query("COMMIT"));
      give_back(std::move(reader));
    } else if (cancellation.requested()) {
      return fail(ErrorCode::cancelled, "The query was cancelled.");
    } else if (must_stop()) {
      return fail(ErrorCode::timed_out,
                  fmt("The query passed its time limit of {} s.", static_cast<double>(time_limit.count()) / 1000));
    }
    return tables;
  }

 private:
  static Result<std::vector<Table>> run_watched(Session& session, std::span<const sql::GuardedStatement> statements,
                                                const std::function<bool()>& must_stop) {
    // DuckDB loses an interrupt that arrives between statements, so it is repeated.
    const Watch watch(std::chrono::milliseconds(10), [&] {
      if (must_stop()) session.interrupt();
    });
    TRY(session.query("BEGIN TRANSACTION READ ONLY"));
    std::vector<Table> tables;
    for (const sql::GuardedStatement& statement : statements) {
      if (must_stop()) return fail(ErrorCode::cancelled, "");
      tables.push_back(TRY(session.query(statement->text, statement->parameters)));
    }
    return tables;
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
