#include "tools/verify.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>

#include "core/enums.h"
#include "plan/plan_json.h"
#include "tools/answer_json.h"

namespace crossfoot::tools {
namespace {

constexpr std::size_t max_problems = 10;

std::string excerpt(const Json& json) {
  const std::string text = json_text(json);
  return text.size() <= 120 ? text : text.substr(0, 117) + "...";
}

enum class Rounding { none, of_sums, of_statistics };

// Floating-point sums may differ in their last digits from run to run, and a statistic magnifies that. Nothing else may
// differ at all.
bool is_within(Rounding rounding, double said, double found) {
  return rounding != Rounding::none &&
         agree(said, found, rounding == Rounding::of_sums ? 0 : 1e-7 * std::abs(found) + 1e-12);
}

void compare(const Json& said, const Json& found, const std::string& pointer, Rounding rounding, Strings& problems) {
  if (problems.size() >= max_problems || said == found) return;
  if (said.is_number() && found.is_number_float() && is_within(rounding, said.get<double>(), found.get<double>()))
    return;
  if (!said.is_structured() || said.type() != found.type() || said.size() != found.size()) {
    return problems.push_back(
        fmt("{} is {} in the receipt, but {} on replay.", pointer, excerpt(said), excerpt(found)));
  }
  for (const auto& [key, value] : found.items()) {
    const Json::json_pointer member("/" + replaced(replaced(key, "~", "~0"), "/", "~1"));
    compare(said.contains(member) ? said[member] : Json("missing"), value, pointer + member.to_string(), rounding,
            problems);
  }
}

bool has_floating_figures(const workflow::Turn& turn) {
  const auto is_floating = [](const Value& value) { return std::holds_alternative<double>(value); };
  const auto& answer = std::get<workflow::Answered>(turn.outcome).answer;
  return std::ranges::any_of(answer->rows | std::views::join, is_floating) ||
         std::ranges::any_of(answer->facts, is_floating, &answer::Fact::value);
}

// Takes from the receipt how the source was read.
Result<> adopt(const Json& receipt, workflow::SessionOptions& options) try {
  if (receipt.at("status") != "answered" && !(receipt.at("status") == "degraded" && receipt.contains("result")))
    return fail(ErrorCode::bad_input, "Only an answered question has a receipt.");
  if (receipt.contains("handle") && !receipt.contains("queries"))
    return fail(ErrorCode::bad_input,
                "That is a brief answer, and no receipt. Give its handle, or fetch it with the detail \"receipt\".");
  if (receipt.at("receipt_version") > receipt_version)
    return fail(ErrorCode::bad_input, "The receipt was written by a newer Crossfoot.");
  options.settings = receipt.at("source").at("settings").get<catalog::Settings>();
  options.policy.show_personal &= receipt.at("source").at("show_personal").get<bool>();
  options.today = Date::parse_iso(receipt.at("today").get<std::string>());
  options.recalls_choices = false;
  options.records_turns = false;
  options.uses_caches = false;
  options.mode = workflow::Mode::deterministic;
  return {};
} catch (const Json::exception&) {
  return fail(ErrorCode::bad_input, "That is not a receipt. Save one with: crossfoot ask --json ... > receipt.json");
}

}  // namespace

Result<Verification> verify(std::string_view text, workflow::SessionOptions options, const Cancellation& cancellation,
                            const Opener& open) {
  // A saved report holds one.
  const auto receipt =
      parse_json(text).transform([](const Json& json) { return json.contains("receipt") ? json["receipt"] : json; });
  if (!receipt) return fail(ErrorCode::bad_input, fmt("The receipt is {}", receipt.error().message));
  TRY(adopt(*receipt, options));
  const workflow::Session session = TRY(open(std::move(options)));

  Verification result{.data_changed =
                          receipt->at("source").value("fingerprint", Json()) != session.model().fingerprint};
  if (result.data_changed) result.problems.emplace_back("The data has changed since the receipt was made.");
  if (const Json role = receipt->at("source").value("role", Json("")); role != session.options().role) {
    result.problems = {role == Json("")
                           ? "The receipt was not made under a role."
                           : fmt("The receipt was made under the role {}. Pass that as --role.", excerpt(role))};
    return result;
  }
  const auto turn = plan::from_json(receipt->value("plan", Json())).and_then([&](const plan::Plan& plan) {
    const Json drawing = receipt->value("drawing", Json());
    return session.run(
        plan, cancellation, {},
        enum_named<plan::Drawing>(drawing.is_string() ? drawing.get<std::string>() : "").value_or(plan::Drawing::any));
  });
  if (!turn || turn->status() != workflow::Status::answered) {
    result.problems.push_back("The plan cannot be replayed. " + (turn ? turn->text() : turn.error().message));
    return result;
  }
  result.reading = turn->planned()->reading;
  const Json replayed = to_json(*turn, session);
  const Rounding rounding = turn->planned()->plan.plan().analysis ? Rounding::of_statistics
                            : has_floating_figures(*turn)         ? Rounding::of_sums
                                                                  : Rounding::none;
  for (const std::string key : {"state", "plan", "digest", "reading", "queries", "result", "exhibits", "claims",
                                "notes", "facts", "text", "checks", "chart", "drawing", "today"}) {
    // The replay reads the tables themselves.
    if (key == "queries" && receipt->contains("rollups")) continue;
    const bool has_figures = key == "result" || key == "exhibits" || key == "facts" || key == "chart";
    compare(receipt->value(key, Json()), replayed.value(key, Json()), "/" + key,
            has_figures ? rounding : Rounding::none, result.problems);
  }
  for (const std::string key : {"model_version", "policy_version"})
    compare(receipt->at("source").value(key, Json()), replayed.at("source").value(key, Json()), "/source/" + key,
            Rounding::none, result.problems);
  return result;
}

Json to_json(const Verification& verification) {
  return {{"verified", verification.problems.empty()},
          {"reading", verification.reading},
          {"data_changed", verification.data_changed},
          {"problems", verification.problems}};
}

}  // namespace crossfoot::tools
