// Rankings, thresholds, comparisons and order, and what they judge.
#include <algorithm>
#include <utility>

#include "language/assembler.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using enum Joint;

constexpr std::int64_t oldest_age = 100;

template <class T>
bool take(std::optional<T>& into, const std::optional<T>& from) {
  const bool agrees = !into || !from || into == from;
  if (from) into = from;
  return agrees;
}

}  // namespace

bool Assembler::judge(const std::vector<Key>& keys) {
  if (!request_.judged.empty()) return name_the_same(request_.judged.back(), keys.back());
  request_.judged = keys;
  const auto named =
      std::ranges::find_if(noun_steps_, [&](const auto& noun) { return name_the_same(noun.first, keys.front()); });
  for (std::size_t at = 0; named != noun_steps_.end() && at < named->second; ++at)
    request_.steps[at].follows_judged = false;
  return true;
}

// What a ranking or a threshold that comes now is said of.
std::optional<Key> Assembler::thing_to_judge() const {
  if (link_) return link_owner_;
  if (is_joined_ && !request_.judged.empty()) return request_.judged.back();
  if (joints_.has(conjunction) && !opens_ && in_relative_ && last_owner_ && !request_.steps.empty()) return last_owner_;
  if (opens_ || is_joined_) return std::nullopt;
  return is_relative_ || !main_                                  ? noun_
         : !request_.steps.empty() && request_.steps.back().link ? last_owner_
         : in_relative_                                          ? noun_
                                                                 : main_;
}

bool Assembler::judge_by(const Term& term) {
  const std::optional<Key> thing = thing_to_judge();
  if ((link_ && link_->link->negated) || in_marks_ || !thing || !judge({*thing})) return false;
  // "Which flag has ships with the most trips" may add up the ships of each flag.
  const Step* last = request_.steps.empty() ? nullptr : &request_.steps.back();
  request_.unsure |= request_.ranking && !request_.ranking->count && thing->plural && thing != main_ &&
                     last != nullptr && last->link && last->subject == thing->subject;
  request_.anchors.back() = anchor_of(*thing);
  // In "who sailed to Oslo most often", the sailings to Oslo are what is counted.
  if (term == Term{} && !link_ && !request_.steps.empty() && !request_.steps.back().link.value_or(Link{}).negated)
    request_.steps.back().is_spent = true;
  close_link(true);
  if (term.counted) set_noun(*term.counted);
  return true;
}

