#include "language/wording.h"

#include <algorithm>

#include "catalog/routes.h"
#include "core/enums.h"
#include "language/abridgement.h"
#include "language/english.h"
#include "language/spelling.h"
#include "plan/binding.h"
#include "plan/columns.h"
#include "plan/stocks.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using catalog::Field;
using plan::Condition;

std::string period_words(const plan::InPeriod& period, const catalog::Calendar& calendar) {
  // The coarsest calendar unit that starts on the date.
  const auto starting = [](Date date) {
    const Grain grain = date.start_of(Grain::year) == date    ? Grain::year
                        : date.start_of(Grain::month) == date ? Grain::month
                                                              : Grain::day;
    return date.spoken(grain == Grain::year && (date.civil().year < 1800 || date.civil().year > 2200) ? Grain::day
                                                                                                      : grain);
  };
  if (!period.until) return "since " + starting(*period.from);
  if (!period.from) return "before " + starting(*period.until);
  for (const Grain grain : {Grain::day, Grain::month, Grain::quarter, Grain::year}) {
    if (period.from->start_of(grain) == *period.from && period.from->plus(1, grain) == *period.until)
      return (grain == Grain::day ? "on " : "in ") + period.from->spoken(grain);
  }
  for (const Grain grain : {Grain::month, Grain::quarter, Grain::year}) {
    const catalog::TimeUnit unit{grain, true};
    if (calendar.fiscal && calendar.start_of(*period.from, unit) == *period.from &&
        calendar.plus(*period.from, 1, unit) == *period.until)
      return "in " + calendar.spoken(*period.from, unit);
  }
  return fmt("from {} to {}", period.from->spoken(), period.until->plus(-1, Grain::day).spoken());
}

class Writer {
 public:
  Writer(const plan::Plan& plan, const plan::Call& call, const catalog::Model& model, Style style)
      : plan_(plan), call_(call), model_(model), style_(style), spelling_{model, style} {}

  [[nodiscard]] std::string question() const {
    const auto brief = style_ == Style::exact || !call_.entity.empty() ? std::nullopt : abridged(call_.measures);
    Strings measures;
    for (const plan::Measure& one : brief ? std::span<const plan::Measure>() : std::span(call_.measures))
      measures.push_back(measure(one));
    if (brief) measures = {abridgement(*brief)};
    // Where it is named again, a measure that stands twice, or is left unsaid, goes by its place.
    const auto named = [&](std::int64_t position) {
      const bool has_name = brief ? position == brief->outcome()
                                  : std::ranges::find(measures, measures[position]) - measures.begin() == position;
      return has_name ? measures[brief ? 0 : position] : fmt("measure {}", position + 1);
    };
    Strings parts;
    const auto& top = call_.top;
    const bool leads_with_top = top && style_ != Style::exact && measures.size() == 1 && call_.entity.empty() &&
                                named(top->measure) == measures.front() &&
                                (top->per.empty() || top->per.back() + 1 == std::ssize(top->per));
    const std::string top_words =
        top ? fmt("{} {}", top->direction == plan::Direction::descending ? "top" : "bottom", top->count) : "";
    if (!call_.entity.empty()) {
      parts.push_back(fmt("list of {} showing {}", things(call_.entity), groups(0, call_.breakdowns.size(), false)));
      if (!measures.empty()) parts.push_back("with " + join(measures, " and "));
    } else if (leads_with_top) {
      parts.push_back(fmt("{} {} by {}", top_words, groups(top->per.size(), call_.breakdowns.size(), top->count > 1),
                          measures.front()));
      if (!top->per.empty()) parts.push_back("for each " + groups(0, top->per.size(), false));
    } else {
      parts.push_back(join(measures, " and "));
      if (!call_.breakdowns.empty()) parts.push_back("by " + groups(0, call_.breakdowns.size(), false));
    }
    // Without the comma, a period would seem to be that of the date named just before it.
    if (style_ != Style::natural && !plan::is_always(call_.where)) parts.back() += ",";
    if (!plan::is_always(call_.where)) parts.push_back(filter(call_.where));
    for (const auto& [position, comparator, value] : call_.having)
      parts.push_back(fmt("{} {} {} {}", call_.shape == plan::Shape::yes_no ? "and whether" : "having",
                          named(position) + (call_.shape == plan::Shape::yes_no ? " is" : ""),
                          comparator_words(comparator), number(value, unit_of(position))));
    if (top && !leads_with_top) {
      parts.back() += ",";
      parts.push_back(fmt("{} by {}", top_words, named(top->measure)));
      Strings within;
      for (const std::int64_t per : top->per) within.push_back(group(call_.breakdowns[per], false));
      if (!within.empty()) parts.push_back("within each " + join(within, " and "));
    }
    for (const plan::Sort& sort : call_.order) {
      const std::string key =
          sort.target == plan::Target::measure ? named(sort.index) : group(call_.breakdowns[sort.index], false);
      parts.back() += ",";
      parts.push_back(
          fmt("{} {} {}", &sort == &call_.order.front() ? "sorted by" : "then by", key, name_of(sort.direction)));
    }
    return join(parts, " ");
  }

