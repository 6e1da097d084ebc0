import { installed } from "../../evidence/runs/lab.ts";
import { Project } from "../../support/project.ts";
import { type Bench, median } from "../harness.ts";

const DATA_BYTES = 100e9;

/** A committed project with one valid claim on this script. */
async function claimed(python: string, script: string): Promise<Project> {
  const project = Project.create({ "a.py": `${script}\nprint("value 1")\n` });
  await project.json(["init"]);
  const { id } = await project.json(["run", "--", python, "a.py"]);
  await project.json(["claim", "It holds", "--run", id, "--match", "value (\\S+)"]);
  project.commit();
  return project;
}

/** What an environment and 100 GB of sparse data outside the repository add to `check`. */
export default async function (bench: Bench) {
  const python = installed("py3.12");
  if (!python.present) return console.error(`outside: skipped, as it needs ${python.name}`);
  const fileCount = bench.pick(10, 1000);
  using disk = Project.create({}, { git: false });
  for (let index = 0; index < fileCount; index++) {
    disk.write(`${index}.bin`, "");
    Deno.truncateSync(disk.path(`${index}.bin`), DATA_BYTES / fileCount);
  }
  const reading = `import glob, pandas, pytest\nfor path in glob.glob("${disk.root}/*"): open(path, "rb").read(1)`;
  using plain = await claimed(python.path, "");
  using outside = await claimed(python.path, reading);
  await bench.settle();
  const times = [[], []];
  for (let round = 0; round < 41; round++) {
    for (const [index, project] of [plain, outside].entries()) {
      const start = performance.now();
      await project.json(["check", "--strict"]);
      times[index].push(performance.now() - start);
    }
  }
  const size = `${fileCount} files`;
  bench.report("check, with nothing outside", size, "CLI", median(times[0]));
  bench.report("check, with pandas and 100 GB outside", size, "CLI", median(times[1]));
  bench.report("their ratio", size, "CLI", median(times[1]) / median(times[0]), "×");
}
