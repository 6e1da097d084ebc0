import assert from "node:assert/strict";
import { namespaces, offline } from "../support/isolation.ts";
import { testNeeding } from "../support/needs.ts";
import { COCKPIT, Project } from "../support/project.ts";
import { connectMcp } from "../support/servers.ts";
import { install } from "./study.ts";

const places = ({ findings }) => findings.map(({ path, line, rule, by }) => `${path}:${line} ${rule ?? by}`);
const turnOn = (project, value = "true") => project.git("config", "--local", "cockpit.openCodeReview", value);

function changedProject() {
  const project = Project.create({ "a.py": "x = 1\n" });
  project.commit();
  project.write("a.py", "x = 1\neval(y)\n");
  return project;
}

testNeeding(["sh"], "it starts only when this clone's own config says so, and may not update itself", async () => {
  using project = changedProject();
  using bin = install(project, "ocr", 'echo "$OCR_NO_UPDATE" > "$0.started"');
  bin.write("global", "[cockpit]\nopenCodeReview = true\n");
  project.env.GIT_CONFIG_GLOBAL = bin.path("global");
  await using mcp = await connectMcp(project);
  await mcp.text("cockpit_review");
  turnOn(project, "false");
  await project.json(["review"]);
  turnOn(project);
  for (const args of [["review", "--builtin"], ["findings"]]) await project.json(args);
  assert.equal(bin.exists("ocr.started"), false);

  await mcp.text("cockpit_review");
  assert.equal(bin.read("ocr.started"), "1\n");
  const { tools } = await mcp.client.listTools();
  assert.equal(tools.find(({ name }) => name === "cockpit_review").annotations.openWorldHint, true);
});

testNeeding(["sh"], "its failure is told, and loses no built-in finding", async () => {
  using project = changedProject();
  using _bin = install(project, "ocr", "echo not JSON");
  turnOn(project);
  const review = await project.json(["review"]);
  assert.deepEqual([places(review), review.reviewers], [["a.py:2 eval"], ["built-in"]]);
  assert.match(review.notes[0], /open-code-review gave no review/);
});

/** The real program, with no network but the scripted model on loopback. */
async function reviewWithModel(project, ...args) {
  using home = Project.create({}, { git: false });
  const model = [Deno.execPath(), "run", "-A", "--no-config", `${import.meta.dirname}/review_model.ts`];
  const command = offline([...model, COCKPIT, "--json", "review", ...args]);
  const { stdout, stderr } = await project.exec(...command, { env: { HOME: home.root } });
  assert(stdout, stderr);
  return JSON.parse(stdout);
}

testNeeding(["ocr", namespaces], "it reviews a branch and its edits, for a board in a subfolder", async () => {
  using project = Project.create({ "app/a.py": "x = 1\n", "app/b.py": "x = 1\n", "a.py": "x = 1\n" });
  project.commit();
  turnOn(project);
  project.git("checkout", "-qb", "work");
  project.write("app/a.py", "x = 1\nsuspect = 1  # app/a.py\n");
  project.write("a.py", "suspect = 2  # a.py\n");
  project.commit();
  project.write("app/b.py", "x = 1\n\nsuspect = 3  # app/b.py\n");
  assert.deepEqual(places(await reviewWithModel(project, "--repo", "app")), ["b.py:3 open-code-review"]);
  const branch = await reviewWithModel(project, "--repo", "app", "--base", "main");
  assert.deepEqual(places(branch), ["a.py:2 open-code-review", "b.py:3 open-code-review"]);
  assert.deepEqual([branch.reviewers, branch.notes.length], [["built-in", "open-code-review"], 1]);
});

testNeeding(["ocr", namespaces], "a partial review keeps its findings, and is told to be partial", async () => {
  using project = Project.create();
  project.commit();
  turnOn(project);
  // It sends a small change as one request, and a larger one file by file.
  for (let file = 0; file < 12; file++) project.write(`f${file}.py`, `v${file} = 1\n`.repeat(40));
  project.write("a.py", "suspect = 1  # a.py\n");
  project.write("b.py", "unreadable = 1\n");
  const review = await reviewWithModel(project);
  assert.deepEqual(places(review), ["a.py:1 open-code-review"]);
  assert.match(review.notes.join(), /reviewed only a part: .*1 of 14/);
});
