#include <algorithm>
#include <ranges>
#include <set>

#include "answer/compose.h"
#include "answer/figures.h"
#include "answer/narrator.h"
#include "plan/binding.h"
#include "plan/budget.h"
#include "plan/stocks.h"
#include "plan/walk.h"

namespace crossfoot::answer {
namespace {

using catalog::Field;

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
  for (const plan::Term& term : plan::terms_of(call, model)) {
    const auto add = [&](const plan::FieldRef& ref) {
      fields.insert(plan::bind_field(model, term, ref).value().field);
    };
    if (term.aggregate.field) add(*term.aggregate.field);
    for (const plan::Breakdown& breakdown : call.breakdowns) add(breakdown.field);
    collect_fields(model, term.aggregate.entity, term.dated(plan::all_of(call.where, term.aggregate.where)), fields);
  }
  for (std::vector<const Field*> unread(std::from_range, fields); !unread.empty();) {
    const Field* field = unread.back();
    unread.pop_back();
    for (const std::string& id : field->expression ? catalog::fields_read(*field->expression) : Strings()) {
      if (fields.insert(&model.field(id)).second) unread.push_back(&model.field(id));
    }
  }
  return fields;
}

class NoteWriter {
 public:
  NoteWriter(Draft& draft, const plan::ApprovedPlan& plan, const Findings& findings)
      : draft_(draft),
        plan_(plan),
        call_(plan.call()),
        model_(plan.model()),
        findings_(findings),
        evidence_(findings.evidence) {}

  void note_emptiness(const FilterWords& words) {
    if (!findings_.emptiness) {
      const std::int64_t others = evidence_.remainder.groups - evidence_.remainder.too_small;
      if (draft_.rows.empty() && (others > 0 || evidence_.remainder.too_small == 0))
        others == 1   ? add({"the only group does not qualify."})
        : others == 2 ? add("neither group qualifies.")
                      : add({"none of the ", named("groups", whole(others)), " groups qualifies."});
      return;
    }
    const auto& [culprit, time] = *findings_.emptiness;
    if (!has_no_rows(plan_, findings_) && (time == nullptr || !asks_whether_any(call_))) return;
    const auto is_before_data = [](const plan::Input& input) {
      return input.frame && input.frame->known_from == plan::last_date;
    };
    if (std::ranges::all_of(plan_.expansion().inputs, is_before_data))
      return add({"the period that this looks back at is before the data."});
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
    if (call_.shape == plan::Shape::rows) return note_rows_listed();
    const std::int64_t groups = std::ssize(draft_.rows) + evidence_.remainder.groups;
    if (plan::is_measure<plan::Arithmetic>(call_.measures.front()) || draft_.rows.empty() || groups < 2 ||
        evidence_.remainder.too_small > 0 || plan::takes_stock(call_, model_))
      return;
    const Value overall = Figures(plan_, evidence_).overall(plan_.expansion().figures.front());
    const auto is_in_currencies = [&](const plan::Term& term) { return plan::is_in_currencies(model_, term); };
    if (!as_double(overall) || std::ranges::any_of(plan::terms_of(call_.measures.front(), model_), is_in_currencies))
      return;
    const plan::Column& column = draft_.columns[call_.breakdowns.size()];
    Value sum;
    for (const plan::Group& group : evidence_.groups)
      sum = is_first(plan::Function::count_distinct) ? crossfoot::add(sum, group.figures.front()) : Value();
    add({groups == 2 ? Phrase("across both") : Phrase{"across all ", named("groups", whole(groups))}, " groups, the ",
         quoted("measure", column.name), " is ", Fact{column, overall},
         compare(sum, overall) > 0 ? "; some are counted in several groups." : "."});
  }

  void note_rows_listed() {
    if (draft_.rows.empty()) return;
    const std::int64_t matching = evidence_.controls.front().parts.rows;
    if (matching == 1) return add("this is the only matching row.");
    const Fact listed = named("rows listed", whole(std::ssize(draft_.rows)));
    add({"this lists ", listed, " of the ", named("rows", whole(matching)), " matching rows."});
  }

