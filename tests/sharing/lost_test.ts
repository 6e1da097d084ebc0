// What everyday git and editors take away is named, and can be put back. A deliberate hand edit is no loss.

import assert from "node:assert/strict";
import { eventsGoneFromBranch } from "../../lib/sharing/lost.ts";
import { stageLedger } from "../../lib/sharing/stage_ledger.ts";
import { allFiles } from "../../lib/store/ledger/listing.ts";
import { LOOSE_JUDGE, openLab } from "../oversight/lab.ts";
import { callerIn } from "../support/in_process.ts";
import { projectWithCockpit } from "../support/installed.ts";
import { testNeeding } from "../support/needs.ts";
import { Project } from "../support/project.ts";
import * as fc from "fast-check";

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

Deno.test("an old copy with typing in it is known after a commit, and in a clone that only pulled", async () => {
  using board = await started();
  using clone = Project.create({}, { git: false });
  clone.git("clone", "-q", board.project.root, ".");
  const copy = board.project.read(STATE).replace("second", "second!");
  await board.add("third");
  await board.call("task done", { task_id: board.first });
  board.project.commit();
  clone.git("pull", "-q");
  for (const project of [board.project, clone]) {
    const call = callerIn(project);
    assert.deepEqual((await call("status")).lost, []);
    project.write(STATE, copy);
    assert.deepEqual((await call("status")).lost.map(({ type }) => type), ["task.added", "task.done"]);
    // More than one record is no slip of the hand, so committing it does not settle it.
    project.commit();
    await call("recover");
    assert.match(project.read(STATE), /\[x\] first[^]*second![^]*third/);
  }
});

Deno.test("an old copy of a thread is known by one missing reply, and a corrected entry is no loss", async () => {
  using board = await started();
  const { project, call } = board;
  const correct = (text) => project.write(FILES[2], text.replace(/^one$/m, "one!"));
  const copy = project.read(FILES[2]);
  await call("say", { topic: "plan", title: "two", body: "two" });
  correct(project.read(FILES[2]));
  assert.deepEqual(await board.lost(), []);
  correct(copy);
  assert.deepEqual(await board.lost(), ["thread.said"]);
  await call("recover");
  assert.deepEqual((await call("read", { topic: "plan" })).entries.map(({ body }) => body), ["one!", "two"]);
});

Deno.test("an old copy is known past writes that cancel out, and by the box of a task that was typed", async () => {
  using board = await started();
  const { project, call, first } = board;
  board.edit("## Blockers", "- [ ] typed\n\n## Blockers");
  await board.add("third");
  const copy = project.read(STATE);
  await call("task done", { task_id: (await call("task list")).tasks.find(({ text }) => text === "typed").id });
  await call("task done", { task_id: first });
  await call("task reopen", { task_id: first });
  await call("task rm", { task_id: await board.add("brief") });
  project.write(STATE, copy);
  assert.deepEqual(await board.lost(), ["task.done"]);
});

Deno.test("rewording the newest writes and clearing finished tasks away are no loss", async () => {
  using board = await started();
  const { call, first, second } = board;
  await call("task edit", { task_id: first, text: "frist" });
  await call("milestone", { title: "Shp it" });
  board.edit("frist", "the first");
  board.edit("Shp", "Ship");
  assert.deepEqual(await board.lost(), []);
  for (const task_id of [first, second, await board.add("third")]) await call("task done", { task_id });
  board.edit(/- \[x\].*\n\n/g, "");
  assert.deepEqual([await board.texts(), await board.lost()], [[], []]);
});

Deno.test("a committed tick that is taken back by hand is named until that is committed, and then nowhere", async () => {
  using board = await started();
  const { project } = board;
  await board.call("task done", { task_id: board.first });
  project.commit();
  board.edit("[x]", "[ ]");
  assert.deepEqual(await board.lost(), ["task.done"]);
  project.commit();
  assert.deepEqual(await board.lost(), []);
  board.edit("second", "second!");
  assert.deepEqual(await board.lost(), []);
});

const WRITES_OVER_TYPED_TEXT = {
  "task.edited": (call, task_id) => call("task edit", { task_id, text: "better words" }),
  "task.removed": (call, task_id) => call("task rm", { task_id }),
  "milestone.set": (call) => call("milestone", { title: "Ship" }),
  "handover.left": (call) => call("handover", { note: "Over to you" }),
};

