import assert from "node:assert/strict";
import { testNeeding } from "../support/needs.ts";
import { Project } from "../support/project.ts";
import { checkOf, edit, shop, SYSTEM, verify } from "./shop.ts";

const posix = { name: "a POSIX shell", present: Deno.build.os !== "windows" };

testNeeding([posix], "a check whose program is missing says what to do, with strace and without", async () => {
  for (const options of [[], ["--no-trace"]]) {
    using project = shop("- test: `no-such-runner test`");
    const { checks: [{ state, reason }] } = await verify(project, ...options);
    assert.equal(state, "failing");
    assert.match(reason, /could not be started\. Install it, or correct the command in \.context\/system\.md/);
  }
});

testNeeding(["node", posix], "another clone says why a pass with a masked value does not count there", async () => {
  using project = shop("- test: `SHOP_MODE=quick node --test`");
  const { checks: [{ state, run }] } = await verify(project);
  assert.equal(state, "passing");
  project.commit();
  using clone = Project.create({}, { git: false });
  clone.git("clone", "-q", project.root, ".");
  const there = await checkOf(clone);
  assert.equal(there.state, "never");
  assert.match(there.reason, new RegExp(`^${run} does not count, .* known only to another clone`));

  edit(clone, SYSTEM, "node --test", "node --test test/add.test.js");
  assert.equal((await checkOf(clone)).reason, undefined, "a run of another command explains nothing");
});

testNeeding(["node"], "check does not say Passed while a check has yet to run on this code", async () => {
  using project = await shop();
  const before = await project.cli(["check"]);
  assert.equal(before.code, 0);
  assert.match(before.stdout, /^Nothing failed, but not all checks have run: 0 passing/m);
  await verify(project);
  assert.match((await project.cli(["check"])).stdout, /^Passed: /m);
});
