// The smallest pieces of a reading: fixed words, names, literals and periods.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/enums.h"
#include "language/rule.h"
#include "language/spelling.h"

namespace crossfoot::language {

// Each reader moves on if it finds its thing, and otherwise stays.
class NotationScanner {
 public:
  NotationScanner(std::string_view text, const Context& context, Style style)
      : rest(text), context_(context), spelling_{context.model, style} {}

  // Never part of a word.
  bool take(std::string_view words);
  // The longest of the enumerators' spellings.
  template <class Enum>
  std::optional<Enum> take_one(const auto& spell) {
    std::optional<Enum> found;
    for (std::size_t at = 0; at < enum_names(Enum{}).size(); ++at) {
      const auto one = static_cast<Enum>(at);
      if (starts_with(spell(one)) && (!found || spell(one).size() > spell(*found).size())) found = one;
    }
    if (found) take(spell(*found));
    return found;
  }
  // Where two have one name, that of the entity given, else none.
  std::optional<plan::FieldRef> field(std::string_view entity);
  std::optional<std::string> things();
  const catalog::Metric* metric();
  std::optional<Decimal> number();
  // A number, or a percentage as a fraction.
  std::optional<Decimal> figure();
  std::optional<std::int64_t> count();
  std::optional<std::string> quoted();
  // A text must be one that the data has.
  std::optional<Value> literal(const plan::FieldRef& ref);
  std::optional<plan::InPeriod> period(const plan::FieldRef& ref);

  std::string_view rest;

 private:
  [[nodiscard]] bool starts_with(std::string_view words) const;
  std::optional<Period::Stretch> stretch();

  const Context& context_;
  Spelling spelling_;
};

}  // namespace crossfoot::language
