#include "catalog/metric.h"

namespace crossfoot::catalog {

std::vector<const Formula::Fold*> folds_of(const Formula& formula) {
  std::vector<const Formula::Fold*> folds;
  if (const auto* fold = std::get_if<Formula::Fold>(&formula.node)) folds.push_back(fold);
  if (const auto* operation = std::get_if<Formula::Operation>(&formula.node)) {
    for (const Formula& operand : operation->operands) folds.append_range(folds_of(operand));
  }
  return folds;
}

}  // namespace crossfoot::catalog
