// What an answer is split by.
#include <algorithm>
#include <utility>

#include "language/rule.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using catalog::Field;

Group one(Key key) { return {{std::move(key)}}; }

Produced of_date(const Attribute& attribute, Key key) {
  key.attribute = attribute;
  return attribute.field->is_date() ? one(std::move(key)) : Produced();
}

Produced binned(const Attribute& attribute, std::optional<Decimal> width) {
  return attribute.field->is_number() && is_graded(*attribute.field)
             ? one({.attribute = attribute, .binned = true, .width = width})
             : Produced();
}

Produced by_flag(const Matched& m, std::size_t position) {
  const plan::FieldRef* ref = plan::tested_field(m.at<Predicate>(position).condition);
  const Field* field = ref == nullptr ? nullptr : m.context.model.find_field(ref->id);
  return field != nullptr && field->role == catalog::Role::flag ? Grouping{one({.attribute = Attribute{field}})}
                                                                : Produced();
}

const Rule rules[] = {
    {"depot", "Attribute",
     [](const Matched& m) -> Produced {
       const auto& attribute = m.at<Attribute>(0);
       const Field& field = *attribute.field;
       return (!field.is_measure() || has_steps(field) || has_few_values(field)) && !attribute.is_verb
                  ? one({.attribute = attribute, .plural = attribute.plural})
                  : Produced();
     }},
    {"fare values", "Attribute values",
     [](const Matched& m) -> Produced {
       return m.value(1).empty() && m.at<Attribute>(0).field->is_measure() ? one({.attribute = m.at<Attribute>(0)})
                                                                           : Produced();
     }},
    {"driver", "Subject",
     [](const Matched& m) -> Produced {
       return one({.subject = m.at<Subject>(0), .plural = m.at<Subject>(0).plural});
     }},
    {"different depots", "distinct Group", [](const Matched& m) -> Produced { return m.at<Group>(1); }},
    {"pseudonym of driver name", "pseudonym Attribute",
     [](const Matched& m) -> Produced { return one({.attribute = m.at<Attribute>(1), .pseudonymous = true}); }},
    {"month", "grain", [](const Matched& m) -> Produced { return one({.grain = m.meaning<Grain>(0)}); }},
    {"month of arrival date", "grain of Attribute",
     [](const Matched& m) { return of_date(m.at<Attribute>(2), {.grain = m.meaning<Grain>(0)}); }},
    {"arrival month", "Attribute grain",
     [](const Matched& m) { return of_date(m.at<Attribute>(0), {.grain = m.meaning<Grain>(1)}); }},
    {"fiscal quarter", "fiscal grain",
     [](const Matched& m) -> Produced { return one({.grain = m.meaning<Grain>(1), .fiscal = true}); }},
    {"fiscal quarter of arrival date", "fiscal grain of Attribute",
     [](const Matched& m) { return of_date(m.at<Attribute>(3), {.grain = m.meaning<Grain>(1), .fiscal = true}); }},
    {"weekday", "part", [](const Matched& m) -> Produced { return one({.part = m.meaning<plan::DatePart>(0)}); }},
    {"weekday of arrival date", "part of Attribute",
     [](const Matched& m) { return of_date(m.at<Attribute>(2), {.part = m.meaning<plan::DatePart>(0)}); }},
    {"weight band", "Attribute bins", [](const Matched& m) { return binned(m.at<Attribute>(0), {}); }},
    {"weight in bins of 5", "Attribute comma? in_bins_of Number",
     [](const Matched& m) {
       const auto& said = m.at<Number>(3);
       const auto width = as_stored(said.values[0], said.mark, *m.at<Attribute>(0).field);
       return width && said.values.size() == 1 ? binned(m.at<Attribute>(0), width) : Produced();
     }},
    {"depot and month", "Group comma? and Group",
     [](const Matched& m) -> Produced {
       Group all = m.at<Group>(0);
       if (all.keys.size() > 1 || m.value(2) == "but" || is_by_value(all) || is_by_value(m.at<Group>(3))) return {};
       all.keys.append_range(m.at<Group>(3).keys);
       return all;
     }},
    {"combination of depot and month", "combination Group",
     [](const Matched& m) { return m.at<Group>(1).keys.size() > 1 ? m.at<Group>(1) : Produced(); }},
    {"(depot, month)", "open Group close", [](const Matched& m) -> Produced { return m.at<Group>(1); }},

    {"by depot", "by Group",
     [](const Matched& m) -> Produced {
       const auto& group = m.at<Group>(1);
       const bool per = m.value(0) == "per";
       // "Fare per mile" is a ratio.
       const auto is_quantity = [](const Key& key) {
         return key.attribute && key.attribute->field->is_measure() && key.attribute->field->role_is_guess;
       };
       const auto is_generic = [&](const Key& key) {
         return key.subject && ((key.subject->is_generic && !per) || key.subject->is_by_value);
       };
       if ((per && std::ranges::any_of(group.keys, is_quantity)) || std::ranges::any_of(group.keys, is_generic))
         return {};
       return Grouping{group,
                       per,
                       m.value(0) == "unsure",
                       m.value(0) == "across" || m.value(0) == "unsure",
                       m.value(0) == "every",
                       m.value(0) == "each" || m.value(0) == "every",
                       m.value(0) == "plain",
                       false,
                       m.value(0) == "colour"};
     }},
    {"in a single day", "in_one Group",
     [](const Matched& m) -> Produced {
       const auto& keys = m.at<Group>(1).keys;
       const bool is_unit =
           keys.size() == 1 && !keys[0].plural &&
           (keys[0].grain || (keys[0].subject && !keys[0].subject->is_by_value && is_plain(*keys[0].subject)));
       return is_unit ? Grouping{.group = m.at<Group>(1), .per = true, .is_unit = true} : Produced();
     }},
    {"over the years", "by_time Group",
     [](const Matched& m) -> Produced {
       const Key& key = m.at<Group>(1).keys[0];
       const bool is_time = key.grain || (key.attribute && key.attribute->field->role == catalog::Role::time);
       return is_time ? Grouping{m.at<Group>(1)} : Produced();
     }},
    {"(are) insured, and how many are not", "Predicate comma? and_not", [](const Matched& m) { return by_flag(m, 0); }},
    {"by whether insured", "by whether Predicate and_not?", [](const Matched& m) { return by_flag(m, 2); }},
    {"insured versus uninsured", "Predicate versus Predicate",
     [](const Matched& m) {
       return m.at<Predicate>(2).condition == negation(m.at<Predicate>(0)).condition ? by_flag(m, 0) : Produced();
     }},
    {"by weight range", "by Attribute range",
     [](const Matched& m) {
       Produced each = binned(m.at<Attribute>(1), {});
       for (Phrase& phrase : each) phrase = Grouping{std::get<Group>(phrase)};
       return each;
     }},
    {"depot-wise", "Group hyphen? wise", [](const Matched& m) -> Produced { return Grouping{m.at<Group>(0)}; }},
    {"monthly", "periodic",
     [](const Matched& m) -> Produced { return Grouping{one({.grain = m.meaning<Grain>(0)}), true}; }},
    {"over time", "over_time", [](const Matched&) -> Produced { return Grouping{one({})}; }},
};

}  // namespace

std::span<const Rule> group_rules() { return rules; }

}  // namespace crossfoot::language
