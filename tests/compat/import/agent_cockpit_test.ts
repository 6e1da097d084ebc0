import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { callerIn } from "../../support/in_process.ts";
import { testNeeding } from "../../support/needs.ts";
import { Project } from "../../support/project.ts";

const LOG = ".cockpit/events.jsonl";
const FILES = {
  ".gitignore": "__pycache__/\n",
  "sort.py":
    "import json\nfrom 计数 import swaps\njson.dump({'a.swaps': swaps(), 'b': {'n': 2}}, open('out.json', 'w'))\n",
  "计数.py": "def swaps():\n    return len(open('data.txt').read())\n",
  "data.txt": "abc",
  "out.json": '{"a.swaps": 3, "b": {"n": 2}}',
};

const sha1 = (text) => createHash("sha1").update(text).digest("hex").slice(0, 12);
const hashed = (...paths) => Object.fromEntries(paths.map((path) => [path, sha1(FILES[path])]));

function run(changes = {}) {
  const recorded = { id: "R1", cmd: "python3 sort.py", commit: null, hashes: hashed("sort.py", "计数.py"), reach: {} };
  return { type: "run_recorded", run: { ...recorded, outputs: hashed("out.json"), exit: 0, ms: 40, ...changes } };
}

function claim(changes = {}) {
  const evidence = [{ run: "R1", path: "out.json", key: "a.swaps", value: 3 }, {
    run: "R1",
    path: "out.json",
    key: "b.n",
    value: 2,
  }];
  return {
    type: "claim_recorded",
    claim: { id: "C1", text: "It takes 3 swaps", hypothesis: "H1", evidence, ...changes },
  };
}

const card = (state, title = "Count the swaps") => ({
  type: "task_upserted",
  task: { id: "T1", title, state, summary: "## Not a heading\n- [ ] not a task", why: "Never counted", next: "Run it" },
});

function lines(events) {
  const stamp = (at) => new Date(Date.UTC(2026, 2, 1, 9, at)).toISOString();
  return events.map((event, at) => JSON.stringify({ id: at + 1, ts: stamp(at), agent: "codex", ...event }) + "\n");
}

function repository(events) {
  const project = Project.create(FILES);
  project.commit();
  project.write(
    LOG,
    lines(typeof events === "function" ? events(project.git("rev-parse", "--short", "HEAD")) : events).join(""),
  );
  const call = (name, input) => callerIn(project)(name, input);
  const statuses = async () => (await call("claims")).claims.map(({ status }) => status);
  return Object.assign(project, { call, statuses, import: () => call("import", { path: LOG }) });
}

const WHOLE_DAY = [
  {
    type: "stages_planned",
    stages: [{ id: "P1", title: "Count", out: "A number", needs: ["cockpit_decide"] }, {
      id: "P2",
      title: "Choose",
      out: "A sort",
      human: true,
    }],
  },
  card("doing"),
  { type: "file_changed", path: "sort.py", hash: "0123456789ab" },
  { type: "progress_reported", files: ["sort.py"], summary: "Wrote the counter", why: "To count swaps", task: "T1" },
  run(),
  claim(),
  { type: "gate_rejected", tool: "cockpit_claim", message: "No such run" },
  { type: "hypothesis_upserted", hypothesis: { id: "H1", label: "Few swaps", status: "verified", value: "高" } },
  { type: "hypothesis_upserted", hypothesis: { id: "H2", label: "No evidence", status: "optimized" } },
  {
    type: "premise_recorded",
    premise: { id: "PR1", text: "The data is typical", used: "H1", risk: "低", groundHashes: hashed("data.txt") },
  },
  {
    type: "decision_requested",
    decision: {
      id: "J1",
      question: "Keep it?",
      options: ["Yes", "No"],
      rec: 0,
      reason: "It works",
      grounds: ["C1"],
      blocking: true,
      task: "T1",
    },
  },
  { type: "decision_answered", agent: "human", decisionId: "J1", answer: 1, comment: "Too slow" },
  { type: "decision_answered", agent: "human", decisionId: "AUTO:sort.py", answer: 0, comment: "" },
  { type: "stage_updated", id_: "P1", status: "done" },
  { type: "node_created", node: { id: "N1", kind: "note", title: "Stability", body: "Equal keys keep their order" } },
  card("done"),
];

