#include "modelfile/functions.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <regex>

#include "core/enums.h"
#include "core/error.h"

namespace crossfoot::modelfile {
namespace {

using Operands = std::vector<Expression>;
using Made = Checked<Expression>;

constexpr std::size_t any_number = 5000;
constexpr std::size_t longest_chain = 400;  // of operands that become a tree as deep as they are many

const std::string* text_in(const Expression& operand) { return std::get_if<std::string>(literal_in(operand)); }

Expression test(RowOp op, Operands operands) { return operation(op, Type::boolean, std::move(operands)); }

Expression zero_or_one(const Expression& condition) {
  const Expression otherwise =
      operation(RowOp::if_else, Type::integer,
                {test(RowOp::negation, {condition}), literal(whole(0)), {Expression::Literal{}, Type::integer}});
  return operation(RowOp::if_else, Type::integer, {condition, literal(whole(1)), otherwise});
}

Expression as_text(Expression operand) {
  if (is_null_literal(operand)) operand.type = Type::text;
  return operand.type == Type::text ? operand : operation(RowOp::to_text, Type::text, {operand});
}

std::optional<Value> time_named(const std::string& text) {
  static const std::regex clock(R"([ T]([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:\.(\d{1,6}))?)?)");
  const auto day = Date::parse_iso(text.substr(0, 10));
  if (!day) return std::nullopt;
  if (text.size() <= 10) return *day;
  std::smatch parts;
  if (!std::regex_match(text.begin() + 10, text.end(), parts, clock)) return std::nullopt;
  const std::int64_t seconds = (std::stoi(parts[1]) * 60 + std::stoi(parts[2])) * 60 + std::stoi("0" + parts.str(3));
  return Timestamp{day->days * micros_per_day + seconds * micros_per_second +
                   std::stoi((parts.str(4) + "000000").substr(0, 6))};
}

// One call, with as many operands as its function takes.
struct Call {
  const Node& at;
  std::string_view name;
  Operands operands;

  // Reads a text literal as a date, and a date literal as its midnight, where that is wanted.
  Checked<> adapt(Expression& operand, Type wanted) const {
    if (is_null_literal(operand)) operand.type = wanted;
    if (const std::string* text = text_in(operand); text != nullptr && is_time(wanted)) {
      const auto time = time_named(*text);
      if (!time) return refuse(at, fmt("{} is not a date.", cited(*text)), "Write '2025-03-31' or '2025-03-31 14:30'.");
      operand = literal(*time);
    }
    if (const auto* day = std::get_if<Date>(literal_in(operand)); day != nullptr && wanted == Type::timestamp)
      operand = literal(Timestamp{day->days * micros_per_day});
    return {};
  }

  // A date stands for either kind of time, and any kind of number for all.
  Checked<Expression> take(std::size_t index, Type wanted) {
    Expression& operand = operands[index];
    TRY(adapt(operand, wanted));
    if (are_alike(operand.type, wanted) || (wanted == Type::date && is_time(operand.type))) return operand;
    return refuse(at, fmt("{} takes {}, not {}.", cited(name), spoken(wanted), spoken(operand.type)));
  }

  // All from the `first` on.
  Checked<Operands> take_all(Type wanted, std::size_t first = 0) {
    Operands taken;
    for (std::size_t i = first; i < operands.size(); ++i) taken.push_back(TRY(take(i, wanted)));
    return taken;
  }

  // The type that holds them all.
  Checked<Type> unify(const std::vector<Expression*>& values, bool mixes_times = false) const {
    const auto rank = [](const Expression* value) {
      return is_null_literal(*value) ? -2 : text_in(*value) != nullptr ? -1 : static_cast<int>(value->type);
    };
    const Type type = std::ranges::max(values, {}, rank)->type;
    for (Expression* value : values) {
      TRY(adapt(*value, type));
      const bool are_times = is_time(value->type) && is_time(type);
      if (are_alike(value->type, type) || (mixes_times && are_times)) continue;
      return refuse(at, fmt("{} mixes {} with {}.", cited(name), spoken(type), spoken(value->type)),
                    are_times ? "Take the timestamp's day with date(…)." : "");
    }
    return type;
  }

  Checked<Type> unify_all(bool mixes_times = false) {
    std::vector<Expression*> values;
    for (Expression& operand : operands) values.push_back(&operand);
    return unify(values, mixes_times);
  }

