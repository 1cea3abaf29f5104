// The value of a derived field for one row: a checked tree, with no text in it but literals. Nulls behave as in SQL.
// A timestamp stays as it is stored; whatever reads its calendar date converts it first.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "catalog/calendar.h"
#include "catalog/kinds.h"
#include "core/text.h"
#include "core/value.h"

namespace crossfoot::catalog {

enum class RowOp {
  add,
  subtract,
  multiply,
  divide,  // in floating point; null for zero
  less,
  at_most,
  equal,
  at_least,
  greater,
  all_of,
  any_of,
  negation,
  is_null,
  in_list,  // value, candidates...
  if_else,  // condition, then, otherwise
  coalesce,
  nullif,
  least,
  greatest,  // of two
  abs,
  floor,
  ceil,
  round,  // value, a literal number of places
  to_integer,
  to_real,
  to_text,
  lowercase,
  uppercase,
  concat,
  contains,
  starts_with,
  ends_with,
  year,
  month,
  day,
  weekday,
  hour,
  start_of,         // the first day of its `unit`, as a date
  units_between,    // earlier, later: boundaries of `unit` crossed
  seconds_between,  // earlier, later
  add_days,         // date, whole number
};

struct Expression {
  struct Column {
    std::string field;
    Strings route;  // the ids of the joins that lead to it
  };
  // A Timestamp is local time.
  struct Literal {
    Value value;
  };
  // Its operands have fitting types; numbers mix with numbers, and dates with timestamps in comparisons and the two
  // `between`s.
  struct Operation {
    RowOp op;
    std::vector<Expression> operands;
    Grain unit = Grain::day;
  };
  // Over the rows of `entity` that belong to this row. With none, a count or a sum is 0.
  struct Rollup {
    Function function;
    std::string entity;
    Strings route;       // from there to here, never empty
    std::string field;   // of `entity`; empty to count rows
    std::string filter;  // a boolean field of `entity`, or empty
    std::optional<std::int64_t> percentile;
  };
  // The greatest value of a field in its whole table.
  struct Latest {
    std::string field;
  };
  // Where the row stands in its table as it was read, from 1.
  struct Position {};
  // How many other rows of `entity` follow this one: at its time or later, and by less than `within`.
  // Every field named here belongs to the one entity or the other.
  struct Sequels {
    std::string entity;
    std::vector<std::pair<std::string, std::string>> same;  // ours, theirs
    std::string time;
    std::string their_time;
    std::string their_filter;  // a boolean field, or empty
    std::optional<Length> within;
    bool credits_latest = false;  // each counts only for the last of our rows that it follows
    std::string own_filter;       // which of our rows compete for that; a boolean field, or empty
  };

  std::variant<Literal, Column, Operation, Rollup, Latest, Position, Sequels> node;
  Type type = Type::boolean;
};

// The ids of the fields that it reads directly. Each table that it takes values or counts from has one among them.
Strings fields_read(const Expression& expression);

}  // namespace crossfoot::catalog
