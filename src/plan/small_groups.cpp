#include "plan/small_groups.h"

#include <algorithm>
#include <ranges>

#include "plan/binding.h"
#include "plan/walk.h"

namespace crossfoot::plan {
namespace {

std::unexpected<Error> cannot_count(const catalog::Field& field, std::string_view use) {
  return fail(ErrorCode::denied, fmt("\"{}\" is sensitive, so it cannot be used {}.", field.name, use), field.id);
}

Result<> check_related(const catalog::Model& model, const HasRelated& related) {
  Result<> verdict;
  for_each_test(*related.where, [&](const Condition& test) {
    if (!verdict) return;
    const FieldRef* ref = tested_field(test);
    const catalog::Field* field = ref == nullptr ? nullptr : bind_field(model, related.rows, *ref)->field;
    if (field == nullptr) verdict = check_related(model, std::get<HasRelated>(test.node));
    if (field != nullptr && !field->sensitive_for.empty()) verdict = cannot_count(*field, "to pick related rows");
  });
  return verdict;
}

}  // namespace

Result<std::vector<Aggregate>> head_counts(const catalog::Model& model, const Call& call, const Term& term,
                                           bool steps_through_time) {
  std::vector<Aggregate> counts;
  if (model.viewer.min_group_size < 2) return counts;
  const Aggregate& aggregate = term.aggregate;
  std::vector<FieldRef> used(std::from_range, call.breakdowns | std::views::transform(&Breakdown::field));
  if (aggregate.field) used.push_back(*aggregate.field);
  std::vector<Condition> tests;
  for_each_test(all_of(call.where, aggregate.where), [&](const Condition& test) { tests.push_back(test); });
  for (const Condition& test : tests) {
    if (const FieldRef* ref = tested_field(test)) used.push_back(*ref);
    if (const auto* related = std::get_if<HasRelated>(&test.node)) TRY(check_related(model, *related));
  }
  for (const FieldRef& ref : used) {
    const catalog::Field& field = *bind_field(model, term, ref)->field;
    if (field.sensitive_for.empty()) continue;
    if (call.shape == Shape::rows) return cannot_count(field, "in a list of rows");
    const bool picks_one = aggregate.function == Function::min || aggregate.function == Function::max ||
                           aggregate.function == Function::percentile;
    if (picks_one && aggregate.field == ref) return cannot_count(field, "to pick out one value");
    if (steps_through_time)
      return cannot_count(field, "in a series that accumulates, whose steps would show small groups");
    const auto route = bind_route(model, aggregate.entity, field.sensitive_for, ref.via);
    if (!route) return cannot_count(field, "with this measure");
    Aggregate count{Function::count, aggregate.entity, {}, {}, aggregate.where};
    if (!route->empty()) count.function = Function::count_distinct, count.field = {route->back()->to, ref.via};
    // People whose value is missing are no cover for those whose value is added up.
    if (aggregate.field) count.where = all_of(count.where, is_present(*aggregate.field));
    if (!std::ranges::contains(counts, count)) counts.push_back(count);
  }
  return counts;
}

}  // namespace crossfoot::plan
