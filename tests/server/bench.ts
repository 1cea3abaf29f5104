// ./dev bench clients. It prints its figures, and fails only where an answer differs or a request fails.
import assert from "node:assert/strict";
import { Client, eventually } from "./support/client.ts";
import { serve } from "./support/program.ts";
import { mockProvider } from "./support/provider.ts";
import { sales } from "./support/shop.ts";

const cleanUps = [];
const scope = { after: (cleanUp) => cleanUps.push(cleanUp) };
const unlimited = "server: {hosts: [localhost], limits: {requests_per_minute: 1000000000}}";
const small = {
  data: sales,
  questions: ["revenue", "revenue by region", "top 2 products by revenue in 2025", "revenue by quarter"],
};
const demo = {
  questions: [
    "revenue last month",
    "top 5 brands by gross profit last year",
    "return rate by category",
    "revenue by month in Germany",
  ],
};

const at = (times, share) => times.toSorted((a, b) => a - b)[Math.ceil(share * times.length) - 1];

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function inParallel(clients, count, work) {
  let next = 0;
  await Promise.all(
    Array.from({ length: clients }, async () => {
      while (next < count) await work(next++);
    }),
  );
}

async function manyClients(name, { data, questions }) {
  const client = new Client((await serve(scope, { data, config: unlimited })).address);
  const expected = [];
  for (const question of questions) expected.push((await client.call("ask", { question })).result.rows);
  const all = (clients) =>
    timed(() =>
      inParallel(clients, 640, async (index) =>
        assert.deepEqual(await client.rows(questions[index % 4]), expected[index % 4]),
      ),
    );
  const [alone, together] = [await all(1), await all(64)];
  console.log(`${name}: 64 clients get the same 640 answers as one, in ${(together / alone).toFixed(2)}x the time`);
}

async function openStreams() {
  const provider = await mockProvider(scope);
  provider.behaviour = "hang";
  const client = new Client(
    (
      await serve(scope, {
        data: sales,
        config: `${provider.config}budget: {day: {tokens: 100000000, seconds: 1000000, usd: 1000}}`,
      })
    ).address,
  );
  const latencies = async () => {
    const times = [];
    for (let count = 0; count < 1000; count++) times.push(await timed(() => client.rows("revenue by region")));
    return `median ${at(times, 0.5).toFixed(1)} ms, worst ${at(times, 1).toFixed(1)} ms`;
  };
  const before = await latencies();
  const streams = await Promise.all(
    Array.from({ length: 200 }, () => client.stream("ask", { question: "dosh by region", mode: "ai" })),
  );
  await eventually(() => provider.received.length === 200);
  const during = await latencies();
  assert.equal(await client.metric("crossfoot_calls_under_way"), 200);
  console.log(`1,000 questions with no stream open: ${before}; with 200 open: ${during}`);
  for (const stream of streams) stream.close();
}

async function memory() {
  const { address, server } = await serve(scope, { data: sales, config: unlimited });
  server.stderr.removeAllListeners("data").resume();
  const client = new Client(address);
  const sizes = [];
  for (let part = 0; part < 10; part++) {
    await inParallel(4, 2000, (index) => {
      // No two literals are alike, so that whatever is kept for each would show.
      const question = `${small.questions[index % 4]} where revenue is under ${part * 2000 + index + 100}`;
      return index % 10 === 0
        ? client.stream("chat", { line: question }).then((stream) => stream.until())
        : client.call("ask", { question });
    });
    sizes.push(Math.round((await client.metric("process_resident_memory_bytes")) / 2 ** 20));
  }
  console.log(`Resident MB after each 2,000 of 20,000 questions: ${sizes.join(" ")}`);
}

for (const part of [() => manyClients("6 rows", small), () => manyClients("The demo", demo), openStreams, memory]) {
  try {
    await part();
  } finally {
    for (const cleanUp of cleanUps.splice(0)) await cleanUp();
  }
}
