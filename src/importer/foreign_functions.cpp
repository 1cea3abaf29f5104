#include <charconv>
#include <cmath>
#include <map>

#include "importer/sql_reader.h"

namespace crossfoot::importer {
namespace {

std::string our_name(const std::string& function) {
  static const std::map<std::string, std::string> others = {
      {"ifnull", "coalesce"},    {"nvl", "coalesce"},       {"ceiling", "ceil"},     {"iff", "if"},
      {"datediff", "date_diff"}, {"stddev_samp", "stddev"}, {"var_samp", "variance"}};
  return others.contains(function) ? others.at(function) : function;
}

bool is_date_part(const std::string& word) { return is_among(word, {"year", "month", "day", "isodow", "hour"}); }
bool is_grain(const std::string& word) { return is_among(word, {"day", "week", "month", "quarter", "year"}); }

bool takes(const std::string& function, std::size_t count) {
  if (is_among(function, {"coalesce", "least", "greatest"})) return count >= 2;
  if (is_among(function, {"abs", "floor", "ceil", "lower", "upper"}) || is_date_part(function)) return count == 1;
  return function == "round" ? count <= 2 : function == "nullif" && count == 2;
}

std::string enclosed(const Term& term) {
  return term.kind == Term::Kind::other && term.text.contains(' ') ? "(" + term.text + ")" : term.text;
}

}  // namespace

Result<std::string> whole_percent(const std::string& fraction) {
  double value = 0;
  std::from_chars(fraction.data(), fraction.data() + fraction.size(), value);
  const double percent = std::round(value * 100);
  if (percent >= 1 && percent <= 99 && std::abs(value * 100 - percent) < 1e-9) return fmt("{}", percent);
  return cannot(fmt("its percentile, {}, is not one of 0.01, 0.02 … 0.99", fraction));
}

// Here and below, the opening parenthesis has been read.
Result<std::vector<Term>> SqlReader::arguments() {
  std::vector<Term> terms{TRY(expression())};
  while (accept(",")) terms.push_back(TRY(expression()));
  TRY(expect(")"));
  return terms;
}

Result<Term> SqlReader::call(const std::string& function) {
  const std::string ours = our_name(function);
  if (ours == "cast") {
    const Term value = TRY(expression());
    TRY(expect("as"));
    Term converted = TRY(cast(value));
    TRY(expect(")"));
    return converted;
  }
  if (is_among(ours, {"sum", "avg", "median", "percentile_cont", "min", "max", "stddev", "variance", "count"}))
    return in_rows_ || !names_.aggregate ? cannot(fmt("it cannot have {}() there", function)) : aggregate(ours);
  return in_rows_ && is_among(ours, {"extract", "date_trunc", "date_diff"}) ? calendar_call(ours) : scalar(ours);
}

Result<Term> SqlReader::scalar(const std::string& function) {
  const auto missing = [&] { return cannot(fmt("it uses {}(), which has no equal here", function)); };
  const bool is_known = in_rows_ ? takes(function, 1) || takes(function, 2) || function == "if"
                                 : is_among(function, {"coalesce", "nullif"});
  if (!is_known && function != "safe_divide") return missing();
  const std::vector<Term> terms = TRY(arguments());
  if (function == "if" && terms.size() == 3)
    return Term{fmt("CASE WHEN {} THEN {} ELSE {} END", terms[0].text, terms[1].text, terms[2].text)};
  if (function == "safe_divide" && terms.size() == 2)
    return Term{fmt("({} / {})", enclosed(terms[0]), enclosed(terms[1]))};
  if (!takes(function, terms.size())) return missing();
  if (function == "nullif" && !in_rows_) {
    ++loose_divisors_;
    return Term{enclosed(terms[0]), is_among(terms[1].text, {"0", "0.0"}) ? Term::Kind::divisor : Term::Kind::other};
  }
  if (function == "least" || function == "greatest")
    names_.differs({"least and greatest", "pass over nulls, where some databases give null"});
  Strings texts;
  for (const Term& term : terms) texts.push_back(term.text);
  return Term{fmt("{}({})", function, join(texts, ", "))};
}

Result<Term> SqlReader::calendar_call(const std::string& function) {
  const std::string unit = lowercase(peek().text);
  const auto missing = [&] { return cannot(fmt("it uses {}() in a form or unit that has no equal here", function)); };
  ++at_;
  if (!accept(function == "extract" ? "from" : ",")) return missing();
  const std::vector<Term> times = TRY(arguments());
  if (times.size() != (function == "date_diff" ? 2 : 1)) return missing();
  const std::string first = as_time(times[0]).text;
  if (function == "extract" && is_date_part(unit)) return Term{fmt("{}({})", unit, first)};
  // BigQuery puts the unit last.
  if (function == "extract" || !is_grain(unit) || is_grain(times.back().text)) return missing();
  if (unit == "week") names_.differs({"weeks", "start on Monday, unless the model's calendar says otherwise"});
  if (function == "date_trunc") return Term{fmt("date_trunc('{}', {})", unit, first), Term::Kind::time};
  names_.differs({"date_diff", "counts boundaries crossed, where some databases count whole units"});
  return Term{fmt("date_diff('{}', {}, {})", unit, first, as_time(times[1]).text)};
}

Result<Term> SqlReader::aggregate(const std::string& function) {
  in_rows_ = true;
  std::string percent;
  if (function == "percentile_cont") {
    percent = TRY(whole_percent(TRY(primary()).text));
    for (const char* word : {")", "within", "group", "(", "order", "by"}) TRY(expect(word));
  }
  const bool is_distinct = function == "count" && accept("distinct");
  std::string starred;
  if (next_word(1) == "." && next_word(2) == "*") starred = peek().text, at_ += 2;
  TRY(names_.aggregate(starred));
  const bool may_count_rows = function == "count" && !is_distinct;
  std::string value = may_count_rows && accept("*") ? "1" : TRY(expression()).text;
  TRY(expect(")"));
  const std::string table = TRY(names_.grain());
  std::string filter;
  if (accept("filter")) {
    for (const char* word : {"(", "where"}) TRY(expect(word));
    filter = fmt(" FILTER (WHERE {})", TRY(expression()).text);
    TRY(expect(")"));
    if (TRY(names_.grain()) != table) return cannot(fmt("it filters {} by rows that would repeat its own", table));
  }
  in_rows_ = false;
  if (value == "1" && (may_count_rows || function == "sum")) return Term{fmt("count({}){}", spelled(table), filter)};
  if (!value.contains(spelled(table) + ".")) return cannot("it aggregates a constant");
  if (!percent.empty()) return Term{fmt("percentile({}, {}){}", value, percent, filter)};
  return Term{fmt("{}({}{}){}", function, is_distinct ? "DISTINCT " : "", value, filter)};
}

Result<Term> SqlReader::cast(Term value) {
  const std::string type = next_word();
  ++at_;
  if (type == "double") accept("precision");
  if (next_word() == "(") return cannot("it casts to a type with a size, which may round or cut");
  if (is_among(type, {"double", "float", "float8", "float64"})) {
    if (in_rows_) return Term{fmt("CAST({} AS DOUBLE)", value.text)};
    value.text = enclosed(value);
    return value;
  }
  if (in_rows_ && is_among(type, {"int", "integer", "bigint", "int64"})) {
    names_.differs({"CAST to an integer", "rounds, where some databases drop the fraction"});
    return Term{fmt("CAST({} AS INTEGER)", value.text)};
  }
  if (in_rows_ && is_among(type, {"text", "varchar", "string"})) return Term{fmt("CAST({} AS TEXT)", value.text)};
  if (!in_rows_ || type != "date") return cannot(fmt("it casts to {}", type));
  if (Term literal = as_time(value); value.kind == Term::Kind::text && literal.text.starts_with("DATE")) return literal;
  return Term{fmt("CAST({} AS DATE)", as_time(value).text), Term::Kind::time};
}

}  // namespace crossfoot::importer
