import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Validator } from "@seriousme/openapi-schema-validator";
import { Ajv2020 } from "ajv/dist/2020.js";
import { eventually } from "./support/client.ts";
import { program } from "./support/program.ts";
import { governed, localShop, sales } from "./support/shop.ts";

const total = (rows) => rows.reduce((sum, row) => sum + row.at(-1), 0);

test("an answer is the command line's, and its receipt verifies there", async (t) => {
  const { client, args, env } = await localShop(t);
  const answer = await client.call("ask", { question: "revenue by region" });
  assert.deepEqual(answer.result.rows, [
    ["South", 44],
    ["North", 19],
  ]);
  const run = (words, input?) =>
    JSON.parse(execFileSync(program, [...words, "--json", ...args], { env, input }).toString());
  assert.equal(run(["ask", "revenue by region"]).digest, answer.digest);
  assert.equal(run(["verify", "-"], JSON.stringify(answer)).verified, true);
  assert.equal((await client.call("verify", { receipt: answer })).verified, true);
  answer.result.rows[0][1] = 45;
  assert.match((await client.call("verify", { receipt: answer })).problems[0], /45 in the receipt, but 44/);
});

test("the description is valid OpenAPI, and every tool's result fits it", async (t) => {
  const { client } = await localShop(t, { data: governed });
  const description = (await client.get("/api/openapi.json")).json;
  assert.deepEqual(await new Validator().validate(structuredClone(description)), { valid: true });
  const ajv = new Ajv2020();
  const uncalled = new Set(Object.keys(description.paths));
  const call = async (tool, input = {}) => {
    const { requestBody, responses } = description.paths[`/api/${tool}`].post;
    assert.ok(ajv.validate(requestBody.content["application/json"].schema, input), tool);
    const result = await client.call(tool, input);
    assert.ok(ajv.validate(responses[200].content["application/json"].schema, result), `${tool}: ${ajv.errorsText()}`);
    uncalled.delete(`/api/${tool}`);
    return result;
  };
  const { handle, plan } = await call("ask", { question: "takings by region" });
  const sides = { measure: "takings", subject: "North", base: "South" };
  const { id } = await call("save_report", { handle });
  const example = (await call("rate", { handle, good: true })).id;
  for (const [tool, input] of Object.entries({
    status: {},
    describe_data: {},
    list_metrics: {},
    traces: {},
    usage: {},
    list_reports: {},
    list_examples: {},
    chat: { line: "by product instead", after: handle, detail: "view" },
    describe_metric: { metric: "income" },
    resolve_value: { text: "kettles" },
    resolve_period: { text: "last year" },
    complete: { text: "tak" },
    validate_plan: { plan },
    run_plan: { plan },
    compare: sides,
    drivers: sides,
    test: sides,
    fetch_result: { handle },
    verify: { handle },
    drill: { handle, row: 0 },
    show_report: { id },
    rerun_report: { id },
    pin_report: { id, pinned: true },
    show_example: { id: example },
    set_example: { id: example, standing: "promoted" },
    cancel: { correlation_id: "none" },
    settle: { settings: {} },
  }))
    await call(tool, input);
  await call("confirm_deletion", {
    preview: (await call("preview_deletion", { id })).preview,
    reply: "CONFIRM DELETE",
  });
  await call("restore_report", { id });
  assert.deepEqual(
    [...uncalled],
    ["/api/health", "/api/ready", "/metrics", "/api/upload", "/api/export", "/api/reveal"],
  );
});

test("arguments that do not fit are refused by name", async (t) => {
  const { client } = await localShop(t);
  const wide = Object.fromEntries(Array.from({ length: 600 }, (_, at) => [at, 0]));
  for (const [tool, body, expected] of [
    ["ask", {}, /needs "question"/],
    ["ask", { question: 5 }, /"question" must be text/],
    ["ask", { question: "revenue", role: "owner" }, /takes question, after, mode and detail/],
    ["ask", { question: "revenue", mode: "ai" }, /needs a language model/],
    ["ask", '{"question": "a", "question": "b"}', /given twice/],
    ["ask", "[", /not valid JSON/],
    ["ask", [], /must be a JSON object/],
    ["ask?source=uplaod", { question: "revenue" }, /source=upload/],
    ["drill", { handle: "x", row: -1 }, /"row" must be a whole number from 0/],
    ["run_plan", { plan: wide }, /more than 500 keys/],
    ["run_plan", { plan: { sql: "SELECT 1" } }, /./],
    ["export", { handle: "x", format: "../x" }, /"format" must be csv/],
  ]) {
    const { status, json } = await client.send(`/api/${tool}`, body);
    assert.equal(status, 400, tool);
    assert.match(json.text, expected);
  }
  assert.equal((await client.get("/api/ask")).headers.allow, "POST");
  assert.equal((await client.get("/../../etc/passwd")).status, 404);
});

