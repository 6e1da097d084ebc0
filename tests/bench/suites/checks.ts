// Checks on a project of 1,000 source files, as their runs pile up. With --peers, also against a cached `turbo run test`.

import assert from "node:assert/strict";
import { COCKPIT, Project } from "../../support/project.ts";
import { connectMcp } from "../../support/servers.ts";
import type { Bench } from "../harness.ts";
import { installTurbo, succeed, TURBO } from "../peers.ts";

const COUNT = 1_000;
const pathOf = (at: number) => `src/${at % 20}/m${at}.js`;
const sourceOf = (at: number, step = 1) =>
  `export function add(a) {\n  return a + ${at} * ${step};\n}\nexport function unused() {\n  return ${at};\n}\n`;

/** The test loads every module, so all of them are its inputs. Neither program is told so. */
function sources(): Record<string, string> {
  const modules = Array.from({ length: COUNT }, (_, at) => at);
  const manifest = { name: "bench", type: "module", packageManager: "npm@10.8.2", scripts: { test: "node test.js" } };
  return {
    ...Object.fromEntries(modules.map((at) => [pathOf(at), sourceOf(at)])),
    "test.js": modules.map((at) => `(await import("./${pathOf(at)}")).add(1);\n`).join(""),
    "package.json": JSON.stringify(manifest),
    "package-lock.json": JSON.stringify({ name: "bench", lockfileVersion: 3, packages: { "": { name: "bench" } } }),
    ".gitignore": ".turbo\n",
  };
}

async function againstTurbo(bench: Bench, ours: Project, size: string) {
  await installTurbo();
  using theirs = Project.create({ ...sources(), "turbo.json": JSON.stringify({ tasks: { test: {} } }) });
  theirs.commit();
  const turbo = () => succeed(theirs, TURBO, "run", "test", "--cache=local:rw");
  await turbo();
  await bench.settle();
  assert.match(await turbo(), /FULL TURBO/);
  await using mcp = await connectMcp(ours);
  const name = "verify against a cached turbo run";
  const peer = await bench.time(name, size, "turbo", turbo, { rounds: 21 });
  const overMcp = await bench.time(name, size, "MCP", () => mcp.text("cockpit_verify"), { rounds: 21 });
  const overCli = await bench.time(name, size, "CLI", () => succeed(ours, COCKPIT, "verify"), { rounds: 21 });
  bench.report(name, size, "MCP takes", overMcp / peer, "×");
  bench.report(name, size, "CLI takes", overCli / peer, "×");
}

export default async function (bench: Bench) {
  const runs = bench.pick(1, 50);
  const size = `1,000 files, ${runs} ${runs === 1 ? "run" : "runs"}`;
  using project = Project.create({ ...sources(), ".context/system.md": "## Checks\n\n- test: `npm test`\n" });
  project.commit();
  for (let step = 1; step <= runs; step++) {
    project.write(pathOf(COUNT - 1), sourceOf(COUNT - 1, step));
    await project.json(["verify", "--no-trace"]);
  }
  await bench.settle();
  if (runs === 1 && Deno.args.includes("--peers")) await againstTurbo(bench, project, size);
  const verify = { mcp: () => ["cockpit_verify"] as [string], cli: () => ["verify"] };
  await bench.cases(project, size, [{ name: "verify, all passing", ...verify }]);
  if (runs === 1) return;
  project.write(pathOf(COUNT - 1), sourceOf(COUNT - 1, 1));
  await bench.settle();
  await bench.cases(project, size, [{ name: "verify, after a revert to the oldest run", ...verify }]);
}
