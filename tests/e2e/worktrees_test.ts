import assert from "node:assert/strict";
import { callerIn } from "../support/in_process.ts";
import { Project } from "../support/project.ts";
import { connectMcp, eventually, serve } from "../support/servers.ts";

const STATE = ".context/state.md";

/** A committed board with tasks a, b (after a) and c, and two linked worktrees. */
async function clone() {
  const main = Project.create();
  const inMain = callerIn(main, "person");
  const a = (await inMain("task add", { text: "a" })).task_id;
  const b = (await inMain("task add", { text: "b", after: [a] })).task_id;
  const c = (await inMain("task add", { text: "c" })).task_id;
  main.commit();
  const [one, two] = [main.worktree("one"), main.worktree("feature/two")];
  const dispose = () => [one, two, main].forEach((project) => project[Symbol.dispose]());
  return {
    main,
    one,
    two,
    inMain,
    inOne: callerIn(one, "first"),
    inTwo: callerIn(two, "second"),
    a,
    b,
    c,
    [Symbol.dispose]: dispose,
  };
}

const states = async (call) =>
  (await call("task list")).tasks.map(({ text, state, unmerged }) => [text, state, unmerged].filter(Boolean).join(" "));

Deno.test("a task taken or finished in one worktree is not offered in another, before any commit", async () => {
  using repo = await clone();
  const { main, one, two, inMain, inOne, inTwo, a } = repo;
  await inOne("task take");
  const [held] = (await inMain("task list")).tasks;
  assert.deepEqual([held.holder, held.branch], ["first", "one"]);
  await inOne("task done", { task_id: a });
  assert.deepEqual(await states(inTwo), ["a done one", "b blocked", "c ready"]);
  assert.match((await inTwo("task list")).tasks[1].waiting[0], /merge of one/);
  await assert.rejects(inTwo("task done", { task_id: a }), { code: "conflict", message: /finished on one/ });
  assert.deepEqual(await states(inOne), ["a done", "b ready", "c ready"]);
  assert.deepEqual([main.git("status", "--porcelain"), two.git("diff", "--name-only")], ["", ""]);

  one.commit();
  main.git("merge", "-q", "one");
  assert.deepEqual(await states(inMain), ["a done", "b ready", "c ready"]);
  // Its branch has gone, but the work has not: it is on main now.
  main.git("worktree", "remove", one.root);
  main.git("branch", "-qd", "one");
  assert.deepEqual(await states(inTwo), ["a done main", "b blocked", "c ready"]);
  two.git("merge", "-q", "main");
  assert.deepEqual(await states(inTwo), ["a done", "b ready", "c ready"]);
});

Deno.test("handovers, ADRs, blockers and thread entries reach every worktree at once", async () => {
  using repo = await clone();
  const { inMain, inOne, inTwo } = repo;
  await inMain("handover", { note: "earlier" });
  await inOne("handover", { note: "later" });
  await inOne("blocker", { text: "no key" });
  await inOne("adr add", { title: "First", decision: "d" });
  await inOne("say", { topic: "plan", title: "t", body: "hello" });
  for (const call of [inMain, inTwo]) {
    const { handover, blockers } = await call("board");
    assert.deepEqual([handover.body, handover.unmerged, blockers], ["later", "one", ["no key"]]);
    assert.equal((await call("read", { topic: "plan" })).entries[0].body, "hello");
  }
  assert.equal((await inTwo("adr add", { title: "Second", decision: "d" })).adr_id, "ADR-002");
  await inMain("handover", { note: "latest" });
  assert.equal((await inOne("handover")).body, "latest");
});

Deno.test("a sibling's run stays with its tree, and show says where it is", async () => {
  using repo = await clone();
  const { id } = await repo.one.json(["run", "--", "git", "--version"]);
  assert.deepEqual((await repo.inMain("runs")).runs, []);
  await assert.rejects(repo.inMain("show", { id }), { code: "not_found", hint: /recorded on one/ });
});

