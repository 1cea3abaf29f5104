#include "language/mentions.h"

#include <algorithm>
#include <ranges>

#include "catalog/disclosure.h"
#include "language/english.h"
#include "language/private_words.h"
#include "language/word_senses.h"

namespace crossfoot::language {
namespace {

using plan::Mention;
using plan::Sense;
using Claim = Mention::Claim;
using Kind = Sense::Kind;

constexpr std::ptrdiff_t most_open_words = 8;

bool is_hint(const Item& item) {
  const Leaf& leaf = item.leaves[0];
  const auto* values = std::get_if<Values>(&item.phrase);
  const bool is_implied = leaf.is_implied || leaf.kind == Leaf::Kind::verb || leaf.match == Leaf::Match::suggested;
  return !std::holds_alternative<Word>(item.phrase) && !std::holds_alternative<Period>(item.phrase) &&
         (is_implied || std::holds_alternative<Link>(item.phrase) || (values != nullptr && values->needs_attribute));
}

std::vector<Sense> senses_of(const Item& item, const catalog::Model& model) {
  std::vector<Sense> senses;
  if (std::holds_alternative<Word>(item.phrase)) return senses_of_word(item);
  if (const catalog::Metric* metric = item.leaves[0].metric) return {{Kind::metric, metric->id}};
  if (const auto* period = std::get_if<Period>(&item.phrase)) return {{Kind::period, days_of(*period)}};
  if (const auto* text = std::get_if<Text>(&item.phrase)) return {{Kind::text, text->text}};
  if (const auto* scale = std::get_if<Scale>(&item.phrase)) return {{Kind::column, scale->field->id}};
  if (const auto* column = std::get_if<Attribute>(&item.phrase); column != nullptr && column->via.empty())
    return {{Kind::column, column->field->id}};
  if (const auto* things = std::get_if<Subject>(&item.phrase);
      things != nullptr && things->via.empty() && plan::is_always(things->scope.condition))
    return {things->key != nullptr ? Sense{Kind::column, things->key->id} : Sense{Kind::table, things->entity->id}};
  if (const auto* values = std::get_if<Values>(&item.phrase); values != nullptr && values->values.size() == 1)
    return {{Kind::value, values->field->id, to_text(values->values[0])}};
  if (const auto* number = std::get_if<Number>(&item.phrase)) {
    const bool is_share = number->mark == "%";
    if (is_share || std::ranges::contains(model.fields, number->mark, &catalog::Field::currency_sign))
      return {{Kind::number, number->values[0].without_trailing_zeros().to_string() + (is_share ? "%" : "")}};
  }
  return senses;
}

class Divider {
 public:
  Divider(std::string_view question, Annotation found, const Context& context, std::vector<bool> private_tokens)
      : question_(question), found_(std::move(found)), context_(context), private_(std::move(private_tokens)) {}

  plan::Mentions divide() && {
    for (std::size_t begin = 0; begin < found_.tokens.size();) begin = add_mention(begin);
    const auto is_data = [](const Item& item) { return item.leaves[0].kind >= Leaf::Kind::verb; };
    const auto is_chat = [&](const Token& token) {
      return english()["off_topic_word"].contains(singular(token.text)) &&
             std::ranges::contains(found_.unknown, &token - found_.tokens.data());
    };
    // With no word of the data's, there is room only for the name of a measure: "footfall last month".
    const std::ptrdiff_t room = std::ranges::any_of(found_.leaves, is_data)                         ? most_open_words
                                : std::ranges::contains(made_.all, Claim::certain, &Mention::claim) ? 2
                                                                                                    : 1;
    made_.is_off_topic =
        std::ranges::any_of(found_.tokens, is_chat) ||
        std::ranges::count(made_.all, Claim::open, &Mention::claim) > room ||
        std::ranges::all_of(made_.all, [](const Mention& mention) { return mention.claim == Claim::none; });
    return std::move(made_);
  }

 private:
  using Items = std::vector<const Item*>;

  static bool has(const Items& items, std::initializer_list<std::string_view> classes) {
    return std::ranges::any_of(items, [&](const Item* item) { return is_any_word(*item, classes); });
  }
  static bool has_listed(const Items& items, std::string_view list) {
    return std::ranges::any_of(items, [&](const Item* item) { return is_in_classes(*item, list); });
  }
  static bool has_sense(const Mention& mention, Kind kind) {
    return std::ranges::contains(mention.senses, kind, &Sense::kind);
  }

