import assert from "node:assert/strict";
import { callerIn } from "../support/in_process.ts";
import { connectMcp } from "../support/servers.ts";
import { boardWith, STATE } from "./boards.ts";

const idsOf = (tasks) => tasks.map(({ id }) => id);
const boardOf = (...lines: string[]) => boardWith(`## Tasks\n\n${lines.join("\n")}\n`);

Deno.test("a window has only the rows that were asked for, and counts them all", async () => {
  using board = boardOf(
    ...Array.from({ length: 1_000 }, (_, at) => `- [${at % 4 ? " " : "x"}] Job ${at} <!-- id:t${at} -->`),
  );
  const window = (input) => board.call("task window", { lists: ["all"], rows: 4, ...input });
  const rows = async (input) => idsOf((await window(input)).windows[0].tasks);
  assert.deepEqual(await rows({ offsets: [500] }), ["t500", "t501", "t502", "t503"]);
  assert.deepEqual(await rows({ offsets: [5_000] }), ["t996", "t997", "t998", "t999"]);
  assert.deepEqual(await rows({ around: "t700" }), ["t698", "t699", "t700", "t701"]);
  assert.deepEqual(await rows({ around: "t3" }), ["t0", "t1", "t2", "t3"]);
  assert.deepEqual(await rows({ words: "777 JOB" }), ["t777"]);

  const { counts, windows: [done, ready] } = await window({ lists: ["done", "ready"], offsets: [1, 0] });
  assert.deepEqual(counts, { all: 1_000, ready: 750, held: 0, blocked: 0, done: 250, dropped: 0 });
  assert.deepEqual([done.tasks[0].previous, done.tasks[0].id, done.tasks[0].next], ["t0", "t4", "t8"]);
  assert.deepEqual(idsOf(ready.tasks), ["t1", "t2", "t3", "t5"]);
});

Deno.test("a window filters as the list does, and names each label and assignee once", async () => {
  using board = boardOf("- [ ] a <!-- id:a -->", "  - [ ] b <!-- id:b -->", "- [ ] c <!-- id:c -->");
  await board.call("task edit", { task_id: "a", labels: ["API"], assignee: "codex" });
  await board.call("task edit", { task_id: "c", labels: ["api", "db"], assignee: "codex-mcp-client" });
  for (const filter of [{ labels: ["api"] }, { labels: ["api", "db"] }, { assignee: "codex" }, { assignee: "x" }]) {
    const { windows, labels, assignees } = await board.call("task window", { lists: ["all"], ...filter });
    assert.deepEqual(idsOf(windows[0].tasks), idsOf(await board.tasks(filter)));
    assert.deepEqual([labels, assignees], [["API", "db"], ["codex"]]);
  }
});

Deno.test("deleted tasks are listed, latest first, until they are restored", async () => {
  using board = boardOf(
    "- [ ] a <!-- id:a -->",
    "  - [ ] b <!-- id:b -->",
    "  - [ ] c <!-- id:c -->",
    "- [x] d <!-- id:d -->",
    "- [ ] e <!-- id:e --> <!-- after:a -->",
  );
  const deleted = async () => idsOf(await board.tasks({ deleted: true }));
  for (const task_id of "bad") await board.call("task rm", { task_id });
  assert.deepEqual(await deleted(), ["d", "a", "c", "b"]);
  const details = await board.call("task details", { task_id: "a" });
  assert.equal(details.deleted.actor, "tester");
  assert.deepEqual([idsOf(details.links.sub_tasks), idsOf(details.links.needed_by)], [["c", "b"], ["e"]]);

  for (const task_id of "ad") await board.call("task restore", { task_id });
  await board.call("task archive");
  assert.deepEqual(await deleted(), ["b"]);
  assert.deepEqual((await board.call("task window")).totals, { board: 3, archived: 1, deleted: 1 });
  assert.equal((await board.call("task details", { task_id: "d" })).archived, true);
});

