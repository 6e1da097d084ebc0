import assert from "node:assert/strict";
import * as fc from "fast-check";
import { appendEntry } from "../../lib/threads/format/append.ts";
import { parseThread } from "../../lib/threads/format/parse.ts";
import { parseAppended } from "../../lib/threads/format/parse_appended.ts";
import { entry, foreignEntry, hostileText, SEEDED, START, threadOf } from "./arbitraries.ts";

const ours = fc.record({
  id: fc.integer({ min: 0, max: 30 }),
  step: fc.constantFrom(1, 1, 1, 1, 0, -1),
  body: hostileText,
  ball: fc.constantFrom("Codex", "Claude (dev)", undefined),
  status: fc.constantFrom("CLOSED", undefined, undefined),
}).map(({ id, step, ...fields }) => (text) => {
  const clock = (parseThread(text).entries.at(-1)?.clock ?? START) + step;
  return appendEntry(text, entry(`entry-${id}`, { ...fields, clock }));
});
const change = fc.oneof(
  { arbitrary: ours, weight: 8 },
  hostileText.map((body) => (text) => text + foreignEntry("Theirs", body, { time: "2026-03-02T09:00:00Z" })),
  fc.tuple(fc.nat(), hostileText).map(([place, typed]) => (text) => {
    const at = place % (text.length + 1);
    return text.slice(0, at) + typed + text.slice(at);
  }),
  hostileText.map((typed) => (text) => text + typed),
);
const changes = fc.array(change, { minLength: 1, maxLength: 4 });
const applied = (text, list) => list.reduce((result, apply) => apply(result), text);

Deno.test("parsing only what was appended gives what parsing the whole file gives", () => {
  let shortcuts = 0;
  const property = fc.property(fc.boolean(), changes, changes, (crlf, first, then) => {
    const start = threadOf(entry("entry-first"));
    const before = applied(crlf ? start.replaceAll("\n", "\r\n") : start, first);
    const after = applied(before, then);
    const thread = parseAppended({ text: before, thread: parseThread(before) }, after);
    if (!thread) return;
    shortcuts++;
    assert.deepEqual(thread, parseThread(after));
  });
  fc.assert(property, { ...SEEDED, numRuns: 2_000 });
  assert(shortcuts > 200, `Only ${shortcuts} cases took the shortcut`);
});