  Checked<> make_alike(bool mixes_times) {
    return unify_all(mixes_times).transform([](Type) {});
  }

  Checked<> check_comparable(bool mixes_times) {
    if (std::ranges::any_of(operands, is_null_literal))
      return refuse(at, "A comparison with NULL is never true.", "Use IS NULL.");
    return make_alike(mixes_times);
  }

  // The first operand names one of `words`.
  [[nodiscard]] Checked<std::string> unit(const Strings& words) const {
    std::string word = text_in(operands[0]) == nullptr ? "" : lowercase(*text_in(operands[0]));
    if (word.ends_with('s')) word.pop_back();
    if (std::ranges::contains(words, word)) return word;
    return refuse(at, fmt("{} takes a unit first, in single quotes.", cited(name)), hint_among(word, words));
  }

  [[nodiscard]] Checked<Grain> grain() const {
    const auto names = enum_names(Grain{});
    return *enum_named<Grain>(TRY(unit({names.begin(), names.end()})));
  }

  [[nodiscard]] Expression chain(RowOp op, Type type) const {
    Expression all = operands.front();
    for (const Expression& next : operands | std::views::drop(1)) all = operation(op, type, {all, next});
    return all;
  }
};

template <RowOp op>
Made arithmetic(Call& call) {
  Operands& operands = call.operands;
  if (operands.size() == 1) operands.insert(operands.begin(), literal(whole(0)));
  if (op == RowOp::add && operands[1].type == Type::date) std::swap(operands[0], operands[1]);
  if (op == RowOp::subtract && operands[0].type == Type::date && operands[1].type == Type::date)
    return operation(RowOp::units_between, Type::integer, {operands[1], operands[0]});
  if ((op == RowOp::add || op == RowOp::subtract) && operands[0].type == Type::date &&
      operands[1].type == Type::integer) {
    if (op == RowOp::subtract) operands[1] = operation(op, Type::integer, {literal(whole(0)), operands[1]});
    return operation(RowOp::add_days, Type::date, operands);
  }
  if (is_time(operands[0].type) || is_time(operands[1].type)) {
    return refuse(call.at, fmt("{} cannot be used on these times.", cited(call.name)),
                  "Use date(t) + 7, date_diff('day', a, b) or elapsed('day', a, b).");
  }
  TRY(call.take_all(Type::integer));
  return operation(op, op == RowOp::divide ? Type::real : std::max(operands[0].type, operands[1].type), operands);
}

template <RowOp op>
Made comparison(Call& call) {
  TRY(call.check_comparable(op != RowOp::in_list));
  return test(op, call.operands);
}

Made between(Call& call) {
  TRY(call.check_comparable(true));
  const Operands& all = call.operands;
  return test(RowOp::all_of, {test(RowOp::at_least, {all[0], all[1]}), test(RowOp::at_most, {all[0], all[2]})});
}

// Equality under which null equals null.
Made is_same(Call& call) {
  TRY(call.make_alike(true));
  const Expression both_null =
      test(RowOp::all_of, {test(RowOp::is_null, {call.operands[0]}), test(RowOp::is_null, {call.operands[1]})});
  return test(RowOp::coalesce, {test(RowOp::equal, call.operands), both_null});
}

template <RowOp op>
Made logic(Call& call) {
  TRY(call.take_all(Type::boolean));
  return call.chain(op, Type::boolean);
}

template <RowOp op>
Made pick(Call& call) {
  return call.chain(op, TRY(call.unify_all()));
}

Made null_if(Call& call) {
  TRY(call.make_alike(false));
  return call.chain(RowOp::nullif, call.operands[0].type);
}

// Conditions and values in turn, then the value otherwise.
Made cases(Call& call) {
  Operands& operands = call.operands;
  if (operands.size() % 2 == 0) return refuse(call.at, "A CASE is incomplete.");
  std::vector<Expression*> values{&operands.back()};
  for (std::size_t i = 1; i < operands.size(); i += 2) values.push_back(&operands[i]);
  const Type type = TRY(call.unify(values));
  Expression rest = operands.back();
  for (std::size_t i = operands.size() - 1; i > 0; i -= 2) {
    TRY(call.take(i - 2, Type::boolean));
    rest = operation(RowOp::if_else, type, {operands[i - 2], operands[i - 1], rest});
  }
  return rest;
}

template <RowOp op, Type takes, Type gives>
Made unary(Call& call) {
  return operation(op, gives, TRY(call.take_all(takes)));
}

Made absolute(Call& call) {
  const Expression number = TRY(call.take(0, Type::integer));
  return operation(RowOp::abs, number.type, {number});
}

Made rounded(Call& call) {
  const Expression number = TRY(call.take(0, Type::integer));
  const auto places = call.operands.size() == 1 ? 0 : whole_in(literal_in(call.operands[1]), 0, 18);
  if (!places) return refuse(call.at, "The places to round to must be a whole number from 0 to 18.");
  return number.type == Type::integer ? number
                                      : operation(RowOp::round, number.type, {number, literal(whole(*places))});
}

template <bool ignores_case>
Made like(Call& call) {
  Expression text = TRY(call.take(0, Type::text));
  const std::string* pattern = text_in(call.operands[1]);
  std::string_view part = pattern == nullptr ? "_" : std::string_view(*pattern);
  const bool open_start = part.starts_with('%') && (part.remove_prefix(1), true);
  const bool open_end = part.ends_with('%') && (part.remove_suffix(1), true);
  if (part.contains('%') || part.contains('_'))
    return refuse(call.at, "LIKE takes a text with % only at its ends, and no _.",
                  "contains(x, 'a_b') takes any text.");
  if (ignores_case) text = operation(RowOp::lowercase, Type::text, {text});
  const RowOp op = open_start ? (open_end ? RowOp::contains : RowOp::ends_with)
                   : open_end ? RowOp::starts_with
                              : RowOp::equal;
  return test(op, {text, literal(ignores_case ? lowercase(part) : std::string(part))});
}

template <RowOp op>
Made text_test(Call& call) {
  return test(op, TRY(call.take_all(Type::text)));
}

template <Type type>
Made cast_number(Call& call) {
  Expression& value = call.operands[0];
  TRY(call.adapt(value, type));
  if (value.type == Type::boolean) value = zero_or_one(value);
  if (value.type == Type::text && type == Type::decimal) value = operation(RowOp::to_real, Type::real, {value});
  if (value.type != Type::text) TRY(call.take(0, type));
  if (type == Type::decimal) return rounded(call);
  return value.type == type ? value : operation(type == Type::real ? RowOp::to_real : RowOp::to_integer, type, {value});
}

Made cast_date(Call& call) {
  const Expression time = TRY(call.take(0, Type::date));
  return time.type == Type::date ? time : operation(RowOp::start_of, Type::date, {time});
}

// DuckDB reads TRUE as a cast of 't'.
Made cast_boolean(Call& call) {
  const std::string* text = text_in(call.operands[0]);
  return text != nullptr && (*text == "t" || *text == "f") ? literal(*text == "t") : call.take(0, Type::boolean);
}

Made elapsed(Call& call) {
  const std::string unit = TRY(call.unit({"day", "hour", "minute", "second"}));
  const int seconds = unit == "day" ? 86'400 : unit == "hour" ? 3'600 : unit == "minute" ? 60 : 1;
  const Expression span = operation(RowOp::seconds_between, Type::real, TRY(call.take_all(Type::date, 1)));
  return operation(RowOp::divide, Type::real, {span, literal(whole(seconds))});
}

Made date_part(Call& call) {
  const std::string part = TRY(call.unit({"year", "month", "day", "isodow", "hour"}));
  return modelfile::call(call.at, part, {call.operands[1]});
}

Made date_trunc(Call& call) {
  const Grain grain = TRY(call.grain());
  return operation(RowOp::start_of, Type::date, TRY(call.take_all(Type::date, 1)), grain);
}

Made date_diff(Call& call) {
  const Grain grain = TRY(call.grain());
  return operation(RowOp::units_between, Type::integer, TRY(call.take_all(Type::date, 1)), grain);
}

struct Function {
  std::size_t least;
  std::size_t most;
  Made (*make)(Call&);
};

const std::map<std::string_view, Function> functions = {
    {"+", {1, 2, arithmetic<RowOp::add>}},
    {"-", {1, 2, arithmetic<RowOp::subtract>}},
    {"*", {2, 2, arithmetic<RowOp::multiply>}},
    {"/", {2, 2, arithmetic<RowOp::divide>}},
    {"=", {2, 2, comparison<RowOp::equal>}},
    {"<", {2, 2, comparison<RowOp::less>}},
    {"<=", {2, 2, comparison<RowOp::at_most>}},
    {">", {2, 2, comparison<RowOp::greater>}},
    {">=", {2, 2, comparison<RowOp::at_least>}},
    {"in", {2, any_number, comparison<RowOp::in_list>}},
    {"between", {3, 3, between}},
    {"is", {2, 2, is_same}},
    {"is null", {1, 1, [](Call& call) -> Made { return test(RowOp::is_null, call.operands); }}},
    {"and", {2, longest_chain, logic<RowOp::all_of>}},
    {"or", {2, longest_chain, logic<RowOp::any_of>}},
    {"not", {1, 1, unary<RowOp::negation, Type::boolean, Type::boolean>}},
    {"case", {3, longest_chain, cases}},
    {"coalesce", {1, longest_chain, pick<RowOp::coalesce>}},
    {"least", {2, longest_chain, pick<RowOp::least>}},
    {"greatest", {2, longest_chain, pick<RowOp::greatest>}},
    {"nullif", {2, 2, null_if}},
    {"abs", {1, 1, absolute}},
    {"round", {1, 2, rounded}},
    {"floor", {1, 1, unary<RowOp::floor, Type::integer, Type::integer>}},
    {"ceil", {1, 1, unary<RowOp::ceil, Type::integer, Type::integer>}},
    {"lower", {1, 1, unary<RowOp::lowercase, Type::text, Type::text>}},
    {"upper", {1, 1, unary<RowOp::uppercase, Type::text, Type::text>}},
    {"||",
     {2, 2,
      [](Call& call) -> Made {
        return operation(RowOp::concat, Type::text, {as_text(call.operands[0]), as_text(call.operands[1])});
      }}},
    {"like", {2, 2, like<false>}},
    {"ilike", {2, 2, like<true>}},
    {"contains", {2, 2, text_test<RowOp::contains>}},
    {"starts_with", {2, 2, text_test<RowOp::starts_with>}},
    {"ends_with", {2, 2, text_test<RowOp::ends_with>}},
    {"year", {1, 1, unary<RowOp::year, Type::date, Type::integer>}},
    {"month", {1, 1, unary<RowOp::month, Type::date, Type::integer>}},
    {"day", {1, 1, unary<RowOp::day, Type::date, Type::integer>}},
    {"isodow", {1, 1, unary<RowOp::weekday, Type::date, Type::integer>}},
    {"hour", {1, 1, unary<RowOp::hour, Type::timestamp, Type::integer>}},
    {"date_part", {2, 2, date_part}},
    {"date_trunc", {2, 2, date_trunc}},
    {"date_diff", {3, 3, date_diff}},
    {"elapsed", {3, 3, elapsed}},
    {"cast integer", {1, 1, cast_number<Type::integer>}},
    {"cast decimal", {2, 2, cast_number<Type::decimal>}},
    {"cast real", {1, 1, cast_number<Type::real>}},
    {"cast text", {1, 1, [](Call& call) -> Made { return as_text(call.operands[0]); }}},
    {"cast date", {1, 1, cast_date}},
    {"cast timestamp", {1, 1, [](Call& call) { return call.take(0, Type::timestamp); }}},
    {"cast boolean", {1, 1, cast_boolean}},
};

}  // namespace

Made call(const Node& at, std::string_view function, Operands operands) {
  const auto found = functions.find(function);
  if (found == functions.end()) return refuse(at, fmt("There is no function {}.", cited(function)));
  const auto& [least, most, make] = found->second;
  if (operands.size() < least || operands.size() > most) {
    const std::string range = least == most ? "" : fmt("{} to ", least);
    return refuse(at,
                  fmt("{} takes {}{}.", cited(function), range, counted(static_cast<std::int64_t>(most), "argument")));
  }
  Call made{at, function, std::move(operands)};
  return make(made);
}

Strings function_names() {
  Strings names;
  for (const std::string_view name : std::views::keys(functions)) names.emplace_back(name);
  return names;
}

}  // namespace crossfoot::modelfile
