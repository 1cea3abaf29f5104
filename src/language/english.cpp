#include "language/english.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "language/drop_together.h"

namespace crossfoot::language {
namespace {

struct Dictionary {
  std::vector<std::string_view> classes;
  std::unordered_map<std::string_view, int> class_numbers;
  // The start of a phrase has an entry too, which may be empty.
  std::unordered_map<std::string, std::vector<Word>> words;
  std::size_t longest = 0;
};

const Dictionary& dictionary() {
  static const Dictionary built = [] {
    Dictionary all;
    for (const auto& [list, phrases] : english().all()) {
      const std::size_t dot = std::min(list.find('.'), list.size());
      const std::string_view name = std::string_view(list).substr(0, dot);
      if (name.ends_with("_noun") || name.ends_with("_word")) continue;
      if (all.class_numbers.emplace(name, all.classes.size()).second) all.classes.push_back(name);
      const Word word{all.class_numbers.at(name), std::string_view(list).substr(std::min(dot + 1, list.size()))};
      for (const std::string& phrase : phrases) {
        const auto tokens = tokenise_phrase(phrase);
        const std::string key = spaced_key(tokens);
        all.words[key].push_back(word);
        for (std::size_t at = key.find(' '); at != std::string::npos; at = key.find(' ', at + 1))
          all.words.try_emplace(key.substr(0, at));
        all.longest = std::max(all.longest, tokens.size());
      }
    }
    return all;
  }();
  return built;
}

bool is_joining_hyphen(Tokens tokens, std::size_t at) {
  return at > 0 && at + 1 < tokens.size() && (tokens[at].text == "-" || tokens[at].text == "_") && tokens[at].glued &&
         tokens[at + 1].glued;
}

}  // namespace

const WordLists& english() {
  static const WordLists lists(
#include "english.words.inc"
  );
  return lists;
}

int word_class(std::string_view name) { return dictionary().class_numbers.at(name); }

bool is_any_word(const Item& item, std::initializer_list<std::string_view> classes) {
  const auto* word = std::get_if<Word>(&item.phrase);
  return word != nullptr && std::ranges::contains(classes, dictionary().classes[word->word_class]);
}

int word_class_count() { return static_cast<int>(dictionary().classes.size()); }

std::string spaced_key(Tokens tokens) {
  std::string key;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (is_joining_hyphen(tokens, at)) continue;
    if (at > 0) key += ' ';
    key += tokens[at].text;
  }
  return key;
}

void add_function_words(Tokens tokens, std::vector<Item>& items) {
  const Dictionary& known = dictionary();
  const std::size_t first = items.size();
  for (std::size_t begin = 0; begin < tokens.size(); ++begin) {
    for (std::size_t end = begin + 1;
         end <= std::min(tokens.size(), begin + known.longest) && tokens[end - 1].kind < Token::Kind::quoted; ++end) {
      const auto found = known.words.find(spaced_key(tokens.subspan(begin, end - begin)));
      // A hyphen at the end of the stretch is left out of a longer one.
      if (found == known.words.end() && tokens[end - 1].kind != Token::Kind::symbol) break;
      if (found == known.words.end()) continue;
      for (const Word& word : found->second)
        items.push_back({begin, end, word, {{begin, end, Leaf::Kind::function_word}}});
    }
  }
  // The "each" of "for each" would only say it all again.
  const auto all = std::span(items).subspan(first);
  static const auto repeating =
      std::to_array({word_class("by"), word_class("direction"), word_class("alphabetical"), word_class("how_many")});
  drop_together(items, [&](const Item& item) {
    return std::ranges::any_of(repeating, [&](int one) { return is_word(item, one); }) &&
           std::ranges::any_of(all, [&](const Item& longer) {
             return longer.end == item.end && longer.begin < item.begin && longer.phrase == item.phrase;
           });
  });
}

bool is_grammar(Tokens tokens) {
  static const auto telling = [] {
    std::vector<int> classes;
    for (const std::string_view name : english()["telling_word"]) classes.push_back(word_class(name));
    return classes;
  }();
  const auto found = dictionary().words.find(spaced_key(tokens));
  return found != dictionary().words.end() && std::ranges::any_of(found->second, [](const Word& word) {
           return !std::ranges::contains(telling, word.word_class);
         });
}

std::vector<std::string_view> function_words() {
  std::vector<std::string_view> words;
  for (const std::string& phrase : dictionary().words | std::views::keys) words.append_range(split(phrase, ' '));
  return words;
}

}  // namespace crossfoot::language
