// Replays a real project's history, to count missed and needless alarms. At each commit every command is run and
// recorded; at the next commit cockpit judges that run, and running the command again tells whether its result changed.
//
//   deno task replay REPOSITORY [--commits 25] [--last REF] [--setup SHELL_LINE] [--result SHELL_LINE] COMMAND...
//
// A result is the exit code and the output of the command, or of the `--result` line, less times and addresses.

import { parseArgs } from "node:util";
import { Project } from "../support/project.ts";

const { values: options, positionals: [repository, ...commands] } = parseArgs({
  args: Deno.args,
  allowPositionals: true,
  options: {
    commits: { type: "string", default: "25" },
    last: { type: "string", default: "HEAD" },
    setup: { type: "string", default: "true" },
    result: { type: "string" },
  },
});

const VARIES = /[\d.]+ ?(ms|µs|μs|ns|s)\b|0x[0-9a-f]+|\d\d:\d\d:\d\d|ipykernel_\d+/g;

async function resultOf(project: Project, command: string): Promise<string> {
  const ran = await project.exec("sh", ["-c", command]);
  const { stdout } = options.result ? await project.exec("sh", ["-c", options.result]) : ran;
  return `${ran.code} ${stdout.replace(VARIES, "").split("\n").sort().join("\n")}`;
}

async function cloneAt(commit?: string): Promise<Project> {
  const project = Project.create({}, { git: false });
  project.git("clone", "-q", "--no-checkout", repository, ".");
  await project.exec("sh", ["-c", options.setup]);
  project.git("checkout", "-q", "--detach", commit ?? options.last);
  return project;
}

using truth = await cloneAt();
const commits = truth.git("rev-list", "--first-parent", "--reverse", `-${Number(options.commits) + 1}`, "HEAD")
  .trim().split("\n");
const results: string[][] = [];
for (const commit of commits) {
  truth.git("checkout", "-q", "-f", commit);
  results.push([]);
  for (const command of commands) results.at(-1)!.push(await resultOf(truth, command));
}
const failures = results.flat().filter((result) => !result.startsWith("0 ")).length;
console.log(`${commits[0].slice(0, 7)}..${commits.at(-1)!.slice(0, 7)}; ${failures} runs failed\n`);

for (const flags of [[], ["--no-trace"]]) {
  using project = await cloneAt(commits[0]);
  await project.json(["init"]);
  const counts = { judged: 0, changed: 0, stale: 0, missed: 0, sameResult: 0, traced: 0 };
  const runs: string[] = [];
  for (const [step, commit] of commits.entries()) {
    project.git("checkout", "-q", "-f", commit);
    const verdicts = [];
    for (const id of runs) verdicts.push(await project.json(["why", id]));
    for (const [index, { status, reasons }] of verdicts.entries()) {
      const [changed, stale] = [results[step][index] !== results[step - 1][index], status !== "valid"];
      counts.judged++;
      counts.changed += Number(changed);
      counts.stale += Number(stale);
      counts.missed += Number(changed && !stale);
      counts.sameResult += Number(stale && !changed);
      const causes = reasons.map(({ cause }) => cause).join("; ").slice(0, 200);
      if (changed !== stale) {
        console.log(`${changed ? "MISSED" : "same result"} ${commit.slice(0, 7)} #${index}: ${causes}`);
      }
    }
    for (const [index, command] of commands.entries()) {
      const { stdout } = await project.cli(["--json", "run", ...flags, command]);
      const { id, observers } = JSON.parse(stdout);
      runs[index] = id;
      counts.traced += Number(observers.includes("strace"));
    }
  }
  console.log(`${flags.length > 0 ? "Without" : "With"} strace:`, counts, "\n");
}
