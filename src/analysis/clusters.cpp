#include "analysis/clusters.h"

#include <algorithm>

#include "analysis/units.h"
#include "plan/binding.h"

namespace crossfoot::analysis {
namespace {

using catalog::Field;

constexpr std::size_t most_tried = 4;
constexpr std::int64_t fewest_to_a_group = 5;

// A product is bought in every region, so it is no cluster of any.
Result<bool> lies_within_groups(Inquiry& inquiry, const plan::Call& call, const std::vector<plan::Condition>& sides,
                                const Unit& cluster) {
  const plan::Call whole{.measures = call.measures, .where = call.where};
  const auto samples = TRY(inquiry.sample(
      {TRY(inquiry.sampling(call, sides, cluster, plan::Sampling::Of::totals, true)),
       TRY(inquiry.sampling(whole, {{plan::AnyOf{sides}}}, cluster, plan::Sampling::Of::totals, true))}));
  const auto count_of = [](const plan::Sample& sample) {
    std::int64_t count = 0;
    for (const plan::Summary& group : sample.groups) count += group.count;
    return count;
  };
  return 10 * count_of(samples[0]) <= 11 * count_of(samples[1]);
}

}  // namespace

Result<std::vector<Unit>> clusters_of(Inquiry& inquiry, const plan::Call& call,
                                      const std::vector<plan::Condition>& sides, const Unit& unit,
                                      const plan::FieldRef& split) {
  const catalog::Model& model = inquiry.model();
  const std::vector<plan::Term> terms = plan::terms_of(call, model);
  const std::string& entity = terms.front().aggregate.entity;
  const auto bound = plan::bind_field(model, terms.front(), split);
  std::vector<Unit> clusters;
  if (!bound || unit.is_in_time || bound->field->is_date() ||
      plan::totals_of(TRY(inquiry.approved(narrowed(call, sides[0]))).expansion()).empty())
    return clusters;
  const bool is_distinct = counts_distinctly(model, call);
  const auto may_cluster = [&](const Field& id) {
    const Unit cluster = values_of(model, {id.id});
    const bool holds_units = !is_distinct || (!unit.entity.empty() && !cluster.entity.empty() &&
                                              catalog::reaches(model, unit.entity, cluster.entity));
    return holds_units && clusters.size() < most_tried && cluster.name != unit.name &&
           !std::ranges::contains(clusters, cluster.name, &Unit::name) && id.nulls == 0 && !id.unique && !id.open &&
           id.personal == catalog::Personal::no && id.role != catalog::Role::free_text && !id.is_date() &&
           id.distinct >= fewest_to_a_group * bound->field->distinct && plan::bind_field(model, entity, {id.id});
  };
  for (const catalog::Join* join : bound->route) {
    if (may_cluster(model.field(join->from))) clusters.push_back(values_of(model, {join->from}));
  }
  for (const Field* id : bound->route.empty() ? model.fields_of(entity) : std::vector<const Field*>()) {
    if (id->role == catalog::Role::identifier && may_cluster(*id) &&
        TRY(lies_within_groups(inquiry, call, sides, values_of(model, {id->id}))))
      clusters.push_back(values_of(model, {id->id}));
  }
  return clusters;
}

}  // namespace crossfoot::analysis
