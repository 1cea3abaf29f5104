// No parser is needed: every name is quoted and every value bound, so all else comes from a short list. What remains is
// to see that a name is never called, and which names stand for tables.
#include "sql/guard.h"

#include <algorithm>
#include <functional>
#include <ranges>
#include <unordered_set>

#include "core/word_lists.h"

namespace crossfoot::sql {
namespace {

using TableTest = std::function<bool(const Strings& path)>;

std::unexpected<Error> refused(std::string_view what) {
  return fail(ErrorCode::guard_refused, fmt("The guard refused the statement: {} is not allowed.", what));
}

struct Token {
  enum class Kind { listed, name, value, mark };
  Kind kind = Kind::mark;
  std::string_view text;  // a word in lower case, a name without its outer quotes

  [[nodiscard]] bool is(std::string_view other) const { return kind != Kind::name && text == other; }
  [[nodiscard]] bool is_any(const auto&... others) const { return (is(others) || ...); }
  [[nodiscard]] std::string spelt() const { return replaced(std::string(text), "\"\"", "\""); }
};

using Words = std::unordered_set<std::string_view>;

const Words& words_of(const Dialect& dialect) {
  static const WordLists lists(
#include "guard.words.inc"
  );
  static const auto by_dialect = [] {
    std::map<std::string_view, Words> all;
    for (const auto& [name, own] : lists.all()) {
      all[name].insert_range(own);
      all[name].insert_range(lists["every dialect"]);
      all[name].insert("||");  // a list cannot hold a bar
    }
    return all;
  }();
  return by_dialect.at(dialect.name);
}

class Scanner {
 public:
  Scanner(std::string_view text, const Dialect& dialect)
      : rest_(text), dialect_(dialect), words_(words_of(dialect)), quote_(dialect.quoted("").front()) {}

  Result<std::vector<Token>> tokens() && {
    tokens_.reserve(rest_.size() / 4);
    while (take_while([](char c) { return c == ' ' || c == '\n'; }), !rest_.empty()) TRY(read_token());
    return std::move(tokens_);
  }

 private:
  static constexpr auto is_in_word = [](char c) { return is_alphanumeric(c) || c == '_'; };
  static constexpr auto is_sign = [](char c) { return std::string_view("+-*/<>=~%|").contains(c); };

  std::string_view take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  std::string_view take_while(const auto& test) { return take(std::ranges::find_if_not(rest_, test) - rest_.begin()); }

  Result<> add(Token::Kind kind, std::string_view text = {}) {
    tokens_.emplace_back(kind, text);
    return {};
  }

  Result<> add_listed(std::string_view text) {
    if (const auto found = words_.find(text); found != words_.end()) return add(Token::Kind::listed, *found);
    // The pattern of a number is the only text with a bracket.
    const auto pattern = dialect_.ops.find(Op::parse_real);
    if (text.starts_with("'^") && pattern != dialect_.ops.end() && pattern->second.contains(text))
      return add(Token::Kind::value);
    return refused(fmt("\"{}\"", printable(text)));
  }

  // From one quote to its partner. A doubled one would go on, so it is taken in.
  Result<> read_enclosed(char quote) {
    std::size_t end = 0;
    while (end < rest_.size() && rest_[end] == quote) {
      end = rest_.find(quote, end + 1) + 1;
      if (end == 0) return refused("an unclosed quote");
    }
    const std::string_view text = take(end);
    if (quote == '\'') return add_listed(text);
    const Token name{Token::Kind::name, text.substr(1, text.size() - 2)};
    if (!std::ranges::all_of(name.text, is_in_word) && (text.contains('\0') || dialect_.quoted(name.spelt()) != text))
      return refused("a name with an escape");
    return add(name.kind, name.text);
  }

  Result<> read_token() {
    const char first = rest_.front();
    if (first == quote_ || first == '\'') return read_enclosed(first);
    if (is_lower(first) || is_upper(first)) return add_listed(lowercase(take_while(is_in_word)));
    if (std::string_view("(),.[]").contains(first)) return add(Token::Kind::mark, take(1));
    if (is_sign(first)) return add_listed(take_while(is_sign));
    const bool is_marker = rest_.starts_with(dialect_.marker);
    if (is_marker) take(dialect_.marker.size());
    if (is_marker && first == '?') return add(Token::Kind::value);
    if (!is_marker && !is_digit(first)) return add_listed(take(1));
    const std::string_view number = take_while([](char c) { return is_in_word(c) || c == '.'; });
    if (!Decimal::parse(number)) return refused(fmt("\"{}\"", number));
    return add(Token::Kind::value);
  }

  std::string_view rest_;
  const Dialect& dialect_;
  const Words& words_;
  char quote_;
  std::vector<Token> tokens_;
};

class Inspector {
 public:
  Inspector(std::vector<Token> tokens, const Dialect& dialect, TableTest is_allowed)
      : tokens_(std::move(tokens)), dialect_(dialect), is_allowed_(std::move(is_allowed)) {}

  Result<> inspect() && {
    if (!at(0).is_any("with", "select")) return refused("anything but one SELECT");
    for (std::ptrdiff_t i = 0; i < std::ssize(tokens_); ++i) TRY(inspect(i));
    if (brackets_.size() > 1) return refused("an unclosed bracket");
    return {};
  }

 private:
  // What is known inside one pair of brackets.
  struct Bracket {
    bool is_cast = false;
    std::string_view step;  // that it defines
    bool has_select = false;
    bool lists_sources = false;
  };

