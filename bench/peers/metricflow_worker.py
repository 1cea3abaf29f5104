"""Reads a structured query a line, and writes MetricFlow's SQL for it and the time taken."""

import json
import sys
import time
from datetime import datetime
from types import SimpleNamespace
from typing import Any

from metricflow.engine.metricflow_engine import MetricFlowEngine, MetricFlowQueryRequest, OutputColumnOrderMode
from metricflow.protocols.sql_client import SqlEngine
from metricflow.sql.render.duckdb_renderer import DuckDbSqlPlanRenderer
from metricflow_semantic_interfaces.implementations.semantic_manifest import PydanticSemanticManifest
from metricflow_semantic_interfaces.transformations.semantic_manifest_transformer import (
    PydanticSemanticManifestTransformer,
)
from metricflow_semantics.model.semantic_manifest_lookup import SemanticManifestLookup

SCHEMA: dict[str, dict[str, str]] = json.loads(sys.argv[1])
LOOKUPS = [table for table in SCHEMA if table != "orders"]
MEASURES = {
    "revenue": ("sum", "revenue"),
    "cost": ("sum", "cost"),
    "quantity": ("sum", "quantity"),
    "order_count": ("sum", "1"),
    "buyers": ("count_distinct", "customer_id"),
}


def entity(table: str, kind: str) -> dict[str, str]:
    return {"name": f"{table}_key", "type": kind, "expr": f"{table[:-1]}_id"}


def semantic_model(table: str) -> dict[str, Any]:
    labels = [column for column, stored in SCHEMA[table].items() if stored == "VARCHAR" or column == "quantity"]
    model: dict[str, Any] = {
        "name": table,
        "node_relation": {"schema_name": "main", "alias": table},
        "entities": [entity(table, "primary")],
        "dimensions": [{"name": column, "type": "categorical"} for column in labels],
    }
    if table == "orders":
        model["defaults"] = {"agg_time_dimension": "order_date"}
        model["entities"] += [entity(other, "foreign") for other in LOOKUPS]
        model["dimensions"].append({"name": "order_date", "type": "time", "type_params": {"time_granularity": "day"}})
        model["measures"] = [
            {"name": f"total_{name}", "agg": aggregate, "expr": expression}
            for name, (aggregate, expression) in MEASURES.items()
        ]
    return model


def make_engine() -> Any:
    simple = [
        {"name": f"total_{name}", "type": "simple", "type_params": {"measure": {"name": f"total_{name}"}}}
        for name in MEASURES
    ]
    profit = {"expr": "total_revenue - total_cost", "metrics": [{"name": "total_revenue"}, {"name": "total_cost"}]}
    # Every project must declare a time spine, though none of these queries reads it.
    spine = {
        "node_relation": {"schema_name": "main", "alias": "days"},
        "primary_column": {"name": "day", "time_granularity": "day"},
    }
    manifest = PydanticSemanticManifest.parse_obj(
        {
            "semantic_models": [semantic_model(table) for table in SCHEMA],
            "metrics": [*simple, {"name": "total_profit", "type": "derived", "type_params": profit}],
            "project_configuration": {"time_spines": [spine]},
        }
    )
    client = SimpleNamespace(sql_engine_type=SqlEngine.DUCKDB, sql_plan_renderer=DuckDbSqlPlanRenderer())
    return MetricFlowEngine(SemanticManifestLookup(PydanticSemanticManifestTransformer.transform(manifest)), client)


def dimension(column: str) -> str:
    if column == "month":
        return "metric_time__month"
    return next((f"{table}_key__{column}" for table in LOOKUPS if column in SCHEMA[table]), f"orders_key__{column}")


def translate(structured: dict[str, Any]) -> Any:
    metrics = [f"total_{measure}" for measure in structured["measures"]]
    conditions = [(column, f"= '{value}'") for column, value in structured.get("where", {}).items()]
    if "quantity_under" in structured:
        conditions.append(("quantity", f"< {structured['quantity_under']}"))
    first, last = map(datetime.fromisoformat, structured["period"]) if "period" in structured else (None, None)
    return MetricFlowQueryRequest.create(
        metric_names=metrics,
        group_by_names=[dimension(column) for column in structured.get("by", [])],
        where_constraints=[f"{{{{ Dimension('{dimension(column)}') }}}} {test}" for column, test in conditions],
        time_constraint_start=first,
        time_constraint_end=last,
        order_by_names=[f"-{metrics[0]}"] if "top" in structured else None,
        limit=structured.get("top"),
        output_column_order_mode=OutputColumnOrderMode.INPUT_ORDER,
    )


def main() -> None:
    engine = make_engine()
    for line in sys.stdin:
        request = translate(json.loads(line))
        start = time.perf_counter()
        sql = engine.explain(request).sql_statement.sql
        seconds = time.perf_counter() - start
        print(json.dumps({"sql": sql, "seconds": seconds}), flush=True)


if __name__ == "__main__":
    main()
