// The validator's checks of what names a field: conditions, breakdowns and aggregates. Private to this stage.
#pragma once

#include <span>

#include "core/error.h"
#include "plan/terms.h"

namespace crossfoot::plan {

// Each takes the term whose rows are concerned, and gives an error that points within the node that it was passed.
class FieldChecks {
 public:
  // A trusted plan is one that Crossfoot made to check or explain another, and may use what the caller cannot name.
  FieldChecks(const catalog::Model& checked_in, catalog::Policy policy, std::span<const Call> earlier, bool is_trusted)
      : model(checked_in), policy_(policy), earlier_(earlier), is_trusted_(is_trusted) {}

  [[nodiscard]] Result<> check_entity(const std::string& id) const;
  [[nodiscard]] Result<> check_metric(const Metric& use) const;
  [[nodiscard]] Result<> check_aggregate(const Aggregate& aggregate) const;
  [[nodiscard]] Result<> check_condition(const Term& term, const Condition& condition) const;
  [[nodiscard]] Result<> check_breakdown(const Term& term, const Breakdown& breakdown, bool lists_rows = false) const;
  // That a role limited to some metrics is not going round them.
  [[nodiscard]] Result<> check_may_improvise() const;
  [[nodiscard]] Result<> check_unit(catalog::TimeUnit unit) const;

  const catalog::Model& model;

 private:
  enum class Use { shown, pseudonymous, measured, counted };

  [[nodiscard]] Result<const catalog::Field*> usable(const Term& term, const FieldRef& ref, Use use = Use::shown) const;
  [[nodiscard]] Result<> check_permitted(const Term& term, const catalog::Field& field, Use use) const;
  [[nodiscard]] Strings field_ids(const Term& term) const;
  [[nodiscard]] Result<> check_grain(const Term& term, const catalog::Field& field, catalog::TimeUnit unit) const;
  [[nodiscard]] Result<> check_period(const Term& term, const catalog::Field& field, const InPeriod& period) const;
  [[nodiscard]] Result<> check_related(const Term& term, const HasRelated& related) const;
  [[nodiscard]] Result<> check_other_call(const catalog::Field& field, const std::string& id, bool wants_figure) const;

  catalog::Policy policy_;
  std::span<const Call> earlier_;
  bool is_trusted_;
};

Result<> check_number(const Value& value);
// The date field whose least or greatest value the measure is, or null where it is a number.
const catalog::Field* date_measured(const Measure& measure, const catalog::Model& model);

}  // namespace crossfoot::plan
