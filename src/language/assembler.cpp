#include "language/assembler.h"

#include <algorithm>
#include <utility>

namespace crossfoot::language {
namespace {

using enum Joint;

}  // namespace

std::optional<Request> Assembler::assemble(const Cover& cover) && {
  for (const Clause& clause : cover) {
    if (!enter(clause)) return std::nullopt;
    if (clause.item != nullptr && !std::visit([&](const auto& phrase) { return read(phrase); }, clause.item->phrase))
      return std::nullopt;
    previous_ = &clause;
  }
  close_link();
  return cover.size() > 1 && finish() ? std::optional(std::move(request_)) : std::nullopt;
}

bool Assembler::enter(const Clause& clause) {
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
                !(joints_.has(of) && (joints_.has(chart, spread, scatter, list, compare, idle))) &&
                !joints_.has(everything);
  // "The share of fares" and "the growth in fares" ask for fares.
  if (as<Window>(previous_) != nullptr || as<Comparison>(previous_) != nullptr) {
    leads_to_output_ = std::ranges::none_of(request_.outputs, is_figure);
    is_oblique_ &= !leads_to_output_;
  } else {
    leads_to_output_ = false;
  }
  const bool follows_verb = link_ && link_->link->kind == Link::Kind::verb;
  if (opens_ || is_joined_) close_link(), in_marks_ = false;
  const bool was_in_relative = in_relative_ && last_owner_ && !joints_.has(where);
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
  request_.anchors.push_back(noun_ ? anchor_of(*noun_) : nullptr);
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
  if (as<Link>(previous_) != nullptr && as<Link>(previous_)->attaches && (clause.item == nullptr || is_joined_) &&
      !joints_.has(each))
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
    if (is_bare && (as<Predicate>(&clause) != nullptr || joints_.has(of) ||
                    (previous_->item->end == clause.item->begin && previous_->item->end > previous_->item->begin + 1) ||
                    as<Noun>(&clause)->key.plural || as<Noun>(&clause)->key.subject))
      return false;
  }
  // Only a question word or a verb can leave a preposition at the end: "which port is it in?"
  const bool is_dangling = joints_.has(preposition) && !follows_verb && !request_.said.has(which, relative, be, does);
  if (clause.item == nullptr && request_.asks_whether && joints_.has(distinct)) return false;
  // In "... and who sailed it", a whole question has gone unread.
  const bool asks_again =
      joints_.has(conjunction) && !was_in_relative &&
      ((joints_.has(who) && as<Link>(&clause) != nullptr) || (joints_.has(where) && joints_.has(does)));
  request_.unsure |= joints_.has(which) && joints_.has(pronoun) && joints_.has(conjunction) &&
                     as<Noun>(&clause) != nullptr && request_.outputs.empty();
  if (asks_again) return false;
  // "Who was it built by?" asks for someone that the cover does not have.
  if (clause.item == nullptr && joints_.has(agent) && (clause_ - (request_.anchors.size() - 1))->joints.has(who))
    return false;
  if (clause.item == nullptr)
    return !is_dangling && !joints_.has(versus, where, conjunction) && (!joints_.has(agent) || follows_verb);
  const bool is_dated_verb = as<Predicate>(previous_) != nullptr && as<Predicate>(previous_)->verb_date != nullptr;
  return !joints_.has(agent) || follows_verb || is_dated_verb || as<Grouping>(&clause) != nullptr ||
         clause.item->leaves.front().kind == Leaf::Kind::value;
}

// A reference stands for what it refers to.
const catalog::Entity* Assembler::anchor_of(const Key& key) const {
  const catalog::Entity* rows = rows_of(key, model_);
  return rows != nullptr ? rows : entity_of(key, model_);
}

bool Assembler::finish() {
  const Joints said = request_.said;
  request_.unsure |= is_top_doubtful_ && !request_.ranking->measure;
  request_.unsure |= has_loose_name_ && !said.has(chart, scatter, versus);
  request_.unsure |= (needs_pronoun_ || (has_second_things_ && !last_owner_)) && !said.has(pronoun, theirs, each);
  const bool is_split = !request_.groups.empty() ||
                        std::ranges::any_of(request_.outputs, [](const Output& output) { return !is_figure(output); });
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

std::optional<Request> assemble(const Cover& cover, const catalog::Model& model, bool asks_whether) {
  return Assembler(model, asks_whether).assemble(cover);
}

}  // namespace crossfoot::language
