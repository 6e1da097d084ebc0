import assert from "node:assert/strict";
import * as fc from "fast-check";
import { CockpitError } from "../../../lib/base/errors.ts";
import { SEARCHED_TEXT_BYTES_MAX, VALUE_DEPTH_MAX } from "../../../lib/base/limits.ts";
import { findMatches } from "../../../lib/evidence/values/pattern.ts";
import { openDocument, readValue } from "../../../lib/evidence/values/read_value.ts";
import { digestOf, storeValue } from "../../../lib/evidence/values/value.ts";

async function read(name, text, selector, firstRow = 0) {
  if (typeof selector === "string") selector = { key: selector };
  const bytes = typeof text === "string" ? new TextEncoder().encode(text) : text;
  return readValue(await openDocument(bytes, name, selector), name, selector, firstRow).value;
}

const refusal = (promise) =>
  promise.then((value) => assert.fail(`read ${value}`), (error) => `${error.message} | ${error.hint}`);

Deno.test("a JSON key is a dot path, an index, a row condition or a pointer", async () => {
  const json = JSON.stringify({
    test: { acc: 0.9, folds: [1, 2, 3] },
    "combo.acc": { "top.1": 7 },
    "a/b": { "~": 8 },
    "": { x: 9 },
    models: [{ name: "a", f1: 0.1 }, { name: "b", f1: 0.2 }],
    "0": "zero",
    none: null,
  });
  const cases = {
    "test.acc": 0.9,
    "test.folds.1": 2,
    "test.folds[2]": 3,
    "test.folds[-1]": 3,
    "combo.acc.top.1": 7,
    '["combo.acc"]["top.1"]': 7,
    "/test/folds/0": 1,
    "/a~1b/~0": 8,
    "//x": 9,
    "models[name=b].f1": 0.2,
    "0": "zero",
    "none": null,
  };
  for (const [key, value] of Object.entries(cases)) assert.equal(await read("r.json", json, key), value, key);
});

Deno.test("Python's NaN and Infinity are read, and stored as text", async () => {
  const json = '{"a": NaN, "b": -Infinity, "c": "NaN", "d": 1.5}';
  assert.equal(await read("r.json", json, "d"), 1.5);
  assert.equal(storeValue(await read("r.json", json, "b")).value, "-Infinity");
  assert.notEqual(digestOf(await read("r.json", json, "a")), digestOf(await read("r.json", json, "c")));
});

Deno.test("integers too long for a double stay distinct", async () => {
  const [a, b] = await Promise.all(["1", "2"].map((end) => read("r.json", `{"n": 1234567890123456789${end}}`, "n")));
  assert.notEqual(digestOf(a), digestOf(b));
});

Deno.test("key order and the spelling of a number do not change a value", async () => {
  const a = await read("r.json", '{"m": {"x": 1.0, "y": 2e-1}}', "m");
  assert.equal(digestOf(a), digestOf(await read("r.json", '{"m":{"y":0.20,"x":1}}', "m")));
});

Deno.test("a missing key lists the nearest ones, and inherited names are not keys", async () => {
  const json = '{"test": {"accuracy": 1, "loss": 2}, "seed": 3}';
  assert.match(
    await refusal(read("r.json", json, "test.acuracy")),
    /no key "test.acuracy".*Nearest keys: test.accuracy/,
  );
  assert.match(await refusal(read("r.json", json, "loss")), /Nearest keys: test.loss/);
  assert.match(await refusal(read("r.json", json, "constructor")), /Its keys include: seed, test.accuracy/);
});

Deno.test("a JSON Lines row is picked by index or condition, and a torn line costs only itself", async () => {
  const lines = '{"step": 1, "loss": 0.5}\r\n\n{"step": 2, "loss": NaN}\n{"step": 3, "loss": 0.1}\n{"ste';
  assert.equal(await read("log.jsonl", lines, "0.loss"), 0.5);
  assert.equal(await read("log.jsonl", lines, "[step=3].loss"), 0.1);
  assert.equal(await read("log.json", lines, "[-2].loss"), 0.1);
  assert.match(await refusal(read("log.jsonl", lines, "[-1].loss")), /line 5 is not JSON/);
});

