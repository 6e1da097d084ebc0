import assert from "node:assert/strict";
import * as fc from "fast-check";
import { CockpitError } from "../../../lib/base/errors.ts";
import { SEARCHED_TEXT_BYTES_MAX, VALUE_DEPTH_MAX } from "../../../lib/base/limits.ts";
import { findMatches } from "../../../lib/evidence/values/pattern.ts";
import { openDocument, readValue } from "../../../lib/evidence/values/read_value.ts";
import { unambiguousKey } from "../../../lib/evidence/values/table_key.ts";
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

Deno.test("comments, titles and settings above a table are not its header", async () => {
  const preambles = [
    "# seed=1, lr=0.1",
    "# model, accuracy\n# lr=0.1; seed=1; wd=0",
    "Results, final",
    "Results, final, of all runs",
    "seed,1\nlr,0.1\n",
    "sep=;",
  ];
  for (const preamble of preambles) {
    for (const table of ["model,acc\nbase,N/A\nlarge,0.9\n# done\n", "model;acc\nbase;N/A\nlarge;0,9\n"]) {
      for (const key of ["large.acc", "[model=large].acc", "[1].acc", "[-1].acc"]) {
        assert.equal(
          await read("t.csv", `${preamble}\n${table}`, key).catch(String),
          0.9,
          `${key} in ${preamble}\n${table}`,
        );
      }
    }
  }
  assert.equal(await read("t.csv", "# epoch,acc\n1,0.5\n2,0.7\n", "[epoch=2].acc"), 0.7);
  assert.equal(await read("t.csv", "colour,n\n#fff,1\n#000,2\n", "#000.n"), 2);
  assert.match(await refusal(read("t.csv", "# a=1, b=2\nmodel,acc\na,0.9\n", "a.ac")), /Nearest keys: \[0\].acc/);
});

Deno.test("decimal commas and thousands marks are read where the table makes them clear", async () => {
  const cases = [
    ["m;n\na;0,912", 0.912],
    ["m;n\na;1.234,56", 1234.56],
    ["m;n\na;−1\u00a0234,5", -1234.5],
    ["m;n\na;1'234.5", 1234.5],
    ['m,n\na,"1,234,567"', 1234567],
    ['m,n\na,"1,234"\nb,0.5', 1234],
    ["m;n\na;1,234\nb;0,5", 1.234],
    ["m;n;acc\na;1.234;0,5", 1234],
    ["m\tn\na\t1.200\nb\t1.234,5", 1200],
    ["m,n\na,1.234", 1.234],
    ["m;n\na;1,234", "1,234"],
    ["m,n\na,N/A", "N/A"],
  ];
  for (const [table, value] of cases) assert.equal(await read("t.csv", table, "a.n"), value, table);
  assert.equal(await read("t.csv", "lr;n\n0,1;5\n0,2;6", "[lr=0.2].n"), 6);
});

Deno.test("a stored key reads the cell that it read, and gives the digest that it gave", async () => {
  const cases = [
    ["epoch,acc\n1,0.5\n2,0.7\n", "1.acc", 0.7],
    ["m,acc\n# note\na,0.5\nb,0.7\n", "[1].acc", 0.5],
    ["# seed=1, lr\nm,acc\na,0.9\n", "a.lr", 0.9],
    ["m;acc\na;0,912\n", "a.acc", "0,912"],
    ["m;acc\na;0,912\n", "a", { m: "a", acc: "0,912" }],
  ];
  for (const [table, key, cell] of cases) {
    const document = await openDocument(new TextEncoder().encode(table), "t.csv", { key });
    assert.equal(readValue(document, "t.csv", { key }).stored.digest, digestOf(cell), key);
  }
});

Deno.test("a new key that starts with a number is a label, a position, or refused if it may be either", async () => {
  const clear = async (table, key) =>
    unambiguousKey(await openDocument(new TextEncoder().encode(table), "t.csv", {}), key, "t.csv");
  const epochs = "epoch,acc\n1,0.5\n2,0.7\n3,0.9\n";
  assert.match(await refusal(clear(epochs, "1.acc")), /ambiguous.*\[epoch=1\].acc for the label, or \[1\].acc/);
  assert.equal(await clear(epochs, "3.acc"), "[epoch=3].acc");
  for (const key of ["0.acc", "[1].acc", "/1/acc", "-1.acc"]) assert.equal(await clear(epochs, key), key);
  assert.equal(await clear(",acc\n0,0.5\n1,0.7\n", "1.acc"), "1.acc");
  assert.equal(await clear("lr,acc\n0.1,0.5\n0.2,0.7\n", "0.2.acc"), "[lr=0.2].acc");
  assert.equal(await clear(",m,acc\n0,a,0.5\n1,b,0.7\n", "b.acc"), "[m=b].acc");
  assert.equal(await clear("m,acc\ngpt-3.5,0.5\nb,0.7\n", "gpt-3.5.acc"), "[m=gpt-3.5].acc");
  assert.match(await refusal(clear("m,acc\n# note\na,0.5\nb,0.7\n", "[1].acc")), /comment or title lines/);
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
