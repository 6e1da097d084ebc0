import { walkTree } from "../../../lib/store/walk_tree.ts";
import { installed, PYTHON } from "../runs/lab.ts";
import type { Mutant } from "./mutants.ts";

/** A project, the commands that produce its results, and what is claimed of each. */
export interface Subject {
  name: string;
  needs: unknown[];
  files: Record<string, string>;
  steps: { command: string[]; cites?: { path?: string; key?: string; match?: string }[] }[];
  /** Edits inside functions that no step executes. */
  idle: [path: string, from: string, to: string][];
  /** Changes that no edit of a token makes. */
  additions: Mutant[];
  /** How many generated mutants the quick pass tries. */
  sample: number;
}

function filesIn(folder: string): Record<string, string> {
  const root = `${import.meta.dirname}/../../../${folder}`;
  return Object.fromEntries(
    walkTree(root).files.sort().map((path) => [path, Deno.readTextFileSync(`${root}/${path}`)]),
  );
}

const added = (path: string, text: string) => ({ name: `${path} added`, path, text });
const accuracy = (name: string) => ({ path: `results/${name}.json`, key: "accuracy" });

const demo: Subject = {
  name: "the demo",
  needs: ["python3"],
  files: filesIn("templates/demo"),
  steps: [
    { command: [PYTHON, "prepare.py"], cites: [{ match: "(\\d+) words" }] },
    { command: [PYTHON, "describe.py"], cites: [{ path: "results/typos.csv", key: "drop.ambiguous" }] },
    { command: [PYTHON, "evaluate.py", "plain"], cites: [accuracy("plain")] },
    { command: [PYTHON, "evaluate.py", "keyboard"], cites: [accuracy("keyboard")] },
    { command: [PYTHON, "tune.py", "--smoothing", "0.1"], cites: [accuracy("tuning")] },
    { command: [PYTHON, "tune.py", "--smoothing", "50"], cites: [accuracy("tuning")] },
    { command: [PYTHON, "-m", "unittest", "discover", "-s", "tests"], cites: [{}] },
  ],
  idle: [["spell/grader.py", '"right" if', '"correct" if']],
  additions: [added("random.py", "raise SystemExit(1)\n"), added("tests/test_new.py", "assert False\n")],
  sample: 10,
};

const python = installed("py3.12");

const pandas: Subject = {
  name: "pandas and pytest with a cached step",
  needs: [python],
  files: filesIn("tests/fixtures/mutation/pandas"),
  steps: [
    { command: [python.path, "-m", "shop.report"], cites: [{ path: "out/report.json", key: "revenue" }] },
    {
      // The first step left the cache, so this one never executes the code that fills it.
      command: [python.path, "-m", "shop.report", "--by-region"],
      cites: [{ path: "out/regions.csv", key: "[region=north].net" }],
    },
    { command: [python.path, "-m", "pytest", "-q"], cites: [{ match: "(\\d+) passed" }] },
  ],
  idle: [["shop/pricing.py", "price * 0.5", "price * 0.4"]],
  additions: [
    added("data/sales-03.csv", "region,units,price\nnorth,9,9.5\n"),
    added("tests/test_new.py", "def test_new():\n    pass\n"),
  ],
  sample: 4,
};

const javascript: Subject = {
  name: "JavaScript through npm test",
  needs: ["node", "npm"],
  files: filesIn("tests/fixtures/mutation/javascript"),
  steps: [{
    command: ["npm", "test"],
    cites: [{ match: "pass (\\d+)" }, { path: "score.json", key: "total" }, { path: "score.json", key: "heavy" }],
  }],
  idle: [["src/shipping.js", "cost * 2", "cost * 3"]],
  additions: [
    added("orders/c.json", '{ "weight": 40, "express": false }\n'),
    added("test/new.test.js", 'import test from "node:test";\ntest("new", () => {});\n'),
  ],
  sample: 5,
};

export const SUBJECTS = [demo, pandas, javascript];
