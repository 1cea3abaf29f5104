// Turns steps into a condition, and says outright where one is about related rows.
#include <algorithm>
#include <ranges>
#include <utility>

#include "catalog/routes.h"
#include "language/draft.h"
#include "language/relations.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using plan::Condition;
using enum Joint;

std::unexpected<Error> unclear_scope() {
  return fail(ErrorCode::unsupported,
              "It is unclear whether that is meant of any related row or of all of them. Say \"that have\" or \"that "
              "have no\".");
}

bool has_unnamed_period(const Condition& condition) {
  return plan::has_test(condition, [](const Condition& test) {
    return plan::tested_field(test) != nullptr && plan::tested_field(test)->id == plan::event_time_id;
  });
}

bool negates(const Predicate& predicate) {
  return predicate.verb_date == nullptr &&
         std::ranges::any_of(plan::conjuncts(predicate.condition), [](const Condition& part) {
           return std::holds_alternative<plan::Not>(part.node) || std::holds_alternative<plan::IsMissing>(part.node);
         });
}

// A balance or a change has a figure for each of "May and June", and none for both.
bool pools_periods(const Draft& draft, const Predicate& predicate) {
  return predicate.means_each &&
         plan::has_test(predicate.condition,
                        [](const Condition& test) { return std::holds_alternative<plan::InPeriod>(test.node); }) &&
         std::ranges::any_of(draft.terms(), &plan::Term::is_moved) &&
         std::ranges::none_of(draft.call.breakdowns, plan::is_by<plan::ByGrain>);
}

class StepBinder {
 public:
  explicit StepBinder(Draft& draft) : draft_(draft), model_(draft.model()), bases_(draft.entities()) {}

  Result<Condition> bind(std::span<const Step> steps) {
    for (const Step& given : steps) {
      step_ = TRY(spelt_out(draft_, given));
      entities_ = entities_named(step_, model_);
      // A verb is better read as a link or a status than as a date that nothing goes by.
      if (step_.predicate.verb_date != nullptr &&
          (!is_near(bases_) || (draft_.times.empty() && !step_.link.value_or(Link{}).negated)))
        ++draft_.attempt.fallbacks;
      TRY(step_.link && !step_.is_spent ? add_linked() : add_unlinked());
    }
    for (Relation& relation : relations_ | std::views::reverse) {
      const Condition related = TRY(bind_relation(draft_, relation));
      if (relation.within)
        relations_[*relation.within].nested.push_back(related);
      else
        own_ = plan::all_of(own_, related);
    }
    return denies_its_own_rows() ? misreading() : Result<Condition>(own_);
  }

 private:
  // No trip has a driver with no trips.
  [[nodiscard]] bool denies_its_own_rows() const {
    const auto parts = plan::conjuncts(own_);
    return std::ranges::any_of(parts, [&](const Condition& part) {
      const auto* negated = std::get_if<plan::Not>(&part.node);
      const auto* none = negated == nullptr ? nullptr : std::get_if<plan::HasRelated>(&negated->part->node);
      const auto has_some = [&](const Condition& other) {
        const auto* some = std::get_if<plan::HasRelated>(&other.node);
        return some != nullptr && some->owner == none->owner && some->rows == none->rows;
      };
      return none != nullptr && plan::is_always(*none->where) &&
             (bases_ == Strings{none->rows} || std::ranges::any_of(parts, has_some));
    });
  }

  [[nodiscard]] bool is_near(const Strings& from) const { return reaches_all(model_, from, entities_); }
  [[nodiscard]] bool is_empty() const { return plan::is_always(step_.predicate.condition) && !step_.subject; }
  [[nodiscard]] Relation* open() { return open_ ? &relations_[*open_] : nullptr; }

  // Whether the call only counts or lists the values of the key, so that a plain filter picks just those.
  [[nodiscard]] bool is_only_about(const plan::FieldRef& key) const {
    const bool lists_it =
        draft_.request.measures.empty() && !draft_.request.ranking && draft_.request.thresholds.empty();
    return lists_it || std::ranges::all_of(draft_.terms(), [&](const plan::Term& term) {
             return term.aggregate.function == plan::Function::count_distinct && term.aggregate.field == key;
           });
  }