for (const [type, write] of Object.entries(WRITES_OVER_TYPED_TEXT)) {
  Deno.test(`an old copy is known when it brings back what was typed before ${type}`, async () => {
    using board = await started();
    const { project, call } = board;
    await call("milestone", { title: "Earlier" });
    await call("handover", { note: "Earlier" });
    board.edit(/Earlier/g, "Typed");
    board.edit("## Blockers", "- [ ] typed\n\n## Blockers");
    const copy = project.read(STATE);
    await write(call, (await call("task list")).tasks.at(-1).id);
    const written = board.contents()[0];
    project.write(STATE, copy.replace("second", "second!"));
    assert.deepEqual(await board.lost(), [type]);
    await call("recover");
    assert.equal(board.contents()[0], written.replace("second", "second!"));
  });
}

Deno.test("an earlier text is an old copy even if it only lacks finished tasks, however it is saved", async () => {
  using board = await started();
  await board.add("third");
  const copy = board.project.read(STATE);
  await board.call("task done", { task_id: await board.add("quick") });
  board.project.write(STATE, `\ufeff${copy.trimEnd().replaceAll("\n", "\r\n")}`);
  assert.deepEqual(await board.lost(), ["task.added", "task.done"]);
});

Deno.test("whatever was written since, recover undoes the saving of an earlier text", async () => {
  const steps = fc.array(fc.tuple(fc.nat(7), fc.nat(9)), { minLength: 1, maxLength: 5 });
  await fc.assert(
    fc.asyncProperty(steps, steps, async (earlier, later) => {
      using board = await started(Project.create({}, { git: false }));
      const { project, call } = board;
      board.edit("## Blockers", "- [ ] typed\n\n- [x] typed and done\n\n## Blockers");
      let count = 0;
      async function take([action, index]) {
        const { tasks } = await call("task list");
        const { id: task_id, completed } = tasks[index % tasks.length] ?? {};
        const text = `text ${count++}`;
        const actions = [
          () => board.add(text),
          () => call("blocker add", { text }),
          () => call("milestone", { title: text }),
          () => call("handover", { note: text }),
          () => call(completed ? "task reopen" : "task done", { task_id }),
          () => call("task edit", { task_id, text }),
          () => call("task edit", { task_id, notes: text }),
          () => call("task rm", { task_id }),
        ];
        await actions[task_id ? action : 0]();
      }
      const shown = async () => [
        (await call("task list")).tasks.map(({ text, completed, notes }) => [text, completed, notes]),
        (await call("status")).milestone.title,
        (await call("status")).blockers,
        (await call("handover")).body,
      ];
      for (const step of earlier) await take(step);
      const copy = project.read(STATE);
      for (const step of later) await take(step);
      const expected = await shown();
      project.write(STATE, copy);
      await call("recover");
      assert.deepEqual(await shown(), expected);
    }),
    { seed: 1, numRuns: 25 },
  );
});

for (const how of ["merge", "rebase"]) {
  Deno.test(`an old copy from before a ${how} is known, though what came sorts before all that it shows`, async () => {
    using board = await started(projectWithCockpit());
    const { project } = board;
    await project.json(["init"]);
    project.commit();
    project.git("checkout", "-qb", "side");
    await board.add("theirs");
    project.commit();
    project.git("checkout", "-q", "main");
    // As in another clone, whose clock knows nothing of that branch.
    const theirs = project.git("rev-parse", "side");
    project.git("branch", "-qD", "side");
    for (const text of ["third", "fourth", "fifth"]) await board.add(text);
    project.commit();
    const copy = project.read(STATE);
    project.git(how, "-q", theirs);
    project.write(STATE, copy.replace("second", "second!"));
    assert.deepEqual(await board.lost(), ["task.added"]);
    await board.call("recover");
    assert.deepEqual((await board.texts()).sort(), ["fifth", "first", "fourth", "second!", "theirs", "third"]);
  });
}

Deno.test("undoing the last write by hand is no loss where it leaves a trace, nor after more typing", async () => {
  using board = await started();
  const { project, call } = board;
  board.edit("## Blockers", "- [ ] typed\n\n## Blockers");
  await call("task done", { task_id: (await call("task list")).tasks.at(-1).id });
  board.edit("[x]", "[ ]");
  assert.deepEqual(await board.lost(), []);
  const copy = project.read(STATE);
  await board.add("third");
  const withThird = project.read(STATE);
  board.edit(/- \[ \] third.*\n/, "");
  assert.deepEqual(await board.lost(), []);
  board.edit("second", "second!");
  assert.deepEqual(await board.lost(), []);

  project.write(STATE, withThird);
  assert.deepEqual(await board.lost(), []);
  project.write(STATE, copy);
  assert.deepEqual(await board.lost(), ["task.added"], "once it is back, it can be lost");
});

