// An expression as it is written, before its names and types are known. DuckDB's parser reads the text; all that
// survives of it is literals, names and calls.
#pragma once

#include <string>
#include <vector>

#include "core/value.h"
#include "modelfile/document.h"
#include "sql/parser.h"

namespace crossfoot::modelfile {

struct Syntax {
  enum class Kind { literal, name, call };

  Kind kind = Kind::literal;
  Value value;
  Strings path;          // table, role or the like, then column; in folded case
  std::string function;  // operators too: "+", "and", "is null", "case", "cast date"
  std::vector<Syntax> arguments;
  bool is_distinct = false;
  std::vector<Syntax> filter;  // none or one
};

Checked<Syntax> parse_expression(const Node& text, const sql::Parser& parser);

// The same for texts that differ only in spacing, case or brackets.
std::string to_text(const Syntax& syntax);
std::string literal_text(const Value& value);

}  // namespace crossfoot::modelfile
