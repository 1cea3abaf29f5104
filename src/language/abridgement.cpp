#include "language/abridgement.h"

#include <utility>

#include "language/draft.h"

namespace crossfoot::language {

using plan::Operator;

std::vector<plan::Measure> Abridgement::measures() const {
  const plan::Measure left = filtered(core, subject);
  const plan::Measure right = back
                                  ? plan::Measure{plan::Shifted{core, back->count, back->unit.grain, back->unit.fiscal}}
                                  : filtered(core, base);
  const plan::Measure both{plan::Arithmetic{op, left, right}};
  if (op == Operator::ratio) return {both, left, right};
  return {starts_with_base ? right : left, starts_with_base ? left : right, both};
}

std::optional<Abridgement> abridged(const std::vector<plan::Measure>& measures) {
  if (measures.size() != 3) return std::nullopt;
  const auto* both = std::get_if<plan::Arithmetic>(&measures.back().node);
  if (both == nullptr) both = std::get_if<plan::Arithmetic>(&measures.front().node);
  if (both == nullptr || abridgement_words(both->op).empty()) return std::nullopt;
  Abridgement brief{.op = both->op, .core = *both->left, .starts_with_base = measures.front() == *both->right};
  plan::Measure right = *both->right;
  if (own_filter(brief.core) == nullptr) return std::nullopt;
  brief.subject = std::exchange(*own_filter(brief.core), {});
  if (own_filter(right) != nullptr) brief.base = *own_filter(right);
  if (const auto* shifted = std::get_if<plan::Shifted>(&right.node))
    brief.back = {static_cast<int>(shifted->periods), {shifted->grain, shifted->fiscal}};
  const bool is_share = brief.op == Operator::ratio;
  const bool fits = brief.back ? !is_share && plan::is_always(brief.subject)
                               : !plan::is_always(brief.subject) && plan::is_always(brief.base) == is_share;
  return fits && brief.measures() == measures ? std::optional(std::move(brief)) : std::nullopt;
}

std::string_view abridgement_words(Operator op) {
  return op == Operator::ratio        ? "percentage of "
         : op == Operator::change     ? "percentage change in "
         : op == Operator::difference ? "difference in "
                                      : "";
}

}  // namespace crossfoot::language
