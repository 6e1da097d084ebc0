// What sends an agent back when no report is asked for: checks that do not pass on its edits.

import assert from "node:assert/strict";
import { edit, shop, verify } from "../checks/shop.ts";
import { JUDGE, LOOSE_JUDGE, openLab } from "../oversight/lab.ts";
import { testNeeding } from "../support/needs.ts";

function hooksOf(project) {
  const send = async (input) => {
    const stdin = JSON.stringify({ session_id: "s1", ...input });
    return JSON.parse((await project.cli(["check", "--hook", "claude"], { stdin })).stdout).reason;
  };
  return { prompt: () => send({ hook_event_name: "UserPromptSubmit" }), stop: (input = {}) => send(input) };
}

testNeeding(["node"], "an agent that edited files is sent back once a turn while a check does not pass", async () => {
  using project = shop();
  const { prompt, stop } = hooksOf(project);
  await prompt();
  assert.equal(await stop(), undefined, "it edited nothing");

  await prompt();
  edit(project, "lib.js", "a + b", "a - b");
  assert.match(await stop(), /test never run[^]*cockpit_verify/);
  await prompt();
  assert.equal(await stop(), undefined, "a client may send the refusal as a prompt, and not say that it did");

  await prompt();
  edit(project, "lib.js", "a - b", "a * b");
  await verify(project);
  assert.match(await stop(), /test failing/);
  assert.equal(await stop({ stop_hook_active: true }), undefined);

  await prompt();
  edit(project, "lib.js", "a * b", "b + a");
  await verify(project);
  assert.equal(await stop(), undefined);
});

testNeeding(["node"], "neither a commit nor a report hides an edit, and others' changes are none", async () => {
  using project = shop();
  const { prompt, stop } = hooksOf(project);
  await verify(project);
  const assertSentBack = async () => {
    assert.match(await stop(), /test outdated/);
    await stop({ stop_hook_active: true });
  };
  await prompt();
  edit(project, "lib.js", "a + b", "b + a");
  project.commit();
  await project.json(["status"]);
  await assertSentBack();

  await prompt();
  edit(project, "lib.js", "b + a", "0 + b + a");
  await project.json(["report", "lib.js", "--summary", "Add zero", "--why", "To be sure"]);
  await assertSentBack();

  edit(project, "lib.js", "0 + b", "1 + b");
  using sibling = project.worktree("theirs");
  sibling.write("theirs.js", "");
  sibling.commit();
  await prompt();
  project.git("merge", "-q", "theirs");
  project.commit();
  await project.json(["run", "--", "node", "-e", "fs.writeFileSync('output.json', '{}')"]);
  assert.equal(await stop(), undefined, "it only merged, committed a person's edit, and ran a command");
});

testNeeding(["node"], "by default a stop is refused for a change that breaks a claim, and for no other", async () => {
  using lab = await openLab();
  const { prompt, stop } = hooksOf(lab.project);
  await lab.claim();
  await prompt();
  lab.project.write("notes.md", "harmless\n");
  lab.project.write("judge.mjs", JUDGE.replace("never", "not"));
  assert.equal(await stop(), undefined);
  await prompt();
  lab.project.write("judge.mjs", LOOSE_JUDGE);
  lab.project.commit();
  const reason = await stop();
  assert.match(reason, /judge.mjs edited: score; broke 1 claim/);
  assert.doesNotMatch(reason, /notes.md/);
});

testNeeding(["node"], "a failing check always fails `check`, and one that has not run only --strict", async () => {
  using project = shop();
  const exits = async () => [(await project.cli(["check"])).code, (await project.cli(["check", "--strict"])).code];
  assert.deepEqual(await exits(), [0, 1]);
  await verify(project);
  assert.deepEqual(await exits(), [0, 0]);
  edit(project, "lib.js", "a + b", "a - b");
  assert.deepEqual(await exits(), [0, 1]);
  await verify(project);
  assert.deepEqual(await exits(), [1, 1]);
  assert.match((await project.cli(["check"])).stdout, /Failing checks:\n {2}test failing/);
});
