#include <algorithm>
#include <set>

#include "answer/compose.h"
#include "plan/binding.h"
#include "plan/walk.h"

namespace crossfoot::answer {
namespace {

using catalog::Field;

// Words, or a fact.
using Part = std::variant<const char*, Fact>;

Fact named(std::string name, Value value) {
  return {{.name = std::move(name), .is_measure = true, .is_quantity = true}, std::move(value)};
}
Fact quoted(std::string name, Value value) { return {{.name = std::move(name)}, std::move(value)}; }

std::optional<Fact> share_of(const Value& part, const Value& total) {
  const double share = as_double(part).value_or(-1) / as_double(total).value_or(0);
  Fact fact = named("share of the total", share);
  fact.column.unit = catalog::Unit::percent;
  return share >= 0 && share <= 1 ? std::optional(fact) : std::nullopt;
}

void collect_fields(const catalog::Model& model, const std::string& entity, const plan::Condition& condition,
                    std::set<const Field*>& fields) {
  plan::for_each_test(condition, [&](const plan::Condition& test) {
    if (const auto* related = std::get_if<plan::HasRelated>(&test.node))
      return collect_fields(model, related->rows, *related->where, fields);
    fields.insert(plan::bind_field(model, entity, *plan::tested_field(test)).value().field);
  });
}

std::set<const Field*> fields_used(const plan::Call& call, const catalog::Model& model) {
  std::set<const Field*> fields;
  for (const plan::Aggregate* aggregate : plan::aggregates_of(call)) {
    const auto add = [&](const plan::FieldRef& ref) {
      fields.insert(plan::bind_field(model, aggregate->entity, ref).value().field);
    };
    if (aggregate->field) add(*aggregate->field);
    for (const plan::Breakdown& breakdown : call.breakdowns) add(breakdown.field);
    collect_fields(model, aggregate->entity, plan::all_of(call.where, aggregate->where), fields);
  }
  return fields;
}

class NoteWriter {
 public:
  NoteWriter(Draft& draft, const plan::ApprovedPlan& plan, const Findings& findings)
      : draft_(draft), call_(plan.call()), model_(plan.model()), findings_(findings), evidence_(findings.evidence) {}

  void note_emptiness(const FilterWords& words) {
    if (!findings_.emptiness) {
      if (draft_.rows.empty())
        add({"none of the ", named("groups", whole(evidence_.remainder.groups)), " groups qualifies."});
      return;
    }
    const auto& [culprit, time] = *findings_.emptiness;
    if (!has_no_rows(call_, findings_)) return;
    if (!culprit)
      return add({plan::is_always(call_.where) ? "there are no such rows."
                                               : "no row meets all of these conditions together."});
    add({"there are no rows ", quoted("filter", words(*culprit)), "."});
    if (time == nullptr || is_null(time->min)) return;
    const auto day = [](const Value& value) { return as_date(value) ? Value(*as_date(value)) : value; };
    add({"the data's ", quoted("field", time->name), " runs from ", quoted("first", day(time->min)), " to ",
         quoted("last", day(time->max)), "."});
  }

  // Computed at its own grain: distinct counts and averages are not added up.
  void note_overall() {
    const auto* first = std::get_if<plan::Aggregate>(&call_.measures.front().node);
    if (first == nullptr || call_.breakdowns.empty() || draft_.rows.empty() ||
        std::ssize(draft_.rows) + evidence_.remainder.groups < 2)
      return;
    const Value& overall = evidence_.controls.front().parts.figure;
    if (is_null(overall) || !as_double(overall) ||
        (first->field && !model_.field(first->field->id).currency_field.empty()))
      return;
    const plan::Column& column = draft_.columns[call_.breakdowns.size()];
    Value sum;
    for (const plan::Group& group : evidence_.groups)
      sum = first->function == plan::Function::count_distinct ? crossfoot::add(sum, group.figures.front()) : Value();
    add({"across all ", named("groups", whole(std::ssize(draft_.rows) + evidence_.remainder.groups)), " groups, the ",
         quoted("measure", column.name), " is ", Fact{column, overall},
         compare(sum, overall) > 0 ? "; some are counted in several groups." : "."});
  }

  void note_left_out() {
    const plan::Remainder& rest = evidence_.remainder;
    if (call_.top && call_.top->per.empty() && std::ssize(draft_.rows) > call_.top->count)
      add({"rows tied with the last one are included."});
    if (draft_.complete) return;
    add({"the result is cut at the row limit, which leaves out ", named("groups left out", whole(rest.over_limit)),
         " groups."});
    const auto* first = std::get_if<plan::Aggregate>(&call_.measures.front().node);
    const bool adds_up =
        first != nullptr && (first->function == plan::Function::sum || first->function == plan::Function::count);
    const auto share = adds_up && rest.over_limit == rest.groups
                           ? share_of(rest.parts.front().figure, evidence_.controls.front().parts.figure)
                           : std::nullopt;
    if (share)
      add({"they hold ", *share, " of the ", quoted("measure", draft_.columns[call_.breakdowns.size()].name), "."});
  }

