// Analyses through time: anomalies, forecasts, trends and briefings.
#include <algorithm>

#include "language/candidates.h"
#include "plan/analyses.h"
#include "plan/columns.h"
#include "plan/normal_form.h"
#include "plan/validator.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using plan::Call;

class Times {
 public:
  Times(Candidates& candidates, const Cues& cues) : candidates_(candidates), cues_(cues), model_(candidates.model) {}

  void add() {
    const std::string_view kind = cues_.filled.kind;
    const auto lift_with = [&](bool (Times::*lift)(const Call&, const Reading&)) {
      for_each_reading(candidates_, cues_, [&](const Call& call, const Reading& reading) {
        return !reading.is_at_latest && (this->*lift)(call, reading);
      });
    };
    if (kind == "anomalies") lift_with(&Times::anomalies);
    if (kind == "forecast") lift_with(&Times::forecast);
    if (kind == "course") lift_with(&Times::course);
    if (kind == "briefing_of") lift_with(&Times::briefing_of);
    if (kind != "briefing" && kind != "any_anomalies") return;
    const std::vector<plan::Measure> headlines = headline_measures(model_, candidates_.policy);
    if (headlines.empty()) {
      candidates_.refusal = Error{ErrorCode::unsupported, "Nothing in this data has an evident date to report by."};
      return;
    }
    const Tokens words = cues_.filled.slot(kind == "briefing" ? "a" : "rest");
    const Tokens whose = cues_.filled.slot("c");
    const std::string scope = (whose.empty() ? "" : "for " + text_of(cues_.question, whose) + " ") +
                              text_of(cues_.question, without_articles(words));
    for (const Reading& reading : candidates_.slots.narrowed(headlines[0], std::string(trim(scope)))) {
      if (!reading.plan) continue;
      const Call& call = reading.plan->calls[0];
      kind == "briefing"
          ? briefing(call, headlines, reading)
          : anomalies(call, assuming(reading, fmt("the measure is {}",
                                                  plan::columns_of({.measures = call.measures}, model_)[0].name)));
    }
  }

 private:
  bool anomalies(const Call& call, const Reading& reading) {
    // The outliers of a column are among its rows.
    const auto* own = call.measures.size() == 1 ? std::get_if<plan::Aggregate>(&call.measures[0].node) : nullptr;
    const bool says_outliers = std::ranges::contains(cues_.filled.meanings, "outlier");
    if (call.measures.empty() || (says_outliers && own != nullptr && own->field && call.breakdowns.empty()))
      return false;
    const auto series = as_series(call, cues_.filled.meaning<Grain>(), model_);
    if (!series && !candidates_.refusal)
      candidates_.refusal = Error{ErrorCode::unsupported, "That has no evident date to go by."};
    return series && candidates_.add(*series, {plan::Anomalies{cues_.premise}}, reading);
  }

  // A month with no year is the next such month.
  [[nodiscard]] Call rolled_forward(Call call) const {
    const plan::InPeriod* asked = plan::only_period(call.where);
    const std::vector<Token> tokens = tokenise_question(cues_.question);
    const auto fixes_year = [](const Token& token) {
      return (token.kind == Token::Kind::number && token.text.size() > 1) || token.text == "last" ||
             token.text == "this" || token.text == "next";
    };
    const auto names_part = [](const Token& token) { return month_named(token.text) || token.text == "q"; };
    if (asked == nullptr || !asked->from || !asked->until || std::ranges::any_of(tokens, fixes_year) ||
        std::ranges::none_of(tokens, names_part))
      return call;
    plan::InPeriod period = *asked;
    while (period.until <= candidates_.today)
      period = {period.field, period.from->plus(1, Grain::year), period.until->plus(1, Grain::year)};
    call.where = plan::all_of(plan::without_periods(call.where), {period});
    return call;
  }

  bool forecast(const Call& call, const Reading& reading) {
    if (call.measures.empty()) return false;
    const auto made = forecast_of(rolled_forward(call), model_, candidates_.today);
    if (!made && !candidates_.refusal)
      candidates_.refusal =
          Error{ErrorCode::unsupported,
                "A forecast is of one figure that has a date, over a period that has an end and is not yet past."};
    const bool has_period = plan::only_period(call.where) != nullptr;
    return made &&
           candidates_.add(
               made->calls[0], *made->analysis,
               has_period ? reading : assuming(reading, "the forecast starts where the data's whole periods end"));
  }

  bool course(const Call& asked, const Reading& reading) {
    Call call = asked;
    if (call.shape == plan::Shape::series && call.breakdowns.size() == 1) call.breakdowns.clear();
    return call.shape <= plan::Shape::series && candidates_.add(call, {plan::Test{cues_.method}}, reading);
  }

  bool briefing_of(const Call& call, const Reading& reading) {
    const auto counts_rows = [](const plan::Measure& measure) {
      return plan::is_measure<plan::Aggregate>(measure) && !std::get<plan::Aggregate>(measure.node).field;
    };
    // "A report on May" counts rows only for want of a measure.
    return call.shape == plan::Shape::scalar && !std::ranges::all_of(call.measures, counts_rows) &&
           plan::only_period(call.where) != nullptr && candidates_.add(call, {plan::Briefing{}}, reading);
  }

  bool briefing(Call call, const std::vector<plan::Measure>& headlines, const Reading& reading) {
    if (!call.breakdowns.empty()) return false;
    const catalog::Field* time = plan::event_time(model_, plan::terms_of(call, model_).front());
    call.where = plan::with_fields(call.where, [&](plan::FieldRef& ref) {
      if (ref.id == time->id) ref = plan::event_time_ref();
    });
    const bool has_period = plan::only_period(call.where) != nullptr;
    std::vector<Call> calls = in_recent_periods(call, model_, candidates_.today);
    if (has_period) calls.push_back(call);
    for (Call& dated : calls) {
      dated.measures = headlines;
      std::erase_if(dated.measures, [&](const plan::Measure& measure) {
        return !plan::check({{{.measures = {measure}, .where = dated.where}}}, model_, candidates_.policy);
      });
      candidates_.add(dated, {plan::Briefing{}}, has_period ? reading : as_guess(reading));
    }
    return true;
  }

  Candidates& candidates_;
  const Cues& cues_;
  const catalog::Model& model_;
};

}  // namespace

void add_times(Candidates& candidates, const Cues& cues) { Times(candidates, cues).add(); }

}  // namespace crossfoot::language
