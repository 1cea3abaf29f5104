// The names and values of one model, as one caller may see them. It points into the model, which must outlive it.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "catalog/model.h"
#include "language/phrases.h"
#include "language/tokens.h"

namespace crossfoot::language {

class Lexicon {
 public:
  Lexicon(const catalog::Model& model, catalog::Policy policy);

  // Adds the best matches for each stretch of tokens: a name in full beats part of one.
  void annotate(std::string_view question, Tokens tokens, std::vector<Item>& items) const;
  // Adds what a token that nothing matched may have been meant as: a name misspelt, a kindred word, part of a value.
  void suggest(Tokens tokens, std::size_t at, std::vector<Item>& items) const;

 private:
  struct Entry {
    Phrase phrase;
    Leaf::Match match;
    bool name_is_plural;
  };

  void add_name(const Strings& words, const Phrase& phrase, Leaf::Match match);
  void add_verb(const catalog::Field& date, Strings words);
  void add_field(const catalog::Field& field, std::size_t prefix);
  void add_subjects(const catalog::Entity& entity, std::size_t prefix);
  void add_metric(const catalog::Metric& metric);
  void add_role(const catalog::Join& join);
  void add_values(const catalog::Field& field);
  void annotate_name(Tokens words, Leaf leaf, std::vector<Item>& items) const;
  void annotate_value(Tokens words, std::string_view typed, Leaf leaf, std::vector<Item>& items) const;

  const catalog::Model& model_;
  std::unordered_map<std::string, std::vector<Entry>> names_;  // by their singular words, run together
  std::unordered_map<std::string, std::vector<std::pair<const catalog::Field*, const std::string*>>> values_;
  std::size_t longest_ = 1;  // in tokens
};

}  // namespace crossfoot::language
