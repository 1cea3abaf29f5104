// Reads a cover from left to right, and settles by word order what each clause is said of.
#include <algorithm>
#include <utility>

#include "language/request.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using Form = Predicate::Form;
using Term = Measure::Term;
using enum Joint;

constexpr std::int64_t oldest_age = 100;

template <class T>
const T* as(const Clause* clause) {
  return clause == nullptr || clause->item == nullptr ? nullptr : std::get_if<T>(&clause->item->phrase);
}

template <class T>
bool take(std::optional<T>& into, const std::optional<T>& from) {
  const bool agrees = !into || !from || into == from;
  if (from) into = from;
  return agrees;
}

bool is_extreme(const Term& term) {
  return term.metric == nullptr && !term.op &&
         (term.aggregate.function == plan::Function::min || term.aggregate.function == plan::Function::max);
}

bool is_figure(const Output& output) {
  const auto* key = std::get_if<Key>(&output.what);
  return key == nullptr || is_quantity(*key);
}

// Each `read` is false where the clause cannot stand.
class Assembler {
 public:
  Assembler(const catalog::Model& model, bool asks_whether) : model_(model) { request_.asks_whether = asks_whether; }

  std::optional<Request> assemble(const Cover& cover) && {
    for (const Clause& clause : cover) {
      if (!enter(clause)) return std::nullopt;
      if (clause.item != nullptr && !std::visit([&](const auto& phrase) { return read(phrase); }, clause.item->phrase))
        return std::nullopt;
      previous_ = &clause;
    }
    close_link();
    return cover.size() > 1 && finish() ? std::optional(std::move(request_)) : std::nullopt;
  }

 private:
  // A measure that a threshold may yet be found for: "depots whose total fare in May is over 100".
  struct Candidate {
    std::size_t output;
    std::optional<Key> owner;
    bool may_be_shown;
  };

