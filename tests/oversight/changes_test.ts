import assert from "node:assert/strict";
import { hashText } from "../../lib/base/hash.ts";
import { GIT_HASHED_BYTES_MAX } from "../../lib/base/limits.ts";
import { testNeeding } from "../support/needs.ts";
import { Project } from "../support/project.ts";
import { agentIn, JUDGE, LOOSE_JUDGE, openStrictLab, REPORT_ALL, unreportedIn } from "./lab.ts";

const ACCOUNT = { summary: "Changed it", why: "It was needed" };

Deno.test("edits, new files, deletions and renames are unreported, with the functions they touched", async () => {
  using lab = await openStrictLab({ "old.txt": "moved\n", "gone.txt": "gone\n", ".gitignore": "*.log\n" });
  const { project, agent } = lab;
  assert.deepEqual(await lab.unreported(), []);
  project.write("judge.mjs", LOOSE_JUDGE);
  project.write("new.txt", "new\n");
  project.write("ignored.log", "noise\n");
  project.write("node_modules/a/index.js", "");
  Deno.removeSync(project.path("gone.txt"));
  Deno.renameSync(project.path("old.txt"), project.path("moved.txt"));
  const expected = [
    { path: "gone.txt", kind: "deleted", units: [], broke: [] },
    { path: "judge.mjs", kind: "edited", units: ["score"], broke: [] },
    { path: "moved.txt", kind: "renamed", from: "old.txt", units: [], broke: [] },
    { path: "new.txt", kind: "added", units: [], broke: [] },
  ];
  assert.deepEqual((await agent("status")).unreported, expected);
  project.git("add", "-A");
  assert.deepEqual((await agent("status")).unreported, expected);
  project.git("commit", "-q", "--no-verify", "-m", "Quietly");
  assert.deepEqual((await agent("status")).unreported, expected);
  assert.match((await agent("diff", { path: "judge.mjs" })).diffs[0].diff, /^-.*=== 42.*\n\+.*> 0/m);
});

Deno.test("a staged rename with an edit is one change, and either name reports it", async () => {
  using lab = await openStrictLab();
  lab.project.git("mv", "judge.mjs", "grader.mjs");
  lab.project.write("grader.mjs", LOOSE_JUDGE);
  const [change, ...others] = (await lab.agent("unreported")).unreported;
  assert.deepEqual([change.from, change.path, change.units, others], ["judge.mjs", "grader.mjs", ["score"], []]);
  await lab.report("judge.mjs");
  assert.deepEqual(await lab.unreported(), []);
});

Deno.test("a report binds to content, and answers with what is left", async () => {
  using lab = await openStrictLab();
  const { project } = lab;
  project.write("notes.md", "one\n");
  project.write("judge.mjs", LOOSE_JUDGE);
  assert.deepEqual((await lab.report("notes.md")).unreported.map(({ path }) => path), ["judge.mjs"]);
  project.write("judge.mjs", JUDGE);
  project.write("notes.md", "two\n");
  assert.match((await lab.agent("diff")).diffs[0].diff, /-one\n\+two/);
  project.write("notes.md", "one\n");
  assert.deepEqual(await lab.unreported(), [], "reverting to reported content needs no second report");
});

Deno.test("a report of a file that did not change is refused whole", async () => {
  using lab = await openStrictLab();
  lab.project.write("notes.md", "one\n");
  await assert.rejects(lab.report("notes.md", "judge.mjs"), /"judge.mjs" did not change/);
  await assert.rejects(lab.report("note.md"), ({ hint }) => hint.includes('Did you mean "notes.md"'));
  await assert.rejects(lab.report("../elsewhere.md"), /outside the workspace/);
  assert.deepEqual(await lab.unreported(), ["edited notes.md"]);
  await lab.person("report", { files: ["."], ...ACCOUNT });
  await assert.rejects(lab.report("notes.md"), /did not change/);
});

Deno.test("quietly going back to content that was reported long ago is a change", async () => {
  using lab = await openStrictLab();
  for (const text of ["one\n", "two\n"]) {
    lab.project.write("notes.md", text);
    await lab.report("notes.md");
    lab.project.commit();
  }
  lab.project.write("notes.md", "one\n");
  assert.deepEqual(await lab.unreported(), ["edited notes.md"]);
});

Deno.test("what was there before cockpit came is nobody's change, until it changes", async () => {
  using project = Project.create({ "a.txt": "a\n", "b.txt": "b\n", "c.txt": "c\n" });
  const agent = agentIn(project);
  assert.deepEqual(await unreportedIn(agent), []);
  assert(!project.exists(".context"), "a read leaves nothing behind");
  await agent("task add", { text: "Begin" });
  project.write(".context/config.json", REPORT_ALL[".context/config.json"]);
  project.write("a.txt", "changed\n");
  Deno.removeSync(project.path("b.txt"));
  assert.deepEqual(await unreportedIn(agent), ["deleted b.txt", "edited a.txt"]);
  project.commit();
  assert.deepEqual(await unreportedIn(agent), ["deleted b.txt", "edited a.txt"]);
  assert.match((await agent("diff", { path: "a.txt" })).diffs[0].diff, /-a\n\+changed/);
});

Deno.test("an edit made before cockpit's first call can still be reported", async () => {
  using project = Project.create({ "a.txt": "a\n" });
  project.commit();
  project.write("a.txt", "changed\n");
  assert.deepEqual((await agentIn(project)("report", { files: ["a.txt"], ...ACCOUNT })).files, ["a.txt"]);
});

