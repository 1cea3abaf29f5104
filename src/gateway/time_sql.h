// A date or a stored timestamp in SQL, read by the model's calendar. The database needs no time zones or fiscal years:
// a filter gets converted bounds, and a bucket is looked up among boundaries that are bound as parameters.
#pragma once

#include <optional>

#include "catalog/model.h"
#include "sql/tree.h"

namespace crossfoot::gateway {

class Time {
 public:
  Time(const catalog::Model& model, sql::Expr value, const catalog::Field& field);
  // `fields` are those that the value is made from.
  Time(const catalog::Model& model, sql::Expr value, catalog::Type type, const Strings& fields);

  [[nodiscard]] sql::Expr local() const;
  [[nodiscard]] sql::Expr start_of(catalog::TimeUnit unit) const;
  [[nodiscard]] sql::Expr is_within(std::optional<Date> from, std::optional<Date> until) const;

 private:
  // As it would be stored.
  [[nodiscard]] Value start_of_day(Date day) const;
  void take_range_of(const catalog::Model& model, const std::string& id);

  const catalog::Calendar& calendar_;
  sql::Expr value_;
  bool is_utc_;
  std::optional<Date> first_;
  std::optional<Date> last_;
};

}  // namespace crossfoot::gateway
