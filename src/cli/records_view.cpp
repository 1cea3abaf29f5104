#include <nlohmann/json.hpp>

#include "cli/terminal.h"
#include "cli/views.h"

namespace crossfoot::cli {
namespace {

struct Shown {
  const char* heading;
  std::string key;
};

std::string cell_of(const Json& value, std::string_view key) {
  if (value.is_null()) return key == "day" ? "all" : "-";
  if (key.ends_with("_us")) return fmt("{:.1f}", value.get<double>() / 1000);
  if (key == "usd") return fmt("{:.4f}", value.get<double>());
  if (key == "seconds") return fmt("{:.2f}", value.get<double>());
  if (value.is_number()) return with_thousands(value.dump());
  const std::string text = value;
  if (key == "at") return replaced(text.substr(0, 16), "T", " ");
  return key == "correlation_id" || key == "digest" || key == "sent_sha256" ? text.substr(0, 12) : text;
}

std::string table_of(const Json& rows, const std::vector<Shown>& columns, std::string_view if_none) {
  if (rows.empty()) return wrapped(if_none);
  std::vector<Strings> cells(rows.size() + 1);
  std::vector<bool> is_figure;
  for (const auto& [heading, key] : columns) {
    cells[0].emplace_back(heading);
    is_figure.push_back(rows[0][key].is_number());
    for (std::size_t row = 0; row < rows.size(); ++row) cells[row + 1].push_back(cell_of(rows[row][key], key));
  }
  return fitted(cells, is_figure, terminal_width());
}

std::string story_of(const Json& trace) {
  std::string text = wrapped(fmt("Planned by: {}.", replaced(trace["planned_by"], "_", " ")));
  const auto add = [&](std::string_view title, const Strings& items) {
    text += items.empty() ? "" : wrapped(fmt("{}: {}.", title, join(items, "; ")));
  };
  for (const char* key : {"question", "error"}) {
    if (trace.contains(key)) add(capitalised(key), {trace[key]});
  }
  add(trace["retrieval"].get<std::string>().empty()
          ? "Example"
          : fmt("Examples, found by {}", trace["retrieval"].get<std::string>()),
      trace["examples"]);
  add("Faults", trace["faults"]);
  Strings steps;
  for (const auto& [key, value] : trace["timing"].items())
    steps.push_back(fmt("{} {}", key.substr(0, key.size() - 3), cell_of(value, key)));
  add("Milliseconds", steps);
  text += table_of(trace["attempts"],
                   {{"purpose", "purpose"},
                    {"model", "model"},
                    {"outcome", "outcome"},
                    {"SHA-256 of body", "sent_sha256"},
                    {"tokens in", "input_tokens"},
                    {"out", "output_tokens"},
                    {"seconds", "seconds"},
                    {"USD", "usd"}},
                   "Nothing was sent to a language model.");
  return trace.contains("ai") ? fmt("{}\n{}{}", text, bold(wrapped("In the AI mode")), story_of(trace["ai"])) : text;
}

}  // namespace

std::string view_traces(const Json& result) {
  const Json& turns = result["turns"];
  const std::string table = table_of(turns,
                                     {{"ID", "correlation_id"},
                                      {"at", "at"},
                                      {"user", "user"},
                                      {"status", "status"},
                                      {"ms", "latency_us"},
                                      {"calls", "model_calls"},
                                      {"USD", "usd"}},
                                     "No turn has been recorded.");
  return turns.size() == 1 ? fmt("{}\n{}{}", table,
                                 wrapped(fmt("Mode: {}. Digest: {}.", cell_of(turns[0]["mode"], ""),
                                             cell_of(turns[0]["digest"], "digest"))),
                                 story_of(turns[0]["trace"]))
                           : table;
}

std::string view_metrics(const Json& result) {
  Json rows = result["days"];
  if (rows.empty()) return wrapped(fmt("No turn has been recorded since {}.", result["since"].get<std::string>()));
  if (rows.size() > 1) rows.push_back(result["total"]);
  return table_of(rows,
                  {{"day (UTC)", "day"},
                   {"turns", "turns"},
                   {"answered", "answered"},
                   {"asked", "asked"},
                   {"declined", "declined"},
                   {"degraded", "degraded"}},
                  "") +
         "\n" +
         table_of(rows,
                  {{"day (UTC)", "day"},
                   {"median ms", "median_latency_us"},
                   {"95% ms", "p95_latency_us"},
                   {"guardrail blocks", "guardrail_blocks"},
                   {"personal hits", "personal_hits"}},
                  "") +
         "\n" +
         table_of(rows,
                  {{"day (UTC)", "day"},
                   {"model calls", "model_calls"},
                   {"repairs", "repairs"},
                   {"tokens in", "input_tokens"},
                   {"tokens out", "output_tokens"},
                   {"bytes billed", "bytes_billed"},
                   {"USD", "usd"}},
                  "");
}

std::string view_audit_log(const Json& result) {
  return table_of(result["entries"],
                  {{"at", "at"},
                   {"user", "user"},
                   {"action", "action"},
                   {"subject", "subject"},
                   {"digest", "digest"},
                   {"wording", "wording"}},
                  "The audit log is empty.");
}

}  // namespace crossfoot::cli
