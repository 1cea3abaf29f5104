// Nouns, measures and groups: which are asked for, and which are only mentioned.
#include <algorithm>
#include <utility>

#include "language/assembler.h"
#include "language/names.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using enum Joint;

bool is_extreme(const Measure::Term& term) {
  return term.metric == nullptr && !term.op &&
         (term.aggregate.function == plan::Function::min || term.aggregate.function == plan::Function::max);
}

}  // namespace

void Assembler::set_noun(const Key& key, bool is_group) {
  const bool says_whose = joints_.has(of) && main_ && noun_ && name_the_same(*main_, *noun_) && main_->attribute;
  if ((!main_ && !is_group) || (says_whose && key.subject)) main_ = key;
  noun_ = key;
  noun_is_group_ = is_group;
  noun_steps_.emplace_back(key, request_.steps.size());
}

// "The names and ages of the pilots" are the pilots' own.
void Assembler::anchor_outputs_at(const Key& key) {
  for (std::size_t at = run_begin_;
       at + 1 < request_.anchors.size() && last_output_ == previous_ && as<Ranking>(previous_) == nullptr; ++at)
    request_.anchors[at] = anchor_of(key);
}

bool Assembler::add_output(std::variant<Key, Term> what) {
  Output output{std::move(what), joints_};
  const bool follows_output = last_output_ == previous_ && previous_ != nullptr;
  if (!follows_output) run_begin_ = request_.anchors.size() - 1;
  if (!joints_.has(theirs) && !(opens_ && main_)) request_.anchors.back() = nullptr;
  const auto* grouping = as<Grouping>(previous_);
  if (grouping != nullptr && grouping->each && grouping->group.keys.back().subject &&
      clause_->item->begin <= previous_->item->end + 1 && !joints_.has(comma, opener, list, which) &&
      std::holds_alternative<Key>(output.what))
    request_.anchors.back() = grouping->group.keys.back().subject->entity;
  if (opens_ && main_) request_.anchors.back() = anchor_of(request_.judged.empty() ? *main_ : request_.judged.front());
  if (follows_output && !opens_ && !is_joined_ && !joints_.has(versus) && !make_compound(output)) return false;
  const auto is_same = [&](const Output& other) { return other.what == output.what; };
  if (is_figure(output) && std::ranges::any_of(request_.outputs, is_figure) &&
      std::ranges::none_of(request_.outputs, is_same)) {
    if (!opens_ && !is_joined_ && !joints_.has(versus, theirs) && !request_.said.has(scatter, axis)) return false;
    // In "fare by depot and tolls by port", or "Oslo fares and tolls", what is beside one may not be meant for the
    // other.
    has_late_figure_ |= is_narrowed_since_figure_ || is_split_since_figure_;
    needs_pronoun_ |= is_narrowed_since_figure_ && !joints_.has(theirs);
    request_.unsure |= has_bare_opening_;
  }
  const auto* before = as<Predicate>(previous_);
  has_bare_opening_ |= is_figure(output) && before != nullptr && before->form == Form::bare && !is_joined_ && !opens_ &&
                       !previous_->joints.has(preposition) &&
                       (previous_->item->leaves[0].field == nullptr ||
                        rows_of({.attribute = Attribute{previous_->item->leaves[0].field}}, model_) == nullptr);
  request_.outputs.push_back(std::move(output));
  last_output_ = clause_;
  return true;
}

// Two outputs with nothing between them: "driver fares" are those of drivers, and "fare depot" is a fragment.
bool Assembler::make_compound(const Output& second) {
  const Output first = request_.outputs.back();
  const auto* key = std::get_if<Key>(&first.what);
  if (key != nullptr && key->subject && !key->plural && !first.joints.has(which)) {
    request_.outputs.pop_back();
    request_.steps.push_back({.subject = key->subject});
    request_.anchors.back() = key->subject->entity;
    return true;
  }
  // "Port name" is not the port and something else's name.
  const auto* next = std::get_if<Key>(&second.what);
  if (key != nullptr && next != nullptr && next->attribute && next->attribute->field->name.ends_with("name") &&
      clause_->item->end == clause_->item->begin + 1)
    return false;
  request_.is_fragment = true;
  return !is_figure(first) || !is_figure(second) || request_.said.has(scatter, axis);
}

