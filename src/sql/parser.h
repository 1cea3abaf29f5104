// DuckDB's parser, which reads the expressions of a model file.
#pragma once

#include <string>
#include <string_view>

#include "core/error.h"

namespace crossfoot::sql {

class Parser {
 public:
  virtual ~Parser() = default;
  // The parse of the text, as json_serialize_sql writes it.
  [[nodiscard]] virtual Result<std::string> parse(std::string_view text) const = 0;
};

}  // namespace crossfoot::sql
