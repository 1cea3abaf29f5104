#include "plan/normal_form.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <ranges>
#include <utility>

#include "core/sha256.h"
#include "plan/analyses.h"
#include "plan/binding.h"
#include "plan/plan_json.h"
#include "plan/walk.h"

namespace crossfoot::plan {
namespace {

Value plain(const Value& value) {
  const auto* number = std::get_if<Decimal>(&value);
  return number != nullptr ? number->without_trailing_zeros() : value;
}

template <class T, class Key = std::identity>
void sort_without_repeats(std::vector<T>& items, Key key = {}) {
  if (items.size() < 2) return;
  std::ranges::sort(items, std::less<>(), key);
  items.erase(std::ranges::unique(items).begin(), items.end());
}

Condition normal_set(InSet set) {
  std::ranges::transform(set.values, set.values.begin(), plain);
  sort_without_repeats(set.values);
  return {std::move(set)};
}

template <class Test>
std::pair<const Test*, const Test*> on_same_field(const Condition& a, const Condition& b) {
  const auto* left = std::get_if<Test>(&a.node);
  const auto* right = std::get_if<Test>(&b.node);
  if (left == nullptr || right == nullptr || left->field != right->field) return {};
  return {left, right};
}

// Each of these gives the one test that says what two say together, if there is one.
std::optional<Condition> merged(const AnyOf& /*tag*/, const Condition& a, const Condition& b) {
  if (const auto [left, right] = on_same_field<InSet>(a, b); left != nullptr) {
    InSet both = *left;
    both.values.append_range(right->values);
    return normal_set(std::move(both));
  }
  const auto [left, right] = on_same_field<InPeriod>(a, b);
  if (left == nullptr) return std::nullopt;
  const auto ends_before = [](const InPeriod* x, const InPeriod* y) {
    return x->until && y->from && *x->until < *y->from;
  };
  const InPeriod both{left->field, std::min(left->from, right->from),
                      left->until && right->until ? std::max(left->until, right->until) : std::nullopt};
  if (ends_before(left, right) || ends_before(right, left) || (!both.from && !both.until)) return std::nullopt;
  return Condition{both};
}

std::optional<Condition> merged(const AllOf& /*tag*/, const Condition& a, const Condition& b) {
  if (std::holds_alternative<Not>(a.node) && std::holds_alternative<Not>(b.node)) {
    const auto either = merged(AnyOf{}, *std::get<Not>(a.node).part, *std::get<Not>(b.node).part);
    return either.transform([](const Condition& part) { return Condition{Not{part}}; });
  }
  const auto [left, right] = on_same_field<InPeriod>(a, b);
  if (left == nullptr) return std::nullopt;
  const InPeriod both{
      left->field, std::max(left->from, right->from),
      left->until && right->until ? std::min(left->until, right->until) : std::max(left->until, right->until)};
  if (both.from && both.until && *both.from >= *both.until) return std::nullopt;
  return Condition{both};
}

template <class Junction>
void absorb(Junction& junction, Condition part) {
  if (auto* nested = std::get_if<Junction>(&part.node)) {
    for (Condition& inner : nested->parts) absorb(junction, std::move(inner));
    return;
  }
  for (auto earlier = junction.parts.begin(); earlier != junction.parts.end(); ++earlier) {
    if (auto both = merged(junction, *earlier, part)) {
      junction.parts.erase(earlier);
      return absorb(junction, std::move(*both));
    }
  }
  junction.parts.push_back(std::move(part));
}

template <class Junction>
Condition normal_junction(const Junction& written) {
  Junction junction;
  for (const Condition& part : written.parts) absorb(junction, normal_form(part));
  sort_without_repeats(junction.parts, canonical_text);
  return junction.parts.size() == 1 ? junction.parts.front() : Condition{std::move(junction)};
}

using CallIds = std::map<std::string, std::string>;  // the new by the old

// Gives a reference, a value or the id of a call its one spelling, as seen from each of `terms`.
class References {
 public:
  References(const catalog::Model& model, std::vector<Term> terms, const CallIds& ids)
      : model_(model), terms_(std::move(terms)), ids_(ids) {}

