import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { LOGS_KEPT } from "../../lib/base/limits.ts";
import { replayOf } from "../../lib/evidence/execute/invocation.ts";
import { keepCopy, readCopy } from "../../lib/evidence/inputs/copies.ts";
import { pruneRunFiles } from "../../lib/evidence/prune_run_files.ts";
import { runHistory } from "../../lib/evidence/runs/run_history.ts";
import { dropFromJournal, wholeJournal } from "../../lib/sharing/journal.ts";
import { stageLedger } from "../../lib/sharing/stage_ledger.ts";
import { trimJournal } from "../../lib/sharing/trim_journal.ts";
import { allFiles } from "../../lib/store/ledger/listing.ts";
import { fillFolders } from "../share/host.ts";
import { callerIn } from "../support/in_process.ts";
import { testNeeding } from "../support/needs.ts";
import { Project } from "../support/project.ts";

const DAY_MS = 86_400_000;

const ledgerFiles = (project: Project) => allFiles(callerIn(project).workspace.ledger.listing);
const journalText = (project: Project) => wholeJournal(callerIn(project).workspace).map(({ line }) => line).join("\n");
const tasksIn = async (call) => (await call("task list")).tasks.map(({ text, state }) => `${text} ${state}`);

async function addTasks(project: Project, count: number) {
  const call = callerIn(project);
  for (let at = 0; at < count; at++) await call("task add", { text: `Task ${at}` });
}

/** Makes the journal large enough to be trimmed. */
const fillJournal = (project: Project) =>
  callerIn(project).session().write((transaction) => transaction.record("note.added", { text: "x".repeat(1 << 20) }));

/** A write, some days on. */
function writeLater(project: Project, days: number) {
  project.skipTime(days * DAY_MS);
  return callerIn(project)("task add", { text: `After ${days} days` });
}

Deno.test("the journal forgets only what the trunk has held for a month", async () => {
  using project = Project.create();
  const call = callerIn(project);
  await call("task add", { text: "merged" });
  await fillJournal(project);
  project.commit();
  using side = project.worktree("side");
  await callerIn(side)("task add", { text: "unmerged" });
  side.commit();
  await call("task add", { text: "erased" });
  project.git("reset", "-q", "--hard");
  project.git("clean", "-qfd");

  await writeLater(project, 29);
  assert.match(journalText(project), /"merged"/);
  await writeLater(project, 2);
  assert.doesNotMatch(journalText(project), /"merged"|xxxx/);
  for (const kept of ['"unmerged"', '"erased"', "After 29 days"]) assert(journalText(project).includes(kept), kept);
  assert.deepEqual((await call("recover")).events.map(({ summary }) => /erased/.test(summary)), [true]);
});

Deno.test("the journal keeps an event whose committed line was altered", async () => {
  using project = Project.create();
  await callerIn(project)("task add", { text: "true" });
  const path = `.context/ledger/${ledgerFiles(project)[0]}`;
  const sound = project.read(path);
  project.write(path, sound.replace('"text":"true"', '"text":"false"'));
  await fillJournal(project);
  project.commit();
  await writeLater(project, 31);
  assert.doesNotMatch(journalText(project), /xxxx/);
  await callerIn(project)("recover");
  assert.equal(project.read(path), sound);
});

Deno.test("an old worktree still sees what the trunk did, and what is written after a trim", async () => {
  using project = Project.create();
  const call = callerIn(project);
  const { task_id } = await call("task add", { text: "shared" });
  project.commit();
  using old = project.worktree("old");
  const running = callerIn(old);
  await call("task done", { task_id });
  await fillJournal(project);
  project.commit();
  assert.deepEqual(await tasksIn(running), ["shared done"]);

  await writeLater(project, 31);
  assert.doesNotMatch(journalText(project), /task\.done/);
  // The new journal grows past the place that the running process had reached in the old one.
  await fillJournal(project);
  await fillJournal(project);
  for (const there of [running, callerIn(old)]) {
    assert.deepEqual(await tasksIn(there), ["shared done", "After 31 days ready"]);
  }
});

Deno.test("no write is lost from the journal while it is trimmed", async () => {
  using project = Project.create();
  await fillJournal(project);
  project.commit();
  project.skipTime(31 * DAY_MS);
  const texts = Array.from({ length: 6 }, (_, at) => `racing ${at}`);
  const { workspace } = callerIn(project);
  let isWriting = true;
  const writes = Promise.all(texts.map((text) => project.json(["task", "add", text]))).finally(() => isWriting = false);
  const [{ line }] = wholeJournal(workspace);
  await trimJournal(workspace);
  while (isWriting) {
    await dropFromJournal(workspace, new Set([line]));
    await delay(1);
  }
  await writes;
  assert.deepEqual(texts.filter((text) => !journalText(project).includes(text)), []);
  assert.doesNotMatch(journalText(project), /xxxx/);
});

Deno.test("without the hook, writes are packed, and files that git has are left alone", async () => {
  using project = Project.create();
  await addTasks(project, 3);
  project.commit();
  await addTasks(project, 2);
  project.git("add", "-A");
  const inGit = ledgerFiles(project);
  await addTasks(project, 50);
  assert(ledgerFiles(project).length < 15, ledgerFiles(project).join());
  assert.deepEqual(inGit.filter((file) => !ledgerFiles(project).includes(file)), []);
  const call = callerIn(project);
  assert.equal(call.workspace.ledger.events(["task.added"]).length, 55);
  assert.deepEqual([call.workspace.ledger.damage(), (await call("recover", { dry_run: true })).events], [[], []]);
});

