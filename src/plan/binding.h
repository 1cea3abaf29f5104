// What a plan's references mean in a model, and which groups it has beyond those that the rows make.
#pragma once

#include <optional>
#include <string_view>

#include "catalog/routes.h"
#include "core/error.h"
#include "plan/terms.h"

namespace crossfoot::plan {

struct BoundField {
  const catalog::Field* field;
  catalog::Route route;
};

// The one many-to-one route. An ambiguous_route error lists the joins that would each settle it.
Result<catalog::Route> bind_route(const catalog::Model& model, std::string_view from, std::string_view to,
                                  std::string_view via = {});
Result<BoundField> bind_field(const catalog::Model& model, std::string_view from, const FieldRef& ref);

inline Result<BoundField> bind_field(const catalog::Model& model, const Term& term, const FieldRef& ref) {
  return bind_field(model, term.aggregate.entity, term.dated(ref));
}

// The rest take a call whose references all bind.

// The field as the call's first measure sees it.
const catalog::Field& field_of(const catalog::Model& model, const Call& call, const FieldRef& ref);

// Days from `first` to `last`, both included.
struct Days {
  Date first;
  Date last;
};

// The days on which the call's measures have data in this field; empty if they have none.
std::optional<Days> days_with_data(const catalog::Model& model, const Call& call, const FieldRef& ref);
// The period that the call's filter sets for the field, unbounded if it sets none; empty if that is not one stretch.
std::optional<InPeriod> period_of(const Call& call, const FieldRef& ref);

// Those of them that are in that period.
std::optional<Days> days_in_scope(const catalog::Model& model, const Call& call, const FieldRef& ref);

// Upper bounds on the number of labels that a breakdown has, the blank one aside, and on the number of groups.
double max_values(const catalog::Model& model, const Call& call, const Breakdown& breakdown);
double max_groups(const catalog::Model& model, const Call& call);

// A series has a row for each bucket from `first` to `last`, whether or not it has data.
struct Buckets {
  std::size_t breakdown;
  catalog::TimeUnit unit;
  Date first;
  Date last;
};
std::optional<Buckets> buckets_to_fill(const catalog::Model& model, const Call& call, std::int64_t row_limit);

// In a ranking or a threshold, the rows of this entity that meet `where` are groups even if nothing points at them.
struct Roster {
  std::string entity;
  Condition where;
};
std::optional<Roster> roster_of(const catalog::Model& model, const Call& call);

}  // namespace crossfoot::plan
