import assert from "node:assert/strict";
import { REFUSALS_LOGGED_MAX } from "../../lib/base/limits.ts";
import { callerIn } from "../support/in_process.ts";
import { Project } from "../support/project.ts";

Deno.test("a refused write is logged without its arguments; a refused read is not logged", async () => {
  using project = Project.create();
  const call = callerIn(project);
  await assert.rejects(call("task done", { task_id: "hunter2-secret" }), { code: "not_found" });
  await assert.rejects(call("task add", { text: "a", hunter2: 1 }), { code: "usage", message: /unknown argument/ });
  await assert.rejects(call("show", { id: "nothing" }), { code: "not_found" });
  const events = call.session().workspace.ledger.events(["*"]);
  assert.deepEqual(events.map(({ type, data }) => [type, data.operation, data.code]), [[
    "refused",
    "task done",
    "not_found",
  ], ["refused", "task add", "usage"]]);
  assert(!JSON.stringify(events).includes("hunter2"));
  assert(!project.exists(".context/state.md"));
});

Deno.test("a flood of refusals does not bloat the ledger", async () => {
  using project = Project.create();
  for (let count = 0; count < 150; count++) {
    await callerIn(project, count < 50 ? "one" : `${count}`)("task add", {}).catch(() => {});
  }
  const { events } = await callerIn(project)("log", { limit: 1_000 });
  assert.equal(events.filter(({ actor }) => actor === "one").length, REFUSALS_LOGGED_MAX);
  assert.equal(events.length, 3 * REFUSALS_LOGGED_MAX);
});

Deno.test("reading changes nothing that git sees, and leaves nothing in an empty workspace", async () => {
  using project = Project.create();
  const call = callerIn(project);
  const readAll = async () => {
    for (
      const name of ["status", "task list", "board", "adr list", "log", "handover", "milestone", "blocker", "whoami"]
    ) await call(name);
  };
  await readAll();
  assert(!project.exists(".context"));
  assert.match((await call("status")).brief, /no board yet/);
  await call("task add", { text: "a" });
  project.commit();
  await readAll();
  assert.equal(project.git("status", "--porcelain"), "");
  assert.deepEqual(
    project.git("ls-files").split("\n").filter((path) => !path.includes("/ledger/")).map((path) => path.slice(9)),
    [".gitignore", "decisions.md", "state.md", "system.md"],
  );
});

Deno.test("the log filters by actor, kind and time, and pages", async () => {
  using project = Project.create();
  const [one, two] = [callerIn(project, "one"), callerIn(project, "two")];
  for (const text of ["a", "b", "c"]) await one("task add", { text });
  await two("milestone", { title: "m" });
  const count = async (input) => (await one("log", input)).events.length;
  assert.deepEqual(
    await Promise.all([{ actor: "TWO" }, { kind: "task" }, { since: "1h" }, { until: "2000-01-01" }].map(count)),
    [1, 3, 4, 0],
  );
  const first = await one("log", { limit: 3 });
  const rest = await one("log", { cursor: first.cursor });
  assert.deepEqual([...first.events, ...rest.events].map(({ clock }) => clock), [4, 3, 2, 1]);
  assert.equal((await one("show", { id: first.events[0].id.slice(0, 9) })).record.type, "milestone.set");
  await assert.rejects(one("log", { since: "soon" }), { code: "usage" });
});
