#include "language/readings.h"

#include <algorithm>
#include <ranges>

#include "catalog/routes.h"
#include "language/draft.h"
#include "language/follow_up.h"
#include "language/preferences.h"
#include "language/references.h"
#include "plan/normal_form.h"
#include "plan/validator.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

constexpr std::size_t max_readings = 4000;

void split_by_currency(Draft& draft, const std::string& currency) {
  auto& breakdowns = draft.call.breakdowns;
  const plan::Breakdown split{{currency}};
  if (!std::ranges::contains(breakdowns, split)) breakdowns.push_back(split);
  const std::int64_t position = std::ranges::find(breakdowns, split) - breakdowns.begin();
  if (draft.call.top) draft.call.top->per.push_back(position);
  for (plan::Measure& measure : draft.call.measures) {
    if (plan::is_window<plan::WindowKind::share>(measure))
      std::get<plan::Windowed>(measure.node).per.push_back(position);
  }
  draft.assume("amounts in different currencies are kept apart");
}

Result<plan::Plan> checked(Draft& draft) {
  plan::Plan plan{draft.attempt.earlier};
  plan.calls.push_back(draft.call);
  plan.calls.back().id = "last";
  plan.calls.back().shape = plan::shape_of(draft.call);
  return plan::check(plan, draft.model(), draft.policy());
}

// The validator knows where currencies would be mixed; that is settled here and tried again.
Result<plan::Plan> bind_request(Draft& draft, const Occasion& occasion) {
  if (occasion.previous == nullptr && (draft.request.refers_back || draft.request.tweak))
    return fail(ErrorCode::unknown_id, "That goes on from another question, and Crossfoot has none that it fits.");
  TRY(occasion.previous != nullptr ? bind_follow_up(draft, *occasion.previous) : bind_call(draft));
  TRY(review_stocks(draft, occasion.previous));
  for (plan::Call& call : draft.attempt.earlier) settle_routes(draft, call);
  settle_routes(draft, draft.call);
  auto plan = checked(draft);
  if (plan || plan.error().code != ErrorCode::mixed_currencies || draft.request.asks_whether) return plan;
  split_by_currency(draft, plan.error().subject);
  return checked(draft);
}

// A verb with a meaning, or a noun that only repeats, must have left its mark on the plan.
bool accounts_for_words(const Cover& cover, const Attempt& attempt, const std::set<std::string>& used) {
  const auto is_used = [&](const std::string& id) { return used.contains(id); };
  // In "what does the tallest player play", the verb only repeats a noun.
  const auto is_meant = [&](const std::string& id) {
    return is_used(id) || std::ranges::any_of(cover, [&](const Clause& clause) {
             const auto* ranking = clause.item == nullptr ? nullptr : std::get_if<Ranking>(&clause.item->phrase);
             const auto named =
                 ranking != nullptr && ranking->ranked ? ranking->ranked->keys[0].attribute : std::nullopt;
             return named && named->field->id == id;
           });
  };
  const auto is_accounted = [&](const Clause& clause) {
    const auto* link = clause.item == nullptr ? nullptr : std::get_if<Link>(&clause.item->phrase);
    return link == nullptr ||
           std::ranges::all_of(link->evoked, [&](const Strings& ids) { return std::ranges::any_of(ids, is_meant); });
  };
  return std::ranges::all_of(cover, is_accounted) && std::ranges::all_of(attempt.echoes, [&](const Key& key) {
           return key.attribute && !key.grain && !key.binned && is_used(key.attribute->field->id);
         });
}