test("a follow-up goes on from the answer that it names", async (t) => {
  const { client } = await localShop(t);
  const north = await client.call("ask", { question: "revenue in the North" });
  const all = await client.call("ask", { question: "revenue" });
  const follow = async ({ handle }) =>
    (await client.call("ask", { question: "and in 2025?", after: handle })).result.rows;
  assert.deepEqual([await follow(north), await follow(all)], [[[3]], [[15]]]);
  const asked = await client.call("chat", { line: "revenue in May" });
  assert.equal(asked.status, "clarify");
  const option = asked.options.findIndex(({ label }) => label.includes("2025"));
  assert.deepEqual((await client.call("chat", { option, after: asked.handle })).result.rows, [[8]]);
  assert.equal(await client.refusal("chat", { option: 9, after: asked.handle }), "400 bad_call");
});

test("a drill splits exactly the row that was clicked", async (t) => {
  const { client } = await localShop(t, {
    data: { "sales.csv": `${sales["sales.csv"]},,Kettle,64,\n2025-03-31,,Teapot,128,\n` },
  });
  for (const [question, expected] of Object.entries({
    "revenue by region": [192, 44, 19],
    "revenue by year": [143, 48, 64],
    "top 1 product by revenue in 2025": [130],
    "share of revenue by region in 2026": [32, 16],
    "revenue by quarter and region in the first quarter of 2025": [3, 4, 128],
  })) {
    const { handle, result } = await client.call("ask", { question });
    const totals = [];
    for (const row of result.rows.keys()) totals.push(total((await client.call("drill", { handle, row })).result.rows));
    assert.deepEqual(totals, expected, question);
  }
  const weekdays = await client.call("ask", { question: "revenue by weekday in 2025", detail: "view" });
  assert.ok(weekdays.view.blocks[0].can_drill.every((can) => !can));
  assert.equal(await client.refusal("drill", { handle: weekdays.handle, row: 0 }), "400 unsupported");
});

test("compare, drivers and test take their sides as given", async (t) => {
  const { client } = await localShop(t);
  const rows = async (tool, input) => (await client.call(tool, { measure: "revenue", ...input })).result.rows;
  assert.deepEqual(await rows("compare", { subject: "North", base: "South" }), [[19, 44, -25]]);
  assert.deepEqual(await rows("compare", { subject: "South", base: "North", where: "2025" }), [[12, 3, 9]]);
  assert.deepEqual(await rows("compare", { subject: "Q1 2025", base: "Q2 2025" }), [[7, 8, -1]]);
  assert.deepEqual(await rows("compare", { subject: "Q2 2025", base: "Q1 2025", where: "South" }), [[8, 4, 4]]);
  assert.deepEqual(await rows("compare", { subject: "2026", base: "2025", where: "since February 2025" }), [
    [48, 14, 34],
  ]);
  // Today is 15 June, so 75 days of this quarter are over.
  assert.deepEqual(await rows("compare", { subject: "this quarter", base: "last quarter" }), [[32, 16, 16]]);
  const { text, assumptions } = await client.call("compare", {
    measure: "revenue",
    subject: "2025",
    base: "this year",
  });
  assert.match(text, /\(1 Jan 2025 to 14 Jun 2025\) is 15\..*\(1 Jan 2026 to 14 Jun 2026\) is 48\./);
  assert.match(assumptions.join(), /the base may be only partly covered/);
  const gaps = await rows("drivers", { subject: "North", base: "South", by: "product" });
  assert.deepEqual(Object.fromEntries(gaps.map((row) => [row[0], row[3]])), { Kettle: 13, Teapot: -30, Samovar: -8 });
  const tested = await client.call("test", { measure: "average revenue", subject: "North", base: "South" });
  assert.equal(tested.plan.analysis.kind, "test");
  for (const wrong of [
    { subject: "Atlantis" },
    { subject: "South" },
    { subject: "North by product" },
    { measure: "revenue in 2025" },
    { by: "North" },
    { subject: "North in 2025" },
    { subject: "2027", base: "2025" },
    { subject: "2025", base: "2019" },
  ])
    assert.equal(
      await client.refusal("compare", { measure: "revenue", subject: "North", base: "South", ...wrong }),
      "400 bad_call",
    );
});

test("compare keeps currencies apart", async (t) => {
  const data = { "sales.csv": "region,amount,currency\nNorth,1,USD\nSouth,2,USD\nNorth,4,EUR\nSouth,16,EUR\n" };
  const { client } = await localShop(t, { data });
  const rows = async (more) =>
    (await client.call("compare", { measure: "amount", subject: "North", base: "South", ...more })).result.rows;
  assert.deepEqual(await rows({ where: "USD" }), [[1, 2, -1]]);
  for (const more of [{}, { by: "currency" }])
    assert.deepEqual(await rows(more), [
      ["EUR", 4, 16, -12],
      ["USD", 1, 2, -1],
    ]);
});

