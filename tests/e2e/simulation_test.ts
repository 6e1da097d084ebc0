import assert from "node:assert/strict";
import { callerIn } from "../support/in_process.ts";
import { projectWithCockpit } from "../support/installed.ts";
import { Project } from "../support/project.ts";
import { randomFrom } from "../support/random.ts";
import { connectMcp } from "../support/servers.ts";

/** The suite runs two seeds; set SIMULATION_SEEDS to a list of others. */
const SEEDS = (Deno.env.get("SIMULATION_SEEDS") ?? "1,2").split(",").map(Number);
const STEPS = 110;

/** Runs a git command that merges. Where there is no driver it conflicts, and `resolve` must then finish the job. */
async function merging(project: Project, args: string[], finish: string[]) {
  for (let result = await project.exec("git", args); result.code !== 0; result = await project.exec("git", finish)) {
    const conflicted = project.git("diff", "--name-only", "--diff-filter=U");
    assert(conflicted !== "", `git ${args.join(" ")}: ${result.stdout}${result.stderr}`);
    assert(!conflicted.includes("/ledger/"), conflicted);
    const hasDriver = (await project.exec("git", ["config", "merge.cockpit.driver"])).code === 0;
    // Git asks no driver about a file that one side deleted, as a revert may.
    assert(!hasDriver || !/^(UU|AA) /m.test(project.git("status", "--porcelain")), project.git("diff"));
    await project.json(["resolve"]);
    assert.equal(project.git("diff", "--name-only", "--diff-filter=U"), "");
  }
}

for (const seed of SEEDS) {
  Deno.test(`4 worktrees and 2 clones end with every record once and the same state (seed ${seed})`, async () => {
    const random = randomFrom(seed);
    using cleanUp = new DisposableStack();
    const main = cleanUp.use(projectWithCockpit());
    main.env = { ...main.env, GIT_EDITOR: "true" };
    await main.json(["init"]);
    main.commit();
    const clones = ["wired", "bare-handed"].map((branch) => {
      const clone = cleanUp.use(Project.create({}, { git: false }));
      clone.env = main.env;
      clone.git("clone", "-q", main.root, ".");
      clone.git("checkout", "-qb", branch);
      return clone;
    });
    // The other clone has no driver and no hook.
    await clones[0].json(["init"]);
    const projects = [main, ...["a", "b", "c"].map((branch) => cleanUp.use(main.worktree(branch))), ...clones];
    const places = projects.map((project, index) => ({
      project,
      call: callerIn(project, `agent-${index}`),
      branch: project.git("branch", "--show-current"),
    }));
    const expected = { tasks: new Map(), adrs: [], entries: [], notes: [], blockers: [], premises: [] };

    async function bringIn({ project }, from, how: string) {
      project.commit();
      project.git("fetch", "-q", from.project.root, from.branch);
      if (how === "rebase") return await merging(project, ["rebase", "FETCH_HEAD"], ["rebase", "--continue"]);
      await merging(project, ["merge", "--no-edit", ...how === "squash" ? ["--squash"] : [], "FETCH_HEAD"], [
        "commit",
        "--no-edit",
        "--allow-empty",
      ]);
      if (how === "squash") project.commit("Squashed");
    }

    /** Git takes away at least one record, the agent may work on unawares, and then `recover` must mend it all. */
    async function losing(place, text: string, lose: () => void) {
      await actions.add(place, `${text}, lost`);
      lose();
      if (random.below(2)) await random.one([actions.add, actions.say, actions.note, actions.adr])(place, text);
      assert((await place.call("status")).lost.some(({ summary }) => summary.endsWith(`${text}, lost`)));
      await place.call("recover");
      assert.deepEqual((await place.call("status")).lost, []);
    }

    const actions = {
      async add({ call }, text) {
        const parent = random.below(3) === 0 ? random.one((await call("task list")).tasks)?.id : undefined;
        expected.tasks.set((await call("task add", { text, parent, notes: `On ${text}` })).task_id, {
          text,
          completed: false,
          parent: parent ?? null,
        });
      },
      async finish({ call }) {
        const { task_id } = await call("task take");
        if (task_id) await call("task done", { task_id }), expected.tasks.get(task_id).completed = true;
      },
      adr: ({ call }, title) => (expected.adrs.push(title), call("adr add", { title, decision: "d" })),
      say: ({ call }, body) => (expected.entries.push(body), call("say", { topic: "talk", title: "t", body })),
      note: ({ call }, note) => (expected.notes.push(note), call("handover", { note })),
      block: ({ call }, text) => (expected.blockers.push(text), call("blocker", { text })),
      premise: ({ call }, text) => (expected.premises.push(text), call("premise", { text })),
      commit: ({ project }) => project.commit(),
      commitAll: ({ project }) => project.git("commit", "-qam", "Tracked files", "--allow-empty"),
      softReset: ({ project }) => (project.commit(), project.git("reset", "-q", "--soft", "HEAD~")),
      async stash({ project, call }, text) {
        if (project.git("stash", "-u").startsWith("No local")) return;
        await call("status");
        await actions.add({ call }, text);
        project.commit();
        await merging(project, ["stash", "pop"], ["stash", "drop"]);
      },
      commitCode({ project }, text) {
        project.write(`code/${text}.txt`, text);
        project.git("add", "code");
        project.git("commit", "-qm", "Code alone", ...random.below(2) ? ["code"] : []);
      },
      commitOneFile({ project }) {
        project.git("add", random.one([".context/state.md", ".context/decisions.md"]));
        project.git("commit", "-qm", "One file", "--allow-empty");
      },
      hardReset: (place, text) => losing(place, text, () => place.project.git("reset", "-q", "--hard")),
      restore: (place, text) => losing(place, text, () => place.project.git("restore", ".")),
      dropCommit: (place, text) =>
        losing(place, text, () => (place.project.commit(), place.project.git("reset", "-q", "--hard", "HEAD~"))),
      revert: (place, text) =>
        losing(place, text, () => (place.project.commit(), place.project.git("revert", "--no-edit", "HEAD"))),
      async visitBranch(place, text) {
        const { project, branch } = place;
        await actions.premise(place, text);
        const elsewhere = project.git("commit-tree", "HEAD^{tree}", "-p", "HEAD", "-m", "Elsewhere");
        project.git("branch", "visited", elsewhere);
        project.git("checkout", "-q", "visited");
        actions.commitCode(place, text);
        project.git("checkout", "-q", branch);
        project.git("branch", "-qD", "visited");
        assert(place.call.session().workspace.ledger.events(["premise."]).some(({ data }) => data.text === text));
      },
      merge: (place) => bringIn(place, random.one(places), "merge"),
      rebase: (place) => bringIn(place, random.one(places), "rebase"),
      squash: (place) => bringIn(place, random.one(places), "squash"),
    };
    const choices = [...Object.values(actions), actions.add, actions.add, actions.finish, actions.say, actions.merge];
    for (let step = 0; step < STEPS; step++) await random.one(choices)(random.one(places), `record ${step}`);

    for (const place of places) place.project.commit();
    for (const place of places.slice(1)) await bringIn(places[0], place, "merge");
    for (const place of places.slice(1)) await bringIn(place, places[0], "merge");

    const sorted = (items: string[]) => items.toSorted();
    for (const { project, call } of places) {
      assert.equal(project.git("rev-parse", "HEAD^{tree}"), main.git("rev-parse", "HEAD^{tree}"));
      const { tasks, blockers } = await call("task list");
      assert.deepEqual(
        new Map(tasks.map(({ id, text, completed, parent }) => [id, { text, completed, parent }])),
        expected.tasks,
      );
      assert(tasks.every(({ unmerged }) => unmerged === null));
      for (const { id, text } of tasks) assert.equal((await call("show", { id })).record.notes, `On ${text}`);
      const { premises } = await call("premise list");
      assert.deepEqual(sorted(premises.map(({ text }) => text)), sorted(expected.premises));
      assert.deepEqual(sorted(blockers), sorted(expected.blockers));
      const { adrs } = await call("adr list");
      assert.deepEqual(sorted(adrs.map(({ title }) => title)), sorted(expected.adrs));
      assert.equal(new Set(adrs.map(({ label }) => label)).size, adrs.length);
      assert.deepEqual(
        sorted((await call("read", { topic: "talk", limit: 1_000 })).entries.map(({ body }) => body)),
        sorted(expected.entries),
      );
      assert.equal((await call("handover")).body, expected.notes.at(-1));
      const logged = (type: string) => call.workspace.ledger.events([type]).map(({ data }) => data.body ?? data.id);
      assert.deepEqual([sorted(logged("handover.left")), sorted(logged("task.added"))], [
        sorted(expected.notes),
        sorted([...expected.tasks.keys()]),
      ]);
      assert.deepEqual((await call("recover", { dry_run: true })).events, []);
      assert.deepEqual((await call("check")).removed, []);
    }
  });
}

