import assert from "node:assert/strict";
import { Project } from "../support/project.ts";
import { connectMcp } from "../support/servers.ts";
import { boardWith } from "./boards.ts";

const PLAN = `# Login

1. Store users #db @codex <!-- id:users -->
   Hash with argon2.
   - AC: emails are unique
   - [x] Pick a library
2. Add the route, see #12 #api <!-- priority:1 -->
   - Acceptance criteria:
     - [ ] returns 401 on a bad
       password
     - check:test
   - Rate limit

## Later

- [ ] Upgrade @types/node <!-- after:users,old -->

  **Acceptance:**
  - builds
`;

Deno.test("an outline becomes tasks with nesting, order, labels and criteria, however it was saved", async () => {
  const savings = [PLAN, `\ufeff${PLAN.replaceAll("\n", "  \r\n")}`, PLAN.replace(/^ {2,3}/gm, "\t").trimEnd()];
  for (const outline of savings) {
    using board = boardWith("## Tasks\n- [ ] old <!-- id:old -->\n");
    const { task_ids, left_out } = await board.call("task add", { outline, labels: ["v2"] });
    const names = ["users", "library", "route", "limit", "upgrade"];
    const named = task_ids.reduce((text, id, at) => text.replaceAll(id, names[at]), board.state());
    assert.equal(
      named.replace(/ +$/gm, ""),
      `## Tasks
- [ ] old <!-- id:old -->
- [ ] Store users <!-- id:users --> <!-- labels:v2,db assignee:codex -->
  > Hash with argon2.
  - [ ] AC: emails are unique
  - [x] Pick a library <!-- id:library -->
- [ ] Add the route, see #12 <!-- id:route --> <!-- after:users priority:1 --> <!-- labels:v2,api -->
  - [ ] AC: returns 401 on a bad password
  - [ ] AC: check:test
  - [ ] Rate limit <!-- id:limit -->
- [ ] Upgrade @types/node <!-- id:upgrade --> <!-- after:users,old --> <!-- labels:v2 -->
  - [ ] AC: builds
`,
    );
    assert.deepEqual(left_out, [1, 14]);
  }
});

Deno.test("a faulty outline adds nothing, and its line is named", async () => {
  using board = boardWith("## Tasks\n");
  const faults = {
    "- a\n- b <!-- after:c -->": /Line 2 .* "c"/,
    "- a <!-- id:x -->\n- b <!-- id:x -->": /Line 2 /,
    "1. a <!-- after:b -->\n2. b <!-- id:b -->": /cycle/,
    [`- a\n- ${"b".repeat(501)}`]: /outline:2 is longer/,
    "- a\n- AC: b": /outline:2 is a criterion of no task/,
    "Only prose": /no list item/,
  };
  for (const [outline, message] of Object.entries(faults)) {
    await assert.rejects(board.call("task add", { outline }), message);
    assert.equal(board.state(), "## Tasks\n");
  }
});

Deno.test("an outline comes from a file anywhere, from standard input, or over MCP", async () => {
  using project = Project.create();
  using elsewhere = Project.create({ "plan.md": "- a\n  - b\n" }, { git: false });
  assert.equal((await project.json(["task", "add", "--from", elsewhere.path("plan.md")])).task_ids.length, 2);
  assert.equal((await project.json(["task", "add", "--from", "-"], { stdin: "- c" })).text, "c");
  assert.match((await project.cli(["task", "add", "--from", "nowhere.md"])).stderr, /no file "nowhere.md"/);
  await using mcp = await connectMcp(project);
  const [task_id] = (await mcp.json("cockpit_add_task", { outline: "- d #x\n  - AC: works" })).task_ids;
  assert.deepEqual((await mcp.json("cockpit_take_task", { labels: ["x"] })).criteria, [{ text: "works", done: false }]);
  const guarded = await mcp.call("cockpit_update_task", { task_id, notes: "Mine", seen: '{"notes":"Old"}' });
  assert.match(guarded.text, /notes changed since/);
  for (const change of [{ tick: ["1"] }, { drop_reason: "No" }, { release: true }, { add_note: "Stale" }]) {
    const stale = await mcp.call("cockpit_update_task", { task_id, ...change, seen: '{"criteria":["older"]}' });
    assert.match(stale.text, /criteria changed since/);
  }
  await mcp.json("cockpit_update_task", { task_id, add_note: "Half way", seen: '{"criteria":["works"]}' });
  assert.match((await mcp.call("cockpit_toggle_task", { task_id })).text, /tick: \["1"\]/);
  await mcp.json("cockpit_toggle_task", { task_id, tick: ["1"] });
  assert.equal((await mcp.json("cockpit_update_board", { archive: true })).archived, 1);
  assert.match(await mcp.text("cockpit_show", { id: task_id }), /archived[^]*1\. \[x\] works[^]*Half way/);
});
