#include "backend/meter.h"

#include <algorithm>

#include "core/text.h"

namespace crossfoot::backend {
namespace {

std::string in_units(std::int64_t bytes) {
  auto amount = static_cast<double>(bytes);
  for (const char* unit : {"bytes", "KiB", "MiB", "GiB"}) {
    if (amount < 1024) return fmt("{:.4g} {}", amount, unit);
    amount /= 1024;
  }
  return fmt("{:.4g} TiB", amount);
}

std::unexpected<Error> past_cap(const std::string& size, std::int64_t cap, std::string_view of) {
  return fail(ErrorCode::over_byte_cap,
              fmt("The query {}, which passes the cap of {} for one {}. Ask for a shorter period, or raise "
                  "warehouse.gib_per_{} in config.yaml.",
                  size, in_units(cap), of, of));
}

}  // namespace

std::int64_t Meter::allowance() const { return std::clamp<std::int64_t>(caps_.per_turn - read_, 0, caps_.per_query); }

Result<> Meter::reserve(std::int64_t bytes) {
  if (bytes > caps_.per_query) return past_cap("would read " + in_units(bytes), caps_.per_query, "query");
  const std::int64_t before = read_.fetch_add(bytes);
  if (before + bytes <= caps_.per_turn) return {};
  read_ -= bytes;
  return past_cap(fmt("would read {} after {}", in_units(bytes), in_units(before)), caps_.per_turn, "turn");
}

void Meter::settle(std::int64_t reserved, std::int64_t read, bool is_billed) {
  read_ += read - reserved;
  if (is_billed) billed_ += read;
}

std::unexpected<Error> Meter::stopped_at(std::int64_t allowance) const {
  const std::string size = fmt("needs more than {}", in_units(allowance));
  return allowance >= caps_.per_query ? past_cap(size, caps_.per_query, "query")
                                      : past_cap(size, caps_.per_turn, "turn");
}

}  // namespace crossfoot::backend