test("a month that is set against an earlier one is not drilled into days", async (t) => {
  const data = { "sales.csv": "date,region,revenue\n2025-01-31,North,1\n2025-01-05,South,2\n2025-02-28,North,4\n" };
  const { client } = await localShop(t, { data });
  const { handle } = await client.call("ask", {
    question: "total revenue and total revenue 1 month earlier by month in Feb 2025",
  });
  assert.deepEqual((await client.call("drill", { handle, row: 0 })).result.rows, [
    ["North", 4, 1],
    ["South", 0, 2],
  ]);
});

test("a change to an included file takes effect, for a role too, and a follow-up never loses its filter", async (t) => {
  const rules = (region, more = "") =>
    `${more}policy: {version: "1", roles: {local: {rows: {sales: "region = '${region}'"}}}}`;
  const data = { ...sales, "crossfoot.yaml": "include: rules.yaml", "rules.yaml": rules("North") };
  const { client, source } = await localShop(t, { data, flags: ["--role", "local"] });
  const { handle } = await client.call("ask", { question: "revenue for Kettle" });
  appendFileSync(join(source, "sales.csv"), "2026-06-01,North,Kettle,64,\n");
  await eventually(async () => (await client.refusal("fetch_result", { handle })) === "409 stale");
  writeFileSync(join(source, "rules.yaml"), rules("South", "entities: {sales: {fields: {product: {hidden: true}}}}\n"));
  await eventually(async () => (await client.rows("revenue"))[0][0] === 44);
  assert.equal(
    (await client.call("ask", { question: "what about average revenue", after: handle })).status,
    "declined",
  );
});

test("values, periods and metrics resolve", async (t) => {
  const { client } = await localShop(t, { data: governed });
  const values = async (text) => (await client.call("resolve_value", { text })).matches;
  assert.deepEqual(await values("kettles"), [{ field: "sales.product", value: "Kettle", exact: true }]);
  assert.deepEqual(await values("Samovra"), [{ field: "sales.product", value: "Samovar", exact: false }]);
  assert.deepEqual(await values("buyer1@example.org"), []);
  const periods = async (text) => (await client.call("resolve_period", { text })).readings;
  assert.deepEqual(await periods("last quarter"), [[{ from: "2026-01-01", until: "2026-04-01" }]]);
  assert.deepEqual(await periods("from March to May 2025"), [[{ from: "2025-03-01", until: "2025-06-01" }]]);
  assert.equal((await periods("May")).length, 2);
  assert.deepEqual(await periods("kettles"), []);
  assert.deepEqual((await client.call("describe_metric", { metric: "Income" })).dimensions, [
    "sales.region",
    "sales.product",
  ]);
  const { plan } = await client.call("ask", { question: "takings" });
  plan.measures[0].metric = "tkaings";
  const verdict = await client.call("validate_plan", { plan });
  assert.deepEqual([verdict.valid, verdict.pointer, verdict.allowed], [false, "/measures/0/metric", ["takings"]]);
});

test("completion marks what is known, and offers only what may be seen", async (t) => {
  const { client } = await localShop(t);
  const text = "révenue of Kettles by region last year zorp sam";
  const { stretches, suggestions } = await client.call("complete", { text });
  assert.equal(stretches.map((one) => one.text).join(""), text);
  assert.deepEqual(
    stretches.filter(({ kind }) => kind !== "plain").map((one) => `${one.text}: ${one.kind}`),
    ["révenue: measure", "Kettles: value", "region: dimension", "last year: period", "zorp: unknown"],
  );
  assert.deepEqual(
    suggestions.map((one) => one.text),
    [text.replace(/sam$/, "Samovar")],
  );
  for (const personal of ["buyer1", "buyer e"])
    assert.deepEqual((await client.call("complete", { text: personal })).suggestions, []);
});

test("a long result comes in pages that say so", async (t) => {
  const lines = Array.from({ length: 2500 }, (_, at) => `d${at},${at}\nd${at},0`);
  const { client } = await localShop(t, { data: { "stock.csv": `depot,units\n${lines.join("\n")}` } });
  let { handle, result } = await client.call("ask", { question: "total units by depot", detail: "brief" });
  assert.deepEqual([result.rows.length, result.complete, result.all_rows], [1000, false, 2500]);
  assert.match(
    (await client.send("/api/verify", { receipt: await client.call("fetch_result", { handle, offset: 0 }) })).json.text,
    /Give its handle/,
  );
  const rows = result.rows;
  while (result.next_offset)
    rows.push(...({ result } = await client.call("fetch_result", { handle, offset: result.next_offset })).result.rows);
  assert.deepEqual([rows.length, total(rows)], [2500, (2499 * 2500) / 2]);
});

