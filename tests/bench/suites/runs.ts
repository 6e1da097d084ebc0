import { COCKPIT, Project } from "../../support/project.ts";
import { type Bench, median } from "../harness.ts";

/** Nothing but calls, which is the worst case for an observer of functions. Prints the time of the work alone. */
const CALL_HEAVY = {
  "fib.py": `import sys, time
def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
start = time.process_time()
fib(int(sys.argv[1]))
print(time.process_time() - start)
`,
  "fib.cjs": `function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
const start = process.cpuUsage();
fib(Number(process.argv[2]) * 1.2);
console.log(process.cpuUsage(start).user / 1e6);
`,
};

async function overhead(bench: Bench) {
  using project = Project.create(CALL_HEAVY);
  const folder = Deno.env.get("COCKPIT_TEST_PYTHONS");
  const own = (await project.exec("python3", ["-c", "import sys; print(sys.executable)"])).stdout.trim();
  const pythons = [own, ...folder ? ["3.9", "3.12", "3.14"].map((version) => `${folder}/py${version}/bin/python`) : []];
  for (const [program, script] of [...pythons.map((python) => [python, "fib.py"]), ["node", "fib.cjs"]]) {
    const name = (await project.exec(program, ["--version"])).stdout.trim().replace(/^v/, "Node ");
    for (const [via, flags] of [["strace", ["--trace"]], ["no strace", ["--no-trace"]]]) {
      const measure = async (size: string, observed: boolean) => {
        const words = [...observed ? [COCKPIT, "run", ...flags, "--"] : [], program, script, size];
        const start = performance.now();
        const { stdout } = await project.exec(words[0], words.slice(1));
        return { work: Number(stdout), wallMs: performance.now() - start };
      };
      const [ratios, fixed] = [[], []];
      for (let round = 0; round < 7; round++) {
        ratios.push((await measure("30", true)).work / (await measure("30", false)).work);
        fixed.push((await measure("1", true)).wallMs - (await measure("1", false)).wallMs);
      }
      bench.report("call-heavy code under run", name, via, median(ratios), "×");
      bench.report("fixed cost of run", name, via, median(fixed));
    }
  }
}

export default async function (bench: Bench) {
  if (bench.size === "small") await overhead(bench);
  const [fileCount, runCount] = bench.pick([100, 10], [10_000, 1000]);
  const data = Array.from({ length: fileCount }, (_, index) => [`data/${index % 20}/${index}.txt`, bench.words(100)]);
  using project = Project.create({
    ...Object.fromEntries(data),
    "read.py": "import glob\nprint(sum(len(open(path).read()) for path in glob.glob('data/*/*')))\n",
  });
  project.commit();
  await bench.settle();
  const { id } = await project.json(["run", "--", "python3", "read.py"]);
  const { record } = await project.json(["show", id]);
  await bench.events(project, runCount, 10, (index) => ["run.recorded", { ...record, id: `run-${1e7 + index}` }]);
  const size = `${fileCount} files, ${runCount} runs`;
  await bench.time("the same reading without cockpit", size, "CLI", () => project.exec("python3", ["read.py"]), {
    rounds: 3,
  });
  await bench.cases(project, size, [
    {
      name: "run, of nothing",
      cli: () => ["run", "--", "true"],
      mcp: () => ["cockpit_run", { command: "true" }],
      rounds: 5,
    },
    { name: "run, reading every file", cli: () => ["run", "--", "python3", "read.py"], rounds: 3 },
    {
      name: "run, reading every file, no strace",
      cli: () => ["run", "--no-trace", "--", "python3", "read.py"],
      rounds: 3,
    },
    { name: "run, whole tree", cli: () => ["run", "--no-trace", "--", "ls"], rounds: 3 },
    { name: "runs", cli: () => ["runs"], mcp: () => ["cockpit_runs"], http: () => ["runs", { limit: 50 }] },
  ]);
}
