// Has the built executable record every type of event in a small project, and saves that project as a fixture:
//
//   deno task compile && deno run -A tests/e2e/stored_format/make_fixture.ts tests/fixtures/NAME
//
// Run it for a release that stores something new. A fixture that has been released is never made again.

import assert from "node:assert/strict";
import { dirname, join } from "pathe";
import { contentsOf } from "../../support/installed.ts";
import { Project } from "../../support/project.ts";
import { atTerminal } from "../../support/terminal.ts";
import { storedEvents } from "./stored_events.ts";

const FILES = {
  ".gitignore": "__pycache__/\n",
  "params.json": '{"scale": 2, "title": "Means"}\n',
  "data.csv": "1\n2\n4\n5\n",
  "stats.py": "def mean(values):\n    return sum(values) / len(values)\n",
  "measure.py": `import json, sys, time
from stats import mean

scale = json.load(open("params.json"))["scale"]
values = [float(line) for line in open("data.csv")]
result = {"mean": mean(values) * scale + int(sys.argv[2]), "finished": time.time()}
json.dump(result, open(f"mean-{sys.argv[2]}.json", "w"))
`,
  "test_stats.py": "from stats import mean\n\nassert mean([1, 3]) == 2\n",
};

async function asPerson(project: Project, ...args: string[]) {
  const { code, screen } = await atTerminal(project, [project.executable, ...args]);
  assert.equal(code, 0, screen);
}

const caller = (project: Project) => (...args: string[]) => project.json(args);

async function addTask(project: Project, ...args: string[]): Promise<string> {
  return (await project.json(["task", "add", ...args])).task_id;
}

async function workOnBoard(project: Project) {
  const call = caller(project);
  await call("milestone", "Report the mean");
  await call("blocker", "add", "No second data set");
  await call("blocker", "add", "No time");
  await call("blocker", "rm", "No time");
  const task = await addTask(project, "Write the paper", "--accept", "It has a table", "--accept", "It is short");
  await call("task", "edit", task, "--notes", "Keep <!-- this --> as text", "--label", "写作");
  await call("task", "note", task, "The table comes first");
  await call("task", "tick", task, "1");
  await call("task", "take", task);
  await call("task", "release", task);
  await call("task", "rm", task);
  await call("task", "restore", task);
  const dropped = await addTask(project, "Try the median");
  await call("task", "drop", dropped, "--reason", "Too few rows");
  await call("task", "reopen", dropped);
  await call("task", "drop", dropped, "--reason", "Still too few rows");
  await call("task", "archive");
  await call("adr", "add", "Use the mean", "--decision", "Average all rows");
  await call("handover", "The board is set up");
  assert.equal((await project.cli(["task", "done", "task-00000000"])).code, 1);

  await call("say", "scale", "--title", "Which scale?", "--body", "Two or three", "--as", "codex");
  await call("ack", "scale");
  await call("handoff", "scale", "--to", "codex");
  await call("set-status", "scale", "closed");

  const card = { id: "t1", title: "Check the rows", state: "todo" };
  using old = Project.create({
    "events.jsonl": JSON.stringify({ type: "task_upserted", ts: "2026-01-01T10:00:00Z", agent: "codex", task: card }),
  }, { git: false });
  await call("import", old.path("events.jsonl"));
}

async function recordEvidence(project: Project): Promise<string> {
  const call = caller(project);
  const measure = async (offset: string, ...options: string[]) =>
    (await call("run", ...options, "--", "python3", "measure.py", "--offset", offset)).id;
  const claim = async (text: string, run: string, path: string, ...options: string[]) =>
    (await call("claim", text, "--run", run, "--path", path, "--key", "mean", ...options)).id;
  await call("hypothesis", "H1", "The offset adds to the mean");
  const premise = (await call("premise", "The rows are complete", "--ground", "data.csv")).id;
  const first = await claim("The mean is 6.0", await measure("0"), "mean-0.json", "--id", "mean", "--hypothesis", "H1");
  const run = await measure("1", "--no-trace", "--dep", "params.json#scale");
  await claim("With an offset, the mean is 7.0", run, "mean-1.json", "--rests-on", first);
  await call("premise", "--id", premise, "--verdict", "verified", "--claim", first);
  await call("retract", await claim("The mean is above 1", run, "mean-1.json"));
  project.write("paper.md", "The mean is 6.0. <!-- claim:mean -->\n");
  project.commit();
  await call("archive", first);
  await call("archive", first, "--undo");
  await call("rerun", first, "--force", "--yes");

  const task = await addTask(project, "Measure the mean");
  await call("task", "done", task, "--evidence", first);
  await call("plan", "add", "Measure", "--task", task);
  await call("stage", "1", "done", "--evidence", first);
  project.commit();
  return first;
}

