import assert from "node:assert/strict";
import { Project } from "../support/project.ts";
import { say, ThreadsRemote } from "./remote.ts";

/** Hands over until the waiter wakes, since nothing shows when it has begun to watch. */
async function wakes(waiter: Project, handOver: () => Promise<unknown>) {
  let result;
  const waiting = waiter.json(["wait", "--timeout", "60", "--as", "Codex"]).then((woken) => result = woken);
  while (!result) {
    await Promise.race([waiting, new Promise((resolve) => setTimeout(resolve, 400))]);
    if (!result) await handOver();
  }
  assert.ok(!result.timed_out);
  assert.match(JSON.stringify(result), /plan/);
}

const handOver = (project) => () => project.json(["handoff", "plan", "--to", "Codex"]);

Deno.test("wait wakes on a turn passed in a sibling worktree", async () => {
  using main = Project.create();
  main.commit();
  using feature = main.worktree("feature");
  await wakes(main, handOver(feature));
});

Deno.test("wait wakes on a turn passed by another project, in a shared folder that did not exist", async () => {
  using outside = Project.create({}, { git: false });
  using first = Project.create();
  using second = Project.create();
  first.env = second.env = { COCKPIT_THREADS_DIR: outside.path("threads") };
  await wakes(first, handOver(second));
});

Deno.test("wait fetches a turn passed in another clone", async () => {
  using remote = new ThreadsRemote();
  const [waiter, other] = [remote.client(), remote.client()];
  await say(other, "hello");
  await handOver(other)();
  await other.json(["sync"]);
  await wakes(waiter, () => Promise.resolve());
});
