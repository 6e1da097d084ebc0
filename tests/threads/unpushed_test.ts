import assert from "node:assert/strict";
import { Host, sharedProject } from "../share/host.ts";

Deno.test("on a shared board, an entry is marked until the remote has it", async () => {
  await using host = await Host.start("file");
  const { first: project } = await sharedProject(host);
  const marks = async () => (await project.json(["read", "plan"])).entries.map(({ pending }) => pending === true);
  const counted = async () => (await project.json(["threads"])).threads[0].pending;
  await project.json(["say", "plan", "--body", "First"]);
  await project.json(["sync"]);
  host.refuseBoard(true);
  await project.json(["say", "plan", "--body", "Second"]);
  assert.deepEqual([await marks(), await counted()], [[false, true], 1]);
  assert.match((await project.cli(["read", "plan"])).stdout, /not pushed/);
  host.refuseBoard(false);
  await project.json(["sync"]);
  assert.deepEqual([await marks(), await counted()], [[false, false], 0]);
});