  [[nodiscard]] std::string filter(const Condition& where) const {
    Strings periods;
    Strings tests;
    for (const Condition& part : plan::conjuncts(where)) {
      const auto* period = std::get_if<plan::InPeriod>(&part.node);
      if (period != nullptr && goes_unnamed(period->field)) {
        periods.push_back(period_words(*period, model_.calendar));
      } else {
        tests.push_back(condition(part, plan::conjuncts(where).size() > 1));
      }
    }
    if (!tests.empty()) periods.push_back("where " + join(tests, " and "));
    return join(periods, " ");
  }

 private:
  [[nodiscard]] bool goes_unnamed(const plan::FieldRef& ref) const {
    if (ref.id == plan::event_time_id) return true;
    const auto is_its_time = [&](const plan::Term& term) {
      return plan::event_time(model_, term) == &model_.field(ref.id);
    };
    return style_ == Style::natural && ref.via.empty() &&
           std::ranges::all_of(plan::terms_of(call_, model_), is_its_time);
  }

  [[nodiscard]] std::string name(const plan::FieldRef& ref, bool many = false) const {
    return spelling_.name(ref, many);
  }
  [[nodiscard]] std::string things(const std::string& entity, bool many = true) const {
    return spelling_.things(entity, many);
  }

  [[nodiscard]] catalog::Unit unit_of(std::int64_t measure) const {
    return plan::columns_of(call_, model_).at(call_.breakdowns.size() + measure).unit;
  }

  // Percentages are held as fractions.
  [[nodiscard]] static std::string number(const Value& value, catalog::Unit unit) {
    const auto* exact = std::get_if<Decimal>(&value);
    const auto hundredfold = exact != nullptr && unit == catalog::Unit::percent ? exact->shifted(2) : std::nullopt;
    return hundredfold ? hundredfold->without_trailing_zeros().to_string() + "%" : to_text(value);
  }

  [[nodiscard]] std::string literal(const Value& value, const plan::FieldRef& of) const {
    const auto* text = std::get_if<std::string>(&value);
    const Field* field = model_.find_field(of.id);
    if (text == nullptr) return number(value, field != nullptr ? field->unit : catalog::Unit::none);
    const auto is_plain = [](char c) { return is_alphanumeric(c) || !is_ascii(c) || c == ' '; };
    const bool stands_bare = style_ == Style::natural && !text->empty() && std::ranges::all_of(*text, is_plain) &&
                             !is_grammar(tokenise_phrase(*text));
    return stands_bare ? *text : '"' + replaced(*text, "\"", "\"\"") + '"';
  }

  [[nodiscard]] std::string measure(const plan::Measure& whole, bool is_operand = false) const {
    const std::string text = match(
        whole.node, [&](const plan::Aggregate& aggregate) { return aggregated(aggregate); },
        [&](const plan::Metric& use) {
          return spelling_.metric(*model_.find_metric(use.id)) + own_filter_of(use.where);
        },
        [&](const plan::Arithmetic& both) {
          return fmt("{} {} {}", measure(*both.left, true), plan::operator_words(both.op), measure(*both.right, true));
        },
        [&](const plan::Windowed& window) { return windowed(window); },
        [&](const plan::Shifted& shifted) {
          return fmt("{} {} earlier", measure(*shifted.of, true),
                     plan::length_words(shifted.periods, shifted.grain, shifted.fiscal));
        },
        [&](const plan::Nested& nested) {
          Strings per;
          for (const plan::Breakdown& breakdown : nested.per) {
            const Field* field = model_.find_field(breakdown.field.id);
            const bool is_key = style_ == Style::natural && field != nullptr &&
                                breakdown == plan::Breakdown{{model_.entity(field->entity).key}};
            per.push_back(is_key ? things(field->entity, false) : group(breakdown, false));
          }
          return fmt("{} {} per {}{}",
                     nested.function == plan::Function::sum ? "sum of" : plan::function_words({nested.function}),
                     measure(*nested.of, true), join(per, " and "), style_ == Style::natural ? "" : " that has rows");
        });
    return is_operand && !plan::is_measure<plan::Aggregate>(whole) && !plan::is_measure<plan::Metric>(whole)
               ? "(" + text + ")"
               : text;
  }

