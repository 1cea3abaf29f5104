#include <algorithm>

#include "importer/sql_reader.h"

namespace crossfoot::importer {
namespace {

constexpr int max_depth = 30;

// Databases compare text with a date as a date.
std::string beside(const Term& other, const Term& term) {
  return (other.kind == Term::Kind::time ? as_time(term) : term).text;
}

bool is_reserved(const std::string& word) {
  return is_among(word, {"current_date",
                         "current_time",
                         "current_timestamp",
                         "current_user",
                         "sysdate",
                         "localtime",
                         "localtimestamp",
                         "select",
                         "exists",
                         "interval",
                         "distinct",
                         "and",
                         "or",
                         "not",
                         "case",
                         "when",
                         "then",
                         "else",
                         "end",
                         "null"});
}

}  // namespace

Term as_time(const Term& term) {
  std::string shape = term.text;
  std::ranges::replace_if(shape, is_digit, '9');
  if (shape == "'9999-99-99'") return {"DATE " + term.text, Term::Kind::time};
  if (shape == "'9999-99-99 99:99:99'") return {"TIMESTAMP " + term.text, Term::Kind::time};
  return term;
}

const Token& SqlReader::peek(std::size_t ahead) const { return tokens_[std::min(at_ + ahead, tokens_.size() - 1)]; }

std::string SqlReader::next_word(std::size_t ahead) const {
  const auto& [kind, text] = peek(ahead);
  return kind == Token::Kind::word || kind == Token::Kind::symbol ? lowercase(text) : "";
}

bool SqlReader::accept(std::string_view word) {
  if (next_word() != word) return false;
  ++at_;
  return true;
}

Result<> SqlReader::expect(std::string_view word) { return accept(word) ? Result<>() : unexpected(); }

std::unexpected<Error> SqlReader::unexpected() const {
  if (peek().kind == Token::Kind::end) return cannot("its SQL ends too soon");
  return cannot(
      fmt("its SQL has \"{}\" where {} cannot", peek().text, in_rows_ ? "an expression" : "a metric's arithmetic"));
}

Result<Term> SqlReader::whole() && {
  Term term = TRY(expression());
  if (peek().kind != Token::Kind::end) return unexpected();
  if (loose_divisors_ > 0) return cannot("it uses nullif() other than to guard a division");
  return term;
}

Result<Term> SqlReader::expression() {
  if (++depth_ > max_depth) return cannot("its SQL is nested too deeply");
  Term term = TRY(in_rows_ ? logic() : arithmetic());
  --depth_;
  return term;
}

Result<Term> SqlReader::logic() {
  for (std::string before;;) {
    while (accept("not")) before += "NOT ";
    Term term = TRY(predicate());
    const std::string word = next_word();
    if (!accept("and") && !accept("or")) return before.empty() ? term : Term{before + term.text};
    before += term.text + (word == "and" ? " AND " : " OR ");
  }
}

Result<Term> SqlReader::predicate() {
  Term left = TRY(arithmetic());
  if (const std::string sign = next_word(); is_among(sign, {"=", "==", "<>", "!=", "<", "<=", ">", ">="})) {
    ++at_;
    const Term right = TRY(arithmetic());
    const std::string ours = sign == "==" ? "=" : replaced(sign, "!=", "<>");
    return Term{fmt("{} {} {}", beside(right, left), ours, beside(left, right))};
  }
  if (accept("is")) {
    const std::string negation = accept("not") ? "NOT " : "";
    if (accept("true")) return Term{fmt("{}coalesce({}, FALSE)", negation, left.text)};
    if (accept("false")) return Term{fmt("{}coalesce(NOT {}, FALSE)", negation, left.text)};
    TRY(expect("null"));
    return Term{fmt("{} IS {}NULL", left.text, negation)};
  }
  return is_among(next_word(), {"not", "in", "between", "like", "ilike"}) ? membership(left) : left;
}

Result<Term> SqlReader::membership(const Term& left) {
  const std::string subject = left.text + (accept("not") ? " NOT" : "");
  if (accept("between")) {
    const Term low = TRY(arithmetic());
    TRY(expect("and"));
    return Term{fmt("{} BETWEEN {} AND {}", subject, beside(left, low), beside(left, TRY(arithmetic())))};
  }
  if (const std::string verb = next_word() == "ilike" ? "ILIKE" : "LIKE"; accept(lowercase(verb))) {
    const std::string pattern = peek().text;
    const Term literal = TRY(primary());
    const bool is_inside = pattern.size() > 2 && pattern.substr(1, pattern.size() - 2).contains('%');
    if (literal.kind != Term::Kind::text || pattern.contains('_') || is_inside)
      return cannot("it has a LIKE pattern with a wildcard other than % at either end");
    return Term{fmt("{} {} {}", subject, verb, literal.text)};
  }
  TRY(expect("in"));
  TRY(expect("("));
  Strings candidates;
  for (const Term& candidate : TRY(arguments())) candidates.push_back(beside(left, candidate));
  return Term{fmt("{} IN ({})", subject, join(candidates, ", "))};
}

Result<Term> SqlReader::arithmetic() {
  Term left = TRY(operand());
  for (std::string sign; is_among(sign = next_word(), {"+", "-", "*", "/"}) || (in_rows_ && sign == "||");) {
    ++at_;
    const Term right = TRY(operand());
    if (sign == "/" && right.kind == Term::Kind::divisor) --loose_divisors_;
    if (sign == "/") names_.differs({"division", "is in floating point, also of whole numbers, and null for zero"});
    left = {fmt("{} {} {}", left.text, sign, right.text)};
  }
  return left;
}

Result<Term> SqlReader::operand() {
  const bool is_negative = accept("-");
  Term term = TRY(primary());
  while (accept("::")) term = TRY(cast(term));
  return is_negative ? Term{"-" + term.text} : term;
}

Result<Term> SqlReader::primary() {
  const auto& [kind, text] = peek();
  if (accept("(")) {
    const Term inner = TRY(expression());
    TRY(expect(")"));
    return inner.kind == Term::Kind::other ? Term{"(" + inner.text + ")"} : inner;
  }
  if (kind == Token::Kind::number) {
    if (text.find_first_not_of("0123456789.") != std::string::npos || std::ranges::count(text, '.') > 1)
      return unexpected();
    ++at_;
    return Term{(text.starts_with('.') ? "0" : "") + text + (text.ends_with('.') ? "0" : "")};
  }
  const std::string word = next_word();
  if (in_rows_) {
    if (kind == Token::Kind::text) return ++at_, Term{"'" + replaced(text, "'", "''") + "'", Term::Kind::text};
    if (kind == Token::Kind::jinja)
      return ++at_, names_.call ? names_.call(TRY(call_in(text))) : cannot("it has Jinja");
    if (is_among(word, {"date", "timestamp"}) && peek(1).kind == Token::Kind::text) {
      ++at_;
      const Term literal = as_time(TRY(primary()));
      return literal.kind == Term::Kind::time ? Result<Term>(literal) : cannot("it has a time in an unknown form");
    }
    if (accept("case")) return choice();
    if (accept("null")) return Term{"NULL"};
    if (accept("true")) return Term{"TRUE"};
    if (accept("false")) return Term{"FALSE"};
  }
  if (is_reserved(word)) return unexpected();
  if (kind == Token::Kind::word && next_word(1) == "(") return at_ += 2, call(word);
  return name();
}

Result<Term> SqlReader::name() {
  Strings dotted;
  do {
    if (peek().kind != Token::Kind::word && peek().kind != Token::Kind::quoted_name) return unexpected();
    dotted.push_back(tokens_[at_++].text);
  } while (accept("."));
  const auto& meaning = in_rows_ ? names_.column : names_.metric;
  return meaning ? meaning(dotted) : cannot(fmt("it reads {} outside an aggregate", join(dotted, ".")));
}

Result<Term> SqlReader::choice() {
  std::string text = "CASE";
  const Term subject = next_word() == "when" ? Term() : TRY(expression());
  if (!subject.text.empty()) text += " " + subject.text;
  do {
    TRY(expect("when"));
    text += " WHEN " + beside(subject, TRY(expression()));
    TRY(expect("then"));
    text += " THEN " + TRY(expression()).text;
  } while (next_word() == "when");
  if (accept("else")) text += " ELSE " + TRY(expression()).text;
  TRY(expect("end"));
  return Term{text + " END"};
}

Result<Term> row_expression(std::string_view sql, const Names& names) {
  return SqlReader(TRY(tokens_of(sql)), names, true).whole();
}

Result<Term> metric_expression(std::string_view sql, const Names& names) {
  return SqlReader(TRY(tokens_of(sql)), names, false).whole();
}

}  // namespace crossfoot::importer