  bool enter(const Clause& clause) {
    clause_ = &clause;
    joints_ = clause.joints;
    // "Each of the top 5" splits nothing further.
    if (const auto* ranking = as<Ranking>(&clause);
        ranking != nullptr && ranking->count && ranking->ranked && joints_.has(each))
      joints_.remove(each), request_.is_of_each_ranked = true;
    request_.said.add(joints_);
    const bool is_first = previous_ == nullptr;
    if (joints_.has(most_of) && !(request_.asks_whether && as<Noun>(&clause) != nullptr && request_.outputs.empty()))
      return false;
    // Elsewhere, "or" is inside a phrase.
    const bool opens_verb_phrase =
        as<Link>(&clause) != nullptr ||
        (joints_.has(be) && as<Predicate>(&clause) != nullptr && as<Having>(previous_) != nullptr);
    if (joints_.has(alternative) &&
        (!opens_verb_phrase || link_ || in_marks_ || !last_owner_.or_else([&] { return main_; })))
      return false;
    is_joined_ = joints_.has(conjunction, comma);
    const bool asks_which = joints_.has(which) && (request_.outputs.empty() || joints_.has(conjunction, end) ||
                                                   (joints_.has(comma) && as<Noun>(&clause) != nullptr));
    opens_ = is_first || asks_which || joints_.has(opener, list, end, chart);
    is_relative_ = !opens_ && joints_.has(relative, where, which);
    is_oblique_ = joints_.has(preposition, agent) &&
                  !(joints_.has(of) && (joints_.has(chart, spread, scatter, list, compare, idle)));
    // "The share of fares" and "the growth in fares" ask for fares.
    if (as<Window>(previous_) != nullptr || as<Comparison>(previous_) != nullptr) {
      leads_to_output_ = std::ranges::none_of(request_.outputs, is_figure);
      is_oblique_ &= !leads_to_output_;
    } else {
      leads_to_output_ = false;
    }
    const bool follows_verb = link_ && link_->link->kind == Link::Kind::verb;
    if (opens_ || is_joined_) close_link(), in_marks_ = false;
    if (opens_) in_relative_ = false, since_does_.reset();
    if (joints_.has(end)) says_where_ = false;
    in_relative_ |= is_relative_;
    says_where_ |= joints_.has(where) && !asks_which;
    const bool is_inverted = joints_.has(be) && last_output_ == previous_ && request_.said.has(which) &&
                             as<Predicate>(&clause) != nullptr && as<Link>(&clause + 1) != nullptr &&
                             !clause_[1].joints.has(conjunction, relative) &&
                             clause_[1].item->leaves[0].kind == Leaf::Kind::verb;
    if ((joints_.has(does) || is_inverted) && !is_relative_ && !(is_first && request_.asks_whether) &&
        as<Link>(&clause) == nullptr)
      since_does_ = request_.steps.size();
    request_.anchors.push_back(noun_ ? entity_of(*noun_, model_) : nullptr);
    const bool follows_only_figures = std::all_of(clause_ - (request_.anchors.size() - 1), clause_,
                                                  [](const Clause& one) { return as<Measure>(&one) != nullptr; });
    request_.refers_back |=
        (is_first && joints_.has(theirs, pronoun)) ||
        (follows_only_figures && !is_first && joints_.has(does, be, preposition) && joints_.has(pronoun, relative) &&
         (clause.item == nullptr || joints_.has(pronoun)) && !joints_.has(there));
    // "Who is the oldest pilot?" names them itself.
    const bool names_things =
        as<Noun>(&clause) != nullptr || (as<Ranking>(&clause) != nullptr && as<Ranking>(&clause)->ranked);
    if (!is_first && previous_->item->leaves[0].is_implied && as<Noun>(previous_) != nullptr && joints_.has(be) &&
        names_things)
      return false;
    // "With" needs something to be with.
    if (as<Link>(previous_) != nullptr && as<Link>(previous_)->attaches && (clause.item == nullptr || is_joined_))
      return false;
    // "Who made ...?" asks for a person, "where is ...?" for a place, and "... by" for something more.
    if (is_first && joints_.has(where) && !asks_which && (joints_.has(be, does) || as<Predicate>(&clause) == nullptr))
      return false;
    if (is_first && joints_.has(who) && !joints_.has(be)) return false;
    if (const auto* count = as<Measure>(previous_);
        count != nullptr && count->terms[0] == Term{} &&
        (joints_.has(distinct, idle) || (joints_.has(of) && as<Link>(&clause) != nullptr))) {
      return false;
    } else if (count != nullptr && count->terms[0] == Term{} && !is_joined_ && !opens_ &&
               (as<Noun>(&clause) != nullptr || as<Predicate>(&clause) != nullptr)) {
      // "Number of ports" and "how many vans" are no lone counts.
      const bool is_bare = !joints_.has(preposition, be, where, relative, versus, there) || joints_.has(of);
      if (is_bare && (as<Predicate>(&clause) != nullptr || joints_.has(of) || as<Noun>(&clause)->key.plural ||
                      as<Noun>(&clause)->key.subject))
        return false;
    }
    // Only a question word or a verb can leave a preposition at the end: "which port is it in?"
    const bool is_dangling = joints_.has(preposition) && !follows_verb && !request_.said.has(which, relative, be, does);
    // "Who was it built by?" asks for someone that the cover does not have.
    if (clause.item == nullptr && joints_.has(agent) && (clause_ - (request_.anchors.size() - 1))->joints.has(who))
      return false;
    if (clause.item == nullptr)
      return !is_dangling && !joints_.has(versus, where, conjunction) && (!joints_.has(agent) || follows_verb);
    const bool is_dated_verb = as<Predicate>(previous_) != nullptr && as<Predicate>(previous_)->verb_date != nullptr;
    return !joints_.has(agent) || follows_verb || is_dated_verb || as<Grouping>(&clause) != nullptr ||
           clause.item->leaves.front().kind == Leaf::Kind::value;
  }

  std::vector<Step>& steps() { return in_marks_ ? request_.steps.back().marks : request_.steps; }

