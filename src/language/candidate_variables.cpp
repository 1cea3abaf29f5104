// Analyses of columns: correlations and their kin, profiles and outliers.
#include <algorithm>
#include <ranges>

#include "language/candidates.h"
#include "plan/analyses.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using catalog::Field;
using plan::Call;
using plan::Method;

plan::Measure count_of(const std::string& entity) { return {plan::Aggregate{plan::Function::count, entity}}; }

class Variables {
 public:
  Variables(Candidates& candidates, const Cues& cues)
      : candidates_(candidates),
        cues_(cues),
        model_(candidates.model),
        rest_(text_of(cues.question, cues.filled.slot("rest"))) {}

  void add() {
    const std::string_view kind = cues_.filled.kind;
    if (kind == "matrix") return add_matrix();
    if (kind == "profile" || kind == "outliers") return add_summaries(kind == "profile");
    if (kind == "pairs") method_ = Method::paired_t;
    if (kind != "variables" && kind != "pairs") return;
    const Tokens more = cues_.filled.slot("b");
    for (const std::vector<Variable>& first : candidates_.slots.lists(cues_.question, cues_.filled.slot("a"))) {
      for (std::vector<Variable> all :
           more.empty() ? std::vector<std::vector<Variable>>(1) : candidates_.slots.lists(cues_.question, more)) {
        all.insert_range(all.begin(), first);
        if (more.empty() || first.size() == 1) relate(all);
      }
    }
  }

 private:
  // With the filter or grouping that the last words give.
  void add(Call call, const plan::Analysis& analysis) {
    const plan::Measure& first = call.measures[0];
    for (const Reading& reading : candidates_.slots.narrowed(first, rest_)) {
      if (!reading.plan) {
        candidates_.refusal = reading.plan.error();
        continue;
      }
      Call whole = reading.plan->calls[0];
      const bool is_shared = std::ranges::all_of(plan::entities_of(call, model_), [&](const std::string& entity) {
        return entity == plan::entities_of(whole, model_).front();
      });
      // Each measure goes by its own date.
      const auto generalise = [&](plan::FieldRef& ref) {
        if (!is_shared && model_.find_field(ref.id) == plan::event_time(model_, plan::terms_of(first, model_).front()))
          ref = plan::event_time_ref();
      };
      whole.where = plan::with_fields(whole.where, generalise);
      for (plan::Breakdown& by : whole.breakdowns) generalise(by.field);
      whole.measures = call.measures;
      whole.breakdowns.insert_range(whole.breakdowns.begin(), call.breakdowns);
      candidates_.add(whole, analysis, reading);
    }
  }

  [[nodiscard]] static bool is_category(const Variable& variable, bool wants_categories) {
    return !variable.measure || (variable.field != nullptr && !variable.field->is_measure() &&
                                 (wants_categories || variable.field->role == catalog::Role::flag));
  }

  void relate(const std::vector<Variable>& all) {
    const bool is_of_groups = method_ && !plan::relates_measures(method_);
    const bool is_of_numbers = method_ && !is_of_groups && method_ != Method::pearson;
    Call call;
    for (const Variable& variable : all) {
      const bool splits = is_of_numbers
                              ? !variable.measure
                              : is_category(variable, is_of_groups && all.size() == 2 &&
                                                          (&variable == &all[1] || method_ >= Method::chi_square));
      splits ? call.breakdowns.push_back({{variable.field->id}}) : call.measures.push_back(*variable.measure);
    }
    if (call.breakdowns.empty()) {
      if (!is_of_groups) add(call, {plan::Test{method_.value_or(Method::pearson)}});
      return;
    }
    if (cues_.filled.kind == "pairs") return;
    if (is_of_numbers || all.size() != 2) {
      candidates_.refusal =
          Error{ErrorCode::unsupported, fmt("\"{}\" is not a number.", model_.field(call.breakdowns[0].field.id).name)};
      return;
    }
    const plan::Test test{is_of_groups ? method_ : std::nullopt};
    // A template that gives one of them the part of the outcome has read it already.
    if (std::ranges::any_of(candidates_.readings, &Reading::is_sure) && !cues_.filled.slot("b").empty()) return;
    if (!call.measures.empty()) return add(as_rate(call, model_).value_or(as_means(call)), {test});
    const std::string& first = all[0].field->entity;
    const std::string& second = all[1].field->entity;
    for (const std::string& entity : catalog::nearest_children(model_, {first}, second))
      add({.measures = {count_of(entity)}, .breakdowns = call.breakdowns}, {test});
  }

  [[nodiscard]] std::vector<const catalog::Entity*> tables_in_view() const {
    std::vector<const catalog::Entity*> tables;
    for (const catalog::Entity& entity : model_.entities) {
      if (!entity.barred) tables.push_back(&entity);
    }
    std::ranges::stable_sort(tables, std::greater(), &catalog::Entity::rows);
    return tables;
  }

  void add_matrix() {
    for (const catalog::Entity* entity : tables_in_view()) {
      Call call;
      for (const Field* field : model_.fields_of(entity->id)) {
        if (field->is_measure() && !field->hidden && !field->open && !candidates_.policy.denies(*field) &&
            field->repeated_for.empty() && field->distinct > 1)
          call.measures.push_back(usual_measure(*field));
      }
      if (call.measures.size() > 1) add(call, {plan::Test{method_.value_or(Method::pearson)}});
    }
  }

  void add_summaries(bool is_profile) {
    const Tokens named = cues_.filled.slot("a");
    // In a table of tips, "tip" is the column.
    const std::string said = text_of(cues_.question, without_articles(named));
    const bool is_column =
        !is_profile || (!said.empty() && singular(fold(said)) == fold(said) && !candidates_.slots.named(said).empty());
    const auto tables = is_column       ? std::vector<const catalog::Entity*>()
                        : named.empty() ? tables_in_view()
                                        : candidates_.slots.tables(cues_.question, named);
    for (const catalog::Entity* entity : tables) add({.measures = {count_of(entity->id)}}, {plan::Profile{}});
    if (!tables.empty()) return;
    for (const std::vector<Variable>& list : candidates_.slots.lists(cues_.question, named)) {
      const Field* field = list.size() == 1 ? list[0].field : nullptr;
      if (field != nullptr)
        add({.measures = {count_of(field->entity)}}, is_profile
                                                         ? plan::Analysis{plan::Profile{plan::FieldRef{field->id}}}
                                                         : plan::Analysis{plan::Outliers{{field->id}}});
    }
  }

  Candidates& candidates_;
  const Cues& cues_;
  const catalog::Model& model_;
  std::string rest_;
  std::optional<Method> method_ = cues_.method;
};

}  // namespace

void add_variables(Candidates& candidates, const Cues& cues) { Variables(candidates, cues).add(); }

}  // namespace crossfoot::language
