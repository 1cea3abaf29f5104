#include "language/notation.h"

#include <algorithm>
#include <utility>

#include "language/abridgement.h"
#include "language/draft.h"
#include "language/notation_scanner.h"
#include "language/wording.h"
#include "plan/columns.h"
#include "plan/normal_form.h"
#include "plan/validator.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using plan::Breakdown;
using plan::Condition;
using plan::Function;
template <class T>
using Maybe = std::optional<T>;

constexpr int max_depth = 40;
constexpr int max_attempts = 20'000;

// The mirror of wording.cpp.
class Reader {
 public:
  Reader(std::string_view text, const Context& context, Style style) : in_(text, context, style) {}

  Maybe<plan::Plan> whole() && {
    return call() && in_.rest.empty() ? Maybe<plan::Plan>({std::move(calls_)}) : std::nullopt;
  }

 private:
  // Leaves no trace where it fails.
  template <class Read>
  auto attempt(Read read) -> decltype(read()) {
    const auto [text, calls] = std::pair(in_.rest, calls_.size());
    auto result = ++depth_ > max_depth || ++attempts_ > max_attempts ? decltype(read())() : read();
    --depth_;
    if (!result) in_.rest = text, calls_.resize(calls);
    return result;
  }

  template <class Read>
  auto after(std::string_view words, Read read, std::string_view closing = {}) {
    return attempt([&] {
      auto result = in_.take(words) ? std::invoke(read, this) : decltype(std::invoke(read, this))();
      return closing.empty() || in_.take(closing) ? result : decltype(result)();
    });
  }

  template <class T>
  std::vector<T> joined(Maybe<T> first, std::string_view word, Maybe<T> (Reader::*read)()) {
    std::vector<T> all;
    for (Maybe<T> next = std::move(first); next; next = after(word, read)) all.push_back(std::move(*next));
    return all;
  }

  Maybe<plan::FieldRef> field() { return in_.field(entity_); }
  Maybe<std::string> things() { return in_.things(); }
  Maybe<std::int64_t> count() { return in_.count(); }
  Maybe<plan::Comparator> comparator() {
    return in_.take_one<plan::Comparator>([](auto one) { return fmt("{} ", comparator_words(one)); });
  }

  Maybe<catalog::TimeUnit> unit() {
    const bool fiscal = in_.take("fiscal ");
    const auto grain = in_.take_one<Grain>([](Grain one) { return name_of(one); }).or_else([&] {
      return in_.take_one<Grain>([](Grain one) { return plural(name_of(one)); });
    });
    return grain.transform([&](Grain one) { return catalog::TimeUnit{one, fiscal}; });
  }

  Maybe<Breakdown> group() {
    const auto of_date = [&] { return after(" of ", &Reader::field).value_or(plan::event_time_ref()); };
    const std::string_view start = in_.rest;
    Maybe<Breakdown> found;
    if (const auto part = in_.take_one<plan::DatePart>(plan::part_words)) {
      found = {of_date(), plan::ByPart{*part}};
    } else if (const auto by = attempt([&] { return unit(); })) {
      found = {of_date(), plan::ByGrain{by->grain, by->fiscal}};
    }
    const std::string_view after_time = std::exchange(in_.rest, start);
    const bool is_pseudonym = in_.take("pseudonym of ") || in_.take("pseudonyms of ");
    const auto ref = field();
    if (!ref || in_.rest.size() > after_time.size()) return in_.rest = after_time, found;
    if (const auto width = in_.take(" in bins of ") ? in_.number() : std::nullopt)
      return Breakdown{*ref, plan::ByBin{*width}};
    in_.take(" values");
    return Breakdown{*ref, plan::ByValue{is_pseudonym}};
  }
  std::vector<Breakdown> groups() { return joined(group(), " and ", &Reader::group); }

  Maybe<Condition> test_of(const plan::FieldRef& ref) {
    if (const auto test = in_.take_one<plan::TextTest>(
            [](auto one) { return fmt(" {} ", replaced(std::string(name_of(one)), "_", " ")); }))
      return in_.quoted().transform(
          [&](const std::string& text) { return Condition{plan::TextMatch{ref, *test, text}}; });
    if (!in_.take(" is ")) return std::nullopt;
    if (const auto other = after("among (", &Reader::call, ")")) return Condition{plan::InCall{ref, *other}};
    if (const auto period = in_.period(ref)) return Condition{*period};
    if (const auto way = comparator()) {
      if (const auto other = after("(", &Reader::call, ")")) return Condition{plan::CompareToCall{ref, *way, *other}};
      return in_.literal(ref).transform([&](const Value& value) { return Condition{plan::Compare{ref, *way, value}}; });
    }
    const bool is_negated = in_.take("not ");
    plan::InSet set{ref};
    const bool is_missing = in_.take("missing");
    for (Maybe<Value> value = is_missing ? std::nullopt : in_.literal(ref); value;
         value = after(" or ", [&](Reader*) { return in_.literal(ref); }))
      set.values.push_back(*value);
    if (!is_missing && set.values.empty()) return std::nullopt;
    const Condition test = is_missing ? Condition{plan::IsMissing{ref}} : Condition{set};
    return is_negated ? Condition{plan::Not{test}} : test;
  }