Deno.test("a hand edit that gives the earlier text byte for byte is named, with the command that settles it", async () => {
  using board = await started();
  await board.call("task done", { task_id: board.first });
  board.edit("[x]", "[ ]");
  for (const command of [["status"], ["recover", "--dry-run"]]) {
    assert.match((await board.project.cli(command)).stdout, /if you meant it, run `cockpit recover --discard`/);
  }
  await board.call("recover", { discard: true });
  board.edit("second", "second!");
  assert.deepEqual([await board.lost(), board.project.read(STATE).includes("[x]")], [[], false]);
});

for (const next of ["nothing", "a write"]) {
  Deno.test(`a reset is noticed in files that an earlier version wrote, after ${next}`, async () => {
    using board = await started();
    await board.call("task done", { task_id: board.first });
    await board.call("adr add", { title: "New", decision: "d" });
    const forget = () => Deno.removeSync(`${board.project.root}/.context/.local/versions.json`);
    forget();
    assert.deepEqual(await board.lost(), []);
    forget();
    board.project.git("reset", "-q", "--hard");
    if (next === "a write") await board.add("later");
    assert.deepEqual(await board.lost(), ["task.done", "adr.added"]);
  });
}

Deno.test("deleting, unticking and rewording by hand are no loss", async () => {
  using board = await started();
  await board.add("third");
  await board.call("task done", { task_id: board.first });
  await board.add("fourth");
  await board.add("fifth");
  for (
    const [from, to] of [[/- \[ \] third.*\n\n/, ""], ["[x]", "[ ]"], ["fifth", "5th"], [/- \[ \] fourth.*\n\n/, ""]]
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
  board.project.git("clean", "-fdq");
  assert.deepEqual(await board.lost(), ["task.added"], "the wanted one, and no word of the discard");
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

Deno.test("a shallow clone names a removal that a later commit noted, and sees it for itself once it has the history", async () => {
  using board = await started(projectWithCockpit());
  const { project, call } = board;
  await project.json(["init"]);
  project.commit();
  await call("premise", { text: "The data is clean" });
  project.commit();
  project.git("revert", "--no-edit", "HEAD");
  function shallowClone() {
    const clone = Project.create({}, { git: false });
    clone.git("clone", "-q", "--depth=1", `file://${project.root}`, ".");
    return clone;
  }
  const removedIn = async (clone) =>
    JSON.parse((await clone.cli(["check", "--json"])).stdout).removed.map(({ type }) => type);

  using early = shallowClone();
  assert.match((await early.cli(["check"])).stdout, /shallow.*git fetch --unshallow/);
  early.git("fetch", "-q", "--unshallow");
  assert.deepEqual(await removedIn(early), ["premise.recorded"]);

  project.commit("Later work");
  assert.throws(() => project.git("grep", "The data is clean"), "the note does not repeat the record");
  assert.deepEqual(await removedIn(project), ["premise.recorded"]);
  using recovering = shallowClone();
  using discarding = shallowClone();
  assert.deepEqual(await removedIn(recovering), ["premise.recorded"]);
  assert.equal((await recovering.json(["status"])).lost.length, 1);
  const { code, stdout } = await recovering.cli(["recover"]);
  assert.deepEqual([code, /git fetch --unshallow/.test(stdout)], [1, true]);
  recovering.git("fetch", "-q", "--unshallow");
  await recovering.json(["recover"]);
  await discarding.json(["recover", "--discard"]);
  for (const [clone, premises] of [[recovering, 1], [discarding, 0]] as const) {
    assert.deepEqual([await removedIn(clone), (await clone.json(["premise", "list"])).premises.length], [[], premises]);
  }
});

Deno.test("a shallow clone does not take a reverted record for the news of a branch that still has it", async () => {
  using board = await started();
  const { project, call } = board;
  await board.add("reverted");
  project.commit();
  project.git("branch", "old");
  project.git("revert", "--no-edit", "HEAD");
  await call("recover", { discard: true });
  project.commit();
  using clone = Project.create({}, { git: false });
  clone.git("clone", "-q", "--depth=1", "--no-single-branch", `file://${project.root}`, ".");
  assert.deepEqual((await callerIn(clone)("task list")).tasks.map(({ text }) => text), ["first", "second"]);
});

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

Deno.test("recover leaves what other branches lost alone, unless it is asked for by id or with --all", async () => {
  using board = await started();
  const { project, call } = board;
  using sibling = project.worktree("side");
  const there = callerIn(sibling);
  await there("task add", { text: "the sibling's" });
  sibling.git("reset", "-q", "--hard");
  sibling.git("clean", "-fdq");
  project.git("checkout", "-qb", "abandoned");
  await board.add("abandoned");
  project.commit();
  project.git("checkout", "-q", "main");
  project.git("branch", "-qD", "abandoned");
  for (const choice of [{ discard: true }, {}]) {
    await board.add("own");
    project.git("reset", "-q", "--hard");
    const { events, elsewhere } = await call("recover", choice);
    assert.deepEqual([events.length, elsewhere], [1, 2]);
  }
  assert.deepEqual([await board.texts(), (await there("status")).lost.length], [["first", "second", "own"], 1]);
  for (const command of ["recover", "doctor"]) assert.match((await project.cli([command])).stdout, /recover --all/);

  const { events } = await call("recover", { all: true, dry_run: true });
  await call("recover", { ids: [events.find(({ summary }) => summary.endsWith("abandoned")).id] });
  assert.deepEqual(await board.texts(), ["first", "second", "own", "abandoned"]);
  await call("recover", { all: true });
  assert.equal((await board.texts()).at(-1), "the sibling's");
});

Deno.test("work that a stash moved to another worktree is not lost, until it is dropped there", async () => {
  using board = await started();
  using sibling = board.project.worktree("side");
  await board.add("moved");
  board.project.git("stash", "-q");
  sibling.git("stash", "pop", "-q");
  assert.deepEqual(await board.lost(), []);
  sibling.commit();
  assert.deepEqual(await board.lost(), []);
  sibling.git("reset", "-q", "--hard", "HEAD~");
  assert.deepEqual(await board.lost(), ["task.added"]);
});

Deno.test("a tick is lost even if a sibling has finished the same task", async () => {
  using board = await started();
  using sibling = board.project.worktree("side");
  await board.call("task done", { task_id: board.first });
  for (const operation of ["task reopen", "task done"]) await callerIn(sibling)(operation, { task_id: board.first });
  board.project.git("reset", "-q", "--hard");
  assert.deepEqual(await board.lost(), ["task.done"]);
});

testNeeding(
  ["node"],
  "a revert may take a report and an uncited run along, but no run that a claim needs",
  async () => {
    using lab = await openLab({ ".gitignore": "results.json\n" });
    const { project, agent } = lab;
    const run = () => agent("run", { command: ["node", "eval.mjs"] });
    const revert = (commit = "HEAD") => project.git("revert", "--no-edit", commit);
    const removed = async () => (await agent("check")).removed.map(({ type }) => type);
    const { id: cited } = await run();
    project.commit();
    const withCitedRun = project.git("rev-parse", "HEAD");
    await agent("claim", { text: "It scores", run: cited });
    project.commit();

    project.write("judge.mjs", LOOSE_JUDGE);
    await agent("report", { files: ["judge.mjs"], summary: "Loosen the judge", why: "To try it" });
    await run();
    project.commit();
    revert();
    assert.deepEqual([await removed(), (await agent("status")).lost], [[], []]);
    assert.deepEqual((await agent("recover", { all: true })).events, []);

    await run();
    project.commit();
    revert();
    assert.deepEqual(await removed(), ["run.recorded"], "a repeat on the claim's inputs");
    await agent("recover", { discard: true });
    project.commit();
    revert(withCitedRun);
    assert.deepEqual(await removed(), ["run.recorded"]);
  },
);

Deno.test("what another process writes or packs during a call is not lost", async (t) => {
  const others = {
    writes: (project) => callerIn(project)("task add", { text: "Meanwhile" }),
    packs: (project) => stageLedger(callerIn(project).session()),
  };
  for (const [name, other] of Object.entries(others)) {
    await t.step(name, async () => {
      using project = Project.create();
      for (const text of ["One", "Two"]) await callerIn(project)("task add", { text });
      project.git("add", "-A");
      const session = callerIn(project).session();
      assert.equal(allFiles(session.workspace.ledger.listing).length, 2);
      await other(project);
      assert.deepEqual(await eventsGoneFromBranch(session, ["*"]), []);
      assert.deepEqual((await callerIn(project)("status")).lost, []);
    });
  }
});
