// A team whose clones meet on a host, which runs no merge driver.

import assert from "node:assert/strict";
import { PUSHED_LEASE_MS } from "../../lib/base/limits.ts";
import { callerIn } from "../support/in_process.ts";
import { Project } from "../support/project.ts";

const STATE = ".context/state.md";

/** A host with a board of three tasks, and two clones of it. */
async function team() {
  const stack = new DisposableStack();
  const host = stack.use(Project.create());
  const tasks: string[] = [];
  for (const text of ["one", "two", "three"]) tasks.push((await callerIn(host, "lead")("task add", { text })).task_id);
  await callerIn(host, "lead")("handover", { note: "The first note" });
  host.commit();
  const clone = (name: string) => {
    const project = stack.use(Project.create({}, { git: false }));
    project.git("clone", "-q", host.root, ".");
    const push = (branch: string) => {
      project.commit();
      project.git("push", "-q", "origin", branch);
    };
    return { project, call: callerIn(project, name), push };
  };
  return { host, tasks, laptop: clone("laptop"), cloud: clone("cloud"), [Symbol.dispose]: () => stack.dispose() };
}

const MERGES = {
  merge: (branch: string) => [["merge", "-q", "--no-ff", "--no-edit", branch]],
  squash: (branch: string) => [["merge", "-q", "--squash", branch], ["commit", "-qm", branch]],
  rebase: (branch: string) => [["cherry-pick", branch]],
};

for (const [how, commands] of Object.entries(MERGES)) {
  Deno.test(`pull requests that tick a task and leave a handover go in by ${how}`, async () => {
    using repo = await team();
    const { host, tasks, laptop: { project, call, push } } = repo;
    for (const [index, task_id] of tasks.entries()) {
      project.git("checkout", "-q", "-b", `pr${index}`, "main");
      await call("task done", { task_id });
      // The first branch has the highest clock, and the last one the latest note.
      for (let count = index; count < 3; count++) await call("handover", { note: `Zebra ${index}` });
      assert.match((await call("status")).brief, new RegExp(`Zebra ${index}`));
      push(`pr${index}`);
    }
    for (const index of tasks.keys()) for (const args of commands(`pr${index}`)) host.git(...args);

    const onHost = callerIn(host, "lead");
    assert.match(host.read(STATE), /The first note/);
    assert.match((await onHost("status")).brief, /3 of 3 tasks done[^]*Zebra 2/);
    assert.match(JSON.stringify(await onHost("prompt", { target: "generic" })), /Zebra 2/);
    assert.match(JSON.stringify(await onHost("search", { query: "zebra" })), /Zebra.*0/);
    assert.deepEqual((await onHost("recover", { dry_run: true })).events, []);
  });
}

Deno.test("a note on the main branch, or one typed into the file, replaces one from a side branch", async () => {
  using repo = await team();
  const { project, call } = repo.laptop;
  const note = async () => (await call("handover")).body;
  project.git("checkout", "-q", "-b", "side");
  await call("handover", { note: "From the side" });
  const before = project.read(STATE);
  project.write(STATE, before.replace("The first note", "Typed by hand"));
  assert.equal(await note(), "Typed by hand");
  project.write(STATE, before);
  assert.equal(await note(), "From the side");
  project.commit();
  project.git("checkout", "-q", "main");
  project.git("merge", "-q", "side");
  await call("handover", { note: "From main" });
  assert.deepEqual([await note(), project.read(STATE).includes("From main")], ["From main", true]);
});

