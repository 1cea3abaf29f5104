#include "ingest/joins.h"

#include <algorithm>
#include <map>
#include <set>

#include "catalog/routes.h"
#include "ingest/vocabulary.h"

namespace crossfoot::ingest {
namespace {

using catalog::Field;
using catalog::Role;
using catalog::Type;
using sql::Op;

std::string squeezed(const Strings& words) { return join(words, ""); }

std::string last_two(const Strings& words) {
  return words.size() > 2 ? words[words.size() - 2] + words.back() : squeezed(words);
}

constexpr int certain = 5;
constexpr int likely = 4;
// In a smaller table, it saves little to know that a declared join is complete.
constexpr std::int64_t fewest_rows_counted = 100'000;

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
  const bool shares_ending = source.ends_with(last_two(key_name.words()));
  return shares_ending || source == noun ? (is_named_after_table ? 3 : 1) : 0;
}

// A name that matches `key` ends with one of these.
Strings endings_for(const Field& key, const Draft& table) {
  const Strings words = Name(key.heading).words();
  const Strings table_words = Name(table.source_name).words();
  if (words.empty() || table_words.empty()) return {};
  const std::string target = squeezed(words);
  const std::string& noun = table_words.back();
  if (Name(key.heading).is("identifier") || Name(key.heading).is("label")) return {noun + target, noun};
  if (key.id == table.entity.key) return {last_two(words), noun};
  return name_match(key, key, table) > 0 ? Strings{target} : Strings();
}

bool can_join(const Field& a, const Field& b) {
  return a.type == b.type && (a.type == Type::integer || a.type == Type::text || a.type == Type::date);
}

// Of the rows that point at a key.
struct Matches {
  std::int64_t present = 0;
  std::int64_t found = 0;
};

Result<Matches> count_matches(const Draft& draft, const Field& from, const Field& key, const Probe& probe) {
  const sql::Expr value = sql::column("t", from.column);
  const sql::Select keys{.outputs = {{sql::column("k", key.column), key.column}}, .from = {key.entity, "k"}};
  const sql::Expr is_found = sql::apply(Op::in_query, {value, {sql::Subquery{keys}}});
  const Row counts = TRY(probe({.outputs = {{sql::folded(sql::Fold::count, {value}), "present"},
                                            {sql::folded(sql::Fold::count_rows, {}, is_found), "found"}},
                                .from = {draft.some_rows(), "t"}}))
                         .at(0);
  return Matches{as_count(counts[0]), as_count(counts[1])};
}

Field* field_named(Draft& draft, std::string_view heading) {
  const auto found = std::ranges::find_if(draft.fields, [&](const Field& field) {
    return fold(field.heading) == fold(heading) || field.column == heading;
  });
  return found == draft.fields.end() ? nullptr : &*found;
}

class JoinFinder {
 public:
  JoinFinder(std::vector<Draft>& drafts, const Probe& probe) : drafts_(drafts), probe_(probe) {}

