// What a model file without mistakes makes of a model.
#include <nlohmann/json.hpp>

#include "catalog/routes.h"
#include "core/enums.h"
#include "demo/demo.h"
#include "support/ajv.h"
#include "support/modelled.h"

namespace crossfoot::test {
namespace {

using catalog::Field;
using catalog::Model;
using catalog::Personal;
using catalog::Role;
using catalog::Unit;

std::string example_in(const char* page) {
  const std::string text = read_file(fs::path(SOURCE_FOLDER) / "docs" / page);
  const std::size_t start = text.find("```yaml\n") + 8;
  return text.substr(start, text.find("```", start) - start);
}

std::string formula_of(const Model& model, const char* id) { return spelled(model, model.find_metric(id)->formula); }

std::string claims(const modelfile::Applied& applied) {
  Strings all;
  for (const auto& [kind, fields, place] : applied.expectations)
    all.push_back(fmt("{} {} {}", place.line, split("unique complete points ties", ' ').at(std::to_underlying(kind)),
                      join(fields, "+")));
  std::ranges::sort(all);
  return join(all, "; ");
}

TEST(ModelFile, TheManualsExampleMeansWhatItSays) {
  const Model model = shop().model(example_in("model.md"));
  EXPECT_EQ(model.calendar.zone->name(), "Europe/Madrid");
  EXPECT_TRUE(model.calendar.stores_utc);
  EXPECT_EQ(model.calendar.week_start, 7);
  EXPECT_EQ(model.calendar.fiscal_year_start(2026).iso(), "2025-04-01");
  EXPECT_EQ(model.entity("orders").fresh_within, catalog::Length{2});
  EXPECT_EQ(model.join("orders.billing_address_id").role, "billing");

  const Field& days = model.field("orders.days_to_deliver");
  EXPECT_EQ(spelled(model, *days.expression), "divide(seconds(shipped_at, delivered_at), 86400)");
  EXPECT_TRUE(days.role == Role::non_additive && !days.role_is_guess && days.is_declared);
  EXPECT_EQ(days.name + " in " + days.unit_name, "days to deliver in days");

  const Field& country = model.field("addresses.country");
  EXPECT_EQ(spelled(model, *country.expression),
            "if(in(country_as_stored, 'Deutschland'), 'Germany', country_as_stored)");
  EXPECT_EQ(country.value_aliases.at("Deutschland"), "Germany");
  EXPECT_TRUE(std::ranges::contains(country.aliases, "market") && country.column != "country" &&
              country.labels.empty());
  EXPECT_EQ(model.field("addresses.country_as_stored").column, "country");

  EXPECT_EQ(formula_of(model, "order_value"),
            "(sum(orders: amount | [not(equal(status, 'Cancelled'))]) / count(orders: * | [not(equal(status, "
            "'Cancelled'))]))");
  const auto folds = folds_of(model.find_metric("order_value")->formula);
  EXPECT_EQ(folds[0]->filters, folds[1]->filters);
  const catalog::Metric& revenue = model.metrics.front();
  EXPECT_EQ(revenue.name + revenue.currency_sign, "net revenue€");
  EXPECT_EQ(revenue.unit, Unit::currency);
}

TEST(ModelFile, ThePolicysExampleGivesRoles) {
  const Model model = shop().model(
      "entities: {customers: {fields: {country: {expression: city}}}}\n"
      "metrics: {net_revenue: {expression: sum(orders.amount)}, order_value: {expression: avg(orders.amount)}}\n" +
      example_in("policy.md"));
  EXPECT_EQ(model.policy_version, "2026-03");
  ASSERT_EQ(model.roles.size(), 2U);
  const catalog::AccessRole& manager = model.roles[0];
  const Field& rule = model.field(manager.rows.at("customers"));
  EXPECT_TRUE(rule.hidden);
  EXPECT_EQ(spelled(model, *rule.expression), "in(country, 'Spain', 'Portugal')");
  EXPECT_EQ(manager.dimensions,
            (std::set<std::string>{"customers.city", "products.category", "products.cost", "products.product_id"}));
  EXPECT_EQ(manager.metrics, (std::set<std::string>{"net_revenue", "order_value"}));
  EXPECT_TRUE(manager.min_group_size == 5 && manager.unfiltered.contains("products") && !manager.show_personal);
  EXPECT_TRUE(model.roles[1].show_personal && !model.roles[1].metrics && !model.roles[1].dimensions);
}

TEST(ModelFile, TheDemosModelHasNoMistake) {
  const Sandbox sandbox;
  const auto file = modelfile::ModelFile::read(must(demo::ensure_demo(sandbox.home(), today)) / "crossfoot.yaml");
  const auto source = must(ingest::load(file.source(), {sandbox.home(), file.settings()}));
  const auto applied = modelfile::apply(file, *source.model, *source.backend);
  EXPECT_EQ(report(applied.mistakes), "");
  EXPECT_GE(applied.model.metrics.size(), 25U);
}

TEST(ModelFile, ExpressionsBecomeTypedTrees) {
  const std::vector<std::array<const char*, 3>> cases = {
      {"-amount * 1.10 + 2", "decimal", "add(multiply(subtract(0, amount), 1.10), 2)"},
      {"order_id / 2", "real", "divide(order_id, 2)"},
      {"-123456789012345678901.25 + 0.0 + 1e3", "decimal", "add(add(-123456789012345678901.25, 0.0), 1000)"},
      {"Customers.AGE between 0 and 30", "boolean",
       "all_of(at_least(customer_id>age, 0), at_most(customer_id>age, 30))"},
      {"customers.\"group\" not in ('a', 'b')", "boolean", "not(in(customer_id>group, 'a', 'b'))"},
      {"billing.country is not distinct from 'Spain'", "boolean",
       "coalesce(equal(billing_address_id>country, 'Spain'), all_of(is_null(billing_address_id>country), "
       "is_null('Spain')))"},
      {"shipped_at is not null and true", "boolean", "all_of(not(is_null(shipped_at)), true)"},
      {"ordered_at >= '2025-02-01'", "boolean", "at_least(ordered_at, 2025-02-01T00:00:00)"},
      {"date(ordered_at) < '2025-02-01'", "boolean", "less(start_of(day, ordered_at), 2025-02-01)"},
      {"coalesce(shipped_at, date '2025-02-01')", "timestamp", "coalesce(shipped_at, 2025-02-01T00:00:00)"},
      {"ifnull(shipped_at, timestamp '2025-02-01 10:30')", "timestamp", "coalesce(shipped_at, 2025-02-01T10:30:00)"},
      {"ordered_at::date - 7", "date", "add_days(start_of(day, ordered_at), subtract(0, 7))"},
      {"date(shipped_at) - date(ordered_at)", "integer",
       "between(day, start_of(day, ordered_at), start_of(day, shipped_at))"},
      {"datediff('month', ordered_at, shipped_at)", "integer", "between(month, ordered_at, shipped_at)"},
      {"date_trunc('week', ordered_at)", "date", "start_of(week, ordered_at)"},
      {"extract(year from ordered_at) + isodow(ordered_at)", "integer", "add(year(ordered_at), weekday(ordered_at))"},
      {"elapsed('hour', ordered_at, shipped_at)", "real", "divide(seconds(ordered_at, shipped_at), 3600)"},
      {"case status when 'Paid' then 1 when 'Cancelled' then 0.5 end", "decimal",
       "if(equal(status, 'Paid'), 1, if(equal(status, 'Cancelled'), 0.5, null))"},
      {"status like 'Pa%' or status not ilike '%ED'", "boolean",
       "any_of(starts_with(status, 'Pa'), not(ends_with(lower(status), 'ed')))"},
      {"order_id || '' || '; --'", "text", "concat(concat(to_text(order_id), ''), '; --')"},
      {"floor(amount) + cast(amount as int)", "integer", "add(floor(amount), to_integer(amount))"},
      {"cast(amount as decimal(9, 0))", "decimal", "round(amount, 0)"},
      {"least(amount, 5, order_id)", "decimal", "least(least(amount, 5), order_id)"},
      {"count(order_items)", "integer", "count(order_items by order_items.order_id: *)"},
      {"sum(quantity * products.cost) filter (where quantity > 1)", "decimal",
       "sum(order_items by order_items.order_id: [multiply(quantity, product_id>cost)] | [greater(quantity, 1)])"},
  };
  for (const auto& [text, type, tree] : cases) {
    const Model model = shop().model(fmt(
        "entities:\n orders:\n  joins: {{billing_address_id: {{to: addresses.id, role: billing}}}}\n  fields:\n   x:\n"
        "    expression: |\n     {}\n",
        text));
    EXPECT_EQ(spelled(model, *model.field("orders.x").expression), tree) << text;
    EXPECT_EQ(name_of(model.field("orders.x").type), type) << text;
  }
}

TEST(ModelFile, MetricsBecomeFormulas) {
  const std::string others =
      "\n  revenue: {expression: sum(orders.amount), hidden: true}"
      "\n  to_date: {expression: revenue, cumulative: {to_date: fiscal year}}"
      "\ncalendar: {fiscal: {start_month: july}}";
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"expression: sum(order_items.price - products.cost)", "sum(order_items: [subtract(price, product_id>cost)])"},
      {"expression: sum(products.cost)", "sum(products: cost)"},
      {"expression: 'sum(orders.amount) / nullif(count(*), 0)'", "(sum(orders: amount) / count(orders: *))"},
      {"expression: '-coalesce(mean(orders.amount), 0) + sum(1)'",
       "((-1 * (mean(orders: amount) or 0)) + count(orders: *))"},
      {"expression: 'percentile(customers.age, 90)'", "percentile90(customers: age)"},
      {"expression: count(distinct orders.customer_id)", "count_distinct(orders: customer_id)"},
      {"expression: count(order_items) / revenue, filter: customers.age > 30",
       "(count(order_items: * | [greater(order_id>customer_id>age, 30)]) / sum(orders: amount | "
       "[greater(customer_id>age, 30)]))"},
      {"expression: revenue - sum(order_items.price), time: orders.shipped_at",
       "(sum(orders: amount @ shipped_at) - sum(order_items: price @ shipped_at))"},
      {"expression: before, inputs: {before: {metric: to_date, offset: 1 year, filter: amount > 1}}",
       "sum(orders: amount | [greater(amount, 1)] > shift 1 year > to_date 1 fiscal year)"},
      {"expression: opening, inputs: {opening: {metric: revenue, start_of: month}}",
       "sum(orders: amount > opening 1 month)"},
      {"expression: revenue, cumulative: {window: 7 days, at: start}",
       "sum(orders: amount > opening 1 day > trailing 7 day)"},
      {"expression: revenue, cumulative: {}", "sum(orders: amount > all_time)"},
      {"expression: sum(balances.balance), snapshot: {per: [account], carry_forward: true}",
       "sum(balances: balance > all_time last per balances.account)"},
      {"conversion: {from: visits, to: orders, same: customer_id, within: 7 days, to_filter: amount > 9}, filter: "
       "channel = 'ads'",
       "(count(visits: * | [greater([sequels(orders customer_id=customer_id visited_on<=ordered_at within 7 day | "
       "[greater(amount, 9)])], 0)] | [equal(channel, 'ads')] @ visited_on) / count(visits: * | [equal(channel, "
       "'ads')] @ visited_on))"},
      {"conversion: {from: visits, to: order_items, same: [{from: customer_id, to: orders.customer_id}], count: "
       "people, result: number}",
       "count_distinct(visits: customer_id | [greater([sequels(order_items customer_id=[order_id>customer_id] "
       "visited_on<=[order_id>ordered_at])], 0)] @ visited_on)"},
      {"conversion: {from: visits, to: orders, same: customer_id, from_filter: channel = 'ads', count: outcomes, "
       "result: number}",
       "sum(visits: [sequels(orders customer_id=customer_id visited_on<=ordered_at to latest [equal(channel, 'ads')])] "
       "| "
       "[equal(channel, 'ads')] @ visited_on)"},
  };
  for (const auto& [text, formula] : cases) {
    const Model model = shop().model(fmt("metrics:\n  m: {{{}}}{}", text, others));
    EXPECT_EQ(formula_of(model, "m"), formula) << text;
    EXPECT_EQ(model.find_metric("revenue"), nullptr);
  }
}