  // The longest stretch that is more than a hint, with all that spans just that.
  [[nodiscard]] std::pair<std::size_t, Items> longest_at(std::size_t begin) const {
    std::size_t end = begin + 1;
    for (const Item& item : found_.leaves) end = item.begin == begin && !is_hint(item) ? std::max(end, item.end) : end;
    Items items;
    for (const Item& item : found_.leaves) {
      if (item.begin == begin && item.end == end) items.push_back(&item);
    }
    return {end, items};
  }

  [[nodiscard]] bool names_barred_column(const Item& item) const {
    const catalog::Field* field = item.leaves[0].field;
    return field != nullptr && !std::holds_alternative<Values>(item.phrase) &&
           !catalog::may_name(*field, context_.policy);
  }

  [[nodiscard]] Mention gather(const Items& items) const {
    Mention mention;
    const bool has_firm = !std::ranges::all_of(items, [](const Item* item) { return is_hint(*item); });
    for (const Item* item : items) {
      // Where the words are sure of a name or a value, their hints are of no account.
      const bool is_spare = is_hint(*item) && has_firm && !std::holds_alternative<Values>(item->phrase) &&
                            std::ranges::any_of(items, [](const Item* other) {
                              return !is_hint(*other) && other->leaves[0].kind >= Leaf::Kind::name;
                            });
      if (is_spare || names_barred_column(*item)) continue;
      for (const Sense& sense : senses_of(*item, context_.model)) {
        if (!std::ranges::contains(mention.senses, sense)) mention.senses.push_back(sense);
      }
      if (const auto* period = std::get_if<Period>(&item->phrase))
        mention.period = at_event_time(*period, Predicate::Form::simple).condition;
    }
    const auto drop = [&](auto... kinds) {
      std::erase_if(mention.senses, [&](const Sense& sense) { return ((sense.kind == kinds) || ...); });
    };
    // A registered metric is what its name means.
    if (has_firm && has_sense(mention, Kind::metric)) drop(Kind::column, Kind::table);
    if (!std::ranges::all_of(mention.senses, [](const Sense& sense) { return sense.kind == Kind::text; }))
      drop(Kind::text);
    return mention;
  }

  // "Average ... per" and "highest monthly" ask for an aggregate of totals.
  [[nodiscard]] bool nests(const Items& items) const {
    const auto is_outer = [](const Item& item) {
      return is_any_word(item, {"aggregate", "peak", "on_average"}) && std::get<Word>(item.phrase).value != "sum";
    };
    return has_listed(items, "nesting_class_word") && std::ranges::any_of(found_.leaves, is_outer);
  }

  // "What did customers spend" and "German customers" ask nothing of customers.
  [[nodiscard]] bool is_only_scenery(const Mention& mention, std::size_t end) const {
    const bool is_modified =
        !made_.all.empty() && (made_.all.back().claim == Claim::open || has_sense(made_.all.back(), Kind::value));
    return has_sense(mention, Kind::table) && (is_modified || has(before_, {"preposition", "does"})) &&
           !has(before_, {"by", "each", "which", "top", "top_of"}) && !has(longest_at(end).second, {"and"});
  }

  [[nodiscard]] Claim claim_of(const Mention& mention, const Items& items, std::size_t begin, std::size_t end) const {
    const auto count = [&](Kind kind) { return std::ranges::count(mention.senses, kind, &Sense::kind); };
    const auto is_firm = [](const Item* item) {
      return !is_hint(*item) && !std::holds_alternative<Word>(item->phrase);
    };
    const bool is_weighty = has_listed(items, "weighty_class_word") ||
                            (end == begin + 1 && english()["weighty_word"].contains(found_.tokens[begin].text));
    const bool is_joint = has_listed(items, "joining_class_word");
    // "To March" and "by March" are not "in March".
    if (count(Kind::period) > 0 && begin > 0 && english()["bounding_word"].contains(found_.tokens[begin - 1].text))
      return Claim::beyond;
    const bool asks_whether = begin == 0 && has(items, {"auxiliary"});
    if (asks_whether || nests(items) || count(Kind::period) > 1 || count(Kind::metric) > 1) return Claim::beyond;
    if (std::ranges::any_of(items, is_firm) && !(is_joint && (begin == 0 || has(items, {"idle"})))) {
      if (mention.senses.empty())
        return std::ranges::any_of(items, [&](const Item* item) { return names_barred_column(*item); }) ? Claim::open
                                                                                                        : Claim::beyond;
      return is_only_scenery(mention, end) ? Claim::none : Claim::certain;
    }
    if (is_weighty) return Claim::beyond;
    if (has(items, {"who"}) || (begin == 0 && has(items, {"where"}))) return Claim::open;
    if (is_joint) return Claim::none;
    if (has(items, {"peak_time"})) return Claim::beyond;
    const auto is_word = [](const Item* item) { return std::holds_alternative<Word>(item->phrase); };
    if (std::ranges::any_of(items, [&](const Item* item) { return is_word(item) && !senses_of_word(*item).empty(); }))
      return Claim::certain;
    if (has_listed(items, "open_class_word")) return Claim::open;
    return std::ranges::any_of(items, is_word) || found_.tokens[begin].kind != Token::Kind::word ? Claim::beyond
                                                                                                 : Claim::open;
  }

