import { Project } from "../../support/project.ts";
import type { Bench } from "../harness.ts";

/** A module of 30 functions, which call into two earlier modules. */
export function moduleText(bench: Bench, index: number): string {
  const others = index === 0 ? [] : [0, 1].map(() => `m${Math.floor(bench.random() * index)}`);
  const functions = Array.from({ length: 30 }, (_, at) => {
    const call = others.length > 0 ? `${others[at % 2]}.f${Math.floor(bench.random() * 30)}(rows)` : "len(rows)";
    return `def f${at}(rows):\n    """${bench.words(8)}"""\n    kept = [row for row in rows if row["${
      bench.words(1)
    }"] > ${at}]\n` +
      `    if not kept:\n        return ${call}\n    return sum(row["value"] for row in kept) / len(kept)\n`;
  });
  return [...others.map((name) => `from pkg import ${name}`), ...functions].join("\n\n");
}

export default async function (bench: Bench) {
  const count = bench.pick(20, 1000);
  const modules = Array.from({ length: count }, (_, index) => [`pkg/m${index}.py`, moduleText(bench, index)]);
  using project = Project.create({ "pkg/__init__.py": "", ...Object.fromEntries(modules) });
  await project.json(["task", "add", "Start the board"]);
  project.commit();
  project.write("pkg/m1.py", `${project.read("pkg/m1.py")}\n\ndef parse(text):\n    return eval(text)\n`);
  await bench.settle();
  const size = `${count} source files`;
  const input = { file: "pkg/m0.py", function: "f0" };
  const command = ["impact", input.file, input.function, "--builtin"];

  const start = performance.now();
  await project.json(command);
  bench.report("impact, nothing parsed yet", size, "CLI", performance.now() - start);
  await bench.cases(project, size, [
    { name: "impact", cli: () => command, mcp: () => ["cockpit_impact", input], http: () => ["impact", input] },
    { name: "review of one changed file", cli: () => ["review", "--builtin"], http: () => ["findings"] },
  ]);
  if (bench.size === "large") return;
  await bench.time("build the demo", "10 runs", "CLI", (round) => project.json(["demo", `demo-${round}`]), {
    rounds: 1,
  });
}
