// The parts of an analysis's answer, and made-up trade to analyse.
#pragma once

#include <functional>

#include "support/dice.h"
#include "support/fixtures.h"

namespace crossfoot::test {

// The retail demo, as of `today`.
const workflow::Session& shop_demo();

// These throw if the turn was not answered.
const answer::Draft& draft_of(const workflow::Turn& turn);
// The answer is claim 0, and the first finding claim 1. Empty if there is none.
std::string claim(const workflow::Turn& turn, std::size_t position);
// The first of that name.
double fact(const workflow::Turn& turn, std::string_view name);

struct Sale {
  Date day;
  std::string region;
  std::string channel;
  std::string product;
  int cents;
  bool is_returned;
};

// So many sales on each day, on average, with skewed amounts and segments of unequal size. Nothing depends on anything.
std::vector<Sale> random_sales(Dice& dice, Date first, int days, double each_day);
// With the columns day, region, channel, product, amount and returned.
std::string csv_of(const std::vector<Sale>& sales);

}  // namespace crossfoot::test
