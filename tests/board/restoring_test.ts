import assert from "node:assert/strict";
import { DROP_UNDO_MS } from "../../lib/base/limits.ts";
import { callerIn } from "../support/in_process.ts";
import { boardWith, STATE } from "./boards.ts";

const BOARD = `## Tasks

### Now

- [ ] a <!-- id:a -->

- [ ] b <!-- id:b -->
  - [ ] AC: works

  - [ ] c <!-- id:c -->

### Soon

- [ ] d <!-- id:d -->

### Later

- [ ] e <!-- id:e -->

## Blockers
`;

Deno.test("any deleted task goes back under its heading and its parent, to its holder", async () => {
  using board = boardWith(BOARD);
  await callerIn(board.project, "codex")("task take", { task_id: "c" });
  for (const task_id of "abcde") {
    await board.call("task rm", { task_id });
    await board.call("task restore", { task_id });
    assert.equal(board.state(), BOARD, task_id);
  }
  assert.equal((await board.tasks({ state: "held" }))[0].holder, "codex");
});

Deno.test("a restored task brings back its parent, and does not follow a neighbour that moved", async () => {
  using board = boardWith(BOARD);
  for (const task_id of "cb") await board.call("task rm", { task_id });
  assert.deepEqual((await board.call("task restore", { task_id: "c" })).parents, ["b"]);
  assert.equal(board.state(), BOARD);
  await board.call("task rm", { task_id: "a" });
  await board.call("task edit", { task_id: "b", parent: "e" });
  await board.call("task restore", { task_id: "a" });
  assert.match(board.state(), /### Now\n\n- \[ \] a .*\n\n### Soon/);
});

Deno.test("a deleted prerequisite does not stop its dependent from getting another", async () => {
  using board = boardWith(BOARD);
  await board.call("task edit", { task_id: "e", after: ["a"] });
  await board.call("task rm", { task_id: "a" });
  await board.call("task edit", { task_id: "e", after: ["a", "d"] });
  assert.deepEqual((await board.tasks()).at(-1).waiting, ["d"]);
});

Deno.test("recover puts back every field that a restore of the file took away", async () => {
  using board = boardWith(BOARD);
  board.project.commit();
  await board.call("task add", { outline: "- f #x @codex\n  - AC: one" });
  await board.call("task edit", { task_id: "a", labels: ["y"], assignee: "codex", accept: ["two"], pr: "#7" });
  await board.call("task tick", { task_id: "b", criteria: ["1"] });
  await board.call("task note", { task_id: "b", text: "A note" });
  await board.call("task drop", { task_id: "d", reason: "No need" });
  await board.call("task done", { task_id: "e" });
  await board.call("task archive");
  await board.call("task drop", { task_id: "c", reason: "Nor here" });
  const written = board.state();
  board.project.git("restore", STATE);
  await board.call("recover");
  assert.equal(board.state(), written);
});

Deno.test("undoing a drop gives the task back to its holder, but reopening it later does not", async () => {
  using board = boardWith(BOARD);
  const holders = async (input = {}) =>
    (await callerIn(board.project)("task list", { state: "held", ...input })).tasks.map((
      { id, holder },
    ) => [id, holder]);
  await callerIn(board.project, "codex")("task take", { task_id: "c" });
  await board.call("task drop", { task_id: "b", reason: "By mistake" });
  for (const task_id of "bc") await board.call("task reopen", { task_id });
  assert.deepEqual(await holders(), [["c", "codex"]]);
  const [reopened] = callerIn(board.project).workspace.ledger.newestFirst();
  assert.deepEqual(await holders({ at: reopened.id }), [["c", "codex"]]);

  await board.call("task drop", { task_id: "c", reason: "For good" });
  board.project.skipTime(DROP_UNDO_MS + 1);
  await callerIn(board.project)("task reopen", { task_id: "c" });
  assert.deepEqual(await holders(), []);
});
