import assert from "node:assert/strict";
import * as fc from "fast-check";
import { taskInFile, taskOfRecord } from "../../lib/board/task.ts";
import { mergeFile } from "../../lib/merge/merge_file.ts";
import { parseDecisions } from "../../lib/board/format/decisions_file.ts";
import { parseState } from "../../lib/board/format/state_file.ts";
import { changeTask, insertTasks, removeTask } from "../../lib/board/format/task_edits.ts";
import { applySplices } from "../../lib/markdown/splice.ts";
import { FUZZ, messyState } from "./arbitraries.ts";
import { boardWith, DECISIONS, STATE } from "./boards.ts";

/** `[ ] a` stands for a task with id and text `a`. */
const board = (text: string) => text.replace(/\[([ x])\] (\w)(\S*)/g, "[$1] $2$3 <!-- id:$2 -->");

function assertMerges(base: string, ours: string, theirs: string, expected: string) {
  assert.deepEqual(mergeFile(STATE, [base, ours, theirs].map(board)), { text: board(expected), conflicts: [] });
}

Deno.test("both sides' additions, ticks and edits survive", () => {
  assertMerges(
    "## Tasks\n- [ ] a\n- [ ] b\n",
    "## Tasks\n- [x] a\n- [ ] b\n- [ ] c\n",
    "## Tasks\n- [ ] a-edited\n- [x] b\n  - [ ] d\n- [ ] e\n",
    "## Tasks\n- [x] a-edited\n- [x] b\n  - [ ] d\n- [ ] c\n- [ ] e\n",
  );
});

Deno.test("a deletion wins over no change, but not over a tick or a new sub-task", () => {
  assertMerges(
    "## Tasks\n- [ ] a\n- [ ] b\n- [ ] c\n",
    "## Tasks\n",
    "## Tasks\n- [ ] a\n- [x] b\n- [ ] c\n  - [ ] d\n",
    "## Tasks\n- [x] b\n- [ ] c\n  - [ ] d\n",
  );
});

Deno.test("a move on one side and an edit on the other both survive", () => {
  assertMerges(
    "## Tasks\n- [ ] a\n- [ ] b\n",
    "## Tasks\n- [ ] b\n  - [ ] a\n",
    "## Tasks\n- [x] a\n  note\n- [ ] b\n",
    "## Tasks\n- [ ] b\n  - [x] a\n    note\n",
  );
});

Deno.test("each side moving one task under the other loses neither", () => {
  const { text } = mergeFile(
    STATE,
    [
      "## Tasks\n- [ ] a\n- [ ] b\n## Notes\n",
      "## Tasks\n- [ ] a\n  - [ ] b\n## Notes\n",
      "## Tasks\n- [ ] b\n  - [ ] a\n## Notes\n",
    ].map(board),
  );
  assert.deepEqual(parseState(text, STATE).tasks.map(({ id }) => id).sort(), ["a", "b"]);
});

Deno.test("an ancestor that git made with conflict markers in it is merged first", () => {
  assertMerges(
    "## Tasks\n<<<<<<<<< Temporary merge branch 1\n- [ ] a\n=========\n- [ ] b\n>>>>>>>>> Temporary merge branch 2\n",
    "## Tasks\n- [ ] a1\n- [ ] b\n",
    "## Tasks\n- [x] a\n- [ ] c\n",
    "## Tasks\n- [x] a1\n- [ ] c\n",
  );
});

Deno.test("two boards that were started apart become one", () => {
  const started = (goal: string, task: string, blocker: string) =>
    `# Board\n\n## Milestone\n\n- Goal:${goal}\n\n## Tasks\n\n${task}\n\n## Blockers\n\n- ${blocker}\n`;
  assertMerges(
    "",
    started("", "- [ ] a", "none"),
    started(" g", "- [ ] b", "key"),
    started(" g", "- [ ] a\n\n- [ ] b", "key"),
  );
});

Deno.test("prose, milestone fields, blockers and CRLF merge too", () => {
  const file = (goal: string, owner: string, blockers: string, prose: string) =>
    `\ufeff## Milestone\n- Goal: ${goal}\n- Owner: ${owner}\n## Blockers\n${blockers}\n## Notes\n${prose}`.replaceAll(
      "\n",
      "\r\n",
    );
  assertMerges(
    file("g", "o", "- none", "1\n2"),
    file("g", "O", "- x", "one\n2"),
    file("G", "o", "- y", "1\ntwo"),
    file("G", "O", "- x\n- y", "one\ntwo"),
  );
});

