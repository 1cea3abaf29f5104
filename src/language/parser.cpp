#include "language/parser.h"

#include <algorithm>

#include "language/analysis_reader.h"
#include "language/english.h"
#include "language/notation.h"
#include "language/request.h"

namespace crossfoot::language {
namespace {

constexpr std::size_t max_tokens = 400;

bool opens_with(const Parse& parse, std::string_view name, std::size_t fewest_tokens = 1) {
  return std::ranges::any_of(parse.leaves, [&](const Item& item) {
    return item.begin == 0 && item.end >= fewest_tokens && is_word(item, word_class(name));
  });
}

// "Is ...?" and "Did ...?" want a yes or no, whatever else their words could be read as.
bool asks_whether(const Parse& parse) {
  const auto is_name = [](const Item& item) {
    return item.begin == 0 && item.end > 1 && item.leaves[0].kind >= Leaf::Kind::name;
  };
  return opens_with(parse, "auxiliary") && !opens_with(parse, "filler", 2) &&
         std::ranges::none_of(parse.leaves, is_name);
}

// "As a line chart" asks for the last answer again.
bool asks_only_for_drawing(const std::vector<Cover>& covers) {
  return !covers.empty() && covers.front().size() == 1 && covers.front().front().joints.has(Joint::chart);
}

bool is_follow_up(const Parse& parse, const std::vector<Cover>& covers, const catalog::Model& model) {
  const bool opens_as_one = opens_with(parse, "and") || opens_with(parse, "instead") || opens_with(parse, "also") ||
                            opens_with(parse, "only");
  if (asks_whether(parse)) return false;
  if (asks_only_for_drawing(covers)) return true;
  if (covers.empty()) return opens_as_one || opens_with(parse, "by");
  bool goes_on = false;
  for (const Cover& cover : covers) {
    const auto request = assemble(cover, model, false);
    if (!request) continue;
    // "How many were late?" counts what was last spoken of.
    const auto* count = std::get_if<Measure>(&cover.front().item->phrase);
    const bool names_nothing = count != nullptr && count->terms == std::vector<Measure::Term>(1) &&
                               cover[1].joints.has(Joint::be) && !cover[1].joints.has(Joint::there);
    if (request->refers_back || names_nothing) return true;
    const auto is_whole = [](const Output& output) {
      return output.joints.has(Joint::which) ||
             (std::holds_alternative<Measure::Term>(output.what) && output.joints.has(Joint::there));
    };
    const bool is_marked = opens_as_one || cover.back().joints.has(Joint::instead, Joint::also);
    const bool opens_with_verb =
        cover.front().item->leaves[0].kind == Leaf::Kind::verb && cover.front().item->begin == 0;
    const bool compares_its_own = request->comparison && (request->comparison->subject || !request->steps.empty());
    const bool asks_something = !request->outputs.empty() || (request->ranking && request->ranking->ranked) ||
                                request->window || compares_its_own || opens_with_verb;
    if (asks_something &&
        (!is_marked || cover.back().joints.has(Joint::there) || std::ranges::any_of(request->outputs, is_whole)))
      return false;
    goes_on = true;
  }
  return goes_on;
}

}  // namespace

Strings word_notes(std::string_view question, const Parse& parse, const Reading& reading) {
  Strings notes = parse.corrections;
  for (const Leaf& leaf : reading.leaves) {
    const bool names_nothing = leaf.field == nullptr && leaf.entity == nullptr && leaf.metric == nullptr;
    if (leaf.match < (names_nothing ? Leaf::Match::synonym : Leaf::Match::partial) ||
        (leaf.kind == Leaf::Kind::value && leaf.match != Leaf::Match::partial))
      continue;
    const auto& ranked_by = reading.plan->calls.back().measures;
    const auto* first = ranked_by.empty() ? nullptr : std::get_if<plan::Aggregate>(&ranked_by.front().node);
    if (leaf.is_implied && leaf.kind == Leaf::Kind::verb && first != nullptr && first->field &&
        first->field->id.ends_with(".row_number"))
      continue;
    const std::size_t begin = parse.tokens[leaf.begin].begin;
    notes.push_back(fmt("\"{}\" is read as {}", question.substr(begin, parse.tokens[leaf.end - 1].end - begin),
                        leaf.kind == Leaf::Kind::value ? fmt("the only {} with that in its name", leaf.field->name)
                        : leaf.field != nullptr        ? leaf.field->name
                        : leaf.entity != nullptr       ? plural(leaf.entity->name)
                        : leaf.metric != nullptr       ? leaf.metric->name
                                                       : "no more than what links these things in the data"));
  }
  return notes;
}

Parse Parser::parse(std::string_view question, Date today, const plan::Plan* previous) const {
  const auto subject = previous != nullptr && previous->analysis ? std::optional(subject_of(*previous)) : std::nullopt;
  Parse parse = parse_plain(question, today, subject ? &*subject : previous);
  read_analysis(question, *this, today, previous, parse);
  return parse;
}

Parse Parser::parse_plain(std::string_view question, Date today, const plan::Plan* previous) const {
  const auto as_notation = [&] {
    return read_notation(question, context_).transform([](plan::Plan plan) {
      return Parse{.readings = Readings{{{std::move(plan)}}}};
    });
  };
  if (question.find_first_of("([") != std::string_view::npos || question.starts_with("list of "))
    return *as_notation().or_else([&] { return std::optional(parse_english(question, today, previous)); });
  Parse parse = parse_english(question, today, previous);
  if (!parse.readings || parse.readings->rivals.empty()) return as_notation().value_or(std::move(parse));
  // What is spelt out just as a reading spells it has the reading's scopes, and leaves nothing to guess.
  const auto& rivals = parse.readings->rivals;
  const bool is_spelt_out =
      std::ranges::any_of(std::array{", where ", " having ", " and whether ", " that has rows", " plus "},
                          [&](const char* words) { return question.contains(words); });
  const bool is_open = rivals.size() > 1 || !rivals.front().is_sure();
  if (auto formal = is_open && (is_spelt_out || question.contains(" where ")) ? as_notation() : std::nullopt) {
    const auto is_it = [&](const Reading& rival) {
      return rival.is_sure() && *rival.plan == *formal->readings->rivals.front().plan;
    };
    if (is_spelt_out || std::ranges::any_of(rivals, is_it)) return std::move(*formal);
  }
  return parse;
}

bool Parser::goes_on(std::string_view question) const {
  std::vector<Token> tokens = tokenise_question(question);
  if (tokens.size() > max_tokens) return false;
  const Parse parse{lexicon_.annotate(question, std::move(tokens), {})};
  const auto covers = build_chart(parse.leaves, parse.tokens.size(), context_).and_then([&](const Chart& chart) {
    return find_covers(chart).transform(
        [&](const Covers& found) { return is_follow_up(parse, found.all, context_.model); });
  });
  return covers.value_or(false);
}

bool Parser::is_one_phrase(std::string_view text) const {
  const Annotation found = lexicon_.annotate(text, tokenise_question(text), {});
  const auto chart = found.tokens.size() > max_tokens || found.tokens.empty()
                         ? std::nullopt
                         : build_chart(found.leaves, found.tokens.size(), context_);
  return chart && std::ranges::any_of(chart->front(), [&](const Item& item) {
           const bool is_sure = !std::ranges::contains(item.leaves, Leaf::Match::suggested, &Leaf::match);
           return item.end == found.tokens.size() && is_sure &&
                  (std::holds_alternative<Measure>(item.phrase) || std::holds_alternative<Predicate>(item.phrase) ||
                   std::holds_alternative<Subject>(item.phrase));
         });
}

Parse Parser::parse_english(std::string_view question, Date today, const plan::Plan* previous) const {
  std::vector<Token> tokens = tokenise_question(question);
  if (tokens.size() > max_tokens) return {{std::move(tokens)}};
  Parse parse{lexicon_.annotate(question, std::move(tokens), today)};
  const auto chart = build_chart(parse.leaves, parse.tokens.size(), context_);
  const auto covers = chart ? find_covers(*chart) : std::nullopt;
  if (!covers) return parse;
  parse.reached = covers->reached;
  const Occasion occasion{today, asks_whether(parse)};
  parse.goes_on = previous == nullptr ? opens_with(parse, "and") : is_follow_up(parse, covers->all, context_.model);
  if (previous != nullptr && parse.goes_on && asks_only_for_drawing(covers->all)) {
    parse.readings = Readings{{{*previous}}};
  } else if (previous != nullptr && parse.goes_on) {
    parse.readings = weigh_readings(covers->all, parse.leaves, context_, {today, false, previous});
  } else {
    // With no question before it, "and by port?" has nothing to go on from.
    parse.readings = parse.goes_on ? Readings() : weigh_readings(covers->all, parse.leaves, context_, occasion);
  }
  return parse;
}

}  // namespace crossfoot::language
