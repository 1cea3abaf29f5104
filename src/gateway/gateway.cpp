#include "gateway/gateway.h"

#include <ranges>

#include "backend/tab.h"
#include "catalog/personal_text.h"
#include "core/stopwatch.h"
#include "gateway/answer_query.h"
#include "gateway/control_query.h"
#include "gateway/request.h"
#include "gateway/rollup_builder.h"
#include "gateway/sample_query.h"
#include "gateway/stored_tables.h"

namespace crossfoot::gateway {
namespace {

// A statement of many more would pass Trino's limit of stages.
constexpr std::size_t samplings_in_one_statement = 4;

// Personal columns never reach a plan; this catches the stray address in a column that is not one.
void mask_labels(auto& groups) {
  for (auto& group : groups) {
    for (Value& label : group.labels) {
      if (auto* text = std::get_if<std::string>(&label)) *text = catalog::masked(*text);
    }
  }
}

// The control totals of one scan, and the position of their row among the results.
struct Control {
  ControlQuery query;
  std::size_t table;
};

std::vector<Control> add_controls(const plan::ApprovedPlan& plan, const plan::Expansion& expansion, Request& request) {
  std::vector<Control> controls;
  for (const auto& inputs : scans_of(expansion)) {
    ControlQuery control = compile_control(plan, expansion, inputs, Scope::Reach::look_ups);
    const auto joined = [&plan, &expansion, inputs, columns = control.columns] {
      ControlQuery other = compile_control(plan, expansion, inputs, Scope::Reach::joins);
      // Parts that are written alike share a column, and with joins others may be. The row is read by the first layout.
      if (other.columns != columns) other = compile_control(plan, expansion, inputs, Scope::Reach::look_ups);
      return std::move(other.query);
    };
    const std::size_t table = request.add_control(std::move(control.query), joined);
    controls.push_back({std::move(control), table});
  }
  return controls;
}

std::vector<plan::Control> read_controls(const std::vector<Control>& controls, const std::vector<Table>& tables) {
  std::size_t inputs = 0;
  for (const Control& control : controls) inputs += control.query.columns.size();
  std::vector<plan::Control> totals(inputs);
  for (const Control& control : controls) read_control(control.query, tables[control.table].at(0), totals);
  return totals;
}

}  // namespace

struct Gateway::Compiled {
  const plan::ApprovedPlan& plan;
  AnswerQuery answer;
  std::size_t table = 0;
  std::vector<Control> controls;
  std::vector<plan::ApprovedPlan> support_plans;
  std::vector<Compiled> supports;

