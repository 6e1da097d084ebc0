// How unreported changes follow git: what arrives is nobody's, and what was committed here stays owed.

import assert from "node:assert/strict";
import { Project } from "../support/project.ts";
import { agentIn, openStrictLab, unreportedIn } from "./lab.ts";

const LINES = Array.from({ length: 20 }, (_, index) => `line ${index}\n`).join("");
const OURS = LINES.replace("line 0", "ours");
const THEIRS = LINES.replace("line 19", "theirs");

/** A lab whose branch `theirs` has changes made in another worktree. */
async function withTheirBranch(theirs = THEIRS) {
  const lab = await openStrictLab({ "shared.txt": LINES });
  using sibling = lab.project.worktree("theirs");
  sibling.write("shared.txt", theirs);
  sibling.write("their.txt", "theirs\n");
  sibling.commit("Theirs");
  lab.project.git("worktree", "remove", sibling.root);
  return lab;
}

const ARRIVALS = {
  checkout: [["checkout", "-q", "theirs"]],
  reset: [["reset", "-q", "--hard", "theirs"]],
  merge: [["merge", "-q", "--no-ff", "-m", "Merge", "theirs"]],
  pull: [["pull", "-q", "--no-rebase", "--no-edit", ".", "theirs"]],
  "pull with rebase": [["pull", "-q", "--rebase", ".", "theirs"]],
  rebase: [["rebase", "-q", "theirs"]],
  "cherry-pick": [["cherry-pick", "theirs"]],
  "merge in two steps": [["merge", "-q", "--no-ff", "--no-commit", "theirs"], ["commit", "-q", "-m", "Merge"]],
  squash: [["merge", "-q", "--squash", "theirs"], ["commit", "-q", "-m", "Squash"]],
};

for (const [name, commands] of Object.entries(ARRIVALS)) {
  Deno.test(`what arrives by ${name} is nobody's change`, async () => {
    using lab = await withTheirBranch();
    lab.project.commit("Diverge");
    for (const command of commands) {
      lab.project.git(...command);
      assert.deepEqual(await lab.unreported(), []);
    }
    assert.equal(lab.project.read("shared.txt"), THEIRS);
  });
}

for (const name of ["merge", "rebase", "pull with rebase"]) {
  Deno.test(`an unreported commit is still owed after a ${name} blends it with other changes`, async () => {
    using lab = await withTheirBranch();
    lab.project.write("shared.txt", OURS);
    lab.project.commit("Ours");
    lab.project.git(...ARRIVALS[name][0]);
    assert.deepEqual(await lab.unreported(), ["edited shared.txt"]);
    const { diff } = (await lab.agent("diff")).diffs[0];
    assert(diff.includes("+ours") && !diff.includes("+theirs"), diff);
  });

  Deno.test(`a report survives a ${name}`, async () => {
    using lab = await withTheirBranch();
    lab.project.write("shared.txt", OURS);
    lab.project.commit("Ours");
    await lab.report("shared.txt");
    lab.project.commit("Report");
    lab.project.git(...ARRIVALS[name][0]);
    assert.deepEqual(await lab.unreported(), []);
  });
}

Deno.test("a conflict in the middle of a merge is not an unreported change", async () => {
  using lab = await withTheirBranch(LINES.replace("line 0", "theirs"));
  lab.project.write("shared.txt", OURS);
  await lab.report("shared.txt");
  lab.project.commit("Ours");
  assert.throws(() => lab.project.git("merge", "theirs"), /CONFLICT/);
  lab.project.write("notes.md", "meanwhile\n");
  assert.deepEqual(await lab.unreported(), ["edited notes.md"]);
});

Deno.test("no round trip through git clears a commit; reverting it does", async () => {
  using lab = await openStrictLab();
  const { project } = lab;
  project.git("checkout", "-q", "-b", "work");
  project.write("notes.md", "one\n");
  project.commit("One");
  project.write("notes.md", "two\n");
  project.git("commit", "-qam", "Two");
  project.git("commit", "-q", "--amend", "-m", "Two, reworded");
  project.git("checkout", "-q", "main");
  assert.deepEqual(await lab.unreported(), []);
  for (const command of [["checkout", "-q", "work"], ["reset", "-q", "--hard", "HEAD~"], ["checkout", "-qB", "main"]]) {
    project.git(...command);
    assert.deepEqual(await lab.unreported(), ["edited notes.md"], command.join(" "));
  }
  project.git("revert", "--no-edit", "HEAD");
  assert.deepEqual(await lab.unreported(), []);
});

Deno.test("a stash hides a change only until it is popped", async () => {
  using lab = await openStrictLab();
  lab.project.write("notes.md", "one\n");
  lab.project.git("stash", "-q");
  assert.deepEqual(await lab.unreported(), []);
  lab.project.git("stash", "pop", "-q");
  assert.deepEqual(await lab.unreported(), ["edited notes.md"]);
});

