// What a worktree sees of the others, beyond the events of tasks. See also tests/e2e/worktrees_test.ts.

import assert from "node:assert/strict";
import { RACY_WINDOW_MS } from "../../lib/base/limits.ts";
import { sleep } from "../../lib/base/wait.ts";
import { agentIn, openLab } from "../oversight/lab.ts";
import { callerIn } from "../support/in_process.ts";
import { testNeeding } from "../support/needs.ts";
import { Project } from "../support/project.ts";
import { connectMcp } from "../support/servers.ts";

const STATE = ".context/state.md";

async function pair() {
  const main = Project.create();
  const here = callerIn(main, "here");
  const { task_id } = await here("task add", { text: "shared" });
  main.commit();
  const side = main.worktree("side");
  const dispose = () => [side, main].forEach((project) => project[Symbol.dispose]());
  return { main, side, here, there: callerIn(side, "there"), shared: task_id, [Symbol.dispose]: dispose };
}

Deno.test("a sibling's task comes with its notes, wherever it is shown or copied", async () => {
  using repo = await pair();
  const { main, here, there } = repo;
  const { task_id } = await there("task add", { text: "new", notes: "first" });
  await there("task edit", { task_id, notes: "Mind the zebra" });
  assert.equal((await here("show", { id: task_id })).record.notes, "Mind the zebra");
  assert.equal((await here("search", { query: "zebra" })).total, 1);
  assert.equal((await here("task take", { task_id })).notes, "Mind the zebra");
  await here("task done", { task_id });
  assert.match(main.read(STATE), /\[x\] new.*\n {2}> Mind the zebra/);
});

Deno.test("a task that a sibling finished is not listed as short of its criteria", async () => {
  using repo = await pair();
  const { main, here, there, shared: task_id } = repo;
  await here("task edit", { task_id, accept: ["Rounds to cents"] });
  assert.match((await main.cli(["task", "list"])).stdout, /0 of 1 criteria met/);
  await there("task done", { task_id, tick: ["1"] });
  assert.match((await main.cli(["task", "list"])).stdout, /^\[x\] \S+ {2}shared {2}\(unmerged, from side\)$/m);
});

Deno.test("a sibling's blocker can be cleared, and stays so when its line is merged", async () => {
  using repo = await pair();
  const { main, side, here, there, shared } = repo;
  const blockers = async (call) => (await call("blocker list")).blockers;
  const text = `${shared} needs a key`;
  await there("blocker add", { text });
  side.commit();
  await here("blocker rm", { text: "1" });
  assert.deepEqual([await blockers(here), await blockers(there)], [[], []]);
  main.commit();
  main.git("merge", "-q", "--no-edit", "side");
  assert.deepEqual([await blockers(here), (await here("task list", { ready: true })).count], [[], 1]);
  await here("task add", { text: "any write" });
  assert.doesNotMatch(main.read(STATE), /needs a key/);
  await here("blocker add", { text });
  assert.deepEqual(await blockers(here), [text]);
});

Deno.test("a box ticked or a task typed by hand in a sibling counts here, until it is undone", async () => {
  using repo = await pair();
  const { side, here, shared } = repo;
  const before = side.read(STATE);
  side.write(STATE, before.replace("- [ ] shared", "- [x] typed\n- [x] shared"));
  assert.equal((await here("task take")).task_id, null);
  assert.deepEqual((await here("task list")).tasks.map(({ text, state, unmerged }) => [text, state, unmerged]), [
    ["shared", "done", "side"],
    ["typed", "done", "side"],
  ]);
  side.write(STATE, before);
  assert.equal((await here("task take")).task_id, shared);
});

for (const how of ["--ff", "--squash"]) {
  Deno.test(`a sibling that was merged ${how} does not take back what was since reopened or deleted here`, async () => {
    using repo = await pair();
    const { main, side, here, there, shared } = repo;
    const { task_id } = await there("task add", { text: "doomed" });
    await there("task done", { task_id: shared });
    side.commit();
    main.git("merge", "-q", how, "side");
    main.commit();
    await here("task reopen", { task_id: shared });
    await here("task rm", { task_id });
    assert.deepEqual((await here("task list")).tasks.map(({ text, state }) => [text, state]), [["shared", "ready"]]);
  });
}

