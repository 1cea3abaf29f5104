#include "ingest/vocabulary.h"

#include <map>

namespace crossfoot::ingest {
namespace {

constexpr std::size_t longest_phrase = 3;

}  // namespace

const WordLists& cell_words() {
  static const WordLists words(
#include "cells.words.inc"
  );
  return words;
}

const WordLists& column_words() {
  static const WordLists words(
#include "columns.words.inc"
  );
  return words;
}

bool is_missing_mark(std::string_view cell) {
  static const WordLists::Phrases& marks = cell_words()["missing"];
  constexpr std::size_t longest = 19;
  const bool may_be = cell.size() <= 7 || (cell.size() <= longest && cell.starts_with("0000"));
  return may_be && marks.contains(lowercase(cell));
}

std::optional<std::string_view> currency_sign(std::string_view spelling) {
  static const auto signs = [] {
    constexpr std::string_view prefix = "currency.";
    std::map<std::string, std::string, std::less<>> by_spelling;
    for (const auto& [list, spellings] : cell_words().all()) {
      if (!list.starts_with(prefix)) continue;
      for (const std::string& one : spellings) by_spelling[one] = list.substr(prefix.size());
    }
    for (const std::string& code : cell_words()["currency_code"]) {
      for (const char c : code) by_spelling[code] += static_cast<char>(c - ('a' - 'A'));
    }
    return by_spelling;
  }();
  if (const auto known = signs.find(lowercase(spelling)); known != signs.end()) return known->second;
  std::size_t at = 0;
  if (!spelling.empty() && is_currency_sign(next_character(spelling, at)) && at == spelling.size()) return spelling;
  return std::nullopt;
}

Name::Name(std::string_view heading) {
  const std::size_t bracket = heading.find_first_of("([");
  words_ = name_words(heading.substr(0, bracket == 0 ? heading.size() : bracket));
  while (words_.size() > 1 && (all_digits(words_.back()) || currency_sign(words_.back()))) words_.pop_back();
  if (heading.contains('%')) words_.emplace_back("percent");
  if (heading.ends_with('#')) words_.emplace_back("number");
  if (heading.starts_with('#') && !words_.empty()) words_.insert(words_.begin(), "num");
  for (std::string& word : words_) word = singular(word);
}

bool Name::matches(std::string_view list, std::size_t begin, std::size_t end) const {
  if (begin >= end || end > words_.size()) return false;
  std::string phrase = words_[begin];
  while (++begin < end) phrase += " " + words_[begin];
  return column_words()[list].contains(phrase);
}

bool Name::is(std::string_view list) const { return matches(list, 0, words_.size()); }

bool Name::has(std::string_view list) const {
  for (std::size_t begin = 0; begin < words_.size(); ++begin) {
    for (std::size_t length = 1; length <= longest_phrase; ++length) {
      if (matches(list, begin, begin + length)) return true;
    }
  }
  return false;
}

bool Name::starts_with(std::string_view list) const { return matches(list, 0, 1) || matches(list, 0, 2); }

bool Name::ends_with(std::string_view list) const {
  const std::size_t end = words_.size();
  return matches(list, end - 1, end) || matches(list, end - 2, end);
}

bool Name::names_identifier() const {
  if (words_.empty()) return false;
  const bool is_measured_index = words_.size() > 1 && words_.back() == "index";
  const bool counts = words_.size() > 1 && starts_with("counting");
  return (ends_with("identifier") && !is_measured_index && !counts) || words_.front() == "id";
}

bool Name::names_quantity() const {
  return !names_identifier() &&
         (has("additive") || has("never_additive") || has("non_additive") || starts_with("counting"));
}

std::string slug(std::string_view heading, std::string_view fallback) {
  const Strings words = name_words(heading);
  return words.empty() ? std::string(fallback) : join(words, "_");
}

}  // namespace crossfoot::ingest