Deno.test("a task that a sibling added can be done here, and is one task after the merge", async () => {
  using repo = await clone();
  const { main, one, inMain, inOne } = repo;
  const { task_id } = await inMain("task add", { text: "new", priority: 1 });
  assert.equal((await inOne("task take")).task_id, task_id);
  await inOne("task done", { task_id });
  assert.equal((await states(inMain)).at(-1), "new done one");
  for (const project of [main, one]) project.commit();
  assert.notEqual((await main.exec("git", ["merge", "one"])).code, 0);
  await assert.rejects(inMain("task list"), { hint: /cockpit resolve/ });
  assert.deepEqual(await main.json(["resolve"]), { resolved: [STATE], conflicts: [] });
  main.git("commit", "-q", "--no-edit");
  assert.deepEqual(await states(inMain), ["a ready", "b blocked", "c ready", "new done"]);
});

Deno.test("resolve also merges a file that was committed with its conflict markers", async () => {
  using project = Project.create({
    [STATE]:
      "## Tasks\n<<<<<<< HEAD\n- [x] a <!-- id:a -->\n- [ ] b\n=======\n- [ ] a <!-- id:a -->\n- [ ] c\n>>>>>>> side\n",
  });
  project.commit();
  await project.json(["resolve"]);
  assert.equal(project.read(STATE), "## Tasks\n- [x] a <!-- id:a -->\n- [ ] b\n- [ ] c\n");
});

Deno.test("resolve keeps a thread that one side deleted and the other wrote in", async () => {
  using project = Project.create();
  const say = (body) => callerIn(project)("say", { topic: "plan", title: "t", body });
  await say("one");
  project.commit();
  project.git("checkout", "-qb", "side");
  await say("two");
  project.commit();
  project.git("checkout", "-q", "main");
  project.git("rm", "-q", ".context/threads/plan.md");
  project.commit();
  assert.throws(() => project.git("merge", "side"), /modify\/delete/);
  assert.deepEqual((await project.json(["resolve"])).resolved, [".context/threads/plan.md"]);
  project.git("commit", "-q", "--no-edit");
  assert.equal((await project.json(["read", "plan"])).entry_count, 2);
});

for (const typed of ["", "- [ ] typed <!-- id:typed -->\n"]) {
  Deno.test(`resolve loses no task that both sides moved${typed && ", nor a line typed since the merge stopped"}`, async () => {
    const board = (order: string) =>
      `## Tasks\n${[...order].map((id) => `- [ ] ${id} <!-- id:task-7k2m9xq${id} -->\n`).join("")}`;
    using project = Project.create({ [STATE]: board("abcdefgh") });
    project.commit();
    project.git("checkout", "-qb", "side");
    project.write(STATE, board("abcdxefgh"));
    project.commit();
    project.git("checkout", "-q", "main");
    project.write(STATE, board("efghabcdy"));
    project.commit();
    assert.notEqual((await project.exec("git", ["merge", "side"])).code, 0);
    project.write(STATE, project.read(STATE) + typed);
    await project.json(["resolve"]);
    assert.deepEqual((await project.json(["task", "list"])).tasks.map(({ text }) => text).sort(), [
      ..."abcdefgh",
      ...typed ? ["typed"] : [],
      ..."xy",
    ]);
  });
}

Deno.test("an old commit shows its own board alone, and a running server follows without writing back", async () => {
  using repo = await clone();
  const { main, inOne, a, c } = repo;
  await using mcp = await connectMcp(main);
  await using server = await serve(main);
  const done = async () => {
    const overMcp = (await mcp.json("cockpit_get_overview")).state.tasks.filter(({ completed }) => completed).map((
      { text },
    ) => text);
    assert.deepEqual((await server.call("task list", { state: "done" })).tasks.map(({ text }) => text), overMcp);
    return overMcp.join();
  };
  await inOne("task done", { task_id: a });
  await mcp.json("cockpit_toggle_task", { task_id: c });
  main.commit();
  assert.equal(await done(), "a,c");
  main.git("checkout", "-q", "HEAD~");
  assert.equal(await done(), "");
  assert.equal(main.git("status", "--porcelain"), "");
  main.git("checkout", "-q", "main");
  main.git("reset", "-q", "--hard", "HEAD~");
  assert.equal(await done(), "a");
  await mcp.json("cockpit_add_task", { task_text: "d" });
  assert.doesNotMatch(main.read(STATE), /\[x\]/);
  main.git("stash", "-qu");
  assert.equal((await server.call("task list")).total, 3);
  main.git("stash", "pop", "-q");
  assert.equal(await eventually(async () => (await mcp.json("cockpit_get_overview")).state.tasks[3]?.text), "d");
});

