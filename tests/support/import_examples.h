// One small shop, written in each shape that dbt has, and as Ossie.
#pragma once

#include <string>

#include "support/example_tables.h"

namespace crossfoot::test {

inline Files shop_tables() {
  return generated_tables(
      {{"fct_orders",
        "order_id:key customer_id:ref ordered_at:time shipped_at:time status:new|paid|void is_gift:flag amount:number"},
       {"dim_customers", "id:key region_id:ref tier:gold|plain joined_on:date"},
       {"regions", "id:key name:North|South"},
       {"visits", "visitor:ref seen_at:time"},
       {"stock", "customer_id:ref counted_on:date units:whole"}});
}

inline const std::string legacy_models = R"yaml(
models:
  - {name: orders, config: {alias: FctOrders}}
semantic_models:
  - name: orders
    model: ref('orders')
    defaults: {agg_time_dimension: ordered_at}
    entities:
      - {name: order, type: primary, expr: order_id}
      - {name: customer, type: foreign, expr: customer_id}
    dimensions:
      - {name: ordered_at, type: time, type_params: {time_granularity: day}}
      - {name: shipped_at, type: time, type_params: {time_granularity: day}}
      - {name: status, type: categorical, expr: UPPER(status)}
      - {name: size, type: categorical, expr: "case when amount >= 50 then 'large' else 'small' end"}
    measures:
      - {name: revenue, agg: sum, expr: amount, create_metric: true, label: Takings}
      - {name: order_count, agg: count, expr: order_id}
      - {name: buyers, agg: count_distinct, expr: customer_id}
      - {name: gifts, agg: sum_boolean, expr: is_gift}
      - {name: p90, agg: percentile, expr: amount, agg_params: {percentile: 0.9}, agg_time_dimension: shipped_at}
  - name: customers
    model: ref("shop", "dim_customers")
    defaults: {agg_time_dimension: joined_on}
    entities:
      - {name: customer, type: primary, expr: id}
      - {name: region, type: foreign, expr: region_id}
    dimensions:
      - {name: tier, type: categorical}
      - {name: joined_on, type: time, type_params: {time_granularity: day}}
    measures:
      - {name: customer_count, agg: sum, expr: 1}
  - name: regions
    model: ref('regions')
    entities: [{name: region, type: primary, expr: id}]
    dimensions: [{name: name, type: categorical}]
  - name: visits
    model: ref('visits')
    primary_entity: visit
    defaults: {agg_time_dimension: seen_at}
    entities: [{name: customer, type: foreign, expr: visitor}]
    dimensions: [{name: seen_at, type: time, type_params: {time_granularity: day}}]
    measures:
      - {name: visit_count, agg: sum, expr: 1}
      - {name: visitors, agg: count_distinct, expr: visitor}
  - name: stock
    model: ref('stock')
    primary_entity: count
    defaults: {agg_time_dimension: counted_on}
    entities: [{name: customer, type: foreign, expr: customer_id}]
    dimensions: [{name: counted_on, type: time, type_params: {time_granularity: day}}]
    measures:
      - name: units
        agg: sum
        non_additive_dimension: {name: counted_on, window_choice: max, window_groupings: [customer]}
)yaml";

inline const std::string legacy_metrics = R"yaml(
metrics:
  - {name: order_count, type: simple, type_params: {measure: order_count}}
  - {name: gifts, type: simple, type_params: {measure: gifts}}
  - {name: p90, type: simple, type_params: {measure: {name: p90, fill_nulls_with: 0}}}
  - {name: units, type: simple, type_params: {measure: units}}
  - name: northern_revenue
    type: simple
    type_params: {measure: revenue}
    filter:
      - "{{ Dimension('region__name', entity_path=['customer']) }} = 'North' or {{ Dimension('order__size') }} != 'small'"
      - "{{ TimeDimension('metric_time', 'month') }} >= '2020-02-01'"
  - {name: order_value, type: ratio, type_params: {numerator: revenue, denominator: order_count}}
  - name: growth
    type: derived
    type_params:
      expr: (revenue - before) / NULLIF(before, 0)
      metrics: [{name: revenue}, {name: revenue, alias: before, offset_window: 1 month}]
  - {name: revenue_mtd, type: cumulative, type_params: {measure: revenue, grain_to_date: month}}
  - name: visit_rate
    type: conversion
    type_params:
      conversion_type_params: {entity: customer, base_measure: visit_count, conversion_measure: order_count, window: 7 days}
saved_queries:
  - {name: weekly, query_params: {metrics: [revenue]}}
)yaml";