Deno.test("a table cell reads the same however the table was saved", async () => {
  const tables = [
    ["t.csv", "model,acc\nbase,0.5\nlarge,0.90\n"],
    ["t.csv", '\ufeff"model","acc"\r\n"base","0.5"\r\n\r\n"large","0.9"\r\n,\r\n'],
    ["t.csv", "Results;\nmodel;acc\nbase;0.5\nlarge; 0.9"],
    ["t.tsv", "model\tacc\nbase\t0.5\nlarge\t9e-1\n"],
  ];
  for (const [name, text] of tables) {
    for (const key of ["1.acc", "[-1].acc", "[model=large].acc", "large.acc", "/1/acc"]) {
      assert.equal(await read(name, text, key), 0.9, `${key} in ${text}`);
    }
  }
  assert.equal(await read("t.csv", "id,acc [%]\n007,91\n", "acc [%]"), 91);
  assert.equal(await read("t.csv", "id,acc\n007,91\n", "id"), "007");
  assert.equal(await read("t.csv", "id;n\na;3.400\n", "n"), "3.400");
  assert.equal(await read("t.csv", "id,n\ngro\u0308ße,1\nb,2\n", "größe.n"), 1);
  assert.equal(await read("t.csv", ",acc,acc\nmean,1,2\n", "mean.acc.1"), 2);
});

Deno.test("an unclear row is refused, not guessed", async () => {
  const table = "model,seed,acc\na,1,0.1\na,2,0.2\nb,1,0,3\n";
  assert.match(await refusal(read("t.csv", table, "[model=a].acc")), /fits 2 rows/);
  assert.match(await refusal(read("t.csv", table, "acc")), /It has 3 rows/);
  assert.match(await refusal(read("t.csv", table, "2.acc")), /4 cells under 3 column names/);
  assert.equal(await read("t.csv", table, "[model=a, seed=2].acc"), 0.2);
  assert.equal(await read("t.csv", table, "[model=a].acc", 1), 0.2);
});

Deno.test("YAML and TOML results are read by key", async () => {
  assert.equal(await read("m.yaml", "test:\n  acc: 0.9\n", "test.acc"), 0.9);
  assert.equal(await read("m.toml", "[test]\nacc = 0.9\n", "test.acc"), 0.9);
});

Deno.test("a pattern gives its first group, and differing matches need an index", async () => {
  const log = "loss: 0.5\r\nloss: 0.25\r\n12 passed\r\n";
  assert.equal(await read("stdout", log, { match: "^(\\d+) passed$" }), 12);
  assert.equal(await read("stdout", log, { match: "\\d+ passed" }), "12 passed");
  assert.equal(await read("stdout", log, { match: "loss: (.*)", key: "-1" }), 0.25);
  assert.match(await refusal(read("stdout", log, { match: "loss: (.*)" })), /2 times.*0.5 … 0.25/);
  assert.match(await refusal(read("stdout", log, { match: "acc" })), /matches nothing/);
  assert.match(await refusal(read("stdout", log, { match: "(?=a" })), /Cannot use the pattern/);
});

Deno.test("a pattern that backtracks for ever elsewhere ends", async () => {
  assert.match(await refusal(read("log.txt", "a".repeat(5000) + "!", { match: "^(a+)+$" })), /matches nothing/);
  assert.match(await refusal(read("log.txt", "ab".repeat(500_000), { match: "a[ab]{900}c" })), /too long/);
  assert.match(await refusal(findMatches("a".repeat(50_000), "a(?:.*[bc])?", "log.txt", 50)), /too long/);
});

Deno.test("what cannot be read is refused with its cause", async () => {
  assert.match(await refusal(read("r.json", '{\n  "a": [\n    1\n', "a")), /Cannot read r.json as JSON/);
  assert.match(await refusal(read("r.json", new Uint8Array([255, 254, 123, 0, 125, 0]), "a")), /UTF-16/);
  assert.match(await refusal(read("t.csv", new Uint8Array([97, 10, 233, 10]), "a")), /not valid UTF-8/);
  assert.match(await refusal(read("log", "a".repeat(SEARCHED_TEXT_BYTES_MAX + 1), { match: "b" })), /too long/);
  const nested = (depth) => JSON.parse("[".repeat(depth) + "1" + "]".repeat(depth));
  storeValue(nested(VALUE_DEPTH_MAX));
  assert.throws(() => storeValue(nested(VALUE_DEPTH_MAX + 1)), /nests deeper/);
});

Deno.test("any key on any file gives a value or a refusal", async () => {
  const noise = (symbols) => fc.array(fc.constantFrom(...symbols), { maxLength: 20 }).map((parts) => parts.join(""));
  const text = fc.oneof(fc.json(), noise('a,;\t"\n\r01{}[]:'));
  const name = fc.constantFrom("r.json", "r.jsonl", "r.csv", "r.yaml");
  const property = fc.asyncProperty(name, text, noise('a.[]"=,-01/~'), async (name, text, key) => {
    await read(name, text, key).then(
      (value) => assert.notEqual(value, undefined),
      (error) => assert.ok(error instanceof CockpitError, error),
    );
  });
  await fc.assert(property, { seed: 3, numRuns: 2000 });
});
