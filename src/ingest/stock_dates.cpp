#include "ingest/stock_dates.h"

namespace crossfoot::ingest {

Result<> list_stock_dates(Draft& draft, const Probe& probe) {
  const std::string& table = draft.entity.id;
  for (catalog::Field& field : draft.fields) {
    if (!catalog::may_date_stocks(field, draft.fields)) continue;
    const sql::Expr value = sql::column(table, field.column);
    // The field's count of values may be an estimate.
    const auto dates = probe({.outputs = {{value, "date"}},
                              .from = {table, table},
                              .where = sql::apply(sql::Op::is_not_null, {value}),
                              .group_by_first = 1,
                              .limit = catalog::max_indexed_labels + 1});
    if (!dates && !is_too_costly(dates.error())) return std::unexpected(dates.error());
    if (dates && std::ssize(*dates) <= catalog::max_indexed_labels) field.keep_stock_dates(*dates);
  }
  return {};
}

}  // namespace crossfoot::ingest
