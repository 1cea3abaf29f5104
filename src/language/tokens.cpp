#include "language/tokens.h"

#include <array>

#include "core/text.h"

namespace crossfoot::language {
namespace {

using Kind = Token::Kind;

class Tokeniser {
 public:
  Tokeniser(std::string_view text, bool reads_quotes) : text_(text), reads_quotes_(reads_quotes) {}

  std::vector<Token> tokens() && {
    tokens_.reserve(text_.size() / 4 + 1);
    while (at_ < text_.size()) {
      start_ = at_;
      const std::int32_t character = next_character(text_, at_);
      if (is_blank(character)) continue;
      if (is_letter(character)) {
        read_word();
      } else if (is_digit(text_[start_])) {
        read_number();
      } else if (apostrophe_at(start_) > 0 && next_is('s') && !letter_at(at_ + 1) && (is_glued() || start_ == 0)) {
        ++at_;
        add(Kind::word, "'s");
      } else if (!reads_quotes_ || !read_enclosed()) {
        read_symbol();
      }
    }
    return std::move(tokens_);
  }

 private:
  [[nodiscard]] bool is_glued() const { return !tokens_.empty() && tokens_.back().end == start_; }
  void add(Kind kind, std::string text) { tokens_.push_back({kind, std::move(text), start_, at_, is_glued()}); }
  [[nodiscard]] bool letter_at(std::size_t at) const {
    return at < text_.size() && is_letter(next_character(text_, at));
  }
  [[nodiscard]] std::size_t apostrophe_at(std::size_t at) const {
    return text_.substr(at).starts_with('\'') ? 1 : text_.substr(at).starts_with("’") ? 3 : 0;
  }
  [[nodiscard]] std::size_t digits_at(std::size_t at) const {
    return at > text_.size() ? 0 : std::min(text_.find_first_not_of("0123456789", at), text_.size()) - at;
  }
  [[nodiscard]] bool next_is(char c, std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() && text_[at_ + ahead] == c;
  }

  void read_word() {
    while (at_ < text_.size() && is_lower(text_[at_])) ++at_;
    if (is_ascii(text_[start_]) && (at_ == text_.size() || text_[at_] == ' '))
      return add(Kind::word, lowercase(text_.substr(start_, at_ - start_)));
    while (letter_at(at_ + apostrophe_at(at_))) next_character(text_, at_ += apostrophe_at(at_));
    std::string word = replaced(without_accents(fold(text_.substr(start_, at_ - start_))), "’", "'");
    const std::string_view ending = word.ends_with("'s") ? "'s" : word.ends_with("n't") ? "not" : "";
    word.resize(word.size() - ending.size());
    add(Kind::word, replaced(std::move(word), "'", ""));
    if (!ending.empty()) tokens_.push_back({Kind::word, std::string(ending), at_, at_, true});
  }

  void read_number() {
    at_ = start_ + digits_at(start_);
    const bool follows_point = is_glued() && tokens_.back().text == ".";
    for (bool may_group = at_ - start_ <= 3; may_group && next_is(',') && digits_at(at_ + 1) == 3;) at_ += 4;
    // In 03.04.2025 the points are separators.
    const std::size_t places = next_is('.') ? digits_at(at_ + 1) : 0;
    if (places > 0 && !follows_point && (!next_is('.', places + 1) || digits_at(at_ + places + 2) == 0))
      at_ += places + 1;
    add(Kind::number, replaced(std::string(text_.substr(start_, at_ - start_)), ",", ""));
  }

  bool read_enclosed() {
    constexpr auto pairs =
        std::to_array<std::array<std::string_view, 2>>({{"\"", "\""}, {"“", "”"}, {"'", "'"}, {"‘", "’"}, {"[", "]"}});
    for (const auto& [open, close] : pairs) {
      if (text_.substr(start_, at_ - start_) != open || (is_glued() && tokens_.back().kind != Kind::symbol)) continue;
      std::string content;
      for (std::size_t at = at_; at < text_.size(); ++at) {
        const bool closes = text_.substr(at).starts_with(close);
        if (closes && close == "\"" && text_.substr(at).starts_with("\"\"")) {
          ++at;
        } else if (closes && !letter_at(at + close.size())) {
          at_ = at + close.size();
          add(open == "[" ? Kind::field_id : Kind::quoted, std::move(content));
          return true;
        }
        content += text_[at];
      }
    }
    return false;
  }

  void read_symbol() {
    for (const std::string_view pair : {">=", "<=", "!=", "<>", "=="}) {
      if (text_.substr(start_).starts_with(pair)) at_ = start_ + 2;
    }
    const std::string_view symbol = text_.substr(start_, at_ - start_);
    const bool is_dash = symbol == "–" || symbol == "—" || symbol == "−";
    add(Kind::symbol, std::string(is_dash ? "-" : symbol == "≥" ? ">=" : symbol == "≤" ? "<=" : symbol));
  }

  std::string_view text_;
  bool reads_quotes_;
  std::size_t start_ = 0;
  std::size_t at_ = 0;
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> tokenise_question(std::string_view question) { return Tokeniser(question, true).tokens(); }

std::vector<Token> tokenise_phrase(std::string_view phrase) { return Tokeniser(phrase, false).tokens(); }

}  // namespace crossfoot::language