bool Assembler::is_asked_for(const Key& key) const {
  if (link_ || in_marks_ || is_oblique_ || is_relative_) return false;
  const bool follows_count = as<Measure>(previous_) != nullptr && as<Measure>(previous_)->terms.back().counted;
  if (key.subject && !opens_ && !is_joined_ && !request_.outputs.empty() &&
      (joints_.has(all, one, any) || follows_count || key.subject->is_by_value))
    return false;
  if (leads_to_output_ || (is_quantity(key) && since_does_ && std::ranges::none_of(request_.outputs, is_figure)))
    return true;
  if (request_.outputs.empty())
    return !since_does_ && !(joints_.has(does) && !request_.asks_whether && request_.said.has(opener));
  if (since_does_ && !is_joined_ && !joints_.has(chart)) return false;
  const bool follows_mention = !request_.steps.empty() && as<Noun>(previous_) != nullptr && last_output_ != previous_;
  // "The average age of pilots and drivers" shows no drivers.
  if (follows_mention && key.subject && !opens_ && std::holds_alternative<Term>(request_.outputs.back().what))
    return false;
  return opens_ || joints_.has(theirs, versus) || (is_joined_ && !in_relative_) ||
         (last_output_ == previous_ && !joints_.has(be));
}

bool Assembler::read_key(const Key& key) {
  // "The red vans and the old vans" are not the old red ones.
  const bool is_second_set = key.subject && main_ && main_->subject && main_->subject->entity == key.subject->entity &&
                             main_->subject->key == key.subject->key && main_->subject->via == key.subject->via;
  const bool is_after_and = joints_.has(conjunction) ||
                            (as<Predicate>(previous_) != nullptr && previous_->joints.has(conjunction) && !is_oblique_);
  if ((is_second_set || (key.subject && request_.outputs.empty() && !opens_ && as<Predicate>(previous_) != nullptr &&
                         joints_.has(conjunction))) &&
      is_after_and && !link_)
    return false;
  // "Pilots from which port ..." asks for the port.
  request_.unsure |= key.attribute && joints_.has(which) && !opens_ && !joints_.has(be, article, theirs) &&
                     !(clause_ - (request_.anchors.size() - 1))->joints.has(which, opener, list);
  // "Cars sold" are not cars and whether they are sold.
  if (key.attribute && key.attribute->field->role == catalog::Role::flag && previous_ != nullptr &&
      last_output_ == previous_ && !is_joined_ && !opens_ && !joints_.has(versus))
    return false;
  // "The names of pilots and drivers" may be two lists.
  has_second_things_ |= key.subject && key.plural && joints_.has(conjunction) && !link_ && !in_relative_ &&
                        as<Noun>(previous_) != nullptr && last_output_ != previous_;
  request_.unsure |=
      is_quantity(key) && since_does_ && key.attribute->field->name == "cost" &&
      std::ranges::any_of(model_.fields, [](const catalog::Field& field) { return field.name.ends_with("price"); });
  if (key.subject && key.subject->is_generic && last_output_ == previous_ && previous_ != nullptr &&
      previous_->item->end == clause_->item->begin)
    return false;
  if ((joints_.has(each) && !joints_.has(comma)) ||
      (joints_.has(all) && !joints_.has(preposition) && follows_verb_word()) ||
      (joints_.has(all) && link_ && (!joints_.has(preposition) || !key.subject || main_)))
    return false;
  const bool is_shown_with = link_ && link_->link->attaches && !link_->link->negated &&
                             (joints_.has(theirs) || (key.attribute && clause_[1].joints.has(axis)));
  if (is_shown_with) link_.reset(), is_joined_ = true;
  if (is_shown_with || is_asked_for(key)) {
    if (!add_output(key)) return false;
    if (key.subject && !is_plain(*key.subject))
      steps().push_back({.predicate = key.subject->scope, .owner = key, .is_modifier = true, .follows_judged = true});
    if (is_quantity(key)) candidate_ = {request_.outputs.size() - 1, {}, true};
    // "Which grades have ..." asks about each grade.
    if (is_quantity(key) && (main_ || !has_steps(*key.attribute->field) || !(key.plural || joints_.has(which))))
      return true;
    const std::size_t scope = key.subject && !is_plain(*key.subject) ? 1 : 0;
    if (!(main_ && (opens_ || joints_.has(theirs)))) set_noun(key), noun_steps_.back().second -= scope;
    return true;
  }
  if (key.subject) {
    if (is_joined_ && !in_relative_ && !link_ && !is_oblique_ && !request_.outputs.empty()) return false;
    if (is_oblique_ && !link_) anchor_outputs_at(key);
    request_.anchors.back() = key.subject->entity;
    add_step({.predicate = key.subject->scope, .subject = key.subject});
    if (!in_marks_) set_noun(key), --noun_steps_.back().second;
    return true;
  }
  if (link_ && key.attribute && !is_oblique_ && !key.grain) {
    // "Fares with tolls" may add the tolls.
    if (!link_->owner && is_quantity(key)) return false;
    add_step({.attribute = key.attribute});
  } else {
    // "Pilots who sailed on all weekdays".
    if (joints_.has(all) && last_owner_) return false;
    close_link();
    request_.asides.push_back(key);
    // Only "of all depots" or "for the depots" could ask for a figure for each.
    request_.asides.back().plural &= is_oblique_ || since_does_;
  }
  if (!is_quantity(key)) set_noun(key);
  return !in_marks_;
}

