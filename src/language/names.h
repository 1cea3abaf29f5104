// The names of a model's columns, tables and metrics, and the ways that a question may say them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "language/phrases.h"
#include "language/tokens.h"

namespace crossfoot::language {

struct Name {
  using Bits = std::uint32_t;  // one for each word
  Strings words;               // in the singular
  Phrase phrase;
  Leaf::Match match = Leaf::Match::exact;  // at best
  bool is_plural = false;
  Strings plurals;  // the words that are in the plural as the name is written
  Bits glue = 0;    // "of", "the"
  Bits own = 0;     // its table's name, or a prefix
  Bits light = 0;   // a unit, "level", "sold"
  Bits fixed = 0;   // "per", "not", "max": the name means something else without them
  Bits head = 0;    // what the column holds
};

class Names {
 public:
  // Keeps pointers into the model. The names of denied fields stay, so that asking for one is refused rather than read
  // as something else.
  explicit Names(const catalog::Model& model);

  // For each stretch of tokens and each table, the best matches.
  void annotate(Tokens tokens, std::vector<Item>& items) const;
  // Those for all of the tokens together.
  [[nodiscard]] std::vector<Item> whole(Tokens tokens) const;
  // What a word that nothing matched may have been meant as: a name misspelt, or a kindred word.
  [[nodiscard]] std::vector<Item> suggest(Tokens tokens, std::size_t at) const;
  [[nodiscard]] const std::vector<Name>& all() const { return names_; }
  // Those that have a word which starts as one of the phrases does, up to its first space. In the order of `all`.
  [[nodiscard]] std::vector<const Name*> starting(std::span<const std::string_view> phrases) const;
  // The names of yes-or-no columns.
  [[nodiscard]] const std::vector<std::size_t>& flags() const { return flags_; }

 private:
  // Some words of a name, which a stretch of the question stands for.
  struct Sense {
    std::size_t name;
    Name::Bits words;
    std::size_t end = 0;
    Leaf::Match match = Leaf::Match::exact;
    bool needs_company = false;  // "opening" for "open"
  };
  class Search;

  void add(const Strings& words, const Phrase& phrase, Leaf::Match match, const Strings& owner = {},
           std::size_t prefix = 0);
  // A name that no part of stands for.
  void add_fixed(const Strings& words, const Phrase& phrase, Leaf::Match match);
  void add_field(const catalog::Field& field, std::size_t prefix);
  void add_subjects(const catalog::Entity& entity, std::size_t prefix);
  void add_row_nouns(const catalog::Entity& entity);
  void add_metric(const catalog::Metric& metric);
  void add_roles(const catalog::Join& join);
  [[nodiscard]] std::vector<Sense> senses_at(Tokens tokens, std::size_t begin) const;

  const catalog::Model& model_;
  std::vector<Name> names_;
  std::unordered_map<std::string, std::vector<Sense>> senses_;  // by their words, run together
  std::size_t longest_key_ = 0;
  std::vector<std::pair<std::string, std::vector<std::size_t>>> words_;  // sorted, each with the names that have it
  std::vector<std::size_t> flags_;
};

// The lower-case words of a name in any style, without accents.
Strings words_of(std::string_view name);
Item name_item(Phrase phrase, Leaf leaf, bool plural);

}  // namespace crossfoot::language
