import assert from "node:assert/strict";
import { findCommits, lastCommitBefore } from "../../lib/git/history.ts";
import { ignoredAmong } from "../../lib/git/listings.ts";
import { blobIdsOfFiles, readBlobTexts, readCommitted, readSmallBlobs } from "../../lib/git/objects.ts";
import { localTips, tipOf } from "../../lib/git/refs.ts";
import { findRepository } from "../../lib/git/repository.ts";
import { conflictedVersions } from "../../lib/git/staging.ts";
import { Project } from "../support/project.ts";

Deno.test("blobs keep their order among names that are missing, empty, folders or oddly spelled", async () => {
  using project = Project.create({ "sub/a b.txt": "blob 3\nA", "sub/empty": "", "sub/line\nend": "L", "z": "Z" });
  project.commit();
  const names = ["HEAD:sub", "HEAD:sub/a b.txt", "HEAD:no such", "HEAD:sub/line\nend", "HEAD:no\nsuch", "HEAD:z"];
  assert.deepEqual(await readBlobTexts(project.root, names), ["", "blob 3\nA", "", "L", "", "Z"]);
  assert.equal((await readCommitted(project.path("sub"), "HEAD", "empty"))?.length, 0);
  assert.equal(await readCommitted(project.path("sub"), "HEAD", "z"), undefined);

  const [large, missing, small] = await blobIdsOfFiles(project.root, ["sub/a b.txt", "gone", "sub/line\nend"]);
  assert.equal(missing, undefined);
  const read = await readSmallBlobs(project.root, [large!, "HEAD:z", "f".repeat(40), small!], 1);
  assert.deepEqual([...read], [[small, new TextEncoder().encode("L")]]);
});

Deno.test("a tracked file is ignored only when that is asked for, and a name is never a pattern", async () => {
  using project = Project.create({ "kept.log": "" });
  project.commit();
  project.write(".gitignore", "*.log\n!wanted.log\n");
  const paths = ["kept.log", ":new.log", "wanted.log", "a.txt"];
  assert.deepEqual([...await ignoredAmong(project.root, paths)], [":new.log"]);
  assert.deepEqual([...await ignoredAmong(project.root, paths, { evenIfTracked: true })], ["kept.log", ":new.log"]);
});

Deno.test("commits are found by path and by time, and a branch has a tip once it has a commit", async () => {
  using project = Project.create({ "a*": "1" });
  const commitAt = (seconds: number) => {
    project.env = { GIT_COMMITTER_DATE: `${seconds} +0000` };
    project.commit();
    return project.git("rev-parse", "HEAD");
  };
  const first = commitAt(1_700_000_000);
  project.git("checkout", "-qb", "topic");
  assert.equal(await tipOf(project.root, "topic"), null);
  assert.equal(await tipOf(project.root, "other"), undefined);
  project.write("ab", "2");
  const second = commitAt(1_700_000_010);
  assert.equal(await tipOf(project.root, "topic"), second);

  const repository = findRepository(project.root)!;
  const found = await findCommits(project.root, { revisions: ["HEAD"], paths: ["a*"] });
  assert.deepEqual(found.map(({ id, parents }) => [id, parents]), [[first, []]]);
  assert.equal(await lastCommitBefore(repository, 1_700_000_010_999), first);
  assert.equal(await lastCommitBefore(repository, 1_700_000_011_000), second);

  project.write("ab", "3");
  project.git("stash", "-q");
  const stash = project.git("rev-parse", "refs/stash");
  assert.deepEqual(await localTips(repository), ["refs/heads/main", "refs/heads/topic", stash]);
});

Deno.test("the sides of a conflict are read from a subfolder, with an empty base where both added the file", async () => {
  using project = Project.create({ "sub/calm": "" });
  project.commit();
  for (const branch of ["theirs", "ours"]) {
    project.git("checkout", "-qb", branch, "main");
    project.write("sub/file", branch);
    project.commit(branch);
  }
  assert.equal((await project.exec("git", ["merge", "theirs"])).code, 1);
  assert.deepEqual(await conflictedVersions(project.path("sub"), "file"), ["", "ours", "theirs"]);
  assert.equal(await conflictedVersions(project.path("sub"), "calm"), undefined);
});
