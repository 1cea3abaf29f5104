// A model while its file is being applied: what is known so far, and what has gone wrong.
// Adding a field moves the others, so hold ids rather than references across anything that may add one.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "modelfile/model_file.h"
#include "modelfile/operations.h"
#include "modelfile/syntax.h"

namespace crossfoot::modelfile {

using catalog::Field;

class Builder {
 public:
  Builder(catalog::Model inferred, const sql::Parser& parser);

  catalog::Model model;
  std::vector<Mistake> mistakes;
  std::vector<Expectation> expectations;
  // By field id: how to finish a declared field, the stored column that it replaces, and every value that it can have.
  std::map<std::string, std::function<Checked<>()>> definitions;
  std::map<std::string, std::string> stored_as;
  std::map<std::string, Strings> values;
  std::set<std::string> unnameable;  // the ids that are made up here
  // What a reported mistake has left undefined, so that its absence is not reported again.
  std::set<std::string> lost_columns;
  bool lost_join = false;
  bool lost_time = false;

  template <class T>
  bool note(const Checked<T>& checked) {
    if (!checked && !checked.error().message.empty() && !is_full()) mistakes.push_back(checked.error());
    return checked.has_value();
  }
  // There are errors, and so many mistakes that no more are looked for.
  [[nodiscard]] bool is_full() const { return mistakes.size() >= max_mistakes && has_errors(mistakes); }
  void warn(const Node& at, std::string message, std::string hint);
  void expect(Expectation::Kind kind, Strings fields, const Node& at);

  Checked<const Syntax*> syntax_of(const Node& text);
  // Runs `define` the first time that `id` is asked for, and notes its mistake. `at` is blamed for a cycle.
  Checked<> once(const std::string& id, const Node& at, const std::function<Checked<>()>& define);
  // Runs `step` one level down in an expression. The levels add up across the definitions that are under way.
  auto nested(const Node& at, const auto& step) -> decltype(step()) {
    constexpr int max_depth = 150;
    if (depth_ == max_depth) return refuse(at, "The expression is nested too deeply, with those that use it.");
    ++depth_;
    auto result = step();
    --depth_;
    return result;
  }
  // Finishes the field, if it is declared.
  Checked<> settle(const std::string& id, const Node& at);

  Field& field(const std::string& id) { return model.fields[model.field_positions.at(id)]; }
  catalog::Entity& entity(const std::string& id);
  void add(Field field);
  // A name that no id or column of the entity has, which is then taken.
  std::string unused_name(const std::string& entity, const std::string& wanted);
  // One that the file cannot name. A field of the same meaning is used again.
  Checked<std::string> hidden_field(const std::string& entity, const Expression& expression, const std::string& name,
                                    const Node& at);
  [[nodiscard]] const Field* nameable_field(const std::string& id) const;
  // Refuses one that is too large with the derived fields that it reads written out. With `id`, its size is remembered.
  Checked<> check_size(const Expression& expression, const Node& at, const std::string& id = {});

 private:
  struct Size {
    std::size_t nodes = 1;
    std::size_t height = 1;
  };
  [[nodiscard]] Size size_of(const Expression& expression) const;

  const sql::Parser& parser_;
  std::map<std::string, Syntax> parsed_;
  std::map<std::string, bool> succeeded_;
  Strings under_way_;
  int depth_ = 0;
  std::set<std::string> taken_names_;
  std::map<std::string, std::string> hidden_by_meaning_;
  std::map<std::string, Size> sizes_;
};

}  // namespace crossfoot::modelfile
