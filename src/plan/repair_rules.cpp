#include "plan/repair_rules.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/enums.h"
#include "core/text.h"
#include "plan/plan_json.h"
#include "plan/plan_members.h"
#include "plan/respelling.h"

namespace crossfoot::plan {
namespace {

// Absent and null read alike.
const Json& or_null(const Json* json) {
  static const Json null;
  return json == nullptr ? null : *json;
}

const Json& value_at(const Json& document, const std::string& pointer) { return or_null(find_at(document, pointer)); }

std::string text_of(const Json& json) { return json.is_string() ? json.get<std::string>() : ""; }

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::contains(words, word);
}

bool is_same(const Json& a, const Json& b) { return differences(a, b).empty(); }

// The pattern has * for any one step.
bool is_place(std::string_view pointer, std::string_view pattern) {
  return std::ranges::equal(
      split(pointer, '/'), split(pattern, '/'),
      [](std::string_view step, std::string_view wanted) { return wanted == "*" || step == wanted; });
}

// The one thing that is said, whatever it is wrapped in: 5, "5", ["5"] and {"type": "number", "value": "5"} say 5.
std::optional<std::string> bare_text(const Json& json) {
  if (json.is_string()) return text_of(json);
  if (json.is_number() || json.is_boolean()) return json.dump();
  if (json.size() == 1 && (json.is_array() || json.contains("id"))) return bare_text(json.front());
  if (json.size() == 2 && json.contains("value") && enum_named<WrittenLiteral::Type>(text_of(value_at(json, "/type"))))
    return bare_text(json.at("value"));
  return std::nullopt;
}

// "2025/1/5". Only a date that starts with its year has one reading.
std::optional<std::string> padded_date(const std::string& text) {
  const std::string dashed = replaced(text, "/", "-");
  const auto parts = split(dashed, '-');
  if (parts.size() != 3) return std::nullopt;
  const auto date = Date::parse_iso(fmt("{}-{:0>2}-{:0>2}", parts[0], parts[1], parts[2]));
  return date ? std::optional(date->iso()) : std::nullopt;
}

// A word that cannot be read stands for the lowest.
template <class Level>
bool is_level_no_higher(const Json* before, const Json& after, Level usual) {
  const auto names = enum_names(usual);
  const auto meant = evidently_meant(bare_text(or_null(before)).value_or(""), {names.begin(), names.end()});
  const Level ceiling = before == nullptr ? usual : enum_named<Level>(meant.value_or("")).value_or(Level{});
  const auto proposed = enum_named<Level>(text_of(after));
  return proposed && *proposed <= ceiling;
}

// A required limit that was left out stands at its default, and an optional one at no limit.
bool is_limit_no_higher(const std::string& name, const Json* before, const Json& after) {
  const Limits usual;
  if (name == "cost") return is_level_no_higher(before, after, usual.cost);
  if (name == "precision") return is_level_no_higher(before, after, usual.precision);
  if (!after.is_number() || !is_among(name, {"rows", "series", "freshness_seconds"})) return false;
  if (before == nullptr) return name != "rows" || after.get<double>() <= static_cast<double>(usual.rows);
  const Json ceiling = Json::parse(bare_text(*before).value_or(""), nullptr, false);
  return ceiling.is_number() && after.get<double>() <= ceiling.get<double>();
}

class Judge {
 public:
  Judge(const RepairAttempt& attempt, const Difference& change)
      : attempt_(attempt),
        error_(attempt.error),
        change_(change),
        key_(last_step(change.pointer)),
        before_(or_null(change.before)),
        after_(or_null(change.after)) {}

  [[nodiscard]] bool allows() const {
    const bool is_at_pointer = change_.pointer == error_.pointer;
    switch (error_.code) {
      case ErrorCode::malformed_plan: return lowers_limit() || (is_at_pointer && mends_form());
      case ErrorCode::broken_link: return is_at_pointer && (respells() || (takes_only_choice() && decodes()));
      case ErrorCode::unknown_id: return is_at_pointer && (respells() || (key_ == "call" && takes_only_choice()));
      case ErrorCode::wrong_type: return retypes_literal() || gives_date_a_grain();
      case ErrorCode::ambiguous_route: return is_at_pointer && key_ == "via" && takes_allowed();
      case ErrorCode::personal_data: return is_at_pointer && key_ == "pseudonymous" && after_ == true;
      case ErrorCode::mixed_currencies: return splits_by_currency();
      case ErrorCode::not_allowed:
      case ErrorCode::over_limit: return lowers_limit() || (is_at_pointer && changes_grain());
      default: return false;
    }
  }