  Result<std::vector<catalog::Join>> find() && {
    for (Draft& draft : drafts_) {
      for (const DeclaredJoin& join : draft.joins) TRY(add_declared(draft, join));
      for (Field& key : drafts_.size() > 1 ? std::span(draft.fields) : std::span<Field>()) {
        for (std::string& ending : endings_for(key, draft)) keys_by_ending_[std::move(ending)].emplace(&draft, &key);
      }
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
  using Keys = std::set<std::pair<const Draft*, Field*>>;

  void add(Field& from, Field& key, bool declared, bool is_complete) {
    if (std::ranges::contains(joins_, from.id, &catalog::Join::from)) return;
    joins_.push_back({.from = from.id, .to = key.id, .declared = declared, .is_complete = is_complete});
    for (Field* field : {&from, &key}) {
      if (field->type == Type::integer && field->role != Role::time)
        field->role = Role::identifier, field->role_is_guess = false;
    }
  }

  Result<> add_declared(Draft& draft, const DeclaredJoin& join) {
    const auto table = std::ranges::find_if(drafts_, [&](const Draft& other) {
      return fold(other.source_name) == fold(join.table) || other.entity.id == join.table;
    });
    Field* from = field_named(draft, join.column);
    Field* key =
        table == drafts_.end() ? nullptr : field_named(*table, join.key.empty() ? table->primary_key : join.key);
    if (from == nullptr || from->is_empty || (key != nullptr && key->entity == from->entity)) return {};
    if (key != nullptr && key->unique && can_join(*from, *key)) {
      const bool is_worth_counting = draft.entity.rows > fewest_rows_counted && draft.sample.empty();
      add(*from, *key, true,
          is_worth_counting && TRY(count_matches(draft, *from, *key, probe_)).found == draft.entity.rows);
      return {};
    }
    draft.entity.changes.push_back(
        fmt("{}: its declared link to {} is not used, because the key there is missing, repeats or has another type.",
            join.column, join.table));
    return {};
  }

  // So that not every column is compared with every other.
  [[nodiscard]] Keys keys_for(const Field& from) const {
    const std::string source = squeezed(Name(from.heading).words());
    Keys keys;
    for (std::string_view ending = source; !ending.empty(); ending.remove_prefix(1)) {
      if (const auto found = keys_by_ending_.find(ending); found != keys_by_ending_.end())
        keys.insert_range(found->second);
    }
    return keys;
  }

  // To the one table that the name fits best.
  Result<> infer(Draft& draft, Field& from) {
    std::vector<Field*> best;
    if (from.unique && name_match(from, from, draft) == certain) return {};
    int best_match = 1;
    for (const auto& [table, key] : keys_for(from)) {
      if (table == &draft || key->hidden || (key->is_measure() && !key->role_is_guess)) continue;
      const int match = name_match(from, *key, *table);
      if (match < best_match || (match < likely && !key->unique)) continue;
      if (match > best_match) best.clear();
      best_match = match;
      best.push_back(key);
    }
    if (best.size() != 1) return {};
    Field& key = *best.front();
    const auto fits =
        key.unique && can_join(from, key) && !from.is_empty ? count_matches(draft, from, key, probe_) : Matches();
    if (!fits && is_too_costly(fits.error())) {
      draft.entity.changes.push_back(
          fmt("{}: not joined to {}, because to compare them would cost too much.", from.heading, key.id));
    } else if (const auto [present, found] = TRY(fits); found > 0 && found * 2 >= present) {
      add(from, key, false, draft.sample.empty() && found == draft.entity.rows);
    } else if (best_match >= likely && from.role == Role::identifier && !from.is_empty) {
      draft.entity.changes.push_back(fmt("{}: not joined to {}, because {}.", from.heading, key.id,
                                         !key.unique           ? "values repeat there"
                                         : can_join(from, key) ? "their values do not match"
                                                               : "their types differ"));
    }
    return {};
  }

  std::vector<Draft>& drafts_;
  const Probe& probe_;
  std::map<std::string, Keys, std::less<>> keys_by_ending_;
  std::vector<catalog::Join> joins_;
};

// Joins the route to the table aliased "t", and gives the alias of its last table.
std::string join_along(sql::Select& select, const catalog::Model& model, const catalog::Route& route,
                       std::string_view prefix) {
  std::string child = "t";
  for (const catalog::Join* join : route) {
    const Field& key = model.field(join->to);
    const std::string parent = fmt("{}{}", prefix, select.joins.size());
    select.joins.push_back(
        {{key.entity, parent},
         sql::apply(Op::equal, {sql::column(child, model.field(join->from).column), sql::column(parent, key.column)})});
    child = parent;
  }
  return child;
}

// Where the long way leads nowhere, as from an item whose order is missing, the direct one still holds.
Result<bool> lead_to_same_rows(const catalog::Model& model, const catalog::Join& direct, const catalog::Route& detour,
                               const Probe& probe) {
  sql::Select differing{.outputs = {{sql::folded(sql::Fold::count_rows), "rows"}},
                        .from = {model.field(direct.from).entity, "t"}};
  const std::string near = join_along(differing, model, {&direct}, "a");
  const std::string far = join_along(differing, model, detour, "b");
  const std::string& key = model.field(direct.to).column;
  differing.where = sql::apply(
      Op::all_of, {sql::apply(Op::is_not_null, {sql::column(far, model.field(detour.back()->to).column)}),
                   sql::apply(Op::not_true, {sql::apply(Op::equal, {sql::column(near, key), sql::column(far, key)})})});
  const auto count = probe(differing);
  if (!count && is_too_costly(count.error())) return false;
  return as_count(TRY(count).at(0).at(0)) == 0;
}

}  // namespace

Result<std::vector<catalog::Join>> find_joins(std::vector<Draft>& drafts, const Probe& probe) {
  return JoinFinder(drafts, probe).find();
}

Result<> compare_routes(catalog::Model& model, const Probe& probe) {
  std::vector<catalog::Join*> summing_up;
  for (catalog::Join& join : model.joins) {
    const std::string& from = model.field(join.from).entity;
    const auto ways = catalog::routes(model, from, model.field(join.to).entity);
    bool agrees = ways.size() > 1 && ways[1].size() > 1;
    for (std::size_t i = 1; agrees && i < ways.size(); ++i)
      agrees = TRY(lead_to_same_rows(model, join, ways[i], probe));
    if (agrees) summing_up.push_back(&join);
  }
  for (catalog::Join* join : summing_up) join->sums_up_detours = true;
  return {};
}

}  // namespace crossfoot::ingest
