// The sections of a file that has passed `check_keys`, each laid over the model.
#pragma once

#include <string>

#include "modelfile/names.h"

namespace crossfoot::modelfile {

// In this order.
void apply_entities(Builder& builder, const Node& entities);
void apply_metrics(Builder& builder, const Node& metrics);
// That it names a metric which questions may use.
Checked<> check_metric_named(const Node& name, const Node& metrics);
void apply_headlines(Builder& builder, const Node& headlines, const Node& metrics);
void apply_policy(Builder& builder, const Node& policy, const Node& metrics);

// Gives each of an entity's fields an id and a definition, without running any.
void declare_fields(Builder& builder, const std::string& entity, const Node& fields);

// Those of a metric with that key. They take in its `time`; a retention its `filter` too.
Checked<catalog::Formula> conversion_formula(Builder& builder, const Node& metric);
Checked<catalog::Formula> retention_formula(Builder& builder, const Node& metric);

// The format keys, onto a field or a metric.
Checked<> apply_format(const Node& node, auto& target) {
  if (const Node& unit = node["unit"]) {
    const bool is_money = unit.text == "currency";
    if (node["currency"] && !is_money)
      return refuse(unit, fmt("An amount with a currency cannot be in {}.", cited(unit.text)),
                    "Leave out one of the two.");
    target.unit = is_money                 ? catalog::Unit::currency
                  : unit.text == "percent" ? catalog::Unit::percent
                                           : catalog::Unit::none;
    target.unit_name = target.unit == catalog::Unit::none ? unit.text : "";
    if (!is_money) target.currency_sign.clear();
  }
  if (const Node& currency = node["currency"]) {
    target.unit = catalog::Unit::currency;
    target.currency_sign = currency.text;
    target.unit_name.clear();
  }
  if (node["decimals"]) target.decimals = std::stoi(node["decimals"].text);
  return {};
}

// As names are held: in lower case, with single spaces.
inline std::string spoken_form(std::string_view text) {
  Strings words;
  const std::string plain = printable(lowercase(text));
  for (const std::string_view word : split(plain, ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  return join(words, " ");
}

inline Strings spoken_forms(const Node& list) {
  Strings all = list.texts();
  for (std::string& text : all) text = spoken_form(text);
  return all;
}

}  // namespace crossfoot::modelfile
