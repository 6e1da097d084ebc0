import assert from "node:assert/strict";
import { connectMcp } from "../support/servers.ts";
import { boardWith } from "./boards.ts";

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
