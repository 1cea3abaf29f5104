// No parser for these dialects is at hand, and none is needed: every name is quoted and every value bound, so all else
// comes from a short list. What remains is to see that a name is never called, and which names stand for tables.
#include <algorithm>

#include "core/word_lists.h"
#include "sql/guard.h"

namespace crossfoot::sql {
namespace {

constexpr std::string_view operator_signs = "+-*/<>=~%|";

std::unexpected<Error> refused(std::string_view what) {
  return fail(ErrorCode::guard_refused, fmt("The guard refused the statement: {} is not allowed.", what));
}

struct Token {
  enum class Kind { listed, name, value, mark };
  Kind kind = Kind::mark;
  std::string text;  // a word in lower case, a name without its quotes

  [[nodiscard]] bool is(std::string_view other) const { return kind != Kind::name && text == other; }
  [[nodiscard]] bool is_any(std::initializer_list<std::string_view> others) const {
    return kind != Kind::name && std::ranges::contains(others, text);
  }
};

class Scanner {
 public:
  Scanner(std::string_view text, const Dialect& dialect)
      : rest_(text), dialect_(dialect), quote_(dialect.quoted("").front()) {}

  Result<std::vector<Token>> tokens() && {
    std::vector<Token> all;
    while (take_while([](char c) { return c == ' ' || c == '\n'; }), !rest_.empty()) all.push_back(TRY(next()));
    return all;
  }

 private:
  static bool is_in_word(char c) { return is_lower(c) || is_upper(c) || is_digit(c) || c == '_'; }

  std::string take(std::size_t length) {
    std::string taken(rest_.substr(0, length));
    rest_.remove_prefix(taken.size());
    return taken;
  }
  std::string take_while(const auto& test) { return take(std::ranges::find_if_not(rest_, test) - rest_.begin()); }

  Result<Token> listed(std::string text) const {
    static const WordLists lists(
#include "guard.words.inc"
    );
    // A list cannot hold a bar. The pattern of a number is the only text with a bracket.
    const bool is_own_pattern = text.starts_with("'^") && dialect_.ops.at(Op::parse_real).contains(text);
    if (text != "||" && !is_own_pattern && !lists["every warehouse"].contains(text) &&
        !lists[dialect_.name].contains(text))
      return refused(fmt("\"{}\"", printable(text)));
    return Token{Token::Kind::listed, std::move(text)};
  }

  // From one quote to its partner. A doubled one would go on, so it is taken in.
  Result<std::string> enclosed(char quote) {
    std::string text;
    while (rest_.starts_with(quote)) {
      const std::size_t end = rest_.find(quote, 1);
      if (end == std::string_view::npos) return refused("an unclosed quote");
      text += take(end + 1);
    }
    return text;
  }

  Result<Token> name() {
    const std::string text = TRY(enclosed(quote_));
    const std::string inside = replaced(text.substr(1, text.size() - 2), "\"\"", "\"");
    if (inside.contains('\0') || dialect_.quoted(inside) != text) return refused("a name with an escape");
    return Token{Token::Kind::name, inside};
  }

  Result<Token> next() {
    const char first = rest_.front();
    if (first == quote_) return name();
    if (first == '\'') return listed(TRY(enclosed(first)));
    if (std::string_view("(),.[]").contains(first)) return Token{Token::Kind::mark, take(1)};
    if (operator_signs.contains(first)) return listed(take_while([](char c) { return operator_signs.contains(c); }));
    const bool is_marker = rest_.starts_with(dialect_.marker);
    if (is_marker) take(dialect_.marker.size());
    if (is_marker && first == '?') return Token{Token::Kind::value};
    if (!is_marker && !is_digit(first)) return listed(is_in_word(first) ? lowercase(take_while(is_in_word)) : take(1));
    const std::string number = take_while([](char c) { return is_in_word(c) || c == '.'; });
    if (!Decimal::parse(number)) return refused(fmt("\"{}\"", number));
    return Token{Token::Kind::value};
  }