  void add_step(Step step) {
    if (link_) {
      step.link = link_->link, step.owner = link_->owner, step.is_relative = link_->is_relative;
      step.joints = link_->joints;
    } else {
      step.owner = noun_is_group_ ? std::nullopt : noun_;
      step.is_relative = is_relative_;
    }
    step.joints.add(joints_);
    step.says_where = says_where_;
    step.follows_judged = true;
    link_.reset();
    steps().push_back(std::move(step));
  }

  void close_link(bool is_spent = false) {
    if (!link_) return;
    link_->is_spent = is_spent;
    link_->follows_judged = true;
    // In "which ships did Ann never sail", the link comes after its object.
    const bool is_fronted =
        !is_spent && since_does_ && *since_does_ < steps().size() && !steps()[*since_does_].link && !in_marks_;
    if (is_fronted) {
      Step& first = steps()[*since_does_];
      first.link = link_->link, first.owner = main_;
    } else {
      steps().push_back(*link_);
    }
    link_.reset();
  }

  void set_noun(const Key& key, bool is_group = false) {
    const bool says_whose = joints_.has(of) && main_ && noun_ && name_the_same(*main_, *noun_) && main_->attribute;
    if ((!main_ && !is_group) || (says_whose && key.subject)) main_ = key;
    noun_ = key;
    noun_is_group_ = is_group;
    noun_steps_.emplace_back(key, request_.steps.size());
  }

  // "The names and ages of the pilots" are the pilots' own.
  void anchor_outputs_at(const Key& key) {
    for (std::size_t at = run_begin_;
         at + 1 < request_.anchors.size() && last_output_ == previous_ && as<Ranking>(previous_) == nullptr; ++at)
      request_.anchors[at] = entity_of(key, model_);
  }

  bool add_output(std::variant<Key, Term> what) {
    Output output{std::move(what), joints_};
    const bool follows_output = last_output_ == previous_ && previous_ != nullptr;
    if (!follows_output) run_begin_ = request_.anchors.size() - 1;
    if (!joints_.has(theirs) && !(opens_ && main_)) request_.anchors.back() = nullptr;
    const auto* grouping = as<Grouping>(previous_);
    if (grouping != nullptr && grouping->each && grouping->group.keys.back().subject &&
        clause_->item->begin <= previous_->item->end + 1 && !joints_.has(comma, opener, list, which) &&
        std::holds_alternative<Key>(output.what))
      request_.anchors.back() = grouping->group.keys.back().subject->entity;
    if (opens_ && main_)
      request_.anchors.back() = entity_of(request_.judged.empty() ? *main_ : request_.judged.front(), model_);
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
    has_bare_opening_ |= is_figure(output) && before != nullptr && before->form == Form::bare && !is_joined_ &&
                         !opens_ && !previous_->joints.has(preposition) &&
                         (previous_->item->leaves[0].field == nullptr ||
                          rows_of({.attribute = Attribute{previous_->item->leaves[0].field}}, model_) == nullptr);
    request_.outputs.push_back(std::move(output));
    last_output_ = clause_;
    return true;
  }

