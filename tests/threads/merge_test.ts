import assert from "node:assert/strict";
import * as fc from "fast-check";
import { appendEntry } from "../../lib/threads/format/append.ts";
import { parseThread } from "../../lib/threads/format/parse.ts";
import { mergeThread } from "../../lib/threads/merge.ts";
import { entry, foreignEntry, hostileText, SEEDED, START, threadOf } from "./arbitraries.ts";

const ids = (text) => parseThread(text).entries.map((each) => each.id);
const at = (id, seconds, fields = {}) => entry(id, { clock: START + seconds * 1000, ...fields });

/** Merges both ways round, which must agree. */
function merge(base, ours, theirs, options = {}) {
  const merged = mergeThread(base, ours, theirs, options);
  assert.deepEqual(mergeThread(base, theirs, ours, options), merged);
  return merged.text;
}

Deno.test("concurrent appends merge into the file that one writer would have made", () => {
  const [a, b, c, d] = [at("a", 0), at("b", 1, { ball: "X" }), at("c", 2, { status: "BLOCKED" }), at("d", 3)];
  assert.equal(merge(threadOf(a), threadOf(a, b, d), threadOf(a, c)), threadOf(a, b, c, d));
});

Deno.test("clones that write and meet in any order end with the same file, holding every entry", async () => {
  const clone = fc.nat(2);
  const write = fc.record({
    clone,
    body: hostileText,
    skew: fc.nat(5),
    ball: fc.constantFrom("Claude", "Codex", undefined),
    status: fc.constantFrom("OPEN", "BLOCKED", undefined),
  });
  await fc.assert(
    fc.property(fc.array(fc.oneof(write, fc.record({ clone, from: clone })), { maxLength: 16 }), (steps) => {
      const files = [threadOf(), threadOf(), threadOf()];
      const written = new Map();
      steps.forEach(({ clone, from, skew, ...fields }, index) => {
        if (from !== undefined) return files[clone] = merge(threadOf(), files[clone], files[from]);
        const seen = parseThread(files[clone]).entries.at(-1)?.clock ?? 0;
        written.set(`e${index}`, fields.body);
        const clock = Math.max(START + skew * 1000, seen + 1);
        files[clone] = appendEntry(files[clone], entry(`e${index}`, { ...fields, clock }));
      });
      const join = (x, y, z) => merge(threadOf(), merge(threadOf(), files[x], files[y]), files[z]);
      assert.equal(join(0, 1, 2), join(2, 1, 0));
      assert.equal(join(0, 1, 2), join(0, 2, 1));
      assert.deepEqual(new Map(parseThread(join(0, 1, 2)).entries.map(({ id, body }) => [id, body])), written);
    }),
    SEEDED,
  );
});

Deno.test("merging any two texts is symmetric and keeps the entries appended to them", async () => {
  await fc.assert(
    fc.property(hostileText, hostileText, hostileText, (base, left, right) => {
      const ours = appendEntry(threadOf() + left, at("ours", 1));
      const theirs = appendEntry(threadOf() + right, at("theirs", 2));
      const merged = ids(merge(threadOf() + base, ours, theirs, { keepAll: true }));
      assert.ok(merged.includes("ours") && merged.includes("theirs"));
    }),
    SEEDED,
  );
});

Deno.test("the latest pass decides the ball, even when it returns it to the first holder", () => {
  const ours = threadOf(at("a", 1, { ball: "Claude" }), at("c", 3, { ball: "Codex" }));
  assert.equal(parseThread(merge(threadOf(), ours, threadOf(at("b", 2, { ball: "Gemini" })))).ball, "Codex");
});

Deno.test("an acknowledgement does not undo a concurrent handoff or a status changed by hand", () => {
  const ours = threadOf(at("handoff", 1, { ball: "Gemini" })).replace("OPEN", "BLOCKED");
  const { ball, status } = parseThread(merge(threadOf(), ours, threadOf(at("ack", 2))));
  assert.deepEqual([ball, status], ["Gemini", "BLOCKED"]);
});

Deno.test("a thread started on both sides gets one header, with the earlier creation time", () => {
  const later = threadOf(at("b", 2, { ball: "Claude" })).replace("Created: 2026-03-01", "Created: 2026-03-02");
  assert.equal(merge("", threadOf(at("a", 1)), later), threadOf(at("a", 1), at("b", 2, { ball: "Claude" })));
});

Deno.test("edits of different lines both survive, and only edits of the same line conflict", () => {
  const base = threadOf(at("a", 0, { body: "one\ntwo\nthree" }));
  const edit = (from, to) => base.replace(`\n${from}\n`, `\n${to}\n`);
  assert.equal(parseThread(merge(base, edit("one", "1"), edit("three", "3"))).entries[0].body, "1\ntwo\n3");
  const { text, conflicts } = mergeThread(base, edit("two", "zwei"), edit("two", "deux"));
  assert.deepEqual(conflicts, ["a"]);
  assert.match(text, /<<<<<<< ours\nzwei\n=======\ndeux\n>>>>>>> theirs\n/);
  const kept = merge(base, edit("two", "zwei"), edit("two", "deux"), { keepAll: true });
  assert.equal(parseThread(kept).entries[0].body, "one\ndeux\nzwei\nthree");
});

Deno.test("a removed entry stays removed, unless it was also edited or everything must be kept", () => {
  const [a, b, c] = [at("a", 0), at("b", 1), at("c", 2)];
  assert.deepEqual(ids(merge(threadOf(a, b), threadOf(b), threadOf(a, b, c))), ["b", "c"]);
  assert.deepEqual(ids(merge(threadOf(a, b), threadOf(b), threadOf({ ...a, body: "edited" }, b))), ["a", "b"]);
  assert.deepEqual(ids(merge(threadOf(a, b), threadOf(b), threadOf(a, b), { keepAll: true })), ["a", "b"]);
});

Deno.test("entries without ids merge once each, and a file's line ends are kept", () => {
  const base = threadOf() + foreignEntry("old", "x");
  const windows = (text) => text.replaceAll("\n", "\r\n");
  const merged = merge(base, windows(base + foreignEntry("left", "y")), base + foreignEntry("right", "z"));
  assert.deepEqual(parseThread(merged).entries.map((each) => each.title).sort(), ["left", "old", "right"]);
  assert.doesNotMatch(merged, /[^\r]\n/);
});
