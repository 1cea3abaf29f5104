#include <algorithm>
#include <map>
#include <ranges>

#include "catalog/routes.h"
#include "modelfile/keys.h"
#include "modelfile/lineage.h"
#include "modelfile/rows.h"
#include "modelfile/sections.h"

namespace crossfoot::modelfile {
namespace {

using catalog::Formula;
using catalog::Metric;
using catalog::Move;
using catalog::Operator;
using Fold = Formula::Fold;

constexpr std::size_t max_aggregates = 32;
constexpr std::size_t max_terms = 256;

const std::map<std::string, Operator> operators = {{"+", Operator::sum},
                                                   {"-", Operator::difference},
                                                   {"*", Operator::product},
                                                   {"/", Operator::ratio},
                                                   {"coalesce", Operator::fallback}};

std::vector<Fold*> folds_in(Formula& formula) {
  std::vector<Fold*> folds;
  if (auto* fold = std::get_if<Fold>(&formula.node)) folds.push_back(fold);
  if (auto* operation = std::get_if<Formula::Operation>(&formula.node)) {
    for (Formula& operand : operation->operands) folds.append_range(folds_in(operand));
  }
  return folds;
}

std::size_t terms_in(const Formula& formula) {
  const auto* operation = std::get_if<Formula::Operation>(&formula.node);
  return operation == nullptr ? 1 : terms_in(operation->operands[0]) + terms_in(operation->operands[1]);
}

// Absent stands for everything.
template <class Items>
void intersect(std::optional<Items>& allowed, const std::optional<Items>& other) {
  if (allowed && other) std::erase_if(*allowed, [&](const auto& item) { return !std::ranges::contains(*other, item); });
  if (!allowed) allowed = other;
}

// Division by zero is null anyway, and division is in floating point.
bool is_needless_guard(const Syntax& syntax, bool is_divisor) {
  const std::vector<Syntax>& inside = syntax.arguments;
  if (syntax.function == "cast real") return true;
  return is_divisor && syntax.function == "nullif" && inside.size() == 2 && whole_in(&inside[1].value, 0, 0);
}

class Metrics {
 public:
  Metrics(Builder& model_builder, const Node& metrics) : builder(model_builder) {
    for (const Node& node : metrics.children) nodes.emplace(node.key, &node);
  }

  // Defines it, if that is not yet done.
  Checked<const Metric*> named(const std::string& id, const Node& at);

  Builder& builder;
  std::map<std::string, const Node*> nodes;
  std::map<std::string, Metric> defined;
};

class MetricDefinition {
 public:
  MetricDefinition(Metrics& metrics, const Node& node) : metrics_(metrics), builder_(metrics.builder), node_(node) {}

  Checked<Metric> define() && {
    TRY(check_id(node_));
    metric_.id = node_.key;
    metric_.name = spoken_form(node_["name"] ? node_["name"].text : replaced(node_.key, "_", " "));
    metric_.description = trim(node_["description"].text);
    metric_.synonyms = spoken_forms(node_["synonyms"]);
    metric_.formula = TRY(node_["conversion"]  ? conversion_formula(builder_, node_)
                          : node_["retention"] ? retention_formula(builder_, node_)
                                               : expression_formula());
    if (!node_["expression"] && node_["conversion"]["result"].text != "number") metric_.unit = catalog::Unit::percent;
    for (Fold* fold : folds_in(metric_.formula)) {
      if (!node_["retention"]) TRY(add_filter(*fold, node_["filter"]));
      if (node_["snapshot"]) TRY(take_snapshot(*fold, node_["snapshot"]));
      if (node_["cumulative"]) TRY(accumulate(*fold, node_["cumulative"]));
    }
    TRY(apply_format(node_, metric_));
    TRY(restrict());
    return std::move(metric_);
  }

 private:
  [[nodiscard]] const Node& text() const { return node_["expression"]; }

