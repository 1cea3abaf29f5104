import { keyOf, load, lookups, schema, type Structured, tableOf, work } from "./worker.ts";

// The native planner is a download from outside npm.
process.env.CUBEJS_TESSERACT_SQL_PLANNER = "false";
// Its warning about that would go among the replies.
console.log = console.error;
const { compile } = load("@cubejs-backend/schema-compiler");
const { DuckDBQuery } = load("@cubejs-backend/duckdb-driver/dist/src/DuckDBQuery.js");

function cubeOf(table: string): string {
  const dimensions = Object.entries(schema[table] ?? {}).map(([column, stored]) => {
    const type = { DATE: "time", VARCHAR: "string" }[stored] ?? "number";
    return `${column}: {sql: '${column}', type: '${type}', primary_key: ${column === keyOf(table)}}`;
  });
  const joins = lookups.map(
    (other) =>
      `${other}: {relationship: 'many_to_one', sql: \`\${CUBE}.${keyOf(other)} = \${${other}}.${keyOf(other)}\`}`,
  );
  const facts = `joins: {${joins}}, measures: {
    total_revenue: {sql: 'revenue', type: 'sum'},
    total_cost: {sql: 'cost', type: 'sum'},
    total_quantity: {sql: 'quantity', type: 'sum'},
    total_profit: {sql: \`\${total_revenue} - \${total_cost}\`, type: 'number'},
    total_order_count: {sql: '*', type: 'count'},
    total_buyers: {sql: 'customer_id', type: 'count_distinct'},
  }`;
  return `cube('${table}', {sql_table: '${table}', dimensions: {${dimensions}}, ${table === "orders" ? facts : ""}});`;
}

const files = Object.keys(schema).map((table) => ({ fileName: `${table}.js`, content: cubeOf(table) }));
// Models in JavaScript use no templates.
const options = { standalone: true, nativeInstance: { newJinjaEngine: () => ({}) } };
const compilers = await compile({ localPath: () => ".", dataSchemaFiles: async () => files }, options);

const member = (column: string): string => `${tableOf(column)}.${column}`;

function translate({ measures, by = [], period, where = {}, quantity_under, top }: Structured): object {
  const granularity = by.includes("month") ? "month" : undefined;
  return {
    measures: measures.map((measure) => `orders.total_${measure}`),
    dimensions: by.filter((column) => column !== "month").map(member),
    timeDimensions: granularity || period ? [{ dimension: "orders.order_date", granularity, dateRange: period }] : [],
    filters: [
      ...Object.entries(where).map(([column, value]) => ({
        member: member(column),
        operator: "equals",
        values: [value],
      })),
      ...(quantity_under ? [{ member: "orders.quantity", operator: "lt", values: [String(quantity_under)] }] : []),
    ],
    rowLimit: top,
    timezone: "UTC",
  };
}

await work(translate, (query) => {
  const [sql, parameters]: [string, string[]] = new DuckDBQuery(compilers, query).buildSqlAndParams();
  let next = 0;
  // The DuckDB shell binds no parameters.
  return sql.replaceAll("?", () => `'${parameters[next++]}'`);
});
