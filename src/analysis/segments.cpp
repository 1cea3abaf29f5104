#include "analysis/segments.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "analysis/distributions.h"

namespace crossfoot::analysis {
namespace {

// A segment must make this much of the gap, beyond what its size would.
constexpr double least_share_of_gap = 0.1;
constexpr double fewest_for_a_mean = 10;

// The subject's, then the base's.
template <class T>
using Both = std::array<T, 2>;

struct Cell {
  Both<Moments> own;
  Both<Moments> rest;
  Both<std::vector<plan::Parts>> parts;
};

double total_of(const Estimate& each) { return static_cast<double>(each.value) * each.count; }
double squares_of(const Estimate& each) {
  return each.count == 0 ? 0
                         : each.spread * (each.count - 1) + each.count * static_cast<double>(each.value * each.value);
}

// It keeps its order where the p-value is too small for a double.
double surprise_of(double t, double freedom = INFINITY) {
  constexpr double greatest = 1e6;
  if (std::isnan(t)) return 0;
  const double p = student_p(t, freedom);
  return p > 1e-300 ? -std::log(p) : std::min(greatest, 700 + t * t / 2);
}

class Divider {
 public:
  Divider(const Formula& formula, const plan::Sample& sample, const Totals& totals)
      : formula_(formula), totals_(totals), way_(totals.looks_down ? -1 : 1) {
    for (const plan::Summary& summary : sample.groups) {
      Cell& cell = cells_[summary.labels[0]];
      cell.own.at(summary.side) = merged(cell.own.at(summary.side), Moments(summary));
      cell.parts.at(summary.side) = summary.parts;
    }
    Both<Moments> after;
    for (const std::size_t side : {0, 1}) {
      for (Cell& cell : std::views::values(cells_))
        cell.rest[side] = all_[side], all_[side] = merged(all_[side], cell.own[side]);
      for (Cell& cell : std::views::values(cells_) | std::views::reverse)
        cell.rest[side] = merged(cell.rest[side], after[side]), after[side] = merged(after[side], cell.own[side]);
    }
    // Where each segment has its fixed share of the rows, as in a monthly ledger, their number is no matter of chance.
    is_panel_ = totals.base && all_[0].count * all_[1].count > 0 &&
                std::ranges::all_of(std::views::values(cells_), [&](const Cell& cell) {
                  return cell.own[0].count * all_[1].count == cell.own[1].count * all_[0].count;
                });
  }

  std::optional<Division> division() const {
    Division made{.tests = static_cast<double>(cells_.size()) *
                           (totals_.base && (formula_.is_ratio() || is_panel_) ? 2 : 1)};
    Both<Value> sums;
    Both<double> shared{};
    for (const auto& [label, cell] : cells_) {
      Split::Segment segment{label, formula_.figure(cell.parts[0]), formula_.figure(cell.parts[1])};
      const double surprise = !totals_.base         ? of_level(segment, cell)
                              : formula_.is_ratio() ? of_ratio(segment, cell)
                                                    : of_total(segment, cell);
      made.segments.push_back({segment, is_null(label) && cells_.size() == 1 ? 0 : surprise});
      for (const std::size_t side : {0, 1}) {
        const Value figure = formula_.figure(cell.parts[side]);
        sums[side] = add(sums[side], formula_.is_ratio() ? as_double(figure).value_or(0) * weight(cell, side) : figure);
        if (cell.own[1 - side].count > 0) shared[side] += cell.own[side].count / all_[side].count;
      }
    }
    const auto makes = [](const Value& sum, const Value& total) {
      return agree(sum, total, 1e-9 * std::abs(as_double(total).value_or(0)) + 1e-12);
    };
    if (cells_.size() < 2 || !makes(sums[0], totals_.subject) || (totals_.base && !makes(sums[1], *totals_.base)))
      return std::nullopt;
    if (!totals_.base) return made;
    const double fewer = std::min(all_[0].count, all_[1].count);
    if (fewer > 0) made.overlap = std::min(shared[0], shared[1]);
    made.is_testable = !is_panel_ && fewer >= 3 * fewest_for_a_mean;
    for (const auto& [judged, cell] : std::views::zip(made.segments, std::views::values(cells_))) {
      const double share = (cell.own[0].count + cell.own[1].count) / (all_[0].count + all_[1].count);
      made.concentration = std::max(made.concentration, std::min(1.0, *as_double(judged.segment.part) / gap()) - share);
    }
    return made;
  }

