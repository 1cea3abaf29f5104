#include "tools/records.h"

#include <chrono>

#include "core/date.h"

namespace crossfoot::tools {

Result<Json> traces(const store::Operations& records, const std::string& id, int most) {
  const Json turns = TRY(records.turns(id, most));
  if (turns.empty() && !id.empty()) return fail(ErrorCode::bad_call, "No turn has that correlation ID.");
  return Json{{"turns", turns}};
}

Result<Json> metrics(const store::Operations& records, int days) {
  const auto today = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
  const Date since = Date{static_cast<int>(today.time_since_epoch().count())}.plus(1 - days, Grain::day);
  Json rows = TRY(records.metrics(since.iso()));
  const Json total = rows.empty() ? Json() : rows.back();
  if (!rows.empty()) rows.erase(rows.size() - 1);
  return Json{{"since", since.iso()}, {"days", rows}, {"total", total}};
}

Result<Json> audit_log(const store::Operations& records, int most) {
  return Json{{"entries", TRY(records.audit_log(most))}};
}

}  // namespace crossfoot::tools