bool Assembler::read(const Ranking& part) {
  Ranking& whole = request_.ranking ? *request_.ranking : request_.ranking.emplace();
  if (!take(whole.measure, part.measure) || !take(whole.direction, part.direction) || !take(whole.count, part.count) ||
      (whole.ranked && part.ranked))
    return false;
  whole.is_merit |= part.is_merit;
  whole.is_place |= part.is_place;
  if (part.ranked) {
    whole.ranked = part.ranked;
    whole.is_ordinal = part.is_ordinal;
    // "On the top floor" is no ranking of floors.
    is_top_doubtful_ = is_oblique_ && !part.count && !part.measure && !request_.outputs.empty();
    if (link_ && link_->link->negated) return false;
    for (const Key& key : part.ranked->keys) {
      if (!read_key(key)) return false;
      is_joined_ = true;
    }
    request_.anchors.back() = anchor_of(part.ranked->keys.back());
    return judge(part.ranked->keys);
  }
  if (!part.measure || !part.direction) {
    if (part.count && as<Noun>(clause_ + 1) != nullptr && clause_[1].item->begin == clause_->item->end) return false;
    if (!request_.judged.empty()) request_.anchors.back() = anchor_of(request_.judged.back());
    return !link_ || (link_->link->kind == Link::Kind::has && !link_->link->negated);
  }
  const bool is_of_group = noun_is_group_ && !link_ && !is_relative_ && !main_;
  if ((part.needs_link && !link_) ||
      (as<Noun>(clause_ + 1) != nullptr && clause_->item->leaves.back().kind == Leaf::Kind::function_word &&
       !clause_[1].joints.has(preposition, conjunction, comma, end, be, does)))
    return false;
  // In "the most viewed ships" and "the highest total fare", the ranking is only the start of a phrase.
  const bool is_bare_most = part.needs_link && *part.measure == Term{};
  const bool is_touched = clause_[1].item != nullptr && clause_[1].item->begin == clause_->item->end;
  const bool goes_on = as<Noun>(clause_ + 1) != nullptr || as<Measure>(clause_ + 1) != nullptr ||
                       (is_bare_most && as<Link>(clause_ + 1) != nullptr && as<Noun>(clause_ + 2) != nullptr);
  if (is_touched && goes_on && (is_bare_most || clause_->item->leaves.back().kind == Leaf::Kind::verb)) return false;
  // "Most" alone follows a verb.
  if (is_bare_most && (!link_ || link_->link->kind != Link::Kind::verb)) return false;
  // "Who paid the most" may be by the amount.
  request_.unsure |=
      is_bare_most && std::ranges::any_of(link_->link->hinted, [&](const std::string& id) {
        return model_.find_entity(id) != nullptr &&
               std::ranges::contains(model_.fields_of(id), catalog::Role::additive, &catalog::Field::role);
      });
  if (is_of_group || !thing_to_judge())
    return part.count && !link_ && *part.measure != Term{} && add_output(*part.measure);
  request_.ranks_all = !part.count && !whole.count && main_ && main_->plural && link_ && !link_->is_relative &&
                       request_.said.has(which) && thing_to_judge() == main_ &&
                       std::ranges::any_of(request_.outputs, [&](const Output& output) {
                         return output.what == decltype(output.what)(*main_);
                       });
  return judge_by(*part.measure);
}

// People "over 40".
std::optional<Predicate> Assembler::as_age(const Bounds& bounds) const {
  const catalog::Entity* people =
      noun_ && noun_->subject && (!link_ || link_->link->kind == Link::Kind::none) ? noun_->subject->entity : nullptr;
  const bool follows_them =
      as<Noun>(previous_) != nullptr || (as<Measure>(previous_) != nullptr && !request_.asks_whether);
  if (people == nullptr || !follows_them || (candidate_ && (candidate_->owner || request_.asks_whether)))
    return std::nullopt;
  const auto fields = model_.fields_of(people->id);
  const auto age = std::ranges::find(fields, "age", &catalog::Field::name);
  if (age == fields.end() || !(*age)->is_measure()) return std::nullopt;
  Predicate all;
  for (const auto& [comparator, number] : bounds.limits) {
    if (!as_rank(number) || as_rank(number) > oldest_age) return std::nullopt;
    all.condition = plan::all_of(all.condition, {plan::Compare{{(*age)->id}, comparator, number.values[0]}});
  }
  return all;
}

bool Assembler::read(const Having& having) {
  request_.thresholds.push_back(having);
  if (having.needs_whether)
    return request_.asks_whether && request_.outputs.empty() && !link_ && request_.steps.empty();
  if (!having.is_floating) {
    const bool is_overall = request_.asks_whether && !main_;
    if (is_overall && having.measure.counted) set_noun(*having.measure.counted);
    if (!link_ && !noun_ && !request_.groups.empty()) return judge({request_.groups.back().key});
    return is_overall ? !link_ || !link_->link->negated : judge_by(having.measure);
  }
  if (const auto age = as_age(having.bounds))
    return request_.thresholds.pop_back(), add_step({.predicate = *age}), true;
  if (!candidate_ || link_ || candidate_->output + 1 != request_.outputs.size() || is_joined_) return false;
  const auto& what = request_.outputs.back().what;
  const auto* key = std::get_if<Key>(&what);
  Term& term = request_.thresholds.back().measure;
  term = key != nullptr ? term_of(plan::Function::sum, *key->attribute, Term::Form::bare) : std::get<Term>(what);
  if (term.form == Term::Form::peak) term.form = Term::Form::stated;
  const std::optional<Key> owner = std::exchange(candidate_, std::nullopt)->owner;
  if (!owner)
    return request_.asks_whether || (as<Grouping>(previous_) != nullptr && judge({request_.groups.back().key}));
  request_.outputs.pop_back();
  has_unjudged_measure_ = is_narrowed_since_figure_ = false;
  return judge({*owner});
}

