#include "warehouse/postgresql_errors.h"

#include <algorithm>
#include <array>

#include "core/text.h"

namespace crossfoot::warehouse::postgresql {
namespace {

// Those that a query is likely to meet, as appendix A of the manual names them.
constexpr auto condition_names = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"0A000", "feature_not_supported"},
    {"21000", "cardinality_violation"},
    {"22003", "numeric_value_out_of_range"},
    {"22007", "invalid_datetime_format"},
    {"22008", "datetime_field_overflow"},
    {"22012", "division_by_zero"},
    {"22021", "character_not_in_repertoire"},
    {"22023", "invalid_parameter_value"},
    {"22P02", "invalid_text_representation"},
    {"22P05", "untranslatable_character"},
    {"25006", "read_only_sql_transaction"},
    {"42601", "syntax_error"},
    {"42703", "undefined_column"},
    {"42803", "grouping_error"},
    {"42804", "datatype_mismatch"},
    {"42883", "undefined_function"},
    {"42P01", "undefined_table"},
    {"54001", "statement_too_complex"},
    {"55000", "object_not_in_prerequisite_state"},
});

}  // namespace

std::unexpected<Error> unreachable() {
  return fail(ErrorCode::warehouse_unavailable,
              "PostgreSQL cannot be reached. Check that it is running, and the host and port in the URL.");
}

std::unexpected<Error> connection_lost() {
  return fail(ErrorCode::warehouse_unavailable,
              "The connection to PostgreSQL was lost before the query finished. Ask again when it is back.");
}

std::unexpected<Error> connection_error(std::string_view report, bool needs_password) {
  const auto has_state = [&](std::string_view sqlstate) { return report.contains(fmt(":  {}", sqlstate)); };
  const auto refused = [](const char* message) { return fail(ErrorCode::warehouse_refused, message); };
  if (needs_password) return refused("PostgreSQL wants a password. Set PGPASSWORD, or put it in ~/.pgpass.");
  if (has_state("28P01"))
    return refused("PostgreSQL refused the user name or password. Check the URL, PGPASSWORD and ~/.pgpass.");
  if (has_state("3D000")) return refused("PostgreSQL has no such database. Check its name in the URL.");
  if (has_state("28000") || has_state("42501"))
    return refused("PostgreSQL does not let this user into this database from here. Check the user name and sslmode.");
  // PgBouncer has one code for every refusal.
  if (has_state("08P01"))
    return refused("PostgreSQL refused the connection. Check the user name, password, database and options.");
  if (has_state("53300"))
    return fail(ErrorCode::over_quota, "PostgreSQL has no connection to spare. Ask again in a moment.");
  if (has_state("57P03"))
    return fail(ErrorCode::warehouse_unavailable, "PostgreSQL is starting or stopping. Ask again in a moment.");
  if (report.contains("certificate") || report.contains("SSL was required"))
    return refused("No trusted connection to PostgreSQL could be made. Check sslmode and the certificates.");
  const bool has_bad_value = report.contains("invalid ") && report.contains(" value");
  const bool has_bad_service = report.contains("definition of service") || report.contains("service file");
  if (has_state("22023") || has_state("42704") || has_bad_value || has_bad_service)
    return refused("A setting for PostgreSQL is not valid. Check the URL's options, PG* variables and service file.");
  return unreachable();
}

std::unexpected<Error> statement_error(std::string_view sqlstate) {
  const bool is_code =
      sqlstate.size() == 5 && std::ranges::all_of(sqlstate, [](char c) { return is_digit(c) || is_upper(c); });
  if (sqlstate == "57014")
    return fail(ErrorCode::timed_out, "PostgreSQL stopped the query before it finished. Ask for less.");
  if (!is_code || sqlstate.starts_with("57") || (sqlstate.starts_with("08") && sqlstate != "08P01"))
    return connection_lost();
  if (sqlstate == "42501")
    return fail(ErrorCode::warehouse_refused, "PostgreSQL does not let this user read that. Ask for the SELECT right.");
  if (sqlstate.starts_with("53"))
    return fail(ErrorCode::over_quota, "PostgreSQL ran out of memory or disk space for the query. Ask for less.");
  if (sqlstate.starts_with("40") || sqlstate == "55P03")
    return fail(ErrorCode::warehouse_unavailable, "PostgreSQL dropped the query to make way for a write. Ask again.");
  for (const auto& [code, name] : condition_names) {
    if (code == sqlstate) return fail(ErrorCode::query_failed, std::string(name));
  }
  return fail(ErrorCode::query_failed, fmt("SQLSTATE {}", sqlstate));
}

}  // namespace crossfoot::warehouse::postgresql
