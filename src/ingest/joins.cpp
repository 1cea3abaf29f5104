#include "ingest/joins.h"

#include <algorithm>

#include "catalog/routes.h"
#include "ingest/vocabulary.h"
#include "sql/render.h"

namespace crossfoot::ingest {
namespace {

using catalog::Field;
using catalog::Role;
using catalog::Type;
using sql::quoted_name;

std::string squeezed(const Strings& words) { return join(words, ""); }

constexpr int certain = 5;
constexpr int likely = 4;

// How surely, by names alone, `from` points at `key` of `table`: 0 for not at all.
int name_match(const Field& from, const Field& key, const Draft& table) {
  const Name from_name(from.heading);
  const Name key_name(key.heading);
  const Name table_name(table.source_name);
  if (from_name.words().empty() || key_name.words().empty() || table_name.words().empty()) return 0;
  const std::string source = squeezed(from_name.words());
  const std::string target = squeezed(key_name.words());
  const std::string& noun = table_name.words().back();
  const bool is_key = key.id == table.entity.key;
  const bool is_generic = key_name.is("identifier") || key_name.is("label");
  if (is_generic) {
    if (source.ends_with(squeezed(table_name.words()) + target)) return certain;
    if (source.ends_with(noun + target) || (source == target + noun)) return likely;
    return source == noun && (is_key || key.type == Type::text) ? 3 : 0;
  }
  const bool is_named_after_table = target.starts_with(noun);
  // A date, or a first column that is unique by chance, is no key unless the table is named for it.
  const bool leads = is_key || (&key == table.fields.data() && key.type == Type::text);
  if (source == target && target.starts_with(squeezed(table_name.words()))) return certain;
  if (source == target) return is_named_after_table ? likely : leads || (key.is_date() && noun == "calendar") ? 2 : 0;
  if (!is_key || key.role != Role::identifier) return 0;
  // With a role before it, "origin_airport_id", or another table's prefix.
  const Strings& words = key_name.words();
  const bool shares_ending = source.ends_with(words.size() > 2 ? words[words.size() - 2] + words.back() : target);
  return shares_ending || source == noun ? (is_named_after_table ? 3 : 1) : 0;
}

bool can_join(const Field& a, const Field& b) {
  return a.type == b.type && (a.type == Type::integer || a.type == Type::text || a.type == Type::date);
}

Result<bool> values_confirm(const Field& from, const Field& key, backend::Workbench& bench) {
  const Row counts =
      TRY(bench.query(fmt("SELECT count({0}), count(*) FILTER (WHERE {0} IN (SELECT k.{2} FROM {3} AS k)) FROM {1}",
                          quoted_name(from.column), quoted_name(from.entity), quoted_name(key.column),
                          quoted_name(key.entity))))
          .at(0);
  return as_count(counts[1]) > 0 && as_count(counts[1]) * 2 >= as_count(counts[0]);
}

Field* field_named(Draft& draft, std::string_view heading) {
  const auto found = std::ranges::find_if(draft.fields, [&](const Field& field) {
    return fold(field.heading) == fold(heading) || field.column == heading;
  });
  return found == draft.fields.end() ? nullptr : &*found;
}

class JoinFinder {
 public:
  JoinFinder(std::vector<Draft>& drafts, backend::Workbench& bench) : drafts_(drafts), bench_(bench) {}

  Result<std::vector<catalog::Join>> find() && {
    for (Draft& draft : drafts_) {
      for (const DeclaredJoin& join : draft.joins) add_declared(draft, join);
    }
    for (Draft& draft : drafts_) {
      for (Field& field : draft.fields) {
        const bool is_declared = std::ranges::any_of(
            draft.joins, [&](const DeclaredJoin& join) { return field_named(draft, join.column) == &field; });
        if (!is_declared && !field.hidden && field.role != Role::flag && (!field.is_measure() || field.role_is_guess))
          TRY(infer(draft, field));
      }
    }
    return std::move(joins_);
  }

 private:
  void add(Field& from, Field& key, bool declared) {
    if (std::ranges::contains(joins_, from.id, &catalog::Join::from)) return;
    joins_.push_back({from.id, key.id, declared});
    for (Field* field : {&from, &key}) {
      if (field->type == Type::integer && field->role != Role::time)
        field->role = Role::identifier, field->role_is_guess = false;
    }
  }

