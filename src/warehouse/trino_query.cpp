#include "warehouse/trino_query.h"

#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <thread>

#include "core/trees.h"
#include "net/lenient_json.h"
#include "net/url.h"
#include "warehouse/cells.h"
#include "warehouse/limits.h"
#include "warehouse/trino_errors.h"

namespace crossfoot::warehouse::trino {
namespace {

using backend::Errand;
using sql::Reading;
using sql::Type;
using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr std::string_view server = "Trino";
// For how long one request is tried again while the service seems to be down.
constexpr auto patience = 2s;
constexpr double connect_seconds = 5;
// Trino answers within about a second, whether or not it has rows.
constexpr double max_request_seconds = 30;

// A quote is the only character that Trino treats specially in a text.
std::string in_quotes(const std::string& text) { return "'" + replaced(text, "'", "''") + "'"; }

std::string literal(const Value& value) {
  return match(
      value, [](Null) { return std::string("NULL"); }, [](bool flag) { return std::string(flag ? "TRUE" : "FALSE"); },
      [](const Decimal& exact) { return fmt("{} '{}'", exact.is_int64() ? "BIGINT" : "DECIMAL", exact.to_string()); },
      [](double real) {
        return fmt("DOUBLE '{}'", std::isnan(real) ? "NaN" : replaced(fmt("{}", real), "inf", "Infinity"));
      },
      [](const std::string& text) { return in_quotes(text); }, [](Date date) { return fmt("DATE '{}'", date.iso()); },
      [](Timestamp moment) {
        const std::string text = replaced(moment.iso(), "T", " ");
        return fmt("TIMESTAMP '{}{}'", text, text.contains('.') ? "" : ".000000");
      });
}

Result<std::string> body_of(const sql::Statement& statement) {
  Strings literals;
  for (const Value& value : statement.parameters) literals.push_back(literal(value));
  std::string body = "EXECUTE IMMEDIATE " + in_quotes(statement.text);
  if (!literals.empty()) body += " USING " + join(literals, ", ");
  // Trino would put another character in the place of a stray byte, and compare with that.
  if (!is_utf8(body)) return fail(ErrorCode::query_failed, "a text is not valid UTF-8");
  return body;
}

Result<Value> cell_of(const Json& cell, Type type) {
  if (cell.is_null()) return Null();
  if (cell.is_string()) return read_cell(cell.get_ref<const std::string&>(), type);
  if (type == Type::unknown) return read_cell("", type);
  if (type == Type::boolean && cell.is_boolean()) return cell.get<bool>();
  if (type == Type::real && cell.is_number()) return cell.get<double>();
  if (type == Type::integer && cell.is_number_unsigned()) return Decimal{cell.get<std::uint64_t>(), 0};
  if (type == Type::integer && cell.is_number_integer()) return whole(cell.get<std::int64_t>());
  return malformed_page();
}

class Query {
 public:
  Query(const Endpoint& endpoint, const Errand& errand)
      : endpoint_(endpoint), errand_(errand), allowance_(errand.meter.allowance()) {}

  Result<Table> run(std::string body) {
    // Trino looks at its limit only once a second, so it would let any number of short queries through.
    if (allowance_ == 0) return errand_.meter.stopped_at(allowance_);
    auto outcome = follow(std::move(body));
    if (!next_uri_.empty()) abandon();
    errand_.meter.settle(0, bytes_scanned_, false);
    if (!outcome) return std::unexpected(std::move(outcome).error());
    return std::move(rows_);
  }

 private:
  Result<> follow(std::string body) {
    net::Request request{"POST", endpoint_.origin + "/v1/statement", endpoint_.headers, std::move(body)};
    request.headers.push_back({"Content-Type", "text/plain; charset=utf-8"});
    request.headers.push_back({"X-Trino-Session", fmt("query_max_run_time={}ms,query_max_scan_physical_bytes={}B",
                                                      milliseconds_left(errand_), allowance_)});
    do {
      TRY(take_page(net::json_or_null(TRY(fetch(request)))));
      request = {"GET", next_uri_, endpoint_.headers};
    } while (!next_uri_.empty());
    if (types_.empty()) return malformed_page();
    return {};
  }

