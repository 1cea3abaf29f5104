#include <nlohmann/json.hpp>

#include "cli/terminal.h"
#include "cli/views.h"

namespace crossfoot::cli {
namespace {

std::string remarks_of(std::string_view title, const Json& remarks) {
  Strings lines;
  for (const Json& remark : remarks)
    lines.push_back(fmt("{}: {}", remark["subject"].get<std::string>(), remark["reason"].get<std::string>()));
  return list_of(title, lines, "");
}

}  // namespace

std::string view_check(const Json& report) {
  std::string text;
  std::int64_t errors = 0;
  for (const Json& mistake : report["mistakes"]) {
    const auto at = [&](const char* key) { return mistake[key].get<std::string>(); };
    errors += at("severity") == "error" ? 1 : 0;
    text += wrapped(fmt("{}:{}: {}: {}", at("file"), mistake["line"].get<int>(), at("severity"), at("message")), "    ",
                    " ")
                .substr(1);
    if (!at("hint").empty()) text += faint(wrapped(at("hint"), "    "));
  }
  if (errors > 0) return text + fmt("{}.\n", counted(errors, "mistake"));
  return text +
         wrapped(
             fmt("The model is sound. It has {}, and {} tested against the data.", counted(report["metrics"], "metric"),
                 report["keys_and_joins"] == 1 ? "1 key or join was"
                                               : fmt("{} keys and joins were", report["keys_and_joins"].get<int>())));
}

std::string view_written(const Json& result) {
  std::string text;
  if (result.contains("format")) {
    text = wrapped(fmt("Imported {} ({}).", counted(std::ssize(result["metrics"]), "metric"),
                       result["format"].get<std::string>())) +
           remarks_of("Left out:", result["left_out"]) +
           remarks_of("Carried over with a difference:", result["differences"]) + "\n";
  }
  return text +
         wrapped(fmt("Wrote {0}. Edit it, then run: crossfoot check --data {0}", result["file"].get<std::string>()));
}

}  // namespace crossfoot::cli