Deno.test("a task is not offered again when its event was merged without its Markdown", async () => {
  using repo = await pair();
  const { main, side, here, there, shared } = repo;
  await there("task done", { task_id: shared });
  side.git("add", ".context/ledger");
  side.git("commit", "-qm", "The ledger alone, with no hook to stop it");
  main.git("merge", "-q", "side");
  assert.equal((await here("task take")).task_id, null);
});

testNeeding(["node"], "hypotheses and premises reach every worktree, and a rejection breaks claims there", async () => {
  using lab = await openLab();
  using side = lab.project.worktree("side");
  const sibling = agentIn(side, "bea");
  const { id: premise } = await lab.agent("premise", {
    text: "The judge is fair",
    grounds: ["judge.mjs"],
    risk: "low",
  });
  await lab.agent("hypothesis", { id: "H1", label: "It scores" });
  const claim = await lab.claim({ hypothesis: "H1", premises: [premise] });
  await lab.agent("hypothesis", { id: "H1", status: "verified" });
  side.write("judge.mjs", "// Another judge\n");

  const [seen] = (await sibling("premise list")).premises;
  assert.deepEqual([seen.id, seen.risk, seen.unmerged], [premise, "low", "main"]);
  // Its claim describes the other tree, so here it proves nothing yet. That is no alarm either.
  assert.match((await sibling("show", { id: "H1" })).text, /^H1 pending: .*verified by claim-\w+; unmerged, from main/);
  assert.doesNotMatch((await sibling("status")).brief, /lost their evidence/);
  side.git("restore", "judge.mjs");
  const run = await sibling("run", { command: ["node", "eval.mjs"] });
  await sibling("claim", { text: "It scores here too", run: run.id, hypothesis: "H1", premises: [premise] });
  await sibling("premise", { id: premise, verdict: "rejected" });
  assert.equal((await lab.agent("show", { id: claim })).record.status, "stale");
});

Deno.test("a task that is done on another local branch is not offered, until that branch is dropped", async () => {
  using project = Project.create();
  const call = callerIn(project);
  const { task_id } = await call("task add", { text: "a" });
  project.commit();
  await call("task done", { task_id });
  project.git("checkout", "-qb", "fix");
  project.commit();
  project.git("checkout", "-q", "main");
  await assert.rejects(call("task take", { task_id }), /is done, on fix/);
  project.git("branch", "-qD", "fix");
  assert.equal((await call("task take")).task_id, task_id);
});

Deno.test("git is not asked about a sibling that has not changed, and each change there still shows", async () => {
  using repo = await pair();
  const { main, side, there } = repo;
  await using mcp = await connectMcp(main);
  await there("task add", { text: "new" });
  const trace = main.path(".git/trace");
  const listed = async () => {
    main.write(".git/trace", "");
    const { tasks } = await main.json(["task", "list"], { env: { GIT_TRACE: trace } });
    return tasks.map(({ text, completed }) => `${text}${completed ? " done" : ""}`);
  };
  await sleep(RACY_WINDOW_MS + 100);
  await listed();
  assert.notEqual(main.read(".git/trace"), "");
  assert.deepEqual(await listed(), ["shared", "new"]);
  assert.equal(main.read(".git/trace"), "");

  side.git("clean", "-qfd", ".context/ledger");
  side.git("checkout", "-q", STATE);
  side.write(STATE, side.read(STATE).replace("[ ] shared", "[x] shared"));
  assert.deepEqual(await listed(), ["shared done"]);
  await sleep(RACY_WINDOW_MS + 100);
  assert.deepEqual(await listed(), ["shared done"]);

  // The server's sandbox was fixed before this worktree existed.
  using late = main.worktree("late");
  late.write(STATE, `${late.read(STATE)}\n## Tasks\n\n- [ ] typed late\n`);
  assert.match(await mcp.text("cockpit_get_ready_tasks"), /typed late/);
});
