import assert from "node:assert/strict";
import * as fc from "fast-check";
import { StatCache } from "../../lib/store/stat_cache.ts";

const path = fc.constantFrom("a", "ab", "b/a", "b", "1 a", "é", "hashes-1");
const step = fc.record({
  action: fc.constantFrom("get", "get", "get", "keep", "forget", "reopen"),
  path,
  stamp: fc.constantFrom("1:1", "1:12"),
  text: fc.constantFrom("", "a", "b c"),
});

Deno.test("a stat cache answers as a map does, in any order and across processes", () => {
  const property = fc.property(fc.array(step, { minLength: 40, maxLength: 200 }), (steps) => {
    let saved;
    const file = { read: () => saved, write: (text) => saved = text };
    let cache = new StatCache(file);
    const expected = new Map();
    for (const { action, path, stamp, text } of steps) {
      assert.equal(cache.get(path, stamp), expected.get(path)?.[stamp]);
      if (action === "keep") {
        cache.keep(path, stamp, text);
        expected.set(path, { [stamp]: text });
      } else if (action === "forget") {
        cache.forget(path);
        expected.delete(path);
      } else if (action === "reopen") {
        cache.save();
        cache = new StatCache(file);
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

Deno.test("a stat cache that was cut short anywhere gives nothing", () => {
  let saved = "";
  const cache = new StatCache({ read: () => undefined, write: (text) => saved = text });
  for (const name of ["a", "b"]) cache.keep(name, "1:1", `text of ${name}`);
  cache.save();
  const firstOf = (text) => new StatCache({ read: () => text, write() {} }).get("a", "1:1");
  assert.equal(firstOf(saved), "text of a");
  for (let length = 0; length < saved.length; length++) assert.equal(firstOf(saved.slice(0, length)), undefined);
});
