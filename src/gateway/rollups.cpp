#include "gateway/rollups.h"

#include <algorithm>
#include <ranges>

#include "catalog/routes.h"

namespace crossfoot::gateway {
namespace {

using catalog::Field;
using Key = Rollup::Key;
using sql::Fold;

constexpr double most_rows = 1e6;       // of one
constexpr double share_of_table = 0.5;  // that they may have between them
constexpr std::size_t most_rollups = 32;
constexpr int most_failures = 3;
constexpr std::int64_t most_values_unasked = 60;
constexpr std::size_t most_measures_unasked = 6;
constexpr std::int64_t worth_a_monthly_one = 20'000;

}  // namespace

std::vector<Rollups::Built> Rollups::all() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Built> all = built_;
  std::ranges::sort(all, {}, &BuiltRollup::rows);
  return all;
}

// One pass costs much the same whatever it gathers, so it takes in what is likely to be asked next, while that fits:
// the month, what has been asked before, the dimensions with the fewest values, and the day.
Rollup Rollups::widened(Rollup needs) const {
  const catalog::Entity& entity = *needs.entity;
  const double budget = std::min(most_rows, static_cast<double>(entity.rows) / shortcuts_.least_reduction);
  const auto offer = [&](const Key& key) {
    Rollup wider = needs;
    wider.add(key);
    if (wider.rows(model_) <= budget) needs = std::move(wider);
  };
  const Field* time = catalog::event_time(model_, entity.id);
  std::vector<Key> dimensions;
  std::vector<const Field*> measures;
  std::optional<Key> month;
  for (const catalog::Entity& owner : model_.entities) {
    const auto routes = catalog::routes(model_, entity.id, owner.id);
    for (const Field* field :
         routes.size() == 1 && !owner.barred ? model_.fields_of(owner.id) : std::vector<const Field*>()) {
      if (policy_.denies(*field) || field->open || field->has_copy) continue;
      if (field == time) month = {routes.front(), field, Grain::month};
      // A derived field may be costly, and a large parent is slow to join.
      if (field->expression || (&owner != &entity && owner.rows > entity.rows / 8)) continue;
      if (&owner == &entity && field->is_measure()) measures.push_back(field);
      if ((field->role == catalog::Role::dimension || field->role == catalog::Role::flag) &&
          field->distinct <= most_values_unasked)
        dimensions.push_back({routes.front(), field});
    }
  }
  const Rollup& asked = workload_.at(&entity);
  std::vector<Key> earlier(std::from_range, asked.keys | std::views::filter([](const Key& key) {
                                              return !key.grain && key.field->distinct <= most_values_unasked;
                                            }));
  if (month) offer(*month);
  for (std::vector<Key>* keys : {&earlier, &dimensions}) {
    std::ranges::stable_sort(*keys, {}, [](const Key& key) { return key.field->distinct; });
    std::ranges::for_each(*keys, offer);
  }
  if (month) offer({month->route, month->field, Grain::day});
  // Squares are slow to add up.
  needs.parts.insert_range(asked.parts | std::views::filter([](const Rollup::Part& part) { return part.fold != Fold::variance; }));
  for (const Field* field : measures | std::views::take(most_measures_unasked)) {
    needs.parts.insert({Fold::sum, field});
    if (field->nulls > 0) needs.parts.insert({Fold::count, field});
    // The control total of a floating-point sum has its range.
    if (field->type == catalog::Type::real) needs.parts.insert({{Fold::min, field}, {Fold::max, field}});
  }
  return needs;
}

Rollups::Built Rollups::keep(Result<BuiltRollup> built) {
  if (!built) return failures_ += built.error().code == ErrorCode::cancelled ? 0 : 1, nullptr;
  const std::scoped_lock lock(mutex_);
  const catalog::Entity* entity = built->rollup.entity;
  const auto is_its = [&](const Built& other) { return other->rollup.entity == entity; };
  const auto are_too_many = [&] {
    const auto rows = std::ranges::fold_left(
        built_ | std::views::filter(is_its) | std::views::transform(&BuiltRollup::rows), built->rows, std::plus());
    return built_.size() >= most_rollups ||
           static_cast<double>(rows) > share_of_table * static_cast<double>(entity->rows);
  };
  while (std::ranges::any_of(built_, is_its) && are_too_many()) built_.erase(std::ranges::find_if(built_, is_its));
  return built_.emplace_back(std::make_shared<const BuiltRollup>(std::move(*built)));
}

bool Rollups::note_miss(const Rollup& needs, const Build& build) {
  // Nobody waits for another's build.
  const std::unique_lock lock(building_, std::try_to_lock);
  const auto rows = static_cast<double>(needs.entity->rows);
  if (!lock || failures_ >= most_failures) return false;
  const auto [asked, is_first] = workload_.try_emplace(needs.entity, needs);
  asked->second.take_in(needs);
  // One question is no workload.
  if (is_first || needs.rows(model_) > std::min(most_rows, rows / shortcuts_.least_reduction)) return false;
  const Built fine = keep(build(widened(needs), nullptr));
  if (!fine) return false;
  Rollup monthly{needs.entity, {}, fine->rollup.parts};
  for (const Key& key : fine->rollup.keys)
    monthly.add({key.route, key.field, key.grain.transform([](Grain) { return Grain::month; })});
  if (monthly.keys != fine->rollup.keys && fine->rows >= std::min(worth_a_monthly_one, shortcuts_.fewest_rows))
    keep(build(monthly, fine.get()));
  return true;
}

}  // namespace crossfoot::gateway
