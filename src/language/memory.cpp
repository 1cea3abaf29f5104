#include "language/memory.h"

#include <algorithm>
#include <ranges>

#include "language/english.h"
#include "language/remarks.h"

namespace crossfoot::language {
namespace {

Senses senses_of_dates(const Reading& reading) {
  Senses senses;
  for (const auto& [table, date] : reading.dates) senses["[date of " + table + "]"] = date;
  return senses;
}

Senses senses_of(const Parse& parse, const Reading& reading) {
  Senses senses = senses_of_dates(reading);
  for (const auto& [field, function] : reading.functions) senses["[" + field + "]"] = function;
  for (const Leaf& leaf : reading.leaves) {
    const std::string id = leaf.field != nullptr    ? leaf.field->id
                           : leaf.metric != nullptr ? "metric:" + leaf.metric->id
                           : leaf.entity != nullptr ? leaf.entity->id
                                                    : "";
    // Part of a value may be part of several in one column.
    if (!id.empty() && (leaf.kind != Leaf::Kind::value || leaf.match != Leaf::Match::suggested))
      senses[spaced_key(Tokens(parse.tokens).subspan(leaf.begin, leaf.end - leaf.begin))] = id;
  }
  return senses;
}

// "Last month" is another month each time that it is asked.
std::string without_dates(std::string_view reading) {
  std::string rest;
  for (const Token& token : tokenise_phrase(reading)) {
    if (token.kind != Token::Kind::number && !month_named(token.text)) rest += token.text + " ";
  }
  return rest;
}

Result<Lesson> teach(const std::string& word, const std::string& typed, const Parser& parser, const Memory& memory) {
  const auto refuse = [](std::string message) { return fail(ErrorCode::unknown_id, std::move(message)); };
  const auto tokens = tokenise_phrase(word);
  const auto known = parser.lexicon().meanings(word);
  const Annotation own = parser.lexicon().annotate(word, tokens, {});
  const auto is_fixed = [&](const Item& item) {
    return item.begin == 0 && item.end == tokens.size() && item.leaves[0].kind == Leaf::Kind::literal &&
           !std::holds_alternative<Text>(item.phrase);
  };
  if (tokens.empty() || is_grammar(tokens) || std::ranges::any_of(own.leaves, is_fixed))
    return refuse(fmt("\"{}\" has a meaning of its own in every question, and cannot be given another.", word));
  if (std::ranges::any_of(known, [](const Item& item) { return item.leaves[0].match == Leaf::Match::exact; }))
    return refuse(fmt("\"{}\" already names something in this data, and cannot be given another meaning.", word));
  const std::string meaning = with_taught_words(typed, parser.lexicon(), memory).text;
  if (!parser.lexicon().meanings(meaning).empty()) return Lesson{word, meaning};
  // In brackets, it stays in one piece whatever stands beside it.
  for (const std::string& form : {"(" + meaning + ")", meaning}) {
    if (parser.is_one_phrase(form)) return Lesson{word, form};
  }
  return refuse(fmt("\"{}\" is no column, value, measure or condition that Crossfoot knows, so \"{}\" cannot mean it.",
                    typed, word));
}

}  // namespace

std::string plain_key(std::string_view text) {
  auto tokens = tokenise_phrase(text);
  while (!tokens.empty() && english()["end"].contains(tokens.back().text)) tokens.pop_back();
  return spaced_key(tokens);
}

Span Rewritten::original(Span span) const {
  const auto before = [&](std::size_t at, bool is_end) {
    for (const auto& [was, is] : changes | std::views::reverse) {
      if (at >= is.end) return was.end + (at - is.end);
      if (at > is.begin) return is_end ? was.end : was.begin;
    }
    return at;
  };
  return {before(span.begin, false), before(span.end, true)};
}

Rewritten with_taught_words(std::string_view question, const Lexicon& lexicon, const Memory& memory) {
  constexpr std::size_t longest_word = 8;  // in tokens
  Rewritten rewritten;
  const auto tokens = memory.words.empty() ? std::vector<Token>() : tokenise_question(question);
  std::size_t copied = 0;
  for (std::size_t begin = 0; begin < tokens.size(); ++begin) {
    for (std::size_t end = std::min(tokens.size(), begin + longest_word); end > begin && tokens[begin].begin >= copied;
         --end) {
      const Tokens words = Tokens(tokens).subspan(begin, end - begin);
      auto taught = memory.words.find(spaced_key(words));
      if (taught == memory.words.end()) taught = memory.words.find(singular(spaced_key(words)));
      if (taught == memory.words.end() || words.back().kind >= Token::Kind::quoted) continue;
      const auto holds_it = [&](const Item& name) { return name.begin <= begin && name.end >= end; };
      if (std::ranges::any_of(lexicon.long_names(question, tokens), holds_it)) continue;
      rewritten.text += question.substr(copied, words.front().begin - copied);
      rewritten.changes.push_back({{words.front().begin, words.back().end},
                                   {rewritten.text.size(), rewritten.text.size() + taught->second.size()}});
      rewritten.text += taught->second;
      rewritten.notes.push_back(fmt("\"{}\" means {}, as you said", taught->first, taught->second));
      copied = words.back().end;
    }
  }
  rewritten.text += question.substr(copied);
  return rewritten;
}

std::optional<Result<Lesson>> read_lesson(std::string_view line, const Parser& parser, const Memory& memory) {
  if (const auto parts = match_remark(line, "forget"); parts && memory.words.contains(plain_key(parts->front())))
    return Lesson{plain_key(parts->front())};
  const auto parts = match_remark(line, "teach");
  // "Compare group means by port" is a question.
  if (!parts || match_remark(line, "define") ||
      parser.parse(line, {})
          .readings.transform([](const Readings& all) { return !all.rivals.empty() && all.rivals.front().is_sure(); })
          .value_or(false))
    return std::nullopt;
  return teach(plain_key(parts->front()), parts->back(), parser, memory);
}

Senses telling_senses(const Parse& parse, const Reading& reading) {
  const Senses own = senses_of(parse, reading);
  Senses telling = senses_of_dates(reading);
  for (const Leaf& leaf : reading.leaves) {
    if (leaf.match != Leaf::Match::suggested) continue;
    const auto sense = own.find(spaced_key(Tokens(parse.tokens).subspan(leaf.begin, leaf.end - leaf.begin)));
    if (sense == own.end()) return {};
    telling.insert(*sense);
  }
  for (const Reading& rival : parse.readings->rivals) {
    if (&rival == &reading) continue;
    const Senses theirs = senses_of(parse, rival);
    const auto differs = [&](const auto& sense) {
      return theirs.contains(sense.first) && theirs.at(sense.first) != sense.second;
    };
    if (std::ranges::none_of(own, differs)) return {};
    telling.insert_range(own | std::views::filter(differs));
  }
  return reading.is_guess ? Senses() : telling;
}

const Reading* chosen_before(std::string_view question, const Parse& parse, const Memory& memory,
                             const ReadingOf& reading_of) {
  if (!parse.readings || (memory.senses.empty() && memory.questions.empty())) return nullptr;
  const auto option = parse.goes_on ? memory.questions.end() : memory.questions.find(plain_key(question));
  std::vector<const Reading*> alike;
  for (const Reading& rival : parse.readings->rivals) {
    if (!rival.plan) continue;
    const Senses senses = telling_senses(parse, rival);
    if (!senses.empty() && std::ranges::includes(memory.senses, senses)) return &rival;
    const auto text = option == memory.questions.end() ? std::nullopt : reading_of(*rival.plan);
    if (text && text == option->second) return &rival;
    if (text && without_dates(*text) == without_dates(option->second)) alike.push_back(&rival);
  }
  return alike.size() == 1 ? alike.front() : nullptr;
}

}  // namespace crossfoot::language