Deno.test("what a sibling undid, or dropped with its branch, is free again", async () => {
  using repo = await clone();
  const { main, one, two, inMain, inOne, inTwo, a, c } = repo;
  await inOne("task done", { task_id: a });
  await inTwo("task done", { task_id: c });
  two.commit();
  one.git("stash", "-qu");
  assert.deepEqual(await states(inMain), ["a done one", "b blocked", "c done feature/two"]);
  one.git("stash", "drop", "-q");
  assert.equal((await inMain("task take")).task_id, a);
  main.git("worktree", "remove", two.root);
  main.git("pack-refs", "--all");
  assert.equal((await states(inMain))[2], "c done feature/two");
  main.git("branch", "-qD", "feature/two");
  assert.equal((await states(inOne))[2], "c ready");
});

Deno.test("a worktree with a detached HEAD shares like any other", async () => {
  using repo = await clone();
  using detached = Project.create({}, { git: false });
  repo.main.git("worktree", "add", "-q", "--detach", detached.root);
  await repo.inOne("task done", { task_id: repo.a });
  const call = callerIn(detached);
  await call("task done", { task_id: (await call("task take")).task_id });
  assert.deepEqual((await repo.inMain("task list")).tasks.map(({ state }) => state), ["done", "blocked", "done"]);
});

Deno.test("doctor names what git clean erased, and recover brings it back once", async () => {
  using project = Project.create({ "a.txt": "" });
  project.commit();
  const call = callerIn(project);
  const { task_id: parent } = await call("task add", { text: "precious", notes: "detail" });
  await call("task done", { task_id: (await call("task add", { text: "child", parent })).task_id });
  await call("handover", { note: "the note" });
  await call("adr add", { title: "Kept", decision: "d" });
  await call("say", { topic: "plan", title: "t", body: "hello" });
  const files = [STATE, ".context/decisions.md", ".context/threads/plan.md"];
  const contents = () => files.map((file) => project.read(file).replace(/<!-- at:.*? -->/, ""));
  const before = contents();
  project.git("clean", "-qfdx");
  assert.match((await project.cli(["doctor"])).stdout, /holds 6 records: .*precious[^]*cockpit recover/);
  assert.equal((await project.json(["recover"])).events.length, 6);
  assert.deepEqual(contents(), before);
  assert.deepEqual((await project.json(["recover"])).events, []);
  project.git("clean", "-qfdx");
  await project.json(["recover", "--discard"]);
  assert.equal((await project.cli(["doctor"])).code, 0);
});

Deno.test("a task finished in another clone is not offered once any worktree has pulled it", async () => {
  using repo = await clone();
  const { main, one, inOne, a, c } = repo;
  assert.deepEqual(await states(inOne), ["a ready", "b blocked", "c ready"]);
  using other = Project.create({}, { git: false });
  other.git("clone", "-q", main.root, ".");
  await callerIn(other, "far")("task done", { task_id: a });
  other.commit();
  main.git("pull", "-q", other.root, "main");
  assert.equal((await inOne("task take")).task_id, c);
  assert.deepEqual(await states(inOne), ["a done main", "b blocked", "c held"]);
  one.git("merge", "-q", "main");
  assert.deepEqual(await states(inOne), ["a done", "b ready", "c held"]);
});

Deno.test("replay shows who held a task", async () => {
  using repo = await clone();
  const { inMain, a } = repo;
  await inMain("task take");
  await inMain("task release", { task_id: a });
  const { events } = await inMain("log");
  const readyAt = async (type) =>
    (await inMain("status", { at: events.find((event) => event.type === type).id })).ready;
  assert.deepEqual([(await readyAt("task.taken")).length, (await readyAt("task.released")).length], [1, 2]);
});

Deno.test("serving a commit from before the board leaves the way back open", async () => {
  using project = Project.create({ "a.txt": "a\n" });
  project.commit();
  await callerIn(project, "person")("task add", { text: "a" });
  project.commit();
  project.git("checkout", "-q", "HEAD~");
  {
    await using _server = await serve(project);
    assert.equal(project.git("status", "--porcelain", "-uall"), "");
  }
  project.git("checkout", "-q", "main");
});