test("a deletion takes one reply, which must be exact", async (t) => {
  const { client } = await localShop(t);
  const { handle } = await client.call("ask", { question: "revenue for Kettle" });
  const { id } = await client.call("save_report", { handle, pinned: true });
  const kept = async () => (await client.call("list_reports")).reports.map((report) => report.pinned);
  const { preview } = await client.call("preview_deletion", { words: "kettle" });
  await client.call("confirm_deletion", { preview, reply: "confirm delete" });
  assert.equal(await client.refusal("confirm_deletion", { preview, reply: "CONFIRM DELETE" }), "404 unknown_handle");
  const after = (await client.call("chat", { line: "delete my reports about Kettle" })).handle;
  await client.call("ask", { question: "revenue", after });
  await client.call("chat", { line: "CONFIRM DELETE", after });
  assert.equal((await client.call("ask", { question: `delete report ${id}` })).state, "UNSAFE");
  assert.deepEqual(await kept(), [true]);
  await client.call("chat", {
    line: "CONFIRM DELETE",
    after: (await client.call("chat", { line: `delete report ${id}` })).handle,
  });
  assert.deepEqual(await kept(), []);
});

test("changed files are read again, and old figures are not passed off as theirs", async (t) => {
  const { client, source } = await localShop(t, { data: governed });
  const { handle } = await client.call("ask", { question: "takings" });
  const { id } = await client.call("save_report", { handle });
  appendFileSync(join(source, "sales.csv"), "2026-06-01,North,Kettle,64,\n");
  await eventually(async () => (await client.call("rerun_report", { id })).result.rows[0][0] === 127);
  for (const tool of ["save_report", "fetch_result"]) assert.equal(await client.refusal(tool, { handle }), "409 stale");
  assert.deepEqual((await client.call("ask", { question: "only North", after: handle })).result.rows, [[83]]);

  writeFileSync(join(source, "crossfoot.yaml"), "policy: [");
  await eventually(async () => (await client.get("/api/ready")).status === 503);
  assert.equal(await client.refusal("ask", { question: "takings" }), "503 busy");
  assert.equal((await client.get("/api/health")).status, 200);
  writeFileSync(join(source, "crossfoot.yaml"), governed["crossfoot.yaml"]);
  await eventually(async () => (await client.get("/api/ready")).status === 200);
});

test("markup and formulas stay text in every export", async (t) => {
  const { client } = await localShop(t, {
    data: { "sales.csv": "region,revenue\n<script>alert(1)</script>,2\n=1+1,1\n" },
  });
  const { handle, result } = await client.call("ask", { question: "revenue by region" });
  assert.deepEqual(result.rows, [
    ["<script>alert(1)</script>", 2],
    ["=1+1", 1],
  ]);
  const file = (format) => client.send("/api/export", { handle, format });
  const page = await file("html");
  assert.match(page.headers["content-disposition"], /^attachment/);
  assert.equal(page.headers["x-content-type-options"], "nosniff");
  assert.ok(!page.text.includes("<script>alert") && page.text.includes("&lt;script&gt;alert"));
  assert.match((await file("csv")).text, /^"?'=1\+1/m);
  assert.equal((await file("parquet")).bytes.subarray(-4).toString(), "PAR1");
  assert.equal((await client.call("verify", { receipt: (await file("json")).json })).verified, true);
});

test("a repeated question has its own handle and trace, and follows every change", async (t) => {
  const { client, source, args, env } = await localShop(t);
  const ask = () => client.call("ask", { question: "revenue by region" });
  const settled = async () => [await ask(), await ask(), await ask(), await ask()];
  const [first, , third, fourth] = await settled();
  const lasting = (answer) => ({ ...answer, timing: 0, correlation_id: 0, handle: 0, cached: 0 });
  assert.deepEqual(lasting(fourth), lasting(first));
  assert.equal(fourth.timing.resolve_us, 0);
  assert.notEqual(fourth.correlation_id, third.correlation_id);
  const only = await client.call("ask", { question: "only North", after: fourth.handle });
  assert.deepEqual(only.result.rows, [["North", 19]]);
  const traced = execFileSync(program, ["trace", "--json", fourth.correlation_id], { env }).toString();
  assert.match(traced, new RegExp(first.digest));

  execFileSync(program, ["ask", ...args, "I prefer bullets"], { env });
  assert.equal((await ask()).voice.layout, "bullets");
  await settled();
  writeFileSync(join(source, "sales.csv"), sales["sales.csv"].replace(",32,", ",64,"));
  assert.equal(total((await ask()).result.rows), 95);
});