  [[nodiscard]] std::string abridgement(const Abridgement& brief) const {
    const auto* rows = std::get_if<plan::Aggregate>(&brief.core.node);
    const bool is_share = brief.op == plan::Operator::ratio;
    const bool is_of_rows = is_share && rows != nullptr && !rows->field;
    const std::string head =
        fmt("{}{}", abridgement_words(brief.op), is_of_rows ? things(rows->entity) : measure(brief.core));
    if (brief.back)
      return fmt("{} ({} {} earlier)", head, brief.starts_with_base ? "from" : "against",
                 plan::length_words(brief.back->count, brief.back->unit.grain, brief.back->unit.fiscal));
    const std::string subject = own_filter_of(brief.subject);
    if (is_share) return head + subject;
    return brief.starts_with_base ? fmt("{} from{} to{}", head, own_filter_of(brief.base), subject)
                                  : fmt("{}{} against{}", head, subject, own_filter_of(brief.base));
  }

  [[nodiscard]] std::string windowed(const plan::Windowed& window) const {
    std::string text = fmt("{} {}", window_words(window.kind), measure(*window.of, true));
    if (window.buckets) text += fmt(" over {} periods", *window.buckets);
    Strings within;
    // Inside a nested aggregate, a position may be one of its own breakdowns.
    for (const std::int64_t per : window.per)
      within.push_back(per < std::ssize(call_.breakdowns) ? group(call_.breakdowns[per], false)
                                                          : fmt("breakdown {}", per + 1));
    return within.empty() ? text : text + " within each " + join(within, " and ");
  }

  [[nodiscard]] std::string own_filter_of(const Condition& where) const {
    return plan::is_always(where) ? "" : " (where " + condition(where, false) + ")";
  }

  [[nodiscard]] std::string other_call(const std::string& id) const {
    return "(" + Writer(plan_, *std::ranges::find(plan_.calls, id, &plan::Call::id), model_, style_).question() + ")";
  }

  [[nodiscard]] std::string aggregated(const plan::Aggregate& aggregate) const {
    const std::string own_filter = own_filter_of(aggregate.where);
    const std::string words = plan::function_words(aggregate);
    if (!aggregate.field) return fmt("{} {}{}", words, things(aggregate.entity), own_filter);
    if (!call_.entity.empty()) return name(*aggregate.field) + own_filter;
    const Field& field = *plan::bind_field(model_, aggregate.entity, *aggregate.field)->field;
    const bool is_borrowed = field.entity != aggregate.entity;
    if (style_ == Style::natural && plan_.calls.size() == 1 && is_borrowed &&
        aggregate.function == plan::Function::count_distinct && field.id == model_.entity(field.entity).key) {
      return fmt("number of {}{}", things(field.entity), own_filter);
    }
    const bool is_no_total = field.is_level && !plan_.analysis && plan::adds_stock_over_time(call_, model_);
    const bool says_sum = aggregate.function == plan::Function::sum &&
                          (style_ != Style::natural || field.name.starts_with(words) || is_no_total);
    const std::string function = says_sum                                      ? "sum of"
                                 : aggregate.function == plan::Function::count ? "number of known"
                                                                               : words;
    return fmt("{} {}{}{}", function, name(*aggregate.field, plan::is_count(aggregate.function)),
               is_borrowed ? " counted over " + things(aggregate.entity) : "", own_filter);
  }

  [[nodiscard]] std::string group(const plan::Breakdown& breakdown, bool many) const {
    const auto of_date = [&](const std::string& unit) {
      return (many && !unit.contains(' ') ? plural(unit) : unit) +
             (goes_unnamed(breakdown.field) ? "" : " of " + name(breakdown.field));
    };
    return match(
        breakdown.by,
        [&](const plan::ByValue& by) {
          if (by.pseudonymous) return (many ? "pseudonyms of " : "pseudonym of ") + name(breakdown.field);
          return plan::field_of(model_, call_, breakdown.field).is_measure() && style_ != Style::natural &&
                         call_.entity.empty()
                     ? name(breakdown.field) + " values"
                     : name(breakdown.field, many);
        },
        [&](const plan::ByGrain& by) { return (by.fiscal ? "fiscal " : "") + of_date(std::string(name_of(by.grain))); },
        [&](const plan::ByPart& by) { return of_date(plan::part_words(by.part)); },
        [&](const plan::ByBin& by) { return fmt("{} in bins of {}", name(breakdown.field), to_text(by.width)); });
  }

