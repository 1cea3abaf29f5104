#include "analysis/screen.h"

#include <algorithm>
#include <functional>
#include <map>
#include <ranges>

#include "analysis/units.h"
#include "plan/binding.h"

namespace crossfoot::analysis {
namespace {

using Pack = std::vector<plan::Breakdown>;

// A statement costs about as much for several small dimensions together as for one.
std::vector<Pack> packed(const catalog::Model& model, const plan::Call& call, const Unit& unit,
                         const Pack& dimensions) {
  constexpr std::int64_t most_combinations = 1200;
  constexpr std::size_t most_to_a_pack = 7;
  std::vector<Pack> packs;
  std::int64_t combinations = most_combinations;
  const bool is_distinct = counts_distinctly(model, call);
  // An order that is counted under two brands would be counted twice under its carrier.
  const auto stands_alone = [&](const plan::Breakdown& by) {
    return is_distinct && (unit.entity.empty() || !plan::bind_field(model, unit.entity, by.field));
  };
  for (const plan::Breakdown& by : dimensions | std::views::filter(std::not_fn(stands_alone))) {
    const catalog::Field& field = model.field(by.field.id);
    const std::int64_t values = field.distinct + (field.nulls > 0 ? 1 : 0);
    if (combinations * values > most_combinations || packs.back().size() == most_to_a_pack)
      packs.emplace_back(), combinations = 1;
    packs.back().push_back(by);
    combinations *= values;
  }
  for (const plan::Breakdown& by : dimensions | std::views::filter(stands_alone)) packs.push_back({by});
  return packs;
}

// Only the sums and the parts are kept right.
plan::Sample by_one_label(const plan::Sample& sample, std::size_t label) {
  std::map<std::pair<std::size_t, Value>, plan::Summary> segments;
  for (const plan::Summary& cell : sample.groups) {
    const auto [found, is_new] = segments.try_emplace({cell.side, cell.labels[label]}, cell);
    plan::Summary& segment = found->second;
    segment.labels = {cell.labels[label]};
    if (is_new) continue;
    std::ranges::transform(segment.sums, cell.sums, segment.sums.begin(), std::plus());
    for (auto [all, some] : std::views::zip(segment.parts, cell.parts))
      all = {add(all.figure, some.figure), all.rows + some.rows, all.values + some.values, add(all.total, some.total)};
  }
  return {{std::from_range, std::views::values(segments)}};
}

plan::Sample approximated(plan::Sample totals, const plan::Sample& overall) {
  const auto rows_of = [](const plan::Summary& summary) {
    return static_cast<double>(std::ranges::max(summary.parts, {}, &plan::Parts::values).values);
  };
  for (plan::Summary& segment : totals.groups) {
    const auto all = std::ranges::find(overall.groups, segment.side, &plan::Summary::side);
    if (all == overall.groups.end()) continue;
    const Moments spread(*all);
    const double count = std::ceil(spread.count * rows_of(segment) / rows_of(*all));
    segment.count = std::llround(count);
    for (std::size_t i = 0; i < segment.sums.size(); ++i) {
      for (std::size_t j = 0; j <= i; ++j)
        segment.products[i][j] = static_cast<double>(spread.products[i][j]) * (count - 1) / spread.count +
                                 segment.sums[i] * segment.sums[j] / count;
    }
  }
  return totals;
}

}  // namespace

Result<std::vector<plan::Sample>> screen(Inquiry& inquiry, const plan::Call& call,
                                         const std::vector<plan::Condition>& sides, const Unit& unit,
                                         const std::vector<plan::Breakdown>& dimensions) {
  const std::vector<Pack> packs = packed(inquiry.model(), call, unit, dimensions);
  std::vector<plan::Sampling> samplings;
  for (const Pack& pack : packs)
    samplings.push_back(TRY(inquiry.sampling({.measures = call.measures, .breakdowns = pack, .where = call.where},
                                             sides, {}, plan::Sampling::Of::totals, true)));
  samplings.push_back(TRY(inquiry.sampling(call, sides, unit, plan::Sampling::Of::totals, true)));
  const std::vector<plan::Sample> samples = TRY(inquiry.sample(samplings));
  std::vector<plan::Sample> each(dimensions.size());
  for (const auto& [pack, sample] : std::views::zip(packs, samples)) {
    for (std::size_t label = 0; label < pack.size(); ++label)
      each[std::ranges::find(dimensions, pack[label]) - dimensions.begin()] =
          approximated(by_one_label(sample, label), samples.back());
  }
  return each;
}

}  // namespace crossfoot::analysis