Deno.test("a task that is done in a fetched pull request is not handed out, until it is reopened", async () => {
  using repo = await team();
  const { tasks: [task_id], laptop, cloud } = repo;
  laptop.project.git("checkout", "-q", "-b", "fix/one");
  await laptop.call("task done", { task_id });
  await laptop.call("handover", { note: "Please review" });
  laptop.push("fix/one");
  laptop.project.git("checkout", "-q", "main");
  laptop.project.git("branch", "-q", "-D", "fix/one");
  assert.equal((await cloud.call("task list", { ready: true })).count, 3);
  cloud.project.git("fetch", "-q");

  for (const { call, project } of [laptop, cloud]) {
    await assert.rejects(call("task take", { task_id }), /is done, on origin\/fix\/one/);
    assert.match((await call("status")).brief, /unmerged, from origin\/fix\/one\):\n {2}Please review/);
    assert.deepEqual((await call("recover", { dry_run: true })).events, []);
    assert.equal(project.git("status", "--porcelain", "--", STATE), "");
  }
  await cloud.call("task reopen", { task_id });
  assert.equal((await cloud.call("task take")).task_id, task_id);
  await cloud.call("task done", { task_id });
  assert.match(cloud.project.read(STATE), /\[x\] one/);

  laptop.project.git("push", "-q", "origin", ":fix/one");
  assert.equal((await laptop.call("task take")).task_id, task_id);
});

function tickByHand(project, text, [from, to] = ["[ ]", "[x]"]) {
  project.write(STATE, project.read(STATE).replace(`${from} ${text}`, `${to} ${text}`));
}

const readyIds = async ({ call }) => (await call("task list", { ready: true })).tasks.map(({ id }) => id);

Deno.test("a box that is ticked by hand in a pull request counts, for as long as the branch has it", async () => {
  using repo = await team();
  const { tasks: [one, two, three], laptop, cloud } = repo;
  laptop.project.git("checkout", "-q", "-b", "fix/one");
  for (const text of ["one", "two"]) tickByHand(laptop.project, text);
  laptop.push("fix/one");
  laptop.project.git("checkout", "-q", "main");
  assert.deepEqual(await readyIds(cloud), [one, two, three]);
  cloud.project.git("fetch", "-q");
  for (const clone of [laptop, cloud]) {
    await assert.rejects(clone.call("task take", { task_id: one }), /is done, on (origin\/)?fix\/one/);
    assert.deepEqual(await readyIds(clone), [three]);
    assert.equal(clone.project.git("status", "--porcelain", "--", STATE), "");
  }

  laptop.project.git("checkout", "-q", "fix/one");
  tickByHand(laptop.project, "two", ["[x]", "[ ]"]);
  laptop.push("fix/one");
  cloud.project.git("fetch", "-q");
  assert.deepEqual(await readyIds(cloud), [two, three]);
  laptop.project.git("push", "-q", "origin", ":fix/one");
  cloud.project.git("fetch", "-q", "--prune");
  assert.deepEqual(await readyIds(cloud), [one, two, three]);
});

Deno.test("a tick by hand on another branch yields to reopening the task here", async () => {
  using repo = await team();
  const { tasks, laptop, cloud } = repo;
  for (const text of ["one", "two"]) {
    laptop.project.git("checkout", "-q", "-b", text, "main");
    tickByHand(laptop.project, text);
    laptop.push(text);
  }
  cloud.project.git("fetch", "-q");
  assert.deepEqual(await readyIds(cloud), tasks.slice(2));
  await cloud.call("task reopen", { task_id: tasks[0] });
  cloud.project.commit();
  for (const args of MERGES.squash("origin/two")) cloud.project.git(...args);
  tickByHand(cloud.project, "two", ["[x]", "[ ]"]);
  cloud.project.commit();
  assert.deepEqual(await readyIds(cloud), tasks);
});

Deno.test("a finish that was pushed and then reset away is not taken for a tick by hand", async () => {
  using repo = await team();
  const { tasks, laptop } = repo;
  laptop.project.git("checkout", "-q", "-b", "work");
  await laptop.call("task done", { task_id: tasks[0] });
  laptop.push("work");
  laptop.project.git("reset", "-q", "--hard", "HEAD~");
  assert.deepEqual(await readyIds(laptop), tasks);
});

