import assert from "node:assert/strict";
import { say, ThreadsRemote, titlesIn } from "./remote.ts";

const PAIRED = { COCKPIT_THREADS_AUTO_BRANCH: "1" };

function work(project, name) {
  project.write(`${name}.txt`, `${name}\n`);
  project.git("add", `${name}.txt`);
  project.git("commit", "-q", "-m", name);
}

async function synced(project) {
  assert.equal((await project.json(["sync"])).pending, 0);
  return titlesIn(project);
}

const MERGES = {
  "a merge": [["merge", "-q", "--no-ff", "-m", "Merge", "feature/x"]],
  "a squash": [["merge", "-q", "--squash", "feature/x"], ["commit", "-q", "-m", "Squash"]],
  "a rebase": [["cherry-pick", "main..feature/x"]],
};

for (const [how, commands] of Object.entries(MERGES)) {
  Deno.test(`a paired branch's entries stay on it until ${how} brings its code to the target`, async () => {
    using remote = new ThreadsRemote();
    const main = remote.client(PAIRED);
    await say(main, "on main");
    using feature = main.worktree("feature/x");
    await say(feature, "on feature");
    assert.deepEqual(await synced(main), ["on main"]);
    for (const name of ["one", "two"]) work(feature, name);
    work(main, "three");
    await say(main, "main again");
    assert.deepEqual(await synced(feature), ["on main", "on feature", "main again"]);
    assert.deepEqual(await synced(main), ["on main", "main again"]);
    assert.match(remote.git("show", "feature/x:plan.md"), /on feature/);

    for (const command of commands) main.git(...command);
    assert.deepEqual(await synced(main), ["on main", "on feature", "main again"]);
    assert.match(remote.git("show", "main:plan.md"), /on feature/);
  });
}

Deno.test("a clone that never had the branch carries its entries when it pulls the merge", async () => {
  using remote = new ThreadsRemote();
  const [author, other] = [remote.client(PAIRED), remote.client(PAIRED)];
  await say(author, "on main");
  author.git("checkout", "-q", "-b", "feature");
  work(author, "one");
  await say(author, "on feature");
  await synced(author);
  const pullMain =
    () => (other.git("fetch", "-q", author.root, "main"), other.git("reset", "-q", "--hard", "FETCH_HEAD"));
  pullMain();
  assert.deepEqual(await synced(other), ["on main"]);
  author.git("branch", "-f", "main", "feature");
  pullMain();
  assert.deepEqual(await synced(other), ["on main", "on feature"]);
});

Deno.test("entries written offline on a branch that is then deleted are still pushed and read", async () => {
  using remote = new ThreadsRemote();
  remote.set("away");
  const project = remote.client(PAIRED);
  project.git("checkout", "-q", "-b", "spike");
  await say(project, "on spike");
  project.git("checkout", "-q", "main");
  assert.equal((await project.json(["sync", "--status"])).pending, 1);
  project.git("branch", "-q", "-D", "spike");
  remote.set("up");
  assert.deepEqual(await synced(project), ["on spike"]);
});

Deno.test("a branch name reaches git and the disk as a name, whatever it holds", async () => {
  using remote = new ThreadsRemote();
  const project = remote.client(PAIRED);
  const branch = "--upload-pack=touch${IFS}x/登录;$(id)";
  project.git("symbolic-ref", "HEAD", `refs/heads/${branch}`);
  work(project, "one");
  await say(project, "hello");
  assert.deepEqual(await synced(project), ["hello"]);
  assert.equal(remote.git("for-each-ref", "--format=%(refname)"), `refs/heads/${branch}`);
});

Deno.test("without pairing, every branch and worktree shares one set of threads", async () => {
  using remote = new ThreadsRemote();
  const main = remote.client();
  using feature = main.worktree("feature");
  await Promise.all([main, feature, main, feature].map((project, index) => say(project, `t${index}`)));
  assert.equal((await synced(main)).length, 4);
  assert.equal(remote.git("branch", "--format=%(refname:short)"), "main");
});