 private:
  [[nodiscard]] double gap() const { return *as_double(totals_.subject) - *as_double(*totals_.base); }
  [[nodiscard]] bool matters(double excess) const { return excess * way_ > least_share_of_gap * std::abs(gap()); }
  [[nodiscard]] double weight(const Cell& cell, std::size_t side) const {
    return cell.own[side].count == 0
               ? 0
               : total_of(formula_.weight(cell.own[side])) / total_of(formula_.weight(all_[side]));
  }

  struct Shift {
    double excess;  // over what the segment would have gained in proportion
    double surprise;
  };

  // Of a segment's share in a total. Observations are taken to arrive at random, each with its amount.
  [[nodiscard]] Shift shift_of(const Cell& cell, Estimate (Formula::*amount)(const Moments&) const) const {
    const auto each = [&](const Both<Moments>& both) {
      return Both<Estimate>{(formula_.*amount)(both[0]), (formula_.*amount)(both[1])};
    };
    const Both<Estimate> own = each(cell.own);
    const Both<Estimate> rest = each(cell.rest);
    const std::array totals{total_of(own[0]), total_of(own[1]), total_of(rest[0]), total_of(rest[1])};
    const double pooled = totals[0] + totals[1] + totals[2] + totals[3];
    const double count = own[0].count + own[1].count;
    const bool have_one_sign =
        std::ranges::all_of(totals, [&](double total) { return total * pooled >= 0; }) && pooled != 0;
    const double share = have_one_sign ? (totals[0] + totals[1]) / pooled : count / (all_[0].count + all_[1].count);
    const double later = have_one_sign ? (totals[0] + totals[2]) / pooled : 0.5;
    const double excess = (1 - share) * (totals[0] - totals[1]) - share * (totals[2] - totals[3]);
    if (is_panel_) {
      const auto noise = [&](const Both<Estimate>& both) {
        return 4 * (std::pow(1 - later, 2) * both[0].count * both[0].spread +
                    later * later * both[1].count * both[1].spread);
      };
      const double freedom = std::min(own[0].count, own[1].count) - 1;
      return {excess,
              freedom < 1
                  ? 0
                  : surprise_of(excess / std::sqrt(std::pow(1 - share, 2) * noise(own) + share * share * noise(rest)),
                                freedom)};
    }
    const double noise = 4 * later * (1 - later) *
                         (std::pow(1 - share, 2) * (squares_of(own[0]) + squares_of(own[1])) +
                          share * share * (squares_of(rest[0]) + squares_of(rest[1])));
    const double fewer = std::min(count, rest[0].count + rest[1].count);
    return {excess, fewer * std::min(later, 1 - later) < 4 ? 0 : surprise_of(excess / std::sqrt(noise))};
  }

  // In a panel, a segment can also be judged by how alike the other segments moved.
  [[nodiscard]] double among_peers(const Cell& cell) const {
    constexpr std::size_t most_peers = 200;
    if (!is_panel_ || cells_.size() < 4 || cells_.size() > most_peers) return 0;
    const auto move = [&](const Cell& one) {
      const auto later = static_cast<double>(formula_.estimate(one.own[0]).value);
      const auto earlier = static_cast<double>(formula_.estimate(one.own[1]).value);
      return formula_.is_ratio() ? later - earlier : (later - earlier) / (std::abs(later) + std::abs(earlier));
    };
    Moments peers;
    for (const Cell& other : std::views::values(cells_)) {
      const Moments one = Moments::of_one({move(other)});
      if (&other != &cell && !std::isnan(one.means[0])) peers = merged(peers, one);
    }
    if (peers.count < 3) return 0;
    return surprise_of(
        (move(cell) - static_cast<double>(peers.means[0])) / std::sqrt(peers.variance() * (1 + 1 / peers.count)),
        peers.count - 1);
  }