TEST(ModelFile, RetentionCountsOnlyCohortsWhosePeriodIsOver) {
  const Model model = shop().model(
      "metrics: {m: {retention: {of: customers, activity: orders, every: month, after: 2}, filter: amount > 1}}");
  const std::string cohort = "[start_of(month, min(orders by orders.customer_id: ordered_at | [greater(amount, 1)]))]";
  const std::string covered =
      fmt("[greater(between(month, {}, add_days(start_of(day, latest(orders.ordered_at)), 1)), 2)]", cohort);
  const std::string back =
      fmt("[all_of([greater(amount, 1)], equal(between(month, customer_id>{}, ordered_at), 2))]", cohort);
  EXPECT_EQ(formula_of(model, "m"),
            fmt("(count(customers: * | {1} | [greater(count(orders by orders.customer_id: * | {2}), 0)] @ {0}) / "
                "count(customers: * | {1} @ {0}))",
                cohort, covered, back));
  EXPECT_EQ(model.metrics[0].unit, Unit::percent);
}

TEST(ModelFile, MetricsTakeUnitsAndLimitsFromWhatTheyUse) {
  const Model model = shop().model(R"(
metrics:
  both: {expression: margin / units}
  margin: {expression: sum(order_items.price - products.cost), dimensions: [products, orders.status], grains: [month, year]}
  units: {expression: sum(order_items.quantity), dimensions: [products.category, quantity], grains: [day, month]}
  converted: {expression: sum(order_items.price * 0.9)}
)");
  EXPECT_EQ(model.find_metric("margin")->currency_sign, "$");
  EXPECT_EQ(model.find_metric("converted")->currency_sign, "");
  EXPECT_EQ(model.find_metric("both")->unit, Unit::none);
  EXPECT_EQ(model.find_metric("both")->dimensions, std::set<std::string>{"products.category"});
  EXPECT_EQ(model.find_metric("both")->grains, std::vector{catalog::TimeUnit{Grain::month}});
}

