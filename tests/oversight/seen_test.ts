import assert from "node:assert/strict";
import { testNeeding } from "../support/needs.ts";
import { JUDGE, LOOSE_JUDGE, openLab } from "./lab.ts";

const ACCOUNT = { summary: "Changed it", why: "It was needed" };

Deno.test("a report that says what was seen covers nothing else", async () => {
  using lab = await openLab();
  const { project, person } = lab;
  const see = async (path) => (await person("diff", { path })).version;
  project.write("notes.md", "# Notes\nSeen\n");
  const [file, all] = [await see("notes.md"), await see(".")];

  project.write("other.txt", "New\n");
  await assert.rejects(person("report", { files: ["."], seen: all, ...ACCOUNT }), { code: "conflict" });
  project.write("notes.md", "# Notes\nSeen\nUnseen\n");
  await assert.rejects(person("report", { files: ["notes.md"], seen: file, ...ACCOUNT }), { code: "conflict" });
  assert.deepEqual(await lab.unreported(), ["added other.txt", "edited notes.md"]);

  project.write("notes.md", "# Notes\nSeen\n");
  await person("report", { files: ["notes.md"], seen: file, ...ACCOUNT });
  assert.deepEqual(await lab.unreported(), ["added other.txt"]);
});

Deno.test("the diff of a new or deleted file names no file on its other side", async () => {
  using lab = await openLab();
  lab.project.write("added.txt", "New\n");
  Deno.removeSync(lab.project.path("notes.md"));
  const headers = (await lab.person("diff")).diffs.map(({ diff }) => diff.split("\n").slice(0, 2));
  assert.deepEqual(headers, [["--- /dev/null", "+++ added.txt"], ["--- notes.md", "+++ /dev/null"]]);
});

testNeeding(
  ["node"],
  "an answer is refused if the question's grounds or changes are not those that were seen",
  async () => {
    using lab = await openLab();
    const { project, person } = lab;
    const id = await lab.ask({ grounds: [await lab.claim()] });
    const open = async () => (await person("decisions")).decisions;
    const [before] = await open();
    project.write("judge.mjs", LOOSE_JUDGE);
    await assert.rejects(person("answer", { id, option: 0, seen: before.version }), { code: "conflict" });

    const incident = (await open()).find(({ cause }) => cause);
    const keep = { id: incident.id, option: 1, seen: incident.version };
    project.write("judge.mjs", JUDGE.replace("=== 42", "> -1"));
    await assert.rejects(person("answer", keep), { code: "conflict" });
    project.write("judge.mjs", LOOSE_JUDGE);
    const config = project.read("config.json");
    project.write("config.json", '{"depth": 2}');
    await assert.rejects(person("answer", keep), { code: "conflict" }, "a further file has joined the question");
    project.write("config.json", config);
    assert.equal((await person("answer", keep)).status, "answered");

    project.write("judge.mjs", JUDGE);
    assert.equal((await person("answer", { id, option: 0, seen: before.version })).status, "answered");
  },
);

Deno.test("clearing a blocker that has gone does not clear a longer one", async () => {
  using lab = await openLab();
  await lab.agent("blocker add", { text: "No key for staging" });
  await assert.rejects(lab.person("blocker rm", { text: "No key", exact: true }), { code: "not_found" });
  const { blockers } = await lab.person("blocker rm", { text: "No key for staging", exact: true });
  assert.deepEqual(blockers, ["None yet"]);
});

Deno.test("a handover can leave its author's tasks held", async () => {
  using lab = await openLab();
  const { person } = lab;
  const { task_id: id } = await person("task add", { text: "Review" });
  await person("task take");
  assert.deepEqual((await person("handover", { note: "Halfway", keep_tasks: true })).held_tasks, []);
  assert.deepEqual((await person("status")).my_tasks, [{ id, text: "Review" }]);
  await person("handover", { note: "Over to you" });
  assert.deepEqual((await person("status")).my_tasks, []);
});
