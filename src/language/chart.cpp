#include "language/chart.h"

#include <algorithm>
#include <bitset>
#include <cassert>

#include "core/text.h"
#include "language/english.h"
#include "language/long_lists.h"

namespace crossfoot::language {
namespace {

constexpr std::size_t max_items = 12000;
constexpr std::size_t max_symbols = 256;

// Phrase types and word classes in one numbering.
std::size_t symbol_of(const Phrase& phrase) {
  const auto* word = std::get_if<Word>(&phrase);
  return word == nullptr ? phrase.index() : phrase_names.size() + word->word_class;
}

std::size_t symbol_named(std::string_view name) {
  return is_upper(name.front()) ? std::ranges::find(phrase_names, name) - phrase_names.begin()
                                : phrase_names.size() + word_class(name);
}

struct Pattern {
  struct Slot {
    std::size_t symbol;
    bool optional;
  };
  const Rule* rule;
  std::vector<Slot> slots;
  std::size_t first = 0;  // the slots before it are absent
};

// By the symbol that can come first.
const std::vector<std::vector<Pattern>>& patterns() {
  static const auto indexed = [] {
    std::vector<std::vector<Pattern>> all(phrase_names.size() + word_class_count());
    assert(all.size() <= max_symbols);
    for (const auto rules :
         {joint_rules(), noun_rules(), period_rules(), predicate_rules(), logic_rules(), measure_rules(), group_rules(),
          ranking_rules(), threshold_rules(), order_rules(), comparison_rules()}) {
      for (const Rule& rule : rules) {
        Pattern pattern{&rule};
        for (const std::string_view name : split(rule.pattern, ' '))
          pattern.slots.push_back({symbol_named(name.substr(0, name.find('?'))), name.ends_with('?')});
        do {
          all[pattern.slots[pattern.first].symbol].push_back(pattern);
        } while (pattern.slots[pattern.first++].optional);
      }
    }
    return all;
  }();
  return indexed;
}

// Goes right to left, so that all that a pattern needs after its first item is already there.
class ChartBuilder {
 public:
  ChartBuilder(Chart& chart, const Context& context) : chart_(chart), context_(context), ahead_(chart.size()) {}

  bool build() {
    for (std::size_t begin = chart_.size(); begin-- > 0;) {
      for (std::size_t i = 0; i < chart_[begin].size(); ++i) {
        const Item& first = chart_[begin][i];
        for (const Pattern& pattern : patterns()[symbol_of(first.phrase)]) {
          matched_.assign(pattern.slots.size(), nullptr);
          matched_[pattern.first] = &first;
          extend(pattern, pattern.first + 1, first.end);
        }
        if (items_ > max_items) return false;
      }
      for (const Item& item : chart_[begin]) {
        ahead_[begin].set(symbol_of(item.phrase));
        if (is_passed_over(item)) ahead_[begin] |= ahead_[item.end];
      }
    }
    return true;
  }

 private:
  static bool is_passed_over(const Item& item) {
    static const int article = word_class("article");
    static const int padding = word_class("padding");
    return is_word(item, article) || is_word(item, padding);
  }

  void extend(const Pattern& pattern, std::size_t slot, std::size_t at) {
    if (items_ > max_items) return;
    if (slot == pattern.slots.size()) return produce(pattern, at);
    if (pattern.slots[slot].optional) extend(pattern, slot + 1, at);
    fill(pattern, slot, at);
  }

  void fill(const Pattern& pattern, std::size_t slot, std::size_t at) {
    if (!ahead_[at][pattern.slots[slot].symbol]) return;
    for (const Item& item : chart_[at]) {
      if (is_passed_over(item)) fill(pattern, slot, item.end);
      if (symbol_of(item.phrase) != pattern.slots[slot].symbol) continue;
      matched_[slot] = &item;
      extend(pattern, slot + 1, item.end);
      matched_[slot] = nullptr;
    }
  }

  void produce(const Pattern& pattern, std::size_t end) {
    for (Phrase& phrase : pattern.rule->produce({matched_, context_})) {
      Item item{matched_[pattern.first]->begin, end, std::move(phrase)};
      for (const Item* part : matched_) {
        if (part != nullptr) item.leaves.append_range(part->leaves);
      }
      ++items_;
      if (!std::ranges::contains(chart_[item.begin], item)) chart_[item.begin].push_back(std::move(item));
    }
  }

  Chart& chart_;
  const Context& context_;
  std::vector<std::bitset<max_symbols>> ahead_;  // at each token, the symbols that a slot could find there
  std::vector<const Item*> matched_;
  std::size_t items_ = 0;
};

}  // namespace

std::optional<Chart> build_chart(std::vector<Item> leaves, std::size_t tokens, const Context& context) {
  join_long_lists(leaves);
  Chart chart(tokens + 1);
  for (Item& leaf : leaves) chart[leaf.begin].push_back(std::move(leaf));
  return ChartBuilder(chart, context).build() ? std::optional(std::move(chart)) : std::nullopt;
}

}  // namespace crossfoot::language