  void operator()(FieldRef& ref) const {
    const auto same_for_all = [&](const FieldRef& other) {
      return std::ranges::all_of(terms_, [&](const Term& term) {
        const BoundField meant = bind_field(model_, term, ref).value();
        const auto candidate = bind_field(model_, term, other);
        return candidate && candidate->field == meant.field && candidate->route == meant.route;
      });
    };
    if (ref.id != event_time_id && ref.via.empty()) return;
    const BoundField first = bind_field(model_, terms_.front(), ref).value();
    // A hidden date has no name but this.
    if (first.field->hidden) return;
    Strings vias{""};
    for (const catalog::Join* join : first.route) vias.push_back(join->from);
    for (const std::string& via : vias) {
      if (const FieldRef simpler{first.field->id, via}; same_for_all(simpler)) {
        ref = simpler;
        return;
      }
    }
  }

  void operator()(Breakdown& breakdown) const {
    (*this)(breakdown.field);
    if (auto* bin = std::get_if<ByBin>(&breakdown.by)) bin->width = plain(bin->width);
  }

  [[nodiscard]] Condition in(const Condition& condition) const {
    Condition copy = condition;
    match(copy.node, [&](auto& node) {
      if constexpr (requires { node.parts; }) {
        for (Condition& part : node.parts) part = in(part);
      } else if constexpr (requires { node.part; }) {
        node.part = in(*node.part);
      } else if constexpr (requires { node.rows; }) {
        node.where = References(model_, {{{Function::count, node.rows}}}, ids_).in(*node.where);
      } else {
        (*this)(node.field);
        if constexpr (requires { node.call; }) node.call = ids_.at(node.call);
        if constexpr (requires { node.value; }) respell(node.field, node.value);
        if constexpr (requires { node.values; })
          std::ranges::for_each(node.values, [&](Value& value) { respell(node.field, value); });
      }
    });
    return copy;
  }

 private:
  void respell(const FieldRef& ref, Value& value) const {
    const catalog::Field* field = model_.find_field(ref.id);
    if (field == nullptr || !std::holds_alternative<std::string>(value)) return;
    const auto alias = field->value_aliases.find(std::get<std::string>(value));
    if (alias != field->value_aliases.end()) value = alias->second;
  }

