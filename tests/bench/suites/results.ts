// `compare` on a large sweep, and what quotes add to `check`. With --peers, the same sweep in DVC and MLflow too.

import assert from "node:assert/strict";
import { keepCopy } from "../../../lib/evidence/inputs/copies.ts";
import { launch, openBoard } from "../../browser/support.ts";
import { COCKPIT, Project } from "../../support/project.ts";
import { type Bench, median } from "../harness.ts";
import { DVC, installTrackers, MLFLOW_PYTHON, succeed } from "../peers.ts";

const TRAIN = `import json, sys
json.dump({"acc": float(sys.argv[2]), "loss": 0.5}, open("metrics.json", "w"))
`;

type Trial = { lr: number; seed: number; acc: number; loss: number };

function trialsOf(bench: Bench, count: number): Trial[] {
  return Array.from({ length: count }, (_, index) => {
    return { lr: (1 + Math.floor(index / 10)) / 1000, seed: index % 10, acc: bench.random(), loss: bench.random() };
  });
}

/** One real run, and a copy of its record for each trial. */
async function ourSweep(bench: Bench, trials: Trial[]): Promise<Project> {
  const project = Project.create({ "train.py": TRAIN });
  project.commit();
  const { id } = await project.json(["run", "--", "python3", "train.py", "--lr", "0.001", "--seed", "0"]);
  const { record } = await project.json(["show", id]);
  const hashes = [];
  for (const { acc, loss } of trials) {
    hashes.push(await keepCopy(project.root, new TextEncoder().encode(JSON.stringify({ acc, loss }))));
  }
  await bench.events(project, trials.length, 1, (index) => ["run.recorded", {
    ...record,
    id: `run-${1e7 + index}`,
    command: ["python3", "train.py", "--lr", `${trials[index].lr}`, "--seed", `${trials[index].seed}`],
    outputs: { "metrics.json": { hash: hashes[index], bytes: 50, how: "replaced", before: { bytes: 50 } } },
  }]);
  project.commit();
  return project;
}

const MLFLOW_FILL = `import json, mlflow
from mlflow.entities import Metric, Param
client = mlflow.MlflowClient("sqlite:///mlflow.db")
for trial in json.load(open("trials.json")):
    run = client.create_run("0").info.run_id
    client.log_batch(run, [Metric(k, trial[k], 0, 0) for k in ("acc", "loss")], [Param(k, str(trial[k])) for k in ("lr", "seed")])
    client.set_terminated(run)
`;
const MLFLOW_SEARCH = `import mlflow
mlflow.set_tracking_uri("sqlite:///mlflow.db")
print(mlflow.search_runs(["0"]).to_csv())
`;

/** Experiments as DVC stores them: each a commit on the baseline, under a ref of its own. */
async function dvcSweep(trials: Trial[]): Promise<Project> {
  const project = Project.create({
    "train.py": TRAIN,
    "params.yaml": "lr: 0\nseed: 0\n",
    "metrics.json": "{}",
    "dvc.yaml": "params: [params.yaml]\nmetrics: [metrics.json]\n",
  });
  await succeed(project, DVC, "init");
  await succeed(project, DVC, "config", "core.check_update", "false");
  project.commit();
  const head = project.git("rev-parse", "HEAD");
  const file = (path: string, text: string) => `M 100644 inline ${path}\ndata ${text.length}\n${text}\n`;
  const commits = trials.map(({ lr, seed, acc, loss }, index) =>
    `commit refs/exps/${head.slice(0, 2)}/${head.slice(2)}/trial-${index}\n` +
    `committer tester <tester@example.invalid> ${1.7e9 + index} +0000\ndata 0\nfrom ${head}\n` +
    file("params.yaml", `lr: ${lr}\nseed: ${seed}\n`) + file("metrics.json", JSON.stringify({ acc, loss }))
  );
  assert.equal((await project.exec("git", ["fast-import", "--quiet"], { stdin: commits.join("\n") })).code, 0);
  return project;
}

