// The semantic model as plain data. Ingest fills it in and a model file adds to it; after that it is shared and never
// changes.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/access_role.h"
#include "catalog/calendar.h"
#include "catalog/expression.h"
#include "catalog/metric.h"
#include "core/text.h"
#include "core/value.h"

namespace crossfoot::catalog {

// Choices that wording cannot settle, by the id of the field or entity that they concern.
using Settings = std::map<std::string, std::string>;

// Something that the file leaves open. Plans that touch it are refused until a setting decides.
struct OpenChoice {
  struct Alternative {
    std::string value;
    std::string label;
  };
  std::string subject;  // the key of its setting
  std::string kind;     // a setting of this name decides every choice of the kind
  std::string question;
  std::vector<Alternative> alternatives;
};

// Cells that could not be read as their column's type, and so count as missing.
struct Misfits {
  std::int64_t count = 0;
  Strings places;  // the first few: "line 7"
  Strings texts;   // what stood there
};

struct Field {
  std::string id;  // entity.column
  std::string entity;
  std::string column;   // in the database; for a derived field, a name that no other column of the entity has
  std::string heading;  // as the source wrote it
  std::string name;     // as it is spoken
  Strings aliases;
  bool is_declared = false;  // the model file gives its name, its synonyms or its expression
  std::string description;
  std::optional<Expression> expression;              // of a derived field
  std::map<std::string, std::string> value_aliases;  // another spelling: the value
  Type type = Type::text;
  Role role = Role::dimension;
  bool role_is_guess = false;  // a number whose name does not say whether it adds up
  bool is_level = false;       // a stock, like a headcount, that does not add up over time
  Personal personal = Personal::no;
  bool hidden = false;        // only for joins and expressions
  std::string sensitive_for;  // the entity whose rows a group must have enough of
  bool barred = false;        // by the caller's role
  bool has_copy = false;      // in the table that its own extends, which questions go by
  Unit unit = Unit::none;
  std::string repeated_for;  // "order", for an amount that stands on each of its lines
  std::string currency_sign;
  std::string unit_name;  // "days"
  std::optional<int> decimals;
  std::string currency_field;     // set where amounts are in several currencies
  bool is_sole_currency = false;  // it names currencies, and has at most one so far

  std::optional<Grain> finest_grain;  // of dates that stand for whole months, quarters or years
  bool is_sampled = false;            // profiled from some of a warehouse's rows, so it may have other values
  bool may_void = false;              // a status, which could come to say cancelled
  bool is_empty = false;
  std::int64_t nulls = 0;
  std::int64_t distinct = 0;  // an estimate, above the size of the label index
  bool unique = false;        // among the values that are present
  Value min;                  // numbers and (local) times only
  Value max;
  Strings labels;       // every text value, or none if there are too many
  Strings label_order;  // for month and weekday names
  Strings void_labels;  // statuses that say cancelled, returned or the like
  Row stock_dates;      // every (local) value in order, if its table has a stock and they are few enough

  std::optional<OpenChoice> open;
  Misfits misfits;

  [[nodiscard]] bool is_number() const { return type == Type::integer || type == Type::decimal || type == Type::real; }
  [[nodiscard]] bool is_date() const { return type == Type::date || type == Type::timestamp; }
  [[nodiscard]] bool is_measure() const { return role == Role::additive || role == Role::non_additive; }
  [[nodiscard]] bool is_year() const { return role == Role::time && type == Type::integer; }
  [[nodiscard]] bool is_row_number() const {
    return expression && std::holds_alternative<Expression::Position>(expression->node);
  }
  // Takes one value to a row, in any order.
  void keep_stock_dates(const Table& rows);
};

struct Entity {
  std::string id;    // also its table in the database
  std::string name;  // spoken, singular
  Strings synonyms;
  std::string description;
  std::int64_t rows = 0;
  std::string key;              // a unique field with no gaps, if there is one
  Strings label_fields;         // what names one row to a reader
  std::string event_time;       // its evident date, if there is one; the model file may name a parent's
  bool dates_children = false;  // rows that point here happened at that time too, as an order's items do
  std::optional<Length> fresh_within;
  std::string loaded_at;  // the field that freshness goes by, if not the event time
  bool barred = false;    // by the caller's role
  std::optional<OpenChoice> open;
  Strings changes;  // everything that was done in reading it
  Strings caveats;  // those of them that every answer repeats
};

// Many to one: `to` is unique in its entity. The id of a join is its `from`.
struct Join {
  std::string from;
  std::string to;
  bool declared = false;
  bool sums_up_detours = false;  // every longer route between the two entities reaches the same rows
  std::string role;              // "billing"
  bool is_complete = false;      // every row is known to find its parent
};

struct Model {
  std::vector<Entity> entities;
  std::vector<Field> fields;
  std::vector<Join> joins;
  std::vector<Metric> metrics;
  Strings headlines;  // the ids of the metrics that a briefing reports
  Calendar calendar;
  std::string declarations;  // a digest of what the model file means; empty without one
  std::string policy_version;
  std::vector<AccessRole> roles;
  AccessRole viewer;        // whose view of the data this is
  Strings skipped;          // files and sheets that hold no table, with the reason
  Settings settings;        // those that took effect
  std::string version;      // changes when the meaning of a plan would
  std::string fingerprint;  // changes when the data does
  bool is_live = false;     // in a warehouse: its rows have no order, and may have changed since they were profiled

  // Call once the vectors are complete; look-ups need it.
  void seal();
  [[nodiscard]] const Entity* find_entity(std::string_view id) const;
  [[nodiscard]] const Field* find_field(std::string_view id) const;
  [[nodiscard]] const Metric* find_metric(std::string_view id) const;
  // The id must exist.
  [[nodiscard]] const Join& join(std::string_view id) const;
  [[nodiscard]] const Entity& entity(std::string_view id) const;
  [[nodiscard]] const Field& field(std::string_view id) const;
  [[nodiscard]] std::vector<const Field*> fields_of(std::string_view entity_id) const;

  std::map<std::string, std::size_t, std::less<>> field_positions;
};

// What the caller may see. It comes from the adapter, never from a question or a plan.
struct Policy {
  bool show_personal = false;

  [[nodiscard]] bool denies(const Field& field) const {
    return field.barred || (field.personal != Personal::no && !show_personal);
  }
};

// Columns with at most this many text values have them in `labels`.
constexpr std::int64_t max_indexed_labels = 5000;

// Whether the field is one to have `stock_dates`. Its table's fields must be among the others.
bool may_date_stocks(const Field& time, std::span<const Field> others);

}  // namespace crossfoot::catalog
