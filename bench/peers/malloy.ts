import { keyOf, load, lookups, schema, type Structured, tableOf, work } from "./worker.ts";

const { DuckDBDialect, mkFieldDef, SingleConnectionRuntime } = load("@malloydata/malloy");
const { BaseConnection } = load("@malloydata/malloy/connection");

// Malloy's own connection brings another version of DuckDB, and compiling needs only the columns.
class SchemaOnly extends BaseConnection {
  name = "duckdb";
  dialectName = "duckdb";
  getDigest = () => "schema";

  async fetchTableSchema(name: string, tablePath: string) {
    const dialect = new DuckDBDialect();
    const fields = Object.entries(schema[tablePath] ?? {}).map(([column, type]) =>
      mkFieldDef(dialect.parseDuckDBType(type), column),
    );
    return { type: "table", name, tablePath, dialect: "duckdb", connection: "duckdb", fields };
  }
}

const model = new SingleConnectionRuntime({ connection: new SchemaOnly() }).loadModel(`
  ${lookups.map((table) => `source: ${table} is duckdb.table('${table}') extend { primary_key: ${keyOf(table)} }`).join("\n")}
  source: orders is duckdb.table('orders') extend {
    primary_key: order_id
    ${lookups.map((table) => `join_one: ${table} with ${keyOf(table)}`).join("\n")}
    measure:
      total_revenue is revenue.sum()
      total_quantity is quantity.sum()
      total_profit is revenue.sum() - cost.sum()
      total_order_count is count()
      total_buyers is count(customer_id)
  }`);

const path = (column: string): string => (tableOf(column) === "orders" ? column : `${tableOf(column)}.${column}`);

function translate({ measures, by = [], period, where = {}, quantity_under, top }: Structured): string {
  return `run: orders -> {\n${[
    ...by.map((column) => `group_by: ${column === "month" ? "order_date.month" : path(column)}`),
    ...measures.map((measure) => `aggregate: total_${measure}`),
    ...Object.entries(where).map(([column, value]) => `where: ${path(column)} = '${value}'`),
    period ? `where: order_date >= @${period[0]} and order_date <= @${period[1]}` : "",
    quantity_under ? `where: quantity < ${quantity_under}` : "",
    top ? `limit: ${top}` : "",
  ].join("\n")}\n}`;
}

await work(translate, (query) => model.loadQuery(query).getSQL());
