// How a reading spells the names of a model and the operators of a plan.
#pragma once

#include <string>
#include <string_view>

#include "catalog/model.h"
#include "plan/plan.h"

namespace crossfoot::language {

// Each leaves less to be inferred than the one before; the last gives every field by its id.
enum class Style { natural, qualified, exact };

struct Spelling {
  const catalog::Model& model;
  Style style;

  [[nodiscard]] std::string name(const catalog::Field& field, bool many = false) const;
  [[nodiscard]] std::string name(const plan::FieldRef& ref, bool many = false) const;
  [[nodiscard]] std::string things(const std::string& entity, bool many = true) const;
  [[nodiscard]] std::string metric(const catalog::Metric& metric) const;
};

std::string_view comparator_words(plan::Comparator comparator);
std::string_view window_words(plan::WindowKind kind);

}  // namespace crossfoot::language
