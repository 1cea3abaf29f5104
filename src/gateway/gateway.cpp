#include "gateway/gateway.h"

#include "catalog/personal_text.h"
#include "core/stopwatch.h"
#include "gateway/answer_query.h"
#include "gateway/control_query.h"
#include "plan/walk.h"

namespace crossfoot::gateway {
namespace {

// Personal columns never reach a plan; this catches the stray address in a column that is not one.
void mask_labels(plan::Evidence& evidence) {
  for (plan::Group& group : evidence.groups) {
    for (Value& label : group.labels) {
      if (auto* text = std::get_if<std::string>(&label)) *text = catalog::masked(*text);
    }
  }
}

}  // namespace

struct Gateway::Compiled {
  AnswerQuery answer;
  std::vector<ControlQuery> controls;
  std::vector<sql::GuardedStatement> statements;  // the answer, then the controls
  std::vector<plan::Query> shown;
};

Gateway::Gateway(std::shared_ptr<const backend::Backend> backend, std::shared_ptr<const catalog::Model> model,
                 catalog::Policy policy, std::chrono::milliseconds time_limit)
    : backend_(std::move(backend)), model_(std::move(model)), policy_(policy), time_limit_(time_limit) {
  for (const catalog::Entity& entity : model_->entities) tables_.insert(entity.id);
}

Result<sql::GuardedStatement> Gateway::guarded(const sql::Query& query) const {
  return sql::guard(sql::render(query, backend_->dialect()), *backend_, tables_);
}

Result<Gateway::Compiled> Gateway::prepare(const plan::ApprovedPlan& plan) const {
  if (&plan.model() != model_.get() || plan.policy().show_personal != policy_.show_personal) {
    return fail(ErrorCode::guard_refused, "The plan was approved for another source or another caller.");
  }
  Compiled compiled{compile_answer(plan)};
  const auto add = [&](const sql::Query& query, std::string purpose) -> Result<> {
    const sql::GuardedStatement& statement = compiled.statements.emplace_back(TRY(guarded(query)));
    compiled.shown.push_back({std::move(purpose), statement->text, statement->parameters});
    return {};
  };
  TRY(add(compiled.answer.query, "answer"));
  for (const std::string& entity : plan::entities_of(plan.call())) {
    compiled.controls.push_back(compile_control(plan, entity));
    TRY(add(compiled.controls.back().query, "control total"));
  }
  return compiled;
}

Result<std::vector<plan::Query>> Gateway::compile(const plan::ApprovedPlan& plan) const {
  return TRY(prepare(plan)).shown;
}

Result<plan::Evidence> Gateway::run(const plan::ApprovedPlan& plan, const Cancellation& cancellation) const {
  Stopwatch stopwatch;
  Compiled compiled = TRY(prepare(plan));
  plan::Evidence evidence{.queries = std::move(compiled.shown), .compile_us = stopwatch.lap()};
  const std::vector<Table> tables = TRY(backend_->run(compiled.statements, time_limit_, cancellation));
  read_answer(plan, compiled.answer, tables.front(), evidence);
  evidence.controls.resize(plan::aggregates_of(plan.call()).size());
  for (std::size_t i = 0; i < compiled.controls.size(); ++i)
    read_control(compiled.controls[i], tables[i + 1].at(0), evidence);
  if (!policy_.show_personal) mask_labels(evidence);
  evidence.execute_us = stopwatch.lap();
  return evidence;
}

std::optional<std::string> Gateway::find(std::string_view field_id, std::string_view text) const {
  const catalog::Field* field = model_->find_field(field_id);
  if (field == nullptr || field->type != catalog::Type::text || policy_.denies(*field)) return std::nullopt;
  const sql::Expr value = sql::column(field->entity, field->column);
  const sql::Expr same =
      sql::apply(sql::Op::equal, {sql::apply(sql::Op::lowercase, {value}), sql::parameter(lowercase(text))});
  const auto statement = guarded({{},
                                  {.outputs = {{value, field->column}},
                                   .from = {field->entity, field->entity},
                                   .where = same,
                                   .group_by_first = 1,
                                   .limit = 2}});
  if (!statement) return std::nullopt;
  const auto tables = backend_->run({&*statement, 1}, time_limit_, {});
  if (!tables || tables->front().size() != 1) return std::nullopt;
  return to_text(tables->front().front().front());
}

}  // namespace crossfoot::gateway
