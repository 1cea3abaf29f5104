// One part of a proposal while it is being bound: the words that it quotes, and the choices that it has made so far.
// An error's subject is the one key that a repair may change; with none, the whole part may.
#pragma once

#include "planner/binding.h"
#include "planner/grounding.h"

namespace crossfoot::planner {

inline std::unexpected<Error> refuse(std::string key, std::string message) {
  return fail(ErrorCode::bad_proposal, std::move(message), std::move(key));
}

struct Part {
  const Brief& brief;
  const Json& keys;
  std::span<const plan::Mention> quote;
  std::vector<Choice> choices;

  [[nodiscard]] std::string text(const char* key) const { return keys[key]; }
  [[nodiscard]] bool says(const plan::Sense& sense) const;
  // The part's id, as one that the caller may name. A table is null if it is none.
  [[nodiscard]] Result<const catalog::Field*> column() const;
  [[nodiscard]] const catalog::Entity* table() const;

  // A word may ask for it, and none need.
  void allow(plan::Sense::Kind kind, const std::string& name);
  // A word must ask for it.
  void require(plan::Sense::Kind kind, const std::string& name);
  // An unknown word may be taken for it. The rules would read `restated` so.
  void guess(plan::Sense sense, std::string meaning, std::string restated);
  void name(const catalog::Field& field) {
    guess({plan::Sense::Kind::column, field.id}, field.name, fmt("[{}]", field.id));
  }
  void name(const catalog::Entity& table) {
    guess({plan::Sense::Kind::table, table.id}, plural(table.name), fmt("[{}]", table.id));
  }
  Result<Value> number(const std::string& written, catalog::Unit unit);
};

Result<plan::Condition> bind_filter(Part& part);

}  // namespace crossfoot::planner
