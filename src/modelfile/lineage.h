// What a derived field takes over from the fields that it is made of.
#pragma once

#include "catalog/model.h"
#include "modelfile/document.h"

namespace crossfoot::modelfile {

// The fields that it reads, without the joins on the way, whose values do not show in it.
Strings sources_of(const catalog::Expression& expression);

// Gives it the expression, a type, a role and a unit to suit, and all that restricts the fields that it reads.
void derive(catalog::Field& field, const catalog::Expression& expression, const catalog::Model& model);

// After `derive`. Refuses an expression that would add up amounts in different currencies.
Checked<> inherit_currency(catalog::Field& field, const catalog::Model& model, const Node& at);

// Between fields and metrics.
void copy_unit(const auto& from, auto& to) {
  to.unit = from.unit;
  to.currency_sign = from.currency_sign;
  to.unit_name = from.unit_name;
}

// Whether its result is in the unit of what it is given.
bool keeps_unit(catalog::Function function);

}  // namespace crossfoot::modelfile