Deno.test("a task that was cut from the file by hand is among the deleted, and comes back to its place", async () => {
  using board = boardOf("- [ ] Only typed");
  const first = await board.call("task add", { text: "Parser", notes: "In **two** passes", accept: ["Reads CRLF"] });
  const child = await board.call("task add", { text: "Dates", parent: first.task_id });
  const last = await board.call("task add", { text: "Guide" });
  await board.call("task rm", { task_id: child.task_id });
  await board.call("task restore", { task_id: child.task_id });
  await board.call("task note", { task_id: child.task_id, text: "Leap years" });
  await board.call("task tick", { task_id: first.task_id, criteria: [1] });
  // Enough events for the first process to save a snapshot, from which the second then reads.
  for (let edit = 0; edit < 30; edit++) await board.call("task edit", { task_id: last.task_id, notes: `${edit}` });
  const before = board.state();
  board.project.write(STATE, before.replace(/- \[ \] Parser[^]*(?=- \[ \] Guide)/, ""));

  assert.deepEqual(idsOf(await board.tasks({ deleted: true })), [first.task_id, child.task_id]);
  assert.match((await board.project.cli(["task", "list", "--deleted"])).stdout, /Parser.*deleted by hand/);
  assert.equal((await board.call("task window")).totals.deleted, 2);
  const details = await board.call("task details", { task_id: child.task_id });
  assert.deepEqual([details.deleted.actor, details.added_notes[0].body], [null, "Leap years"]);
  await assert.rejects(board.call("task restore", { task_id: last.task_id }), { code: "not_found" });
  await board.call("task restore", { task_id: child.task_id });
  assert.deepEqual(board.state().split(/\n+/), before.split(/\n+/));
  assert.deepEqual(await board.tasks({ deleted: true }), []);
});

Deno.test("archiving named tasks leaves the others, and any task above one of those", async () => {
  using board = boardOf(
    "- [x] a <!-- id:a -->",
    "- [x] b <!-- id:b -->",
    "  - [x] c <!-- id:c -->",
    "- [ ] d <!-- id:d -->",
  );
  assert.equal((await board.call("task archive", { task_ids: [] })).archived, 0);
  await board.call("task archive", { task_ids: ["a", "b", "d"] });
  assert.deepEqual(await board.texts(), ["b", "c", "d"]);
  assert.equal((await board.project.json(["task", "archive"])).archived, 2);
});

Deno.test("criteria take any order that is given, keep their ticks, and a sibling sees the same", async () => {
  using board = boardOf("- [ ] a <!-- id:a -->", "  - [ ] AC: 1", "  - [x] AC: 2", "  - [ ] AC: 3");
  board.project.commit();
  using sibling = board.project.worktree("other");
  for (const order of ["321", "213", "1432", "24"]) {
    await board.call("task edit", { task_id: "a", clear: ["criteria"], accept: [...order] });
    const wanted = [...order].map((text) => ({ text, done: text === "2" }));
    assert.deepEqual((await board.tasks())[0].criteria, wanted);
    assert.deepEqual((await callerIn(sibling)("task list")).tasks[0].criteria, wanted);
  }
});

Deno.test("a tick by number is refused if the criteria are not those that were seen", async () => {
  using board = boardOf("- [ ] a <!-- id:a -->", "  - [ ] AC: new", "  - [ ] AC: old");
  const tick = (seen) => board.call("task tick", { task_id: "a", criteria: [1], seen: { criteria: seen } });
  await assert.rejects(tick(["old"]), { code: "conflict" });
  assert.equal((await tick(["new", "old"])).criteria[0].done, true);
  await assert.rejects(board.call("task tick", { task_id: "a" }), /criteria is missing/);
});

Deno.test("an agent may name criteria by numbers, alone or in a list", async () => {
  using board = boardOf("- [ ] a <!-- id:a -->", "  - [ ] AC: one", "  - [ ] AC: two", "  - [ ] AC: 3 tries");
  await using agent = await connectMcp(board.project, { name: "codex" });
  const ticked = async () => (await board.tasks())[0].criteria.map(({ done }) => Number(done)).join("");
  const cases = [[[1], "100"], [2, "010"], ["1, 3", "101"], ["[1,2]", "110"], [["3 tries", 1], "101"]];
  for (const [tick, expected] of cases) {
    await agent.text("cockpit_update_task", { task_id: "a", tick });
    assert.equal(await ticked(), expected);
    await board.call("task tick", { task_id: "a", criteria: ["1 2 3"], undo: true });
  }
  await agent.text("cockpit_toggle_task", { task_id: "a", tick: [1, 2, 3] });
  assert.equal((await board.tasks())[0].state, "done");
});
