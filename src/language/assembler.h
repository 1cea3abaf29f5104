// Reads a cover from left to right, and settles by word order what each clause is said of.
#pragma once

#include <stdexcept>

#include "language/request.h"

namespace crossfoot::language {

template <class T>
const T* as(const Clause* clause) {
  return clause == nullptr || clause->item == nullptr ? nullptr : std::get_if<T>(&clause->item->phrase);
}

inline bool is_figure(const Output& output) {
  const auto* key = std::get_if<Key>(&output.what);
  return key == nullptr || is_quantity(*key);
}

// Each `read` is false where the clause cannot stand.
class Assembler {
 public:
  Assembler(const catalog::Model& model, bool asks_whether) : model_(model) { request_.asks_whether = asks_whether; }

  std::optional<Request> assemble(const Cover& cover) &&;

 private:
  using Term = Measure::Term;
  using Form = Predicate::Form;

  // A measure that a threshold may yet be found for: "depots whose total fare in May is over 100".
  struct Candidate {
    std::size_t output;
    std::optional<Key> owner;
    bool may_be_shown;
  };

  bool enter(const Clause& clause);
  [[nodiscard]] const catalog::Entity* anchor_of(const Key& key) const;
  template <class NoClause>
  bool read(const NoClause& /*phrase*/) {
    throw std::logic_error("a cover holds only clauses");
  }
  bool finish();

  // assemble_outputs.cpp
  void set_noun(const Key& key, bool is_group = false);
  void anchor_outputs_at(const Key& key);
  bool add_output(std::variant<Key, Term> what);
  bool make_compound(const Output& second);
  [[nodiscard]] bool is_asked_for(const Key& key) const;
  bool read_key(const Key& key);
  bool read(const Noun& noun);
  bool read(const Measure& measure);
  bool read(const Grouping& grouping);
  [[nodiscard]] bool goes_on_about_noun() const;
  [[nodiscard]] bool follows_verb_word() const;

  // assemble_steps.cpp
  std::vector<Step>& steps();
  void add_step(Step step);
  void close_link(bool is_spent = false);
  bool read(const Predicate& predicate);
  bool read(const Link& link);
  bool read(const Benchmark& benchmark);

  // assemble_rankings.cpp
  bool judge(const std::vector<Key>& keys);
  [[nodiscard]] std::optional<Key> thing_to_judge() const;
  bool judge_by(const Term& term);
  bool read(const Ranking& part);
  [[nodiscard]] std::optional<Predicate> as_age(const Bounds& bounds) const;
  bool read(const Having& having);
  bool read(const Comparison& part);
  bool read(const Window& window);
  bool read(const Tweak& tweak);
  bool read(const Ordering& part);

  const catalog::Model& model_;
  Request request_;

  const Clause* clause_ = nullptr;
  const Clause* previous_ = nullptr;
  Joints joints_;
  bool opens_ = false;  // a question, or a second one
  bool is_joined_ = false;
  bool is_relative_ = false;
  bool is_oblique_ = false;

  std::optional<Key> main_;  // what the sentence is about
  std::optional<Key> noun_;  // the nearest
  bool noun_is_group_ = false;
  std::vector<std::pair<Key, std::size_t>> noun_steps_;  // each noun, with the number of steps before it
  std::optional<Step> link_;                             // that awaits its object
  std::optional<Key> link_owner_;
  std::optional<Key> last_owner_;
  std::optional<std::size_t> since_does_;  // the first step after "does" in "how many trips does ..."
  bool in_relative_ = false;
  bool in_marks_ = false;
  bool says_where_ = false;

  const Clause* last_output_ = nullptr;
  std::size_t run_begin_ = 0;  // the first of the last outputs that stand together
  std::optional<Candidate> candidate_;
  bool leads_to_output_ = false;
  bool has_unjudged_measure_ = false;
  bool has_bare_opening_ = false;
  bool is_narrowed_since_figure_ = false;
  bool is_split_since_figure_ = false;
  bool has_late_figure_ = false;
  bool needs_pronoun_ = false;
  bool has_second_things_ = false;
  bool has_loose_name_ = false;
  bool is_top_doubtful_ = false;
};

}  // namespace crossfoot::language