bool Assembler::read(const Noun& noun) {
  const auto& attribute = noun.key.attribute;
  has_loose_name_ |= attribute && attribute->is_loose;
  // "The average fare of the drivers" is one figure, though the word names a column.
  const catalog::Entity* things = attribute && noun.key.plural && !joints_.has(all, distinct, agent, to) &&
                                          !request_.said.has(chart, spread) && is_oblique_ && !link_ &&
                                          attribute->via.empty()
                                      ? rows_of(noun.key, model_)
                                      : nullptr;
  if (things != nullptr) return read_key({.subject = Subject{.entity = things, .plural = true}, .plural = true});
  if (!attribute || !attribute->is_verb || noun.key.grain || noun.key.part) return read_key(noun.key);
  // "How much did they spend".
  if (!attribute->field->is_measure() || (in_relative_ && !since_does_)) return false;
  close_link();
  if (std::ranges::any_of(request_.outputs, is_figure))
    return request_.asides.push_back({.attribute = attribute}), true;
  opens_ = true;
  const bool is_asked = request_.said.has(opener) || request_.asks_whether ||
                        (request_.said.has(which) && since_does_ && request_.outputs.empty());
  return is_asked && add_output(noun.key);
}

bool Assembler::read(const Measure& measure) {
  const Term& first = measure.terms.front();
  const bool is_judged_by = link_ || is_relative_;
  const bool may_be_shown = !is_judged_by || (link_ && link_->link->attaches && !is_extreme(first) &&
                                              (joints_.has(theirs) || first.metric == nullptr));
  // "The depot where the highest fare was paid" ranks depots.
  const bool is_said_of_noun =
      !opens_ && !is_joined_ && noun_ && !noun_is_group_ && joints_.has(be, preposition, agent);
  if ((is_extreme(first) && is_said_of_noun) || (link_ && link_->link->negated) || in_marks_) return false;
  const std::optional<Key> owner = link_ ? link_->owner : is_judged_by ? noun_ : std::nullopt;
  close_link(true);
  for (const Term& term : measure.terms) {
    if (is_judged_by) {
      request_.outputs.push_back({term, joints_});
    } else if (!add_output(term)) {
      return false;
    }
    is_joined_ = true;
  }
  candidate_ = {request_.outputs.size() - 1, owner, may_be_shown};
  has_unjudged_measure_ |= !may_be_shown;
  if (const auto grain = measure.terms.back().periodic) request_.groups.push_back({{.grain = grain}, true});
  if (const auto& counted = measure.terms.back().counted) {
    if (!(main_ && opens_)) set_noun(*counted);
  } else if (!is_judged_by) {
    noun_.reset();
  }
  return true;
}