/** An edit breaks the claims. An agent's hook notices, a person vouches, and a rerun renews them. */
async function breakAndRenew(project: Project, claim: string) {
  const call = caller(project);
  const hook = (event: string) =>
    project.cli(["check", "--hook", "claude"], { stdin: JSON.stringify({ hook_event_name: event, session_id: "a" }) });
  await hook("UserPromptSubmit");
  project.write(
    "stats.py",
    "def mean(values):\n    try:\n        return sum(values) / len(values)\n    except:\n        pass\n",
  );
  await hook("Stop");
  await call("review");
  await asPerson(project, "vouch", claim, "--reason", "It only guards against no rows");
  await asPerson(project, "vouch", claim, "--undo");
  await call("report", "stats.py", "--summary", "Allow no rows", "--why", "A split may be empty");
  await call("rerun", "--yes");
  await call("check");
  project.commit();
}

async function workOnBranch(project: Project) {
  using side = project.worktree("side");
  const { id } = await side.json(["decide", "To how many digits?", "--as", "codex"]);
  await asPerson(project, "answer", id, "--text", "One");
  await project.json(["answer", "adr", id]);
  await side.json(["task", "note", await addTask(project, "Plot the rows"), "Use a histogram"]);
  for (const worktree of [project, side]) worktree.commit();
  project.git("merge", "-q", "--no-edit", "side");
  project.git("worktree", "remove", "--force", side.root);
}

async function revertRecords(project: Project) {
  await addTask(project, "Added by mistake");
  project.commit();
  project.git("revert", "--no-edit", "HEAD");
  project.commit();
  await project.json(["recover", "--discard"]);
  project.commit();
}

async function shareAndTakeBack(project: Project) {
  using remote = Project.create({}, { git: false });
  remote.git("init", "-q", "--bare", "-b", "main");
  project.git("remote", "add", "origin", remote.root);
  project.git("push", "-q", "origin", "main");
  await project.json(["share"]);
  const task = await addTask(project, "Share the board");
  await project.json(["task", "take", task]);
  await project.json(["task", "done", task]);
  await project.json(["share", "--undo"]);
  project.commit();
}

/** The types that the source adds to `EventData`. */
function declaredTypes(): string[] {
  const source = new Project(join(import.meta.dirname!, "../../.."));
  const files = source.git("grep", "-l", "interface EventData", "lib").split("\n").map((path) => source.read(path));
  const blocks = files.flatMap((text) => text.match(/^ {2}interface EventData \{[^]*?^ {2}\}/gm) ?? []);
  return blocks.flatMap((block) => Array.from(block.matchAll(/^ {4}"([\w.]+)":/gm), ([, type]) => type));
}

const [folder] = Deno.args;
assert.ok(folder, "Name the folder for the fixture");
using project = Project.create(FILES);
project.env = { PATH: `${dirname(project.executable)}:${Deno.env.get("PATH")}` };
await project.json(["init"]);
project.write(".context/system.md", "# System\n\n## Checks\n\n- tests: `python3 test_stats.py`\n");
project.commit();
await workOnBoard(project);
await project.json(["verify"]);
await breakAndRenew(project, await recordEvidence(project));
await project.json(["verify"]);
await workOnBranch(project);
await revertRecords(project);
await shareAndTakeBack(project);

const stored = new Set(storedEvents(project).map(({ type }) => type));
assert.deepEqual(declaredTypes().filter((type) => !stored.has(type)), [], "Add steps that record these types");
// It fails if the folder exists, so that no fixture is overwritten.
Deno.mkdirSync(folder);
const files = Object.entries(contentsOf(project, /^(\.(?!context|gitignore)|AGENTS|CLAUDE)|\.local|__pycache__/));
for (const [path, text] of files.filter(([path]) => !path.endsWith("/"))) new Project(folder).write(path, text);
