#include "warehouse/postgresql_link.h"

#include <poll.h>

#include <array>
#include <charconv>
#include <cstring>
#include <future>
#include <thread>

#include "core/trees.h"
#include "warehouse/cells.h"
#include "warehouse/limits.h"
#include "warehouse/postgresql_errors.h"

namespace crossfoot::warehouse::postgresql {
namespace {

using backend::Errand;
using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr std::string_view server = "PostgreSQL";
constexpr int rows_per_chunk = 256;

// Fixed in every release.
enum TypeId : Oid {
  bool_id = 16,
  name_id = 19,
  int8_id = 20,
  int2_id = 21,
  int4_id = 23,
  text_id = 25,
  float4_id = 700,
  float8_id = 701,
  bpchar_id = 1042,
  varchar_id = 1043,
  date_id = 1082,
  timestamp_id = 1114,
  timestamptz_id = 1184,
  numeric_id = 1700,
};

sql::Type type_of(Oid id) {
  switch (id) {
    case bool_id: return sql::Type::boolean;
    case int2_id:
    case int4_id:
    case int8_id: return sql::Type::integer;
    case numeric_id: return sql::Type::decimal;
    case float4_id:
    case float8_id: return sql::Type::real;
    case name_id:
    case text_id:
    case bpchar_id:
    case varchar_id: return sql::Type::text;
    case date_id: return sql::Type::date;
    case timestamp_id: return sql::Type::timestamp;
    case timestamptz_id: return sql::Type::instant;
    default: return sql::Type::unknown;
  }
}

Oid id_of(const Value& value) {
  return match(
      value, [](Null) { return text_id; }, [](bool) { return bool_id; },
      [](const Decimal& exact) { return exact.is_int64() ? int8_id : numeric_id; }, [](double) { return float8_id; },
      [](const std::string&) { return text_id; }, [](Date) { return date_id; }, [](Timestamp) { return timestamp_id; });
}

Result<Value> cell_at(const PGresult* reply, int row, int column) {
  if (PQgetisnull(reply, row, column) == 1) return Null();
  const std::string_view text(PQgetvalue(reply, row, column), PQgetlength(reply, row, column));
  const sql::Type type = type_of(PQftype(reply, column));
  const bool is_time = type == sql::Type::date || type == sql::Type::timestamp || type == sql::Type::instant;
  if (!is_time || !text.ends_with("infinity")) return read_cell(text, type);
  const Date limit = *(text.starts_with('-') ? Date::of(1, 1, 1) : Date::of(9999, 12, 31));
  return type == sql::Type::date ? Value(limit) : Value(Timestamp{limit.days * micros_per_day});
}

Result<> await(int socket, short events, const Errand& errand) {
  pollfd watched{.fd = socket, .events = events};
  do {
    TRY(may_go_on(errand, server));
  } while (poll(&watched, 1, wait_step.count()) <= 0);
  return {};
}

// Drives one of libpq's handshakes. False if it fails.
template <class Handle>
Result<bool> shake_hands(Handle* handle, auto socket_of, auto advance, const Errand& errand) {
  for (auto state = PGRES_POLLING_WRITING; state != PGRES_POLLING_OK; state = advance(handle)) {
    if (state == PGRES_POLLING_FAILED || socket_of(handle) < 0) return false;
    TRY(await(socket_of(handle), state == PGRES_POLLING_READING ? POLLIN : POLLOUT, errand));
  }
  return true;
}

// libpq applies connect_timeout only when it blocks.
std::chrono::seconds patience_of(PGconn* connection) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(PQconninfo(connection), PQconninfoFree);
  int seconds = 0;
  for (const PQconninfoOption* option = options.get(); option != nullptr && option->keyword != nullptr; ++option) {
    if (option->val != nullptr && std::string_view(option->keyword) == "connect_timeout")
      std::from_chars(option->val, option->val + std::strlen(option->val), seconds);
  }
  return seconds > 0 ? std::chrono::seconds(seconds) : 10s;
}

}  // namespace

Result<Link> Link::log_in(const std::string& uri, const Errand& errand) {
  const std::array<const char*, 4> names = {"dbname", "client_encoding", "fallback_application_name", nullptr};
  const std::array<const char*, 4> values = {uri.c_str(), "UTF8", "crossfoot", nullptr};
  Link link(PQconnectStartParams(names.data(), values.data(), 1));
  PGconn* connection = link.connection_.get();
  PQsetErrorVerbosity(connection, PQERRORS_SQLSTATE);
  PQsetNoticeReceiver(connection, [](void*, const PGresult*) {}, nullptr);
  const Errand attempt{Clock::now() + patience_of(connection), errand.cancellation, errand.meter};
  const auto is_open = shake_hands(connection, PQsocket, PQconnectPoll, attempt);
  if (!is_open) return unreachable();
  if (!*is_open) return connection_error(PQerrorMessage(connection), PQconnectionNeedsPassword(connection) == 1);
  if (PQsetnonblocking(connection, 1) != 0 || PQenterPipelineMode(connection) != 1) return unreachable();
  return link;
}