  // How many breakdowns from `first` on are the key and the names of one entity.
  [[nodiscard]] std::size_t columns_of_one_thing(std::size_t first, std::size_t end) const {
    const Field* field = model_.find_field(call_.breakdowns[first].field.id);
    if (field == nullptr) return 0;
    const catalog::Entity& entity = model_.entity(field->entity);
    std::size_t at = first;
    const auto take = [&](const std::string& id) {
      at += at < end && call_.breakdowns[at] == plan::Breakdown{{id}} ? 1 : 0;
    };
    take(entity.key);
    if (at > first || field->unique) std::ranges::for_each(entity.label_fields, take);
    return at - first;
  }

  [[nodiscard]] std::string groups(std::size_t first, std::size_t end, bool many) const {
    Strings names;
    for (std::size_t i = first; i < end; ++i) {
      const std::size_t parts = style_ == Style::natural && model_.entities.size() > 1 && call_.entity.empty() &&
                                        &call_ == &plan_.calls.back() && plan_.calls.size() == 1
                                    ? columns_of_one_thing(i, end)
                                    : 0;
      names.push_back(parts == 0 ? group(call_.breakdowns[i], many)
                                 : things(model_.field(call_.breakdowns[i].field.id).entity, many));
      i += std::max<std::size_t>(parts, 1) - 1;
    }
    return join(names, " and ");
  }

  [[nodiscard]] std::string junction(const std::vector<Condition>& parts, std::string_view word, bool bracketed) const {
    Strings texts;
    for (const Condition& part : parts) texts.push_back(condition(part, true));
    return bracketed ? "(" + join(texts, word) + ")" : join(texts, word);
  }

  [[nodiscard]] std::string members(const plan::InSet& set) const {
    Strings values;
    for (const Value& value : set.values) values.push_back(literal(value, set.field));
    return join(values, " or ");
  }

  [[nodiscard]] std::string negation(const Condition& part) const {
    const auto* set = std::get_if<plan::InSet>(&part.node);
    if (set != nullptr && style_ != Style::exact && !std::holds_alternative<bool>(set->values.front()))
      return fmt("{} is not {}", name(set->field), members(*set));
    if (const auto* missing = std::get_if<plan::IsMissing>(&part.node)) return name(missing->field) + " is not missing";
    return "not (" + condition(part, false) + ")";
  }

  [[nodiscard]] std::string condition(const Condition& whole, bool is_part) const {
    return match(
        whole.node, [&](const plan::AllOf& all) { return junction(all.parts, " and ", is_part); },
        [&](const plan::AnyOf& any) { return junction(any.parts, " or ", is_part); },
        [&](const plan::Not& negated) { return negation(*negated.part); },
        [&](const plan::Compare& test) {
          return fmt("{} is {} {}", name(test.field), comparator_words(test.comparator),
                     literal(test.value, test.field));
        },
        [&](const plan::InSet& set) {
          if (set.values == Row{false, true}) return fmt("({0} is false or {0} is true)", name(set.field));
          return fmt("{} is {}", name(set.field), members(set));
        },
        [&](const plan::InPeriod& period) {
          return (period.field.id == plan::event_time_id ? "" : name(period.field) + " is ") +
                 period_words(period, model_.calendar);
        },
        [&](const plan::TextMatch& test) {
          return fmt("{} {} \"{}\"", name(test.field), replaced(std::string(name_of(test.test)), "_", " "),
                     replaced(test.text, "\"", "\"\""));
        },
        [&](const plan::IsMissing& missing) { return name(missing.field) + " is missing"; },
        [&](const plan::HasRelated& related) {
          if (plan::is_always(*related.where))
            return fmt("{} has some {}", things(related.owner, false), things(related.rows));
          return fmt("{} has {} (where {})", things(related.owner, false), things(related.rows),
                     condition(*related.where, false));
        },
        [&](const plan::CompareToCall& test) {
          return fmt("{} is {} {}", name(test.field), comparator_words(test.comparator), other_call(test.call));
        },
        [&](const plan::InCall& test) { return fmt("{} is among {}", name(test.field), other_call(test.call)); });
  }

  const plan::Plan& plan_;
  const plan::Call& call_;
  const catalog::Model& model_;
  Style style_;
  Spelling spelling_;
};

}  // namespace

std::string word_plan(const plan::Plan& plan, const catalog::Model& model, Style style) {
  return plan.analysis ? word_analysis(plan, model, style) : Writer(plan, plan.calls.back(), model, style).question();
}

std::string word_filter(const plan::Plan& plan, const Condition& filter, const catalog::Model& model) {
  return Writer(plan, plan.calls.back(), model, Style::natural).filter(filter);
}

}  // namespace crossfoot::language