 private:
  [[nodiscard]] const Json& was(const std::string& pointer) const { return value_at(attempt_.original, pointer); }
  [[nodiscard]] const Json& is_now(const std::string& pointer) const { return value_at(attempt_.proposal, pointer); }
  [[nodiscard]] const Json& sibling(const char* path) const { return was(parent_of(change_.pointer) + path); }
  // Null outside a call.
  [[nodiscard]] const Json& in_call(const char* key) const {
    const auto steps = split(change_.pointer, '/');
    return steps.size() > 2 && steps[1] == "calls" ? was(fmt("/calls/{}/{}", steps[2], key)) : or_null(nullptr);
  }
  [[nodiscard]] bool decodes() const { return from_json(attempt_.proposal).has_value(); }
  [[nodiscard]] bool takes_allowed() const {
    return after_.is_string() && std::ranges::contains(error_.allowed, text_of(after_));
  }
  [[nodiscard]] bool takes_only_choice() const { return error_.allowed.size() == 1 && takes_allowed(); }
  [[nodiscard]] bool respells() const {
    return after_.is_string() && evidently_meant(text_of(before_), error_.allowed) == text_of(after_);
  }

  [[nodiscard]] bool lowers_limit() const {
    if (is_place(change_.pointer, "/limits/*")) return is_limit_no_higher(key_, change_.before, after_);
    if (change_.pointer != "/limits" || change_.before != nullptr || !after_.is_object()) return false;
    for (const auto& limit : after_.items()) {
      if (!is_limit_no_higher(limit.key(), nullptr, limit.value())) return false;
    }
    return true;
  }

  [[nodiscard]] bool mends_form() const {
    if (change_.after == nullptr) return drops_nothing_said();
    if (is_place(change_.pointer, "/calls/*/shape")) return takes_allowed();
    if (picks_only_position()) return true;
    if (change_.before == nullptr) return fills_in_what_follows();
    if (is_among(key_, {"from", "until", "as_of"}) && padded_date(text_of(before_)) == text_of(after_)) return true;
    if (key_ == "percentile" && before_.is_number() && after_.is_number() && before_ > 0 && before_ < 1)
      return std::abs(before_.get<double>() * 100 - after_.get<double>()) < 1e-9;
    return respells() || (bare_text(before_) && bare_text(before_) == bare_text(after_));
  }

  [[nodiscard]] bool drops_nothing_said() const {
    if (is_place(change_.pointer, "/calls/*/breakdowns/*")) {
      const auto is_twin = [&](const Json& other) { return is_same(other, before_); };
      return std::ranges::count_if(in_call("breakdowns"), is_twin) > 1;
    }
    if (key_ == "percentile" && before_ == 50 && sibling("/function") == "median") return true;
    // An unknown key comes with the keys that are allowed.
    return before_.is_null() && error_.allowed.empty() && sibling("").is_object();
  }

  [[nodiscard]] bool picks_only_position() const {
    const bool is_sort = is_place(change_.pointer, "/calls/*/order/*/index");
    if (!is_sort && !is_place(change_.pointer, "/calls/*/top/measure") &&
        !is_place(change_.pointer, "/calls/*/having/*/measure"))
      return false;
    return after_ == 0 && in_call(is_sort && sibling("/target") == "breakdown" ? "breakdowns" : "measures").size() == 1;
  }

  // A missing key whose value leaves nothing to choose.
  [[nodiscard]] bool fills_in_what_follows() const {
    if (change_.pointer == "/version") return after_ == format_version;
    if (change_.pointer == "/measures" || change_.pointer == "/conditions") return after_ == Json::array();
    if (is_place(change_.pointer, "/*/*/id")) return decodes();
    if (key_ == "type") return takes_allowed();
    // The other keys tell most kinds apart.
    if (key_ == "kind") return !is_among(text_of(after_), {"all_of", "any_of", "not", "is_missing"}) && decodes();
    // These functions alone may take another entity's field.
    const auto function = enum_named<Function>(text_of(sibling("/function")));
    return key_ == "entity" && function && function != Function::count_distinct && function != Function::min &&
           function != Function::max && text_of(sibling("/field/id")).starts_with(text_of(after_) + '.');
  }

  [[nodiscard]] bool retypes_literal() const {
    return change_.pointer == error_.pointer + "/type" && enum_named<WrittenLiteral::Type>(text_of(after_));
  }