Deno.test("awkward names, links and line-end settings are tracked like any file", async () => {
  using lab = await openStrictLab({ ".gitattributes": "*.txt text eol=crlf\n", "lines.txt": "a\r\nb\r\n" });
  const odd = Deno.build.os === "windows" ? [] : ['"quoted', "two\nlines", "back\\slash", "*"];
  const names = ["数据 1.md", "__proto__", "constructor", "-rf", ...odd];
  for (const name of names) Deno.writeTextFileSync(`${lab.project.root}/${name}`, name);
  if (odd.length > 0) Deno.symlinkSync("/nowhere", lab.project.path("link"));
  lab.project.write("lines.txt", "a\r\nc\r\n");
  assert.equal((await lab.unreported()).length, names.length + 1 + Number(odd.length > 0));
  await lab.report("数据 1.md", "__proto__");
  await lab.report(".");
  lab.project.commit();
  lab.project.write("lines.txt", "a\nc\n");
  assert.deepEqual(await lab.unreported(), []);
});

Deno.test("a file too large for git to be asked about stays reported once it is committed", async () => {
  using lab = await openStrictLab();
  const weights = new Uint8Array(GIT_HASHED_BYTES_MAX + 1);
  lab.project.write("weights.bin", weights);
  await lab.report("weights.bin");
  lab.project.commit();
  assert.deepEqual(await lab.unreported(), []);
  lab.project.write("weights.bin", weights.fill(1, 0, 1));
  const [{ kind, diff }] = (await lab.agent("diff")).diffs;
  assert.deepEqual([kind, diff], ["edited", null]);
});

Deno.test("a workspace below the repository's root sees only its own files", async () => {
  using project = Project.create({ "study/a.txt": "a\n", "other/b.txt": "b\n" });
  project.commit();
  const agent = agentIn({ root: project.path("study") });
  await agent("task add", { text: "Begin" });
  project.write("study/a.txt", "changed\n");
  project.write("other/b.txt", "changed\n");
  assert.deepEqual(await unreportedIn(agent), ["edited a.txt"]);
  project.commit();
  assert.deepEqual((await agent("report", { files: ["a.txt"], ...ACCOUNT })).unreported, []);
});

Deno.test("a repository that git cannot read fails check, but still gets its overview", async () => {
  using lab = await openStrictLab();
  lab.project.write(".git/index", "garbage");
  await assert.rejects(lab.agent("check"), /git \S+ failed/);
  assert.match((await lab.agent("status")).brief, /Cannot look for unreported changes:[^]*None yet/);
});

testNeeding(
  [{ name: "symlinks", present: Deno.build.os !== "windows" }],
  "a folder replaced by a link is not followed",
  async () => {
    using lab = await openStrictLab({ "data/a.txt": "inside\n" });
    using outside = Project.create({ "a.txt": "outside\n" }, { git: false });
    Deno.removeSync(lab.project.path("data"), { recursive: true });
    Deno.symlinkSync(outside.root, lab.project.path("data"));
    assert.deepEqual(await lab.unreported(), ["added data", "deleted data/a.txt"]);
  },
);

Deno.test("outside a repository nothing is unreported, and a report says why it cannot be made", async () => {
  using project = Project.create({ "a.txt": "a\n" }, { git: false });
  const agent = agentIn(project);
  await agent("task add", { text: "Begin" });
  project.write("a.txt", "changed\n");
  assert.equal((await agent("check")).ok, true);
  await assert.rejects(agent("report", { files: ["a.txt"], ...ACCOUNT }), /only in a git repository/);
});

testNeeding(["node"], "a change names the claims that it broke, and only those", async () => {
  using lab = await openStrictLab();
  const claim = await lab.claim();
  const broke = async () => (await lab.agent("unreported")).unreported.map(({ broke }) => broke);
  lab.project.write("judge.mjs", JUDGE.replace("never", "not"));
  assert.deepEqual(await broke(), [[]]);
  lab.project.write("judge.mjs", LOOSE_JUDGE);
  assert.deepEqual(await broke(), [[claim]]);
  assert.deepEqual((await lab.report("judge.mjs")).broke, [claim]);
  lab.project.write("judge.mjs", `// A remark\n${LOOSE_JUDGE}`);
  assert.deepEqual(await broke(), [[]], "the reported edit broke it, not the remark");
});

testNeeding(
  ["node"],
  "a run's outputs need no report, but a hand edit of one does, and so does source it edits",
  async () => {
    using lab = await openStrictLab({
      "patch.mjs": `import fs from "node:fs";
fs.writeFileSync("judge.mjs", fs.readFileSync("judge.mjs", "utf8").replace("42", "41"));`,
    });
    await lab.evaluate();
    lab.project.commit();
    await lab.evaluate("--gain", "0.1");
    assert.deepEqual(await lab.unreported(), []);
    lab.project.write("results.json", '{"accuracy": 0.99}');
    await lab.agent("run", { command: ["node", "patch.mjs"] });
    assert.deepEqual(await lab.unreported(), ["edited judge.mjs", "edited results.json"]);
  },
);

Deno.test("a report of an untracked secret file publishes no hash to test guesses against", async () => {
  using project = Project.create({ "a.txt": "a" });
  const call = agentIn(project);
  await call("task add", { text: "Start" });
  await call("unreported");
  const unreported = async () => (await call("unreported")).unreported.map(({ path }) => path);
  project.write(".env", "PIN=4711\n");
  await call("report", { files: [".env"], summary: "Settings", why: "Needed" });
  const published = JSON.stringify(call.session().workspace.ledger.events(["report.filed"]));
  for (const hash of [project.git("hash-object", ".env"), hashText("PIN=4711\n")]) assert(!published.includes(hash));
  assert.deepEqual(await unreported(), []);
  project.write(".env", "PIN=4712\n");
  assert.deepEqual(await unreported(), [".env"]);
});
