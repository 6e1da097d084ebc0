// A year of work without the commit hook, so one ledger file for each event: the first call in a new place, and what grows.

import { sealEvent } from "../../../lib/store/ledger/event.ts";
import { fileHolding } from "../../../lib/store/ledger/file_name.ts";
import { callerIn } from "../../support/in_process.ts";
import { Project } from "../../support/project.ts";
import type { Bench } from "../harness.ts";

const YEAR_MS = 365 * 86_400_000;
const EVENTS_PER_COMMIT = 250;

/** Of every ten events, one adds a task, one finishes it, and the rest are reports. */
function eventAt(bench: Bench, clock: number, timeMs: number) {
  const task = { id: `task-${Math.floor(clock / 10)}h`, text: `Task ${Math.floor(clock / 10)}` };
  const file = { path: `src/${clock % 100}/m${clock}.py`, blob: "a".repeat(40), hash: "b".repeat(64) };
  const [type, data] = clock % 10 === 0
    ? ["task.added", { ...task, completed: false, parent: null, after: [], priority: null }]
    : clock % 10 === 9
    ? ["task.done", { ...task, rests_on: [] }]
    : ["report.filed", { id: `report-${clock}`, summary: bench.words(6), why: bench.words(6), files: [file] }];
  const time = new Date(timeMs).toISOString();
  return sealEvent({ id: `ev-${clock}`, clock, time, actor: `agent${clock % 5}`, via: "mcp", type, prev: null, data });
}

/** As many source files as events. The branch `old` stops half way. */
async function yearOld(bench: Bench, count: number): Promise<Project> {
  const project = Project.create();
  const inline = (path: string, text: string) => `M 644 inline ${path}\ndata ${text.length}\n${text}\n`;
  let [commits, journal, files, board] = ["", "", "", "## Tasks\n\n"];
  for (let clock = 10; clock < count + 10; clock++) {
    const timeMs = Date.now() - YEAR_MS * (1 - (clock - 10) / count);
    const sealed = eventAt(bench, clock, timeMs);
    const { name, text } = fileHolding([sealed]);
    files += inline(`.context/ledger/${name}`, text) + inline(`src/${clock % 100}/m${clock}.py`, `x = ${clock}\n`);
    journal += `main\tmain\t${text}`;
    if (sealed.event.type === "task.done") {
      board += `- [x] ${sealed.event.data.text} <!-- id:${sealed.event.data.id} -->\n`;
    }
    if ((clock - 9) % EVENTS_PER_COMMIT !== 0) continue;
    commits += `commit refs/heads/main\ncommitter t <t@example.invalid> ${Math.floor(timeMs / 1000)} +0000\ndata 0\n`;
    commits += files + inline(".context/state.md", board);
    files = "";
  }
  await project.exec("git", ["fast-import", "--quiet"], { stdin: commits });
  project.git("reset", "-q", "--hard");
  project.git("branch", "old", `main~${count / EVENTS_PER_COMMIT / 2}`);
  project.write(".git/cockpit/journal-main.log", journal);
  return project;
}

function megabytesIn(folder: string): number {
  return [...Deno.readDirSync(folder)].reduce((sum, { name, isDirectory }) => {
    return sum + (isDirectory ? megabytesIn(`${folder}/${name}`) : Deno.statSync(`${folder}/${name}`).size / 2 ** 20);
  }, 0);
}

export default async function (bench: Bench) {
  const count = bench.pick(5_000, 50_000);
  const size = `${count.toLocaleString("en")} events and files`;
  using project = await yearOld(bench, count);
  await bench.settle();
  // Git reads again each file that is as new as its index, which would flatter every ratio to the warm call.
  project.git("update-index", "--refresh");
  const status = (place: Project) => () => place.json(["status"]);
  const warm = await bench.time("status, warm", size, "CLI", status(project), { rounds: 5 });
  async function first(name: string, place: Project, before: (round: number) => unknown) {
    const time = await bench.time(name, size, "CLI", status(place), { rounds: 3, before });
    bench.report(name, size, "against warm", time / warm, "×");
  }
  const remove = (place: Project, path: string) =>
    place.exists(path) && Deno.removeSync(place.path(path), { recursive: true });

  await bench.cases(project, size, [
    { name: "doctor", rounds: 3, cli: () => ["doctor"] },
    { name: "check", rounds: 3, cli: () => ["check"] },
    { name: "agents", rounds: 3, cli: () => ["agents"] },
    { name: "show an old event", rounds: 3, cli: () => ["show", "ev-10"] },
  ]);
  await bench.time("floor of doctor and check: a stat of each ledger file", size, "in process", () => {
    megabytesIn(project.path(".context/ledger"));
  }, { rounds: 3 });

  // The first write notes the time, and one a day later keeps house.
  const journalSize = () => Deno.statSync(project.path(".git/cockpit/journal-main.log")).size / 2 ** 20;
  bench.report("size of the journal", size, "untrimmed", journalSize(), "MB");
  await callerIn(project)("task add", { text: "Today" });
  project.skipTime(86_400_000);
  const start = performance.now();
  await callerIn(project)("task add", { text: "Tomorrow" });
  bench.report("the write that trims a year's journal", size, "in process", performance.now() - start);
  bench.report("size of the journal", size, "trimmed", journalSize(), "MB");
  bench.report("size of the caches", size, "one worktree's", megabytesIn(project.path(".context/.local")), "MB");
  bench.report("size of the caches", size, "shared", megabytesIn(project.path(".git/cockpit/cache")), "MB");
  project.commit();

  using worktree = project.worktree("side");
  await first("first status in a worktree", worktree, () => remove(worktree, ".context/.local"));
  await first("first status after a switch to a branch half a year old", worktree, async () => {
    worktree.git("checkout", "-q", "side");
    await status(worktree)();
    worktree.git("checkout", "-q", "old");
  });
  await first(
    "first status in a clone",
    project,
    () => [".context/.local", ".git/cockpit"].map((path) => remove(project, path)),
  );
}
