import assert from "node:assert/strict";
import { callerIn } from "../support/in_process.ts";
import { projectWithCockpit } from "../support/installed.ts";
import { Project } from "../support/project.ts";

const note = (title) => ({ topic: "plan", title, body: `About ${title}` });
const seen = async (call) =>
  (await call("read", { topic: "plan" })).entries.map(({ title, unmerged }) => [title, unmerged]);

Deno.test("a sibling's entry shows at once as unmerged, and once after the merge", async () => {
  using main = Project.create();
  main.commit();
  using feature = main.worktree("feature");
  const [codex, claude] = [callerIn(main, "Codex"), callerIn(feature, "Claude")];
  const { entry_id } = await claude("say", note("question"));
  assert.deepEqual((await codex("status")).my_turn.map(({ topic }) => topic), ["plan"]);
  assert.deepEqual(await seen(codex), [["question", "feature"]]);
  assert.deepEqual((await codex("search", { query: "question" })).hits.map(({ id }) => id), [entry_id]);
  assert.equal(main.git("status", "--porcelain"), "");

  feature.commit();
  main.git("merge", "-q", "feature");
  assert.deepEqual(await seen(codex), [["question", undefined]]);
  assert.equal((await codex("threads")).threads[0].unread, 0);
});

Deno.test("two worktrees converse in order, each writing only its own file", async () => {
  using main = Project.create();
  main.commit();
  using feature = main.worktree("feature");
  const callers = [callerIn(main, "Codex (dev)"), callerIn(feature, "Claude (dev)")];
  for (let turn = 0; turn < 6; turn++) await callers[turn % 2]("say", note(`turn ${turn}`));
  await callers[0]("set-status", { topic: "plan", status: "BLOCKED" });
  for (const call of callers) {
    const { entries, ball, status } = await call("read", { topic: "plan" });
    assert.deepEqual(entries.slice(0, 6).map(({ title }) => title), [0, 1, 2, 3, 4, 5].map((turn) => `turn ${turn}`));
    assert.deepEqual([ball, status], ["Codex (dev)", "BLOCKED"]);
  }
  assert.doesNotMatch(main.read(".context/threads/plan.md"), /turn [135]/);
  assert.doesNotMatch(feature.read(".context/threads/plan.md"), /turn [024]/);
});

Deno.test("an entry whose file arrived without its event is not shown twice", async () => {
  using main = Project.create();
  main.commit();
  using feature = main.worktree("feature");
  await callerIn(feature)("say", note("one"));
  main.write(".context/threads/plan.md", feature.read(".context/threads/plan.md"));
  assert.deepEqual(await seen(callerIn(main)), [["one", undefined]]);
});

for (const driver of [true, false]) {
  Deno.test(`a conversation across worktrees reads the same after ${driver ? "the driver" : "resolve"} has merged it`, async () => {
    using main = projectWithCockpit();
    await main.json(driver ? ["init"] : ["task", "add", "Start the board"]);
    main.git("add", "-A");
    main.git("commit", "-q", "--no-verify", "-m", "Start");
    using feature = main.worktree("feature");
    const callers = [callerIn(main, "Codex (dev)"), callerIn(feature, "Claude (dev)")];
    for (let turn = 0; turn < 5; turn++) {
      await callers[turn % 2]("say", {
        ...note("Same title"),
        body: `Same\n\nlines\n\nin\n\nturn ${turn}\n\nand after`,
      });
    }
    const reading = async () => {
      const { ball, entries } = await callers[0]("read", { topic: "plan" });
      return [ball, entries.map(({ entry_id, agent, body }) => [entry_id, agent, body])];
    };
    const before = await reading();
    for (const project of [main, feature]) project.commit();
    assert.equal((await main.exec("git", ["merge", "-q", "--no-edit", "feature"])).code, driver ? 0 : 1);
    if (!driver) await main.json(["resolve"]);
    assert.deepEqual(await reading(), before);
    assert.equal(main.read(".context/threads/plan.md").match(/^Entry:/gm).length, 5);
  });
}

Deno.test("recover brings back entries that git erased, in their places among later ones", async () => {
  using project = Project.create();
  const call = callerIn(project);
  await call("say", note("committed"));
  project.commit();
  await call("say", note("erased"));
  await call("say", { ...note("alone"), topic: "other" });
  project.git("checkout", "-q", ".");
  project.git("clean", "-qfd");
  await call("handoff", { topic: "plan", target_agent: "Gemini" });
  await project.json(["recover"]);
  const { ball, entries } = await call("read", { topic: "plan" });
  assert.deepEqual([ball, ...entries.map(({ title }) => title)], [
    "Gemini",
    "committed",
    "erased",
    "Handoff to Gemini",
  ]);
  assert.equal((await call("read", { topic: "other" })).entries[0].body, "About alone");
});