  // Two outputs with nothing between them: "driver fares" are those of drivers, and "fare depot" is a fragment.
  bool make_compound(const Output& second) {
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

  [[nodiscard]] bool is_asked_for(const Key& key) const {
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

  bool read_key(const Key& key) {
    // "The red vans and the old vans" are not the old red ones.
    const bool is_second_set = key.subject && main_ && main_->subject &&
                               main_->subject->entity == key.subject->entity &&
                               main_->subject->key == key.subject->key && main_->subject->via == key.subject->via;
    const bool is_after_and = joints_.has(conjunction) || (as<Predicate>(previous_) != nullptr &&
                                                           previous_->joints.has(conjunction) && !is_oblique_);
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
        (joints_.has(all) && link_ && (!joints_.has(preposition) || !key.subject || main_)))
      return false;
    const bool is_shown_with = link_ && link_->link->attaches && !link_->link->negated && joints_.has(theirs);
    if (is_shown_with) link_.reset();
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

  bool read(const Noun& noun) {
    const auto& attribute = noun.key.attribute;
    has_loose_name_ |= attribute && attribute->is_loose;
    // "The average fare of the drivers" is one figure, though the word names a column.
    const catalog::Entity* things = attribute && noun.key.plural && joints_.has(of) && !joints_.has(all, distinct) &&
                                            is_oblique_ && !link_ && attribute->via.empty()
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

  bool read(const Measure& measure) {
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

  bool read(const Predicate& predicate) {
    const auto* before = as<Predicate>(previous_);
    const bool is_bare =
        predicate.form == Form::bare && !joints_.has(preposition, be, relative, where, which, end, opener);
    const bool is_period = std::holds_alternative<plan::InPeriod>(predicate.condition.node);
    // In "by port and insured", the flag is a second group; in "excluding Oslo red", the negation may or may not reach
    // "red".
    const bool is_flag =
        clause_->item->leaves.back().kind == Leaf::Kind::name && clause_->item->leaves.front().kind == Leaf::Kind::name;
    if (is_bare && is_joined_ && is_flag && (as<Grouping>(previous_) != nullptr || last_output_ == previous_))
      return false;
    if (is_bare && before != nullptr && before->form == Form::negated && (is_joined_ || !is_period) &&
        !joints_.has(but))
      return false;
    if (predicate.form == Form::negated && link_ && link_->link->negated) return false;
    if (before != nullptr && before->is_exception && predicate.form == Form::negated && !predicate.is_exception)
      return false;
    if ((predicate.needs_link && !link_) || (is_period && joints_.has(to, agent)) || (joints_.has(all) && link_) ||
        joints_.has(each, versus))
      return false;
    if (joints_.has(conjunction) && !link_ && !in_relative_ && main_ && main_->subject &&
        clause_->item->leaves[0].entity == main_->subject->entity)
      return false;
    // A first name and a last name are one phrase, or are not one person's.
    const auto names_person = [](const Leaf& leaf) {
      return leaf.kind == Leaf::Kind::value && leaf.field->personal == catalog::Personal::name;
    };
    if (before != nullptr && previous_->item->end == clause_->item->begin &&
        names_person(previous_->item->leaves.back()) && names_person(clause_->item->leaves.front()))
      return false;
    // "What is the name of Ann's ..." asks for a name.
    const auto& leaves = clause_->item->leaves;
    if (previous_ == nullptr && joints_.has(which, opener, list) && !joints_.has(preposition, where) &&
        leaves.size() == 3 && leaves[0].kind == Leaf::Kind::name && leaves[2].kind == Leaf::Kind::value)
      return false;
    // What is said of "a mentor" is not said of those who have one.
    const bool follows_reference = !request_.steps.empty() && request_.steps.back().attribute &&
                                   request_.steps.back().attribute->field->role == catalog::Role::identifier;
    if (follows_reference && !joints_.has(conjunction) && !is_period) return false;
    // In "have not sailed", the "not" belongs to the link; a benchmark is set by things, not by a time.
    if (predicate.form == Form::negated && link_ && link_->link->kind == Link::Kind::has && !link_->link->attaches &&
        clause_->item->leaves[0].kind == Leaf::Kind::function_word)
      return false;
    if (in_marks_ && steps().empty() && !request_.steps.back().benchmark->function &&
        clause_->item->leaves.back().kind < Leaf::Kind::name && clause_->item->leaves.front().kind < Leaf::Kind::name)
      return false;
    is_narrowed_since_figure_ |= std::ranges::any_of(request_.outputs, is_figure) && !in_marks_;
    if (link_ && link_->owner) request_.anchors.back() = entity_of(*link_->owner, model_);
    if (!link_ && joints_.has(of) && leaves[0].entity != nullptr)
      anchor_outputs_at({.subject = Subject{leaves[0].entity}});
    add_step({.predicate = predicate});
    return !has_late_figure_;
  }

  bool read(const Link& link) {
    // The "has" of "has any ship sunk?" links nothing.
    if (request_.asks_whether && previous_ == nullptr && clause_->item->begin == 0 && link.kind == Link::Kind::has)
      return true;
    if (link.kind == Link::Kind::none && as<Predicate>(previous_) != nullptr && as<Predicate>(previous_)->is_exception)
      return false;
    // After "the" or "from", it is a noun that the data does not have.
    const bool is_noun = joints_.has(article, theirs, agent) || (joints_.has(preposition) && !joints_.has(to) &&
                                                                 (!link_ || link.needs_object || !link.evoked.empty()));
    if (link.kind == Link::Kind::verb &&
        (is_noun || (link.needs_object && !noun_ && !link_ && !since_does_ && request_.steps.empty())))
      return false;
    if (link_) {
      Link& whole = *link_->link;
      if (whole.negated && link.negated) return false;
      whole = {std::max(whole.kind, link.kind),
               whole.negated || link.negated,
               whole.attaches,
               whole.evoked,
               whole.hinted,
               whole.needs_object || link.needs_object};
      whole.hinted.append_range(link.hinted);
      whole.evoked.append_range(link.evoked);
      link_->joints.add(joints_);
      return true;
    }
    const bool is_participle = link.kind == Link::Kind::verb && !joints_.has(be, does, pronoun) && !since_does_;
    const bool is_beside_noun = is_relative_ || link.attaches || is_participle || (in_relative_ && !is_joined_);
    const bool goes_on = joints_.has(conjunction) && last_owner_;
    std::optional<Key> owner = goes_on ? last_owner_ : is_beside_noun || !main_ ? noun_ : main_;
    const bool is_said_of_group = noun_is_group_ && owner == noun_ && !is_relative_;
    link_owner_ = owner;
    if (is_said_of_group) owner.reset();
    // In "pilots whose ships have the most trips", it is the pilots that are judged.
    const Step* before = request_.steps.empty() || as<Noun>(previous_) == nullptr ? nullptr : &request_.steps.back();
    const bool is_theirs = before != nullptr && before->link && before->link->is_whose && before->subject &&
                           before->subject->plural && !is_joined_ && !is_relative_;
    if (is_theirs && (as<Ranking>(clause_ + 1) != nullptr || as<Having>(clause_ + 1) != nullptr)) {
      request_.unsure |= as<Having>(clause_ + 1) != nullptr;
      request_.steps.back().is_spent = true;
      owner = link_owner_ = before->owner;
    }
    link_ = Step{.link = link,
                 .owner = owner,
                 .joints = joints_,
                 .says_where = says_where_,
                 .is_relative = is_relative_ || link.attaches || (goes_on && in_relative_)};
    last_owner_ = owner;
    in_relative_ |= link.kind != Link::Kind::none;
    // "Used vans" are not all vans.
    return link.kind != Link::Kind::verb || !request_.outputs.empty() || noun_ || !request_.steps.empty() ||
           request_.ranking;
  }

  bool read(const Grouping& grouping) {
    const auto& last = grouping.group.keys.back().subject;
    const bool follows_verb = link_ && link_->link->kind == Link::Kind::verb;
    // "Sailed by Danish pilots" does not ask for each pilot.
    if (grouping.may_be_agent && follows_verb && last && (!is_plain(*last) || last->plural || goes_on_about_noun()))
      return false;
    // "Pilots who sailed every ship" are not split by ship.
    const bool is_object = link_ || (previous_ != nullptr && previous_->item->leaves.back().kind == Leaf::Kind::verb) ||
                           (last_owner_ && std::ranges::none_of(request_.outputs, is_figure));
    if ((link_ && link_->link->negated) || (grouping.every && is_object) || in_marks_) return false;
    // An amount splits only a figure that is already asked for, and a unit only a highest or lowest one.
    const auto is_amount = [](const Key& key) { return is_quantity(key) && !has_steps(*key.attribute->field); };
    const auto* figure = request_.outputs.empty() ? nullptr : std::get_if<Term>(&request_.outputs.back().what);
    const bool is_count_next = as<Measure>(clause_ + 1) != nullptr;
    if (std::ranges::any_of(grouping.group.keys, is_amount) &&
        ((figure == nullptr && !is_count_next) || request_.ranking))
      return false;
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

  [[nodiscard]] bool goes_on_about_noun() const {
    const auto* next = as<Predicate>(clause_ + 1);
    return as<Link>(clause_ + 1) != nullptr ||
           (next != nullptr && !std::holds_alternative<plan::InPeriod>(next->condition.node));
  }

  bool judge(const std::vector<Key>& keys) {
    if (!request_.judged.empty()) return name_the_same(request_.judged.back(), keys.back());
    request_.judged = keys;
    const auto named =
        std::ranges::find_if(noun_steps_, [&](const auto& noun) { return name_the_same(noun.first, keys.front()); });
    for (std::size_t at = 0; named != noun_steps_.end() && at < named->second; ++at)
      request_.steps[at].follows_judged = false;
    return true;
  }

  // What a ranking or a threshold that comes now is said of.
  [[nodiscard]] std::optional<Key> thing_to_judge() const {
    if (link_) return link_owner_;
    if (is_joined_ && !request_.judged.empty()) return request_.judged.back();
    if (joints_.has(conjunction) && !opens_ && in_relative_ && last_owner_ && !request_.steps.empty())
      return last_owner_;
    if (opens_ || is_joined_) return std::nullopt;
    return is_relative_ || !main_                                  ? noun_
           : !request_.steps.empty() && request_.steps.back().link ? last_owner_
           : in_relative_                                          ? noun_
                                                                   : main_;
  }

  bool judge_by(const Term& term) {
    const std::optional<Key> thing = thing_to_judge();
    if ((link_ && link_->link->negated) || in_marks_ || !thing || !judge({*thing})) return false;
    request_.anchors.back() = entity_of(*thing, model_);
    // In "who sailed to Oslo most often", the sailings to Oslo are what is counted.
    if (term == Term{} && !link_ && !request_.steps.empty() && !request_.steps.back().link.value_or(Link{}).negated)
      request_.steps.back().is_spent = true;
    close_link(true);
    if (term.counted) set_noun(*term.counted);
    return true;
  }

  bool read(const Ranking& part) {
    Ranking& whole = request_.ranking ? *request_.ranking : request_.ranking.emplace();
    if (!take(whole.measure, part.measure) || !take(whole.direction, part.direction) ||
        !take(whole.count, part.count) || (whole.ranked && part.ranked))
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
      request_.anchors.back() = entity_of(part.ranked->keys.back(), model_);
      return judge(part.ranked->keys);
    }
    if (!part.measure || !part.direction) {
      if (!request_.judged.empty()) request_.anchors.back() = entity_of(request_.judged.back(), model_);
      return !link_ || (link_->link->kind == Link::Kind::has && !link_->link->negated);
    }
    const bool is_of_group = noun_is_group_ && !link_ && !is_relative_ && !main_;
    if ((part.needs_link && !link_) ||
        (as<Noun>(clause_ + 1) != nullptr && clause_->item->leaves.back().kind == Leaf::Kind::function_word &&
         !clause_[1].joints.has(preposition, conjunction, comma, end, be, does)))
      return false;
    // In "the most viewed ships" and "the highest total fare", the ranking is only the start of a phrase.
    const bool is_bare_most = clause_->item->leaves.size() == 1 && *part.measure == Term{};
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
  [[nodiscard]] std::optional<Predicate> as_age(const Bounds& bounds) const {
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

  bool read(const Having& having) {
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

  bool read(const Benchmark& benchmark) {
    if (in_marks_) return false;
    add_step({.benchmark = benchmark});
    return in_marks_ = true;
  }

  bool read(const Comparison& part) {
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

  bool read(const Window& window) {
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

  bool read(const Tweak& tweak) {
    // "Which port took the most? Give its name and that total."
    const auto& judged_by = request_.ranking ? request_.ranking->measure : std::nullopt;
    if (judged_by && tweak.function == judged_by->aggregate.function && is_joined_ && clause_[1].item == nullptr)
      return true;
    request_.tweak = tweak;
    return previous_ == nullptr && clause_[1].item == nullptr;
  }

  // "Sorted from high to low by fare" comes in parts.
  bool read(const Ordering& part) {
    in_marks_ = false;
    if (link_ && link_->link->negated) return false;
    close_link();
    if (main_) request_.anchors.back() = entity_of(*main_, model_);
    const auto has_key = [](const Ordering& ordering) { return ordering.measure || ordering.group; };
    Ordering* last = as<Ordering>(previous_) != nullptr ? &request_.order.back() : nullptr;
    const bool completes = last != nullptr && (!has_key(*last) || !has_key(part) ||
                                               (last->measure == part.measure && last->group == part.group));
    if (request_.order.size() == 1 && request_.order[0] == Ordering{}) request_.order.clear(), last = nullptr;
    if (!completes || last == nullptr) return request_.order.push_back(part), true;
    last->by_text |= part.by_text;
    return take(last->measure, part.measure) && take(last->group, part.group) && take(last->direction, part.direction);
  }

  template <class NoClause>
  bool read(const NoClause& /*phrase*/) {
    throw std::logic_error("a cover holds only clauses");
  }

  bool finish() {
    const Joints said = request_.said;
    request_.unsure |= is_top_doubtful_ && !request_.ranking->measure;
    request_.unsure |= has_loose_name_ && !said.has(chart, scatter, versus);
    request_.unsure |= (needs_pronoun_ || (has_second_things_ && !last_owner_)) && !said.has(pronoun, theirs, each);
    const bool is_split = !request_.groups.empty() || std::ranges::any_of(request_.outputs, [](const Output& output) {
      return !is_figure(output);
    });
    if (has_unjudged_measure_ || (said.has(each) && !is_split) ||
        (said.has(versus) && request_.outputs.size() + request_.groups.size() < 2))
      return false;
    if (request_.window && request_.comparison == Comparison{.op = plan::Operator::change, .is_course = true})
      request_.comparison.reset();
    // "The highest share of ...".
    if (const auto extreme = request_.comparison.value_or(Comparison{}).extreme;
        extreme && request_.window && request_.window->kind == plan::WindowKind::share &&
        request_.comparison == Comparison{.is_course = true, .extreme = extreme}) {
      request_.window->extreme = extreme;
      request_.comparison.reset();
    }
    return !request_.comparison || !request_.comparison->is_course ||
           (said.has(compare) && (request_.comparison->base || request_.comparison->lag));
  }

  const catalog::Model& model_;
  Request request_;

  const Clause* clause_ = nullptr;
  const Clause* previous_ = nullptr;
  Joints joints_;
  bool opens_ = false;  // a question, or a second one
  bool is_joined_ = false;
  bool is_relative_ = false;
  bool is_oblique_ = false;

  std::optional<Key> main_;  // what the sentence is about
  std::optional<Key> noun_;  // the nearest
  bool noun_is_group_ = false;
  std::vector<std::pair<Key, std::size_t>> noun_steps_;  // each noun, with the number of steps before it
  std::optional<Step> link_;                             // that awaits its object
  std::optional<Key> link_owner_;
  std::optional<Key> last_owner_;
  std::optional<std::size_t> since_does_;  // the first step after "does" in "how many trips does ..."
  bool in_relative_ = false;
  bool in_marks_ = false;
  bool says_where_ = false;

  const Clause* last_output_ = nullptr;
  std::size_t run_begin_ = 0;  // the first of the last outputs that stand together
  std::optional<Candidate> candidate_;
  bool leads_to_output_ = false;
  bool has_unjudged_measure_ = false;
  bool has_bare_opening_ = false;
  bool is_narrowed_since_figure_ = false;
  bool is_split_since_figure_ = false;
  bool has_late_figure_ = false;
  bool needs_pronoun_ = false;
  bool has_second_things_ = false;
  bool has_loose_name_ = false;
  bool is_top_doubtful_ = false;
};

}  // namespace

std::optional<Request> assemble(const Cover& cover, const catalog::Model& model, bool asks_whether) {
  return Assembler(model, asks_whether).assemble(cover);
}

}  // namespace crossfoot::language
