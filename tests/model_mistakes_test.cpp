// Model files with something wrong in them.
#include <chrono>

#include "support/dice.h"
#include "support/modelled.h"

namespace crossfoot::test {
namespace {

struct Case {
  std::string yaml;
  int line;
  const char* message;
  const char* hint = "";
};

// Each has that mistake and no other.
void expect_mistakes(const std::vector<Case>& cases, bool are_warnings = false) {
  for (const auto& [yaml, line, message, hint] : cases) {
    SCOPED_TRACE(yaml.substr(0, 300));
    const auto mistakes = shop().apply(yaml).mistakes;
    EXPECT_EQ(mistakes.size(), 1U) << report(mistakes);
    if (mistakes.empty()) continue;
    EXPECT_EQ(mistakes[0].line, line);
    EXPECT_HAS(mistakes[0].message, message);
    EXPECT_HAS(mistakes[0].hint, hint);
    EXPECT_EQ(mistakes[0].is_warning, are_warnings);
  }
}

// Their text is on line 5 and on line 3.
std::string field(const std::string& text) {
  return "entities:\n orders:\n  fields:\n   x:\n    expression: |\n     " + text;
}
std::string metric(const std::string& text) {
  return "metrics:\n revenue: {expression: sum(orders.amount)}\n m: {" + text + "}";
}

std::string repeated(std::string_view text, int times) { return join(Strings(times, std::string(text)), ""); }

TEST(ModelMistakes, InKeysAndShapes) {
  expect_mistakes({
      {"version: 1\nmetrcs: {}", 2, "\"metrcs\" is not a key", "Did you mean \"metrics\"?"},
      {"version: 2", 1, "cannot be \"2\"", "Use 1."},
      {"- a", 1, "is a map of keys"},
      {"version: 1\n---\nversion: 1", 2, "second document"},
      {"metrics:\n a: b: c", 2, "cannot be read as YAML"},
      {"version: 1\nsource: \xff", 2, "not UTF-8"},
      {"entities:\n orders:\n  key: a\n  key: b", 4, "given twice", "line 3"},
      {"entities:\n orders: [a]", 2, "must be a map", "key"},
      {"entities:\n orders:\n  key:\n  time: a", 3, "has no value"},
      {"entities:\n orders:\n  fresh_within: 12 hours", 3, "cannot be", "7 days"},
      {"entities:\n orders:\n  fields:\n   amount: {role: aditive}", 4, "cannot be", "\"additive\""},
      {"calendar:\n time_zone: Europe/Madird\n timestamps: utc", 2, "no time zone", "Europe/Madrid"},
      {"calendar:\n time_zone: UTC", 2, "needs \"timestamps\"", "utc or local"},
      {"calendar:\n fiscal:\n  start_month: may\n  weeks: 4-4-5", 4, "needs \"ends\"", "last or nearest"},
      {"\npolicy:\n roles: {}", 2, "needs \"version\""},
      {"\ninclude: absent.yaml", 2, "no file \"absent.yaml\""},
      {"\ninclude: ./crossfoot.yaml", 2, "includes itself"},
      {metric("expresion: revenue"), 3, "not a key", "\"expression\""},
      {metric("name: x"), 3, "needs one of expression, conversion and retention"},
      {metric("expression: coalesce(revenue, 0)"), 3, "not a key", "comma in quotes"},
      {metric("expression: revenue, hidden: yes"), 3, "cannot be", "true or false"},
      {metric("expression: revenue, decimals: 7"), 3, "cannot be", "0 to 6"},
      {metric("expression: revenue, grains: [fiscal year]"), 3, "no fiscal year"},
      {metric("expression: revenue, cumulative: {window: 1 day, to_date: year}"), 3, "only one of"},
  });
}

TEST(ModelMistakes, InTablesAndFields) {
  const std::string orders = "entities:\n orders:\n  ";
  const std::string user = "\nmetrics: {m: {expression: sum(orders.x)}}";
  expect_mistakes({
      {"entities:\n ordrs:\n  fields: {x: {expression: '1'}}" + user, 2, "no table", "\"orders\""},
      {orders + "key: ordre_id", 3, "has no column", "\"order_id\""},
      {orders + "key: customers.age", 3, "not a column of orders itself"},
      {orders + "time: status", 3, "not a date"},
      {orders + "joins: {status: customers.customer_id}", 3, "(text) cannot be joined"},
      {orders + "joins: {customer_id: orders.order_id}", 3, "to itself"},
      {orders + "joins: {customer_id: customers}", 3, "needs the column"},
      {orders +
           "joins: {billing_address_id: {to: adresses.id, role: billing}}\n  fields: {x: {expression: billing.id}}",
       3, "no table", "\"addresses\""},
      {orders + "fields: {amont: {role: additive}}", 3, "has no column", "\"amount\""},
      {orders + "fields: {Net Amount: {expression: amount}}", 3, "cannot be an id"},
      {orders + "fields: {status: {role: additive}}", 3, "cannot have the role"},
      {orders + "fields: {amount: {aliases: {a: b}}}", 3, "is for text"},
      {orders + "fields:\n   status:\n    aliases:\n     a: [x]\n     b: [X]", 7,
       "also stands for the value on line 6"},
      {orders + "fields:\n   x: {expression: y}\n   y: {expression: x + 1}" + user, 5, "in terms of itself",
       "orders.x → orders.y → orders.x"},
      {"entities:\n products: {fresh_within: 1 day}", 2, "needs a date"},
      {field("amont") + user, 5, "has no column", "\"amount\""},
      {field("city"), 5, "has no column", "\"customers.city\""},
      {field("custmers.city"), 5, "no table", "\"customers\""},
      {field("order_items.price"), 5, "No join leads", "count(order_items)"},
      {field("addresses.country"), 5, "More than one route", "roles"},
      {field("status + 1"), 5, "takes a number, not text"},
      {field("status = 1"), 5, "mixes"},
      {field("status = null"), 5, "never true", "IS NULL"},
      {field("coalesce(shipped_at, date(ordered_at))"), 5, "mixes a timestamp with a date", "date("},
      {field("ordered_at > '2025-02-30'"), 5, "not a date"},
      {field("ordered_at + interval 1 day"), 5, "interval", "date(t) + 7"},
      {field("date_trunc('mnth', ordered_at)"), 5, "takes a unit", "\"month\""},
      {field("status like 'a_c'"), 5, "LIKE takes"},
      {field("uper(status)"), 5, "no function", "\"upper\""},
      {field("abs(amount, 2)"), 5, "takes 1 argument"},
      {field("sum(orders.amount)"), 5, "must range over a table that points at orders"},
      {field("sum(payments.amount)"), 5, "mix the currencies of payments.currency"},
      {field("customers.age group"), 5, "cannot be read", "keyword"},
  });
}

TEST(ModelMistakes, InMetricsAndRoles) {
  const std::string role = "metrics: {revenue: {expression: count(orders)}}\npolicy:\n version: 1\n roles:\n  r:\n   ";
  expect_mistakes({
      {metric("expression: revenu / 2"), 3, "no metric", "\"revenue\""},
      {metric("expression: orders.amount"), 3, "not aggregated", "sum(orders.amount)"},
      {metric("expression: 1 + 2"), 3, "needs an aggregate"},
      {metric("expression: sum(price)"), 3, "which table", "\"order_items.price\""},
      {metric("expression: count(ordrs)"), 3, "which table", "\"orders\""},
      {metric("expression: count(*) / count(orders) / count(visits)"), 3, "which table"},
      {metric("expression: count(orders) / count(customers.*)"), 3, "table.*", "count(table)"},
      {metric("expression: sum(orders.status)"), 3, "takes a number, not text"},
      {metric("expression: max(orders.ordered_at)"), 3, "must be a number"},
      {metric("expression: sum(distinct orders.amount)"), 3, "no DISTINCT"},
      {metric("expression: sum(orders.amount + balances.balance)"), 3, "No table reaches"},
      {metric("expression: 'percentile(orders.amount, 0.9)'"), 3, "1 to 99", "90"},
      {metric("expression: abs(revenue)"), 3, "outside an aggregate"},
      {metric("expression: m + 1") + "\n n: {expression: m}", 3, "in terms of itself"},
      {metric("expression: revenue" + repeated(" + revenue", 32)), 3, "32 aggregates"},
      {metric("expression: revenue, filter: products.cost > 1"), 3, "No join leads from orders to products"},
      {metric("expression: revenue, filter: amount"), 3, "must be a condition"},
      {metric("expression: count(products), cumulative: {}"), 3, "needs a date", "time"},
      {metric("expression: revenue, snapshot: {}, cumulative: {}"), 3, "cannot be put on a snapshot"},
      {metric("expression: revenue, snapshot: {take: first, carry_forward: true}"), 3, "Only the last"},
      {metric("expression: revenue, unit: percent, currency: $"), 3, "cannot be in"},
      {metric("expression: revenue, dimensions: [orders.stauts]"), 3, "has no column", "\"status\""},
      {metric("conversion: {from: visits, to: orders, same: [{from: channel, to: customer_id}]}"), 3, "this is text"},
      {metric("retention: {of: products, activity: visits, every: week, after: 1}"), 3, "No join leads"},
      {role + "rows: {custmers: age > 1}", 6, "no table", "\"customers\""},
      {role + "metrics: [revenu]", 6, "no metric", "\"revenue\""},
      {role + "rows: {orders: amount > 1}\n   unfiltered: [orders]", 7, "cannot be unfiltered"},
  });
}

TEST(ModelMistakes, ThatAreOnlyWarnings) {
  expect_mistakes({{field("status in ('Paid', 'Canceled')"), 5, "has no value \"Canceled\"", "\"Cancelled\""},
                   {field("status <> 'Paid'") + "\n   status: {aliases: {Settled: Paid}}", 5, "has no value",
                    "merged into \"Settled\""},
                   {metric("expression: revenue, synonyms: Revenue"), 3, "names both revenue and m"}},
                  true);
  const std::string personal = report(shop().apply(field("customers.email = 'anna@example.com'")).mistakes);
  EXPECT_HAS(personal, "crossfoot.yaml:5: warning: customers.email");
  EXPECT_LACKS(personal, "@");
}

TEST(ModelMistakes, AreAllReportedInOrder) {
  const auto mistakes = shop().apply("metrics:\n z: {expression: y}\n a: {expression: b}\nentities:\n vists:").mistakes;
  std::vector<int> lines;
  for (const modelfile::Mistake& mistake : mistakes) lines.push_back(mistake.line);
  EXPECT_EQ(lines, (std::vector{2, 3, 5}));
}

TEST(ModelMistakes, NothingButAnExpressionGetsThrough) {
  for (const char* text : {"1; drop table orders",
                           "1 from orders",
                           "1, 2",
                           "1 as x",
                           "amount where true",
                           "1 union select 2",
                           "distinct amount",
                           "1 order by 1",
                           "1 limit 1",
                           "1 group by all",
                           "1 group by ()",
                           "1 having true",
                           "1 qualify true",
                           "1 using sample 1",
                           "1 window w as ()",
                           "(select 1)",
                           "exists (select 1)",
                           "1 in (select 1)",
                           "sum(amount) over ()",
                           "?",
                           "$1",
                           "*",
                           "columns('a')",
                           "amount -- note",
                           "amount /* note */",
                           "read_text('a.csv')",
                           "getenv('HOME')",
                           "current_user",
                           "pg_catalog.abs(1)",
                           "amount.abs()",
                           "status collate nocase",
                           "list_transform([1], x -> x)",
                           "{'a': 1}",
                           "[1][1]",
                           "cast(1 as blob)",
                           "abs(x := 1)",
                           "sum(order_items.price order by 1)",
                           "e'\\x41'",
                           "#1",
                           "\"case\"(true, 1, 2, 3)",
                           "\"cast decimal\"(1)",
                           "1e999",
                           "1) or (1",
                           "x'41'::int + default"}) {
    const auto applied = shop().apply(field(text));
    EXPECT_TRUE(has_errors(applied.mistakes)) << text;
    EXPECT_FALSE(applied.model.field("orders.x").expression) << text;
  }
}

TEST(ModelMistakes, WhatWouldGrowWithoutBoundIsRefusedQuickly) {
  std::string laughs = "a0: &a0 [x, x]\n";
  std::string doubling = "entities:\n orders:\n  fields:\n   f0: {expression: amount}\n";
  std::string metrics = "metrics:\n m0: {expression: count(orders)}\n";
  for (int i = 1; i < 40; ++i) {
    if (i < 12) laughs += fmt("a{0}: &a{0} [{1}x]\n", i, repeated(fmt("*a{}, ", i - 1), 9));
    doubling += fmt("   f{0}: {{expression: f{1} + f{1}}}\n", i, i - 1);
    metrics += fmt(" m{0}: {{expression: m{1} + m{1}}}\n", i, i - 1);
  }
  const std::vector<std::pair<std::string, const char*>> cases = {
      {laughs, "too large"},
      {"a: &a [*a]", "its own anchor"},
      {"a: " + repeated("[", 1'900'000), "nested too deeply"},
      {repeated("- ", 900'000), "nested too deeply"},
      {repeated("# a comment\n", 200'000), "larger than 2 MB"},
      {",", "cannot be read"},
      {doubling, "too large"},
      {metrics, "32 aggregates"},
      {field(repeated("abs(", 3000) + "1" + repeated(")", 3000)), "cannot be read"},
      {field(repeated("(", 40) + "true" + repeated(" between true and true)", 40)), "too large"},
      {field(repeated("case ", 40) + "1" + repeated(" when 1 then 1 when 2 then 2 end", 40)), "cannot test a CASE"},
  };
  for (const auto& [yaml, message] : cases) {
    const auto start = std::chrono::steady_clock::now();
    EXPECT_HAS(report(shop().apply(yaml).mistakes), message);
    EXPECT_LT(std::chrono::steady_clock::now() - start, std::chrono::seconds(20)) << message;
  }
}

TEST(ModelMistakes, NoMutationOfAGoodFileCrashesOrLeavesALooseEnd) {
  const std::string good = R"(version: 1
calendar: {time_zone: Europe/Madrid, timestamps: utc, fiscal: {start_month: april, weeks: 4-4-5, ends: last}}
entities:
  orders:
    key: order_id
    time: ordered_at
    fresh_within: 2 days
    joins: {billing_address_id: {to: addresses.id, role: billing}, shipping_address_id: none}
    fields:
      status: {aliases: {Paid: [settled]}, order: [Paid], void: [Cancelled]}
      amount: {expression: 'round(amount * 1.2, 2)', currency: €}
      abroad: {expression: billing.country not like 'Sp%' and date(shipped_at) + 1 > '2025-01-01'}
  customers:
    label: city
    fields:
      since:
        expression: date_trunc('month', min(orders.ordered_at) filter (where abroad))
      band: {expression: case when age between 0 and 30 then 'young' else city || '' end, sensitive: true}
metrics:
  revenue: {expression: sum(orders.amount), filter: status <> 'Cancelled', dimensions: [customers, status]}
  growth: {expression: revenue / before - 1, inputs: {before: {metric: revenue, offset: 1 fiscal year}}}
  running: {expression: count(distinct orders.customer_id), cumulative: {window: 7 days}, grains: [day]}
  held: {expression: sum(balances.balance), snapshot: {take: last, per: [account]}}
  won: {conversion: {from: visits, to: orders, same: [customer_id], within: 7 days}}
  kept: {retention: {of: customers, activity: orders, every: month, after: 1}}
policy: {version: a, roles: {r: {rows: {customers: band = 'young'}, unfiltered: [products], metrics: [won]}}}
)";
  ASSERT_EQ(report(shop().apply(good).mistakes), "");
  std::vector<std::pair<std::size_t, std::size_t>> words;
  for (std::size_t at = 0, end = 0; at < good.size(); at = end + 1) {
    end = good.find_first_of(" \n:,.(){}[]'", at);
    if (end > at) words.emplace_back(at, end - at);
  }
  int accepted = 0;
  int refused = 0;
  for (int seed = 0; seed < effort(1000); ++seed) {
    Dice dice(seed);
    std::string yaml = good;
    for (int changes = dice.pick({1, 1, 1, 2}); changes > 0; --changes) {
      const auto [at, size] = dice.pick(words);
      const auto [from, length] = dice.pick(words);
      const std::string noise =
          dice.pick<std::string>({"", "null", "0", "-1", "[]", "{}", "*", "'", "\"", ".", "\n", "&a", "\xc3"});
      if (at < yaml.size()) yaml.replace(at, size, dice.percent(70) ? good.substr(from, length) : noise);
    }
    SCOPED_TRACE(fmt("seed {}", seed));
    const auto [model, mistakes, expectations] = shop().apply(yaml);
    for (const modelfile::Mistake& mistake : mistakes)
      EXPECT_TRUE(mistake.line >= 1 && mistake.file.ends_with("crossfoot.yaml"));
    ++(has_errors(mistakes) ? refused : accepted);
    if (has_errors(mistakes)) continue;
    std::set<std::string> ids;
    for (const catalog::Field& field : model.fields) {
      EXPECT_TRUE(ids.insert(field.id).second && ids.insert(field.entity + " " + field.column).second) << field.id;
      EXPECT_TRUE(field.expression || shop().source.model->find_field(field.entity + "." + field.column)) << field.id;
      for (const std::string& id : field.expression ? fields_read(*field.expression) : Strings())
        EXPECT_TRUE(model.find_field(id)) << id;
    }
    EXPECT_EQ(model.metrics.size(), 6U);
  }
  EXPECT_GT(accepted, effort(1000) / 100);
  EXPECT_GT(refused, effort(1000) / 2);
}

}  // namespace
}  // namespace crossfoot::test