Deno.test("the later handover shows, whichever side has it", () => {
  const note = (at: string) =>
    `## Handover\n> **Author**: x\n> **Time**: 2027-01-01 10:00\n> **Note**: <!-- at:2027-01-01T10:00:${at}Z -->\n> ${
      60 - Number(at)
    }\n`;
  assertMerges(note("01"), note("30"), note("20"), note("30"));
  assertMerges(note("01"), note("20"), note("30"), note("30"));
});

Deno.test("two edits by hand of one handover conflict, since the ledger has neither", () => {
  const note = (words: string) => `## Handover\n> **Note**: <!-- at:2027-01-01T10:00:00Z -->\n> ${words}\n`;
  const { text, conflicts } = mergeFile(STATE, [note("Done"), note("Done, but slow"), note("Done on Linux")]);
  assert.deepEqual(conflicts, ["handover"]);
  assert.match(text, /but slow[^]*on Linux/);
  const rewritten = "## Handover\n> All new words\n";
  assert.deepEqual(mergeFile(STATE, [note("Done"), rewritten, note("Done on Linux")]).conflicts, ["handover"]);
});

Deno.test("a second copy of an ADR is dropped only if it says nothing more", () => {
  const adr = "### [ADR-001] Cache <!-- id:adr-6e6102ak -->\n\n- **Decision**: In memory\n";
  const merged = (ours: string) => mergeFile(".context/decisions.md", [adr, ours, `# Decisions\n\n${adr}`]).text;
  assert.equal(merged(`${adr}\n${adr}`), `# Decisions\n\n${adr}`);
  assert.match(merged(`${adr}\n${adr}- **Consequences**: It grows\n`), /It grows/);
});

Deno.test("only two different edits of the same text conflict, and only there", () => {
  const { text, conflicts } = mergeFile(
    STATE,
    ["## Tasks\n- [ ] a\n- [ ] b\n", "## Tasks\n- [ ] a1\n- [x] b\n", "## Tasks\n- [ ] a2\n- [ ] b\n- [ ] c\n"].map(
      board,
    ),
  );
  assert.deepEqual(conflicts, ["task a"]);
  assert.equal(text, board("## Tasks\n<<<<<<< ours\n- [ ] a1\n=======\n- [ ] a2\n>>>>>>> theirs\n- [x] b\n- [ ] c\n"));
  assert.equal(mergeFile(STATE, ["## Notes\na\n", "## Notes\nb\n", "## Notes\nc\n"]).conflicts.length, 1);
});

Deno.test("a duplicate ADR number is relabelled, with what refers to it", () => {
  const adr = (number: number, id: string, extra = "") =>
    `\n---\n\n### [ADR-00${number}] ${id} <!-- id:adr-${id} -->\n\n${extra}- **Decision**: ${id}\n`;
  const replaced = (number: number) => adr(1, "a", `- **Status**: Superseded by ADR-00${number} (adr-c)\n`);
  const { text, conflicts } = mergeFile(
    DECISIONS,
    [adr(1, "a"), adr(1, "a") + adr(2, "b"), replaced(2) + adr(2, "c")].map((adrs) => `# Decisions\n${adrs}`),
  );
  assert.deepEqual({ text, conflicts }, {
    text: `# Decisions\n${replaced(3)}${adr(2, "b")}${adr(3, "c")}`,
    conflicts: [],
  });
  assert.equal(parseDecisions(text, DECISIONS).adrs.length, 3);
});

Deno.test("random edits on both sides merge with every task once, under its parent", async () => {
  const steps = fc.array(fc.tuple(fc.constantFrom("add", "nest", "tick", "remove"), fc.nat()), { maxLength: 5 });
  await fc.assert(
    fc.property(messyState, steps, steps, (base, ourSteps, theirSteps) => {
      const read = (text: string) => parseState(text, STATE);
      const [ours, theirs] = [ourSteps, theirSteps].map((steps, side) =>
        steps.reduce((file, [action, pick], step) => {
          const task = file.tasks[pick % file.tasks.length];
          const fresh = { id: `new-${side}-${step}`, text: "new", completed: false, after: [], priority: null };
          const splice = action === "add" || !task
            ? insertTasks(file, [taskOfRecord(fresh)], {})
            : action === "nest"
            ? insertTasks(file, [taskOfRecord(fresh)], { parent: task })
            : action === "tick"
            ? changeTask(file, task, { completed: true })
            : removeTask(file, task);
          return read(applySplices(file.text, [splice]));
        }, read(base))
      );
      const { text, conflicts } = mergeFile(STATE, [base, ours.text, theirs.text]);
      assert.deepEqual(conflicts, []);
      const [was, merged] = [read(base), read(text)];
      for (const task of [...ours.tasks, ...theirs.tasks]) {
        const old = was.byId.get(task.id);
        const mustStay = !old || old.completed !== task.completed ||
          (ours.byId.has(task.id) && theirs.byId.has(task.id));
        if (mustStay) assert(merged.byId.has(task.id), `${task.id} is lost in\n${text}`);
        if (task.completed && mustStay) assert(merged.byId.get(task.id).completed);
        if (!old) assert.equal(merged.byId.get(task.id).above?.id, task.above?.id, text);
      }
      for (const { id } of merged.tasks) assert(ours.byId.has(id) || theirs.byId.has(id), `${id} is new in\n${text}`);
    }),
    FUZZ,
  );
});

