#include "language/preferences.h"

#include <algorithm>
#include <functional>

#include "catalog/routes.h"
#include "language/drop_together.h"

namespace crossfoot::language {
namespace {

using Kind = Leaf::Kind;
using Match = Leaf::Match;

bool is_inside(const auto& inner, const auto& outer) { return inner.begin >= outer.begin && inner.end <= outer.end; }

// Whether some stretch is read one way in `a` and another in `b`, so that `prefers` holds of their positions.
bool has_rival_leaves(const Reading& a, const Reading& b,
                      const std::function<bool(std::size_t, std::size_t)>& prefers) {
  for (std::size_t i = 0; i < a.leaves.size(); ++i) {
    for (std::size_t j = 0; j < b.leaves.size(); ++j) {
      if (a.leaves[i].begin == b.leaves[j].begin && a.leaves[i].end == b.leaves[j].end && a.leaves[i] != b.leaves[j] &&
          std::max(a.leaves[i].match, b.leaves[j].match) != Match::suggested && prefers(i, j))
        return true;
    }
  }
  return false;
}

// Longest match: "unit price" beats the "unit" and "price" inside it. Not where spans cross, not where the long name
// swallows an operator, as "total cost" does beside "cost", and not where the parts are a table and its own column.
bool has_longer_match(const Reading& a, const Reading& b) {
  return std::ranges::any_of(a.leaves, [&](const Leaf& longer) {
    if (longer.end - longer.begin < 2 || longer.match == Match::suggested) return false;
    bool has_exact_name = false;
    bool has_operator = false;
    bool has_part = false;
    // One person's full name may be another's first and last.
    const auto is_part_of_name = [&](const Leaf& part) {
      return is_inside(part, longer) && part.kind == Kind::value && part.field->personal == catalog::Personal::name;
    };
    if (std::ranges::count_if(b.leaves, is_part_of_name) > 1) return false;
    const catalog::Entity* table = nullptr;
    for (const Leaf& other : b.leaves) {
      if (other.end <= longer.begin || other.begin >= longer.end) continue;
      if (!is_inside(other, longer) || is_inside(longer, other)) return false;
      if (table != nullptr && other.field != nullptr && other.field->entity == table->id && longer.field != nullptr &&
          longer.field->entity != table->id)
        return false;
      table = other.entity;
      has_part = true;
      has_exact_name |=
          other.kind == Kind::name && other.match == Match::exact && other.field != nullptr && longer.metric == nullptr;
      has_operator |= other.kind <= Kind::literal && !has_exact_name;
    }
    // Nor do function words outvote a name or a value of the data.
    return (has_part || longer.kind > Kind::literal) &&
           !(has_exact_name && (has_operator || longer.kind == Kind::function_word));
  });
}

// "List the trips" asks for the things, though a metric of that name counts them.
bool lists_instead(const Reading& things, const Reading& metric) {
  return things.says_list && things.plan && things.plan->calls.back().shape == plan::Shape::rows && metric.plan &&
         metric.plan->calls.back().shape == plan::Shape::scalar &&
         std::ranges::any_of(things.leaves,
                             [](const Leaf& leaf) { return leaf.entity != nullptr && leaf.field == nullptr; });
}

// Declared before inferred: a metric beats the column or the table of the same name. But "cancelled orders" are rows
// that the metric "orders" leaves out.
bool has_declared_name(const Reading& a, const Reading& b) {
  return has_rival_leaves(a, b, [&](std::size_t i, std::size_t j) {
    const Leaf& own = a.leaves[i];
    const Leaf& other = b.leaves[j];
    if (own.metric != nullptr)
      return !a.overrides_metric && !lists_instead(b, a) && own.match == Match::exact && other.kind >= Kind::verb &&
             other.metric == nullptr;
    return own.entity != nullptr && other.metric != nullptr && (b.overrides_metric || lists_instead(a, b));
  });
}

// A table beats a column of labels with its name, and a name beats a verb.
bool has_weightier_word(const Reading& a, const Reading& b) {
  return has_rival_leaves(
             a, b,
             [&](std::size_t i, std::size_t j) {
               const Leaf& own = a.leaves[i];
               const Leaf& other = b.leaves[j];
               if (own.entity != nullptr && other.kind == Kind::name && other.field != nullptr)
                 return !other.field->is_measure() && own.match <= other.match;
               if (own.kind == Kind::name && own.match == Match::exact && own.field != nullptr &&
                   own.field->is_year() && other.kind == Kind::function_word)
                 return true;
               // "Closed in May" may be the status or the date.
               if (own.kind == Kind::value && other.field != nullptr && other.field->role == catalog::Role::time)
                 return false;
               return other.kind == Kind::verb &&
                      (own.kind > Kind::verb ? own.match <= Match::close
                                             : own.kind == Kind::verb && own.match < other.match);
             }) ||
         has_rival_leaves(a, b, [&](std::size_t i, std::size_t j) {
           const auto is_alone = [&](const Clause& clause) {
             return clause.item != nullptr && clause.item->leaves == std::vector{a.leaves[i]};
           };
           return std::ranges::none_of(*a.cover, is_alone) && a.leaves[i].kind == Kind::verb &&
                  b.leaves[j].kind <= Kind::verb && a.leaves[i].field != nullptr &&
                  a.leaves[i].field->role == catalog::Role::time && b.leaves[j].field == nullptr;
         });
}

// "By rating", of a content rating and a critics' rating, is by the one that is a category.
bool splits_by_category(const Reading& a, const Reading& b) {
  return has_rival_leaves(a, b, [&](std::size_t i, std::size_t j) {
    const auto groups_by_it = [&](const Clause& clause) {
      return clause.item != nullptr && std::holds_alternative<Grouping>(clause.item->phrase) &&
             std::ranges::contains(clause.item->leaves, a.leaves[i]);
    };
    const catalog::Field* own = a.leaves[i].field;
    const catalog::Field* other = b.leaves[j].field;
    return own != nullptr && other != nullptr && own->type == catalog::Type::text && other->is_measure() &&
           a.leaves[i].match == b.leaves[j].match && std::ranges::any_of(*a.cover, groups_by_it);
  });
}

// Nearest table: a column of the noun that it is said of beats a neighbour's, and that beats the next beyond it.
bool has_nearer_field(const Reading& a, const Reading& b, const catalog::Model& model) {
  return has_rival_leaves(a, b, [&](std::size_t i, std::size_t j) {
    const catalog::Field* near = a.leaves[i].field;
    const catalog::Field* far = b.leaves[j].field;
    if (near == nullptr || far == nullptr || a.distances[i] == unanchored || a.distances[i] >= b.distances[j])
      return false;
    // A value may be in columns that hold quite different things.
    if (a.leaves[i].kind == Kind::value && near->name != far->name && b.distances[j] != across_many) return false;
    return a.distances[i] == 0 || b.distances[j] == across_many || catalog::reaches(model, near->entity, far->entity);
  });
}

// Exact before fuzzy.
bool has_closer_match(const Reading& a, const Reading& b) {
  return has_rival_leaves(a, b, [&](std::size_t i, std::size_t j) {
    return a.leaves[i].kind >= Kind::name && b.leaves[j].kind >= Kind::name && a.leaves[i].match < b.leaves[j].match;
  });
}

// A key beats a reference to it, and the name of a row beats the same text elsewhere in its table.
bool names_the_thing_itself(const Reading& a, const Reading& b, const catalog::Model& model) {
  for (const Leaf& own : a.leaves) {
    for (const Leaf& other : b.leaves) {
      if (own.field == nullptr || other.field == nullptr || own.field == other.field || own.end != other.end) continue;
      const auto joins_them = [&](const catalog::Join& join) {
        return join.from == other.field->id && join.to == own.field->id;
      };
      const Strings& labels = model.entity(own.field->entity).label_fields;
      const bool is_name = own.kind == Kind::value && other.field->entity == own.field->entity && own.field->unique &&
                           std::ranges::contains(labels, own.field->id) &&
                           !std::ranges::contains(labels, other.field->id);
      if (is_name || std::ranges::any_of(model.joins, joins_them)) return true;
    }
  }
  return false;
}

// Fewest tables: of two columns with one name, that which needs no further table.
bool needs_fewer_tables(const Reading& a, const Reading& b) {
  return a.plan && b.plan && a.tables.size() < b.tables.size() && std::ranges::includes(b.tables, a.tables) &&
         has_rival_leaves(
             a, b,
             [&](std::size_t i, std::size_t j) {
               const Leaf& own = a.leaves[i];
               const Leaf& other = b.leaves[j];
               return own.kind != Kind::value || other.field == nullptr || own.field->name == other.field->name;
             });
}

void keep_unbeaten(std::vector<Reading>& readings, const std::function<bool(const Reading&, const Reading&)>& prefers) {
  if (readings.size() < 2) return;
  const auto is_beaten = [&](const Reading& reading) {
    return std::ranges::any_of(readings, [&](const Reading& other) {
      return &other != &reading && prefers(other, reading) && !prefers(reading, other);
    });
  };
  if (!std::ranges::all_of(readings, is_beaten)) drop_together(readings, is_beaten);
}

bool is_loose(const Phrase& phrase) {
  const auto* having = std::get_if<Having>(&phrase);
  const auto* predicate = std::get_if<Predicate>(&phrase);
  const auto* ranking = std::get_if<Ranking>(&phrase);
  return std::holds_alternative<Noun>(phrase) || std::holds_alternative<Link>(phrase) ||
         std::holds_alternative<Comparison>(phrase) || std::holds_alternative<Ordering>(phrase) ||
         (having != nullptr && having->is_floating) || std::holds_alternative<Benchmark>(phrase) ||
         (predicate != nullptr && predicate->verb_date != nullptr) ||
         (ranking != nullptr && !ranking->ranked && !ranking->direction);
}

}  // namespace

bool attaches_more(const Cover& a, const Cover& b) {
  return std::ranges::any_of(a, [&](const Clause& whole) {
    const auto* grouping = whole.item == nullptr ? nullptr : std::get_if<Grouping>(&whole.item->phrase);
    const auto* predicate = whole.item == nullptr ? nullptr : std::get_if<Predicate>(&whole.item->phrase);
    if (whole.item == nullptr || (grouping != nullptr && grouping->unsure) ||
        (predicate != nullptr && predicate->is_doubtful))
      return false;
    bool has_loose_piece = false;
    for (const Clause& piece : b) {
      if (piece.item == nullptr || piece.item->end <= whole.item->begin || piece.item->begin >= whole.item->end)
        continue;
      if (!is_inside(*piece.item, *whole.item) || is_inside(*whole.item, *piece.item)) return false;
      // Both must take the names and values alike.
      const auto is_shared = [&](const Leaf& leaf) {
        return leaf.kind < Kind::name || std::ranges::contains(whole.item->leaves, leaf);
      };
      if (!std::ranges::all_of(piece.item->leaves, is_shared)) return false;
      has_loose_piece |= is_loose(piece.item->phrase);
    }
    return has_loose_piece;
  });
}

void apply_preferences(std::vector<Reading>& readings, const catalog::Model& model) {
  keep_unbeaten(readings, [&](const Reading& a, const Reading& b) {
    return a.fallbacks < b.fallbacks && (!a.has_suggestion() || b.has_suggestion());
  });
  // What is only a guess at a word gives way to a reading that knows the word.
  keep_unbeaten(readings, [&](const Reading& a, const Reading& b) {
    return !a.has_suggestion() && std::ranges::any_of(b.leaves, [](const Leaf& leaf) {
      return leaf.match == Match::suggested && leaf.metric == nullptr && leaf.kind != Kind::literal &&
             leaf.kind != Kind::value;
    });
  });
  keep_unbeaten(readings, has_longer_match);
  keep_unbeaten(readings, has_declared_name);
  keep_unbeaten(readings, has_weightier_word);
  keep_unbeaten(readings, [](const Reading& a, const Reading& b) { return attaches_more(*a.cover, *b.cover); });
  keep_unbeaten(readings, [&](const Reading& a, const Reading& b) { return has_nearer_field(a, b, model); });
  keep_unbeaten(readings, has_closer_match);
  keep_unbeaten(readings, splits_by_category);
  keep_unbeaten(readings, needs_fewer_tables);
  keep_unbeaten(readings, [&](const Reading& a, const Reading& b) { return names_the_thing_itself(a, b, model); });
}

}  // namespace crossfoot::language