  Checked<Formula> expression_formula() {
    const Syntax& syntax = *TRY(builder_.syntax_of(text()));
    for (const Node* input : node_["inputs"].entries()) inputs_.emplace(fold(input->key), input);
    TRY(gather_tables(syntax));
    Formula formula = TRY(combine(syntax));
    if (folds_in(formula).empty())
      return refuse(text(), "A metric needs an aggregate.", "Use sum, count or the like, or another metric.");
    for (const Node* input : std::views::values(inputs_)) {
      if (!used_inputs_.contains(input)) builder_.warn(*input, fmt("The input {} is not used.", cited(input->key)), "");
    }
    const Fold* only = std::get_if<Fold>(&formula.node);
    if (syntax.kind == Syntax::Kind::name) {
      copy_unit(*last_used_, metric_);
      metric_.decimals = last_used_->decimals;
    } else if (only != nullptr && keeps_unit(only->function)) {
      copy_unit(builder_.field(only->field), metric_);
      metric_.decimals = builder_.field(only->field).decimals;
    }
    return formula;
  }

  Checked<> gather_tables(const Syntax& syntax) {
    if (is_aggregate(syntax)) {
      if (std::string table = TRY(table_of_aggregate(builder_, text(), syntax)); !table.empty()) tables_.insert(table);
      return {};
    }
    for (const Syntax& argument : syntax.arguments) TRY(gather_tables(argument));
    return {};
  }

  Checked<Formula> combine(const Syntax& syntax, bool is_divisor = false) {
    if (is_needless_guard(syntax, is_divisor))
      return builder_.nested(text(), [&] { return combine(syntax.arguments.front(), is_divisor); });
    if (const auto* number = std::get_if<Decimal>(&syntax.value)) return Formula{*number};
    if (syntax.kind == Syntax::Kind::name) return other_metric(syntax.path);
    return is_aggregate(syntax) ? aggregate(syntax) : builder_.nested(text(), [&] { return arithmetic(syntax); });
  }

  Checked<Formula> arithmetic(const Syntax& syntax) {
    const auto op = operators.find(syntax.function);
    if (op == operators.end() || syntax.arguments.empty() || syntax.is_distinct || !syntax.filter.empty() ||
        (syntax.arguments.size() == 1 && (op->second == Operator::product || op->second == Operator::ratio))) {
      const std::string hint = did_you_mean(syntax.function, aggregate_names());
      return refuse(text(),
                    fmt("A metric cannot use {} outside an aggregate.",
                        syntax.function.empty() ? "text or NULL" : cited(syntax.function)),
                    hint.empty() ? "Combine aggregates, metrics and numbers with + - * / and coalesce." : hint);
    }
    Formula all = TRY(combine(syntax.arguments.front()));
    if (syntax.arguments.size() == 1 && op->second == Operator::difference)
      all = {Formula::Operation{Operator::product, {{Decimal{-1}}, all}}};
    for (const Syntax& next : syntax.arguments | std::views::drop(1)) {
      const Formula right = TRY(combine(next, op->second == Operator::ratio));
      all = {Formula::Operation{op->second, {all, right}}};
      TRY(check_size(all));
    }
    TRY(check_size(all));
    return all;
  }

  Checked<> check_size(Formula& formula) const {
    if (folds_in(formula).size() <= max_aggregates && terms_in(formula) <= max_terms) return {};
    return refuse(text(),
                  fmt("A metric can have {} aggregates and {} terms, with the metrics that it uses written out.",
                      max_aggregates, max_terms));
  }

  Checked<Formula> aggregate(const Syntax& syntax) {
    const catalog::Model& model = builder_.model;
    std::string table = TRY(table_of_aggregate(builder_, text(), syntax));
    if (table.empty() && tables_.size() == 1) table = *tables_.begin();
    if (table.empty() && model.entities.size() == 1) table = model.entities.front().id;
    if (table.empty())
      return refuse(text(), fmt("It is not said which table {} ranges over.", cited(syntax.function)),
                    table_hint(syntax));
    Fold fold = TRY(fold_of({builder_, text(), table}, syntax));
    if (keeps_unit(fold.function) && !builder_.field(fold.field).is_number())
      return refuse(text(), fmt("A metric must be a number, not {}.", spoken(builder_.field(fold.field).type)));
    TRY(set_time(fold));
    return Formula{std::move(fold)};
  }

