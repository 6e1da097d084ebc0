import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parsePlainScript } from "../../../lib/evidence/observe/plain_script.ts";
import { commandLine } from "../../../lib/evidence/runs/run_record.ts";

Deno.test("a script in which the shell computes anything is not plain", () => {
  for (
    const script of ["a *.csv", "a $X", 'a "$X"', "a `b`", "(a)", "a &", "a <<E", "a ~", "a {1,2}", "a 'open", "a >"]
  ) {
    assert.equal(parsePlainScript(script), undefined, script);
  }
});

Deno.test("quoted words come back as they were, and no text makes the parser throw", async () => {
  await fc.assert(
    fc.property(fc.array(fc.string(), { minLength: 1 }), (words) => {
      assert.deepEqual(parsePlainScript(commandLine(words)), [{ words, redirects: [] }]);
      parsePlainScript(words.join(" "));
    }),
    { seed: 1, numRuns: 500 },
  );
});