TEST(ModelFile, DerivedFieldsInheritWhatRestrictsTheirSources) {
  const Model model = shop().model(R"(
entities:
  orders: {fields: {by_elder: {expression: customers.band = 'old'}}}
  customers:
    fields:
      band: {expression: case when age > 40 then 'old' else 'young' end, order: [YOUNG, Old]}
      age: {sensitive: true}
      shouted: {expression: upper(email)}
      is_internal: {expression: email like '%@example.com', personal: no}
  payments:
    fields:
      doubled: {expression: amount * 2}
      share: {expression: amount / doubled}
      in_euros: {expression: amount * 0.9, currency: €}
)");
  EXPECT_EQ(model.field("orders.by_elder").sensitive_for, "customers");
  EXPECT_EQ(model.field("orders.by_elder").role, Role::flag);
  EXPECT_EQ(model.field("customers.band").label_order, (Strings{"young", "old"}));
  EXPECT_EQ(model.field("customers.shouted").personal, Personal::detail);
  EXPECT_EQ(model.field("customers.is_internal").personal, Personal::no);
  EXPECT_EQ(model.field("payments.doubled").currency_field, "payments.currency");
  EXPECT_TRUE(model.field("payments.doubled").role_is_guess);
  EXPECT_EQ(model.field("payments.share").currency_field + model.field("payments.in_euros").currency_field, "");

  const Model through_key = shop().model(
      "entities: {orders: {fields: {customer_id: {personal: detail}, town: {expression: customers.city}}}}");
  EXPECT_EQ(through_key.field("orders.town").personal, Personal::no);

  const Modelled doubtful(Files{{"t.csv", "day,n\n03/04/2025,1\n05/06/2025,2\n"}});
  EXPECT_EQ(doubtful.model("entities: {t: {fields: {m: {expression: month(day)}}}}").field("t.m").open.value().subject,
            "t.day");
}