Deno.test("every kind of record arrives under its author and time, once, and the source is untouched", async () => {
  using project = repository(WHOLE_DAY);
  const source = project.read(LOG);
  const { added, left_out } = await project.json(["import", "."]);
  assert.deepEqual([added.runs, added.claims, added.tasks, left_out], [1, 1, 1, {
    "file_changed events": 1,
    "decision_answered events on a missing record": 1,
  }]);
  const { call } = project;
  const [{ status, actor, time, alias }] = (await call("claims")).claims;
  assert.deepEqual([status, actor, time, alias], ["valid", "codex", "2026-03-01T09:05:00.000Z", "C1"]);
  assert.deepEqual((await call("task list")).tasks.map(({ text, completed }) => [text, completed]), [[
    "Count the swaps",
    true,
  ]]);
  assert.deepEqual((await call("hypothesis list")).hypotheses.map(({ status }) => status), ["verified", "open"]);
  assert.deepEqual((await call("premise list")).premises.map(({ risk }) => risk), ["low"]);
  assert.deepEqual((await call("decisions", { all: true })).decisions.map(({ answer }) => answer.choice), ["No"]);
  assert.deepEqual((await call("plan show")).stages.map(({ status }) => status), ["done", "todo"]);
  assert.equal((await call("search", { query: "equal keys" })).hits[0].topic, "agent-cockpit-notes");

  assert.equal(project.read(LOG), source);
  project.commit();
  assert.deepEqual((await project.import()).added, {});
  assert.equal(project.git("status", "--porcelain"), "");
});

Deno.test("a log that has grown adds only its new events", async () => {
  using project = repository([card("doing"), run(), claim()]);
  await project.import();
  project.write(
    LOG,
    lines([card("doing"), run(), claim(), card("done", "Counted"), claim({ text: "Just 3 swaps" })]).join(""),
  );
  await project.import();
  assert.deepEqual(await project.statuses(), ["retracted", "valid"]);
  assert.deepEqual((await project.call("task list")).tasks.map(({ text, completed }) => [text, completed]), [[
    "Counted",
    true,
  ]]);
  assert.equal((await project.call("runs")).runs.length, 1);
});

Deno.test("an imported claim rests on whole files, on data and on its values, and outlives the old folder", async () => {
  using project = repository([run(), claim()]);
  await project.import();
  Deno.removeSync(project.path(".cockpit"), { recursive: true });
  for (
    const [path, text, expected] of [
      ["计数.py", `${FILES["计数.py"]}# A comment.\n`, "stale"],
      ["data.txt", "abcd", "stale"],
      ["out.json", FILES["out.json"].replace("3", "4"), "stale"],
      ["out.json", FILES["out.json"].replace("}}", '}, "c": 1}'), "valid"],
    ]
  ) {
    project.write(path, text);
    assert.deepEqual(await project.statuses(), [expected], text);
    project.write(path, FILES[path]);
    assert.deepEqual(await project.statuses(), ["valid"]);
  }
});

Deno.test("an imported run also rests on the code that Agent Cockpit missed, and on no other", async () => {
  using project = repository([run({ cmd: "python3 sort.py && sh plot.sh", hashes: hashed("sort.py") }), claim()]);
  for (const path of ["plot.sh", "other.py"]) project.write(path, "");
  await project.import();
  for (const [path, expected] of [["other.py", "valid"], ["计数.py", "stale"], ["plot.sh", "stale"]]) {
    project.write(path, "x = 1");
    assert.deepEqual(await project.statuses(), [expected], path);
    project.write(path, FILES[path] ?? "");
  }
});