  Result<> add_own(const Predicate& predicate) {
    if (predicate.verb_date != nullptr && predicate.verb_date->nulls == 0 && !draft_.model().is_live) return {};
    // "How many staff report to Ann" does not count Ann.
    const bool counts_rows = draft_.call.entity.empty() && !draft_.request.asks_whether &&
                             draft_.call.breakdowns.empty() && draft_.terms().size() == 1 &&
                             !draft_.terms()[0].aggregate.field && draft_.terms()[0].metric == nullptr;
    const plan::FieldRef* tested = plan::tested_field(predicate.condition);
    if (counts_rows && ((step_.link && step_.link->kind == Link::Kind::verb) || step_.joints.has(to)) &&
        predicate.form == Predicate::Form::bare && tested != nullptr &&
        std::ranges::contains(model_.entity(bases_.front()).label_fields, tested->id))
      return misreading();
    if (pools_periods(draft_, predicate))
      return fail(ErrorCode::not_allowed,
                  "This metric has a figure for each of those periods, and none for them together. Ask for it by "
                  "month, quarter or year.");
    const auto counts_values = [](const plan::Term& term) {
      return term.metric == nullptr && term.aggregate.function == plan::Function::count_distinct;
    };
    const bool counts_things = std::ranges::any_of(draft_.terms(), counts_values) ||
                               (step_.owner && step_.owner->subject && step_.owner->subject->key != nullptr);
    // "How many drivers in Oslo and Bergen" may mean in both.
    draft_.guess_if(counts_things && !step_.says_where &&
                    (predicate.means_each || predicate.is_exclusive || (negates(predicate) && !step_.joints.has(be))) &&
                    draft_.request.groups.empty());
    if ((step_.joints.has(Joint::both) || predicate.splits) && predicate.means_each) return misreading();
    const Condition condition = TRY(with_dates(draft_, predicate.condition, bases_, predicate.year_guessed));
    const bool is_spelt_out = step_.says_where && predicate.form != Predicate::Form::bare;
    if (!is_spelt_out && contradicts(own_, condition)) return misreading();
    own_ = plan::all_of(own_, condition);
    return {};
  }

  Result<> add_to(Relation& relation) {
    if (step_.predicate.is_exclusive || (negates(step_.predicate) && (relation.is_implicit || step_.says_where)))
      return unclear_scope();
    relation.entities.append_range(entities_);
    if (step_.link) relation.links.push_back(step_);
    relation.says_both |= step_.joints.has(Joint::both);
    if (!plan::is_always(step_.predicate.condition)) relation.tests.push_back(step_.predicate);
    return {};
  }

  Result<> start(Relation relation) {
    open_ = relations_.size();
    last_ = relation;
    return add_to(relations_.emplace_back(std::move(relation)));
  }

  // "Who sailed to Oslo but not to Bergen": a second relation like the last.
  Result<> start_sibling(bool negated) {
    Relation sibling = *last_;
    if (const auto* inner = std::get_if<plan::Not>(&step_.predicate.condition.node);
        inner != nullptr && step_.predicate.form == Predicate::Form::negated) {
      step_.predicate.condition = Condition(*inner->part);
      negated = true;
    }
    sibling.negated = negated;
    if (open() != nullptr && !open()->tests.empty())
      step_.predicate.condition = with_date_of(open()->tests.front().condition, step_.predicate.condition);
    entities_ = entities_named(step_, model_);
    if (sibling.is_implicit) return unclear_scope();
    if (open() != nullptr && step_.joints.has(but)) sibling.entities = open()->entities;
    return start(std::move(sibling));
  }