TEST(ModelFile, AReplacedColumnIsItselfOnlyInItsOwnExpression) {
  const Model model = shop().model(R"(
entities:
  orders:
    fields:
      amount: {expression: amount / 100}
      twice: {expression: amount * 2}
      status: {name: Stage, aliases: {called off: [CANCELLED, never seen]}, order: [paid, cancelled]}
)");
  EXPECT_EQ(spelled(model, *model.field("orders.amount").expression), "divide(amount_as_stored, 100)");
  EXPECT_EQ(spelled(model, *model.field("orders.twice").expression), "multiply(amount, 2)");
  const Field& status = model.field("orders.status");
  EXPECT_EQ(status.label_order, (Strings{"Paid", "called off"}));
  EXPECT_EQ(status.void_labels, Strings{"called off"});
  EXPECT_TRUE(status.name == "stage" && std::ranges::contains(status.aliases, "status"));
}

TEST(ModelFile, KeysAndJoinsAreLeftForTheDataToConfirm) {
  const auto applied = shop().apply(R"(entities:
  balances:
    key: [account, date]
    joins: {owner: customers.customer_id}
    fields: {owner: {expression: cast(balance as integer) - 4}}
  visits: {key: visit_id, joins: {customer_id: none}}
)");
  EXPECT_EQ(report(applied.mistakes), "");
  EXPECT_EQ(
      claims(applied),
      "3 complete balances.account+balances.date; 3 unique balances.account+balances.date; 4 points balances.owner; "
      "4 unique customers.customer_id; 6 complete visits.visit_id; 6 unique visits.visit_id");
  EXPECT_EQ(applied.model.entity("balances").key, "");
  EXPECT_EQ(applied.model.field("balances.owner").role, Role::identifier);
  EXPECT_TRUE(applied.model.join("balances.owner").declared);
  EXPECT_FALSE(catalog::reaches(applied.model, "visits", "customers"));
}