  void note_stocks() {
    if (draft_.rows.empty()) return;
    if (plan::adds_stock_over_time(call_, model_))
      add({"a figure that spans several dates adds a stock up over time, so what stays is counted again."});
    const auto shares_dates = [&](const Field* time) { return time->distinct < model_.entity(time->entity).rows; };
    if (std::ranges::any_of(plan::stock_times(call_, model_, plan::Function::mean), shares_dates))
      add({"the average is of rows, and not of each date's total."});
  }

  void note_small_groups() {
    const std::int64_t hidden = evidence_.remainder.too_small;
    const Fact minimum = named("minimum group size", whole(model_.viewer.min_group_size));
    if (hidden > 0 && call_.breakdowns.empty())
      return add({"this is not shown: it rests on under ", minimum, " people."});
    if (hidden > 0)
      add({"groups of under ", minimum, " people are not shown, which leaves out ",
           named("small groups", whole(hidden)), call_.top ? ". The ranking is of the others." : "."});
  }

  void note_moves() {
    std::optional<Date> stop;
    bool reads_before_data = false;
    for (const plan::Input& input :
         draft_.rows.empty() ? std::span<const plan::Input>() : std::span(plan_.expansion().inputs)) {
      if (input.frame && input.frame->is_shifted) stop = std::max(stop, input.frame->stops_on);
      reads_before_data |= input.frame && input.frame->reads_before_data;
    }
    if (stop)
      add({"the data stops on ", quoted("last day", *stop),
           ", so that period is set against the same span of the earlier one."});
    if (reads_before_data)
      add({"the data starts within the first period that is looked back at, and covers only part of it."});
  }

  void note_stale_tables(Date today) {
    for (const std::string& id : plan::entities_of(call_, model_)) {
      const catalog::Entity& entity = model_.entity(id);
      const Field* time = entity.fresh_within ? plan::freshness_field(model_, id) : nullptr;
      const auto newest = time != nullptr ? as_date(time->max) : std::nullopt;
      if (!newest || model_.calendar.plus(*newest, entity.fresh_within->count, entity.fresh_within->unit) >= today)
        continue;
      add({"the ", quoted("table", plural(entity.name)), " are out of date: the newest is from ",
           quoted("newest", *newest), "."});
    }
  }

  void note_left_out() {
    const plan::Remainder& rest = evidence_.remainder;
    if (call_.top && call_.top->per.empty() && std::ssize(draft_.rows) > call_.top->count)
      add({"rows tied with the last one are included."});
    if (draft_.complete) return;
    add({"the result is cut at the row limit, which leaves out ", named("groups left out", whole(rest.over_limit)),
         rest.over_limit == 1 ? " group." : " groups."});
    const bool adds_up = !draft_.lists_rows && (is_first(plan::Function::sum) || is_first(plan::Function::count));
    const auto share = adds_up && rest.over_limit == rest.groups
                           ? share_of(rest.parts.front().figure, evidence_.controls.front().parts.figure)
                           : std::nullopt;
    if (share)
      add({rest.over_limit == 1 ? "it holds " : "they hold ", *share, " of the ",
           quoted("measure", draft_.columns[call_.breakdowns.size()].name), "."});
  }

  void note_missing_values() {
    std::set<std::string> said;
    for (const auto& [input, control] : std::views::zip(plan_.expansion().inputs, evidence_.controls)) {
      const plan::Parts& all = control.parts;
      // A moved input may read a row several times, so its counts are not of rows.
      if (all.values == all.rows || !input.is_plain() || draft_.lists_rows ||
          std::ranges::contains(plan_.expansion().head_counts, &input - plan_.expansion().inputs.data()))
        continue;
      const Field& field = *plan::bind_field(model_, input.term, *input.term.aggregate.field)->field;
      const std::string& name = field.hidden && input.term.metric != nullptr ? input.term.metric->name : field.name;
      if (said.insert(name).second)
        add({"this rests on the ", named("rows with a value", whole(all.values)), " of ",
             named("rows", whole(all.rows)), " rows that have a value for ", quoted("field", name), "."});
    }
  }

