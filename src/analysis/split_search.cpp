#include "analysis/split_search.h"

#include <algorithm>
#include <ranges>

#include "analysis/clusters.h"
#include "analysis/distributions.h"
#include "analysis/screen.h"
#include "plan/analyses.h"
#include "plan/terms.h"

namespace crossfoot::analysis {
namespace {

constexpr std::size_t most_segments_shown = 8;
// Summing up each observation is the costly part. From so many rows, it is done only for the likeliest dimensions.
constexpr std::int64_t rows_worth_screening = 20'000;
constexpr std::size_t most_confirmed = 3;

}  // namespace

struct SplitSearch::Candidate {
  plan::Breakdown by;
  Division division;

  [[nodiscard]] double surprise() const { return std::ranges::max(division.segments, {}, &Judged::surprise).surprise; }
};

// Bonferroni's correction, for every segment of every dimension.
double SplitSearch::bar() const { return std::log(tests_ / subject_.level); }

plan::Call SplitSearch::call_by(const plan::Breakdown& by) const {
  return {.measures = subject_.call.measures, .breakdowns = {by}, .where = subject_.call.where};
}

// Whether its segments have a minimum size.
bool SplitSearch::is_sensitive(const plan::Breakdown& by) const {
  return inquiry_.model().viewer.min_group_size > 1 &&
         std::ranges::any_of(subject_.sides, [&](const plan::Condition& side) {
           const auto approved = inquiry_.approved(narrowed(call_by(by), side));
           return !approved || !approved->expansion().head_counts.empty();
         });
}

Result<std::vector<SplitSearch::Candidate>> SplitSearch::ranked(const std::vector<plan::Breakdown>& dimensions,
                                                                Need need, bool screens) {
  std::vector<plan::Sampling> samplings;
  for (const plan::Breakdown& by : screens ? std::span<const plan::Breakdown>() : std::span(dimensions))
    samplings.push_back(
        TRY(inquiry_.sampling(call_by(by), subject_.sides, subject_.unit, plan::Sampling::Of::totals, true)));
  const std::vector<plan::Sample> samples =
      TRY(screens ? screen(inquiry_, subject_.call, subject_.sides, subject_.unit, dimensions)
                  : inquiry_.sample(samplings));

  std::vector<Candidate> candidates;
  double tests = 0;
  for (const auto& [by, sample] : std::views::zip(dimensions, samples)) {
    auto division = divide(subject_.formula, sample, subject_.totals);
    // Two states have no city in common, which explains nothing.
    if (!division || (division->overlap < 0.5 && need != Need::named)) continue;
    tests += division->tests;
    candidates.push_back({by, std::move(*division)});
  }
  tests_ = std::max(tests_, tests);
  searched_ = std::max(searched_, std::ssize(candidates));
  // Short of the bar, one that reads well is the one to show: a page of named segments.
  std::ranges::stable_sort(candidates, std::greater(), [&](const Candidate& one) {
    const std::size_t segments = one.division.segments.size();
    const bool is_close = one.surprise() > bar() - (screens ? 2 : 0);
    return std::tuple(
        is_close, is_close || segments <= 3 * most_segments_shown,
        std::round((is_close || one.division.is_testable ? one.surprise() : one.division.concentration) * 1e6),
        !is_sensitive(one.by) && segments > 2);
  });
  return candidates;
}

// A few large customers make any segment that they are in look unlike the rest. Between periods they are on both sides,
// and cancel out.
Result<> SplitSearch::allow_for_clusters(Candidate& candidate) {
  if (plan::only_period(subject_.sides.front()) != nullptr) return {};
  for (const Unit& cluster :
       TRY(clusters_of(inquiry_, call_by(candidate.by), subject_.sides, subject_.unit, candidate.by.field))) {
    const plan::Sampling sampling =
        TRY(inquiry_.sampling(call_by(candidate.by), subject_.sides, cluster, plan::Sampling::Of::totals, true));
    const auto again = divide(subject_.formula, TRY(inquiry_.sample(sampling)), subject_.totals);
    for (Judged& judged : again ? std::span(candidate.division.segments) : std::span<Judged>()) {
      const auto same = std::ranges::find(again->segments, judged.segment.label,
                                          [](const Judged& other) { return other.segment.label; });
      judged.surprise = std::min(judged.surprise, same == again->segments.end() ? 0 : same->surprise);
    }
  }
  return {};
}

Result<std::optional<Split>> SplitSearch::best(std::vector<plan::Breakdown> dimensions, Need need) {
  std::erase_if(dimensions, [&](const plan::Breakdown& by) { return std::ranges::contains(subject_.unit.keys, by); });
  const catalog::Model& model = inquiry_.model();
  if (dimensions.size() > most_confirmed &&
      model.entity(plan::entities_of(subject_.call, model).front()).rows >= rows_worth_screening) {
    const std::vector<Candidate> likely = TRY(ranked(dimensions, need, true));
    dimensions.clear();
    for (const Candidate& one : likely | std::views::take(most_confirmed)) {
      const bool is_close = one.surprise() > std::max(bar() - 2, likely.front().surprise() / 2);
      if (is_close || (need != Need::standout && (dimensions.empty() || is_sensitive(likely.front().by))))
        dimensions.push_back(one.by);
    }
  }
  std::vector<Candidate> candidates;
  for (Candidate& candidate : TRY(ranked(dimensions, need, false))) {
    if (candidate.surprise() > bar()) TRY(allow_for_clusters(candidate));
    candidates.push_back(std::move(candidate));
  }
  const auto stands_out = [&](const Candidate& one) { return one.surprise() > bar(); };
  std::ranges::stable_partition(candidates, stands_out);
  for (Candidate& candidate : candidates) {
    if (need == Need::standout && !stands_out(candidate)) break;
    if (auto split = TRY(shown(std::move(candidate)))) return split;
  }
  return std::nullopt;
}

// The labels of the segments that rest on too few people, on either side.
Result<Row> SplitSearch::hidden_labels(const Candidate& candidate) {
  Row hidden;
  for (const plan::Condition& side : is_sensitive(candidate.by) ? subject_.sides : std::vector<plan::Condition>()) {
    const plan::Evidence evidence = TRY(inquiry_.ask(narrowed(call_by(candidate.by), side), "the size of each group"));
    for (const Judged& judged :
         evidence.remainder.too_small > 0 ? std::span(candidate.division.segments) : std::span<const Judged>()) {
      if (!std::ranges::contains(evidence.groups, Row{judged.segment.label}, &plan::Group::labels))
        hidden.push_back(judged.segment.label);
    }
  }
  return hidden;
}

// Empty if it would give a small group away.
Result<std::optional<Split>> SplitSearch::shown(Candidate candidate) {
  const bool stands_out = candidate.surprise() > bar();
  const Row hidden = TRY(hidden_labels(candidate));
  const auto is_shown = [&](const Judged& judged) { return !std::ranges::contains(hidden, judged.segment.label); };
  std::vector<Judged>& all = candidate.division.segments;
  // Of those beyond chance, the one that makes most of the gap.
  const Judged best = std::ranges::max(all, {}, [&](const Judged& one) {
    const bool counts = one.surprise > bar() && subject_.totals.base;
    return std::pair(counts,
                     counts ? *as_double(one.segment.part) * (subject_.totals.looks_down ? -1 : 1) : one.surprise);
  });
  const double p = std::min(1.0, significance * std::exp(bar() - best.surprise));
  const double scale =
      std::ranges::max(all | std::views::transform([](const Judged& judged) { return size_of(judged.segment.part); }));
  std::ranges::stable_sort(all, std::greater(), [&](const Judged& judged) {
    const double pull = subject_.totals.base ? size_of(judged.segment.part)
                                             : *as_double(judged.segment.part) * (subject_.totals.looks_down ? -1 : 1);
    return std::tuple(stands_out && judged.segment.label == best.segment.label, is_shown(judged),
                      scale == 0 ? 0 : std::round(pull / scale * 1e9));
  });
  // A small group is never the only one among the others.
  const std::size_t visible = std::ranges::count_if(all, is_shown);
  if (!is_shown(all.front()) || visible < 2) return std::nullopt;
  const std::size_t listed = std::min(hidden.empty() ? visible : visible - 1,
                                      most_segments_shown + (all.size() == most_segments_shown + 1 ? 1 : 0));
  Split split{.by = candidate.by,
              .p = stands_out ? p : std::max(p, significance),
              .is_testable = candidate.division.is_testable};
  for (const Split::Segment& segment : all | std::views::transform(&Judged::segment)) {
    split.rate += segment.rate, split.mix += segment.mix;
    if (split.segments.size() < listed) {
      split.segments.push_back(segment);
      continue;
    }
    Split::Segment& others = split.others ? *split.others : split.others.emplace(Split::Segment{});
    if (!subject_.formula.is_ratio())
      others.subject = add(others.subject, segment.subject), others.base = add(others.base, segment.base);
    others.part = add(others.part, segment.part);
    others.rate += segment.rate, others.mix += segment.mix;
    others.subject_weight += segment.subject_weight, others.base_weight += segment.base_weight;
  }
  return split;
}

}  // namespace crossfoot::analysis
