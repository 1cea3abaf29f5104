#include "language/spelling.h"

#include <algorithm>
#include <array>

namespace crossfoot::language {

using catalog::Field;

std::string Spelling::name(const Field& field, bool many) const {
  if (style == Style::exact) return "[" + field.id + "]";
  const std::string& owner = model.entity(field.entity).name;
  const bool is_generic = model.entities.size() > 1 && (field.name == "id" || field.name == "name");
  const auto is_namesake = [&](const Field& other) {
    return other.name == field.name && &other != &field && (!other.hidden || other.is_row_number());
  };
  const bool qualifies = is_generic || (style == Style::qualified && std::ranges::any_of(model.fields, is_namesake));
  return (!qualifies ? "" : owner + (is_generic ? " " : "'s ")) +
         (many && is_lower(field.name.back()) && !field.name.ends_with("ed") ? plural(field.name) : field.name);
}

std::string Spelling::name(const plan::FieldRef& ref, bool many) const {
  if (ref.id == plan::event_time_id) return "event time";
  if (!ref.via.empty() && style == Style::natural && !model.join(ref.via).role.empty())
    return model.join(ref.via).role + " " + name(model.field(ref.id), many);
  return name(model.field(ref.id), many) + (ref.via.empty() ? "" : " via " + name(model.field(ref.via)));
}

std::string Spelling::things(const std::string& entity, bool many) const {
  const std::string& one = model.entity(entity).name;
  if (style == Style::qualified && model.entities.size() == 1) return "rows";
  if (style == Style::qualified && many && !model.metrics.empty()) return one + " rows";
  return style == Style::exact ? "[" + entity + "]" : many ? plural(one) : one;
}

std::string Spelling::metric(const catalog::Metric& metric) const {
  return style == Style::exact       ? fmt("[metric:{}]", metric.id)
         : style == Style::qualified ? fmt("the {} metric", metric.name)
                                     : metric.name;
}

std::string_view comparator_words(plan::Comparator comparator) {
  constexpr auto words = std::to_array<std::string_view>({"under", "at most", "exactly", "at least", "over"});
  return words.at(static_cast<std::size_t>(comparator));
}

std::string_view window_words(plan::WindowKind kind) {
  constexpr auto words =
      std::to_array<std::string_view>({"share of", "rank by", "running total of", "moving average of", "growth in"});
  return words.at(static_cast<std::size_t>(kind));
}

}  // namespace crossfoot::language
