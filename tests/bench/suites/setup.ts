import { projectWithCockpit } from "../../support/installed.ts";
import { Project } from "../../support/project.ts";
import type { Bench } from "../harness.ts";

export default async function (bench: Bench) {
  const count = bench.pick(100, 10_000);
  const files = Array.from({ length: count }, (_, at) => [`src/${at % 100}/${at}.py`, `# ${bench.words(20)}\n`]);
  using project = projectWithCockpit(Object.fromEntries(files));
  project.commit();
  await bench.settle();
  const init = () => project.json(["init", "--client", "all"]);
  const before = () => project.json(["init", "--remove"]);
  await bench.time("init, every client", `${count.toLocaleString("en")} files`, "CLI", init, { rounds: 5, before });
  if (bench.size === "large") return;

  await bench.time("start and exit", "--version", "CLI", () => project.cli(["--version"]));
  using caches = Project.create({}, { git: false });
  const unpack = (round: number) => project.cli(["--version"], { env: { XDG_CACHE_HOME: caches.path(String(round)) } });
  await bench.time("very first start", "--version", "CLI", unpack, { rounds: 3 });
}
