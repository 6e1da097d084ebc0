import assert from "node:assert/strict";
import { mergeBoth } from "../../lib/share/merge_both.ts";
import { boardWith } from "../board/boards.ts";

const board = (line: string, notes: string) =>
  `## Tasks\n- [ ] epic <!-- id:e -->\n  - ${line}\n    > ${notes}\n    - [ ] AC: works\n    - [ ] part <!-- id:p -->\n`;

Deno.test("notes that two clones rewrote both stay under their task, as do its criteria and sub-tasks", async () => {
  const sides = ["first", "mine", "theirs"].map((notes) => board("[ ] a <!-- id:a -->", notes));
  using merged = boardWith(mergeBoth("state.md", sides));
  const { notes, criteria } = (await merged.call("show", { id: "a" })).record;
  assert.deepEqual([notes, criteria], ["mine\ntheirs", [{ text: "works", done: false }]]);
  assert.deepEqual((await merged.tasks()).map(({ id, parent }) => [id, parent]), [["e", null], ["a", "e"], ["p", "a"]]);
});

Deno.test("of two assignees the second is noted, and the other changes to the line are all kept", async () => {
  using merged = boardWith(mergeBoth("state.md", [
    board("[ ] a <!-- id:a -->", "notes"),
    board("[ ] a <!-- id:a --> <!-- labels:x assignee:codex -->", "notes"),
    board("[x] a <!-- id:a --> <!-- labels:y assignee:gemini -->", "notes"),
  ]));
  const { assignee, labels, completed, notes } = (await merged.call("show", { id: "a" })).record;
  assert.deepEqual([assignee, labels, completed], ["codex", ["x", "y"], true]);
  assert.equal(notes, "Assigned at the same time to: gemini\nnotes");
});

Deno.test("a section that both clones rewrote from its heading on loses no line", () => {
  const sides = ["old", "mine", "theirs"].map((word) =>
    `## Tasks\n- [ ] a <!-- id:a -->\n\n## ${word}\n${word} text\n`
  );
  assert.match(mergeBoth("state.md", sides), /## mine\nmine text\n## theirs\ntheirs text/);
});

Deno.test("a conflict in lines that hold a Unicode line separator leaves no markers", () => {
  const sides = ["old", "mine", "theirs"].map((word) =>
    `## Tasks\n- [ ] a <!-- id:a -->\n\n## Notes\n${word}\u2028text\n`
  );
  assert.equal(
    mergeBoth("state.md", sides),
    "## Tasks\n- [ ] a <!-- id:a -->\n\n## Notes\nmine\u2028text\ntheirs\u2028text\n",
  );
});

Deno.test("a conflict in lines that hold a heading's underline leaves no markers", () => {
  const start = "## Tasks\n- [ ] a <!-- id:a -->\n\n";
  const merged = mergeBoth("state.md", [`${start}old\n`, `${start}Results\n=======\nmine\n`, `${start}theirs\n`]);
  assert.equal(merged, `${start}Results\n=======\nmine\ntheirs\n`);
});

Deno.test("two new ADRs get two numbers, also when the clones reworded another one differently", () => {
  const adr = (number, id, title) => `### [ADR-00${number}] ${title} <!-- id:adr-${id} -->\n- **Decision**: ${id}\n\n`;
  const merged = mergeBoth("decisions.md", [
    adr(1, "a", "Old"),
    adr(1, "a", "Mine") + adr(2, "b", "Second"),
    adr(1, "a", "Theirs") + adr(2, "c", "Third"),
  ]);
  assert.deepEqual(merged.match(/(?<=^### .)ADR-\d+\] \w+/gm), ["ADR-001] Mine", "ADR-002] Second", "ADR-003] Third"]);
  assert.match(merged, /Edited at the same time to: .*Theirs/);
});