  void note_missing_values() {
    std::set<std::string> said;
    const auto aggregates = plan::aggregates_of(call_);
    for (std::size_t i = 0; i < aggregates.size(); ++i) {
      const plan::Parts& all = evidence_.controls[i].parts;
      if (all.values == all.rows || !said.insert(aggregates[i]->field->id).second) continue;
      add({"this rests on the ", named("rows with a value", whole(all.values)), " of ", named("rows", whole(all.rows)),
           " rows that have a value for ", quoted("field", model_.field(aggregates[i]->field->id).name), "."});
    }
  }

  void note_voided() {
    if (!findings_.voided) return;
    const auto& [status, measure, figure, total] = *findings_.voided;
    const plan::Column column = plan::columns_of({.measures = {measure}}, model_).front();
    std::vector<Part> parts{"this includes rows whose ",
                            quoted("field", status->name),
                            " is ",
                            quoted("statuses", listed(status->void_labels, "or")),
                            ": ",
                            Fact{column, figure}};
    if (const auto share = share_of(figure, total)) parts.insert(parts.end(), {", or ", *share, ","});
    parts.insert(parts.end(), {" of the ", quoted("measure", column.name), "."});
    add(parts);
  }

  void note_misfits() {
    for (const Field* field : fields_used(call_, model_)) {
      const catalog::Misfits& misfits = field->misfits;
      if (misfits.count == 0) continue;
      Strings places = misfits.places;
      if (misfits.count > std::ssize(places)) places.emplace_back("others");
      const bool is_one = misfits.count == 1;
      add({"in the source, ", named("unreadable cells", whole(misfits.count)), is_one ? " cell of " : " cells of ",
           quoted("field", field->name),
           field->is_date() ? (is_one ? " is not a date" : " are not dates")
                            : (is_one ? " is not a number" : " are not numbers"),
           is_one ? ", and counts as missing (" : ", and count as missing (", quoted("places", listed(places)), ")."});
    }
  }

  void note_partial_buckets(Date today) {
    const auto series = std::ranges::find_if(call_.breakdowns, plan::is_by<plan::ByGrain>);
    if (series == call_.breakdowns.end()) return;
    const std::size_t label = series - call_.breakdowns.begin();
    const Grain grain = std::get<plan::ByGrain>(series->by).grain;
    const plan::InPeriod period = plan::period_of(call_, series->field).value_or(plan::InPeriod{});
    const auto days = plan::days_with_data(model_, call_, series->field);
    const Grain step = plan::field_of(model_, call_, series->field).finest_grain.value_or(Grain::day);
    std::set<Date> partial;
    for (std::size_t row = 0; row < draft_.rows.size() && days; ++row) {
      const auto start = as_date(draft_.rows[row][label]);
      if (!start) continue;
      const Date end = start->plus(1, grain);
      const auto is_inside = [&](std::optional<Date> bound) { return bound > start && bound < end; };
      // Data that stops a day or two short of the end has simply had a quiet weekend.
      const int leeway = (end.days - start->days) / 8;
      const bool is_thin = grain > step && (is_inside(Date{days->first.days - leeway}) ||
                                            is_inside(Date{days->last.plus(1, step).days + leeway}));
      if (is_inside(period.from) || is_inside(period.until) || (today >= start && today < end) || is_thin)
        draft_.partial_rows.push_back(row), partial.insert(*start);
    }
    Strings names;
    for (const Date start : partial) names.push_back(start.spoken(grain));
    if (!names.empty())
      add({"the period or the data covers only part of ", quoted("partial buckets", listed(names)), "."});
  }

 private:
  void add(const std::vector<Part>& parts) {
    Sentence& note = draft_.notes.emplace_back();
    for (const Part& part : parts) {
      const auto* fact = std::get_if<Fact>(&part);
      note.pieces.push_back(fact == nullptr
                                ? Piece{Piece::Kind::words, std::get<const char*>(part)}
                                : Piece{Piece::Kind::fact, display(fact->value, fact->column), {draft_.facts.size()}});
      if (fact != nullptr) draft_.facts.push_back(*fact);
    }
  }

  Draft& draft_;
  const plan::Call& call_;
  const catalog::Model& model_;
  const Findings& findings_;
  const plan::Evidence& evidence_;
};

}  // namespace

void add_notes(Draft& draft, const plan::ApprovedPlan& plan, const Findings& findings, const FilterWords& words,
               Date today) {
  NoteWriter writer(draft, plan, findings);
  writer.note_emptiness(words);
  writer.note_overall();
  writer.note_left_out();
  writer.note_partial_buckets(today);
  writer.note_missing_values();
  writer.note_misfits();
  writer.note_voided();
}

}  // namespace crossfoot::answer