  // An analysis reads other periods than the one that it is about, so there only the share means anything.
  void note_voided(bool gives_figure) {
    if (!findings_.voided || is_null(findings_.voided->figure)) return;
    const auto& [status, measure, figure, total] = *findings_.voided;
    const plan::Column column = plan::columns_of({.measures = {measure}}, model_).front();
    const auto share = share_of(figure, total);
    const Phrase amount = share && !gives_figure
                              ? Phrase(*share)
                              : Phrase{Fact{column, figure}, share ? Phrase{", or ", *share, ","} : Phrase()};
    add({"this includes rows whose ", quoted("field", status->name), " is ",
         quoted("statuses", listed(status->void_labels, "or")), ": ", amount, " of the ",
         quoted("measure", column.name), "."});
  }

  void note_rows(Date today, bool gives_figures) {
    note_stale_tables(today);
    if (evidence_.remainder.too_small == 0) note_missing_values();
    note_misfits();
    note_voided(gives_figures);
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
    if (series == call_.breakdowns.end() || draft_.lists_rows || plan::takes_stock(call_, model_)) return;
    const std::size_t label = series - call_.breakdowns.begin();
    const catalog::TimeUnit unit = plan::unit_of(std::get<plan::ByGrain>(series->by));
    const plan::InPeriod period = plan::period_of(call_, series->field).value_or(plan::InPeriod{});
    const auto days = plan::days_with_data(model_, call_, series->field);
    const Grain step = plan::field_of(model_, call_, series->field).finest_grain.value_or(Grain::day);
    std::set<Date> partial;
    for (std::size_t row = 0; row < draft_.rows.size() && days; ++row) {
      const auto start = as_date(draft_.rows[row][label]);
      if (!start) continue;
      const Date end = model_.calendar.plus(*start, 1, unit);
      const auto is_inside = [&](std::optional<Date> bound) { return bound > start && bound < end; };
      // Data that stops a day or two short of the end has simply had a quiet weekend.
      const int leeway = (end.days - start->days) / 8;
      const bool is_thin = unit.grain > step && (is_inside(Date{days->first.days - leeway}) ||
                                                 is_inside(Date{days->last.plus(1, step).days + leeway}));
      if (is_inside(period.from) || is_inside(period.until) || (today >= start && today < end) || is_thin)
        draft_.partial_rows.push_back(row), partial.insert(*start);
    }
    Strings names;
    for (const Date start : partial) names.push_back(model_.calendar.spoken(start, unit));
    if (!names.empty())
      add({"the period or the data covers only part of ", quoted("partial buckets", listed(names)), "."});
  }

 private:
  // Whether the first measure is one plain aggregate, of this function.
  [[nodiscard]] bool is_first(plan::Function function) const {
    const auto* only = std::get_if<plan::Figure::Of>(&plan_.expansion().figures.front().node);
    return only != nullptr && plan_.expansion().inputs[only->input].is_plain() &&
           plan_.expansion().inputs[only->input].function() == function;
  }

  void add(const Phrase& phrase) { Narrator(draft_).note(phrase); }

  Draft& draft_;
  const plan::ApprovedPlan& plan_;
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
  writer.note_small_groups();
  if (draft.rows.empty() && findings.evidence.remainder.too_small > 0) return;
  writer.note_overall();
  writer.note_stocks();
  writer.note_left_out();
  writer.note_partial_buckets(today);
  writer.note_moves();
  writer.note_rows(today, true);
}

void add_caveats(Draft& draft, const plan::ApprovedPlan& plan, const Findings& findings, Date today) {
  NoteWriter(draft, plan, findings).note_rows(today, false);
}

}  // namespace crossfoot::answer
