// What everyday git and editors take away is named, and can be put back. A deliberate hand edit is no loss.

import assert from "node:assert/strict";
import { VERSIONS_KEPT_MAX } from "../../lib/base/limits.ts";
import { openLab } from "../oversight/lab.ts";
import { callerIn } from "../support/in_process.ts";
import { projectWithCockpit } from "../support/installed.ts";
import { testNeeding } from "../support/needs.ts";
import { Project } from "../support/project.ts";

const STATE = ".context/state.md";
const FILES = [STATE, ".context/decisions.md", ".context/threads/plan.md"];

/** A committed board with the tasks "first" and "second", an ADR and a thread. */
async function started(project = Project.create()) {
  const call = callerIn(project);
  const add = async (text, more = {}) => (await call("task add", { text, ...more })).task_id;
  const [first, second] = [await add("first"), await add("second")];
  await call("adr add", { title: "Old", decision: "d" });
  await call("say", { topic: "plan", title: "one", body: "one" });
  if (project.exists(".git")) project.commit();
  return {
    project,
    call,
    add,
    first,
    second,
    lost: async () => (await call("status")).lost.map(({ type }) => type),
    texts: async () => (await call("task list")).tasks.map(({ text }) => text),
    contents: () => FILES.map((file) => project.read(file).replace(/<!-- at:.*? -->/, "")),
    edit: (from, to) => project.write(STATE, project.read(STATE).replace(from, to)),
    [Symbol.dispose]: () => project[Symbol.dispose](),
  };
}

const LOSSES = {
  "reset --hard": (project) => project.git("reset", "-q", "--hard"),
  "restore .": (project) => project.git("restore", "."),
  "a reset after git add": (project) => (project.git("add", "-A"), project.git("reset", "-q", "--hard")),
  "a dropped commit": (project) => (project.commit(), project.git("reset", "-q", "--hard", "HEAD~")),
  "a dropped stash": (project) => (project.git("stash", "-q"), project.git("stash", "drop", "-q")),
  "a revert": (project) => (project.commit(), project.git("revert", "--no-edit", "HEAD")),
  "an editor's old copies": (project, copies) => FILES.forEach((file, at) => project.write(file, copies[at])),
  "old copies over a commit": (project, copies) => {
    project.commit();
    FILES.forEach((file, at) => project.write(file, copies[at]));
  },
};

for (const [name, lose] of Object.entries(LOSSES)) {
  Deno.test(`after ${name}, status names the loss and recover brings back every byte`, async () => {
    using board = await started();
    const { project, call, add, first, second } = board;
    const copies = FILES.map((file) => project.read(file));
    const parent = await add("parent", { notes: "Line one\n\nLine two", priority: 2, after: [first] });
    const child = await add("child", { parent, notes: "Under it" });
    await call("task rm", { task_id: child });
    await call("task restore", { task_id: child });
    await call("task done", { task_id: first });
    await call("task edit", { task_id: second, text: "reworded", notes: "New notes", before: first });
    await call("milestone", { title: "Ship" });
    await call("blocker add", { text: "No key" });
    await call("handover", { note: "Over to you" });
    await call("adr add", { title: "New", decision: "d", supersedes: "ADR-001" });
    await call("handoff", { topic: "plan", target_agent: "Codex" });
    const before = board.contents();

    lose(project, copies);
    assert.deepEqual(await board.texts(), ["first", "second"]);
    const gitStatus = project.git("status", "--porcelain", "-uall");
    assert.match((await call("status")).brief, /^11 lost records.*cockpit recover[^]*task\.added \S+ parent/);
    assert.equal(project.git("status", "--porcelain", "-uall"), gitStatus);
    assert.equal((await call("recover")).events.length, 11);
    assert.deepEqual(board.contents(), before);
    assert.deepEqual([await board.lost(), (await call("recover")).events], [[], []]);
  });
}

Deno.test("a loss is still known after later writes, and recover does not undo those", async () => {
  using board = await started();
  const { project, call, first } = board;
  board.edit("## Blockers", "- [ ] typed\n\n## Blockers");
  await board.add("lost");
  await call("handover", { note: "older" });
  await call("task edit", { task_id: first, text: "older words" });
  await call("adr add", { title: "Lost", decision: "d" });
  project.git("reset", "-q", "--hard");
  await board.add("later");
  await call("handover", { note: "newer" });
  await call("task edit", { task_id: first, text: "newer words" });
  await call("adr add", { title: "Later", decision: "d" });
  project.commit();
  assert.deepEqual(await board.lost(), ["task.added", "adr.added"]);
  await call("recover");
  assert.deepEqual(await board.texts(), ["newer words", "second", "later", "lost"]);
  assert.equal((await call("handover")).body, "newer");
  assert.deepEqual((await call("adr list")).adrs.map(({ label, title }) => `${label} ${title}`), [
    "ADR-001 Old",
    "ADR-002 Later",
    "ADR-003 Lost",
  ]);
});

