#include "cli/console.h"

#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/views.h"
#include "tools/answer_json.h"

namespace crossfoot::cli {

bool Console::is_attended() const {
  return !arguments_.json && is_terminal(STDIN_FILENO) && is_terminal(STDOUT_FILENO);
}

void Console::print(const std::function<Json()>& json, const std::function<std::string()>& text) {
  progress_.clear();
  const bool is_one_of_many = arguments_.batch || arguments_.command == "chat";
  const int indent = is_terminal(STDOUT_FILENO) && !is_one_of_many ? 2 : -1;
  std::cout << (arguments_.json ? json_text(json(), indent) + '\n' : text()) << std::flush;
}

int Console::tell(const Json& result) {
  print([&] { return result; }, [&] { return result["text"].get<std::string>() + '\n'; });
  return answered;
}

int Console::report(const Json& result, std::string (*view)(const Json&)) {
  print([&] { return result; },
        [&] { return view == nullptr || result.contains("text") ? result["text"].get<std::string>() : view(result); });
  return result.value("valid", true) ? answered : not_answered;
}

int Console::complain(const Error& error) {
  progress_.clear();
  std::cerr << "crossfoot: " << printable(view_error(error)) << '\n';
  const bool is_outage = std::ranges::contains(std::array{ErrorCode::warehouse_unavailable, ErrorCode::over_quota,
                                                          ErrorCode::over_byte_cap, ErrorCode::timed_out},
                                               error.code);
  Json json = tools::to_json(error);
  if (is_outage) json["status"] = "degraded";
  print([&] { return json; }, [] { return std::string(); });
  return is_outage ? degraded : bad_call;
}

}  // namespace crossfoot::cli