void measure_distances(Reading& reading, const Request& request, const Draft& draft) {
  const catalog::Model& model = draft.model();
  const bool is_measured = !draft.request.measures.empty() && !draft.call.measures.empty();
  for (std::size_t at = 0; at + 1 < reading.cover->size(); ++at) {
    const Item& item = *(*reading.cover)[at].item;
    const bool is_measure = std::holds_alternative<Measure>(item.phrase) || std::holds_alternative<Noun>(item.phrase);
    const catalog::Entity* anchor = request.anchors[at];
    if (anchor == nullptr && is_measured && !is_measure) anchor = &model.entity(draft.entities().front());
    const catalog::Entity* owner = nullptr;
    for (const Leaf& leaf : item.leaves) {
      const catalog::Entity* from = owner != nullptr && leaf.kind == Leaf::Kind::name ? owner : anchor;
      const auto ways = leaf.field == nullptr || from == nullptr ? std::vector<catalog::Route>()
                                                                 : catalog::routes(model, from->id, leaf.field->entity);
      reading.leaves.push_back(leaf);
      reading.distances.push_back(from == nullptr ? unanchored
                                  : ways.empty()  ? across_many
                                                  : static_cast<int>(ways.front().size()));
      if (leaf.kind != Leaf::Kind::function_word) owner = leaf.entity;
    }
  }
}

// "The names of the pilots" are their own, even if that reading fails and another table's would not.
bool passes_over_own_column(const Cover& cover, const Request& request, std::span<const Item> leaves,
                            const catalog::Model& model) {
  for (std::size_t at = 0; at + 1 < cover.size(); ++at) {
    const Item& item = *cover[at].item;
    const catalog::Entity* noun = request.anchors[at];
    const catalog::Field* field =
        item.leaves.size() == 1 && std::holds_alternative<Noun>(item.phrase) ? item.leaves[0].field : nullptr;
    const auto is_own = [&](const Item& other) {
      const Leaf& leaf = other.leaves[0];
      return other.begin == item.begin && other.end == item.end && leaf.kind == Leaf::Kind::name &&
             leaf.field != nullptr && leaf.field->entity == noun->id &&
             leaf.match <= std::max(item.leaves[0].match, std::ranges::contains(noun->label_fields, leaf.field->id)
                                                              ? Leaf::Match::partial
                                                              : Leaf::Match::close) &&
             !std::ranges::contains(model.joins, leaf.field->id, &catalog::Join::from);
    };
    if (field != nullptr && noun != nullptr && field->entity != noun->id && std::ranges::any_of(leaves, is_own))
      return true;
  }
  return false;
}

// A pilot is not old by the year of the ship. Only a thing with no name of its own is what its parent is.
bool borrows_adjective(const Reading& reading, const Request& request, const catalog::Model& model) {
  for (std::size_t at = 0; at + 1 < reading.cover->size(); ++at) {
    const Item& item = *(*reading.cover)[at].item;
    const catalog::Entity* noun = request.anchors[at];
    // "The best rated" and "the highest fare" name their column.
    if (noun == nullptr || std::ranges::any_of(item.leaves, [&](const Leaf& leaf) {
          return !leaf.is_implied && leaf.field != nullptr && leaf.kind != Leaf::Kind::value &&
                 std::ranges::count(item.leaves, leaf.field, &Leaf::field) > 1;
        }))
      continue;
    for (const Leaf& leaf : item.leaves) {
      if (!leaf.is_implied || leaf.kind != Leaf::Kind::verb || leaf.field->entity == noun->id) continue;
      const auto ways = catalog::routes(model, noun->id, leaf.field->entity);
      if (ways.empty() || ways.front().size() > 1 || !noun->label_fields.empty()) return true;
    }
  }
  return false;
}

// Asked about ships, "the name" is not that of a port which the question never speaks of.
bool borrows_name(const Reading& reading, const catalog::Model& model) {
  const auto& leaves = reading.leaves;
  const auto is_table = [](const Leaf& leaf) { return leaf.entity != nullptr; };
  return std::ranges::any_of(leaves, is_table) && std::ranges::any_of(leaves, [&](const Leaf& name) {
           if (name.kind != Leaf::Kind::name || name.field == nullptr || name.end > name.begin + 1 || name.is_implied ||
               !(name.field->name.ends_with("name") || name.field->name.ends_with(" nm")) ||
               (name.match == Leaf::Match::exact && name.field->name != "name"))
             return false;
           return std::ranges::none_of(leaves, [&](const Leaf& other) {
             if (other.entity == nullptr)
               return other.field != nullptr && other.field->entity == name.field->entity && other != name;
             // Things with no name of their own go by their parent's.
             return other.entity->id == name.field->entity ||
                    (other.entity->label_fields.empty() &&
                     catalog::reaches(model, other.entity->id, name.field->entity));
           });
         });
}

