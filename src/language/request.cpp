#include "language/request.h"

#include <algorithm>
#include <utility>

#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using Form = Predicate::Form;

template <class T>
const T* as(const Clause& clause) {
  return std::get_if<T>(&clause.item->phrase);
}

// Several measures stand together, joined by "and". In "fare by depot and tolls by port", or "Oslo fares and tolls",
// what is beside one of them may not be meant for the others.
bool measures_share_scope(const Cover& cover) {
  const auto is_measure = [](const Clause& clause) { return as<Measure>(clause) != nullptr; };
  const auto first = std::ranges::find_if(cover, is_measure);
  const auto count = std::ranges::count_if(cover, is_measure);
  if (count < 2) return true;
  const auto* before = first == cover.begin() || first->follows_and ? nullptr : as<Predicate>(first[-1]);
  return (before == nullptr || before->form != Form::bare) &&
         std::all_of(first + 1, first + count,
                     [&](const Clause& clause) { return is_measure(clause) && clause.follows_and; });
}

// In "by port and insured", the flag is a second group, not a filter.
bool groups_end_clearly(const Cover& cover) {
  return std::ranges::adjacent_find(cover, [](const Clause& a, const Clause& b) {
           const bool is_flag = as<Predicate>(b) != nullptr && b.item->leaves.back().kind == Leaf::Kind::name &&
                                as<Predicate>(b)->form == Form::bare && b.item->leaves.front().kind == Leaf::Kind::name;
           return as<Grouping>(a) != nullptr && b.follows_and && is_flag;
         }) == cover.end();
}

// In "excluding Oslo red", the negation may or may not reach "red".
bool negations_end_clearly(const Cover& cover) {
  return std::ranges::adjacent_find(cover, [](const Clause& a, const Clause& b) {
           const auto* first = as<Predicate>(a);
           const auto* second = as<Predicate>(b);
           if (first == nullptr || second == nullptr || second->form != Form::bare ||
               !std::holds_alternative<plan::Not>(first->condition.node))
             return false;
           return b.follows_and || !std::holds_alternative<plan::InPeriod>(second->condition.node);
         }) == cover.end();
}

}  // namespace

std::optional<Request> assemble(const Cover& cover) {
  if (!measures_share_scope(cover) || !groups_end_clearly(cover) || !negations_end_clearly(cover)) return std::nullopt;
  Request request;
  bool says_where = false;
  bool is_unclear = false;
  const auto add_scope = [&](const Predicate& scope) {
    if (!plan::is_always(scope.condition)) request.filters.push_back({scope, false});
  };
  const auto add_scopes = [&](const Group& group) {
    for (const Group::Key& key : group.keys) add_scope(key.subject ? key.subject->scope : Predicate{});
  };
  for (const Clause& clause : cover) {
    match(
        clause.item->phrase,
        [&](const Measure& measure) {
          request.measures.append_range(measure.terms);
          if (const auto grain = measure.terms.back().periodic) request.groups.push_back({{.grain = grain}, true});
        },
        [&](const Predicate& predicate) {
          request.filters.push_back({predicate, says_where |= predicate.form == Form::where});
        },
        [&](const Grouping& grouping) {
          for (const Group::Key& key : grouping.group.keys) request.groups.push_back({key, grouping.per});
          add_scopes(grouping.group);
          request.unsure |= grouping.unsure;
        },
        [&](const Mention& mention) {
          request.mentions.push_back(mention.subject);
          add_scope(mention.subject.scope);
          // In "the port of the ship with the most trips" it is ships that are ranked, not ports.
          is_unclear |= request.head && !request.head->direction && !request.rank_by && request.thresholds.empty();
        },
        [&](const Head& head) { is_unclear |= std::exchange(request.head, head).has_value(), add_scopes(head.group); },
        [&](const RankBy& rank_by) { is_unclear |= std::exchange(request.rank_by, rank_by).has_value(); },
        [&](const Having& having) { request.thresholds.push_back(having); },
        [&](const Ordering& ordering) { request.order.push_back(ordering); },
        [](const auto&) { throw std::logic_error("a cover holds only clauses"); });
  }
  const bool ranks_groups = request.rank_by && request.rank_by->count;
  const bool is_judged = (request.rank_by && !ranks_groups) || !request.thresholds.empty();
  // A head needs something to be ranked or judged by; "top 5 depots" alone is offered the measures that there are.
  const bool head_fits =
      request.head ? !ranks_groups && (is_judged || request.head->direction) : !request.rank_by || ranks_groups;
  const bool count_fits = !request.head || !request.head->count || request.head->direction ||
                          (request.rank_by && request.rank_by->direction);
  const bool directions_agree =
      !request.head || !request.head->direction || !request.rank_by ||
      request.rank_by->direction.value_or(*request.head->direction) == request.head->direction;
  is_unclear |= request.head && !request.measures.empty() && !request.head->direction &&
                !(request.rank_by && request.rank_by->direction);
  const bool has_groups = request.head || !request.groups.empty();
  if (is_unclear || !head_fits || !count_fits || !directions_agree ||
      (!has_groups && (ranks_groups || !request.thresholds.empty() || !request.order.empty())))
    return std::nullopt;
  return request;
}

}  // namespace crossfoot::language
