// What `cockpit run` adds to real work, and to two extremes of many small files.

import { cpSync } from "node:fs";
import { straceWords } from "../../../lib/evidence/observe/strace.ts";
import { npmPackages } from "../../e2e/real_programs/javascript_runners.ts";
import { installed } from "../../evidence/runs/lab.ts";
import { COCKPIT, Project } from "../../support/project.ts";
import { type Bench, median } from "../harness.ts";

const ROUNDS = 5;
/** As Python does for most users. */
const KEEPS_BYTECODE = { PYTHONDONTWRITEBYTECODE: "" };
const python = installed("science");
const packages = npmPackages("test-runners");

const numbered = (count: number, make: (index: number) => [string, string]) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => make(index)));

const networkxTests = (name: string) => `networkx/classes/tests/test_${name}.py`;

/** The two suites are those that Zod and NetworkX ship with their source, which is copied in as the project. */
const WORKLOADS = [{
  name: "Vitest, 12 files of Zod's suite",
  needs: [packages],
  command: ["node_modules/.bin/vitest", "run"],
  files: () => ({
    ".gitignore": "node_modules\n",
    "vitest.config.mjs": `export default {
      resolve: { alias: { "zod/v3": "/src/index.ts" } },
      test: { include: ["src/tests/{array,bigint,date,enum,map,number,object,record,refine,set,string,tuple}.test.ts"] },
    };`,
  }),
  prepare(project: Project) {
    Deno.symlinkSync(packages.path, project.path("node_modules"));
    cpSync(`${packages.path}/zod/src/v3`, project.path("src"), { recursive: true });
  },
}, {
  name: "pytest, 4 files of NetworkX's suite",
  needs: [python],
  command: [python.path, "-m", "pytest", "-q", ...["graph", "digraph", "multigraph", "function"].map(networkxTests)],
  files: () => ({ ".gitignore": "__pycache__\n" }),
  async prepare(project: Project) {
    const { stdout } = await project.exec(python.path, ["-c", "import networkx; print(networkx.__path__[0])"]);
    cpSync(stdout.trim(), project.path("networkx"), { recursive: true });
  },
}, {
  name: "torch, 2,000 steps of a small network",
  needs: [python],
  command: [python.path, "train.py"],
  files: () => ({
    "train.py": `import torch
torch.manual_seed(0)
torch.set_num_threads(1)
x = torch.randn(512, 32)
model = torch.nn.Sequential(torch.nn.Linear(32, 64), torch.nn.ReLU(), torch.nn.Linear(64, 1))
optimizer = torch.optim.Adam(model.parameters())
for step in range(2000):
    optimizer.zero_grad()
    ((model(x) - x.sum(1, keepdim=True)) ** 2).mean().backward()
    optimizer.step()
`,
  }),
}, {
  name: "Node, loading 1,000 small modules",
  needs: [],
  command: ["node", "main.cjs"],
  files: () => ({
    ...numbered(1000, (at) => [`modules/${at}.cjs`, `exports.used = () => ${at};\nexports.idle = () => -${at};\n`]),
    "main.cjs": "for (let at = 0; at < 1000; at++) require(`./modules/${at}.cjs`).used();\n",
  }),
}, {
  name: "Python, reading 10,000 small files",
  needs: [python],
  command: [python.path, "read.py"],
  files: () => ({
    ...numbered(10_000, (at) => [`data/${at % 20}/${at}.txt`, `${at} `.repeat(100)]),
    "read.py": "import glob\nprint(sum(len(open(path).read()) for path in glob.glob('data/*/*')))\n",
  }),
}];

/**
 * Two floors go with each workload. No observer can beat the command followed by a run of nothing, and no use of strace
 * can beat one that stops at the same calls and prints none of them.
 */
export default async function (bench: Bench) {
  if (bench.size === "small") return;
  for (const { name, needs, command, files, prepare } of WORKLOADS) {
    if (!needs.every(({ present }) => present)) {
      console.error(`${name}: skipped, needs ${needs.map((need) => need.name).join(", ")}`);
      continue;
    }
    using project = Project.create(files());
    await prepare?.(project);
    project.commit();
    await bench.settle();
    const ways = {
      "alone": command,
      "traced, as a first run is": [COCKPIT, "run", "--trace", "--", ...command],
      "repeated": [COCKPIT, "run", "--", ...command],
      "floor: a run of nothing": [COCKPIT, "run", "--", "true"],
      "floor: silent strace alone": [...straceWords("/dev/null").toSpliced(-1, 0, "-e", "status=none"), ...command],
    };
    const times = new Map(Object.keys(ways).map((way) => [way, [] as number[]]));
    // The ways take turns, so that a slow moment of the machine falls on all of them. The first round fills caches.
    for (let round = 0; round <= ROUNDS; round++) {
      for (const [way, [program, ...args]] of Object.entries(ways)) {
        const start = performance.now();
        const { code, stdout, stderr } = await project.exec(program, args, { env: KEEPS_BYTECODE });
        if (code !== 0) throw new Error(`${name}, ${way}: ${stdout}${stderr}`);
        if (round > 0) times.get(way)!.push(performance.now() - start);
      }
    }
    for (const [way, each] of times) bench.report("cost of run", name, way, median(each));
  }
}