  [[nodiscard]] std::string table_hint(const Syntax& aggregate) const {
    const std::string bare = aggregate.arguments.empty() ? "" : join(aggregate.arguments.front().path, ".");
    Strings tables;
    Strings columns;
    for (const catalog::Entity& entity : builder_.model.entities) {
      tables.push_back(entity.id);
      if (const Field* column = builder_.nameable_field(entity.id + "." + bare)) columns.push_back(cited(column->id));
    }
    if (!columns.empty()) return fmt("Did you mean {}?", listed(columns, "or"));
    const std::string hint = aggregate.function == "count" ? did_you_mean(bare, tables) : "";
    return hint.empty() ? "Write count(table), or a column as table.column." : hint;
  }

  Checked<Formula> other_metric(const Strings& path) {
    const std::string name = join(path, ".");
    if (path.size() != 1)
      return refuse(text(), fmt("The column {} is not aggregated.", cited(name)),
                    fmt("Write sum({}) or the like.", name));
    const auto found = inputs_.find(name);
    if (found == inputs_.end() && !metrics_.nodes.contains(name)) {
      Strings known(std::from_range, std::views::keys(inputs_));
      known.append_range(std::views::keys(metrics_.nodes));
      const std::string hint = did_you_mean(name, known);
      return refuse(text(), fmt("There is no metric {}.", cited(name)),
                    hint.empty() ? "A column needs an aggregate, as in sum(table.column)." : hint);
    }
    static const Node as_it_is;
    const Node& input = found == inputs_.end() ? as_it_is : **used_inputs_.insert(found->second).first;
    last_used_ = TRY(input ? metrics_.named(input["metric"].text, input["metric"]) : metrics_.named(name, text()));
    intersect(metric_.dimensions, last_used_->dimensions);
    intersect(metric_.grains, last_used_->grains);
    Formula formula = last_used_->formula;
    for (Fold* fold : folds_in(formula)) {
      TRY(set_time(*fold));
      TRY(add_filter(*fold, input["filter"]));
      if (const Node& unit = input["start_of"])
        TRY(move(*fold, {Move::Kind::opening, {1, *time_unit_named(unit.text)}}, unit));
      if (const Node& offset = input["offset"])
        TRY(move(*fold, {Move::Kind::shift, *length_named(offset.text)}, offset));
    }
    return formula;
  }

  Checked<> set_time(Fold& fold) {
    const Node& name = node_["time"];
    if (name)
      fold.time = TRY(fold_time({builder_, name, fold.entity}, TRY(time_of(builder_, fold.entity, name, name))));
    return {};
  }

  Checked<> add_filter(Fold& fold, const Node& condition) {
    const std::string id = TRY(filter_field(builder_, condition, fold.entity));
    if (!id.empty() && !std::ranges::contains(fold.filters, id)) fold.filters.push_back(id);
    return {};
  }

  Checked<> check_dated(const Fold& fold, const Node& at) {
    if (fold.time.empty()) TRY(time_of(builder_, fold.entity, {}, at));
    return {};
  }

  // It becomes the outermost.
  Checked<> move(Fold& fold, Move move, const Node& at) {
    constexpr std::size_t max_moves = 16;
    if (fold.moves.size() >= max_moves) return refuse(at, fmt("An aggregate can be moved {} times.", max_moves));
    fold.moves.insert(fold.moves.begin(), move);
    return check_dated(fold, at);
  }

  static Checked<> check_plain(const Fold& fold, const Node& at) {
    if (!fold.snapshot && std::ranges::all_of(fold.moves, [](Move move) { return move.kind == Move::Kind::shift; }))
      return {};
    return refuse(at, fmt("{} cannot be put on {}.", cited(at.key),
                          fold.snapshot ? "a snapshot" : "what is cumulative or taken at the start of a period"));
  }

  Checked<> accumulate(Fold& fold, const Node& node) {
    TRY(check_plain(fold, node));
    TRY(move(fold,
             node["window"]    ? Move{Move::Kind::trailing, *length_named(node["window"].text)}
             : node["to_date"] ? Move{Move::Kind::to_date, {1, *time_unit_named(node["to_date"].text)}}
                               : Move{Move::Kind::all_time},
             node));
    return node["at"].text == "start" ? move(fold, {Move::Kind::opening}, node) : Checked<>();
  }

