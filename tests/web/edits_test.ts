import assert from "node:assert/strict";
import * as fc from "fast-check";
import { afterSending, keepBoth } from "../../web/data/edits.ts";

Deno.test("keeping both merges changes to different lines, and keeps each side of a clash", () => {
  assert.equal(keepBoth("a\nb\nC", "a\nb\nc", "A\nb\nc", "\n"), "A\nb\nC");
  assert.equal(keepBoth("a\nmine", "a\nb", "a\ntheirs", "\n"), "a\ntheirs\nmine");
  assert.equal(keepBoth("mine", "", "theirs", "\n"), "theirs\nmine");
  assert.equal(keepBoth("Write the fast parser", "Write the parser", "Test the parser", " "), "Test the fast parser");
});

Deno.test("keeping both drops no line that either side added", () => {
  const lines = fc.array(fc.constantFrom("a", "b", "c", "d", "e", "f"), { maxLength: 6 });
  const property = fc.property(lines, lines, lines, (mine, base, theirs) => {
    const merged = keepBoth(mine.join("\n"), base.join("\n"), theirs.join("\n"), "\n").split("\n");
    return [...mine, ...theirs].every((line) => base.includes(line) || merged.includes(line));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

Deno.test("after sending, a message box keeps only the later words, and an edit keeps the whole text", () => {
  const edit = (text: string, base = "") => ({ values: { text }, base: { text: base } });
  assert.deepEqual(afterSending(edit("Yes. And"), edit("Yes."), { text: "" }), edit("And"));
  assert.deepEqual(afterSending(edit("looks good"), edit("ok"), { text: "" }), edit("looks good"));
  assert.deepEqual(afterSending(edit("Yes. And"), edit("Yes."), { text: "Yes." }), edit("Yes. And", "Yes."));
});