bool Assembler::read(const Comparison& part) {
  const bool is_first = !request_.comparison;
  Comparison& whole = is_first ? request_.comparison.emplace() : *request_.comparison;
  whole.is_course = part.is_course && (is_first || whole.is_course);
  whole.is_growth |= part.is_growth;
  // In "do pilots earn more than drivers", it is the verb that has an amount.
  const bool is_of_verb = link_ && link_->link->kind == Link::Kind::verb && part.way && !part.is_growth &&
                          as<Comparison>(clause_ + 1) != nullptr;
  if ((link_ && link_->link->negated) || (is_of_verb && std::ranges::none_of(request_.outputs, is_figure)))
    return false;
  close_link(true);
  return take(whole.subject, part.subject) && take(whole.base, part.base) && take(whole.lag, part.lag) &&
         take(whole.way, part.way) && take(whole.op, part.op) && take(whole.extreme, part.extreme);
}

bool Assembler::read(const Window& window) {
  if (link_ && link_->link->negated) return false;
  // "Ships that share a pilot".
  if (clause_[1].joints.has(one) && !clause_[1].joints.has(of)) return false;
  // "Vans make up what share of ...": the part came first.
  const Key* first = request_.outputs.size() == 1 ? std::get_if<Key>(&request_.outputs[0].what) : nullptr;
  if (link_ && window.kind == plan::WindowKind::share && first != nullptr && first->subject &&
      !request_.steps.empty()) {
    request_.steps.front().joints.add(be);
    request_.outputs.clear();
  }
  close_link(true);
  return !std::exchange(request_.window, window);
}

bool Assembler::read(const Tweak& tweak) {
  // "Which port took the most? Give its name and that total."
  const auto& judged_by = request_.ranking ? request_.ranking->measure : std::nullopt;
  const auto is_it = [&](const Output& output) {
    return std::holds_alternative<Term>(output.what) &&
           tweak.function == std::get<Term>(output.what).aggregate.function;
  };
  const bool is_said =
      (judged_by && tweak.function == judged_by->aggregate.function) || std::ranges::any_of(request_.outputs, is_it);
  if (is_said && is_joined_ && joints_.has(article, relative) && clause_[1].item == nullptr) return true;
  request_.tweak = tweak;
  return previous_ == nullptr && clause_[1].item == nullptr;
}

// "Sorted from high to low by fare" comes in parts.
bool Assembler::read(const Ordering& part) {
  in_marks_ = false;
  const bool is_cut_short = part.by_amount && clause_[1].item != nullptr &&
                            clause_[1].item->begin == clause_->item->end && as<Ordering>(clause_ + 1) == nullptr &&
                            as<Ranking>(clause_ + 1) == nullptr;
  if (is_cut_short || (link_ && link_->link->negated)) return false;
  close_link();
  if (main_) request_.anchors.back() = anchor_of(*main_);
  const auto has_key = [](const Ordering& ordering) { return ordering.measure || ordering.group; };
  Ordering* last = as<Ordering>(previous_) != nullptr ? &request_.order.back() : nullptr;
  const bool completes = last != nullptr && (!has_key(*last) || !has_key(part) ||
                                             (last->measure == part.measure && last->group == part.group));
  if (request_.order.size() == 1 && request_.order[0] == Ordering{}) request_.order.clear(), last = nullptr;
  if (!completes || last == nullptr) return request_.order.push_back(part), true;
  last->by_text |= part.by_text;
  last->by_amount |= part.by_amount;
  return take(last->measure, part.measure) && take(last->group, part.group) && take(last->direction, part.direction);
}

}  // namespace crossfoot::language
