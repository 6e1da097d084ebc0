// One question for each incident, which blames only its causes.

import assert from "node:assert/strict";
import { DIFF_BYTES_MAX } from "../../lib/base/limits.ts";
import { testNeeding } from "../support/needs.ts";
import { Project } from "../support/project.ts";
import { agentIn, JUDGE, LOOSE_JUDGE, openLab } from "./lab.ts";

const PARTS = Array.from({ length: 30 }, (_, index) => `parts/${String(index).padStart(2, "0")}.txt`);
const SUM = `import fs from "node:fs";
const names = fs.readdirSync("parts").filter((name) => name.endsWith(".txt"));
console.log("total", names.reduce((sum, name) => sum + parseInt(fs.readFileSync("parts/" + name, "utf8")), 0));`;

const questions = async (lab) => (await lab.agent("decisions")).decisions;
const blamed = async (agent) =>
  (await agent("unreported")).unreported.filter(({ broke }) => broke.length > 0).map(({ path }) => path).sort();

async function claimOn(lab, script, options = {}) {
  const run = await lab.agent("run", { command: ["node", script], ...options });
  return (await lab.agent("claim", { text: "It adds up", run: run.id, match: "total (\\d+)" })).id;
}

async function withParts() {
  const lab = await openLab({ "sum.mjs": SUM, ...Object.fromEntries(PARTS.map((path) => [path, "1\n"])) });
  const writeAll = (paths, text) => paths.forEach((path) => lab.project.write(path, text));
  return { ...lab, writeAll, total: await claimOn(lab, "sum.mjs") };
}

testNeeding(["node"], "many files raise one question, which keeps a bounded diff and closes by itself", async () => {
  using lab = await withParts();
  lab.writeAll(PARTS, `1 ${"apple ".repeat(80)}\n`);
  const [question, ...others] = await questions(lab);
  assert.deepEqual([question.grounds.map(({ id }) => id), others], [[lab.total], []]);
  assert.match(question.question, /^Unreported changes to parts\/00.txt, .* and 27 more broke 1 claim/);
  assert.deepEqual(await blamed(lab.agent), PARTS, "a verdict names fewer files than broke it");
  assert(new TextEncoder().encode(question.diff).length <= DIFF_BYTES_MAX);

  lab.project.commit();
  lab.writeAll(PARTS.slice(0, 25), "1\n");
  assert.deepEqual((await questions(lab)).map(({ id }) => id), [question.id]);
  await lab.project.json(["rerun", "--yes"]);
  assert.deepEqual(await questions(lab), []);
  assert.match((await lab.agent("show", { id: question.id })).text, /cleared[^]*-1\n\+1 apple/);
});

testNeeding(["node"], "a break publishes no hash against which a guess at the edit could be tested", async () => {
  using lab = await withParts();
  lab.writeAll(PARTS.slice(0, 1), "4711\n");
  const blob = lab.project.git("hash-object", PARTS[0]);
  const [question] = await questions(lab);
  lab.writeAll(PARTS.slice(0, 1), "1\n");
  await lab.agent("task add", { text: "Publish what was noticed" });
  lab.project.commit();
  const published = lab.project.git("grep", "-h", "", "--", ".context");
  assert(published.includes(question.id) && !published.includes(blob));
});

testNeeding(["node"], "files that follow join the open question; a break of other claims gets its own", async () => {
  using lab = await withParts();
  const score = await lab.claim();
  lab.writeAll(PARTS.slice(0, 1), "2\n");
  const [first] = await questions(lab);
  lab.writeAll(PARTS.slice(1, 5), "2\n");
  assert.deepEqual((await questions(lab)).map(({ id }) => id), [first.id]);
  lab.project.write("judge.mjs", LOOSE_JUDGE);
  assert.deepEqual((await questions(lab)).map(({ rests_on }) => rests_on), [[lab.total], [score]]);
  await lab.agent("retract", { id: score });
  assert.deepEqual((await questions(lab)).map(({ id }) => id), [first.id]);

  lab.writeAll(PARTS.slice(0, 1), "1\n");
  const [next, ...others] = await questions(lab);
  assert.deepEqual([next.cause.path, others], [PARTS[1], []], "the file that was put back is no longer blamed");
});

testNeeding(["node"], "an answer covers the files that had changed by then, and no later one", async () => {
  using lab = await withParts();
  lab.writeAll(PARTS.slice(0, 1), "2\n");
  const [{ id }] = await questions(lab);
  lab.writeAll(PARTS.slice(1, 2), "2\n");
  await lab.person("answer", { id, option: 1 });
  assert.deepEqual(await questions(lab), []);
  lab.writeAll(PARTS.slice(2, 3), "2\n");
  const later = new Date(Date.now() + 1000);
  Deno.utimeSync(lab.project.path(PARTS[2]), later, later);
  assert.deepEqual((await questions(lab)).map(({ cause }) => cause.path), [PARTS[2]]);
});

