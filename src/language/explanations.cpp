#include "language/explanations.h"

#include <algorithm>
#include <ranges>

#include "catalog/personal_text.h"
#include "catalog/routes.h"
#include "language/remarks.h"
#include "plan/columns.h"

namespace crossfoot::language {
namespace {

using catalog::Field;
using catalog::Role;

constexpr std::size_t most_named = 12;

std::string some_of(Strings names, std::size_t most = most_named) {
  if (names.size() > most + 1) {
    const std::string more = fmt("{} more", with_thousands(std::to_string(names.size() - most)));
    names.resize(most);
    names.push_back(more);
  }
  return listed(names);
}

class Explainer {
 public:
  explicit Explainer(const Context& context) : context_(context), model_(context.model) {}

  [[nodiscard]] std::string help() const {
    Strings measures = metric_names();
    if (measures.empty()) measures = field_names([](const Field& field) { return field.is_measure(); });
    const Strings groups =
        field_names([](const Field& field) { return field.role == Role::dimension || field.role == Role::flag; });
    Strings lines{
        "Ask for totals, averages, counts, lists, rankings, shares, growth and comparisons, or for a yes or no."};
    if (!measures.empty()) lines.push_back(fmt("You can measure {}.", some_of(measures)));
    if (!groups.empty()) lines.push_back(fmt("You can split or filter by {}.", some_of(groups)));
    lines.emplace_back(
        "In a chat, \"by month instead\" edits the last question, and \"X means Y\" teaches a word. \"What does X "
        "mean?\" explains one. \"Save it\" keeps an answer among \"my reports\", and \"good answer\" or "
        "\"that's wrong\" rates it.");
    return join(lines, "\n");
  }

  [[nodiscard]] std::string description() const {
    Strings lines;
    for (const catalog::Entity& entity : model_.entities) {
      if (!entity.barred) lines.push_back(table(entity));
    }
    if (!metric_names().empty()) lines.push_back(fmt("Metrics: {}.", listed(metric_names())));
    return join(lines, "\n");
  }

  // Empty for what the caller's role may not use.
  [[nodiscard]] std::string meaning(const Item& item) const {
    const Leaf& leaf = item.leaves.front();
    if (leaf.metric != nullptr) return leaf.metric->barred ? "" : metric(*leaf.metric);
    if (leaf.entity != nullptr && std::get<Subject>(item.phrase).key == nullptr)
      return leaf.entity->barred ? "" : table(*leaf.entity);
    const Field& field = leaf.field != nullptr ? *leaf.field : *std::get<Subject>(item.phrase).key;
    if (field.barred) return "";
    const auto* values = std::get_if<Values>(&item.phrase);
    return values == nullptr ? column(field)
                             : fmt("{} is a value of {}, in {}.", to_text(values->values.front()), field.name,
                                   plural(model_.entity(field.entity).name));
  }

 private:
  [[nodiscard]] Strings metric_names() const {
    return {std::from_range, model_.metrics | std::views::filter(std::not_fn(&catalog::Metric::barred)) |
                                 std::views::transform(&catalog::Metric::name)};
  }

  [[nodiscard]] Strings field_names(const std::function<bool(const Field&)>& fits) const {
    Strings names;
    for (const Field& field : model_.fields) {
      if (!field.hidden && !context_.policy.denies(field) && !model_.entity(field.entity).barred && fits(field) &&
          !std::ranges::contains(names, field.name))
        names.push_back(field.name);
    }
    return names;
  }

  [[nodiscard]] bool may_show_values(const Field& field) const { return context_.shows_values(field) && !field.open; }

  [[nodiscard]] static std::string range_of(const Field& field) {
    const auto spoken = [](const Value& value) { return as_date(value) ? as_date(value)->spoken() : to_text(value); };
    return fmt("from {} to {}", spoken(field.min), spoken(field.max));
  }