  Maybe<Condition> related() {
    const auto owner = things();
    if (!owner || !in_.take(" has ")) return std::nullopt;
    in_.take("some ");
    const auto rows = things();
    if (!rows) return std::nullopt;
    const std::string outer = std::exchange(entity_, *rows);
    const Condition where = filter_in_brackets();
    entity_ = outer;
    return Condition{plan::HasRelated{*owner, *rows, where}};
  }

  Maybe<Condition> test() {
    if (const auto inner = after("not (", &Reader::condition, ")")) return Condition{plan::Not{*inner}};
    return after("(", &Reader::condition, ")")
        .or_else([&] {
          return in_.period(plan::event_time_ref()).transform([](const plan::InPeriod& period) {
            return Condition{period};
          });
        })
        .or_else([&] { return attempt([&] { return related(); }); })
        .or_else([&] {
          return attempt([&] { return field().and_then([&](const plan::FieldRef& ref) { return test_of(ref); }); });
        });
  }

  Maybe<Condition> condition() {
    const auto first = test();
    if (!first) return std::nullopt;
    if (auto all = joined(first, " and ", &Reader::test); all.size() > 1) return Condition{plan::AllOf{all}};
    return Condition{plan::AnyOf{joined(first, " or ", &Reader::test)}};
  }

  Condition filter_in_brackets() { return after(" (where ", &Reader::condition, ")").value_or(Condition{}); }

  Maybe<plan::Aggregate> function() {
    const std::string_view start = in_.rest;
    if (in_.take("sum of ")) return plan::Aggregate{Function::sum};
    if (const auto nth = count();
        nth && in_.take(plan::function_words({.function = Function::percentile, .percentile = nth})
                            .substr(std::to_string(*nth).size()) +
                        " "))
      return plan::Aggregate{.function = Function::percentile, .percentile = nth};
    in_.rest = start;
    return in_.take_one<Function>([](Function one) { return plan::function_words({one}) + " "; })
        .transform([](Function one) { return plan::Aggregate{one}; });
  }

  Maybe<plan::Measure> aggregate() {
    auto found = is_list_ ? plan::Aggregate{Function::max} : function();
    if (!found) return std::nullopt;
    if (found->function == Function::count && !in_.take("known ")) {
      found->entity = things().value_or("");
    } else if (found->field = field(); found->field) {
      const std::string own = found->field->id.substr(0, found->field->id.find('.'));
      found->entity = is_list_ ? entity_ : after(" counted over ", &Reader::things).value_or(own);
    }
    if (found->entity.empty()) return std::nullopt;
    if (entity_.empty()) entity_ = found->entity;
    found->where = filter_in_brackets();
    return plan::Measure{*found};
  }

  Maybe<plan::Measure> operand() {
    if (auto inner = after("(", &Reader::measure, ")")) return inner;
    const std::string_view start = in_.rest;
    const catalog::Metric* metric = is_list_ ? nullptr : in_.metric();
    const std::string_view after_metric = std::exchange(in_.rest, start);
    if (auto found = attempt([&] { return aggregate(); });
        metric == nullptr || (found && in_.rest.size() < after_metric.size()))
      return found;
    in_.rest = after_metric;
    return plan::Measure{plan::Metric{metric->id, filter_in_brackets()}};
  }

  // Breakdowns are named before they are read, so a window holds the places of their names in `pending_` for now.
  Maybe<std::int64_t> position_named() {
    if (const auto number = after("breakdown ", &Reader::count)) return *number - 1;
    const auto named = group();
    if (named) pending_.push_back(*named);
    return named ? Maybe<std::int64_t>(-std::ssize(pending_)) : std::nullopt;
  }

  Maybe<plan::Measure> window() {
    const auto kind = in_.take_one<plan::WindowKind>([](auto one) { return fmt("{} ", window_words(one)); });
    const auto of = kind ? operand() : std::nullopt;
    if (!of) return std::nullopt;
    const auto buckets = after(" over ", &Reader::count, " periods");
    return plan::Measure{
        plan::Windowed{*kind, *of, buckets,
                       joined(after(" within each ", &Reader::position_named), " and ", &Reader::position_named)}};
  }