testNeeding(["node"], "where a verdict names only a folder, a file that is no cause is not blamed", async () => {
  using lab = await openLab({
    "count.mjs": 'console.log("total 1")',
    "data/README.md": "# Data\n",
    ...Object.fromEntries(
      [...PARTS.slice(0, 9), "parts/early.txt"].map((path) => [path.replace("parts", "data"), "1\n"]),
    ),
  });
  const { project } = lab;
  project.write("data/early.txt", "edited before the run\n");
  await claimOn(lab, "count.mjs", { dep: ["data/*.txt"] });
  const edited = PARTS.slice(0, 9).map((path) => path.replace("parts", "data"));
  for (const path of [...edited, "data/README.md"]) project.write(path, "2\n");
  assert.deepEqual(await blamed(lab.agent), edited);

  project.git("checkout", "-q", "--", ...edited, "data/README.md");
  project.commit();
  using clone = Project.create({}, { git: false });
  clone.git("clone", "-q", project.root, ".");
  const elsewhere = agentIn(clone);
  await elsewhere("status");
  for (const path of [edited[8], "data/README.md", "notes.md"]) clone.write(path, "2\n");
  assert.deepEqual(await blamed(elsewhere), [edited[8]]);
});

testNeeding(["node"], "the kept diff holds no secret, and nothing of a file that git ignores", async () => {
  using lab = await openLab({
    "read.mjs": `import fs from "node:fs";
for (const name of ["keys.local.json", "params.txt", "hidden.txt"]) fs.readFileSync(name);
console.log("total 1");`,
    ".gitignore": "hidden.txt\n",
    "keys.local.json": "{}\n",
    "params.txt": "depth=1\n",
    "hidden.txt": "one\n",
  });
  await claimOn(lab, "read.mjs");
  lab.project.write("keys.local.json", '{"pin": "first-private"}\n');
  lab.project.write("hidden.txt", "second-private\n");
  lab.project.write("params.txt", "depth=2\napi_token=third-private\n");
  const [{ diff }] = await questions(lab);
  assert.match(diff, /-depth=1\n\+depth=2/);
  assert.doesNotMatch(diff, /private/);
});

testNeeding(["node"], "an edit that was taken out again is shown in this clone, and is never committed", async () => {
  using lab = await openLab();
  await lab.claim();
  lab.project.commit();
  lab.project.write("judge.mjs", `${LOOSE_JUDGE}\nconsole.error(["db.internal", "admin", "Tr0ub4dor-horse"]);\n`);
  const [{ id }] = await questions(lab);
  lab.project.git("checkout", "judge.mjs");
  await lab.project.json(["task", "add", "Go on"]);
  lab.project.commit();
  const history = lab.project.git("log", "-p");
  assert.deepEqual([history.includes(id), history.includes("Tr0ub4dor")], [true, false]);
  assert.match((await lab.agent("show", { id })).text, /\+console.error.*Tr0ub4dor/);
});

testNeeding(["node"], "a question of version 0.1.0, which names one path, stays open and then clears", async () => {
  using lab = await openLab();
  const claim = await lab.claim();
  lab.project.write("judge.mjs", LOOSE_JUDGE);
  const cause = { kind: "break", path: "judge.mjs", blob: lab.project.git("hash-object", "judge.mjs") };
  const words = { question: "Keep the change?", options: ["Undo", "Keep"], recommendation: 0, reason: "It broke" };
  const asked = { id: "decision-00000001", ...words, rests_on: [claim], ground_texts: [""], blocking: false, cause };
  await lab.agent.session().write((transaction) => transaction.record("decision.asked", asked, { actor: "cockpit" }));
  assert.deepEqual((await questions(lab)).map(({ id }) => id), [asked.id]);
  await lab.report("judge.mjs");
  assert.deepEqual((await questions(lab)).map(({ id }) => id), [asked.id]);
  lab.project.write("judge.mjs", JUDGE);
  assert.deepEqual(await questions(lab), []);
});

testNeeding(
  ["node"],
  "an overview that records nothing shows a break, and leaves its question to the next",
  async () => {
    using lab = await openLab();
    const { project, person } = lab;
    const claim = await lab.claim();
    const events = () => person.session().workspace.ledger.events(["*"]).length;
    const before = events();
    project.write("judge.mjs", LOOSE_JUDGE);
    const { stale, unreported, decisions } = await person("status", { no_record: true });
    assert.deepEqual([stale[0].id, unreported[0].broke, decisions, events()], [claim, [claim], [], before]);
    assert.equal((await person("status")).decisions.length, 1);
  },
);
