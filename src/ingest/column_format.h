// Decides from the tallies how each column is written, and converts its cells accordingly.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/model.h"
#include "ingest/column_tally.h"

namespace crossfoot::ingest {

struct ColumnFormat {
  catalog::Type type = catalog::Type::text;
  int scale = 0;
  Convention convention{};
  bool is_convention_assumed = false;  // nothing shows it, so a cell that can be read both ways would open a choice
  std::optional<catalog::OpenChoice> open;  // its alternatives are in the order of Convention
  std::optional<DateCode> date_code;
  std::string mark;  // "%", the one currency or unit, or empty
  bool is_currency = false;
  bool mixed_currencies = false;
  bool allows_codes = false;  // "007" is 7 here
  bool needs_trim = false;
  bool offsets_to_utc = false;
  bool notes_offsets = false;  // in its changes
  Examples misfits;
  Strings changes;
};

// What the other columns and the kind of file say, for a column whose own cells leave its convention open.
struct Neighbours {
  std::optional<Convention> decimal_mark;
  std::optional<Convention> date_order;
};

Neighbours neighbours_of(const std::vector<ColumnTally>& tallies, bool may_use_decimal_comma);

// `chosen` is the user's answer to the choice that an earlier call left open.
ColumnFormat decide_format(const ColumnTally& tally, std::string_view heading, const Neighbours& neighbours,
                           bool offsets_to_utc, std::optional<Convention> chosen = {});

struct ConvertedCell {
  Value value;
  bool is_missing_mark = false;
  bool surprises = false;  // a tally that had seen this cell might have led to another format
};

// For a format that is not text.
ConvertedCell convert_cell(std::string_view cell, const ColumnFormat& format);

}  // namespace crossfoot::ingest