  Result<> add_linked() {
    const Link link = *step_.link;
    const bool is_joined = step_.joints.has(conjunction);
    if (link.kind == Link::Kind::none && is_joined && last_ && !is_empty() && (last_->key || !is_near({last_->owner})))
      return start_sibling(true);
    const catalog::Entity* rows = step_.owner ? rows_of(*step_.owner, model_) : nullptr;
    const catalog::Entity* holder = rows != nullptr ? rows : step_.owner ? entity_of(*step_.owner, model_) : nullptr;
    Relation relation{.owner = holder != nullptr ? holder->id : bases_.front(), .negated = link.negated};
    if (rows == nullptr && holder != nullptr)
      relation.key =
          step_.owner->subject ? plan::FieldRef{step_.owner->subject->key->id} : step_.owner->attribute->ref();
    const bool is_inside = open() != nullptr && !is_joined && rows != nullptr &&
                           (holder->id != open()->owner || open()->key) &&
                           std::ranges::contains(open()->entities, holder->id);
    if (is_inside && !link.negated) return add_to(*open());
    if (is_inside && is_empty()) return misreading();
    if (is_inside) relation.within = open_;

    const bool names_child = entities_.empty() && !evoked_children(step_, relation.owner, model_).empty();
    const bool is_beyond_owner = !is_near({relation.owner});
    // In "how many trips did drivers make in May", the trips are not related rows but the very rows.
    const bool is_of_bases =
        is_beyond_owner
            ? is_near(bases_)
            : std::ranges::any_of(evoked_children(step_, relation.owner, model_),
                                  [&](const std::string& child) { return reaches_all(model_, bases_, {child}); });
    // In "the pilots and their ports whose age is over 40", it may be the pilots' own.
    const bool may_skip_owner = is_beyond_owner && is_of_bases && link.attaches && !link.negated && !step_.subject &&
                                !draft_.call.entity.empty() && draft_.request.outputs.size() > 1;
    if ((is_beyond_owner || names_child) && (link.negated || step_.is_relative || !is_of_bases) &&
        (!may_skip_owner || draft_.either())) {
      if (relation.key && !link.negated && !step_.predicate.means_each && is_only_about(*relation.key)) {
        TRY(start({.owner = relation.owner}));
        return last_ = relation, Result<>();
      }
      return start(std::move(relation));
    }
    // "Drivers who drive" are not all drivers.
    const bool is_whole_question = draft_.request.steps.size() == 1 && draft_.request.groups.empty() &&
                                   draft_.call.breakdowns.size() < 2 && !draft_.request.ranking;
    const bool is_vacuous = link.kind == Link::Kind::verb && !step_.attribute && rows != nullptr &&
                            bases_ == Strings{relation.owner} && is_whole_question;
    if (is_empty() && link.needs_object && !step_.is_relative && !step_.joints.has(be, pronoun) &&
        !draft_.request.said.has(does) && step_.owner == std::nullopt)
      return misreading();
    if (is_empty())
      return link.negated || (is_vacuous && (step_.is_relative || link.needs_object || !link.evoked.empty()))
                 ? misreading()
                 : Result<>();
    if (relation.key && (link.kind != Link::Kind::none || link.is_never) && !is_beyond_owner) {
      last_ = relation;
      const bool picks_things =
          step_.is_relative && !is_only_about(*relation.key) && (link.kind == Link::Kind::verb || step_.owner->subject);
      if (link.negated || picks_things ||
          (step_.predicate.means_each && (link.kind == Link::Kind::verb || step_.joints.has(Joint::both))))
        return start(std::move(relation));
    }
    // Every row has its parent, and "vans that use vans" says nothing.
    if (plan::is_always(step_.predicate.condition)) return add_parent(link);
    if (is_inside) return open()->tests.push_back(negation(step_.predicate)), Result<>();
    open_.reset();
    is_after_negation_ = link.negated;
    return add_own(link.negated ? negation(step_.predicate) : step_.predicate);
  }

  // "Trips with no driver"; "trips not made by drivers who ..." negates what follows.
  Result<> add_parent(const Link& link) {
    open_.reset();
    if (!link.negated) return {};
    const std::string& key = step_.subject->key != nullptr ? step_.subject->key->id : step_.subject->entity->key;
    if (key.empty() || (step_.subject->key == nullptr && std::ranges::contains(bases_, step_.subject->entity->id)))
      return misreading();
    awaits_negated_ = own_;
    own_ = plan::all_of(own_, {plan::IsMissing{{key}}});
    return {};
  }

