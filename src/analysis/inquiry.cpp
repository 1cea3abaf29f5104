#include "analysis/inquiry.h"

#include <algorithm>
#include <ranges>

#include "plan/normal_form.h"
#include "plan/walk.h"

namespace crossfoot::analysis {

bool Inquiry::allows(plan::Call call) const {
  call.shape = plan::shape_of(call);
  return plan::check({.calls = {std::move(call)}, .as_of = plan().as_of}, model(), plan_.policy()).has_value();
}

Result<plan::ApprovedPlan> Inquiry::approved(plan::Call call) const {
  call.shape = plan::shape_of(call);
  return plan_.sibling(call);
}

Result<plan::Evidence> Inquiry::ask(plan::Call call, const std::string& purpose) {
  const plan::ApprovedPlan further = TRY(approved(std::move(call)));
  plan::Evidence evidence = TRY(runner_.run(further, cancellation_));
  ledger.take_queries(evidence, purpose);
  if (evidence.remainder.over_limit > 0)
    return fail(ErrorCode::over_limit,
                fmt("This needs more than the {} that a result may have.", counted(further.plan().limits.rows, "row")));
  ledger.entries.emplace_back(further, evidence);
  return evidence;
}

Result<plan::Sampling> Inquiry::sampling(plan::Call call, const std::vector<plan::Condition>& sides, const Unit& unit,
                                         plan::Sampling::Of of, bool is_rough) const {
  plan::Sampling made{.labels = call.breakdowns.size(), .of = of, .is_rough = is_rough};
  call.breakdowns.append_range(unit.keys);
  for (const plan::Condition& side : sides) {
    if (!made.sides.emplace_back(TRY(approved(narrowed(call, side)))).expansion().supports.empty())
      return decline("A figure that is already taken across groups cannot be analysed in this way.");
  }
  return made;
}

Result<std::vector<plan::Sample>> Inquiry::sample(const std::vector<plan::Sampling>& samplings) {
  if (samplings.empty()) return {};
  plan::Samples samples = TRY(runner_.sample(samplings, cancellation_));
  ledger.take_queries({.queries = samples.queries, .compile_us = samples.compile_us, .execute_us = samples.execute_us},
                      "");
  for (const auto& [sampling, sample] : std::views::zip(samplings, samples.each))
    ledger.entries.append_range(std::views::zip(sampling.sides, sample.sides));
  return std::move(samples.each);
}

Result<plan::Sample> Inquiry::sample(const plan::Sampling& sampling) {
  return std::move(TRY(sample(std::vector{sampling})).front());
}

void Ledger::take_queries(const plan::Evidence& evidence, const std::string& purpose) {
  for (const plan::Query& query : evidence.queries)
    queries.push_back({replaced(query.purpose, "answer", purpose), query.sql, query.parameters, query.rollups});
  compile_us += evidence.compile_us;
  execute_us += evidence.execute_us;
}

plan::Call narrowed(plan::Call call, const plan::Condition& filter) {
  call.where = plan::all_of(std::move(call.where), filter);
  return call;
}

std::vector<plan::Condition> sides_of(const std::optional<plan::Contrast>& contrast) {
  return contrast ? std::vector{contrast->subject, contrast->base} : std::vector<plan::Condition>(1);
}

bool has_rows(const plan::Evidence& evidence) {
  return std::ranges::any_of(evidence.controls, [](const plan::Control& control) { return control.parts.rows > 0; });
}

}  // namespace crossfoot::analysis
