// What Malloy's and Cube's workers share. Each reads a structured query a line, and writes its SQL and the time taken.
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

export interface Structured {
  measures: string[];
  by?: string[];
  period?: [first: string, last: string];
  where?: Record<string, string>;
  quantity_under?: number;
  top?: number;
}

/** The type of each column, by table. A star has `stores` and the like beside `orders`. */
export const schema: Record<string, Record<string, string>> = JSON.parse(process.argv[2] ?? "{}");

export const lookups = Object.keys(schema).filter((table) => table !== "orders");

export const keyOf = (table: string): string => `${table.slice(0, -1)}_id`;

export const tableOf = (column: string): string => lookups.find((table) => schema[table]?.[column]) ?? "orders";

/** The peers are installed outside the checkout. */
export const load = createRequire(`${process.env.CROSSFOOT_BENCH_PEERS}/`);

/** Only `compile` is timed: a peer's user would have written its own kind of query to begin with. */
export async function work<Query>(
  translate: (structured: Structured) => Query,
  compile: (query: Query) => Promise<string> | string,
): Promise<void> {
  for await (const line of createInterface(process.stdin)) {
    const query = translate(JSON.parse(line));
    const start = performance.now();
    const sql = await compile(query);
    const seconds = (performance.now() - start) / 1000;
    process.stdout.write(`${JSON.stringify({ sql, seconds })}\n`);
  }
}
