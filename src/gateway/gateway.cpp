#include "gateway/gateway.h"

#include <ranges>

#include "backend/tab.h"
#include "catalog/personal_text.h"
#include "core/stopwatch.h"
#include "gateway/answer_query.h"
#include "gateway/control_query.h"
#include "gateway/premises.h"
#include "gateway/sample_query.h"
#include "gateway/stored_tables.h"
#include "plan/walk.h"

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

}  // namespace

// Its statements are the answer, the controls, and then those of each support.
struct Gateway::Compiled {
  plan::ApprovedPlan plan;
  AnswerQuery answer;
  std::vector<ControlQuery> controls;
  std::vector<Compiled> supports;

  plan::Evidence read(std::vector<Table>::const_iterator& next) const {
    plan::Evidence evidence;
    read_answer(plan, answer, *next++, evidence);
    evidence.controls.resize(plan.expansion().inputs.size());
    for (const ControlQuery& control : controls) read_control(control, next++->at(0), evidence);
    for (const Compiled& support : supports) evidence.supports.push_back(support.read(next));
    if (!plan.policy().show_personal) mask_labels(evidence.groups);
    return evidence;
  }
};

// Queries that are to see one snapshot.
struct Gateway::Request {
  std::vector<sql::Query> queries;
  Strings purposes;
  std::vector<Premise> premises;  // the last of the queries
  backend::Batch batch;

  void add(sql::Query query, std::string purpose) {
    queries.push_back(std::move(query));
    purposes.push_back(std::move(purpose));
  }

  // Gives its position. A query that is there already is run once.
  std::size_t share(sql::Query query, std::string purpose) {
    const auto position = static_cast<std::size_t>(std::ranges::find(queries, query) - queries.begin());
    if (position == queries.size()) add(std::move(query), std::move(purpose));
    return position;
  }

  [[nodiscard]] std::vector<plan::Query> shown() const {
    std::vector<plan::Query> all;
    for (const auto& [statement, purpose] : std::views::zip(batch.statements, purposes))
      all.push_back({purpose, statement->text, statement->parameters});
    if (all.size() < queries.size()) all.front().purpose += " and control total";
    return all;
  }
};

Gateway::Gateway(std::shared_ptr<const backend::Backend> backend, std::shared_ptr<const catalog::Model> model,
                 catalog::Policy policy, std::chrono::milliseconds time_limit)
    : backend_(std::move(backend)), model_(std::move(model)), policy_(policy), time_limit_(time_limit) {
  for (const catalog::Entity& entity : model_->entities) tables_.insert(entity.id);
}

Result<> Gateway::require_own(const plan::ApprovedPlan& plan) const {
  if (&plan.model() == model_.get() && plan.policy().show_personal == policy_.show_personal) return {};
  return fail(ErrorCode::guard_refused, "The plan was approved for another source or another caller.");
}

Result<Gateway::Compiled> Gateway::add(const plan::ApprovedPlan& plan, const std::string& purpose,
                                       Request& request) const {
  TRY(require_own(plan));
  Compiled compiled{plan, compile_answer(plan)};
  request.add(std::move(compiled.answer.query), purpose);
  for (const auto& inputs : scans_of(plan.expansion()))
    request.add(std::move(compiled.controls.emplace_back(compile_control(plan, inputs)).query), "control total");
  for (const plan::ApprovedPlan& support : plan.supports())
    compiled.supports.push_back(TRY(add(support, "figures to check against", request)));
  return compiled;
}

Result<> Gateway::prepare(Request& request) const {
  request.premises = premises_of(request.queries, *model_);
  for (const Premise& premise : request.premises) request.add(premise.query, "whether the profile still holds");
  request.batch = TRY(backend_->prepare(request.queries, tables_));
  return {};
}

Result<std::vector<Table>> Gateway::execute(const Request& request, const Cancellation& cancellation) const {
  std::vector<Table> tables = TRY(backend_->run(request.batch, time_limit_, cancellation));
  for (Value& cell :
       (model_->calendar.stores_utc ? std::span(tables) : std::span<Table>()) | std::views::join | std::views::join) {
    if (auto* moment = std::get_if<Timestamp>(&cell)) *moment = model_->calendar.to_local(*moment);
  }
  TRY(check(request.premises, std::span(tables).last(request.premises.size())));
  return tables;
}

Result<Table> Gateway::fetch(const sql::Select& select) const {
  const sql::Query query = over_stored_tables({{}, select}, *model_, Scope::Reach::joins);
  return std::move(TRY(execute({.batch = TRY(backend_->prepare({&query, 1}, tables_))}, {})).front());
}

Result<std::vector<plan::Query>> Gateway::compile(const plan::ApprovedPlan& plan) const {
  Request request;
  TRY(add(plan, "answer", request));
  TRY(prepare(request));
  return request.shown();
}

Result<plan::Evidence> Gateway::run(const plan::ApprovedPlan& plan, const Cancellation& cancellation) const {
  Stopwatch stopwatch;
  Request request;
  const Compiled compiled = TRY(add(plan, "answer", request));
  TRY(prepare(request));
  const std::int64_t compile_us = stopwatch.lap();
  const std::vector<Table> tables = TRY(execute(request, cancellation));
  auto next = tables.begin();
  plan::Evidence evidence = compiled.read(next);
  evidence.queries = request.shown();
  evidence.compile_us = compile_us;
  evidence.execute_us = stopwatch.lap();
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
  struct Check {
    std::size_t side;
    ControlQuery query;
    std::size_t table;
  };
  struct Prepared {
    SampleQuery query;
    std::size_t table;
    std::vector<Check> checks;
  };
  Stopwatch stopwatch;
  Request request;
  std::vector<Prepared> all;
  for (const plan::Sampling& sampling : samplings) {
    for (const plan::ApprovedPlan& side : sampling.sides) TRY(require_own(side));
    Prepared& prepared = all.emplace_back(compile_sample(sampling));
    prepared.table = request.share(std::move(prepared.query.query), "observations");
    for (const auto& [position, side] : std::views::enumerate(sampling.sides)) {
      for (const auto& inputs : scans_of(side.expansion())) {
        ControlQuery control = compile_control(side, inputs);
        const std::size_t table = request.share(std::move(control.query), "control total");
        prepared.checks.push_back({static_cast<std::size_t>(position), std::move(control), table});
      }
    }
  }
  TRY(prepare(request));
  samples.compile_us += stopwatch.lap();
  const std::vector<Table> tables = TRY(execute(request, cancellation));
  for (const auto& [sampling, prepared] : std::views::zip(samplings, all)) {
    plan::Sample& sample =
        samples.each.emplace_back(TRY(read_sample(sampling, prepared.query, tables[prepared.table])));
    for (const auto& [side, query, table] : prepared.checks)
      read_control(query, tables[table].at(0), sample.sides[side]);
    if (!policy_.show_personal) mask_labels(sample.groups);
  }
  samples.queries.append_range(request.shown());
  samples.execute_us += stopwatch.lap();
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