// On a thread that can be left behind, because libpq blocks while it looks up a host's name.
Result<Link> Link::open(const std::string& uri, const Errand& errand) {
  const auto abandonment = std::make_shared<Cancellation>();
  std::packaged_task<Result<Link>()> task([uri, abandonment] {
    backend::Meter meter;
    return log_in(uri, {Clock::time_point::max(), *abandonment, meter});
  });
  auto outcome = task.get_future();
  std::thread(std::move(task)).detach();
  while (outcome.wait_for(wait_step) != std::future_status::ready) {
    if (auto leave = may_go_on(errand, server); !leave) {
      abandonment->request();
      outcome.wait_for(5 * wait_step);
      return std::unexpected(std::move(leave).error());
    }
  }
  return outcome.get();
}

Result<> Link::send(const sql::Statement& statement) {
  Strings texts;
  std::vector<Oid> types;
  for (const Value& value : statement.parameters) {
    texts.push_back(to_text(value));
    types.push_back(id_of(value));
  }
  // libpq would silently cut a text at a zero byte.
  const auto has_zero = [](const std::string& text) { return text.contains('\0'); };
  if (has_zero(statement.text) || std::ranges::any_of(texts, has_zero)) return statement_error("22021");
  if (texts.size() > PQ_QUERY_PARAM_MAX_LIMIT) return statement_error("54001");
  std::vector<const char*> values;
  for (std::size_t i = 0; i < texts.size(); ++i)
    values.push_back(is_null(statement.parameters[i]) ? nullptr : texts[i].c_str());
  if (PQsendQueryParams(connection_.get(), statement.text.c_str(), static_cast<int>(values.size()), types.data(),
                        values.data(), nullptr, nullptr, 0) != 1)
    return connection_lost();
  return {};
}

// Null at the end of a statement's replies.
Result<Link::Reply> Link::next_reply(const Errand& errand) {
  PGconn* connection = connection_.get();
  while (PQisBusy(connection) == 1) {
    const int unsent = PQflush(connection);
    if (unsent < 0) return connection_lost();
    // Sending can read too.
    if (PQisBusy(connection) == 0) break;
    TRY(await(PQsocket(connection), unsent == 1 ? POLLIN | POLLOUT : POLLIN, errand));
    if (PQconsumeInput(connection) != 1) return connection_lost();
  }
  Reply reply(PQgetResult(connection), PQclear);
  const ExecStatusType status = PQresultStatus(reply.get());
  if (reply && (status == PGRES_FATAL_ERROR || status == PGRES_PIPELINE_SYNC)) is_working_ = false;
  return reply;
}

Result<Table> Link::receive_table(const Errand& errand) {
  // Otherwise libpq would hold the whole result before it could be found too long.
  if (PQsetChunkedRowsMode(connection_.get(), rows_per_chunk) != 1) return connection_lost();
  Table rows;
  std::size_t bytes = 0;
  bool is_complete = false;
  while (const Reply reply = TRY(next_reply(errand))) {
    const ExecStatusType status = PQresultStatus(reply.get());
    is_complete = status == PGRES_TUPLES_OK || status == PGRES_COMMAND_OK;
    if (!is_complete && status != PGRES_TUPLES_CHUNK) {
      const char* sqlstate = PQresultErrorField(reply.get(), PG_DIAG_SQLSTATE);
      return statement_error(sqlstate != nullptr ? sqlstate : "");
    }
    for (int row = 0; row < PQntuples(reply.get()); ++row) {
      Row& cells = rows.emplace_back();
      cells.reserve(PQnfields(reply.get()));
      for (int column = 0; column < PQnfields(reply.get()); ++column) {
        cells.push_back(TRY(cell_at(reply.get(), row, column)));
        bytes += PQgetlength(reply.get(), row, column);
      }
    }
    TRY(fits_memory(rows.size(), bytes));
  }
  if (!is_complete) return connection_lost();
  return rows;
}

Result<std::vector<Table>> Link::receive(std::size_t count, const Errand& errand) {
  std::vector<Table> tables;
  while (tables.size() < count) {
    tables.push_back(TRY(receive_table(errand)));
    has_answered_ = true;
  }
  if (PQresultStatus(TRY(next_reply(errand)).get()) != PGRES_PIPELINE_SYNC) return connection_lost();
  return tables;
}

// Closing the connection would leave the query running. The server ignores a request that comes between two
// statements, so it is repeated until the query is seen to end.
void Link::stop_query(backend::Meter& meter) {
  const Cancellation never;
  const Errand grace{Clock::now() + 1s, never, meter};
  while (is_working_ && PQstatus(connection_.get()) == CONNECTION_OK) {
    const std::unique_ptr<PGcancelConn, decltype(&PQcancelFinish)> request(PQcancelCreate(connection_.get()),
                                                                           PQcancelFinish);
    if (PQcancelStart(request.get()) != 1) return;
    if (!shake_hands(request.get(), PQcancelSocket, PQcancelPoll, grace).value_or(false)) return;
    const Errand moment{Clock::now() + 100ms, never, meter};
    while (is_working_ && may_go_on(moment, server) && next_reply(moment)) continue;
  }
}

Result<std::vector<Table>> Link::exchange(std::span<const sql::Statement> statements, const Errand& errand) {
  has_answered_ = false;
  for (const sql::Statement& statement : statements) {
    TRY(send(statement));
    // An early answer tells a connection that was already dead from one that dies under the query.
    if (&statement == &statements.front() && PQsendFlushRequest(connection_.get()) != 1) return connection_lost();
  }
  if (PQsendPipelineSync(connection_.get()) != 1) return connection_lost();
  is_working_ = true;
  auto tables = receive(statements.size(), errand);
  if (!tables) stop_query(errand.meter);
  return tables;
}

}  // namespace crossfoot::warehouse::postgresql