TEST(ModelFile, ANewRouteIsNotAssumedToAgreeWithADirectJoin) {
  const Modelled data({{"users.csv", "user_id,town\n1,a\n2,b\n"},
                       {"orders.csv", "order_id,user_id,seller\n1,1,2\n2,2,1\n3,1,2\n"},
                       {"items.csv", "item_id,order_id,user_id\n1,1,1\n2,2,2\n3,1,1\n"}});
  EXPECT_TRUE(data.model("entities: {items: {joins: {user_id: users.user_id}}}").join("items.user_id").sums_up_detours);
  EXPECT_FALSE(
      data.model("entities: {orders: {joins: {seller: users.user_id}}}").join("items.user_id").sums_up_detours);
}

TEST(ModelFile, DerivingADateDoesNotCostATableItsParentsTime) {
  const Model model = shop().model("entities: {order_items: {fields: {sent: {expression: date(orders.shipped_at)}}}}");
  EXPECT_EQ(catalog::event_time(model, "order_items"), &model.field("orders.ordered_at"));
}

TEST(ModelFile, TheDigestFollowsMeaningAlone) {
  const auto version = [](const std::string& yaml) { return shop().model(yaml).version; };
  const std::string a = "a: {expression: sum(orders.amount), filter: amount > 1}";
  const std::string b = "b: {expression: count(orders), filter: amount > 2}";
  const std::string plain = version(fmt("metrics: {{{}, {}}}", a, b));
  EXPECT_EQ(plain, version(fmt("# note\nsource: .\nentities: {{orders: {{description: All}}}}\nmetrics:\n  {}\n"
                               "  a: {{filter: (AMOUNT>1), description: Sales, expression: SUM(orders.amount)}}",
                               b)));
  for (const std::string& other :
       {replaced(a, "> 1", "> 1.5"), replaced(a, "}", ", cumulative: {}}"), replaced(a, "}", ", name: x}")})
    EXPECT_NE(plain, version(fmt("metrics: {{{}, {}}}", other, b))) << other;
  EXPECT_NE(version("policy: {version: 1, roles: {r: {}}}"),
            version("policy: {version: 1, roles: {r: {metrics: []}}}"));
}

