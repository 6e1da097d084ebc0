import assert from "node:assert/strict";
import { acquireLock, isLocked, whenUnlocked, withLock } from "../../lib/store/lock.ts";
import { Project } from "../support/project.ts";

Deno.test("a lock is waited for, within a bound, and ends with its holder's process", async () => {
  using project = Project.create({}, { git: false });
  const path = project.path("lock");
  const script =
    `Deno.openSync("lock", { create: true, write: true }).lockSync(true); console.log("held"); setInterval(() => {}, 1e3);`;
  await using holder = project.spawn(Deno.execPath(), ["eval", script]);
  await holder.stdout.getReader().read();
  assert(isLocked(path));
  await assert.rejects(acquireLock(path, 50), { code: "unavailable", message: /Timeout waiting for lock/ });
  const waiting = withLock(path, () => "mine");
  holder.kill("SIGKILL");
  assert.equal(await waiting, "mine");
  await whenUnlocked(path);
});

Deno.test("calls within one process take turns, in order, even after a failure", async () => {
  using project = Project.create({}, { git: false });
  const steps = [];
  await Promise.allSettled([1, 2, 3].map((turn) =>
    withLock(project.path("lock"), async () => {
      steps.push(turn);
      await new Promise((resolve) => setTimeout(resolve, 5));
      steps.push(turn);
      if (turn === 1) throw new Error("failed");
    })
  ));
  assert.deepEqual(steps, [1, 1, 2, 2, 3, 3]);
});
