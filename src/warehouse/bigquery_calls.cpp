#include "warehouse/bigquery_calls.h"

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <random>
#include <thread>

#include "net/environment.h"
#include "net/lenient_json.h"
#include "net/url.h"

namespace crossfoot::warehouse::bigquery {
namespace {

using Remedy = Fault::Remedy;

constexpr const char* emulator_variable = "BIGQUERY_EMULATOR_HOST";
constexpr const char* google = "https://bigquery.googleapis.com";
constexpr Seconds cancellation_check{0.01};
constexpr Seconds longest_back_off{5};
constexpr Seconds connect_patience{3};  // for the name, the connection and TLS
constexpr int max_silences = 2;

Fault fault_of_credentials(Error error) {
  if (error.code == ErrorCode::cancelled) return {std::move(error)};
  if (error.code == ErrorCode::timed_out || error.subject == net::google_token_service_subject)
    return {{ErrorCode::warehouse_unavailable, error.message + " Check the network, and try again."},
            Remedy::same_call};
  return {{ErrorCode::warehouse_refused, std::move(error.message)}};
}

struct Try {
  Outcome<Json> outcome;
  Seconds asked_to_wait{0};
};

Try try_once(net::Request request, const std::optional<net::GoogleCredentials>& credentials, Clock::time_point until,
             const Cancellation& cancellation) {
  const auto transport = [&](bool reuses_connections) {
    return net::Transport{.seconds = Seconds(until - Clock::now()).count(),
                          .connect_seconds = connect_patience.count(),
                          .reuses_connections = reuses_connections};
  };
  std::vector<net::Header> authorization;
  if (credentials) {
    auto granted = credentials->authorization(transport(false), cancellation);
    if (!granted) return {std::unexpected(fault_of_credentials(std::move(granted).error()))};
    authorization = *std::move(granted);
  }
  request.headers.append_range(authorization);
  // An insert that was sent again unasked could pass for one that never left.
  const auto response = net::send(request, transport(request.method == "GET"), cancellation);
  if (!response) return {std::unexpected(fault_of(response.error()))};

  Json body = net::json_or_null(response->body);
  if (response->status == 200 && body.is_object()) return {Outcome<Json>(std::in_place, std::move(body))};
  if (response->status == 200)
    return {std::unexpected(
        Fault{.error = malformed("is not JSON").error(), .remedy = Remedy::same_call, .may_have_acted = true})};
  Fault fault = fault_of(response->status, body);
  if (credentials && fault.remedy == Remedy::new_token) credentials->forget(authorization);
  return {std::unexpected(std::move(fault)), Seconds(response->retry_after_seconds)};
}

}  // namespace

Result<> TimeLimit::check() const {
  if (cancellation.requested()) return fail(ErrorCode::cancelled, "Cancelled.");
  if (Clock::now() >= deadline) return out_of_time();
  return {};
}

Result<> TimeLimit::pause(Seconds length) const {
  const auto end = Clock::now() + length;
  while (Clock::now() < end && check())
    std::this_thread::sleep_for(std::min<Seconds>(cancellation_check, end - Clock::now()));
  return check();
}

Result<Service> Service::find() {
  std::string named = net::variable(emulator_variable);
  if (named.empty()) return Service("");
  if (!named.contains("://")) named = "http://" + named;
  if (named.ends_with('/')) named.pop_back();
  const auto url = net::inspect_url(named);
  if (!url || !url->is_loopback || url->has_query)
    return fail(ErrorCode::bad_call,
                fmt("{} must be an address on this machine, such as 127.0.0.1:9050.", emulator_variable));
  return Service(named);
}

Result<std::optional<net::GoogleCredentials>> Service::credentials() const {
  auto found = net::GoogleCredentials::find();
  if (!emulator_.empty() && !(found && found->has_issuer_on_loopback())) return std::nullopt;
  return TRY(std::move(found));
}

Outcome<Json> Service::call(const Call& call, const TimeLimit& limit) const {
  const auto account = credentials();
  if (!account) return std::unexpected(fault_of_credentials(account.error()));
  net::Request request{.method = call.method,
                       .url = fmt("{}/bigquery/v2/{}", emulator_.empty() ? google : emulator_, call.target),
                       .body = call.body};
  if (!call.body.empty()) request.headers.push_back({"Content-Type", "application/json"});

  bool may_have_acted = false;
  bool may_renew_token = account->has_value();
  int failures = 0;
  int silences = 0;
  for (Result<> going = limit.check();;) {
    if (!going) return std::unexpected(Fault{.error = going.error(), .may_have_acted = may_have_acted});
    const auto began = Clock::now();
    const auto until =
        std::min(limit.deadline, began + std::chrono::duration_cast<Clock::duration>(call.patience * (silences + 1)));
    auto [outcome, asked_to_wait] = try_once(request, *account, until, limit.cancellation);
    if (outcome) return std::move(outcome);
    Fault& fault = outcome.error();
    may_have_acted = fault.may_have_acted |= may_have_acted;
    // libcurl may give up a moment early.
    const auto ended = Clock::now() + cancellation_check;
    if (fault.status == 0 && ended - began >= connect_patience) ++silences;
    going = ended >= limit.deadline ? limit.pause(cancellation_check) : limit.check();
    if (!going || (fault.remedy == Remedy::new_token && std::exchange(may_renew_token, false))) continue;
    const Seconds wait = std::max(asked_to_wait, back_off(fault, ++failures));
    if (fault.remedy != Remedy::same_call || failures >= call.tries || silences >= max_silences ||
        wait > std::min(longest_back_off, limit.left()))
      return std::move(outcome);
    going = limit.pause(wait);
  }
}

Seconds back_off(const Fault& fault, int failures) {
  std::random_device chance;
  // Rates are counted over whole seconds.
  const Seconds first(fault.error.code == ErrorCode::over_quota ? 0.5 : 0.1);
  return first * (1 << (failures - 1)) * std::uniform_real_distribution(0.5, 1.0)(chance);
}

std::optional<std::int64_t> integer_in(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::optional<std::int64_t> count_at(const Json& json, const std::string& pointer) {
  const auto number = integer_in(net::text_at(json, pointer));
  return number >= 0 ? number : std::nullopt;
}

}  // namespace crossfoot::warehouse::bigquery
