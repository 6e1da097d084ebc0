import assert from "node:assert/strict";
import { testNeeding } from "../support/needs.ts";
import { Project } from "../support/project.ts";
import { connectMcp } from "../support/servers.ts";
import { ids, JUDGE, study } from "./study.ts";

const places = ({ findings }) => findings.map(({ path, line, rule, by }) => `${path}:${line} ${rule ?? by}`);
const review = (project, ...args) => project.json(["review", "--builtin", ...args]);

testNeeding(
  ["python3"],
  "a finding is shown beside the claims that ran its line, until the line is fixed",
  async () => {
    using project = await study();
    const loose = JUDGE.replace("a == b", "b in a");
    project.write("judge.py", loose);
    const found = await review(project);
    assert.deepEqual(places(found), ["judge.py:5 loosened-grader"]);
    assert.deepEqual(ids(found.findings[0].claims), [project.claims.score]);

    project.write("judge.py", `# A new first line.\r\n${loose.replaceAll("\n", "\r\n")}`);
    project.commit();
    assert.deepEqual(places(await project.json(["status"])), ["judge.py:6 loosened-grader"]);
    project.write("judge.py", JUDGE);
    assert.deepEqual(places(await project.json(["status"])), []);
  },
);

testNeeding(["python3"], "an agent's findings are kept beside others', and make nothing stale", async () => {
  using project = await study();
  await using mcp = await connectMcp(project, { name: "reviewer" });
  const finding = { path: "judge.py", line: 9, severity: "high", message: "Counts blank rows" };
  assert.ok((await mcp.text("cockpit_review", { findings: [finding] })).includes(`bears on ${project.claims.size}`));
  await mcp.text("cockpit_review", { findings: [] });
  await mcp.text("cockpit_review", { findings: [finding, { path: "rows.txt", severity: "low", message: "One row" }] });
  assert.deepEqual(places(await project.json(["findings"])), ["judge.py:9 reviewer", "rows.txt:undefined reviewer"]);
  assert.deepEqual((await project.json(["status"])).stale, []);

  for (const wrong of [{ line: 99 }, { path: "nowhere.py" }, { path: "../judge.py" }]) {
    assert.ok((await mcp.call("cockpit_review", { findings: [{ ...finding, ...wrong }] })).isError);
  }
});

Deno.test("review reads new, staged and renamed files, and a branch since its base", async () => {
  using project = Project.create({ "old.py": "eval(a)\n" + "x = 1\n".repeat(20), ".gitignore": "built.py\n" });
  project.commit();
  project.git("checkout", "-qb", "work");
  project.git("mv", "old.py", "新 name.py");
  project.write("新 name.py", project.read("新 name.py") + "exec(b)\n");
  project.write("new.js", "eval(c)\n");
  project.write("built.py", "eval(d)\n");
  const changed = ["new.js:1 eval", "新 name.py:22 eval"];
  assert.deepEqual(places(await project.json(["findings"])), changed);
  project.commit();
  assert.deepEqual(places(await project.json(["findings"])), []);
  assert.deepEqual(places(await project.json(["findings", "--base", "main"])), changed);
  assert.equal((await project.json(["findings", "--all"])).findings.length, 3);
  assert.match((await project.cli(["findings", "--base=--output=x"])).stderr, /shares no commit/);
});

Deno.test("a repeated review records nothing, and a fix on another line ends a finding", async () => {
  using project = Project.create({ "a.py": "import random\nrandom.random()\n" }, { git: false });
  await review(project);
  assert.deepEqual(places(await review(project)), ["a.py:2 unseeded"]);
  assert.equal((await project.json(["log"])).events.filter(({ type }) => type === "review.recorded").length, 1);
  project.write("a.py", "import random; random.seed(1)\nrandom.random()\n");
  assert.deepEqual(places(await review(project)), []);
});