  const catalog::Model& model_;
  std::vector<Term> terms_;
  const CallIds& ids_;
};

void simplify(Aggregate& aggregate, const catalog::Model& model) {
  if (aggregate.percentile == 50) aggregate.function = Function::median, aggregate.percentile.reset();
  if (is_count(aggregate.function) && aggregate.field == FieldRef{model.entity(aggregate.entity).key}) {
    aggregate.function = Function::count;
    aggregate.field.reset();
  }
}

Measure normal_measure(const Measure& written, const catalog::Model& model, const CallIds& ids) {
  Measure measure = with_parts(written, [&](const Measure& part) { return normal_measure(part, model, ids); });
  const References references(model, terms_of(measure, model), ids);
  match(
      measure.node,
      [&](Aggregate& aggregate) {
        aggregate.where = normal_form(references.in(aggregate.where));
        if (aggregate.field) references(*aggregate.field);
        simplify(aggregate, model);
      },
      [&](Metric& metric) { metric.where = normal_form(references.in(metric.where)); },
      [](Windowed& window) {
        sort_without_repeats(window.per);
        if (window.kind == WindowKind::growth && window.buckets == 1) window.buckets.reset();
      },
      [&](Nested& nested) { std::ranges::for_each(nested.per, references); }, [](Arithmetic&) {}, [](Shifted&) {});
  return measure;
}

Call normal_call(Call call, const Condition& scope, const CallIds& ids, const catalog::Model& model) {
  const References references(model, terms_of(call, model), ids);
  call.where = normal_form(references.in(all_of(call.where, scope)));
  std::ranges::for_each(call.breakdowns, references);
  for (Measure& measure : call.measures) measure = normal_measure(measure, model, ids);
  for (Threshold& threshold : call.having) threshold.value = plain(threshold.value);
  sort_without_repeats(call.having, [](const Threshold& t) { return std::tie(t.measure, t.comparator, t.value); });
  if (call.top) sort_without_repeats(call.top->per);
  if (call.breakdowns.empty() || call.order == default_order(call, model)) call.order.clear();
  return call;
}

// What both sides of a contrast say belongs to the call's filter.
void settle_contrast(Contrast& contrast, Call& call, const catalog::Model& model) {
  const CallIds none;
  const References references(model, terms_of(call, model), none);
  const Condition subject = normal_form(references.in(all_of(call.where, contrast.subject)));
  const Condition base = normal_form(references.in(all_of(call.where, contrast.base)));
  const auto parts = [](const Condition& own, const Condition& other, bool shared) {
    AllOf kept;
    for (const Condition& part : conjuncts(own)) {
      if (std::ranges::contains(conjuncts(other), part) == shared) kept.parts.push_back(part);
    }
    return normal_form({kept});
  };
  call.where = parts(subject, base, true);
  contrast = {parts(subject, base, false), parts(base, subject, false)};
}

}  // namespace

Condition normal_form(const Condition& condition) {
  return match(
      condition.node, [](const AllOf& all) { return normal_junction(all); },
      [](const AnyOf& any) { return normal_junction(any); },
      [](const Not& negation) {
        const Condition part = normal_form(*negation.part);
        if (const auto* inner = std::get_if<Not>(&part.node)) return *inner->part;
        return Condition{Not{part}};
      },
      [](const Compare& test) {
        if (test.comparator == Comparator::equal) return normal_set({test.field, {test.value}});
        return Condition{Compare{test.field, test.comparator, plain(test.value)}};
      },
      [](const InSet& set) { return normal_set(set); },
      [](const TextMatch& test) { return Condition{TextMatch{test.field, test.test, lowercase(test.text)}}; },
      [](const HasRelated& test) { return Condition{HasRelated{test.owner, test.rows, normal_form(*test.where)}}; },
      [&](const InPeriod&) { return condition; }, [&](const IsMissing&) { return condition; },
      [&](const CompareToCall&) { return condition; }, [&](const InCall&) { return condition; });
}

Plan normal_form(const Plan& plan, const catalog::Model& model) {
  Plan normal{{}, {}, plan.limits, plan.as_of, plan.analysis};
  CallIds ids;
  for (const Call& call : plan.calls) {
    const std::string id = fmt("q{}", normal.calls.size() + 1);
    normal.calls.push_back(normal_call(call, plan.scope, ids, model));
    normal.calls.back().id = ids[call.id] = id;
  }
  if (Contrast* contrast = contrast_of(normal)) settle_contrast(*contrast, normal.calls.back(), model);
  return normal;
}

Plan with_calls_in_order(Plan plan, const catalog::Model& model) {
  if (plan.calls.size() < 3) return plan;
  // Each is named by its depth and what it says, so that it sorts after those that it uses.
  CallIds ids;
  std::map<std::string, Call> earlier;
  for (Call& call : plan.calls) {
    const std::string old = std::exchange(call.id, {});
    call = normal_call(call, {}, ids, model);
    char depth = '0';
    for (const std::string& used : calls_used(call)) depth = std::max(depth, static_cast<char>(used.front() + 1));
    call.id = ids[old] = (&call == &plan.calls.back() ? '9' : depth) + json_text(to_json({{call}}));
    earlier.emplace(call.id, call);
  }
  plan.calls.assign_range(earlier | std::views::values);
  return normal_form(plan, model);
}

std::string digest(const Plan& plan, const catalog::Model& model) {
  return sha256(json_text(to_json(plan)) + "\n" + model.version);
}

Shape shape_of(const Call& call) {
  if (!call.entity.empty()) return Shape::rows;
  if (call.breakdowns.empty()) return call.having.empty() ? Shape::scalar : Shape::yes_no;
  return std::ranges::any_of(call.breakdowns, is_by<ByGrain>) ? Shape::series : Shape::breakdown;
}

std::vector<Sort> default_order(const Call& call, const catalog::Model& model) {
  std::vector<Sort> order;
  if (call.top) {
    for (const std::int64_t per : call.top->per) order.push_back({Target::breakdown, per, Direction::ascending});
    order.push_back({Target::measure, call.top->measure, call.top->direction});
    return order;
  }
  const auto has_own_order = [&](const Breakdown& breakdown) {
    const catalog::Field& field = field_of(model, call, breakdown.field);
    return is_by<ByBin>(breakdown) || field.role == catalog::Role::time || !field.label_order.empty() ||
           (field.is_number() && field.role != catalog::Role::identifier);
  };
  const bool by_labels = !call.entity.empty() || std::ranges::any_of(call.breakdowns, has_own_order);
  return {by_labels ? Sort{Target::breakdown, 0, Direction::ascending}
                    : Sort{Target::measure, 0, Direction::descending}};
}

}  // namespace crossfoot::plan
