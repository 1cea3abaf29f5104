#include "planner/binding.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "core/enums.h"
#include "plan/columns.h"
#include "plan/normal_form.h"
#include "plan/terms.h"
#include "plan/validator.h"
#include "plan/walk.h"
#include "planner/part.h"

namespace crossfoot::planner {
namespace {

using catalog::Field;
using plan::Function;
using plan::Measure;
using plan::Mention;
using Kind = plan::Sense::Kind;

class Binder {
 public:
  Binder(const Json& proposal, const Brief& brief)
      : proposal_(proposal), brief_(brief), model_(brief.model), grounding_(brief.mentions) {}

  std::expected<Proposed, Faults> bind() && {
    const auto steps = std::to_array<Step>({&Binder::measure, &Binder::operation, &Binder::breakdown, &Binder::filter,
                                            &Binder::period, &Binder::threshold, &Binder::ranking});
    for (const auto [list, step] : std::views::zip(proposal_lists(), steps)) {
      for (std::size_t i = 0; i < proposal_[list].size(); ++i) take(fmt("/{}/{}", list, i), proposal_[list][i], step);
    }
    if (proposal_["measures"].empty()) grounding_.add({"unserved", "There is no measure.", {}, true});
    if (Faults faults = grounding_.faults(); !faults.empty()) return std::unexpected(faults);
    const auto plan =
        assembled().and_then([&](const plan::Call& call) { return plan::check({{call}}, model_, brief_.policy); });
    if (plan) return Proposed{*plan, grounding_.guesses(), grounding_.restated(), json_text(proposal_)};
    // The validator's own words can quote a value.
    const Error& error = plan.error();
    const std::string code(name_of(error.code));
    return std::unexpected(Faults{{code,
                                   error.code == ErrorCode::bad_proposal
                                       ? error.message
                                       : fmt("The plan is not valid here: {}.", replaced(code, "_", " ")),
                                   parts_naming_[error.subject]}});
  }

 private:
  using Step = Result<> (Binder::*)(Part&);

  void take(const std::string& pointer, const Json& keys, Step step) {
    Part part{brief_, keys, grounding_.quoted(pointer, keys["quote"])};
    if (part.quote.empty()) return;
    parts_naming_[keys.value("id", pointer.substr(0, pointer.rfind('/')))].push_back(pointer);
    const Result<> taken = (this->*step)(part);
    if (taken) return grounding_.ground(pointer, part.quote, part.choices);
    const std::string& key = taken.error().subject;
    grounding_.add({"not_allowed", taken.error().message, {key.empty() ? pointer : fmt("{}/{}", pointer, key)}});
  }

  Result<Measure> metric(Part& part) const {
    const catalog::Metric* metric = model_.find_metric(part.text("id"));
    if (metric == nullptr || metric->barred) return refuse("", "The catalog has no such metric.");
    Measure made{plan::Metric{metric->id}};
    // "Total revenue", "how many buyers".
    if (plan::adds_up(made, model_, true)) {
      part.allow(Kind::function, "sum");
      if (plan::is_count(catalog::folds_of(metric->formula).front()->function)) part.allow(Kind::function, "count");
    }
    part.guess({Kind::metric, metric->id}, metric->name, fmt("[metric:{}]", metric->id));
    return made;
  }

  Result<Measure> count(Part& part) const {
    const catalog::Entity* entity = part.table();
    if (entity == nullptr) return refuse("", "A count takes the id of a table, and count_distinct that of a column.");
    part.allow(Kind::function, "count");
    part.allow(Kind::function, "count_distinct");
    // In "how many welders", a filter has the noun, and its table is the one counted.
    const auto is_its_filter = [&](const Json& filter) {
      return filter["id"].get<std::string>().starts_with(entity->id + ".");
    };
    if (part.says({Kind::function, "count"}) && std::ranges::any_of(proposal_["filters"], is_its_filter) &&
        !std::ranges::contains(part.quote, Mention::Claim::open, &Mention::claim)) {
      part.choices.push_back({{Kind::table, entity->id}, Choice::Rests::on_nothing, "", fmt("[{}] with", entity->id)});
    } else {
      part.name(*entity);
    }
    return Measure{plan::Aggregate{Function::count, entity->id}};
  }