Deno.test("a task that another clone took on a pushed branch is held, for a while", async () => {
  using repo = await team();
  const { tasks, laptop, cloud } = repo;
  laptop.project.git("checkout", "-q", "-b", "work");
  for (const task_id of tasks.slice(0, 2)) await laptop.call("task take", { task_id });
  laptop.push("work");
  cloud.project.git("fetch", "-q");
  const ready = async () => (await cloud.call("task list", { ready: true })).tasks.map(({ id }) => id);
  assert.deepEqual(await ready(), tasks.slice(2));
  await assert.rejects(cloud.call("task take", { task_id: tasks[0] }), /held by laptop on origin\/work/);
  await cloud.call("task release", { task_id: tasks[1], force: true });
  assert.deepEqual(await ready(), tasks.slice(1));
  cloud.project.skipTime(PUSHED_LEASE_MS);
  assert.deepEqual(await ready(), tasks);
});

Deno.test("what was pushed and then undone on the same branch does not come back from the remote", async () => {
  using repo = await team();
  const { tasks: [task_id], laptop: { project, call, push } } = repo;
  project.git("checkout", "-q", "-b", "work");
  await call("task done", { task_id });
  push("work");
  project.git("reset", "-q", "--hard", "main");
  assert.equal((await call("task list", { ready: true })).count, 3);
});

Deno.test("a fetched event from a later version, or a damaged one, does not close the board", async () => {
  using repo = await team();
  const { laptop, cloud } = repo;
  laptop.project.git("checkout", "-q", "-b", "odd");
  const line = (version: number) => `{"v":${version},"id":"ev-a${version}","clock":9,"type":"task.added","data":{}}\n`;
  laptop.project.write(".context/ledger/0000/0000009-0123456789abcdef.jsonl", line(1) + line(2));
  laptop.push("odd");
  cloud.project.git("fetch", "-q");
  assert.equal((await cloud.call("task list")).count, 3);
});

for (const how of ["pushed to main", "squashed on the host"]) {
  Deno.test(`work that was ${how} and not yet pulled is neither lost nor handed out again`, async () => {
    using repo = await team();
    const { host, tasks: [task_id], laptop: { project, call, push } } = repo;
    project.git("checkout", "-qb", "work");
    await call("task done", { task_id });
    await call("report", { files: [(project.write("a.txt", "a"), "a.txt")], summary: "Add a", why: "It is needed" });
    if (how === "pushed to main") {
      host.git("config", "receive.denyCurrentBranch", "updateInstead");
      push("work:main");
    } else {
      push("work");
      for (const command of [...MERGES.squash("work"), ["branch", "-qD", "work"]]) host.git(...command);
      project.git("fetch", "-q", "--prune");
    }
    project.git("checkout", "-q", "main");
    project.git("branch", "-qD", "work");
    await assert.rejects(call("task take", { task_id }), /is done, on origin\/main/);
    assert.deepEqual((await call("recover", { all: true, dry_run: true })).events, []);
  });
}

Deno.test("work that was pushed and then reset away on its own branch is undone there", async () => {
  using repo = await team();
  const { tasks: [task_id], laptop: { project, call, push } } = repo;
  project.git("checkout", "-qb", "work");
  await call("task done", { task_id });
  push("work");
  project.git("reset", "-q", "--hard", "HEAD~");
  assert.deepEqual((await call("status")).lost.map(({ type }) => type), ["task.done"]);
  assert.equal((await call("task take")).task_id, task_id);
});

Deno.test("what another branch holds counts even if the cache cannot take it", async () => {
  using project = Project.create();
  await callerIn(project)("task add", { text: "Here" });
  project.commit();
  project.git("checkout", "-qb", "side");
  await callerIn(project)("task add", { text: "There" });
  project.commit();
  project.git("checkout", "-q", "main");
  using clone = Project.create({}, { git: false });
  clone.git("clone", "-q", project.root, ".");
  // A folder in its place fails the write of the large file and not of the small one, as a full disk may.
  clone.write(".context/.local/cache/fetched-lines.json/blocked", "");
  clone.write(".context/.local/.gitignore", "*\n");
  for (const call of [callerIn(clone), callerIn(clone)]) {
    assert.deepEqual((await call("task list")).tasks.map(({ text }) => text).sort(), ["Here", "There"]);
  }
});
