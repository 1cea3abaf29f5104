#include "language/covers.h"

#include <algorithm>

#include "language/english.h"

namespace crossfoot::language {
namespace {

constexpr std::size_t max_covers = 20000;

bool is_clause(const Item& item) {
  // Clauses side by side already mean "and".
  if (const auto* predicate = std::get_if<Predicate>(&item.phrase))
    return predicate->form != Predicate::Form::conjunction && !predicate->is_part;
  // A name by itself is a Noun.
  if (const auto* measure = std::get_if<Measure>(&item.phrase))
    return !measure->terms.back().is_operand && !measure->terms[0].is_unspoken &&
           (measure->terms[0].form == Measure::Term::Form::stated ||
            measure->terms[0].form == Measure::Term::Form::peak);
  return item.phrase.index() > Phrase(Predicate{}).index();
}

std::optional<Joints> as_joints(const Item& item) {
  static const auto by_class = [] {
    std::vector<std::optional<Joint>> joints(word_class_count());
    int position = 0;
    for (const std::string_view name :
         {"filler",  "article", "overall",     "opener",  "list",        "which",      "relative",  "be",
          "there",   "pronoun", "theirs",      "any",     "all",         "each",       "both",      "distinct",
          "where",   "agent",   "preposition", "and",     "end",         "chart",      "spread",    "scatter",
          "versus",  "compare", "idle",        "instead", "also",        "on_average", "does",      "who",
          "in_file", "axis",    "repeats",     "most_of", "alternative", "no_blanks",  "everything"})
      joints[word_class(name)] = static_cast<Joint>(position++);
    return joints;
  }();
  const auto* word = std::get_if<Word>(&item.phrase);
  if (word == nullptr || !by_class[word->word_class]) return std::nullopt;
  Joints joints;
  joints.add(word->value == "comma" ? Joint::comma : *by_class[word->word_class]);
  if (joints.has(Joint::axis)) joints.add(Joint::chart);
  if (joints.has(Joint::alternative)) joints.add(Joint::conjunction);
  for (const auto& [value, joint] : {std::pair("of", Joint::of),
                                     {"from", Joint::from},
                                     {"to", Joint::to},
                                     {"but", Joint::but},
                                     {"one", Joint::one},
                                     {"how", Joint::how},
                                     {"much", Joint::how_much}}) {
    if (word->value == value) joints.add(joint);
  }
  return joints;
}

class CoverFinder {
 public:
  explicit CoverFinder(const Chart& chart) : chart_(chart), end_(chart.size() - 1), finishes_(chart.size()) {
    finishes_[end_] = true;
    for (std::size_t at = end_; at-- > 0;)
      finishes_[at] =
          std::ranges::any_of(chart[at], [&](const Item& item) { return can_stand(item) && finishes_[item.end]; });
  }

  std::optional<Covers> find() && {
    std::vector<bool> reachable(chart_.size());
    reachable[0] = true;
    for (std::size_t at = 0; at < chart_.size(); ++at) {
      if (!reachable[at]) continue;
      covers_.reached = at;
      for (const Item& item : chart_[at]) reachable[item.end] = reachable[item.end] || can_stand(item);
    }
    if (finishes_[0]) extend(0);
    std::ranges::stable_sort(covers_.all, {}, &Cover::size);
    return covers_.all.size() > max_covers ? std::nullopt : std::optional(std::move(covers_));
  }

 private:
  static bool can_stand(const Item& item) { return is_clause(item) || as_joints(item); }

  // Of two ways through a gap, the one with longer phrases says what it means: "in the world" holds no "in".
  struct Gap {
    Joints joints;
    std::size_t phrases;
  };

  void extend(std::size_t from) {
    std::vector<std::optional<Gap>> gaps(chart_.size());
    gaps[from] = {{}, 0};
    for (std::size_t at = from; at < chart_.size() && covers_.all.size() <= max_covers; ++at) {
      if (!gaps[at]) continue;
      if (at == end_) return covers_.all.emplace_back(cover_).push_back({nullptr, gaps[at]->joints});
      for (const Item& item : chart_[at]) {
        if (!finishes_[item.end]) continue;
        if (auto joints = as_joints(item)) {
          Joints before = gaps[at]->joints;
          // A preposition is of what comes next, unless it was left stranded: "which port is it in, and ...".
          for (const Joint joint : {Joint::preposition, Joint::of, Joint::from, Joint::to, Joint::agent}) {
            if (joints->has(Joint::opener, Joint::list, Joint::which, Joint::conjunction, Joint::comma, Joint::end,
                            Joint::chart) &&
                joint != Joint::agent)
              before.remove(joint);
          }
          joints->add(before);
          std::optional<Gap>& next = gaps[item.end];
          if (!next || next->phrases > gaps[at]->phrases + 1) next = {{}, gaps[at]->phrases + 1};
          if (next->phrases == gaps[at]->phrases + 1) next->joints.add(*joints);
        } else if (is_clause(item)) {
          cover_.push_back({&item, gaps[at]->joints});
          extend(item.end);
          cover_.pop_back();
        }
      }
    }
  }

  const Chart& chart_;
  std::size_t end_;
  std::vector<bool> finishes_;
  Cover cover_;
  Covers covers_;
};

}  // namespace

std::optional<Covers> find_covers(const Chart& chart) { return CoverFinder(chart).find(); }

}  // namespace crossfoot::language