// Where a word names both a table and the references to it, and only the references fit, the codes in them are
// hardly what was asked for.
bool settles_for_reference(const Cover& cover, std::span<const Item> leaves, const catalog::Model& model) {
  return std::ranges::any_of(cover, [&](const Clause& clause) {
    const Leaf* own =
        clause.item != nullptr && std::holds_alternative<Noun>(clause.item->phrase) && clause.item->leaves.size() == 1
            ? clause.item->leaves.data()
            : nullptr;
    return own != nullptr && own->field != nullptr &&
           std::ranges::contains(model.joins, own->field->id, &catalog::Join::from) &&
           std::ranges::any_of(leaves, [&](const Item& other) {
             const auto* table = std::get_if<Subject>(&other.phrase);
             return table != nullptr && table->via.empty() && other.begin == own->begin && other.end == own->end &&
                    other.leaves[0].match == Leaf::Match::exact;
           });
  });
}

bool drops_average(const Request& request, const std::vector<plan::Call>& calls, const catalog::Model& model) {
  const auto is_average = [&](const plan::Measure& measure) {
    const auto* aggregate = std::get_if<plan::Aggregate>(&measure.node);
    const auto* nested = std::get_if<plan::Nested>(&measure.node);
    return aggregate != nullptr ? aggregate->function == plan::Function::mean
           : nested != nullptr  ? nested->function == plan::Function::mean
                                : plan::is_measure<plan::Metric>(measure) && !plan::adds_up(measure, model, true);
  };
  return request.said.has(Joint::on_average) &&
         std::ranges::none_of(calls | std::views::transform(&plan::Call::measures) | std::views::join,
                              [&](const plan::Measure& measure) { return plan::has_node(measure, is_average); });
}

// In "Oslo fares as a share of total fares", Oslo is not said of both.
bool sets_figure_against_itself(const plan::Call& call) {
  return !plan::is_always(call.where) && std::ranges::any_of(call.measures, [](const plan::Measure& measure) {
    return plan::has_node(measure, [](const plan::Measure& node) {
      const auto* both = std::get_if<plan::Arithmetic>(&node.node);
      return both != nullptr && both->left == both->right && both->op != plan::Operator::product &&
             both->op != plan::Operator::sum;
    });
  });
}

bool overrides_metric(const Draft& draft) {
  std::set<std::string> tested;
  std::set<std::string> left_out;  // "returned", which a date of returning tests too
  const auto note = [&](this const auto& self, const std::string& id) -> void {
    const catalog::Field& field = draft.model().field(id);
    if (field.role == catalog::Role::dimension || field.role == catalog::Role::flag) tested.insert(field.name);
    for (const std::string& label : field.void_labels) left_out.insert(lowercase(label));
    for (const std::string& read : field.expression ? catalog::fields_read(*field.expression) : Strings()) self(read);
  };
  for (const plan::Term& term : draft.terms()) {
    for (const auto* fold : term.metric != nullptr ? catalog::folds_of(term.metric->formula)
                                                   : std::vector<const catalog::Formula::Fold*>())
      std::ranges::for_each(fold->filters, note);
  }
  const auto is_tested = [&](const plan::FieldRef* ref) {
    return ref != nullptr && ref->id != plan::event_time_id &&
           (tested.contains(draft.model().field(ref->id).name) ||
            left_out.contains(name_words(draft.model().field(ref->id).name).front()));
  };
  plan::Condition all = draft.call.where;
  for (const plan::Term& term : draft.terms()) all = plan::all_of(all, term.aggregate.where);
  return std::ranges::any_of(draft.call.breakdowns,
                             [&](const plan::Breakdown& breakdown) { return is_tested(&breakdown.field); }) ||
         plan::has_test(all, [&](const plan::Condition& test) {
           const plan::FieldRef* ref = plan::tested_field(test);
           return is_tested(ref) && !draft.model().field(ref->id).hidden;
         });
}