  [[nodiscard]] bool is_secret(const Sense& sense) const {
    return sense.kind == Kind::text ||
           (sense.kind == Kind::value && context_.model.field(sense.name).type == catalog::Type::text &&
            !catalog::may_quote(context_.model, context_.model.field(sense.name), sense.label));
  }

  std::size_t add_mention(std::size_t begin) {
    const auto [end, items] = longest_at(begin);
    Mention mention = gather(items);
    mention.claim = claim_of(mention, items, begin, end);
    mention.divides = has(items, {"preposition", "and", "has", "relative", "where", "by"});
    // Where the same words are a name or a label that may be sent, they give nothing away.
    const auto is_shown = [&](const Sense& sense) { return !is_secret(sense); };
    const bool has_secret = std::ranges::any_of(mention.senses, [&](const Sense& sense) { return is_secret(sense); });
    if (mention.claim == Claim::none ||
        (mention.claim == Claim::certain && std::ranges::any_of(mention.senses, is_shown))) {
      std::erase_if(mention.senses, std::not_fn(is_shown));
    } else {
      mention.is_hidden = has_secret;
    }
    const bool is_literal = has_sense(mention, Kind::text) || has_sense(mention, Kind::value);
    if (std::ranges::contains(
            std::views::iota(begin, end) | std::views::transform([&](std::size_t at) { return bool(private_[at]); }),
            true) &&
        !(mention.claim == Claim::certain && is_literal && !has_sense(mention, Kind::text))) {
      mention.is_hidden = true;
      if (!has_sense(mention, Kind::text) || found_.tokens[begin].kind != Token::Kind::quoted)
        mention = {.claim = Claim::beyond, .is_hidden = true};
    }
    const auto is_withheld = [](const Mention& one) { return one.is_hidden && one.claim == Claim::beyond; };
    if (is_withheld(mention) && !made_.all.empty() && is_withheld(made_.all.back())) return end;
    const Token& first = found_.tokens[begin];
    made_.text += made_.text.empty() || first.glued ? "" : " ";
    mention.begin = made_.text.size();
    mention.typed = question_.substr(first.begin, found_.tokens[end - 1].end - first.begin);
    made_.text += mention.is_hidden ? fmt("[hidden {}]", ++hidden_) : printable(mention.typed);
    mention.end = made_.text.size();
    made_.all.push_back(std::move(mention));
    const Mention& added = made_.all.back();
    if (!has(items, {"article"}) && added.claim != Claim::open && !has_sense(added, Kind::value)) before_ = items;
    return end;
  }

  std::string_view question_;
  Annotation found_;
  const Context& context_;
  std::vector<bool> private_;
  plan::Mentions made_;
  Items before_;  // the last that is no article or modifier
  int hidden_ = 0;
};

}  // namespace

std::string days_of(const Period& period) {
  Strings stretches;
  for (const auto& [from, until] : period.stretches)
    stretches.push_back(
        fmt("{} to {}", from ? from->iso() : "the start", until ? until->plus(-1, Grain::day).iso() : "the end"));
  return join(stretches, " and ");
}

Annotation with_whole_periods(Annotation found, const Context& context) {
  const Chart chart = build_chart(found.leaves, found.tokens.size(), context).value_or(Chart());
  for (const Item& item : chart | std::views::join) {
    if (std::holds_alternative<Period>(item.phrase) && item.leaves.size() > 1) found.leaves.push_back(item);
  }
  return found;
}

plan::Mentions mentions_in(std::string_view question, Date today, const Parser& parser,
                           const plan::ValueLookup& everything) {
  std::vector<Token> tokens = tokenise_question(question);
  if (tokens.size() > most_question_tokens) return {.is_off_topic = true};
  Annotation found = parser.lexicon().annotate(question, std::move(tokens), today);
  std::vector<bool> private_tokens = private_words(question, found, parser.context().model, everything);
  return Divider(question, with_whole_periods(std::move(found), parser.context()), parser.context(),
                 std::move(private_tokens))
      .divide();
}

}  // namespace crossfoot::language
