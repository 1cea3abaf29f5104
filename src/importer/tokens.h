// The tokens of another tool's SQL, and of the Jinja calls in it; and names as a model file writes them.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "core/text.h"

namespace crossfoot::importer {

// Why something cannot be carried over, as a clause: "it uses a custom grain".
inline std::unexpected<Error> cannot(std::string reason) { return fail(ErrorCode::unsupported, std::move(reason)); }

bool is_among(std::string_view word, std::initializer_list<std::string_view> words);

struct Token {
  enum class Kind { word, quoted_name, number, text, symbol, jinja, end };
  Kind kind = Kind::end;
  std::string text;  // without its quotes or braces
};

// Without comments. The last is `end`.
Result<std::vector<Token>> tokens_of(std::string_view sql);

// Dimension('order__day').grain('week') has the arguments "0" and "grain". A plain argument is a list of one.
struct Call {
  std::string function;
  std::vector<std::pair<std::string, Strings>> arguments;

  // Empty where it has none of them.
  [[nodiscard]] Strings argument(std::initializer_list<std::string_view> names) const;
};
Result<Call> call_in(std::string_view jinja);

// The id that loading gives a table or a column of this name.
std::string slug(std::string_view name);
// An id as an expression must spell it.
std::string spelled(const std::string& id);
inline std::string spelled(const std::string& owner, const std::string& id) {
  return spelled(owner) + "." + spelled(id);
}

}  // namespace crossfoot::importer