  Result<> add_unlinked() {
    if (is_empty()) return {};
    const bool is_period = has_unnamed_period(step_.predicate.condition) && entities_.empty();
    const bool is_joined = step_.joints.has(conjunction);
    const bool is_apart = is_joined || step_.joints.has(comma, end);
    if (const auto before = std::exchange(awaits_negated_, std::nullopt); before && !is_apart) {
      if (!is_near(bases_) || is_period) return misreading();
      own_ = *before;
      is_after_negation_ = true;
      return add_own(negation(step_.predicate));
    }
    // In "not in Oslo with red paint", the negation may or may not go on.
    if (std::exchange(is_after_negation_, false) && !is_period &&
        (!is_apart || step_.predicate.form == Predicate::Form::bare) && !step_.says_where)
      return misreading();
    if (last_ && is_joined && (last_->key || !is_near({last_->owner}) || is_period)) {
      const auto is_contradicted = [&](const Predicate& test) {
        return contradicts(test.condition, step_.predicate.condition);
      };
      const bool is_negated = step_.predicate.form == Predicate::Form::negated && (step_.joints.has(but) || last_->key);
      if (step_.subject || is_negated || (open() != nullptr && std::ranges::any_of(open()->tests, is_contradicted)))
        return start_sibling(last_->negated && !step_.joints.has(but));
    }
    if (open() != nullptr) {
      const bool is_owners = !is_period && !open()->key && is_near({open()->owner});
      // "The fares of drivers who sailed to Oslo in May": the fares, or the sailings?
      const bool could_be_own =
          is_near(bases_) && (is_period ? !std::ranges::contains(bases_, open()->owner) || open()->is_implicit : true);
      const bool is_awaited = open()->tests.empty() && !open()->is_implicit && !is_apart;
      const bool is_own = is_owners
                              ? is_near(bases_)
                              : could_be_own && !is_awaited &&
                                    (is_apart || (!(open()->key && is_only_about(*open()->key)) &&
                                                  !(open()->is_implicit && open()->tests.empty()) && !draft_.either()));
      if (!is_own) return add_to(*open());
    }
    if (is_near(bases_)) return add_own(step_.predicate);
    // "How many drivers in Oslo", where trips have the port: those with such a trip. Only where things are counted or
    // named.
    const auto is_count = [](const plan::Term& term) { return plan::is_count(term.aggregate.function); };
    const bool is_plain = !draft_.call.entity.empty() || std::ranges::all_of(draft_.terms(), is_count) || step_.subject;
    const catalog::Entity* rows = step_.owner ? rows_of(*step_.owner, model_) : nullptr;
    if (bases_.size() > 1 || !is_plain) return add_own(step_.predicate);
    // "Danish ships" and "ships that are over 40" are not those of such captains, unless the user agrees.
    const bool is_said_of_them = step_.is_modifier || !step_.joints.has(preposition, agent, does, where);
    const bool is_their_own = step_.subject && reaches_all(model_, {step_.subject->entity->id}, bases_);
    const bool has_fronted_verb = std::ranges::any_of(draft_.request.steps, [](const Step& step) {
      return step.link && plan::is_always(step.predicate.condition) && !step.subject;
    });
    const bool is_named_row = std::ranges::any_of(
        entities_, [&](const std::string& entity) { return picks_one_row({.steps = {step_}}, model_, entity); });
    const bool is_measured = draft_.call.entity.empty() && !std::ranges::all_of(draft_.terms(), is_count);
    const bool is_verbal = step_.predicate.verb_date != nullptr || step_.predicate.is_verbal;
    if (!is_their_own && !is_verbal &&
        (is_measured || (is_said_of_them && (step_.is_modifier || (!has_fronted_verb && !is_named_row))))) {
      draft_.guess_if(true);
      ++draft_.attempt.fallbacks;
    }
    return start({.owner = rows != nullptr && reaches_all(model_, bases_, {rows->id}) ? rows->id : bases_.front(),
                  .is_implicit = !is_verbal});
  }

  Draft& draft_;
  const catalog::Model& model_;
  Strings bases_;
  Step step_;
  Strings entities_;  // that the step names
  Condition own_;
  std::vector<Relation> relations_;
  std::optional<std::size_t> open_;
  std::optional<Relation> last_;  // as it started
  std::optional<Condition> awaits_negated_;
  bool is_after_negation_ = false;
};

// "Pilots who live in Oslo or have a licence". With any third condition, the reach of "or" is in doubt.
Result<Condition> bind_either(Draft& draft, std::span<const Step> steps) {
  plan::AnyOf any;
  for (const Step& step : steps) {
    const Condition side = TRY(bind_steps(draft, std::span(&step, 1)));
    // "Do not smoke or drink" means neither.
    draft.guess_if(any.parts.empty() &&
                   (step.link.value_or(Link{}).negated || step.predicate.form == Predicate::Form::negated));
    if (!plan::is_always(side)) any.parts.push_back(side);
  }
  const bool is_split_right = steps.back().joints.has(alternative) ||
                              std::holds_alternative<plan::InCall>(steps.back().predicate.condition.node);
  return any.parts.size() == 2 && is_split_right ? Result<Condition>({any}) : misreading();
}

}  // namespace

Result<Condition> bind_steps(Draft& draft, std::span<const Step> steps) { return StepBinder(draft).bind(steps); }

Result<> bind_filters(Draft& draft) {
  for (plan::Measure& measure : draft.call.measures) measure = TRY(with_dates(draft, measure));
  const std::vector<Step> steps = draft.request.steps;
  draft.call.where = plan::all_of(
      draft.call.where, TRY(draft.request.said.has(alternative) && !draft.shows_only_keys ? bind_either(draft, steps)
                                                                                          : bind_steps(draft, steps)));
  draft.call.where = plan::all_of(draft.call.where, TRY(bind_roles(draft)));
  review_time(draft);
  return {};
}

}  // namespace crossfoot::language