  std::string_view rest_;
  const Dialect& dialect_;
  char quote_;
};

class Inspector {
 public:
  Inspector(std::vector<Token> tokens, const Schema& schema) : tokens_(std::move(tokens)), schema_(schema) {}

  Result<> inspect() && {
    if (!at(0).is_any({"with", "select"})) return refused("anything but one SELECT");
    for (std::ptrdiff_t i = 0; i < std::ssize(tokens_); ++i) TRY(inspect(i));
    if (brackets_.size() > 1) return refused("an unclosed bracket");
    return {};
  }

 private:
  // What is known inside one pair of brackets.
  struct Bracket {
    bool is_cast = false;
    std::string step;  // that it defines
    bool has_select = false;
    bool lists_sources = false;
  };

  [[nodiscard]] const Token& at(std::ptrdiff_t i) const {
    static const Token none;
    return i >= 0 && i < std::ssize(tokens_) ? tokens_[i] : none;
  }
  [[nodiscard]] bool is_name(std::ptrdiff_t i) const { return at(i).kind == Token::Kind::name; }

  Result<> inspect(std::ptrdiff_t i) {
    const Token& token = at(i);
    Bracket& here = brackets_.back();
    if (is_name(i)) {
      const bool follows_as = at(i - 1).is("as");
      if (here.is_cast && follows_as) return refused(fmt("the type \"{}\"", token.text));
      if (at(i + 1).is("(") && !(follows_as && here.lists_sources))
        return refused(fmt("the function \"{}\"", token.text));
    }
    if (token.is(".") && !(is_name(i - 1) && is_name(i + 1))) return refused("a qualified word");
    if (token.is("*") && at(i - 1).is_any({"select", ",", "distinct", "all"})) return refused("\"*\"");
    if (token.is("with") && i > 0 && !at(i + 1).is("time")) return refused("a nested WITH");
    if (token.is(",") && here.lists_sources) return refused("a join by comma");
    if (token.is("select")) here.has_select = true;
    if (token.is_any({"where", "order", "limit", "union"}) || (token.is("group") && at(i + 1).is("by")))
      here.lists_sources = false;
    const bool is_comparison = at(i - 1).is("distinct") && at(i - 2).is_any({"is", "not"});
    if (token.is("join") || (token.is("from") && here.has_select && !is_comparison)) {
      here.lists_sources = true;
      return inspect_source(i + 1);
    }
    if (token.is_any({"(", "["})) {
      const bool defines_step = brackets_.size() == 1 && !here.has_select && at(i - 1).is("as") && is_name(i - 2);
      brackets_.push_back({at(i - 1).is_any({"cast", "try_cast", "safe_cast"}), defines_step ? at(i - 2).text : ""});
    } else if (token.is_any({")", "]"})) {
      if (brackets_.size() == 1) return refused("a stray bracket");
      // A step is visible after its own definition, so it cannot pass off the table that it shadows.
      if (!here.step.empty()) steps_.push_back(here.step);
      brackets_.pop_back();
    }
    return {};
  }

  [[nodiscard]] Result<> inspect_source(std::ptrdiff_t i) const {
    if (at(i).is("(") && at(i + 1).is_any({"select", "values"})) return {};
    if (at(i).is_any({"unnest", "generate_series"}) && at(i + 1).is("(")) return {};
    Strings path;
    for (; is_name(i) && (path.empty() || at(i - 1).is(".")); i += 2) path.push_back(at(i).text);
    const bool is_step = path.size() == 1 && std::ranges::contains(steps_, path.front());
    if (is_step ||
        std::ranges::contains(schema_, path, [](const auto& entry) -> const Strings& { return entry.second.path; }))
      return {};
    return refused(fmt("the table \"{}\"", join(path, ".")));
  }

  std::vector<Token> tokens_;
  const Schema& schema_;
  std::vector<Bracket> brackets_{1};
  Strings steps_;
};

}  // namespace

Result<GuardedStatement> guard(Statement statement, const Dialect& dialect, const Schema& schema) {
  TRY(Inspector(TRY(Scanner(statement.text, dialect).tokens()), schema).inspect());
  return GuardedStatement(std::move(statement));
}

}  // namespace crossfoot::sql
