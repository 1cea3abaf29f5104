#include "ingest/raw_table.h"

#include <algorithm>

namespace crossfoot::ingest {

Result<std::optional<std::size_t>> Workspace::chosen(const std::string& subject, const catalog::OpenChoice& choice) {
  Strings values;
  for (const auto& alternative : choice.alternatives) values.push_back(alternative.value);
  for (const std::string& key : {subject, choice.kind}) {
    const auto setting = settings.find(key);
    if (setting == settings.end()) continue;
    const auto value = std::ranges::find(values, setting->second);
    if (value == values.end()) {
      return fail(ErrorCode::bad_call, fmt("The setting {} must be {}.", key, listed(values, "or")), key, values);
    }
    model.settings[subject] = *value;
    return value - values.begin();
  }
  return std::nullopt;
}

Result<Part> Workspace::stage(std::size_t width,
                              const std::function<Result<>(const std::function<void(backend::Cells)>&)>& produce) {
  Part part{.relation = fresh_name(), .cells = numbered_cells(width)};
  TRY(bench.query(fmt("CREATE TEMPORARY TABLE {} ({} VARCHAR)", part.relation, join(part.cells, " VARCHAR, "))));
  TRY(bench.append(part.relation, produce));
  return part;
}

Strings numbered_cells(std::size_t count) {
  Strings names;
  while (names.size() < count) names.push_back(fmt("c{}", names.size()));
  return names;
}

Error unreadable(std::string_view origin, const Error& error) {
  if (error.code != ErrorCode::query_failed) return error;
  const std::string& message = error.message;
  constexpr std::string_view at_line = "CSV Error on Line: ";
  std::string reason = message.substr(0, message.find('\n'));
  if (const std::size_t found = reason.find(at_line); found != std::string::npos) {
    const char* problem = message.contains("unterminated quote")
                              ? "has text after a closing quote, or a quote that is never closed"
                          : message.contains("Maximum line size") ? "is longer than 2 MB"
                                                                  : "has more cells than the header";
    reason = fmt("line {} {}.", reason.substr(found + at_line.size()), problem);
  } else if (const std::size_t tag = reason.find("Error: "); tag != std::string::npos) {
    reason.erase(0, tag + std::string_view("Error: ").size());
  }
  return {ErrorCode::bad_input, fmt("{} cannot be read: {}", origin, reason)};
}

}  // namespace crossfoot::ingest