  Result<Measure> aggregate(Part& part, Function function) const {
    if (model_.find_metric(part.text("id")) != nullptr)
      return refuse("function", "A metric takes the function \"metric\".");
    const Field& field = *TRY(part.column());
    const plan::Aggregate made{function, field.entity, plan::FieldRef{field.id}};
    if (field.is_measure() && !field.role_is_guess &&
        function == (field.role == catalog::Role::additive ? Function::sum : Function::mean)) {
      part.allow(Kind::function, part.text("function"));
    } else {
      part.guess({Kind::function, part.text("function")}, plan::function_words(made), plan::function_words(made));
    }
    part.name(field);
    return Measure{made};
  }

  Result<> measure(Part& part) {
    const auto function = enum_named<Function>(part.text("function"));
    Measure made = TRY(!function                     ? metric(part)
                       : function == Function::count ? count(part)
                                                     : aggregate(part, *function));
    // Its place is that of the word that names it, which a longer quote cannot move.
    const plan::Sense& name = part.choices.back().sense;
    const auto named = std::ranges::find_if(part.quote, [&](const Mention& mention) {
      return part.says(name) ? std::ranges::contains(mention.senses, name)
                             : mention.claim == Mention::Claim::open && !measures_.contains(mention.begin);
    });
    measures_.emplace(named != part.quote.end() ? named->begin : 0, std::move(made));
    return {};
  }

  Result<> operation(Part& part) {
    if (!operation_.empty()) return refuse("", "There may be only one operation.");
    operation_ = part.text("operation");
    part.require(Kind::operation, operation_);
    return {};
  }

  // Any date but the measures' own must be named.
  Result<plan::FieldRef> date(Part& part) const {
    if (part.text("id").empty()) return plan::event_time_ref();
    const Field* field = TRY(part.column());
    const auto is_own = [&](const Measure& measure) {
      return plan::event_time(model_, plan::terms_of(measure, model_).front()) == field;
    };
    std::ranges::all_of(measures_ | std::views::values, is_own) ? part.allow(Kind::column, field->id)
                                                                : part.require(Kind::column, field->id);
    return plan::FieldRef{field->id};
  }

  Result<> breakdown(Part& part) {
    if (const std::string by = part.text("by"); by != "value") {
      plan::Breakdown& made = call_.breakdowns.emplace_back(TRY(date(part)));
      if (const auto grain = enum_named<Grain>(by)) made.by = plan::ByGrain{*grain};
      if (const auto date_part = enum_named<plan::DatePart>(by)) made.by = plan::ByPart{*date_part};
      part.require(Kind::by, by);
    } else if (const catalog::Entity* entity = part.table()) {
      part.name(*entity);
      Strings labels = entity->label_fields;
      std::erase_if(labels, [&](const std::string& label) { return brief_.policy.denies(model_.field(label)); });
      if (labels.size() != 1 || !model_.field(labels[0]).unique) {
        if (entity->key.empty()) return refuse("id", "Name one of this table's columns.");
        labels.insert(labels.begin(), entity->key);
      }
      for (const std::string& label : labels) call_.breakdowns.push_back({{label}});
    } else {
      const Field& field = *TRY(part.column());
      // "By carrier" may be given as the column that names one.
      const bool is_label = std::ranges::contains(model_.entity(field.entity).label_fields, field.id) && field.unique;
      const bool names_table = is_label && part.says({Kind::table, field.entity});
      names_table ? part.require(Kind::table, field.entity) : part.name(field);
      call_.breakdowns.push_back({{field.id}});
    }
    return {};
  }

  Result<> filter(Part& part) {
    if (part.keys["is_share"] && operation_ != "share") return refuse("is_share", "No share is asked for.");
    plan::Condition& into = part.keys["is_share"] ? share_ : call_.where;
    into = plan::all_of(into, TRY(bind_filter(part)));
    return {};
  }

  Result<> period(Part& part) {
    const auto said =
        std::ranges::find_if(part.quote, [](const Mention& mention) { return !plan::is_always(mention.period); });
    if (said == part.quote.end() || std::exchange(has_period_, true))
      return refuse("", "The quoted words name no further period.");
    const plan::FieldRef field = TRY(date(part));
    part.require(Kind::period, std::ranges::find(said->senses, Kind::period, &plan::Sense::kind)->name);
    call_.where = plan::all_of(call_.where, plan::with_fields(said->period, [&](plan::FieldRef& ref) { ref = field; }));
    return {};
  }