Deno.test("an expired reflog neither forgets an unreported commit nor invents one", async () => {
  using lab = await openStrictLab();
  lab.project.write("notes.md", "one\n");
  lab.project.commit();
  await lab.unreported();
  lab.project.git("reflog", "expire", "--expire=now", "--all");
  lab.project.write("new.txt", "new\n");
  lab.project.commit();
  assert.deepEqual(await lab.unreported(), ["added new.txt", "edited notes.md"]);
});

Deno.test("a new worktree owes what was done in it before cockpit's first call there", async () => {
  using lab = await openStrictLab();
  using sibling = lab.project.worktree("work");
  sibling.write("notes.md", "one\n");
  sibling.commit();
  sibling.write("new.txt", "new\n");
  assert.deepEqual(await unreportedIn(agentIn(sibling)), ["added new.txt", "edited notes.md"]);
  assert.deepEqual(await lab.unreported(), []);
});

Deno.test("a fresh clone has nothing unreported, and --base finds what its branch never reported", async () => {
  using lab = await openStrictLab();
  lab.project.git("checkout", "-q", "-b", "work");
  lab.project.write("notes.md", "reported\n");
  lab.project.write("quiet.txt", "unreported\n");
  await lab.report("notes.md");
  lab.project.commit();
  using clone = Project.create({}, { git: false });
  clone.git("clone", "-q", lab.project.root, ".");
  const ci = agentIn(clone);
  assert.equal((await ci("check")).ok, true);
  const { ok, unreported } = await ci("check", { base: "origin/main" });
  assert.deepEqual([ok, unreported.map(({ path }) => path)], [false, ["quiet.txt"]]);
  for (const base of ["nowhere", "--all"]) await assert.rejects(ci("check", { base }), /Cannot find where HEAD parted/);
  clone.git("update-ref", "refs/remotes/origin/trunk", "origin/main");
  await assert.rejects(ci("check", { base: "trunk" }), { hint: 'Did you mean "origin/trunk"?' });
  assert.equal(clone.git("status", "--porcelain"), "");
  await ci("report", { files: ["quiet.txt"], summary: "Added it", why: "It was needed", base: "origin/main" });
  assert.equal((await ci("check", { base: "origin/main" })).ok, true);
});

for (const how of ["--no-ff", "--squash"]) {
  Deno.test(`edits made before committing a merge ${how} stay unreported`, async () => {
    using lab = await withTheirBranch();
    lab.project.git("merge", "-q", "--no-commit", how, "theirs");
    lab.project.write("shared.txt", `${THEIRS}slipped in\n`);
    lab.project.write("notes.md", "slipped in\n");
    const edits = ["edited notes.md", "edited shared.txt"];
    assert.deepEqual(await lab.unreported(), edits);
    lab.project.commit();
    assert.deepEqual(await lab.unreported(), edits);
  });
}

Deno.test("an abandoned squash hides no later edit", async () => {
  using lab = await withTheirBranch();
  lab.project.git("merge", "-q", "--squash", "theirs");
  lab.project.git("restore", "--staged", "--worktree", ".");
  lab.project.write("shared.txt", OURS);
  lab.project.git("add", "shared.txt");
  assert.deepEqual(await lab.unreported(), ["edited shared.txt"]);
});

Deno.test("an edit that a merge carries into a renamed file is nobody's change", async () => {
  using lab = await withTheirBranch();
  lab.project.git("mv", "shared.txt", "moved.txt");
  await lab.report("moved.txt");
  lab.project.commit();
  for (const command of ARRIVALS["merge in two steps"]) {
    lab.project.git(...command);
    assert.deepEqual(await lab.unreported(), []);
  }
});

for (const command of ["cherry-pick", "rebase"]) {
  Deno.test(`an edit made while a ${command} is stopped stays unreported`, async () => {
    using lab = await withTheirBranch(LINES.replace("line 0", "theirs"));
    lab.project.write("shared.txt", OURS);
    await lab.report("shared.txt");
    lab.project.commit("Ours");
    assert.throws(() => lab.project.git(command, "theirs"));
    lab.project.write("shared.txt", LINES.replace("line 0", "both"));
    lab.project.write("notes.md", "slipped in\n");
    lab.project.git("add", "-A");
    lab.project.git("-c", "core.editor=true", command, "--continue");
    assert.deepEqual(await lab.unreported(), ["edited notes.md"]);
  });
}

Deno.test("git clean does not clear what is unreported", async () => {
  using lab = await openStrictLab();
  lab.project.write("notes.md", "one\n");
  lab.project.commit();
  lab.project.write("config.json", "{}\n");
  lab.project.git("clean", "-qxfd");
  assert.deepEqual(await lab.unreported(), ["edited config.json", "edited notes.md"]);
});

Deno.test("a file that cockpit found, once committed, is not deleted by a checkout of an earlier commit", async () => {
  using project = Project.create({ "a.txt": "a\n" });
  project.commit();
  project.write("found.txt", "found\n");
  const agent = agentIn(project);
  await agent("task add", { text: "First" });
  project.commit();
  project.git("checkout", "-q", "HEAD~");
  assert.deepEqual(await unreportedIn(agent), []);
});
