// One table's rows, added up by some of their columns and their parents'. A scan that needs no more than those can read
// it in place of the table, and gives the same figures.
#pragma once

#include <set>

#include "catalog/model.h"
#include "gateway/scope.h"

namespace crossfoot::gateway {

struct Rollup {
  struct Key {
    catalog::Route route;
    const catalog::Field* field;
    std::optional<Grain> grain;  // a time is cut to its local day or month
    auto operator<=>(const Key&) const = default;
  };
  // Its fold is a count, a sum, an extreme, or for the sum of squares, the variance.
  struct Part {
    sql::Fold fold;
    const catalog::Field* field;  // null for the count of rows
    auto operator<=>(const Part&) const = default;
  };

  const catalog::Entity* entity = nullptr;
  std::set<Key> keys;
  std::set<Part> parts{{sql::Fold::count_rows, nullptr}};

  // A time keeps its finest grain.
  void add(const Key& key);
  void take_in(const Rollup& other);
  [[nodiscard]] bool covers(const Rollup& other) const;
  // At most, by the profile.
  [[nodiscard]] double rows(const catalog::Model& model) const;
  // Its columns are key_1, key_2 and so on, then part_1 and so on.
  [[nodiscard]] sql::Select select(const catalog::Model& model, Scope::Reach reach) const;
  // "sales by region and the day of sale date".
  [[nodiscard]] std::string words() const;
};

// What becomes of the parents that a scan reads.
enum class Parents { absorbed, joined };

// The least that the scan needs. Empty if it is not an aggregate of one table that parts can give exactly.
std::optional<Rollup> rollup_for(const sql::Select& scan, const catalog::Model& model, Parents parents);

// The scan over `table`, which holds that rollup. Empty if it lacks something. With `may_join`, a parent that it has
// not absorbed is joined to it.
std::optional<sql::Select> over_rollup(const sql::Select& scan, const catalog::Model& model, const Rollup& rollup,
                                       const std::string& table, bool may_join);

}  // namespace crossfoot::gateway
