import assert from "node:assert/strict";
import { callerIn } from "../support/in_process.ts";
import { EDITED_AUTH, openTeam } from "./team.ts";

Deno.test("a collision is a file that two places have changed, whether or not one of them is the caller's", async () => {
  using team = await openTeam();
  const { main, a, b, bob } = team;
  const collisions = async (call) =>
    (await call("overlap", { collisions: true })).collisions.map(({ path, sides }) =>
      `${path}: ${sides.map(({ agent, branch }) => `${agent}@${branch}`).sort().join(" ")}`
    );
  const lead = callerIn(main, "lead");
  await bob("task take");
  a.write("auth.js", EDITED_AUTH);
  b.write("notes.txt", "Bob's\n");
  assert.deepEqual(await collisions(lead), []);

  b.write("auth.js", "export {};\n");
  b.commit();
  assert.deepEqual(await collisions(lead), ["auth.js: ada@a bob@b"]);
  assert.deepEqual(await collisions(bob), ["auth.js: ada@a null@b"]);
  main.write("notes.txt", "The lead's\n");
  assert.deepEqual(await collisions(lead), ["auth.js: ada@a bob@b", "notes.txt: bob@b null@main"]);
});
