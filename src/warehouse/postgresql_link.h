// One connection to PostgreSQL, for one thread at a time. No call outlasts its errand by more than a second.
#pragma once

#include <libpq-fe.h>

#include <memory>

#include "backend/warehouse.h"

namespace crossfoot::warehouse::postgresql {

class Link {
 public:
  static Result<Link> open(const std::string& uri, const backend::Errand& errand);

  // Sends all the statements in one round trip. After an error nothing runs on the server, and the link is spent.
  Result<std::vector<Table>> exchange(std::span<const sql::Statement> statements, const backend::Errand& errand);
  // Whether the server completed the first statement of the last exchange.
  [[nodiscard]] bool has_answered() const { return has_answered_; }
  [[nodiscard]] bool is_idle() const { return PQtransactionStatus(connection_.get()) == PQTRANS_IDLE; }

 private:
  explicit Link(PGconn* connection) : connection_(connection, PQfinish) {}

  using Reply = std::unique_ptr<PGresult, decltype(&PQclear)>;

  static Result<Link> log_in(const std::string& uri, const backend::Errand& errand);
  Result<> send(const sql::Statement& statement);
  Result<Reply> next_reply(const backend::Errand& errand);
  Result<Table> receive_table(const backend::Errand& errand);
  Result<std::vector<Table>> receive(std::size_t count, const backend::Errand& errand);
  void stop_query(backend::Meter& meter);

  std::unique_ptr<PGconn, decltype(&PQfinish)> connection_;
  bool has_answered_ = false;
  bool is_working_ = false;  // the server may be
};

}  // namespace crossfoot::warehouse::postgresql