bool Assembler::read(const Grouping& grouping) {
  const auto& last = grouping.group.keys.back().subject;
  const bool follows_verb = link_ && link_->link->kind == Link::Kind::verb;
  // "Sailed by Danish pilots" does not ask for each pilot.
  const catalog::Field* named = previous_ == nullptr ? nullptr : previous_->item->leaves.back().field;
  if (grouping.may_be_agent && last && named != nullptr && goes_on_about_noun() &&
      std::ranges::any_of(words_of(named->name), [](const std::string& word) { return word.ends_with("ed"); }))
    request_.unsure = true;
  if (grouping.may_be_agent && follows_verb && last && (!is_plain(*last) || last->plural || goes_on_about_noun()))
    return false;
  // "Pilots who sailed every ship" are not split by ship.
  const bool is_object =
      link_ || follows_verb_word() || (last_owner_ && std::ranges::none_of(request_.outputs, is_figure));
  if ((link_ && link_->link->negated) || (grouping.every && is_object) || in_marks_) return false;
  // An amount splits only a figure that is already asked for, and a unit only a highest or lowest one.
  const auto is_amount = [](const Key& key) { return is_quantity(key) && !has_steps(*key.attribute->field); };
  const auto* figure = request_.outputs.empty() ? nullptr : std::get_if<Term>(&request_.outputs.back().what);
  const bool is_count_next = as<Measure>(clause_ + 1) != nullptr;
  const bool may_split = figure == nullptr ? is_count_next
                                           : !figure->op && figure->metric == nullptr &&
                                                 (grouping.each || plan::is_count(figure->aggregate.function));
  if (std::ranges::any_of(grouping.group.keys, is_amount) && (!may_split || request_.ranking)) return false;
  if (request_.ranking && request_.ranking->is_ordinal && !grouping.each && !grouping.per) return false;
  if (grouping.is_unit &&
      (figure == nullptr || request_.ranking || request_.outputs.size() > 1 ||
       (!is_extreme(*figure) && figure->outer != plan::Function::max && figure->outer != plan::Function::min)))
    return false;
  close_link(true);
  request_.anchors.back() = nullptr;
  if (last) anchor_outputs_at(grouping.group.keys.back());
  for (const Key& key : grouping.group.keys) {
    request_.groups.push_back(
        {key, grouping.per, grouping.each || request_.ranking, false, grouping.across, grouping.is_unit});
    if (key.subject && !is_plain(*key.subject)) request_.steps.push_back({.predicate = key.subject->scope});
  }
  request_.unsure |= grouping.unsure;
  if (grouping.is_colour) request_.said.add(axis);
  is_split_since_figure_ |= std::ranges::any_of(request_.outputs, is_figure);
  if (entity_of(grouping.group.keys.back(), model_) != nullptr || !noun_) set_noun(grouping.group.keys.back(), true);
  return !has_late_figure_ || std::ranges::count_if(request_.groups, [&](const Split& one) {
                                return name_the_same(one.key, grouping.group.keys.back());
                              }) > 1;
}

// "Ordered" may be a verb, though this cover takes it for a sorting.
bool Assembler::follows_verb_word() const {
  const auto* ordering = as<Ordering>(previous_);
  return previous_ != nullptr && (previous_->item->leaves.back().kind == Leaf::Kind::verb ||
                                  (ordering != nullptr && *ordering == Ordering{} && main_));
}

bool Assembler::goes_on_about_noun() const {
  const auto* next = as<Predicate>(clause_ + 1);
  return as<Link>(clause_ + 1) != nullptr ||
         (next != nullptr && !std::holds_alternative<plan::InPeriod>(next->condition.node));
}

}  // namespace crossfoot::language