Deno.test("8 agents in 4 worktrees finish a graph of 100 tasks, none twice and none early", async () => {
  const random = randomFrom(7);
  await using cleanUp = new AsyncDisposableStack();
  const main = cleanUp.use(projectWithCockpit());
  await main.json(["init"]);
  const plan = callerIn(main);
  const prerequisites = new Map<string, string[]>();
  for (let count = 0; count < 100; count++) {
    const earlier = [...prerequisites.keys()];
    const after = count < 10 ? [] : [random.one(earlier), random.one(earlier)];
    prerequisites.set((await plan("task add", { text: `task ${count}`, after })).task_id, after);
  }
  main.commit();
  const worktrees = ["a", "b", "c", "d"].map((branch) => ({ branch, project: cleanUp.use(main.worktree(branch)) }));
  const agents = await Promise.all(
    [...worktrees, ...worktrees].map(async ({ project }) => ({ project, mcp: cleanUp.use(await connectMcp(project)) })),
  );
  const finished: string[] = [];
  while (finished.length < 100) {
    const before = finished.length;
    await Promise.all(agents.map(async ({ project, mcp }) => {
      for (let task_id; (task_id = (await mcp.json("cockpit_take_task")).task_id);) {
        // The work that it builds on must be in this very worktree.
        for (const id of prerequisites.get(task_id)!) {
          assert.match(project.read(".context/state.md"), new RegExp(`\\[x\\].*id:${id}`));
        }
        await mcp.json("cockpit_toggle_task", { task_id });
        finished.push(task_id);
      }
    }));
    assert(finished.length > before, "no task was ready");
    for (const { project, branch } of worktrees) project.commit(), main.git("merge", "-q", "--no-edit", branch);
    for (const { project } of worktrees) project.git("merge", "-q", "--no-edit", "main");
  }
  assert.deepEqual(finished.toSorted(), [...prerequisites.keys()].sort());
  assert.equal((await plan("task list", { state: "done" })).count, 100);
});