Deno.test("code or data that changed before the import is stale until it is put back", async () => {
  for (const path of ["计数.py", "data.txt"]) {
    using project = repository((commit) => [run({ commit }), claim()]);
    project.write(path, "changed");
    project.commit();
    await project.import();
    assert.deepEqual(await project.statuses(), ["stale"], path);
    project.write(path, FILES[path]);
    assert.deepEqual(await project.statuses(), ["valid"], path);
  }
});

Deno.test("evidence that Agent Cockpit should not have accepted is not valid here", async () => {
  const outputKeys = { "out.json": { "a.swaps": sha1("3") } };
  const staleRun = run({ id: "R0", cmd: "python3 old.py", hashes: { "old.py": "0123456789ab" }, outputKeys });
  for (
    const [expected, ...events] of [
      ["retracted", run({ exit: 1 })],
      ["stale", run({ cmd: "make results", hashes: {} })],
      ["stale", run({ hashes: { "sort.py": null } })],
      ["stale", run({ hashes: { ...hashed("sort.py"), "../outside.py": "0123456789ab" } })],
      ["stale", staleRun, run({ outputKeys })],
      ["stale", { ...staleRun, run: { ...staleRun.run, id: "R1", outputKeys: {} } }, run()],
    ]
  ) {
    using project = repository([...events, claim()]);
    await project.import();
    assert.deepEqual(await project.statuses(), [expected], JSON.stringify(events));
  }
});

testNeeding(["python3"], "rerun renews an imported claim as a precise one", async () => {
  using project = repository([run(), claim()]);
  await project.import();
  project.write("计数.py", `# A comment.\n${FILES["计数.py"]}`);
  await project.json(["rerun", "--yes"]);
  project.write("计数.py", FILES["计数.py"]);
  assert.deepEqual(await project.statuses(), ["valid"]);
});

Deno.test("a log as merges and editors leave it gives the same records; a torn line is named", async () => {
  using project = repository([]);
  const [first, second, third] = lines([
    card("doing"),
    run({ cmd: "python3 sort.py --token hunter2hunter2" }),
    claim(),
  ]);
  const messy = ["<<<<<<< HEAD\n", third, first, "=======\n", second, first, ">>>>>>> other\n\n", '{"id":9,"ts":"20'];
  project.write(LOG, `\ufeff${messy.join("").replaceAll("\n", "\r\n")}`);
  const { code, stdout } = await project.cli(["import", LOG]);
  assert.equal(code, 1);
  assert.match(stdout, /events\.jsonl:9: it is not a JSON object/);
  assert.deepEqual(await project.statuses(), ["valid"]);
  assert.ok(!JSON.stringify(await project.call("runs")).includes("hunter2"));
  project.write(LOG, first + second + third);
  assert.deepEqual((await project.import()).added, {});
});

Deno.test("a claim whose run was on a torn line arrives once the line is mended", async () => {
  using project = repository([]);
  const [first, second] = lines([run(), claim()]);
  project.write(LOG, `${first.slice(0, 50)}\n${second}`);
  assert.deepEqual((await project.import()).left_out, { "claim_recorded events on a missing record": 1 });
  project.write(LOG, first + second);
  await project.import();
  assert.deepEqual(await project.statuses(), ["valid"]);
});

Deno.test("what is not a log is refused, and nothing is written", async () => {
  using project = Project.create({ "rows.jsonl": '{"loss": 1}\n', "docs/guide.md": "# Guide\n" });
  for (
    const [path, message] of [["rows.jsonl", /Not an Agent Cockpit log/], ["docs", /holds neither/], [
      "gone",
      /does not exist/,
    ]]
  ) {
    assert.match((await project.cli(["import", path])).stderr, message);
  }
  assert.ok(!project.exists(".context"));
});
