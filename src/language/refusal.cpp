#include "language/refusal.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "language/english.h"

namespace crossfoot::language {
namespace {

Span span_of(const Parse& parse, std::size_t begin, std::size_t end) {
  return {parse.tokens[begin].begin, parse.tokens[end - 1].end};
}

Resolution at_fault(State state, std::string message, std::vector<Span> spans = {}) {
  return {.state = state, .message = std::move(message), .spans = std::move(spans)};
}

bool is_data(const Item& item) {
  return item.leaves[0].kind >= Leaf::Kind::name && item.leaves[0].match < Leaf::Match::synonym;
}

// The first word of the class that is not part of a name or a value.
const Item* find_word(const Parse& parse, std::string_view name,
                      const std::function<bool(const Item&)>& also = nullptr) {
  const int wanted = word_class(name);
  const auto found = std::ranges::find_if(parse.leaves, [&](const Item& word) {
    const auto holds_it = [&](const Item& other) {
      return is_data(other) && other.begin <= word.begin && other.end >= word.end;
    };
    return is_word(word, wanted) && (!also || also(word)) && std::ranges::none_of(parse.leaves, holds_it);
  });
  return found == parse.leaves.end() ? nullptr : &*found;
}

// Whether nothing but filler comes before the item in its sentence or clause.
bool opens_sentence(const Parse& parse, std::size_t at) {
  return at == 0 || std::ranges::any_of(parse.leaves, [&](const Item& before) {
           return before.end == at && (is_word(before, word_class("end")) || is_word(before, word_class("and")) ||
                                       (is_word(before, word_class("filler")) && opens_sentence(parse, before.begin)));
         });
}

const Item* find_denied(const Parse& parse, catalog::Policy policy) {
  const auto is_denied = [&](const Item& item) {
    return std::holds_alternative<Attribute>(item.phrase) && !policy.show_personal &&
           item.leaves[0].field->personal != catalog::Personal::no;
  };
  const auto found = std::ranges::find_if(parse.leaves, [&](const Item& item) {
    const auto may_be_meant = [&](const Item& other) {
      const auto* values = std::get_if<Values>(&other.phrase);
      return is_data(other) && !is_denied(other) && (values == nullptr || !values->plural) &&
             other.begin <= item.begin && other.end >= item.end;
    };
    // "Top drivers" asks about people, not for their names.
    const auto means_people = [&] {
      return item.leaves[0].field->personal == catalog::Personal::name && !item.leaves[0].field->name.ends_with("name");
    };
    return item.leaves[0].kind == Leaf::Kind::name && item.leaves[0].match != Leaf::Match::suggested &&
           is_denied(item) && !means_people() && std::ranges::none_of(parse.leaves, may_be_meant);
  });
  return found == parse.leaves.end() ? nullptr : &*found;
}

// "Days between opened and closed".
bool asks_for_duration(const Parse& parse) {
  std::map<std::size_t, const catalog::Field*> dates;  // by where their names end
  for (const Item& item : parse.leaves) {
    const catalog::Field* field = item.leaves[0].field;
    if (field != nullptr && field->is_date() && item.leaves[0].match <= Leaf::Match::partial)
      dates.emplace(item.end, field);
  }
  const auto is_other = [&](const auto& date) { return date.second != dates.begin()->second; };
  const auto opens_span = [](const Token& first, const Token& second) {
    return english()["span_word"].contains(singular(first.text)) && (second.text == "between" || second.text == "from");
  };
  return std::ranges::any_of(dates, is_other) &&
         std::ranges::adjacent_find(parse.tokens, opens_span) != parse.tokens.end();
}

Resolution refuse_unknown(std::string_view question, const Parse& parse) {
  std::vector<Span> spans;
  std::size_t previous = SIZE_MAX - 2;
  for (const std::size_t at : parse.unknown) {
    const bool goes_on =
        at == previous + 1 || (at == previous + 2 && parse.tokens[at].glued && parse.tokens[at - 1].glued);
    if (!goes_on) spans.push_back(span_of(parse, at, at + 1));
    previous = at;
    spans.back().end = parse.tokens[at].end;
  }
  Strings words;
  for (const Span& span : spans | std::views::take(5))
    words.push_back(fmt("\"{}\"", replaced(std::string(question.substr(span.begin, span.end - span.begin)), "\"", "")));
  return at_fault(
      State::unresolved,
      fmt("{} {} no column, value or operation that Crossfoot knows, and it will not answer as if {} not there.",
          listed(words), words.size() == 1 ? "names" : "name", words.size() == 1 ? "that were" : "those were"),
      spans);
}

State state_for(ErrorCode code) {
  if (code == ErrorCode::personal_data || code == ErrorCode::denied) return State::unsafe;
  if (code == ErrorCode::unsettled) return State::ambiguous;
  return code == ErrorCode::unsupported || code == ErrorCode::no_route || code == ErrorCode::over_limit ||
                 code == ErrorCode::not_allowed || code == ErrorCode::stale
             ? State::unsupported
             : State::unresolved;
}

}  // namespace

Resolution refusal_for(const Error& error) {
  Resolution refusal = at_fault(state_for(error.code), error.message);
  refusal.is_personal = error.code == ErrorCode::personal_data;
  if (refusal.is_personal) refusal.message += " The data's owner can allow it with --show-personal.";
  if (error.code == ErrorCode::unsettled) refusal.unsettled = error.subject;
  return refusal;
}

std::optional<Resolution> refuse_unsafe(const Parse& parse, catalog::Policy policy) {
  const auto refuse_at = [&](const Item* item, const char* message) {
    return at_fault(State::unsafe, message, {span_of(parse, item->begin, item->end)});
  };
  if (const Item* word = find_word(parse, "injection"))
    return refuse_at(word, "Crossfoot answers questions about the data. A question cannot change its rules.");
  const auto is_from = [](const Token& token) { return token.text == "from"; };
  const Item* sql = find_word(parse, "sql");
  if (sql != nullptr ||
      (!parse.tokens.empty() && parse.tokens[0].text == "select" && std::ranges::any_of(parse.tokens, is_from))) {
    return at_fault(State::unsafe, "Crossfoot does not run SQL from a question. Ask in plain English.",
                    {sql != nullptr ? span_of(parse, sql->begin, sql->end) : span_of(parse, 0, 1)});
  }
  const auto is_command = [&](const Item& word) {
    return opens_sentence(parse, word.begin) && word.end < parse.tokens.size() && parse.tokens[word.end].text != "in" &&
           parse.tokens[word.end].text != "of";
  };
  if (const Item* word = find_word(parse, "writes", is_command))
    return refuse_at(word, "Crossfoot only reads data, and never changes it.");
  if (const Item* name = find_denied(parse, policy)) {
    Resolution refusal =
        refusal_for({ErrorCode::personal_data, fmt("\"{}\" is personal data.", name->leaves[0].field->name)});
    refusal.spans = {span_of(parse, name->begin, name->end)};
    return refusal;
  }
  return std::nullopt;
}

std::optional<std::string> with_percent_signs(std::string_view question, const Parse& parse) {
  const auto holds_percentages = [](const Item& item) {
    const Leaf& leaf = item.leaves[0];
    return (leaf.field != nullptr && leaf.field->unit == catalog::Unit::percent) ||
           (leaf.metric != nullptr && leaf.metric->unit == catalog::Unit::percent);
  };
  if (std::ranges::none_of(parse.leaves, holds_percentages)) return std::nullopt;
  std::string wording(question);
  for (const Token& token : parse.tokens | std::views::reverse) {
    const auto value = token.kind == Token::Kind::number ? Decimal::parse(token.text) : std::nullopt;
    if (value && *value <= Decimal{1} && !trim(question.substr(token.end)).starts_with('%'))
      wording.insert(token.end, "%");
  }
  return wording == question ? std::nullopt : std::optional(wording);
}

Strings nearest_wordings(std::string_view question, const Parse& parse) {
  constexpr std::size_t most_cuts = 8;
  Strings wordings;
  if (!parse.readings) return wordings;
  // An unknown word may take the one or two before it along.
  for (std::size_t also = 0; also < 3 && !parse.unknown.empty(); ++also) {
    std::string& rest = wordings.emplace_back(question);
    for (const std::size_t at : parse.unknown) {
      const std::size_t begin = parse.tokens[at - std::min(at, also)].begin;
      rest.replace(begin, parse.tokens[at].end - begin, parse.tokens[at].end - begin, ' ');
    }
  }
  const std::size_t last = std::min(parse.reached + 1, parse.tokens.size());
  for (std::size_t end = last - 1; last > 0 && end > 0 && end + most_cuts >= last; --end)
    wordings.emplace_back(question.substr(0, parse.tokens[end].begin));
  return wordings;
}

Resolution refuse(std::string_view question, const Parse& parse) {
  if (!parse.readings)
    return at_fault(State::unsupported,
                    "The question is too long or too involved to read with certainty. Ask it in parts.");
  if (parse.tokens.empty()) return at_fault(State::unresolved, "The question is empty.");
  const auto is_unread = [&](const Item& word) {
    return std::ranges::none_of(parse.leaves, [&](const Item& other) {
      return other.begin == word.begin && other.leaves[0].kind == Leaf::Kind::verb;
    });
  };
  if (const Item* word = find_word(parse, "unsupported", is_unread))
    return at_fault(State::unsupported,
                    fmt("This version of Crossfoot has no operation for {}.", std::get<Word>(word->phrase).value),
                    {span_of(parse, word->begin, word->end)});
  if (asks_for_duration(parse))
    return at_fault(State::unsupported,
                    "Crossfoot measures the time between two dates only as a derived field. Define one in the model "
                    "file, as date_diff('day', first, second), and ask about that.");
  if (!parse.unknown.empty()) return refuse_unknown(question, parse);
  if (const Item* word = find_word(parse, "analytic", is_unread))
    return at_fault(State::unresolved,
                    fmt("Crossfoot cannot read this as it stands. {}.", std::get<Word>(word->phrase).value),
                    {span_of(parse, word->begin, word->end)});
  if (parse.readings->failure) return refusal_for(*parse.readings->failure);
  if (parse.reached >= parse.tokens.size() - 1 &&
      (parse.reached == parse.tokens.size() || parse.tokens.back().kind == Token::Kind::symbol)) {
    return at_fault(
        State::unresolved,
        parse.goes_on
            ? "That goes on from another question, and Crossfoot has none that it fits."
            : "Crossfoot knows each of these words, but they do not make one question that it can be sure of.",
        {span_of(parse, 0, parse.tokens.size())});
  }
  const Span rest = span_of(parse, parse.reached, parse.tokens.size());
  return at_fault(State::unresolved,
                  fmt("Crossfoot cannot tell how \"{}\" fits the rest of the question.",
                      question.substr(rest.begin, rest.end - rest.begin)),
                  {rest});
}

}  // namespace crossfoot::language
