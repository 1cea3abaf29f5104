#include "support/modelled.h"

#include "core/enums.h"
#include "core/trees.h"

namespace crossfoot::test {
namespace {

using catalog::Expression;
using catalog::Formula;
using catalog::Model;

std::string word(std::string_view words, auto value) {
  return std::string(split(words, ' ').at(std::to_underlying(value)));
}

std::string length_text(const catalog::Length& length) {
  return fmt("{} {}{}", length.count, length.unit.fiscal ? "fiscal " : "", name_of(length.unit.grain));
}

std::string field_text(const Model& model, const std::string& id) {
  if (id.empty()) return "*";
  const catalog::Field& field = model.field(id);
  return field.hidden && field.expression ? fmt("[{}]", spelled(model, *field.expression))
                                          : id.substr(id.find('.') + 1);
}

std::string operation_text(const Model& model, const Expression::Operation& operation) {
  using catalog::RowOp;
  Strings parts;
  if (operation.op == RowOp::start_of || operation.op == RowOp::units_between)
    parts.emplace_back(name_of(operation.unit));
  for (const Expression& operand : operation.operands) parts.push_back(spelled(model, operand));
  return fmt("{}({})",
             word("add subtract multiply divide less at_most equal at_least greater all_of any_of not is_null in if "
                  "coalesce nullif least greatest abs floor ceil round to_integer to_real to_text lower upper concat "
                  "contains starts_with ends_with year month day weekday hour start_of between seconds add_days",
                  operation.op),
             join(parts, ", "));
}

std::string sequels_text(const Model& model, const Expression::Sequels& sequels) {
  std::string text = "sequels(" + sequels.entity;
  for (const auto& [ours, theirs] : sequels.same)
    text += fmt(" {}={}", field_text(model, ours), field_text(model, theirs));
  text += fmt(" {}<={}", field_text(model, sequels.time), field_text(model, sequels.their_time));
  if (sequels.within) text += " within " + length_text(*sequels.within);
  if (!sequels.their_filter.empty()) text += " | " + field_text(model, sequels.their_filter);
  return text + (sequels.credits_latest ? " to latest " + field_text(model, sequels.own_filter) : "") + ")";
}

std::string fold_text(const Model& model, const Formula::Fold& fold) {
  std::string text = fmt("{}{}({}: {}", name_of(fold.function), fold.percentile ? std::to_string(*fold.percentile) : "",
                         fold.entity, field_text(model, fold.field));
  for (const std::string& filter : fold.filters) text += " | " + field_text(model, filter);
  if (!fold.time.empty()) text += " @ " + field_text(model, fold.time);
  for (const catalog::Move& move : fold.moves) {
    text += " > " + word("shift trailing to_date all_time opening running", move.kind);
    if (move.kind != catalog::Move::Kind::all_time) text += " " + length_text(move.by);
  }
  if (fold.snapshot)
    text += fmt(" {} per {}", fold.snapshot->takes_last ? "last" : "first", join(fold.snapshot->per, " "));
  return text + ")";
}

}  // namespace

modelfile::ModelFile Modelled::read(const std::string& yaml) const {
  sandbox.write("crossfoot.yaml", yaml);
  return modelfile::ModelFile::read(sandbox.data() / "crossfoot.yaml");
}

modelfile::Applied Modelled::apply(const std::string& yaml) const {
  return modelfile::apply(read(yaml), *source.model, *source.backend);
}

Model Modelled::model(const std::string& yaml) const {
  modelfile::Applied applied = apply(yaml);
  if (modelfile::has_errors(applied.mistakes)) throw std::runtime_error(report(applied.mistakes));
  return std::move(applied.model);
}

const Modelled& shop() {
  static const Modelled loaded({
      {"customers.csv",
       "customer_id,email,city,age,group\n1,ana@example.com,Madrid,31,a\n2,bo@example.com,Porto,45,b\n"
       "3,cy@example.com,Madrid,27,a\n"},
      {"addresses.csv", "id,country\n1,Germany\n2,Deutschland\n3,Spain\n4,Spain\n"},
      {"products.csv", "product_id,category,cost\n1,Tea,$1.50\n2,Cups,$4.00\n3,Tea,$2.25\n"},
      {"orders.csv",
       "order_id,customer_id,billing_address_id,shipping_address_id,status,amount,ordered_at,shipped_at,delivered_at\n"
       "1,1,1,2,Paid,10.50,2025-01-05 10:00,2025-01-06 09:00,2025-01-08 12:00\n"
       "2,1,1,3,Cancelled,20.00,2025-02-05 11:00,,\n"
       "3,2,3,3,Paid,7.25,2025-03-05 12:00,2025-03-06 09:00,2025-03-07 12:00\n"},
      {"order_items.csv", "item_id,order_id,product_id,quantity,price\n1,1,1,2,$3.00\n2,1,2,1,$4.50\n3,3,1,1,$7.25\n"},
      {"visits.csv",
       "visit_id,customer_id,channel,visited_on\n1,1,ads,2025-01-04\n2,1,mail,2025-01-05\n3,3,ads,2025-02-01\n"},
      {"balances.csv", "account,date,balance,wobble\nx,2025-01-01,5,1.5\nx,2025-01-02,6,2.5\ny,2025-01-01,7,3.5\n"},
      {"payments.csv", "payment_id,order_id,amount,currency\n1,1,5.5,EUR\n2,1,6,USD\n3,3,7.25,EUR\n"},
  });
  return loaded;
}

std::string report(const std::vector<modelfile::Mistake>& mistakes) {
  Strings lines;
  for (modelfile::Mistake mistake : mistakes) {
    mistake.file = fs::path(mistake.file).filename().string();
    lines.push_back(to_text(mistake));
  }
  return join(lines, "\n");
}

std::string spelled(const Model& model, const Expression& expression) {
  return match(
      expression.node,
      [](const Expression::Literal& literal) {
        const bool is_text = std::holds_alternative<std::string>(literal.value);
        return is_null(literal.value) ? "null" : is_text ? fmt("'{}'", to_text(literal.value)) : to_text(literal.value);
      },
      [&](const Expression::Column& column) {
        std::string text;
        for (const std::string& step : column.route) text += field_text(model, step) + ">";
        return text + field_text(model, column.field);
      },
      [&](const Expression::Operation& operation) { return operation_text(model, operation); },
      [&](const Expression::Rollup& rollup) {
        return fmt("{}({} by {}: {}{})", name_of(rollup.function), rollup.entity, join(rollup.route, " "),
                   field_text(model, rollup.field),
                   rollup.filter.empty() ? "" : " | " + field_text(model, rollup.filter));
      },
      [&](const Expression::Latest& latest) { return fmt("latest({})", latest.field); },
      [&](const Expression::Position&) { return std::string("position"); },
      [&](const Expression::Sequels& sequels) { return sequels_text(model, sequels); });
}

std::string spelled(const Model& model, const Formula& formula) {
  return match(
      formula.node, [](const Decimal& number) { return number.to_string(); },
      [&](const Formula::Fold& fold) { return fold_text(model, fold); },
      [&](const Formula::Operation& operation) {
        return fmt("({} {} {})", spelled(model, operation.operands.at(0)), word("/ - + * change or", operation.op),
                   spelled(model, operation.operands.at(1)));
      });
}

}  // namespace crossfoot::test