TEST(ModelFile, IncludedFilesMergeAndKeepTheirLines) {
  const Sandbox& sandbox = shop().sandbox;
  fs::create_directories(sandbox.data() / "parts");
  sandbox.write(
      "parts/base.yaml",
      "source: ../elsewhere\nsettings: {dates: day-first}\nmetrics:\n  a: {expression: count(orders), name: old}\n"
      "  b: {expression: count(ordrs)}\n");
  const std::string own = "include: [parts/base.yaml]\nmetrics:\n  a: {name: new}\n";
  EXPECT_HAS(report(shop().apply(own).mistakes), "base.yaml:5: ");
  const std::string mended = own + "  b: {expression: a}\n";
  EXPECT_EQ(shop().model(mended).find_metric("a")->name, "new");
  EXPECT_EQ(shop().read(mended).source(), sandbox.data() / "elsewhere");
  EXPECT_EQ(shop().read(mended).settings().at("dates"), "day-first");
  EXPECT_EQ(shop().read("").source(), sandbox.data());
}

TEST(ModelFile, TheSchemaDescribesEveryKeyAndTheManualNamesIt) {
  const std::string manual =
      read_file(fs::path(SOURCE_FOLDER) / "docs/model.md") + read_file(fs::path(SOURCE_FOLDER) / "docs/policy.md");
  int keys = 0;
  const auto visit = [&](this const auto& self, const Json& node) -> void {
    if (node.contains("properties") && node.contains("type")) {
      EXPECT_EQ(node["additionalProperties"], false);
      for (const auto& [key, property] : node["properties"].items()) {
        EXPECT_TRUE(property.contains("description")) << key;
        EXPECT_TRUE(manual.contains("`" + key + "`") || manual.contains(key + ":")) << key;
        ++keys;
      }
    }
    for (const Json& child : node.is_structured() ? node : Json::array()) self(child);
  };
  visit(modelfile::model_schema());
  EXPECT_GT(keys, 90);
}

// All that shapes an answer, apart from whether a join is declared.
std::string meaning_of(Model model) {
  model.declarations.clear();
  model.seal();
  std::string text = model.version;
  for (const Field& field : model.fields)
    text += fmt("\n{} {} {} {}", field.id, field.name, field.role_is_guess, field.is_declared);
  for (const catalog::Entity& entity : model.entities) text += join(entity.label_fields, " ");
  return text;
}

TEST(ModelFile, TheSchemaAndTheReaderAgreeOnItsForm) {
  const Json sound = Json::parse(
      R"({"version": 1, "calendar": {"week_start": "sunday", "fiscal": {"start_month": "april", "named_by": "end"}},
    "entities": {"orders": {"key": ["a", "b"], "joins": {"c": {"to": "t.k", "role": "billing"}}, "fields": {"d": {"role": "additive", "synonyms": ["e"], "hidden": true}}}},
    "metrics": {"m": {"expression": "x", "decimals": 2, "snapshot": {"take": "last"}}},
    "policy": {"version": "v", "roles": {"r": {"rows": {"orders": "x"}, "max_cost": "small"}}}})");
  std::vector<Json> documents{sound};
  const Json leaves = sound.flatten();
  for (const auto& leaf : leaves.items()) {
    const Json::json_pointer place(leaf.key());
    (documents.emplace_back(sound))[place] = Json::parse(R"([{"odd": []}])");
    if (sound[place.parent_pointer()].is_object())
      (documents.emplace_back(sound))[place.parent_pointer()]["odd key"] = Json::parse("[[1]]");
  }
  const std::vector<bool> verdicts = ajv_verdicts(modelfile::model_schema(), documents);
  EXPECT_EQ(std::ranges::count(verdicts, true), 1);
  const Sandbox sandbox;
  for (std::size_t i = 0; i < documents.size(); ++i) {
    sandbox.write("model.yaml", json_text(documents[i]));
    EXPECT_EQ(modelfile::ModelFile::read(sandbox.data() / "model.yaml").mistakes().empty(), verdicts[i])
        << json_text(documents[i]);
  }
}