  Result<> threshold(Part& part) {
    const auto made = figures();
    if (!made) return refuse("", "A threshold needs a measure.");
    plan::Plan alone;
    alone.calls.resize(1);
    alone.calls[0].id = "q";
    alone.calls[0].measures.push_back(made->back());
    if (operation_ == "running_total" || !plan::check(alone, model_, brief_.policy))
      return refuse("", "This measure can have no threshold.");
    const bool is_share = operation_ == "share" || operation_ == "growth";
    const catalog::Unit unit = is_share ? catalog::Unit::percent : plan::columns_of(alone.calls[0], model_).back().unit;
    const Value bound = TRY(part.number(part.text("value"), unit));
    call_.having.push_back(
        {0, enum_named<plan::Comparator>(part.text("test")).value_or(plan::Comparator::equal), bound});
    part.require(Kind::test, part.text("test"));
    return {};
  }

  Result<> ranking(Part& part) {
    const std::string count = part.text("count");
    const plan::Direction direction = *enum_named<plan::Direction>(part.text("direction"));
    if (call_.top || !call_.order.empty()) return refuse("", "There may be only one ranking.");
    if (all_digits(count) ? count.size() > 5 : !count.empty())
      return refuse("count", "A count is a whole number, or empty to keep all.");
    const std::string word = direction == plan::Direction::descending ? "highest" : "lowest";
    part.guess({Kind::direction, part.text("direction")}, word, word);
    if (count.empty()) return call_.order = {{plan::Target::measure, 0, direction}}, Result<>();
    count == "1" ? part.allow(Kind::number, count) : part.require(Kind::number, count);
    call_.top = plan::Top{std::stoll(count), 0, direction};
    return {};
  }

  // The first is the one that is ranked. They stand in the question's order, whatever the proposal's.
  [[nodiscard]] Result<std::vector<Measure>> figures() const {
    std::vector<Measure> all(std::from_range, measures_ | std::views::values);
    const auto op = enum_named<plan::Operator>(operation_);
    if (all.empty() || (!operation_.empty() && all.size() != (op ? 2 : 1)))
      return refuse("/operations", "A ratio or a difference takes two measures, and any other operation one.");
    if (op) return std::vector{Measure{plan::Arithmetic{*op, all[0], all[1]}}};
    if (operation_.empty()) return all;
    if (plan::is_always(share_)) {
      const Measure window{plan::Windowed{*enum_named<plan::WindowKind>(operation_), all[0]}};
      return operation_ == "running_total" ? std::vector{window} : std::vector{window, all[0]};
    }
    if (!plan::adds_up(all[0], model_, true)) return refuse("/operations", "This measure has no shares.");
    Measure part = all[0];
    if (auto* metric = std::get_if<plan::Metric>(&part.node)) metric->where = share_;
    if (auto* aggregate = std::get_if<plan::Aggregate>(&part.node)) aggregate->where = share_;
    return std::vector{Measure{plan::Arithmetic{plan::Operator::ratio, part, all[0]}}, part, all[0]};
  }

  Result<plan::Call> assembled() {
    call_.id = "q";
    call_.measures = TRY(figures());
    const bool picks = call_.top || !call_.order.empty() || !call_.having.empty();
    if (picks && call_.breakdowns.empty()) return refuse("/rankings", "A ranking or a threshold needs a breakdown.");
    // Which measure is ranked, and within what, would be the model's own choice.
    if (picks && ((operation_.empty() && call_.measures.size() > 1) || proposal_["breakdowns"].size() > 1))
      return refuse("", "A ranking or a threshold can be proposed only for one measure and one breakdown.");
    if (operation_ == "growth" && !picks) std::ranges::reverse(call_.measures);
    call_.shape = plan::shape_of(call_);
    return call_;
  }

  const Json& proposal_;
  const Brief& brief_;
  const catalog::Model& model_;
  Grounding grounding_;
  std::map<std::string, Strings> parts_naming_;   // by id, or else by their list
  std::multimap<std::size_t, Measure> measures_;  // by where they are named
  std::string operation_;
  plan::Condition share_;
  plan::Call call_;
  bool has_period_ = false;
};

}  // namespace

std::expected<Proposed, Faults> bind_proposal(const Json& proposal, const Brief& brief) {
  if (std::ranges::contains(brief.mentions.all, Mention::Claim::beyond, &Mention::claim))
    return std::unexpected(Faults{{"unserved", "The question has words that no part can serve."}});
  if (Faults misfits = misfits_of(proposal); !misfits.empty()) return std::unexpected(misfits);
  return Binder(proposal, brief).bind();
}

}  // namespace crossfoot::planner