async function againstTrackers(bench: Bench, ours: Project, trials: Trial[], size: string) {
  await installTrackers();
  using mlflow = Project.create({ "trials.json": JSON.stringify(trials) }, { git: false });
  mlflow.env = { MLFLOW_DISABLE_TELEMETRY: "true" };
  await succeed(mlflow, MLFLOW_PYTHON, "-c", MLFLOW_FILL);
  using dvc = await dvcSweep(trials);
  const timeOf = (via: string, rounds: number, project: Project, program: string, ...args: string[]) =>
    bench.time("a table of the sweep, as CSV", size, via, async () => {
      assert((await succeed(project, program, ...args)).split("\n").length > trials.length);
    }, { rounds });
  // DVC keeps what it has read of each experiment, so its first call is far slower than those that are timed below.
  const start = performance.now();
  await succeed(dvc, DVC, "exp", "show", "--csv");
  bench.report("the first table of the sweep", size, "DVC", performance.now() - start);
  const own = await timeOf("cockpit", 15, ours, COCKPIT, "compare", "--format", "csv");
  const peers = {
    "MLflow": await timeOf("MLflow", 3, mlflow, MLFLOW_PYTHON, "-c", MLFLOW_SEARCH),
    "DVC": await timeOf("DVC", 3, dvc, DVC, "exp", "show", "--csv"),
  };
  for (const [peer, ms] of Object.entries(peers)) {
    bench.report("a table of the sweep, as CSV", size, `faster than ${peer} by`, ms / own, "×");
  }
}

/** The page's table and plot. Each time ends when the page shows the result. */
async function onThePage(bench: Bench, project: Project, size: string) {
  await using browser = await launch();
  await using board = await openBoard(browser, project, { at: "evidence/compare" });
  const { page, button } = board;
  async function load() {
    await page.reload();
    await page.locator(".point").first().waitFor();
  }
  function clickAndDraw(target) {
    return target.evaluate(async (element) => {
      element.click();
      await new Promise(requestAnimationFrame);
      await new Promise((drawn) => setTimeout(drawn));
    });
  }
  await bench.time("load Compare", size, "page", load, { rounds: 5 });
  await bench.time("sort Compare", size, "page", () => clickAndDraw(button("acc", page.locator("thead"))));
}

async function sweep(bench: Bench) {
  const trials = trialsOf(bench, bench.pick(20, 1000));
  const size = `${trials.length.toLocaleString("en")} runs`;
  using project = await ourSweep(bench, trials);
  await bench.settle();
  const forget = () => project.exec("sh", ["-c", "rm -f .context/.local/cache/results-*"]);
  await bench.cases(project, size, [
    { name: "compare", cli: () => ["compare"], mcp: () => ["cockpit_compare"], http: () => ["compare"] },
    { name: "compare, grouped", cli: () => ["compare", "--key", "acc", "--group-by", "lr"] },
    { name: "compare, reading every value anew", cli: () => ["compare"], before: forget, rounds: 3 },
  ]);
  await onThePage(bench, project, size);
  if (Deno.args.includes("--peers")) await againstTrackers(bench, project, trials, size);
}

/** Two like projects. In one, a twentieth of the files are Markdown, and a paper has 20 quotes. */
async function quotes(bench: Bench) {
  const count = bench.pick(200, 10_000);
  const texts = Array.from({ length: count }, () => `${bench.words(60)} ${bench.random().toFixed(3)}\n`);
  async function projectWith(documentExtension: string, paperName: string): Promise<Project> {
    const files = texts.map((
      text,
      index,
    ) => [`src/${index % 100}/${index}.${index % 20 ? "txt" : documentExtension}`, text]);
    const paper = `${bench.words(12)}\n`.repeat(20) + "We reach 91.0\\%. % claim:best\n";
    const project = Project.create({ ...Object.fromEntries(files), "train.py": TRAIN, [paperName]: paper.repeat(20) });
    project.commit();
    await project.json(["run", "--", "python3", "train.py", "--lr", "0.91"]);
    await project.json(["compare", "claim", "--key", "acc", "--id", "best"]);
    project.commit();
    return project;
  }
  using plain = await projectWith("rst", "paper.rst");
  using quoting = await projectWith("md", "paper.tex");
  await bench.settle();
  assert.equal((await quoting.json(["check"])).quotes.length, 20);
  // In turns, so that a drift of the machine's speed falls on both.
  const times = new Map([[plain, []], [quoting, []]]);
  for (let round = 0; round < 31; round++) {
    for (const [project, own] of times) {
      const start = performance.now();
      await succeed(project, COCKPIT, "check");
      own.push(performance.now() - start);
    }
  }
  const size = `${count.toLocaleString("en")} files`;
  const [without, withQuotes] = [...times.values()].map(median);
  bench.report("check", size, "no documents", without);
  bench.report("check", size, "20 quotes", withQuotes);
  bench.report("check", size, "ratio", withQuotes / without, "×");
}

export default async function (bench: Bench) {
  await sweep(bench);
  await quotes(bench);
}