  [[nodiscard]] plan::Evidence read(const std::vector<Table>& tables) const {
    plan::Evidence evidence;
    read_answer(plan, answer, tables[table], evidence);
    evidence.controls = read_controls(controls, tables);
    for (const Compiled& support : supports) evidence.supports.push_back(support.read(tables));
    if (!plan.policy().show_personal) mask_labels(evidence.groups);
    return evidence;
  }
};

Gateway::Gateway(std::shared_ptr<const backend::Backend> backend, std::shared_ptr<const catalog::Model> model,
                 catalog::Policy policy, std::chrono::milliseconds time_limit, Shortcuts shortcuts,
                 std::vector<Strings> never_repeating)
    : backend_(std::move(backend)),
      model_(std::move(model)),
      policy_(policy),
      time_limit_(time_limit),
      shortcuts_(shortcuts),
      never_repeating_(std::move(never_repeating)) {
  for (const catalog::Entity& entity : model_->entities) tables_.insert(entity.id);
  if (shortcuts.keeps_rollups && !model_->is_live) rollups_ = std::make_shared<Rollups>(*model_, policy, shortcuts);
}

Result<> Gateway::require_own(const plan::ApprovedPlan& plan) const {
  if (&plan.model() == model_.get() && plan.policy().show_personal == policy_.show_personal) return {};
  return fail(ErrorCode::guard_refused, "The plan was approved for another source or another caller.");
}

Result<Gateway::Compiled> Gateway::add(const plan::ApprovedPlan& plan, const plan::Expansion& controlled,
                                       const std::string& purpose, Request& request) const {
  TRY(require_own(plan));
  Compiled compiled{plan, compile_answer(plan)};
  compiled.table = request.add(std::move(compiled.answer.query), purpose);
  compiled.controls = add_controls(plan, controlled, request);
  compiled.support_plans = plan.supports();
  for (const plan::ApprovedPlan& support : compiled.support_plans)
    compiled.supports.push_back(TRY(add(support, support.expansion(), "figures to check against", request)));
  return compiled;
}

Result<> Gateway::prepare(Request& request, const Cancellation& cancellation) const {
  if (rollups_) request.use(*rollups_, rollup_builder(*backend_, *model_, tables_, time_limit_, cancellation));
  return request.prepare(*backend_, tables_, never_repeating_);
}

Result<std::vector<Table>> Gateway::execute(const backend::Batch& batch, const Cancellation& cancellation) const {
  std::vector<Table> tables = TRY(backend_->run(batch, time_limit_, cancellation));
  if (!model_->calendar.stores_utc) return tables;
  for (Value& cell : tables | std::views::join | std::views::join) model_->calendar.make_local(cell);
  return tables;
}

Result<Table> Gateway::fetch(const sql::Select& select) const {
  const sql::Query query = over_stored_tables({{}, select}, *model_, Scope::Reach::joins);
  return std::move(TRY(execute(TRY(backend_->prepare({&query, 1}, tables_)), {})).front());
}

Result<std::vector<plan::Query>> Gateway::compile(const plan::ApprovedPlan& plan) const {
  Request request(*model_, shortcuts_);
  const Compiled compiled = TRY(add(plan, plan.expansion(), "answer", request));
  TRY(request.prepare(*backend_, tables_, never_repeating_));
  return request.shown(policy_);
}

Result<plan::Evidence> Gateway::run_beside(const plan::ApprovedPlan& plan, const plan::ApprovedPlan* aside,
                                           const Cancellation& cancellation) const {
  Stopwatch stopwatch;
  Request request(*model_, shortcuts_);
  if (aside != nullptr) TRY(require_own(*aside));
  // Two plans may have the same name for different earlier calls.
  const bool is_joined = aside != nullptr && aside->plan().calls.size() == 1;
  const auto both = is_joined ? std::optional(with_aside(plan, *aside)) : std::nullopt;
  const Compiled compiled = TRY(add(plan, both ? *both : plan.expansion(), "answer", request));
  const auto apart =
      aside != nullptr && !is_joined ? add_controls(*aside, aside->expansion(), request) : std::vector<Control>();
  TRY(prepare(request, cancellation));
  const std::int64_t compile_us = stopwatch.lap();
  const std::vector<Table> tables = TRY(request.read(TRY(execute(request.batch(), cancellation))));
  plan::Evidence evidence = compiled.read(tables);
  const std::size_t own = plan.expansion().inputs.size();
  evidence.aside = read_controls(apart, tables);
  evidence.aside.append_range(evidence.controls | std::views::drop(own));
  evidence.controls.resize(own);
  evidence.queries = request.shown(policy_);
  evidence.compile_us = compile_us;
  evidence.execute_us = stopwatch.lap();
  if (rollups_) request.charge(*rollups_, static_cast<double>(evidence.execute_us) / 1e6);
  return evidence;
}

Result<plan::Samples> Gateway::sample(std::span<const plan::Sampling> samplings,
                                      const Cancellation& cancellation) const {
  plan::Samples samples;
  for (const auto some :
       samplings | std::views::chunk(backend_->fuses() ? samplings_in_one_statement : samplings.size() + 1))
    TRY(sample_together(some, samples, cancellation));
  return samples;
}

Result<> Gateway::sample_together(std::span<const plan::Sampling> samplings, plan::Samples& samples,
                                  const Cancellation& cancellation) const {
  struct Prepared {
    SampleQuery query;
    std::size_t table;
    std::vector<std::vector<Control>> controls;  // of each side
  };
  Stopwatch stopwatch;
  Request request(*model_, shortcuts_);
  std::vector<Prepared> all;
  for (const plan::Sampling& sampling : samplings) {
    for (const plan::ApprovedPlan& side : sampling.sides) TRY(require_own(side));
    Prepared& prepared = all.emplace_back(compile_sample(sampling));
    prepared.table = request.add(std::move(prepared.query.query), "observations");
    for (const plan::ApprovedPlan& side : sampling.sides)
      prepared.controls.push_back(add_controls(side, side.expansion(), request));
  }
  TRY(prepare(request, cancellation));
  samples.compile_us += stopwatch.lap();
  const std::vector<Table> tables = TRY(request.read(TRY(execute(request.batch(), cancellation))));
  for (const auto& [sampling, prepared] : std::views::zip(samplings, all)) {
    plan::Sample& sample =
        samples.each.emplace_back(TRY(read_sample(sampling, prepared.query, tables[prepared.table])));
    for (const auto& [side, controls] : std::views::zip(sample.sides, prepared.controls))
      side.controls = read_controls(controls, tables);
    if (!policy_.show_personal) mask_labels(sample.groups);
  }
  samples.queries.append_range(request.shown(policy_));
  const std::int64_t execute_us = stopwatch.lap();
  samples.execute_us += execute_us;
  if (rollups_) request.charge(*rollups_, static_cast<double>(execute_us) / 1e6);
  return {};
}

Result<std::optional<std::string>> Gateway::look_up(std::string_view field_id, std::string_view text) const {
  const catalog::Field* field = model_->find_field(field_id);
  if (field == nullptr || field->type != catalog::Type::text || policy_.denies(*field) || text.contains('\0') ||
      !is_utf8(text))
    return std::nullopt;
  backend::Tab* tab = backend::Tab::current();
  const std::pair wanted(field->id, lowercase(text));
  if (tab != nullptr && tab->failed_look_up) return std::unexpected(*tab->failed_look_up);
  if (tab != nullptr && tab->look_ups.contains(wanted)) return tab->look_ups[wanted];
  const sql::Expr value = sql::column(field->entity, field->column);
  const sql::Expr same =
      sql::apply(sql::Op::equal, {sql::apply(sql::Op::lowercase, {value}), sql::parameter(wanted.second)});
  const auto found = fetch({.outputs = {{value, field->column}},
                            .from = {field->entity, field->entity},
                            .where = same,
                            .group_by_first = 1,
                            .limit = 2})
                         .transform([](const Table& rows) {
                           return rows.size() == 1 ? std::optional(to_text(rows[0][0])) : std::nullopt;
                         });
  if (tab != nullptr && found) tab->look_ups[wanted] = *found;
  if (tab != nullptr && !found) tab->failed_look_up = found.error();
  return found;
}

std::optional<std::string> Gateway::find(std::string_view field_id, std::string_view text) const {
  return look_up(field_id, text).value_or(std::nullopt);
}

bool Gateway::may_hold(std::string_view field_id, std::string_view text) const {
  const auto found = look_up(field_id, text);
  return !found || found->has_value();
}

}  // namespace crossfoot::gateway
