#include "language/private_words.h"

#include <algorithm>
#include <ranges>

#include <functional>
#include <set>
#include "catalog/disclosure.h"
#include "catalog/personal_text.h"
#include "language/english.h"
#include "language/word_forms.h"

namespace crossfoot::language {
namespace {

constexpr std::size_t longest_abbreviation = 5;
constexpr std::size_t most_words = 5;
constexpr std::size_t longest_figure = 5;  // in digits, but for the zeros that end it

bool looks_like_name(std::string_view typed, const Token& token, bool is_first) {
  if (typed.size() <= longest_abbreviation && std::ranges::all_of(typed, is_upper)) return false;
  return !is_english(token.text) || (!is_first && !is_lower(typed.front()));
}

std::string plain(std::string_view text) { return singular(replaced(without_accents(fold(text)), "'s", "")); }

bool is_private(const catalog::Field& field, const catalog::Model& model) {
  return field.personal != catalog::Personal::no || field.role == catalog::Role::identifier ||
         (field.type == catalog::Type::text && catalog::may_name(field, {}) &&
          !catalog::may_quote_values(model, field));
}

class Finder {
 public:
  Finder(std::string_view question, const Annotation& found, const catalog::Model& model,
         const plan::ValueLookup& everything)
      : question_(question),
        tokens_(found.tokens),
        leaves_(found.leaves),
        model_(model),
        everything_(everything),
        flags_(tokens_.size()) {
    for (const catalog::Field& field : model.fields) {
      if (field.type != catalog::Type::text || !is_private(field, model)) continue;
      if (field.labels.empty() && !field.is_empty) unindexed_.push_back(&field);
      for (const std::string& label : field.labels) {
        values_.insert(plain(label));
        if (field.personal == catalog::Personal::name)
          values_.insert_range(name_words(label) | std::views::transform(plain));
      }
    }
  }

  std::vector<bool> find() && {
    for (std::size_t at = 0; at < tokens_.size(); ++at) mark_by_form(at), mark_name(at);
    for (const Item& item : leaves_) mark_literal(item);
    for (std::size_t at = 0; at < tokens_.size(); ++at) mark_values(at);
    return std::move(flags_);
  }

 private:
  [[nodiscard]] std::string_view typed(std::size_t begin, std::size_t end) const {
    return question_.substr(tokens_[begin].begin, tokens_[end - 1].end - tokens_[begin].begin);
  }
  void mark(std::size_t begin, std::size_t end) {
    for (std::size_t at = begin; at < end; ++at) flags_[at] = true;
  }
  [[nodiscard]] bool has_leaf(std::size_t at, const auto& fits) const {
    return std::ranges::any_of(leaves_,
                               [&](const Item& item) { return item.begin <= at && at < item.end && fits(item); });
  }
  // A verb that the rules know of, such as "mark" or "bill", may be a name as well.
  [[nodiscard]] bool is_loose(std::size_t at) const {
    return tokens_[at].kind == Token::Kind::word && !has_leaf(at, [](const Item& item) {
             const Leaf& leaf = item.leaves[0];
             return leaf.kind != Leaf::Kind::verb && !leaf.is_implied && leaf.match != Leaf::Match::suggested &&
                    !std::holds_alternative<Text>(item.phrase);
           });
  }

  void mark_name(std::size_t at) {
    const auto is_near_miss = [](const Item& item) {
      return item.leaves[0].match == Leaf::Match::suggested && item.leaves[0].kind >= Leaf::Kind::name;
    };
    const bool is_titled = at > 0 && english()["title_word"].contains(tokens_[at - 1].text);
    if (is_titled ||
        (is_loose(at) && !has_leaf(at, is_near_miss) && looks_like_name(typed(at, at + 1), tokens_[at], at == 0)))
      mark(at, at + 1);
  }

  // The shortest stretch that holds an address or a number of the kinds known by their form.
  void mark_by_form(std::size_t begin) {
    std::size_t end = begin + 1;
    while (end <= tokens_.size() && !catalog::holds_personal_data(typed(begin, end))) ++end;
    if (end > tokens_.size() || (end > begin + 1 && catalog::holds_personal_data(typed(begin + 1, end)))) return;
    while (begin > 0 && tokens_[begin].glued) --begin;
    while (end < tokens_.size() && (tokens_[end].glued || tokens_[end].kind == Token::Kind::number)) ++end;
    mark(begin, end);
  }

  // A long number that is not round; one said of a private column or of a table's row; a day that only a personal date
  // has.
  void mark_literal(const Item& item) {
    const auto* number = std::get_if<Number>(&item.phrase);
    const auto* period = std::get_if<Period>(&item.phrase);
    if (number == nullptr && period == nullptr) return;
    const auto is_about = [&](const Item& name) {
      const Leaf& leaf = name.leaves[0];
      if (leaf.kind < Leaf::Kind::verb || name.end > item.begin) return false;
      if (leaf.field == nullptr) return leaf.entity != nullptr && name.end == item.begin && period == nullptr;
      return is_private(*leaf.field, model_) && leaf.field->type != catalog::Type::text && name.end + 2 >= item.begin &&
             (period == nullptr || leaf.field->is_date());
    };
    const std::string digits = number != nullptr ? tokens_[item.begin].text : "";
    const bool is_code = all_digits(digits) && digits.find_last_not_of('0') + 1 > longest_figure;
    const auto has_day = [&](const catalog::Field& field, bool is_personal) {
      const auto [from, until] = period->stretches[0];
      return (field.personal != catalog::Personal::no) == is_personal && field.is_date() && from &&
             until == from->plus(1, Grain::day) &&
             (is_personal || (as_date(field.min) <= from && from <= as_date(field.max)));
    };
    const bool is_birthday = period != nullptr && std::ranges::any_of(model_.fields, std::bind_back(has_day, true)) &&
                             std::ranges::none_of(model_.fields, std::bind_back(has_day, false));
    if (is_code || is_birthday || std::ranges::any_of(leaves_, is_about)) mark(item.begin, item.end);
  }

  void mark_values(std::size_t begin) {
    bool has_loose = false;
    for (std::size_t end = begin + 1; end <= std::min(tokens_.size(), begin + most_words); ++end) {
      has_loose |= is_loose(end - 1);
      const std::string_view text = typed(begin, end);
      const auto has_it = [&](const catalog::Field* field) { return everything_.may_hold(field->id, text); };
      const bool is_indexed = (has_loose || end > begin + 1) && values_.contains(plain(text));
      if (is_indexed || (has_loose && std::ranges::any_of(unindexed_, has_it))) mark(begin, end);
    }
  }

  std::string_view question_;
  Tokens tokens_;
  const std::vector<Item>& leaves_;
  const catalog::Model& model_;
  const plan::ValueLookup& everything_;
  std::set<std::string> values_;  // of the private columns that are indexed, with the words of people's names
  std::vector<const catalog::Field*> unindexed_;
  std::vector<bool> flags_;
};

}  // namespace

std::vector<bool> private_words(std::string_view question, const Annotation& found, const catalog::Model& model,
                                const plan::ValueLookup& everything) {
  return Finder(question, found, model, everything).find();
}

}  // namespace crossfoot::language
