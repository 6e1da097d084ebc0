// What a short call costs, as a multiple of a floor that is timed in turn with it.

import assert from "node:assert/strict";
import { COCKPIT, Project } from "../../support/project.ts";
import { connectMcp } from "../../support/servers.ts";
import { type Bench, median } from "../harness.ts";
import { boardOf } from "./board.ts";

const ROUNDS = 21;

/** What `status` must at least do on a project with checks. */
const GIT_AND_STATS = `
const status = new Deno.Command("git", { args: ["--no-optional-locks", "status", "--porcelain"] }).output();
const folders = [Deno.cwd() + "/" + Deno.args[0]];
for (const folder of folders) {
  for (const { name, isDirectory } of Deno.readDirSync(folder)) {
    if (isDirectory) folders.push(folder + "/" + name);
    else Deno.lstatSync(folder + "/" + name);
  }
}
await status;
`;

type Work = Record<string, () => unknown>;

/** Times all the work in turn, so that a slow moment of the machine falls on all of it alike. The first is the floor. */
async function againstFloor(bench: Bench, size: string, work: Work) {
  const times = new Map(Object.keys(work).map((name) => [name, [] as number[]]));
  for (let round = -2; round < ROUNDS; round++) {
    for (const [name, action] of Object.entries(work)) {
      const start = performance.now();
      await action();
      if (round >= 0) times.get(name)!.push(performance.now() - start);
    }
  }
  const [[floorName, floorTimes]] = times;
  for (const [name, own] of times) {
    bench.report(name, size, "takes", median(own));
    if (name !== floorName) bench.report(name, size, `against ${floorName}`, median(own) / median(floorTimes), "×");
  }
}

function starting(project: Project, program: string, args: string[], stdin?: string) {
  return async () => {
    const { code, stderr } = await project.exec(program, args, { stdin });
    assert.equal(code, 0, `${args.join(" ")}: ${stderr}`);
  };
}

const script = (project: Project, ...args: string[]) =>
  starting(project, Deno.execPath(), ["run", "--no-config", "--allow-all", ...args]);

/** Confined to the project as cockpit is, which makes the runtime check each path. */
const confinedScript = (project: Project, ...args: string[]) =>
  starting(project, Deno.execPath(), ["run", "--no-config", `--allow-read=${project.root}`, "--allow-run", ...args]);

async function commands(bench: Bench) {
  const paths = Array.from({ length: 1_000 }, (_, at) => `src/${at % 20}/m${at}.js`);
  using project = Project.create({
    ...Object.fromEntries(paths.map((path, at) => [path, `exports.add = (a) => a + ${at};\n`])),
    "test.js": paths.map((path) => `require("./${path}").add(1);\n`).join(""),
    "floors/empty.js": "",
    "floors/git_and_stats.js": GIT_AND_STATS,
    ".context/state.md": boardOf(bench, 20),
    ".context/system.md": "## Checks\n\n- test: `node test.js`\n",
  });
  project.commit();
  await project.json(["verify", "--no-trace"]);
  project.commit();
  await bench.settle();
  const cockpit = (...args: string[]) => starting(project, COCKPIT, args);
  const edit = JSON.stringify({
    session_id: "one",
    hook_event_name: "PreToolUse",
    tool_input: { file_path: paths[0] },
  });
  const empty = { "an empty Deno script": script(project, "floors/empty.js") };
  await againstFloor(bench, "1,000 files that a check read, 20 tasks", {
    ...empty,
    "--version": cockpit("--version"),
    "task list": cockpit("task", "list"),
    "a bare script: git status, and a stat of each file": confinedScript(project, "floors/git_and_stats.js", "src"),
    "status": cockpit("status"),
    "check": cockpit("check"),
    "the edit hook": starting(project, COCKPIT, ["overlap", "--hook", "claude"], edit),
  });
  // Apart, because each run adds to the ledger that the others read.
  await againstFloor(bench, "1,000 files", {
    ...empty,
    "a run of nothing": cockpit("run", "--no-trace", "--", "true"),
  });
}

async function checkOnManyFiles(bench: Bench) {
  const data = Array.from({ length: 10_000 }, (_, at) => [`data/${at % 100}/${at}.txt`, bench.words(40)]);
  using project = Project.create({
    ...Object.fromEntries(data),
    "total.py": "import glob\nprint(sum(len(open(path).read()) for path in glob.glob('data/*/*')))\n",
    "floors/git_and_stats.js": GIT_AND_STATS,
  });
  project.commit();
  const { id } = await project.json(["run", "--no-trace", "--", "python3", "total.py"]);
  await project.json(["claim", "The total is counted", "--run", id]);
  project.commit();
  await bench.settle();
  await againstFloor(bench, "a run that read 10,000 files", {
    "git status": starting(project, "git", ["status"]),
    "a bare script: git status, and a stat of each file": confinedScript(project, "floors/git_and_stats.js", "data"),
    "check": starting(project, COCKPIT, ["check"]),
  });
}

/** The system calls that make a write durable: the board and one ledger file are synced, renamed, and their folders synced. */
function durableWrite(project: Project, board: Uint8Array, round: number) {
  const files = [["floor", "state.md", board], ["floor/ledger", `${round}.jsonl`, board.subarray(0, 400)]] as const;
  for (const [, name, bytes] of files) {
    using file = Deno.openSync(project.path(`floor/${name}.tmp`), { write: true, createNew: true });
    file.writeSync(bytes);
    file.syncSync();
  }
  for (const [folder, name] of files) {
    Deno.renameSync(project.path(`floor/${name}.tmp`), project.path(`${folder}/${name}`));
    using handle = Deno.openSync(project.path(folder));
    handle.syncSync();
  }
}

async function warmCalls(bench: Bench) {
  const board = boardOf(bench, 1_000);
  using project = Project.create({ ".context/state.md": board, ".gitignore": "/floor\n", "floor/ledger/0": "" });
  project.commit();
  await bench.settle();
  await using mcp = await connectMcp(project);
  const size = "1,000 tasks, MCP";
  await againstFloor(bench, size, {
    "a ping": () => mcp.client.ping(),
    "ready tasks": () => mcp.text("cockpit_get_ready_tasks"),
  });
  const bytes = new TextEncoder().encode(board);
  let round = 0;
  await againstFloor(bench, size, {
    "a bare durable write": () => durableWrite(project, bytes, ++round),
    "add a task": () => mcp.text("cockpit_add_task", { task_text: bench.words(6) }),
    // Finishing a task also asks git what has changed.
    "git status, then a bare durable write": async () => {
      await starting(project, "git", ["--no-optional-locks", "status", "--porcelain"])();
      durableWrite(project, bytes, ++round);
    },
    "finish a task": () => mcp.text("cockpit_toggle_task", { task_id: "task-3x", completed: true }),
    "reopen a task": () => mcp.text("cockpit_toggle_task", { task_id: "task-3x", completed: false }),
  });
}

export default async function (bench: Bench) {
  if (bench.size === "large") return await checkOnManyFiles(bench);
  await commands(bench);
  await warmCalls(bench);
}