Deno.test("where the hook runs, packing is left to it", async () => {
  using project = Project.create();
  await addTasks(project, 1);
  await stageLedger(callerIn(project).session());
  project.commit();
  await addTasks(project, 30);
  assert.equal(ledgerFiles(project).length, 31);
});

Deno.test("a packed report stays with its branch, and a packed task follows the board", async () => {
  using project = Project.create();
  const call = callerIn(project);
  await addTasks(project, 1);
  project.commit();
  project.git("checkout", "-qb", "side");
  project.write("a.txt", "a");
  project.commit();
  for (let at = 0; at < 13; at++) {
    await call.session().write((transaction) =>
      transaction.record("report.filed", { id: `report-${at}`, summary: "Work", why: "", files: [] })
    );
    await call("task add", { text: `More ${at}` });
  }
  assert(ledgerFiles(project).length < 10, ledgerFiles(project).join());
  await writeLater(project, 2);
  const counts = async () => {
    await call("task list");
    return [["report."], ["task."]].map((types) => call.workspace.ledger.events(types).length);
  };
  project.git("checkout", "-q", "main");
  assert.deepEqual(await counts(), [0, 15]);
  project.git("checkout", "-q", "side");
  assert.deepEqual(await counts(), [13, 15]);
});

Deno.test("unused caches and stray temporary files go after a write, never after a read", async () => {
  using project = Project.create();
  await addTasks(project, 1);
  const cache = ".context/.local/cache/outlines/a.json";
  const temporary = [".context/.local/.cockpit-abc123.tmp", ".git/cockpit/.cockpit-abc123.tmp"];
  const others = [".context/.local/noticed/a.txt", ".context/.local/runs/run-a/invocation.json"];
  const all = [cache, ...temporary, ...others];
  for (const path of all) project.write(path, "{}");
  const left = () => all.filter((path) => project.exists(path));
  project.skipTime(2 * DAY_MS);
  await callerIn(project)("status");
  assert.deepEqual(left(), all);
  await writeLater(project, 0);
  assert.deepEqual(left(), [cache, ...others]);
  await writeLater(project, 90);
  assert.deepEqual(left(), others);
});

testNeeding(["python3"], "the copies behind a live claim outlast the limit", async () => {
  using project = Project.create({ "score.py": "print('accuracy: 0.75')\n" });
  const call = callerIn(project);
  const { id: run } = await project.json(["run", "--no-trace", "--", "python3", "score.py"]);
  const { id: claim } = await call("claim", { text: "Accuracy is 0.75", run, match: "accuracy: (\\S+)" });
  const { stdout } = call.workspace.ledger.events(["run.recorded"])[0].data;
  const other = await keepCopy(project.root, new TextEncoder().encode("of no claim"));
  const kept = () => [stdout.hash, other].map((hash) => readCopy(project.root, hash) !== undefined);
  pruneRunFiles(call.session(), 0);
  assert.deepEqual(kept(), [true, false]);
  await project.json(["retract", claim, "--reason", "Wrong data"]);
  pruneRunFiles(call.session(), 0);
  assert.deepEqual(kept(), [false, false]);
});

Deno.test("old runs give up their folders, but not the only copy of their settings", async () => {
  using project = Project.create({ "score.sh": "echo accuracy: 0.75\n" });
  const call = callerIn(project);
  const record = async (...words) => (await project.json(["run", "--no-trace", "--", ...words, "sh", "score.sh"])).id;
  const cited = await record();
  await call("claim", { text: "Accuracy is 0.75", run: cited, match: "accuracy: (\\S+)" });
  await record();
  const withSettings = [await record("LR=0.1"), await record("LR=0.1")];
  const runs = call.session().fold(runHistory);
  await call.session().write((transaction) => {
    for (let at = 0; at < LOGS_KEPT; at++) transaction.record("run.recorded", { ...runs[1], id: `run-later${at}` });
  });

  pruneRunFiles(call.session());
  const folders = [...Deno.readDirSync(project.path(".context/.local/runs"))].map(({ name }) => name);
  assert.deepEqual(folders.sort(), [cited, `settings-${runs[2].settingsHash}`]);
  for (const id of withSettings) {
    assert.deepEqual(replayOf(project.root, runs.find((run) => run.id === id)).env, { LR: "0.1" });
    assert.match((await call("show", { id })).text, /LR=0\.1/);
  }
});

Deno.test("the old folders of a private board's ledger are packed", async () => {
  using project = Project.create();
  await project.json(["init", "--private"]);
  await addTasks(project, 3);
  await fillFolders(project);
  await writeLater(project, 2);
  assert.equal(ledgerFiles(project).filter((file) => file.startsWith("0000/")).length, 1);
  const call = callerIn(project);
  assert.equal(call.workspace.ledger.events(["task.added"]).length, 4);
  assert.deepEqual([call.workspace.ledger.damage(), (await call("recover", { dry_run: true })).events], [[], []]);
});