  Checked<> take_snapshot(Fold& fold, const Node& node) {
    TRY(check_plain(fold, node));
    catalog::Snapshot snapshot{.takes_last = node["take"].text != "first"};
    for (const Node* name : node["per"].items())
      snapshot.per.push_back(
          TRY(own_field({builder_, *name, fold.entity}, TRY(column_named(builder_, *name, fold.entity)))));
    if (const Node& carries = node["carry_forward"]; carries.is_true()) {
      if (!snapshot.takes_last)
        return refuse(carries, "Only the last rows can be carried forward.", "Use \"take: last\".");
      fold.moves.push_back({Move::Kind::all_time});
    }
    fold.snapshot = snapshot;
    TRY(check_dated(fold, node));
    const catalog::Model& model = builder_.model;
    const catalog::Field& time = fold.time.empty() ? *catalog::event_time(model, fold.entity) : model.field(fold.time);
    if (snapshot.per.empty() || fold.function != catalog::Function::sum || time.entity != fold.entity ||
        node["add_ties"].is_true())
      return {};
    snapshot.per.push_back(time.id);
    builder_.expect(Expectation::Kind::one_at_a_time, snapshot.per, node);
    return {};
  }

  Checked<> restrict() {
    if (const Node& list = node_["dimensions"]) {
      const std::optional fields = TRY(dimensions_named(builder_, list, folds_in(metric_.formula).front()->entity));
      intersect(metric_.dimensions, fields);
    }
    if (const Node& list = node_["grains"]) {
      std::vector<catalog::TimeUnit> units;
      for (const std::string& word : list.texts()) units.push_back(*time_unit_named(word));
      intersect(metric_.grains, {units});
    }
    return {};
  }

  Metrics& metrics_;
  Builder& builder_;
  const Node& node_;
  Metric metric_;
  std::set<std::string> tables_;  // that its own aggregates name
  std::map<std::string, const Node*> inputs_;
  std::set<const Node*> used_inputs_;
  const Metric* last_used_ = nullptr;
};

Checked<const Metric*> Metrics::named(const std::string& id, const Node& at) {
  if (!nodes.contains(id))
    return refuse(at, fmt("There is no metric {}.", cited(id)),
                  hint_among(id, {std::from_range, std::views::keys(nodes)}));
  TRY(builder.once(id, at, [&]() -> Checked<> {
    defined.emplace(id, TRY(MetricDefinition(*this, *nodes.at(id)).define()));
    return {};
  }));
  return &defined.at(id);
}

}  // namespace

Checked<> check_metric_named(const Node& name, const Node& metrics) {
  if (metrics[name.text]["hidden"].is_true()) return refuse(name, fmt("The metric {} is hidden.", name.text));
  if (metrics[name.text]) return {};
  Strings known;
  for (const Node& metric : metrics.children) known.push_back(metric.key);
  return refuse(name, fmt("There is no metric {}.", cited(name.text)), hint_among(name.text, known));
}

void apply_headlines(Builder& builder, const Node& headlines, const Node& metrics) {
  constexpr std::size_t most = 8;
  if (headlines.children.size() > most)
    return builder.mistakes.push_back(headlines.mistake(fmt("A briefing reports at most {} metrics.", most)));
  for (const Node* name : headlines.items()) {
    if (builder.note(check_metric_named(*name, metrics))) builder.model.headlines.push_back(name->text);
  }
}

void apply_metrics(Builder& builder, const Node& metrics) {
  Metrics all(builder, metrics);
  for (const auto& [id, node] : all.nodes) builder.note(check_id(*node).and_then([&] { return all.named(id, *node); }));
  std::map<std::string, std::string> owners;
  for (const Node& node : metrics.children) {
    if (!all.defined.contains(node.key) || node["hidden"].is_true()) continue;
    const Metric& metric = builder.model.metrics.emplace_back(all.defined.at(node.key));
    Strings words = metric.synonyms;
    words.push_back(metric.name);
    for (const std::string& word : words) {
      const std::string& owner = owners.emplace(word, metric.id).first->second;
      if (owner == metric.id) continue;
      builder.warn(node, fmt("{} names both {} and {}.", cited(word), owner, metric.id),
                   "A question that uses it will be asked which is meant.");
    }
  }
}

}  // namespace crossfoot::modelfile
