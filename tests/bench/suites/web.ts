// The page in Chromium: from a change on disk to the changed DOM. Linux only, for the processor time.

import { launch, openBoard } from "../../browser/support.ts";
import { callerIn } from "../../support/in_process.ts";
import { Project } from "../../support/project.ts";
import { type Bench, median } from "../harness.ts";

const MODEL = "def score(rate):\n    return 0.75 * rate\n";
const STUDY = {
  ".gitignore": "node_modules/\ndata/\n__pycache__/\n",
  "model.py": MODEL,
  "train.py":
    `import json, sys\nfrom model import score\njson.dump({"acc": score(float(sys.argv[1]))}, open("results.json", "w"))\n`,
};
const OPEN_TASK = "task-10000050";
const ROUNDS = 9;
const IDLE_MS = 20_000;

export async function busyProject(bench: Bench): Promise<Project> {
  const [tasks, runs, events, folders] = bench.pick([100, 10, 1_000, 100], [10_000, 1_000, 100_000, 10_000]);
  const lines = Array.from(
    { length: tasks },
    (_, index) =>
      `${index % 5 > 2 ? "  " : ""}- [${bench.random() < 0.4 ? "x" : " "}] ${
        bench.words(3 + index % 9)
      } <!-- id: task-${1e7 + index} -->`,
  );
  const project = Project.create({ ...STUDY, ".context/state.md": `# Board\n\n## Tasks\n\n${lines.join("\n")}\n` });
  project.commit();
  const { id: run } = await project.json(["run", "--", "python3", "train.py", "1"]);
  const { record } = await project.json(["show", run]);
  const { evidence } = await project.json(["claim", "0.75", "--run", run, "--path", "results.json", "--key", "acc"]);
  await bench.events(
    project,
    events - 2 * runs,
    200,
    (index) => ["task.taken", { id: `task-${1e7 + index % tasks}`, text: bench.words(6) }],
  );
  await bench.events(project, 2 * runs, 20, (index) => {
    const id = `run-${1e7 + (index >> 1)}`;
    if (index % 2 === 0) return ["run.recorded", { ...record, id, command: [...record.command, `--seed=${index}`] }];
    return ["claim.recorded", {
      id: `claim-${1e7 + index}`,
      text: bench.words(8),
      evidence: [{ ...evidence[0], run: id }],
    }];
  });
  for (let index = 0; index < folders; index++) {
    project.write(`node_modules/package-${index}/index.js`, "");
    project.write(`data/shard-${index}/rows.csv`, "");
  }
  project.commit();
  return project;
}

/** Milliseconds from the end of `action` until the text of `selector` is other than it was. */
async function timeToShow(page, selector: string, action: () => unknown): Promise<number> {
  await page.evaluate((selector) => {
    const text = () => document.querySelector(selector)?.textContent;
    const before = text();
    globalThis.shownAt = new Promise((resolve) => {
      const observer = new MutationObserver(() => text() !== before && (observer.disconnect(), resolve(Date.now())));
      observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    });
  }, selector);
  await action();
  const doneAt = Date.now();
  return await page.evaluate("shownAt") - doneAt;
}

function scrollFrames(page): Promise<number[]> {
  return page.locator(".virtual").evaluate(async (list) => {
    const times = [];
    for (let frame = 0; frame < 120; frame++) {
      list.scrollTop += 150;
      times.push(await new Promise(requestAnimationFrame));
    }
    return times.slice(1).map((time, index) => time - times[index]);
  });
}

function processorMs(pid: number): number {
  const [user, system] = Deno.readTextFileSync(`/proc/${pid}/stat`).split(") ")[1].split(" ").slice(11);
  return 10 * (Number(user) + Number(system));
}

export default async function (bench: Bench) {
  const size = bench.pick("100 tasks, 10 runs, 1,000 events", "10,000 tasks, 1,000 runs, 100,000 events");
  using project = await busyProject(bench);
  const call = callerIn(project, "codex");
  await bench.settle();
  await using browser = await launch();
  await using board = await openBoard(browser, project);
  const { page, server, visit } = board;
  async function live(name: string, path: string, selector: string, action: (round: number) => unknown) {
    await visit(path);
    await page.locator(selector).waitFor();
    const times = [];
    for (let round = 0; round <= ROUNDS; round++) {
      await page.waitForTimeout(1_000);
      times.push(await timeToShow(page, selector, () => action(round)));
    }
    bench.report(name, size, "page", median(times.slice(1)));
  }
  const breakOrMend = (round: number) => project.write("model.py", round % 2 ? MODEL : MODEL.replace("75", "80"));
  await live("a new task shows", "tasks", ".tabs", () => call("task add", { text: bench.words(5) }));
  bench.report("a frame while scrolling the tasks", size, "page", median(await scrollFrames(page)));
  const note = () => call("task note", { task_id: OPEN_TASK, text: bench.words(5) });
  await live("a note shows on the open task", `tasks/${OPEN_TASK}`, ".panel-body .section:has(.note-form)", note);
  await live("a source edit shows in the graph", "evidence", ".verdict", breakOrMend);
  await live("a source edit shows in Now's stale claims", "now", ".tile:nth-child(2)", breakOrMend);
  await live("a source edit shows in Now's unreported changes", "now", ".tile:nth-child(3)", breakOrMend);
  const ask = () => call("decide", { question: bench.words(6) });
  await live("a question shows in Now", "now", ".tile:nth-child(1)", ask);
  await bench.time("load Now", size, "page", () => page.reload().then(() => page.locator(".tiles").waitFor()), {
    rounds: 5,
  });

  // The garbage of the work above is collected in the first seconds of quiet.
  await page.waitForTimeout(IDLE_MS / 2);
  const before = processorMs(server.pid);
  await page.waitForTimeout(IDLE_MS);
  bench.report(
    "the idle server's processor use, between periodic refreshes",
    size,
    "page",
    100 * (processorMs(server.pid) - before) / IDLE_MS,
    "%",
  );
}
