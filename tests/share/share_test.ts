import assert from "node:assert/strict";
import { dirname, relative } from "pathe";
import { packWithoutHook } from "../../lib/sharing/pack_ledger.ts";
import { allFiles } from "../../lib/store/ledger/listing.ts";
import { FaultyDisk } from "../store/faulty_disk.ts";
import { callerIn } from "../support/in_process.ts";
import { Project } from "../support/project.ts";
import { connectMcp, eventually } from "../support/servers.ts";
import { commitAndPush, fillFolders, HOME, Host, sharedProject, syncAll, textsOf } from "./host.ts";

const STATE = `${HOME}/state.md`;
const brief = async (clone: Project) => (await clone.json(["status"])).brief;

Deno.test("share moves the board with its history, a teammate joins, and undo brings it back whole", async () => {
  await using host = await Host.start("http");
  const mine = host.clone();
  assert.match((await mine.json(["init"])).next.join(), /cockpit share/);
  const { task_id } = await mine.json(["task", "add", "Parse dates", "--notes", "Mind leap years"]);
  await mine.json(["adr", "add", "Use UTC", "--decision", "Everywhere"]);
  await mine.json(["say", "plan", "--title", "Hello", "--body", "First"]);
  await mine.json(["decide", "Ship?", "--option", "Yes", "--option", "No", "--recommend", "0", "--reason", "Ready"]);
  await commitAndPush(host, mine, "main");
  assert.equal(host.git("branch", "--format=%(refname:short)"), "main", "nothing is pushed before the user asks");

  await mine.json(["share"]);
  await mine.json(["share"]);
  assert.equal(host.git("branch", "--format=%(refname:short)"), "cockpit\nmain");
  assert.match(host.git("show", "cockpit:state.md"), /Parse dates/);
  await commitAndPush(host, mine, "main");
  const theirs = host.clone();
  assert.match(await brief(theirs), /^This project's board is shared/);
  assert(!theirs.exists(HOME), "a tracked file starts nothing");
  await theirs.json(["init"]);
  assert.equal((await theirs.json(["board"])).path, theirs.path(STATE));

  await theirs.json(["task", "done", task_id]);
  await theirs.json(["say", "plan", "--title", "Reply", "--body", "Second"]);
  await theirs.json(["handover", "Dates are done"]);
  await syncAll(theirs, mine);
  assert.equal(theirs.git("status", "--porcelain"), "");
  const everything = async (clone: Project) => {
    const calls = [["task", "list"], ["adr", "list"], ["read", "plan"], ["decisions"], ["handover"], ["log"]];
    const texts = await Promise.all(calls.map(async (call) => (await clone.cli(call)).stdout));
    return texts.join("\n").replace(/^.*board\.taken_in.*\n/gm, "");
  };
  const shared = await everything(mine);
  assert.match(shared, /\[x\].*Parse dates[^]*Use UTC[^]*Second[^]*Ship\?[^]*Dates are done[^]*task\.added/);

  await mine.json(["share", "--undo"]);
  assert.equal(await everything(mine), shared);
  await commitAndPush(host, mine, "main");
  assert.equal(await everything(host.clone()), shared);

  // What a teammate writes before hearing of that comes along too.
  await theirs.json(["task", "add", "Late"]);
  assert.match((await theirs.cli(["sync"])).stdout, /moved the board back/);
  await host.gitIn(theirs, "pull", "-q");
  assert.match((await theirs.cli(["task", "take"])).stderr, /moved the board back/);
  await theirs.json(["share", "--undo"]);
  assert.match(theirs.read(".context/state.md"), /\[x\] Parse dates[^]*Late/);
  assert.equal((await theirs.json(["share"])).board.problem, null);
});

Deno.test("a branch from before the move still merges, and its board changes arrive, hand edits too", async () => {
  await using host = await Host.start("file");
  const mine = host.clone();
  await mine.json(["init"]);
  const { task_id } = await mine.json(["task", "add", "Old"]);
  await commitAndPush(host, mine, "main");
  const theirs = host.clone();
  theirs.git("checkout", "-qb", "old");
  await theirs.json(["task", "done", task_id]);
  await theirs.json(["adr", "add", "From the branch", "--decision", "Yes"]);
  theirs.write(".context/state.md", theirs.read(".context/state.md").replace("- [x] Old", "- [ ] Typed\n\n- [x] Old"));
  await commitAndPush(host, theirs, "old");

  await mine.json(["share"]);
  await mine.json(["adr", "add", "After the move", "--decision", "Yes"]);
  await commitAndPush(host, mine, "main");
  await host.gitIn(mine, "pull", "-q", "--no-rebase", "--no-edit", "origin", "old");
  assert.deepEqual(await textsOf(mine), ["Typed", "Old done"]);
  assert.match((await mine.cli(["adr", "list"])).stdout, /ADR-001 +After the move[^]*ADR-002 +From the branch/);
  assert.equal(mine.git("status", "--porcelain"), "");

  // A clone that joins later must not apply them again.
  await mine.json(["task", "reopen", task_id]);
  await mine.json(["sync"]);
  await commitAndPush(host, mine, "main");
  const later = host.clone();
  await later.json(["init"]);
  assert.deepEqual(await textsOf(later), ["Typed", "Old"]);
});

Deno.test("edits by hand, here and on the host, are merged, and of two to one text both are kept", async () => {
  await using host = await Host.start("file");
  const { first } = await sharedProject(host, ["one", "two", "three"]);
  host.edit("state.md", (text) => text.replace("one", "uno").replace("[ ] two", "[x] two"));
  first.write(STATE, first.read(STATE).replace("one", "eins").replace("three", "drei"));
  assert.equal((await first.json(["sync", "--status"])).pending, 1);
  assert.equal((await first.json(["sync"])).pending, 0);
  assert.deepEqual(await textsOf(first), ["uno", "two done", "drei"]);
  assert.match(host.git("show", "cockpit:state.md"), /uno.*\n {2}> Edited at the same time to: eins\n/);
});

Deno.test("what depends on a finished task waits until its code is in this tree, even after a squash", async () => {
  await using host = await Host.start("file");
  const { first, tasks: [one, two], join } = await sharedProject(host);
  await first.json(["task", "edit", two, "--after", one]);
  const other = await join();
  first.git("checkout", "-qb", "feature");
  await first.json(["task", "done", one]);
  await commitAndPush(host, first, "feature");
  await syncAll(first, other);
  const waiting = async (clone: Project) => (await clone.json(["show", two])).record.waiting;
  assert.deepEqual([await waiting(first), await waiting(other)], [[], [
    `the merge of feature, where ${one} was finished`,
  ]]);
  await other.json(["share", "--undo"]);
  assert.equal((await waiting(other)).length, 1);
  other.commit();
  await host.gitIn(other, "pull", "-q", "--no-rebase", "--squash", "origin", "feature");
  assert.deepEqual(await waiting(other), []);
});

Deno.test("a question asked on one machine is answered on another, and wait wakes", async () => {
  await using host = await Host.start("http");
  const { first, join } = await sharedProject(host);
  const other = await join();
  const question = ["Ship?", "--option", "Yes", "--option", "No", "--recommend", "0", "--reason", "Ready"];
  const { id } = await first.json(["decide", ...question]);
  const waiting = first.json(["wait", id, "--timeout", "120"]);
  await using server = await connectMcp(other);
  await eventually(async () => /Ship\?/.test(await server.text("cockpit_overview", {})));
  await callerIn(other, "person", { via: "http" })("answer", { id, option: 1 });
  assert.equal((await waiting).answer.choice, "No");
});

Deno.test("a host that is away, asks for a password or loses its answer loses nothing", async () => {
  await using host = await Host.start("http");
  const { first, tasks: [one], join } = await sharedProject(host);
  const other = await join();
  for (const state of ["away", "password"] as const) {
    host.state = state;
    await first.json(["task", "add", state]);
    assert.equal((await first.cli(["sync"])).code, 1);
    assert.match(await brief(first), /The board is not syncing; \d writes? not pushed.\n +Cannot reach/);
  }
  const taken = await first.json(["task", "take"]);
  assert.deepEqual([taken.exclusive, /in this clone alone/.test(taken.warning)], ["clone", true]);

  host.state = "deaf";
  await first.json(["task", "done", one]);
  await first.cli(["sync"]);
  assert.match(host.git("show", "cockpit:state.md"), /\[x\] one/);
  host.state = "away";
  await first.json(["task", "reopen", one]);
  host.state = "up";
  await syncAll(first, other);
  assert.deepEqual(await textsOf(other), ["one", "two", "away", "password"]);
  assert.doesNotMatch(await brief(first), /not syncing/);
});

Deno.test("a branch that was forced back or deleted is made whole again", async () => {
  await using host = await Host.start("file");
  const { first, tasks: [one], join } = await sharedProject(host);
  const [other, start] = [await join(), host.git("rev-parse", "cockpit")];
  await first.json(["task", "done", one]);
  await first.json(["task", "add", "three"]);
  await syncAll(first);
  host.git("update-ref", "refs/heads/cockpit", start);
  await other.json(["task", "add", "four"]);
  await syncAll(other, first);
  host.git("update-ref", "-d", "refs/heads/cockpit");
  await other.json(["task", "add", "five"]);
  await syncAll(first, other);
  const fresh = await join();
  assert.deepEqual((await textsOf(fresh)).sort(), ["five", "four", "one done", "three", "two"]);
  assert.equal((await fresh.cli(["log"])).stdout.match(/task\.(added|done)/g)!.length, 4);
});

Deno.test("where the host refuses the branch, the records ride with the code, and another clone passes them on", async () => {
  await using host = await Host.start("file");
  const { first, tasks: [one], join } = await sharedProject(host);
  const sandbox = await join();
  host.refuseBoard(true);
  sandbox.git("checkout", "-qb", "agent");
  // Committed at once, before any push has been refused.
  await callerIn(sandbox, "agent", { via: "http" })("adr add", { title: "Early", decision: "Yes" });
  await host.gitIn(sandbox, "commit", "-q", "--allow-empty", "-m", "Early");
  assert.match(sandbox.git("show"), /adr\.added/);
  const taken = await sandbox.json(["task", "take"]);
  assert.deepEqual([taken.exclusive, /only your own branch/.test(taken.warning)], ["clone", true]);
  await sandbox.json(["task", "done", one]);
  await sandbox.json(["task", "add", "found on the way"]);
  await commitAndPush(host, sandbox, "agent");
  assert.deepEqual(
    sandbox.git("diff", "--name-only", "main").split("\n").filter((path) => !path.endsWith(".jsonl")),
    [],
  );
  // The sandbox is gone before the host would take its push.
  sandbox[Symbol.dispose]();
  host.refuseBoard(false);
  await host.gitIn(first, "pull", "-q", "origin", "agent");
  await first.json(["sync"]);
  assert.match(host.git("show", "cockpit:state.md"), /\[x\] one[^]*found on the way/);
});

Deno.test("the remote names no path and no program, and a branch that holds code is never pushed to", async () => {
  await using host = await Host.start("file");
  const { first, join } = await sharedProject(host);
  await first.json(["run", "--", "cat", "AGENTS.md"]);
  const run = first.git("ls-files", "-o", ".context/ledger").split("\n")[0];
  for (const path of ["system.md", "config.json", "threads/deep/x.md", "leases/x.sh"]) host.edit(path, () => "x");
  host.edit(run.replace(".context/", ""), () => first.read(run));
  host.edit("state.md", (text) => `${text}<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n`);
  const { stdout } = await first.cli(["sync"]);
  assert.match(stdout, /The remote's .* (is damaged|has conflict markers)/);
  assert.deepEqual(await textsOf(first), ["one", "two"]);
  const other = await join();
  assert.deepEqual((await other.json(["runs"])).runs, []);
  assert.deepEqual(
    ["system.md", "config.json", "threads/deep", "leases"].filter((it) => other.exists(`${HOME}/${it}`)),
    [],
  );

  const main = host.git("rev-parse", "main");
  const misled = host.clone();
  misled.write(".context/shared.json", misled.read(".context/shared.json").replace('"cockpit"', '"main"'));
  assert.match((await misled.cli(["init"])).stdout, /"main" holds something other than this board/);
  assert.match((await first.cli(["share", "--branch", "other"])).stderr, /already shared, on the branch "cockpit"/);
  assert.match((await first.cli(["task", "take"])).stderr, /state.md has conflict markers/);
  assert.equal(host.git("rev-parse", "main"), main);
});

Deno.test("a private board leaves git status clean, and is pushed only to a remote of one's own", async () => {
  await using host = await Host.start("file");
  await using own = await Host.start("file");
  const clone = host.clone();
  clone.write("a.txt", "1");
  await commitAndPush(host, clone, "main");
  assert.match((await clone.json(["init", "--private"])).next.join(), /claude mcp add --scope local/);
  await clone.json(["task", "add", "Mine"]);
  await clone.json(["claim", "It prints", "--run", (await clone.json(["run", "--", "cat", "a.txt"])).id]);
  await clone.json(["init"]);
  using sibling = clone.worktree("side");
  assert.deepEqual(await textsOf(sibling), ["Mine"]);
  assert.deepEqual([clone.git("status", "--porcelain"), sibling.git("status", "--porcelain")], ["", ""]);
  clone.git("clean", "-qfdx");
  assert.match(await brief(clone), /Mine[^]*1 of 1 claim valid/);
  assert.match((await clone.cli(["share"])).stderr, /This board is private/);

  await clone.json(["share", "--remote", own.url]);
  const second = host.clone();
  await second.json(["init", "--private"]);
  await second.json(["task", "add", "Before joining"]);
  await second.json(["share", "--remote", own.url]);
  assert.deepEqual((await textsOf(second)).sort(), ["Before joining", "Mine"]);
  assert.deepEqual([host.git("branch", "--format=%(refname:short)"), second.git("status", "--porcelain")], [
    "main",
    "",
  ]);
});

Deno.test("a pull request's board changes show as unmerged, and looking at it pushes none of them", async () => {
  await using host = await Host.start("file");
  const { first, tasks: [one, two] } = await sharedProject(host);
  const outsider = host.clone();
  outsider.git("checkout", "-qb", "pr");
  assert.match((await outsider.json(["task", "done", one])).notices.join(), /cockpit init/);
  await outsider.json(["task", "rm", two]);
  await outsider.json(["task", "add", "proposed"]);
  await commitAndPush(host, outsider, "pr");
  assert.match((await outsider.cli(["check"])).stderr, /has not joined/);

  await host.gitIn(first, "fetch", "-q");
  for (const branch of ["main", "pr", "main"]) {
    first.git("checkout", "-q", branch);
    assert.match(
      (await first.cli(["task", "list", "--file-order"])).stdout,
      /\[x\].*one.*unmerged[^]*two[^]*proposed.*unmerged/,
    );
    await first.json(["sync"]);
  }
  assert.doesNotMatch(host.git("show", "cockpit:state.md"), /\[x\]|proposed/);
  first.git("merge", "-q", "pr");
  await first.json(["sync"]);
  assert.match(host.git("show", "cockpit:state.md"), /\[x\] one(?![^]*two)[^]*proposed/);
});

Deno.test("a hand edit of the old copy is taken in once", async () => {
  await using host = await Host.start("file");
  const { first } = await sharedProject(host, ["one"]);
  const type = (text: string) =>
    first.write(".context/state.md", `${first.read(".context/state.md")}- [ ] ${text}\n\n`);
  type("two");
  await first.json(["task", "rm", (await first.json(["task", "list"])).tasks[1].id]);
  type("three");
  assert.deepEqual(await textsOf(first), ["one", "three"]);
});

Deno.test("an editor's old copy of the shared file is named and recovered, and a deleted file comes back", async () => {
  await using host = await Host.start("file");
  const { first, tasks: [one], join } = await sharedProject(host);
  const [other, opened] = [await join(), first.read(STATE)];
  await other.json(["task", "done", one]);
  await other.json(["task", "add", "three"]);
  await syncAll(other, first);
  first.write(STATE, opened.replace("two", "zwei"));
  await other.json(["task", "add", "four"]);
  await syncAll(other, first);
  assert.match(await brief(first), /2 lost records/);
  await first.json(["recover"]);
  await syncAll(first, other);
  Deno.removeSync(other.path(STATE));
  assert.deepEqual((await textsOf(other)).sort(), ["four", "one done", "three", "zwei"]);
  assert.doesNotMatch(await brief(first) + await brief(other), /lost record/);
});

Deno.test("an old copy of the shared file is known by a pulled write that sorts before this clone's own", async () => {
  await using host = await Host.start("file");
  const { first, join } = await sharedProject(host);
  const other = await join();
  const away = `${host.folder.root}/away.git`;
  Deno.renameSync(`${host.folder.root}/host.git`, away);
  await other.json(["task", "add", "theirs"]);
  for (const text of ["three", "four"]) await first.json(["task", "add", text]);
  const opened = first.read(STATE);
  Deno.renameSync(away, `${host.folder.root}/host.git`);
  await syncAll(other, first);
  first.write(STATE, opened.replace("two", "zwei"));
  assert.match(await brief(first), /1 lost record[^]*theirs/);
});

Deno.test("a clone of a fork joins the original's board, not the fork's copy", async () => {
  await using host = await Host.start("file");
  await sharedProject(host);
  host.folder.git("clone", "-q", "--bare", "host.git", "fork.git");
  const clone = host.clone();
  clone.git("remote", "set-url", "origin", host.folder.path("fork.git"));
  assert.match((await clone.cli(["init"])).stdout, /on none of this clone's remotes/);
  clone.git("remote", "add", "upstream", host.url);
  assert.match((await clone.cli(["init"])).stdout, /joined the shared board, on the branch cockpit of upstream/);
});

Deno.test("of two clones that share at once, one wins, and the other joins with its own tasks", async () => {
  await using host = await Host.start("http");
  const clones = [host.clone(), host.clone()];
  await clones[0].json(["init"]);
  await commitAndPush(host, clones[0], "main");
  await host.gitIn(clones[1], "pull", "-q", "origin", "main");
  for (const [index, clone] of clones.entries()) await clone.json(["task", "add", `of ${index}`]);
  host.latencyMs = 200;
  const results = await Promise.all(clones.map((clone) => clone.cli(["share"])));
  host.latencyMs = 0;
  assert.deepEqual(results.map(({ code }) => code === 0).sort(), [false, true]);
  const [winner, loser] = results[0].code === 0 ? clones : clones.toReversed();
  await commitAndPush(host, winner, "main");
  loser.commit();
  await loser.exec("git", ["pull", "-q", "--no-rebase", "--no-edit", "origin", "main"]);
  await loser.cli(["resolve"]);
  await loser.json(["init"]);
  assert.deepEqual((await textsOf(loser)).sort(), ["of 0", "of 1"]);
});

Deno.test("an old folder of the ledger becomes one file on the remote and in every clone", async () => {
  await using host = await Host.start("file");
  const { first, join } = await sharedProject(host);
  const second = await join();
  for (const clone of [first, second]) await clone.json(["task", "add", "Early"]);
  await syncAll(first, second);
  const earlyEvents = (clone) => callerIn(clone).workspace.ledger.events(["*"]).filter(({ clock }) => clock < 100);
  const before = earlyEvents(second);
  await fillFolders(first);
  await first.json(["sync"]);
  await first.json(["task", "add", "Late"]);
  await syncAll(first, second);

  const onRemote = host.git("ls-tree", "--name-only", "cockpit:ledger/0000").split("\n");
  assert.equal(onRemote.length, 1);
  for (const clone of [first, second]) {
    assert.deepEqual([...Deno.readDirSync(clone.path(`${HOME}/ledger/0000`))].map(({ name }) => name), onRemote);
    assert.deepEqual(earlyEvents(clone).slice(0, before.length), before);
    assert.deepEqual((await clone.json(["recover", "--dry-run"])).events, []);
  }
});

Deno.test("without the hook, a shared board still packs what stays with the code", async () => {
  await using host = await Host.start("file");
  const { first } = await sharedProject(host);
  Deno.removeSync(first.path(".git/cockpit/commit-hook.json"));
  const call = callerIn(first);
  const count = () => allFiles(call.session().workspace.ledger.ownListing).length;
  const before = count();
  for (let at = 0; at < 30; at++) {
    await call.session().write((transaction) => transaction.record("report.missed", { paths: [`${at}`] }));
  }
  await packWithoutHook(call.session());
  assert.equal(count(), before + 1);
  assert.equal(call.workspace.ledger.events(["report.missed"]).length, 30);
  assert.deepEqual([await textsOf(first), (await call("recover", { dry_run: true })).events], [["one", "two"], []]);
});

Deno.test("at no step of a write or a sync would a kill leave a temporary file among the records", async () => {
  await using host = await Host.start("file");
  const { first, tasks, join } = await sharedProject(host);
  const second = await join();
  await first.json(["task", "take", tasks[0]]);
  await first.json(["say", "plan", "--title", "Hello", "--body", "First"]);
  await first.json(["sync"]);

  const call = callerIn(second);
  const folders = new Set<string>();
  using disk = new FaultyDisk();
  disk.onRename = (temporary) => folders.add(relative(second.root, dirname(temporary)));
  await call("sync");
  await call("task done", { task_id: tasks[1] });
  await call("sync");
  assert(second.exists(`${HOME}/threads/plan.md`) && second.exists(`${HOME}/leases`));
  assert.deepEqual([...folders].sort(), [".context/.local", ".git/cockpit"]);
});