  Maybe<plan::Measure> nested() {
    const auto outer = function();
    const auto of = outer ? operand() : std::nullopt;
    const auto per = of && in_.take(" per ") ? groups() : std::vector<Breakdown>();
    in_.take(" that has rows");
    return per.empty() ? std::nullopt : Maybe<plan::Measure>({plan::Nested{outer->function, *of, per}});
  }

  Maybe<catalog::Length> length_back() {
    const auto periods = count();
    const auto by = periods && in_.take(" ") ? unit() : std::nullopt;
    return by && in_.take(" earlier") ? Maybe<catalog::Length>({static_cast<int>(*periods), *by}) : std::nullopt;
  }

  Maybe<Abridgement> abridgement() {
    const auto op = in_.take_one<plan::Operator>(abridgement_words);
    if (!op) return std::nullopt;
    // Things come first: "percentage of trips (where ...)", but not "of trip fare".
    const auto rows = op == plan::Operator::ratio ? attempt([&] {
      auto named = things();
      return in_.rest.starts_with(" (where ") ? named : std::nullopt;
    })
                                                  : std::nullopt;
    if (rows) entity_ = *rows;
    const auto core =
        rows ? Maybe<plan::Measure>({plan::Aggregate{Function::count, *rows, {}, {}, filter_in_brackets()}})
             : operand();
    if (!core) return std::nullopt;
    Abridgement brief{*op, *core};
    if (own_filter(brief.core) == nullptr) return std::nullopt;
    brief.subject = std::exchange(*own_filter(brief.core), {});
    if (op == plan::Operator::ratio) return brief;
    if (brief.back = after(" (against ", &Reader::length_back, ")"); brief.back) return brief;
    if (in_.take(" against")) return brief.base = filter_in_brackets(), brief;
    brief.starts_with_base = true;
    if (brief.back = after(" (from ", &Reader::length_back, ")"); brief.back) return brief;
    if (!in_.take(" from")) return std::nullopt;
    brief.base = filter_in_brackets();
    if (!in_.take(" to")) return std::nullopt;
    brief.subject = filter_in_brackets();
    return brief;
  }

  Maybe<plan::Measure> measure() {
    if (auto wrapped = attempt([&] { return window(); }).or_else([&] { return attempt([&] { return nested(); }); }))
      return wrapped;
    const auto first = operand();
    if (!first) return std::nullopt;
    const auto arithmetic = [&]() -> Maybe<plan::Measure> {
      const auto op = in_.take_one<plan::Operator>([](auto one) { return fmt(" {} ", plan::operator_words(one)); });
      return (op ? operand() : std::nullopt).transform([&](const plan::Measure& second) {
        return plan::Measure{plan::Arithmetic{*op, *first, second}};
      });
    };
    const auto shift = [&] {
      return after(" ", &Reader::length_back).transform([&](catalog::Length back) {
        return plan::Measure{plan::Shifted{*first, back.count, back.unit.grain, back.unit.fiscal}};
      });
    };
    return attempt(arithmetic).or_else(shift).value_or(*first);
  }

  static std::int64_t position_of(const Breakdown& named, const plan::Call& call) {
    return std::ranges::find(call.breakdowns, named) - call.breakdowns.begin();
  }

  plan::Measure with_positions(const plan::Measure& given, const plan::Call& call) {
    plan::Measure measure =
        plan::with_parts(given, [&](const plan::Measure& part) { return with_positions(part, call); });
    if (auto* window = std::get_if<plan::Windowed>(&measure.node)) {
      for (std::int64_t& per : window->per) per = per < 0 ? position_of(pending_[-per - 1], call) : per;
    }
    return measure;
  }

  // A measure that is named again is written just as it was.
  Maybe<std::int64_t> measure_named(const Strings& written) {
    if (const auto place = after("measure ", &Reader::count)) return *place - 1;
    Maybe<std::int64_t> found;
    for (std::int64_t at = 0; at < std::ssize(written); ++at) {
      if (in_.rest.starts_with(written[at]) && (!found || written[at].size() > written[*found].size())) found = at;
    }
    if (found) in_.rest.remove_prefix(written[*found].size());
    return found;
  }

  void read_measures(plan::Call& call, Strings& written) {
    const std::string_view opening = in_.rest;
    if (const auto brief = attempt([&] { return abridgement(); })) {
      call.measures = brief->measures();
      written.resize(call.measures.size());
      written[brief->outcome()] = opening.substr(0, opening.size() - in_.rest.size());
      if (call.top) call.top->measure = brief->outcome();
      return;
    }
    do {
      const std::string_view start = in_.rest;
      const auto next = written.empty() ? measure() : after(" and ", &Reader::measure);
      if (!next) return;
      call.measures.push_back(*next);
      written.emplace_back(start.substr(0, start.size() - in_.rest.size()).substr(written.empty() ? 0 : 5));
    } while (true);
  }