  // A ranking, a threshold, a window of buckets and a nested aggregate all mean something else at another grain.
  [[nodiscard]] bool is_grain_only_for_display() const {
    const auto counts_buckets = [](const Json& measure) {
      return is_among(text_of(value_at(measure, "/window")), {"moving_average", "growth"});
    };
    return is_place(change_.pointer, "/calls/*/breakdowns/*/*") && in_call("top").is_null() &&
           in_call("having").empty() && std::ranges::none_of(was("/measures"), counts_buckets);
  }

  [[nodiscard]] bool changes_grain() const { return key_ == "grain" && takes_allowed() && is_grain_only_for_display(); }

  [[nodiscard]] bool gives_date_a_grain() const {
    const std::string& breakdown = error_.pointer;
    const auto grain = enum_named<Grain>(text_of(is_now(breakdown + "/grain")));
    return parent_of(change_.pointer) == breakdown && is_among(key_, {"kind", "grain"}) &&
           was(breakdown + "/kind") == "value" && is_now(breakdown + "/kind") == "grain" && grain &&
           (grain == Grain::day || is_grain_only_for_display());
  }

  // At the end, so that every position keeps its meaning. A ranking would then be of something else.
  [[nodiscard]] bool splits_by_currency() const {
    const Json& breakdowns = was(error_.pointer);
    if (!is_place(error_.pointer, "/calls/*/breakdowns") || !in_call("top").is_null()) return false;
    if (!breakdowns.is_null() && !breakdowns.is_array()) return false;
    return std::ranges::any_of(error_.allowed, [&](const std::string& currency) {
      Json wanted = breakdowns;
      wanted.push_back({{"kind", "value"}, {"field", {{"id", currency}}}});
      return is_same(wanted, is_now(error_.pointer));
    });
  }

  const RepairAttempt& attempt_;
  const Error& error_;
  const Difference& change_;
  std::string key_;
  const Json& before_;
  const Json& after_;
};

// By its spelling, or else as the only name under which the plan decodes: "start" could be `from` or `until`.
std::optional<std::string> intended_key(const Json& original, const Error& error) {
  const std::string key = last_step(error.pointer);
  if (auto respelt = evidently_meant(key, error.allowed)) return respelt;
  // These say something that no allowed key does: "exclude" is not `where`, and "to" may include its day.
  const auto qualifies = [](const std::string& word) {
    return is_among(word, {"not", "exclude", "excluding", "except", "without", "unless", "distinct", "unique", "bottom",
                           "after", "to", "end", "through"});
  };
  if (std::ranges::any_of(name_words(key), qualifies)) return std::nullopt;
  const Json& value = value_at(original, error.pointer);
  const Json::json_pointer object(parent_of(error.pointer));
  Json without = original;
  without.at(object).erase(key);
  // A word, flag or number that the plan can do without would fit an optional key by chance: "sql" is not `entity`.
  if (value.is_primitive() && from_json(without)) return std::nullopt;
  Strings fitting = error.allowed;
  std::erase_if(fitting, [&](const std::string& name) {
    Json renamed = without;
    renamed.at(object)[name] = value;
    return without.at(object).contains(name) || !from_json(renamed);
  });
  return fitting.size() == 1 ? std::optional(fitting.front()) : std::nullopt;
}

}  // namespace

bool keeps_meaning(const RepairAttempt& attempt, const Difference& change) { return Judge(attempt, change).allows(); }

bool is_renamed_key(const RepairAttempt& attempt, const Difference& change) {
  const auto& [original, error, proposal] = attempt;
  const Json* value = find_at(original, error.pointer);
  const std::string object = parent_of(error.pointer);
  return error.code == ErrorCode::malformed_plan && value != nullptr && find_at(proposal, error.pointer) == nullptr &&
         value_at(original, object).is_object() && parent_of(change.pointer) == object && change.before == nullptr &&
         is_same(*value, *change.after) && intended_key(original, error) == last_step(change.pointer);
}

bool is_forced_shape(const RepairAttempt& attempt, const Difference& change) {
  const auto& [original, error, proposal] = attempt;
  return error.code == ErrorCode::mixed_currencies && change.pointer == parent_of(error.pointer) + "/shape" &&
         or_null(change.before) == "scalar" && or_null(change.after) == "breakdown" &&
         !value_at(proposal, error.pointer).empty();
}

}  // namespace crossfoot::plan