  void add_declared(Draft& draft, const DeclaredJoin& join) {
    const auto table = std::ranges::find_if(drafts_, [&](const Draft& other) {
      return fold(other.source_name) == fold(join.table) || other.entity.id == join.table;
    });
    Field* from = field_named(draft, join.column);
    Field* key =
        table == drafts_.end() ? nullptr : field_named(*table, join.key.empty() ? table->primary_key : join.key);
    if (from == nullptr || from->is_empty || (key != nullptr && key->entity == from->entity)) return;
    if (key != nullptr && key->unique && can_join(*from, *key)) return add(*from, *key, true);
    draft.entity.changes.push_back(
        fmt("{}: its declared link to {} is not used, because the key there is missing, repeats or has another type.",
            join.column, join.table));
  }

  // To the one table that the name fits best.
  Result<> infer(Draft& draft, Field& from) {
    std::vector<Field*> best;
    if (from.unique && name_match(from, from, draft) == certain) return {};
    int best_match = 1;
    for (Draft& table : drafts_) {
      for (Field& key : &table == &draft ? std::span<Field>() : std::span(table.fields)) {
        const int match = key.hidden || (key.is_measure() && !key.role_is_guess) ? 0 : name_match(from, key, table);
        if (match < best_match || (match < likely && !key.unique)) continue;
        if (match > best_match) best.clear();
        best_match = match;
        best.push_back(&key);
      }
    }
    if (best.size() != 1) return {};
    Field& key = *best.front();
    if (key.unique && can_join(from, key) && TRY(values_confirm(from, key, bench_))) {
      add(from, key, false);
    } else if (best_match >= likely && from.role == Role::identifier && !from.is_empty) {
      draft.entity.changes.push_back(fmt("{}: not joined to {}, because {}.", from.heading, key.id,
                                         key.unique ? "their values do not match" : "values repeat there"));
    }
    return {};
  }

  std::vector<Draft>& drafts_;
  backend::Workbench& bench_;
  std::vector<catalog::Join> joins_;
};

// LEFT JOINs from the table aliased "t" along the route. The last alias is prefix + the route's length.
std::string joins_along(const catalog::Model& model, const catalog::Route& route, std::string_view prefix) {
  std::string text;
  for (std::size_t i = 0; i < route.size(); ++i) {
    const Field& key = model.field(route[i]->to);
    text += fmt(" LEFT JOIN {0} AS {1}{2} ON {3}.{4} = {1}{2}.{5}", quoted_name(key.entity), prefix, i + 1,
                i == 0 ? "t" : fmt("{}{}", prefix, i), quoted_name(model.field(route[i]->from).column),
                quoted_name(key.column));
  }
  return text;
}

}  // namespace

Result<std::vector<catalog::Join>> find_joins(std::vector<Draft>& drafts, backend::Workbench& bench) {
  return JoinFinder(drafts, bench).find();
}

Result<> compare_routes(catalog::Model& model, backend::Workbench& bench) {
  std::vector<catalog::Join*> summing_up;
  for (catalog::Join& join : model.joins) {
    const std::string& from = model.field(join.from).entity;
    const auto ways = catalog::routes(model, from, model.field(join.to).entity);
    bool agrees = ways.size() > 1 && ways[1].size() > 1;
    for (std::size_t i = 1; agrees && i < ways.size(); ++i) {
      // Where the long way leads nowhere, as from an item whose order is missing, the direct one still holds.
      const std::string differing = fmt(
          "SELECT count(*) FROM {0} AS t{1}{2} WHERE b{3}.rowid IS NOT NULL AND a1.rowid IS DISTINCT FROM b{3}.rowid",
          quoted_name(from), joins_along(model, {&join}, "a"), joins_along(model, ways[i], "b"), ways[i].size());
      agrees = as_count(TRY(bench.query(differing)).at(0).at(0)) == 0;
    }
    if (agrees) summing_up.push_back(&join);
  }
  for (catalog::Join* join : summing_up) join->sums_up_detours = true;
  return {};
}

}  // namespace crossfoot::ingest