  [[nodiscard]] std::string table(const catalog::Entity& entity) const {
    const Field* time = model_.find_field(entity.event_time);
    const bool is_dated = time != nullptr && may_show_values(*time) && !is_null(time->min);
    return fmt("{}: {}{}. {}{}Columns: {}.", capitalised(plural(entity.name)), counted(entity.rows, "row"),
               is_dated ? ", " + range_of(*time) : "", entity.description, entity.description.empty() ? "" : " ",
               some_of(field_names([&](const Field& field) { return field.entity == entity.id; }), 2 * most_named));
  }

  [[nodiscard]] std::string formula(const catalog::Formula& whole) const {
    return match(
        whole.node, [](const Decimal& number) { return number.to_string(); },
        [&](const catalog::Formula::Fold& fold) {
          const Field* field = model_.find_field(fold.field);
          const std::string of = field == nullptr                 ? plural(model_.entity(fold.entity).name)
                                 : field->hidden || field->barred ? "a derived amount"
                                                                  : field->name;
          return fmt("{} {}{}", plan::function_words({.function = fold.function, .percentile = fold.percentile}), of,
                     fold.filters.empty() && fold.moves.empty() && !fold.snapshot ? "" : " (of some rows)");
        },
        [&](const catalog::Formula::Operation& both) {
          return fmt("({} {} {})", formula(both.operands[0]), plan::operator_words(both.op), formula(both.operands[1]));
        });
  }

  [[nodiscard]] std::string metric(const catalog::Metric& one) const {
    return fmt("{} is a metric. {}{}", capitalised(one.name),
               one.description.empty() ? fmt("It is {}.", formula(one.formula)) : one.description,
               one.synonyms.empty() ? "" : fmt(" It is also called {}.", listed(one.synonyms)));
  }

  [[nodiscard]] std::string column(const Field& field) const {
    Strings sentences{fmt("{} is a column of {}.", capitalised(field.name), plural(model_.entity(field.entity).name))};
    if (!field.description.empty()) sentences.push_back(field.description);
    if (context_.policy.denies(field)) sentences.emplace_back("It is personal data.");
    if (field.is_measure())
      sentences.emplace_back(field.role_is_guess            ? "Say whether you want its total or its average."
                             : field.role == Role::additive ? "Unless you say otherwise, it is summed."
                                                            : "Unless you say otherwise, it is averaged.");
    if (may_show_values(field) && !is_null(field.min)) sentences.push_back(fmt("It runs {}.", range_of(field)));
    if (may_show_values(field) && !field.labels.empty() && field.role != Role::free_text)
      sentences.push_back(fmt("Its values are {}.", some_of(field.labels, 8)));
    return join(sentences, " ");
  }

  const Context& context_;
  const catalog::Model& model_;
};

Strings definitions(const std::string& word, const Parser& parser, const Memory& memory) {
  if (const auto taught = memory.words.find(plain_key(word)); taught != memory.words.end())
    return {fmt("You said that \"{}\" means {}.", taught->first, taught->second)};
  auto items = parser.lexicon().meanings(word);
  if (items.empty() && fold(word).starts_with("the ")) items = parser.lexicon().meanings(word.substr(4));
  std::ranges::stable_partition(items, [](const Item& item) { return item.leaves[0].metric != nullptr; });
  Strings lines;
  for (const Item& item : items) {
    const std::string line = Explainer(parser.context()).meaning(item);
    if (!line.empty() && !std::ranges::contains(lines, line) && lines.size() < 4) lines.push_back(line);
  }
  return lines;
}

}  // namespace

std::optional<Explanation> explanation(std::string_view question, const Parser& parser, const Memory& memory) {
  const Explainer explainer(parser.context());
  std::string text;
  if (match_remark(question, "help")) {
    text = explainer.help();
  } else if (match_remark(question, "describe")) {
    text = explainer.description();
  } else if (const auto parts = match_remark(question, "define")) {
    text = join(definitions(parts->front(), parser, memory), "\n");
  }
  if (text.empty()) return std::nullopt;
  return Explanation{parser.context().policy.show_personal ? text : catalog::masked(text)};
}

}  // namespace crossfoot::language
