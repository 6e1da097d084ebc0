import assert from "node:assert/strict";
import { sleep } from "../../lib/base/wait.ts";
import { contentsOf } from "../support/installed.ts";
import { testNeeding } from "../support/needs.ts";
import { COCKPIT, Project } from "../support/project.ts";
import { randomFrom } from "../support/random.ts";
import { commitAndPush, HOME, Host, sharedProject, sshServer, syncAll, textsOf } from "./host.ts";

/** The suite runs two seeds, one over each protocol; set SIMULATION_SEEDS to a list of others. */
const SEEDS = (Deno.env.get("SIMULATION_SEEDS") ?? "1,2").split(",").map(Number);
const STEPS = 40;

for (const seed of SEEDS) {
  const protocol = seed % 2 === 0 ? "ssh" : "http";
  const name = `writes, hand edits, kills and outages end with the same files and every record once (seed ${seed})`;
  testNeeding(protocol === "ssh" ? [sshServer] : [], name, async () => {
    const random = randomFrom(seed);
    await using host = await Host.start(protocol);
    const { first, join } = await sharedProject(host, ["start"]);
    const clones = [first, await join(), await join()];
    const written = { tasks: ["start"], done: new Set<string>(), adrs: [] as string[], entries: [] as string[] };
    const added = new Map<Project, { id: string; text: string }[]>(clones.map((clone) => [clone, []]));

    const actions: ((clone: Project, text: string) => unknown)[] = [
      async (clone, text) => {
        added.get(clone)!.push({ id: (await clone.json(["task", "add", text])).task_id, text });
        written.tasks.push(text);
      },
      async (clone) => {
        const task = added.get(clone)!.shift();
        if (task) await clone.json(["task", "done", task.id]);
        if (task) written.done.add(task.text);
      },
      async (clone, text) => written.adrs.push(text) && await clone.json(["adr", "add", text, "--decision", "Yes"]),
      async (clone, text) =>
        written.entries.push(text) && await clone.json(["say", "talk", "--title", text, "--body", "x"]),
      (clone, text) => clone.json(["handover", text]),
      async (clone, text) => {
        // Under the board's lock, so that the test's own editor never saves an old copy.
        using lock = Deno.openSync(clone.path(`${HOME}.lock`), { write: true, create: true });
        await lock.lock(true);
        clone.write(`${HOME}/state.md`, clone.read(`${HOME}/state.md`).replace("## Tasks\n\n", `$&- [ ] ${text}\n\n`));
        written.tasks.push(text);
      },
      async (clone) => {
        const sync = clone.spawn(COCKPIT, ["sync"]);
        await Promise.race([sleep(60 + random.below(400)), sync.status]);
        try {
          sync.kill("SIGKILL");
        } catch { /* It had ended. */ }
        await Promise.all([sync.stdin.close(), sync.output()]);
      },
      () => host.state = random.one(["up", "up", "away", "deaf"]),
    ];
    for (let step = 0; step < STEPS; step++) {
      host.latencyMs = random.below(30);
      await random.one(actions)(random.one(clones), `record ${step}.`);
    }

    Object.assign(host, { state: "up", latencyMs: 0 });
    await syncAll(...clones);
    const fresh = await join();
    const filesOf = (clone: Project) => contentsOf(new Project(clone.path(HOME)));
    for (const clone of clones) assert.deepEqual(filesOf(clone), filesOf(fresh));
    const expected = written.tasks.map((text) => written.done.has(text) ? `${text} done` : text);
    assert.deepEqual((await textsOf(fresh)).sort(), expected.sort());
    const named = async (...call: string[]) => ((await fresh.cli(call)).stdout.match(/record \d+\./g) ?? []).sort();
    assert.deepEqual(await named("adr", "list"), written.adrs.sort());
    const { entries = [] } = written.entries.length > 0 ? await fresh.json(["read", "talk"]) : {};
    assert.deepEqual(entries.map(({ title }) => title).sort(), written.entries.sort());
  });
}

Deno.test("20 pull requests that each add tasks, ADRs, entries and a handover merge with no driver", async () => {
  await using host = await Host.start("file");
  const { first } = await sharedProject(host);
  const branches = Array.from({ length: 20 }, (_, index) => `pr${index}`);
  for (const branch of branches) {
    first.git("checkout", "-qb", branch, "main");
    first.write(`${branch}.txt`, branch);
    await first.json(["task", "done", (await first.json(["task", "add", branch])).task_id]);
    await first.json(["adr", "add", branch, "--decision", "Yes"]);
    await first.json(["say", "talk", "--title", branch, "--body", "x"]);
    await first.json(["handover", branch]);
    await commitAndPush(host, first, branch);
  }
  await first.json(["sync"]);
  const merger = host.clone();
  for (const [index, branch] of branches.entries()) {
    const ways = [["merge", "--no-edit"], ["merge", "--squash"], ["cherry-pick"]];
    merger.git(...ways[index % 3], `origin/${branch}`);
    merger.commit();
  }
  await merger.json(["init"]);
  const { tasks } = await merger.json(["task", "list"]);
  assert.equal(tasks.filter(({ completed, unmerged }) => completed && !unmerged).length, 20);
});