  // The squared error of a ratio. A few observations may show little spread by luck, so all of them set a floor.
  [[nodiscard]] double noise_of(const Moments& some, std::size_t side) const {
    const double floor =
        is_panel_ ? 0 : formula_.estimate(all_[side]).spread * std::min(1.0, 3 * fewest_for_a_mean / some.count);
    return std::max(formula_.estimate(some).spread, floor) / some.count;
  }

  [[nodiscard]] double lead_of(const Cell& cell, std::size_t side) const {
    return static_cast<double>(formula_.estimate(cell.own[side]).value - formula_.estimate(cell.rest[side]).value);
  }

  [[nodiscard]] double surprise_of_lead(double lead, const Cell& cell, std::initializer_list<std::size_t> sides) const {
    double noise = 0;
    double fewest = INFINITY;
    for (const std::size_t side : sides) {
      fewest = std::min({fewest, cell.own[side].count, cell.rest[side].count});
      if (fewest < (is_panel_ ? 2 : fewest_for_a_mean)) return 0;
      noise += noise_of(cell.own[side], side) + noise_of(cell.rest[side], side);
    }
    return surprise_of(lead / std::sqrt(noise), fewest - 1);
  }

  double of_total(Split::Segment& segment, const Cell& cell) const {
    segment.part = add(segment.subject, negated(segment.base));
    const auto [excess, surprise] = shift_of(cell, &Formula::estimate);
    return matters(excess) ? std::max(surprise, among_peers(cell)) : 0;
  }

  // With midpoint weights, so that nothing is left over. Mix is measured from the overall ratio: a segment that grows
  // pulls it down only if it lies below it.
  double of_ratio(Split::Segment& segment, const Cell& cell) const {
    const double later = segment.subject_weight = weight(cell, 0);
    const double earlier = segment.base_weight = weight(cell, 1);
    const double subject = as_double(segment.subject).value_or(as_double(segment.base).value_or(0));
    const double base = as_double(segment.base).value_or(subject);
    const double overall = (*as_double(totals_.subject) + *as_double(*totals_.base)) / 2;
    const double share = (later + earlier) / 2;
    segment.rate = share * (subject - base);
    segment.mix = (later - earlier) * ((subject + base) / 2 - overall);
    segment.part = segment.rate + segment.mix;

    const double pull = lead_of(cell, 0) - lead_of(cell, 1);
    const double by_rate =
        matters(pull * share * (1 - share)) ? std::max(surprise_of_lead(pull, cell, {0, 1}), among_peers(cell)) : 0;
    const std::size_t fuller = later > earlier ? 0 : 1;
    const double by_mix = matters(segment.mix) ? std::min(shift_of(cell, &Formula::weight).surprise,
                                                          surprise_of_lead(lead_of(cell, fuller), cell, {fuller}))
                                               : 0;
    return std::max(by_rate, by_mix);
  }

  double of_level(Split::Segment& segment, const Cell& cell) const {
    const auto others = static_cast<double>(formula_.estimate(cell.rest[0]).value);
    segment.base = std::isnan(others) ? Value() : others;
    segment.subject_weight = weight(cell, 0);
    segment.range = interval_of(formula_.estimate(cell.own[0]));
    segment.part = (as_double(segment.subject).value_or(0) - *as_double(totals_.subject)) * segment.subject_weight;
    return totals_.looks_both_ways || lead_of(cell, 0) * way_ > 0 ? surprise_of_lead(lead_of(cell, 0), cell, {0}) : 0;
  }

  const Formula& formula_;
  const Totals& totals_;
  double way_;
  std::map<Value, Cell> cells_;
  Both<Moments> all_;
  bool is_panel_ = false;
};

}  // namespace

std::optional<Division> divide(const Formula& formula, const plan::Sample& sample, const Totals& totals) {
  return Divider(formula, sample, totals).division();
}

}  // namespace crossfoot::analysis
