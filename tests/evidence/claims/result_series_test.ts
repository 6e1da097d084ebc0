import assert from "node:assert/strict";
import { ResultSeries } from "../../../lib/evidence/verdicts/result_series.ts";
import { RunIndex } from "../../../lib/evidence/verdicts/run_index.ts";

Deno.test("a series gives each run the later results with other bytes, and the range of the later values", () => {
  // Every sequence of five runs, each of which left one of two numbers, a text, or nothing.
  for (let code = 0; code < 4 ** 5; code++) {
    const values = Array.from({ length: 5 }, (_, at) => [1, 2, "text", undefined][code >> 2 * at & 3]);
    const runs = values.map((_, at) => ({ id: `run-${at}` }));
    const all = values.map((value, at) => ({ repeat: runs[at], hash: `${value}`, found: { value } }));
    const leftSomething = ({ found }) => found.value !== undefined;
    const series = new ResultSeries(new RunIndex(runs), all.filter(leftSomething));
    for (const [at, { repeat, hash }] of all.entries()) {
      const later = all.slice(at + 1).filter(leftSomething);
      assert.deepEqual([...series.otherThan(repeat, hash)], later.filter((it) => it.hash !== hash).reverse());
      const numbers = later.map(({ found }) => Number(found.value));
      const range = later.length > 0 ? { lowest: Math.min(...numbers), highest: Math.max(...numbers) } : undefined;
      assert.deepEqual(series.rangeAfter(repeat), range);
    }
  }
});
