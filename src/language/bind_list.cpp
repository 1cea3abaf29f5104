// Lists of rows, and of the different values that columns have.
#include <algorithm>
#include <ranges>
#include <utility>

#include "catalog/routes.h"
#include "language/draft.h"
#include "plan/walk.h"

namespace crossfoot::language {
namespace {

using catalog::Field;

constexpr std::size_t most_columns = 7;  // and one to sort by

// The things that are mentioned, if they have all the columns; else whatever has.
Result<std::string> rows_to_list(Draft& draft, const std::vector<Key>& columns) {
  const catalog::Model& model = draft.model();
  Strings needed;
  for (const Key& key : columns) {
    if (const catalog::Entity* entity = entity_of(key, model)) needed.push_back(entity->id);
  }
  if (draft.request.ranking) needed.push_back(draft.request.ranking->measure->aggregate.entity);
  Strings candidates;
  for (const Key& things : draft.request.judged) candidates.push_back(rows_of(things, model)->id);
  const auto mentions = draft.request.mentions();
  const bool shows_things = std::ranges::any_of(columns, [](const Key& key) { return key.subject.has_value(); });
  if (!mentions.empty() && !shows_things) candidates.push_back(mentions.front().entity->id);
  candidates.append_range(needed);
  const auto found =
      std::ranges::find_if(candidates, [&](const std::string& entity) { return reaches_all(model, {entity}, needed); });
  if (found != candidates.end()) return *found;
  const Strings bridges =
      needed.empty() ? Strings()
                     : evoked_among(draft.request.steps, catalog::nearest_children(model, needed, needed.front()));
  if (bridges.empty()) return misreading();
  return draft.one_of(bridges);
}

// Things with no name are shown by their first few columns. Where there is room for more, their amount is one.
void add_own_columns(Draft& draft, const catalog::Entity& entity, std::size_t most) {
  auto& shown = draft.call.breakdowns;
  auto fields = draft.model().fields_of(entity.id);
  std::erase_if(fields, [&](const Field* field) {
    return field->open || draft.policy().denies(*field) || !field->sensitive_for.empty() ||
           std::ranges::contains(shown, plan::Breakdown{{field->id}});
  });
  const std::size_t room = most - std::min(most, shown.size());
  const auto amount = std::ranges::find_if(fields, [](const Field* field) { return is_amount_of_money(*field); });
  if (most == most_columns && room > 1 && amount != fields.end() &&
      std::cmp_greater_equal(amount - fields.begin(), room))
    fields[room - 1] = *amount;
  for (const Field* field : fields | std::views::take(room)) shown.push_back({{field->id}});
}

// "Which ports ..." wants each once; "the ports of the ships" wants one for each ship.
bool lists_values(const Draft& draft, const std::vector<Key>& columns, const std::string& entity) {
  const Request& request = draft.request;
  const catalog::Model& model = draft.model();
  const auto is_row = [&](const Key& key) {
    return rows_of(key, model) == &model.entity(entity) &&
           (key.subject || key.attribute->field->unique || !request.said.has(Joint::distinct));
  };
  const auto can_be_group = [](const Key& key) {
    return !key.attribute || key.grain || key.part ||
           (!key.attribute->field->is_date() && key.attribute->field->role != catalog::Role::free_text);
  };
  const auto mentions = request.mentions();
  const bool is_of_rows =
      (!mentions.empty() && mentions.front().key == nullptr && mentions.front().entity->id == entity) ||
      request.said.has(Joint::scatter, Joint::versus, Joint::axis) || std::ranges::any_of(columns, is_quantity) ||
      picks_one_row(request, model, entity);
  return !request.ranking && !request.said.has(Joint::repeats) && std::ranges::none_of(columns, is_row) &&
         std::ranges::all_of(columns, can_be_group) &&
         ((request.said.has(Joint::distinct) && !request.said.has(Joint::scatter)) || !is_of_rows);
}

// "The friends of Ann" are not Ann.
bool only_repeats_filter(const plan::Call& call) {
  return std::ranges::all_of(call.breakdowns, [&](const plan::Breakdown& column) {
    return std::ranges::any_of(plan::conjuncts(call.where), [&](const plan::Condition& test) {
      const auto* set = std::get_if<plan::InSet>(&test.node);
      return set != nullptr && set->field == column.field && set->values.size() == 1;
    });
  });
}

}  // namespace

Result<> bind_list(Draft& draft) {
  Request& request = draft.request;
  const catalog::Model& model = draft.model();
  std::vector<Key> columns(std::from_range, request.groups | std::views::transform(&Split::key));
  for (const Output& output : request.outputs) {
    if (const auto* key = std::get_if<Key>(&output.what)) columns.push_back(*key);
  }
  for (const Step& step : request.steps) {
    const auto* set = std::get_if<plan::InSet>(&step.predicate.condition.node);
    if (set != nullptr && step.predicate.means_each && request.said.has(Joint::scatter))
      columns.push_back({.attribute = Attribute{&model.field(set->field.id), set->field.via}});
  }
  // "Sort the ships by weight" splits nothing.
  if (request.order.size() == 1 && !request.order[0].measure && !request.order[0].group && request.groups.size() == 1 &&
      !request.groups[0].each) {
    if (request.groups[0].key.attribute && is_graded(*request.groups[0].key.attribute->field)) return misreading();
    request.order[0].group = request.groups[0].key;
  }
  const std::string entity = TRY(rows_to_list(draft, columns));
  // The names of drivers are not those of their vans.
  for (const Subject& subject : request.mentions() | std::views::take(1)) {
    const auto is_borrowed = [&](const Key& key) {
      return key.attribute && is_named(*key.attribute->field, "intrinsic_noun") && !key.attribute->is_owned &&
             !key.attribute->field->name.contains(' ') &&
             !reaches_all(model, {subject.entity->id}, {key.attribute->field->entity});
    };
    draft.guess_if(request.steps.front().joints.has(Joint::of) && std::ranges::any_of(columns, is_borrowed));
  }
  // In a table of staff with a supervisor id, "the name of the supervisor" is on another row.
  for (const Subject& subject : request.mentions() | std::views::take(1)) {
    const auto names_row = [&](const Key& key) {
      return key.attribute && key.attribute->field != subject.label && key.attribute->field != subject.key &&
             std::ranges::contains(subject.entity->label_fields, key.attribute->field->id);
    };
    if (subject.key != nullptr && !subject.key->unique && std::ranges::any_of(columns, names_row)) return misreading();
  }
  if (lists_values(draft, columns, entity)) {
    draft.call.measures = {{plan::Aggregate{plan::Function::count, entity}}};
  } else {
    draft.call.entity = entity;
  }
  std::vector<std::int64_t> within;
  for (const Key& key : columns) {
    const bool is_nameless = key.subject && key.subject->key == nullptr && key.subject->entity->label_fields.empty() &&
                             key.subject->entity->id == entity;
    if (is_nameless && (columns.size() == 1 || key.subject->entity->key.empty())) {
      const bool is_whole = key.subject->entity->key.empty() || (!key.plural && picks_one_row(request, model, entity));
      add_own_columns(draft, *key.subject->entity, is_whole ? most_columns : 3);
      continue;
    }
    const auto positions = TRY(add_breakdowns(draft, key));
    const bool is_group = std::cmp_less(&key - columns.data(), request.groups.size());
    if (is_group && rows_of(key, model) != &model.entity(entity)) within.append_range(positions);
  }
  if (request.said.has(Joint::everything) && columns.size() == 1 && columns[0].subject &&
      columns[0].subject->key == nullptr && !draft.call.entity.empty()) {
    add_own_columns(draft, model.entity(entity), most_columns);
    if (model.fields_of(entity).size() > draft.call.breakdowns.size())
      draft.assume(fmt("a list has room for only {} columns; name any others", draft.call.breakdowns.size()));
  }
  if (request.ranking) {
    const plan::FieldRef& by = *request.ranking->measure->aggregate.field;
    if (!request.ranking->direction) return misreading();
    if (request.ranking->is_merit && !is_plainly_good(model.field(by.id)) && draft.either())
      request.ranking->direction = reversed(*request.ranking->direction);
    // Each figure is shown once, and with the row that it is of.
    std::erase(draft.call.breakdowns, plan::Breakdown{by});
    if (draft.call.breakdowns.size() <= within.size() &&
        !add_breakdowns(draft, {.subject = Subject{&model.entity(entity)}}))
      add_own_columns(draft, model.entity(entity), 2);
    draft.call.measures = {{plan::Aggregate{plan::Function::max, entity, by}}};
    const bool is_plural =
        !request.ranking->count && request.ranking->ranked && request.ranking->ranked->keys.back().plural;
    // "The earliest, by date" is not one for each date.
    if (model.field(by.id).role == catalog::Role::time && std::ranges::contains(columns, Key{})) return misreading();
    if (is_plural && !draft.either()) {
      draft.call.order = {{plan::Target::measure, 0, *request.ranking->direction}};
    } else {
      draft.call.top = {request.ranking->count.value_or(1), 0, *request.ranking->direction, within};
    }
  }
  TRY(bind_filters(draft));
  const bool has_two_ways = std::ranges::any_of(draft.call.breakdowns, [&](const plan::Breakdown& column) {
    return column.field.id != plan::event_time_id &&
           catalog::routes(model, entity, model.field(column.field.id).entity).size() > 1;
  });
  const auto is_twice_related = [&](const Subject& subject) {
    return catalog::routes(model, subject.entity->id, entity).size() > 1;
  };
  const bool names_its_rows =
      picks_one_row(request, model, entity) && std::ranges::any_of(request.mentions(), is_twice_related);
  return (only_repeats_filter(draft.call) && !has_two_ways) || names_its_rows ? misreading() : Result<>();
}

}  // namespace crossfoot::language
