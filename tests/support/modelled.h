// A small shop, model files laid over it, and their results as short text.
#pragma once

#include "ingest/load.h"
#include "modelfile/model_file.h"
#include "support/fixtures.h"

namespace crossfoot::test {

struct Modelled {
  explicit Modelled(const Files& files)
      : sandbox(files), source(must(ingest::load(sandbox.data(), {sandbox.home()}))) {}

  // Writes the text as crossfoot.yaml.
  [[nodiscard]] modelfile::ModelFile read(const std::string& yaml) const;
  [[nodiscard]] modelfile::Applied apply(const std::string& yaml) const;
  // Throws if the text has an error.
  [[nodiscard]] catalog::Model model(const std::string& yaml) const;

  Sandbox sandbox;
  ingest::Source source;
};

// customers, addresses, products, orders, order_items, visits, balances and payments.
const Modelled& shop();

// One a line, with only the name of its file.
std::string report(const std::vector<modelfile::Mistake>& mistakes);
// With hidden derived fields written out in brackets: "sum(orders: amount | [equal(status, 'Paid')])".
std::string spelled(const catalog::Model& model, const catalog::Expression& expression);
std::string spelled(const catalog::Model& model, const catalog::Formula& formula);

}  // namespace crossfoot::test