inline const std::string latest_project = R"yaml(
models:
  - name: staging_orders
  - name: fct_orders
    semantic_model: {enabled: true, name: orders}
    agg_time_dimension: ordered_at
    columns:
      - {name: order_id, entity: {type: primary, name: order}}
      - {name: customer_id, entity: {type: foreign, name: customer}}
      - {name: ordered_at, granularity: day, dimension: time}
      - {name: shipped_at, granularity: day, dimension: {type: time}}
      - {name: amount}
    derived_semantics:
      dimensions:
        - {name: size, type: categorical, expr: "case when amount >= 50 then 'large' else 'small' end"}
    metrics:
      - {name: revenue, type: simple, agg: sum, expr: amount, label: Takings}
      - {name: order_count, agg: count, expr: order_id}
      - {name: gifts, type: simple, agg: sum_boolean, expr: is_gift}
      - {name: p90, type: simple, agg: percentile, expr: amount, percentile: 0.9, agg_time_dimension: shipped_at, fill_nulls_with: 0}
      - name: northern_revenue
        type: simple
        agg: sum
        expr: amount
        filter:
          - "{{ Dimension('customer__region__name') }} = 'North' or {{ Dimension('order__size') }} <> 'small'"
          - "{{ Dimension('metric_time').grain('month') }} >= '2020-02-01'"
  - name: dim_customers
    semantic_model: true
    columns:
      - {name: id, entity: {type: primary, name: customer}}
      - {name: region_id, entity: {type: foreign, name: region}}
  - name: regions
    semantic_model: {enabled: true}
    columns:
      - {name: id, entity: {type: primary, name: region}}
      - {name: name, dimension: categorical}
  - name: visits
    semantic_model: {enabled: true}
    agg_time_dimension: seen_at
    columns:
      - {name: visitor, entity: {type: foreign, name: customer}}
      - {name: seen_at, granularity: day, dimension: {type: time}}
    metrics: [{name: visit_count, type: simple, agg: count, expr: 1, hidden: true}]
  - name: stock
    semantic_model: {enabled: true}
    agg_time_dimension: counted_on
    columns:
      - {name: customer_id, entity: {type: foreign, name: customer}}
      - {name: counted_on, granularity: day, dimension: {type: time}}
    metrics:
      - {name: units, type: simple, agg: sum, non_additive_dimension: {name: counted_on, window_agg: max, group_by: [customer]}}
metrics:
  - {name: order_value, type: ratio, numerator: revenue, denominator: {name: order_count}}
  - name: growth
    type: derived
    expr: (revenue - before) / NULLIF(before, 0)
    input_metrics: [revenue, {name: revenue, alias: before, offset_window: 1 month}]
  - {name: revenue_mtd, type: cumulative, input_metric: revenue, grain_to_date: month}
  - {name: visit_rate, type: conversion, entity: customer, base_metric: visit_count, conversion_metric: order_count, window: 7 days}
)yaml";

// As dbt leaves it: nulls for what is unset, counts as sums, and simple metrics both with measures and without.
inline const std::string shop_manifest = R"json({
"semantic_models": [{
  "name": "orders", "description": null, "primary_entity": null, "defaults": {"agg_time_dimension": "ordered_at"},
  "node_relation": {"alias": "fct_orders", "schema_name": "shop", "database": "db", "relation_name": "db.shop.fct_orders"},
  "entities": [{"name": "order", "type": "primary", "expr": "order_id"}],
  "dimensions": [
    {"name": "ordered_at", "type": "time", "expr": null, "type_params": {"time_granularity": "day", "validity_params": null}},
    {"name": "status", "type": "categorical", "expr": null, "is_partition": false, "type_params": null}],
  "measures": [
    {"name": "revenue", "agg": "sum", "expr": "amount", "create_metric": true, "agg_params": null, "non_additive_dimension": null},
    {"name": "order_count", "agg": "sum", "expr": "CASE WHEN order_id IS NOT NULL THEN 1 ELSE 0 END", "create_metric": false}]}],
"metrics": [
  {"name": "revenue", "type": "simple", "filter": null,
   "type_params": {"measure": {"name": "revenue", "filter": null}, "expr": "revenue", "metric_aggregation_params": null}},
  {"name": "paid_orders", "type": "simple",
   "filter": {"where_filters": [{"where_sql_template": "{{ Dimension('order__status') }} = 'paid'\n"}]},
   "type_params": {"measure": {"name": "order_count", "filter": null, "fill_nulls_with": 0}, "window": null}},
  {"name": "typical", "type": "simple", "type_params": {"measure": null, "expr": "amount", "is_private": true,
   "metric_aggregation_params": {"semantic_model": "orders", "agg": "percentile", "agg_params": {"percentile": 0.5}}}},
  {"name": "typical_last_year", "type": "derived", "type_params": {"expr": "typical",
   "metrics": [{"name": "typical", "alias": null, "offset_window": {"count": 1, "granularity": "year"}, "offset_to_grain": null}]}},
  {"name": "weekly_revenue", "type": "cumulative", "type_params": {"measure": {"name": "revenue"}, "window": null,
   "cumulative_type_params": {"window": {"count": 7, "granularity": "day"}, "period_agg": "last", "metric": null}}}],
"project_configuration": {"time_spines": []},
"saved_queries": []})json";

// Flat, and open at its list of metrics.
inline const std::string ossie_shop = R"yaml(
version: 0.2.0.dev0
name: shop
datasets:
  - name: orders
    source: db.shop.FctOrders
    primary_key: [order_id]
    fields:
      - {name: total, expression: {dialects: [{dialect: MDX, expression: "[Amount]"}, {dialect: SNOWFLAKE, expression: Amount}]}}
      - {name: code, expression: {dialects: [{dialect: ANSI_SQL, expression: "substr(status, 1, 2)"}]}}
  - {name: customers, source: dim_customers, primary_key: [id]}
  - {name: visits, source: visits}
  - {name: recent, source: SELECT * FROM fct_orders}
relationships:
  - {name: buyer, from: orders, to: customers, from_columns: [customer_id], to_columns: [id]}
  - {name: payer, from: recent, to: customers, from_columns: [customer_id], to_columns: [id]}
  - {name: visitor, from: visits, to: orders, from_columns: [visitor, visitor], to_columns: [order_id, customer_id]}
metrics:
)yaml";

}  // namespace crossfoot::test