Deno.test("a record that git's text merge left in two places is one record", async () => {
  const line = (box: string, text: string) => `- [${box}] ${text} <!-- id:task-7k2m9xq4 -->\n`;
  const adr = "\n---\n\n### [ADR-001] One <!-- id:adr-7k2m9xq4 -->\n- **Decision**: d\n";
  using board = boardWith(
    `## Tasks\n${line(" ", "a")}- [ ] b\n${line("x", "a")}  - [ ] child\n${line(" ", "copied and reworded")}`,
    { [DECISIONS]: adr + adr },
  );
  const outline = async () => (await board.tasks()).map(({ text, depth, completed }) => [text, depth, completed]);
  const joined = [["a", 0, true], ["child", 1, false], ["b", 0, false], ["copied and reworded", 0, false]];
  assert.deepEqual(await outline(), joined);
  assert.equal((await board.call("adr list")).adrs.length, 1);
  await board.call("milestone", { title: "m" });
  assert.deepEqual(await outline(), joined);
  assert.equal(board.state().match(/\] a /g).length, 1);
});

Deno.test("a task that one side added last stays a task where the other side started a section there", () => {
  const base = "## Tasks\n\n- [ ] a\n";
  const sides = [`${base}\n## Handover\n\n> note\n`, `${base}\n- [ ] b\n`];
  for (const [ours, theirs] of [sides, sides.toReversed()]) {
    assert.equal(mergeFile(STATE, [base, ours, theirs]).text, `${base}\n- [ ] b\n\n## Handover\n\n> note\n`);
  }
});

Deno.test("labels, criteria and added notes of both sides survive, each once", () => {
  const note = (id: string) => `  - **codex**, 10:00: <!-- note:${id} -->\n    > Same words\n    >\n    > ${id}\n`;
  const task = (fields: string, ...body: string[]) =>
    `## Tasks\n- [ ] a <!-- id:a --> <!-- ${fields} -->\n${body.join("")}`;
  const sides = [
    task("labels:x,y", "  - [ ] AC: one\n  - [ ] AC: two\n"),
    task("labels:y,z", "  - [x] AC: one\n  - [x] AC: two\n  - [ ] AC: three\n", note("n1")),
    task("labels:x,y assignee:codex", "  > Notes\n  - [ ] AC: one\n  - [ ] AC: 2\n  - [x] AC: three\n", note("n2")),
  ];
  const { text, conflicts } = mergeFile(STATE, sides);
  const file = parseState(text, STATE);
  const { labels, assignee, notes, criteria, added_notes } = taskInFile(file, file.tasks[0]);
  assert.deepEqual([conflicts, labels, assignee, notes], [[], ["y", "z"], "codex", "Notes"]);
  assert.deepEqual(criteria.map(({ text, done }) => `${text} ${done}`), ["one true", "2 false", "three true"]);
  assert.deepEqual(added_notes.map(({ body }) => body), ["Same words\n\nn1", "Same words\n\nn2"]);
});

Deno.test("finished on one side and dropped on the other is finished, and two assignees are a conflict", () => {
  const task = (box: string, comment = "") => `## Tasks\n- [${box}] a <!-- id:a -->${comment}\n`;
  const dropped = task("x", " <!-- dropped:no -->").replace(" a ", " ~~a~~ ");
  assert.equal(mergeFile(STATE, [task(" "), dropped, task("x")]).text, task("x"));
  const assigned = [task(" "), task(" ", " <!-- assignee:b -->"), task(" ", " <!-- assignee:c -->")];
  assert.deepEqual(mergeFile(STATE, assigned).conflicts, ["task a"]);
});