Deno.test("an old copy is known outside a repository, and when someone has typed in it", async () => {
  for (const [git, typed] of [[false, ""], [true, "- [ ] typed\n\n"]] as const) {
    using board = await started(Project.create({}, { git }));
    const copy = board.project.read(STATE);
    await board.add("third");
    await board.call("task done", { task_id: board.first });
    board.project.write(STATE, copy.replace("## Blockers", `${typed}## Blockers`));
    assert.deepEqual(await board.lost(), ["task.added", "task.done"]);
    await board.call("recover");
    assert.deepEqual(await board.texts(), ["first", "second", ...typed ? ["typed"] : [], "third"]);
  }
});

Deno.test("deleting, unticking and rewording by hand are no loss", async () => {
  using board = await started();
  await board.add("third");
  await board.call("task done", { task_id: board.first });
  await board.add("fourth");
  await board.add("fifth");
  for (
    const [from, to] of [[/- \[ \] third.*\n\n/, ""], ["[x]", "[ ]"], ["fourth", "4th"], [/- \[ \] fifth.*\n\n/, ""]]
  ) {
    board.edit(from, to);
    assert.deepEqual(await board.lost(), []);
  }
  board.project.commit();
  board.project.git("checkout", "-q", "HEAD~");
  assert.deepEqual(await board.lost(), []);
  board.project.git("checkout", "-q", "main");
  assert.deepEqual([await board.lost(), (await board.call("recover")).events], [[], []]);
});

Deno.test("Markdown that a stash or another branch holds is not lost, though its ledger file stayed behind", async () => {
  using board = await started();
  const { project } = board;
  await board.add("stashed");
  project.git("stash", "-q");
  assert.deepEqual(await board.lost(), []);
  project.git("stash", "pop", "-q");
  project.git("checkout", "-qb", "side");
  project.git("commit", "-qam", "Tracked files alone");
  project.git("checkout", "-q", "main");
  assert.deepEqual(await board.lost(), []);
  project.git("branch", "-qD", "side");
  assert.deepEqual(await board.lost(), ["task.added"]);
});

Deno.test("a loss can be recovered in part and discarded in part, and siblings then drop it", async () => {
  using board = await started();
  using sibling = board.project.worktree("side");
  await board.add("wanted");
  await board.add("unwanted");
  board.project.git("reset", "-q", "--hard");
  const [wanted] = (await board.call("recover", { dry_run: true })).events;
  await board.call("recover", { ids: [wanted.id] });
  await board.call("recover", { discard: true });
  assert.deepEqual([await board.texts(), await board.lost()], [["first", "second", "wanted"], []]);
  assert.equal((await callerIn(sibling)("task list")).total, 3);
});

for (const choice of [{}, { discard: true }]) {
  const outcome = choice.discard ? "discarded" : "recovered";
  Deno.test(`check names a reverted record in every clone until it is ${outcome}`, async () => {
    using board = await started(projectWithCockpit());
    const { project, call } = board;
    await project.json(["init"]);
    project.commit();
    await call("premise", { text: "The data is clean" });
    project.git("commit", "-qm", "Unrelated", "--allow-empty");
    project.git("revert", "--no-edit", "HEAD");
    project.commit("Later work");
    using clone = Project.create({}, { git: false });
    clone.git("clone", "-q", project.root, ".");
    const teammate = callerIn(clone);
    for (const caller of [call, teammate]) {
      const { ok, removed } = await caller("check");
      assert.deepEqual([ok, removed.map(({ type }) => type)], [false, ["premise.recorded"]]);
    }
    await teammate("recover", choice);
    clone.commit();
    project.git("pull", "-q", clone.root, "main");
    for (const caller of [call, teammate]) {
      assert.deepEqual([(await caller("check")).ok, (await caller("status")).lost], [true, []]);
      assert.equal((await caller("premise list")).premises.length, choice.discard ? 0 : 1);
    }
  });
}

Deno.test("check names records that a merge dropped, but not on a branch that never lost them", async () => {
  using board = await started();
  const { project, call } = board;
  project.git("checkout", "-qb", "side");
  await board.add("on the side");
  project.commit();
  project.git("checkout", "-q", "main");
  project.git("merge", "-q", "-s", "ours", "--no-edit", "side");
  assert.deepEqual((await call("check")).removed.map(({ type }) => type), ["task.added"]);
  project.git("checkout", "-q", "side");
  assert.deepEqual((await call("check")).removed, []);
});

for (
  const [name, choice, after] of [["a revert", {}, "retracted"], [
    "a dropped commit",
    { discard: true },
    "valid",
  ]] as const
) {
  testNeeding(["node"], `${name} that takes a retraction with it does not make the claim valid again`, async () => {
    using lab = await openLab();
    const { project, agent } = lab;
    const id = await lab.claim();
    project.commit();
    await agent("retract", { id, reason: "The test set leaked" });
    LOSSES[name](project);
    const [claim] = (await agent("claims")).claims;
    assert.equal(claim.status, "stale");
    assert.match(claim.reasons[0].message, /it was retracted.*cockpit recover/);
    await agent("recover", choice);
    assert.equal((await agent("claims")).claims[0].status, after);
  });
}

Deno.test("a loss of more writes than there are remembered versions comes back whole", async () => {
  using board = await started();
  for (let count = 0; count <= VERSIONS_KEPT_MAX; count++) await board.add(`task ${count}`);
  const before = board.contents();
  board.project.git("restore", ".");
  await board.call("recover");
  assert.deepEqual(board.contents(), before);
});