  // Any request may be repeated: a page can be fetched twice, and a query starts only once its first link is followed.
  Result<std::string> fetch(const net::Request& request) {
    std::optional<Clock::time_point> give_up_at;
    for (Clock::duration pause = 50ms;; pause = std::min<Clock::duration>(2 * pause, 500ms)) {
      TRY(may_go_on(errand_, server));
      const Clock::time_point sent_at = Clock::now();
      const double seconds = std::min(max_request_seconds, static_cast<double>(milliseconds_left(errand_)) / 1000);
      auto response =
          net::send(request, {.seconds = seconds, .connect_seconds = connect_seconds, .reuses_connections = true},
                    errand_.cancellation);
      if (response && response->status == 200) {
        bytes_received_ += response->body.size();
        return std::move(response->body);
      }
      if (!response && response.error() == net::Failure::timed_out) TRY(rest_until(Clock::now() + wait_step));
      TRY(may_go_on(errand_, server));
      const auto error = response ? status_error(response->status) : transport_error(response.error());
      if (response && response->status == 429 && response->retry_after_seconds > 0) {
        if (response->retry_after_seconds * 1000 >= static_cast<double>(milliseconds_left(errand_))) return error;
        TRY(rest_until(Clock::now() + std::chrono::seconds(std::lround(response->retry_after_seconds))));
        continue;
      }
      const bool may_pass = response ? response->status == 429 || (response->status >= 502 && response->status <= 504)
                                     : response.error() == net::Failure::unreachable || is_passing(response.error());
      if (!give_up_at)
        give_up_at = (response || response.error() == net::Failure::cut ? Clock::now() : sent_at) + patience;
      if (!may_pass || Clock::now() + pause >= std::min(*give_up_at, errand_.deadline)) return error;
      TRY(rest_until(Clock::now() + pause));
    }
  }

  [[nodiscard]] Result<> rest_until(Clock::time_point moment) const {
    while (Clock::now() < moment) {
      TRY(may_go_on(errand_, server));
      std::this_thread::sleep_for(wait_step);
    }
    return {};
  }

  Result<> take_page(const Json& page) {
    // Without this, any JSON at all would pass for a last page.
    if (net::text_at(page, "/id").empty() || !net::part_at(page, "/stats").is_object()) return malformed_page();
    const double scanned = std::min(net::amount_at(page, "/stats/physicalInputBytes").value_or(0), 1e18);
    bytes_scanned_ = std::max(bytes_scanned_, static_cast<std::int64_t>(scanned));
    const std::string next = net::text_at(page, "/nextUri");
    if (!net::part_at(page, "/nextUri").is_null() && net::origin_of(next) != endpoint_.origin)
      return fail(ErrorCode::warehouse_refused,
                  "Trino pointed to another address for the result, which is not followed. Behind a proxy, it needs "
                  "http-server.process-forwarded=true.");
    next_uri_ = next;
    if (!net::part_at(page, "/error").is_null()) {
      const Json& error = page["error"];
      if (net::text_at(error, "/errorName") == "EXCEEDED_SCAN_LIMIT" && bytes_scanned_ >= allowance_)
        return errand_.meter.stopped_at(allowance_);
      return query_error(error);
    }
    if (next.empty() && net::text_at(page, "/stats/state") == "FAILED") return query_error(Json());
    return take_rows(page);
  }

  Result<> take_rows(const Json& page) {
    if (types_.empty()) {
      for (const Json& column : net::list_at(page, "/columns"))
        types_.push_back(reading_of(net::text_at(column, "/type")).first);
    }
    if (net::part_at(page, "/data").is_null()) return {};
    const Json& data = page["data"];
    if (!data.is_array()) return malformed_page();
    TRY(fits_memory(rows_.size() + data.size(), bytes_received_));
    for (const Json& cells : data) {
      if (!cells.is_array() || cells.size() != types_.size()) return malformed_page();
      Row& row = rows_.emplace_back();
      row.reserve(types_.size());
      for (std::size_t i = 0; i < types_.size(); ++i) row.push_back(TRY(cell_of(cells[i], types_[i])));
    }
    return {};
  }

  // If this fails, the query still ends at its time limit.
  void abandon() const {
    std::ignore =
        net::send({"DELETE", next_uri_, endpoint_.headers}, {.seconds = 1, .reuses_connections = true}, Cancellation());
  }

  const Endpoint& endpoint_;
  const Errand& errand_;
  std::int64_t allowance_;
  std::string next_uri_;  // empty unless the query may be running
  std::vector<Type> types_;
  Table rows_;
  std::int64_t bytes_scanned_ = 0;
  std::size_t bytes_received_ = 0;
};

}  // namespace

std::pair<Type, Reading> reading_of(std::string_view type) {
  const std::string_view name = type.substr(0, type.find_first_of("( "));
  const auto is = [&](std::initializer_list<std::string_view> names) { return std::ranges::contains(names, name); };
  if (is({"boolean"})) return {Type::boolean, Reading::as_is};
  if (is({"tinyint", "smallint", "integer", "bigint"})) return {Type::integer, Reading::as_is};
  if (is({"decimal"})) return {Type::decimal, Reading::as_is};
  if (is({"real"})) return {Type::real, Reading::through_text};
  if (is({"double"})) return {Type::real, Reading::as_is};
  if (is({"varchar"})) return {Type::text, Reading::as_is};
  if (is({"char", "uuid"})) return {Type::text, Reading::cast};
  if (is({"date"})) return {Type::date, Reading::as_is};
  if (is({"timestamp"})) return {type.ends_with("with time zone") ? Type::instant : Type::timestamp, Reading::as_is};
  return {Type::unknown, Reading::as_is};
}

Result<Table> run_query(const Endpoint& endpoint, const sql::Statement& statement, const Errand& errand) {
  return Query(endpoint, errand).run(TRY(body_of(statement)));
}

}  // namespace crossfoot::warehouse::trino
