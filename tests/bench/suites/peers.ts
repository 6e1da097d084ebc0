// The targets that are ratios, each measured against its peer in this same run. Runs only with --peers.

import { COCKPIT, Project } from "../../support/project.ts";
import { connectMcp } from "../../support/servers.ts";
import type { Bench } from "../harness.ts";
import { BACKLOG, backlogWith, DVC, installPeers, succeed } from "../peers.ts";
import { boardOf } from "./board.ts";

const connectBacklog = (project: Project) => connectMcp(project, { command: [BACKLOG, "mcp", "start"] });

/** Times both, and reports how many times faster cockpit is. */
async function compare(bench: Bench, name: string, size: string, peer: string, ours, theirs, before?) {
  const own = await bench.time(name, size, "cockpit", ours, { rounds: 21, before });
  bench.report(name, size, "faster by", await bench.time(name, size, peer, theirs, { rounds: 7, before }) / own, "×");
}

async function againstBacklog(bench: Bench, count: number) {
  const size = `${count.toLocaleString("en")} tasks`;
  using ours = Project.create({ ".context/state.md": boardOf(bench, count) });
  ours.commit();
  using theirs = await backlogWith(bench, count);
  await bench.settle();
  const versus = (name: string, own, peer, before?) => compare(bench, name, size, "Backlog.md", own, peer, before);
  await versus(
    "ready list, CLI",
    () => succeed(ours, COCKPIT, "task", "list", "--ready"),
    () => succeed(theirs, BACKLOG, "task", "list", "--ready", "--plain"),
  );
  let started;
  const start = (connect) => async () => (started = await connect()).client.listTools();
  const close = () => started?.client.close();
  await versus("start to first reply, MCP", start(() => connectMcp(ours)), start(() => connectBacklog(theirs)), close);
  await close();

  await using own = await connectMcp(ours);
  await using peer = await connectBacklog(theirs);
  await own.text("cockpit_get_ready_tasks");
  await peer.text("task_list", { ready: true });
  bench.report("memory after one call, MCP", size, "cockpit", own.megabytes(), "MB");
  bench.report("memory after one call, MCP", size, "Backlog.md", peer.megabytes(), "MB");
  await versus(
    "ready tasks, MCP",
    () => own.text("cockpit_get_ready_tasks"),
    () => peer.text("task_list", { ready: true }),
  );
  await versus(
    "add a task, MCP",
    () => own.text("cockpit_add_task", { task_text: bench.words(6) }),
    () => peer.text("task_create", { title: bench.words(6) }),
  );
  await versus(
    "tick a task, MCP",
    (round) => own.text("cockpit_toggle_task", { task_id: "task-3x", completed: round % 2 === 0 }),
    (round) => peer.text("task_edit", { id: "TASK-4", status: round % 2 ? "To Do" : "Done" }),
  );
}

async function againstDvc(bench: Bench, count: number) {
  const script =
    "import glob\nopen('total.txt', 'w').write(str(sum(len(open(p).read()) for p in glob.glob('data/*/*'))))\n";
  const data = Array.from({ length: count }, (_, at) => [`data/${at % 100}/${at}.txt`, bench.words(40)]);
  const files = { ...Object.fromEntries(data), "total.py": script, ".gitignore": "/data\n" };
  using ours = Project.create(files);
  using theirs = Project.create(files);
  ours.commit();
  const { id } = await ours.json(["run", "--", "python3", "total.py"]);
  await ours.json(["claim", "The total is counted", "--run", id, "--path", "total.txt"]);
  await succeed(theirs, DVC, "init");
  for (const setting of ["core.check_update", "core.analytics"]) await succeed(theirs, DVC, "config", setting, "false");
  await succeed(
    theirs,
    DVC,
    "stage",
    "add",
    "-n",
    "total",
    "-d",
    "total.py",
    "-d",
    "data",
    "-o",
    "total.txt",
    "python3 total.py",
  );
  await succeed(theirs, DVC, "repro");
  for (const project of [ours, theirs]) project.commit();
  await bench.settle();
  const size = `${count.toLocaleString("en")} files read`;
  await compare(
    bench,
    "is the result stale?, CLI",
    size,
    "DVC",
    () => succeed(ours, COCKPIT, "check"),
    () => succeed(theirs, DVC, "status"),
  );
}

export default async function (bench: Bench) {
  await installPeers();
  await againstBacklog(bench, bench.pick(100, 1_000));
  await againstDvc(bench, bench.pick(100, 10_000));
}