// A refusal stands as a rival, so that a weaker reading is never answered in its place.
bool is_rival(const Reading& reading) {
  return reading.plan || reading.plan.error().code == ErrorCode::personal_data ||
         reading.plan.error().code == ErrorCode::denied || reading.plan.error().code == ErrorCode::not_allowed ||
         reading.plan.error().code == ErrorCode::unsettled || reading.plan.error().code == ErrorCode::unsupported;
}

bool say_the_same(const Reading& a, const Reading& b) {
  return a.plan && b.plan ? *a.plan == *b.plan : !a.plan && !b.plan && a.plan.error().message == b.plan.error().message;
}

class Weigher {
 public:
  Weigher(std::span<const Item> leaves, const Context& context, const Occasion& occasion)
      : leaves_(leaves), context_(context), occasion_(occasion) {}

  // False past the limit of work.
  bool add(const Cover& cover) {
    const auto request = assemble(cover, context_.model, occasion_.asks_whether);
    if (!request || passes_over_own_column(cover, *request, leaves_, context_.model)) return true;
    Choices choices;
    do {
      if (++tried_ > max_readings) return false;
      add(cover, *request, choices);
    } while (choices.advance());
    return true;
  }

  Readings finish() && {
    apply_preferences(all_, context_.model);
    for (Reading& reading : all_) {
      reading.cover = nullptr;
      const auto same =
          std::ranges::find_if(result_.rivals, [&](const Reading& other) { return say_the_same(reading, other); });
      if (same == result_.rivals.end()) {
        result_.rivals.push_back(std::move(reading));
      } else if (!same->is_sure() && reading.is_sure()) {
        *same = std::move(reading);
      }
    }
    return std::move(result_);
  }

 private:
  void add(const Cover& cover, const Request& request, Choices& choices) {
    Attempt attempt{.context = context_, .today = occasion_.today, .choices = choices, .is_guess = request.unsure};
    Draft draft{request, attempt};
    Reading reading{bind_request(draft, occasion_), attempt.assumptions, attempt.is_guess, attempt.fallbacks, &cover};
    if (!reading.plan && reading.plan.error().message.empty()) return;
    measure_distances(reading, request, draft);
    const bool has_suggestion = reading.has_suggestion();
    reading.functions = attempt.functions;
    reading.dates = attempt.dates;
    reading.is_at_latest = attempt.is_at_latest;
    if (reading.plan) {
      const auto used = ids_used(*reading.plan, context_.model);
      if (!accounts_for_words(cover, attempt, used) || borrows_adjective(reading, request, context_.model) ||
          drops_average(request, reading.plan->calls, context_.model) ||
          sets_figure_against_itself(reading.plan->calls.back()))
        return;
      reading.is_guess |=
          borrows_name(reading, context_.model) || settles_for_reference(cover, leaves_, context_.model);
      reading.tables.insert_range(used | std::views::filter([](const std::string& id) { return !id.contains('.'); }));
    }
    const bool has_metric =
        std::ranges::any_of(reading.leaves, [](const Leaf& leaf) { return leaf.metric != nullptr; });
    reading.overrides_metric = has_metric && overrides_metric(draft);
    reading.says_list = draft.request.said.has(Joint::list);
    // Where a metric cannot be split as asked, its namesake must not stand in for it.
    const bool stands_in_the_way = has_metric && !reading.plan && reading.plan.error().code == ErrorCode::no_route;
    if ((is_rival(reading) || stands_in_the_way) && (reading.plan || !has_suggestion)) {
      all_.push_back(std::move(reading));
    } else if (!has_suggestion && !result_.failure) {
      result_.failure = reading.plan.error();
    }
  }

  std::span<const Item> leaves_;
  const Context& context_;
  const Occasion& occasion_;
  std::vector<Reading> all_;
  Readings result_;
  std::size_t tried_ = 0;
};

}  // namespace

std::optional<Readings> weigh_readings(const std::vector<Cover>& covers, std::span<const Item> leaves,
                                       const Context& context, const Occasion& occasion) {
  Weigher weigher(leaves, context, occasion);
  const bool is_within_limit = std::ranges::all_of(covers, [&](const Cover& cover) { return weigher.add(cover); });
  return is_within_limit ? std::optional(std::move(weigher).finish()) : std::nullopt;
}

}  // namespace crossfoot::language