  Maybe<plan::Top> top() {
    const bool is_top = in_.take("top ");
    const auto wanted = is_top || in_.take("bottom ") ? count() : std::nullopt;
    return wanted.transform([&](std::int64_t n) {
      return plan::Top{n, 0, is_top ? plan::Direction::descending : plan::Direction::ascending};
    });
  }

  bool read_opening(plan::Call& call, Strings& written) {
    if (const auto entity = after("list of ", &Reader::things, " showing ")) {
      entity_ = call.entity = *entity;
      is_list_ = true;
      call.breakdowns = groups();
      if (in_.take(" with ")) read_measures(call, written);
      is_list_ = false;
      return !call.breakdowns.empty();
    }
    call.top = attempt([&] { return top(); });
    const auto ranked = call.top && in_.take(" ") ? groups() : std::vector<Breakdown>();
    if (call.top && !in_.take(" by ")) return false;
    read_measures(call, written);
    if (in_.take(call.top ? " for each " : " by ")) call.breakdowns = groups();
    for (std::int64_t per = 0; call.top && per < std::ssize(call.breakdowns); ++per) call.top->per.push_back(per);
    call.breakdowns.append_range(ranked);
    return !call.measures.empty();
  }

  void read_filter(plan::Call& call) {
    const auto period = [&](Reader*) { return in_.period(plan::event_time_ref()); };
    for (const std::string_view gap : {", ", " "}) {
      while (const auto found = after(gap, period)) call.where = plan::all_of(call.where, {*found});
    }
    call.where = plan::all_of(call.where, after(", where ", &Reader::condition)
                                              .or_else([&] { return after(" where ", &Reader::condition); })
                                              .value_or(Condition{}));
  }

  bool read_cuts(plan::Call& call, const Strings& written) {
    while (in_.take(" having ") || in_.take(" and whether ")) {
      const auto measure = measure_named(written);
      const auto way = measure && (in_.take(" is ") || in_.take(" ")) ? comparator() : std::nullopt;
      const auto value = way ? in_.figure() : std::nullopt;
      if (!value) return false;
      call.having.push_back({*measure, *way, *value});
    }
    if (const auto cut = after(", ", &Reader::top, " by ")) {
      call.top = cut;
      call.top->measure = measure_named(written).value_or(-1);
      for (const Breakdown& per : in_.take(" within each ") ? groups() : std::vector<Breakdown>())
        call.top->per.push_back(position_of(per, call));
    }
    while (in_.take(", sorted by ") || in_.take(", then by ")) {
      const auto direction = [&] {
        return in_.take_one<plan::Direction>([](auto one) { return fmt(" {}", name_of(one)); });
      };
      const auto by_measure = attempt([&] {
        return measure_named(written).and_then([&](std::int64_t at) {
          return direction().transform([&](auto way) { return plan::Sort{plan::Target::measure, at, way}; });
        });
      });
      const auto sort = by_measure.or_else([&] {
        return group().and_then([&](const Breakdown& key) {
          return direction().transform(
              [&](auto way) { return plan::Sort{plan::Target::breakdown, position_of(key, call), way}; });
        });
      });
      if (!sort) return false;
      call.order.push_back(*sort);
    }
    return true;
  }

  // Gives its id.
  Maybe<std::string> call() {
    plan::Call call;
    Strings written;
    const std::string outer = std::exchange(entity_, {});
    const bool was_list = std::exchange(is_list_, false);
    const bool is_whole = read_opening(call, written) && (read_filter(call), read_cuts(call, written));
    entity_ = outer, is_list_ = was_list;
    if (!is_whole) return std::nullopt;
    for (plan::Measure& measure : call.measures) measure = with_positions(measure, call);
    call.shape = plan::shape_of(call);
    for (const plan::Call& other : calls_) {
      call.id = other.id;
      if (call == other) return call.id;
    }
    call.id = fmt("q{}", calls_.size() + 1);
    return calls_.emplace_back(std::move(call)).id;
  }

  NotationScanner in_;
  std::vector<plan::Call> calls_;
  std::vector<Breakdown> pending_;
  std::string entity_;  // whose columns come first among those of one name
  bool is_list_ = false;
  int depth_ = 0;
  int attempts_ = 0;
};

}  // namespace

std::optional<plan::Plan> read_notation(std::string_view text, const Context& context) {
  for (const Style style : text.contains('[') ? std::vector{Style::exact, Style::natural, Style::qualified}
                                              : std::vector{Style::natural, Style::qualified}) {
    const auto written = Reader(text, context, style).whole();
    if (!written) continue;
    auto normal = plan::check(*written, context.model, context.policy);
    if (normal && word_plan(*normal, context.model, style) == text) return std::move(*normal);
  }
  return std::nullopt;
}

}  // namespace crossfoot::language