TEST(ModelFile, TheStarterChangesNothingAndItsExamplesWork) {
  const Modelled hostile({{"null.csv",
                           "id,true,Select,a: b #c,007,Größe,email,date\n1,x,p,1.5,2.5,3.5,ana@example.com,2025-01-01\n"
                           "2,y,p,2.5,3.5,4.5,bo@example.com,2025-01-02\n"},
                          {"2024 'order'.csv", "null_id,~,\"\"\"q\"\"\",[x]\n1,1.5,a,b\n1,2.5,c,d\n2,3.5,c,d\n"}});
  for (const Modelled* data : {&shop(), &hostile}) {
    const std::string text = modelfile::starter_text(*data->source.model, "my: \"data\" #1");
    EXPECT_EQ(report(data->apply(text).mistakes), "") << text;
    Model inferred = *data->source.model;
    std::ranges::sort(inferred.joins, {}, &catalog::Join::from);
    EXPECT_EQ(meaning_of(data->model(text)), meaning_of(inferred)) << text;
    EXPECT_EQ(data->read(text).source().filename(), "my: \"data\" #1");
    EXPECT_HAS(text, "email: {personal: detail}");
    EXPECT_LACKS(text, "example.com");

    const std::size_t body = text.find("version: 1");
    const Model edited = data->model(replaced(replaced(text.substr(body), "\n# ", "\n"), "  # ", "  "));
    EXPECT_TRUE(edited.metrics.size() == 1 && edited.roles.at(0).rows.size() == 1) << text;
    EXPECT_TRUE(std::ranges::any_of(data->source.model->fields, &Field::role_is_guess));
    EXPECT_FALSE(std::ranges::any_of(edited.fields, &Field::role_is_guess));
  }
  EXPECT_LACKS(modelfile::starter_text(*shop().source.model, ""), "source");
}

TEST(ModelFile, OffsetsBecomeUtcOnRequest) {
  std::string late = "at,n\n";
  for (int row = 0; row < 40'000; ++row) late += "2025-03-01 10:00,1\n";
  const Sandbox sandbox(
      {{"a.csv", "at,n\n2025-03-01T01:30:00+02:00,1\n2025-03-01 22:00 -0330,2\n2025-03-01T12:00:00Z,3\n"},
       {"b.csv", "midnight,n\n2025-03-01T00:00:00+01,1\n2025-03-02T00:00:00+01,1\n"},
       {"c.csv", replaced(late, "at,n", "late,n") + "2025-03-01 10:00+05:45,1\n"},
       {"crossfoot.yaml", "version: 1\n"},
       {"more.yml", "{}\n"}});
  const auto range = [](const ingest::Source& source, const char* id) {
    return to_text(source.model->field(id).min) + " to " + to_text(source.model->field(id).max);
  };
  const auto converted = must(ingest::load(sandbox.data(), {.scratch = sandbox.home(), .offsets_to_utc = true}));
  EXPECT_EQ(range(converted, "a.at"), "2025-02-28T23:30:00 to 2025-03-02T01:30:00");
  EXPECT_EQ(range(converted, "b.midnight"), "2025-02-28T23:00:00 to 2025-03-01T23:00:00");
  EXPECT_EQ(range(converted, "c.late"), "2025-03-01T04:15:00 to 2025-03-01T10:00:00");
  for (const catalog::Entity& entity : converted.model->entities)
    EXPECT_HAS(join(entity.changes, " "), "converted to UTC");
  EXPECT_EQ(converted.model->skipped, Strings());
  EXPECT_EQ(range(must(ingest::load(sandbox.data(), {sandbox.home()})), "a.at"),
            "2025-03-01T01:30:00 to 2025-03-01T22:00:00");
}

}  // namespace
}  // namespace crossfoot::test