  [[nodiscard]] const Token& at(std::ptrdiff_t i) const {
    static constexpr Token none;
    return i >= 0 && i < std::ssize(tokens_) ? tokens_[i] : none;
  }
  [[nodiscard]] bool is_name(std::ptrdiff_t i) const { return at(i).kind == Token::Kind::name; }

  Result<> inspect(std::ptrdiff_t i) {
    switch (at(i).kind) {
      case Token::Kind::name: return inspect_name(i);
      case Token::Kind::listed: return inspect_word(i);
      case Token::Kind::mark: return inspect_mark(i);
      case Token::Kind::value: break;
    }
    return {};
  }

  [[nodiscard]] Result<> inspect_name(std::ptrdiff_t i) const {
    const std::string_view name = at(i).text;
    const Bracket& here = brackets_.back();
    const bool follows_as = at(i - 1).is("as");
    if (here.is_cast && follows_as) return refused(fmt("the type \"{}\"", name));
    if (at(i + 1).is("(") && !(follows_as && here.lists_sources)) return refused(fmt("the function \"{}\"", name));
    if (dialect_.is_warehouse() || follows_as || at(i - 1).is(".") || at(i + 1).is(".")) return {};
    // DuckDB reads some bare names, such as "current_user", as calls. Output columns all have a prefix and a number.
    const bool is_table = i == source_ || (at(i + 1).is("as") && at(i + 2).is("("));
    if (!is_table && (name.empty() || !is_digit(name.back()))) return refused(fmt("the bare name \"{}\"", name));
    return {};
  }

  Result<> inspect_word(std::ptrdiff_t i) {
    const Token& token = at(i);
    Bracket& here = brackets_.back();
    if (token.is("*") && !(at(i - 2).is("count") && at(i - 1).is("(") && at(i + 1).is(")")) &&
        (at(i - 1).is_any("select", ",", "distinct", "all", "by", "(", "[") || at(i + 1).is_any("from", ",")))
      return refused("\"*\"");
    if (token.is("with") && i > 0 && !at(i + 1).is("time")) return refused("a nested WITH");
    if (token.is_any("select", "union")) here.has_select = token.is("select");
    if (token.is_any("where", "order", "limit", "union") || (token.is("group") && at(i + 1).is("by")))
      here.lists_sources = false;
    if (!token.is_any("from", "join")) return {};
    const bool is_comparison = at(i - 1).is("distinct") && at(i - 2).is_any("is", "not");
    if (token.is("from") && (is_comparison || (at(i - 3).is("extract") && at(i - 2).is("(") && !here.has_select)))
      return {};
    // To DuckDB, that is a query for every column.
    if (!here.has_select) return refused("a FROM without a SELECT");
    here.lists_sources = true;
    source_ = i + 1;
    return inspect_source(source_);
  }

  Result<> inspect_mark(std::ptrdiff_t i) {
    const Token& token = at(i);
    const Bracket& here = brackets_.back();
    if (token.is(".") && !(is_name(i - 1) && is_name(i + 1))) return refused("a qualified word");
    if (token.is(",") && here.lists_sources) return refused("a join by comma");
    if (token.is_any("(", "[")) {
      const bool defines_step = brackets_.size() == 1 && !here.has_select && at(i - 1).is("as") && is_name(i - 2);
      brackets_.push_back({at(i - 1).is_any("cast", "try_cast", "safe_cast"), defines_step ? at(i - 2).text : ""});
    } else if (token.is_any(")", "]")) {
      if (brackets_.size() == 1) return refused("a stray bracket");
      // A step is visible after its own definition, so it cannot pass off the table that it shadows.
      if (!here.step.empty()) steps_.push_back(here.step);
      brackets_.pop_back();
    }
    return {};
  }

  [[nodiscard]] Result<> inspect_source(std::ptrdiff_t i) const {
    if (at(i).is("(") && at(i + 1).is_any("select", "values")) return {};
    if (at(i).is_any("unnest", "generate_series") && at(i + 1).is("(")) return {};
    if (is_name(i) && !at(i + 1).is(".") && std::ranges::contains(steps_, at(i).text)) return {};
    Strings path;
    for (; is_name(i) && (path.empty() || at(i - 1).is(".")); i += 2) path.push_back(at(i).spelt());
    if (is_allowed_(path)) return {};
    return refused(fmt("the table \"{}\"", join(path, ".")));
  }

  std::vector<Token> tokens_;
  const Dialect& dialect_;
  TableTest is_allowed_;
  std::vector<Bracket> brackets_{1};
  std::vector<std::string_view> steps_;
  std::ptrdiff_t source_ = -1;  // the token after the last FROM or JOIN
};

Result<> inspect(std::string_view text, const Dialect& dialect, TableTest is_allowed) {
  return Inspector(TRY(Scanner(text, dialect).tokens()), dialect, std::move(is_allowed)).inspect();
}

}  // namespace

Result<GuardedStatement> guard(Statement statement, const TableNames& tables) {
  TRY(inspect(statement.text, duckdb_dialect(),
              [&](const Strings& path) { return path.size() == 1 && tables.contains(path.front()); }));
  return GuardedStatement(std::move(statement));
}

Result<GuardedStatement> guard(Statement statement, const Dialect& dialect, const Schema& schema) {
  TRY(inspect(statement.text, dialect, [&](const Strings& path) {
    return std::ranges::contains(schema | std::views::values, path, &StoredTable::path);
  }));
  return GuardedStatement(std::move(statement));
}

}  // namespace crossfoot::sql
