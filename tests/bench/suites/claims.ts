import { addressKey, COMPARED } from "../../../lib/evidence/claims/comparison_log.ts";
import { storeValue } from "../../../lib/evidence/values/value.ts";
import { Project } from "../../support/project.ts";
import type { Bench } from "../harness.ts";

const SWEEP = {
  "model.py": "def score(rate, values):\n    return sum(values) * rate\n",
  "train.py": `import json, sys
from model import score
values = [float(line) for line in open("values.txt")]
json.dump({"acc": score(float(sys.argv[1]), values)}, open("results.json", "w"))
`,
  "values.txt": "0.25\n0.5\n",
};

/** Many runs that overwrite one file, each with a claim: the most work for a verdict. */
async function sweep(bench: Bench) {
  const count = bench.pick(10, 1000);
  using project = Project.create(SWEEP);
  project.commit();
  const { id: run } = await project.json(["run", "--", "python3", "train.py", "1"]);
  const { record } = await project.json(["show", run]);
  const { id, evidence } = await project.json([
    "claim",
    "0.75",
    "--run",
    run,
    "--path",
    "results.json",
    "--key",
    "acc",
  ]);
  await bench.events(project, count * 2, 20, (index) => {
    const copy = `run-${1e7 + (index >> 1)}`;
    if (index % 2 === 1) {
      return ["claim.recorded", {
        id: `claim-${1e7 + index}`,
        text: bench.words(8),
        evidence: [{ ...evidence[0], run: copy }],
      }];
    }
    const output = { hash: String(index).padStart(64, "0"), bytes: 9, how: "replaced", before: { bytes: 9 } };
    return ["run.recorded", {
      ...record,
      id: copy,
      command: [...record.command, copy],
      outputs: { "results.json": output },
    }];
  });
  const { id: last } = await project.json(["run", "--", "python3", "train.py", "2"]);
  await bench.settle();
  const cited = { run: last, path: "results.json", key: "acc" };
  const reads = (state: string) => [
    { name: `overview, ${state}`, cli: () => ["status"], mcp: () => ["cockpit_overview"], http: () => ["status"] },
    { name: `claims, ${state}`, cli: () => ["claims"], mcp: () => ["cockpit_claims"], http: () => ["claims"] },
    { name: `why, ${state}`, cli: () => ["why", id], mcp: () => ["cockpit_why", { id }], http: () => ["why", { id }] },
    { name: `evidence graph, ${state}`, http: () => ["evidence_graph"] },
  ];
  await bench.cases(project, `${count} runs and claims`, [
    ...reads("all valid"),
    { name: "metric", cli: () => ["metric", id], http: () => ["metric", { claim: id }] },
    {
      name: "claim",
      cli: () => ["claim", "1.5", "--run", last, "--path", "results.json", "--key", "acc"],
      mcp: () => ["cockpit_claim", { text: "1.5", evidence: [cited] }],
      http: () => ["claim", { text: "1.5", ...cited }],
    },
  ]);
  project.write("model.py", SWEEP["model.py"].replace("sum", "max"));
  await bench.settle();
  await bench.cases(project, `${count} runs and claims`, reads("all stale"));
}

/** A noisy command that is run again and again under 20 claims, and fails now and then on other inputs. */
async function repeats(bench: Bench) {
  const count = bench.pick(30, 3000);
  using project = Project.create(SWEEP);
  project.commit();
  const { id: run } = await project.json(["run", "--", "python3", "train.py", "1"]);
  const { record } = await project.json(["show", run]);
  for (let made = 0; made < 20; made++) {
    await project.json(["claim", "Accuracy is above 0.7", "--run", run, "--path", "results.json", "--key", "acc"]);
  }
  const address = addressKey({ run, path: "results.json", key: "acc" });
  await bench.events(project, count * 2, 20, (index) => {
    const id = `run-${1e7 + (index >> 1)}`;
    if (index % 2 === 1) return [COMPARED, { run: id, values: { [address]: storeValue(0.7 + index / 1e5) } }];
    const hash = String(index).padStart(64, "0");
    const failure = index % 10 === 0 && { exit: 1, files: { "values.txt": hash } };
    return ["run.recorded", {
      ...record,
      id,
      outputs: { "results.json": { hash, bytes: 9, how: "replaced" } },
      ...failure,
    }];
  });
  await bench.settle();
  await bench.cases(project, `${count} repeats of a cited run`, [
    { name: "claims", cli: () => ["claims"], mcp: () => ["cockpit_claims"] },
    { name: "run", cli: () => ["run", "--", "python3", "train.py", "1"] },
  ]);
}

/** One command that is run again and again with a claim each time. Its value is the same, or noisy within the claim. */
async function claimOnEachRepeat(bench: Bench, isNoisy: boolean) {
  const count = bench.pick(200, 2000);
  using project = Project.create(SWEEP);
  project.commit();
  const { id: run } = await project.json(["run", "--", "python3", "train.py", "1"]);
  const { record } = await project.json(["show", run]);
  const cited = { run, path: "results.json", key: "acc" };
  const text = "Accuracy is above 0.7";
  const { evidence } = await project.json(["claim", text, "--run", run, "--path", cited.path, "--key", cited.key]);
  await bench.events(project, count * 3, 30, (index) => {
    const number = Math.floor(index / 3);
    const id = `run-${1e7 + number}`;
    const isNew = isNoisy && number < count - 1;
    const value = storeValue(isNew ? 0.71 + number / 1e5 : 0.75);
    if (index % 3 === 1) return [COMPARED, { run: id, values: { [addressKey(cited)]: value } }];
    if (index % 3 === 2) {
      return ["claim.recorded", {
        id: `claim-${1e7 + number}`,
        text,
        evidence: [{ ...evidence[0], run: id, ...value }],
      }];
    }
    const output = { ...record.outputs[cited.path], ...isNew && { hash: String(index).padStart(64, "0") } };
    const failure = number % 10 === 5 && { exit: 1, files: { "values.txt": String(index).padStart(64, "0") } };
    return ["run.recorded", { ...record, id, outputs: { [cited.path]: output }, ...failure }];
  });
  await bench.settle();
  await bench.cases(project, `${count} ${isNoisy ? "noisy" : "equal"} repeats, each with a claim`, [
    { name: "claims", cli: () => ["claims"], mcp: () => ["cockpit_claims"], rounds: 3 },
  ]);
}

/** One claim on a run that read many files. */
async function manyInputs(bench: Bench) {
  const count = bench.pick(100, 10_000);
  const data = Array.from({ length: count }, (_, index) => [`data/${index % 20}/${index}.txt`, bench.words(100)]);
  using project = Project.create({
    ...Object.fromEntries(data),
    "read.py": "import glob\nprint(sum(len(open(path).read()) for path in glob.glob('data/*/*')))\n",
  });
  project.commit();
  const { id } = await project.json(["run", "--", "python3", "read.py"]);
  await project.json(["claim", "It reads", "--run", id]);
  await bench.settle();
  await bench.cases(project, `one run that read ${count} files`, [
    { name: "claims", cli: () => ["claims"], mcp: () => ["cockpit_claims"] },
    { name: "check", cli: () => ["check"] },
  ]);
}

export default async function (bench: Bench) {
  await sweep(bench);
  await repeats(bench);
  await claimOnEachRepeat(bench, false);
  await claimOnEachRepeat(bench, true);
  await manyInputs(bench);
}
