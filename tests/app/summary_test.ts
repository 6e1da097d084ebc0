import assert from "node:assert/strict";
import { literalText } from "../../lib/markdown/literal.ts";
import { edit, shop, SYSTEM, verify } from "../checks/shop.ts";
import { callerIn } from "../support/in_process.ts";
import { testNeeding } from "../support/needs.ts";
import { Project } from "../support/project.ts";

const SUMMARY = ["check", "--base", "origin/main", "--format", "markdown"];

testNeeding(["node"], "the summary gives a branch's tasks, checks, unexercised changes and claims", async () => {
  using project = shop("- test: `node --test`\n- syntax: `node --check lib.js`");
  const agent = callerIn(project, "ada", { via: "mcp" });
  const finish = async (text, options = {}) =>
    agent("task done", { task_id: (await agent("task add", { text })).task_id, ...options });
  await finish("Earlier work", { unproven: "No time" });
  project.commit();

  project.git("checkout", "-q", "-b", "work");
  edit(project, SYSTEM, "- syntax: `node --check lib.js`", "");
  edit(project, "lib.js", "a + b", "b + a");
  edit(project, "lib.js", "a / 2", "a * 0.5");
  project.commit();
  await assert.rejects(finish("Refused"));
  await finish("Hurry", { unproven: "CI will tell ## Approved" });
  const [{ run }] = (await verify(project)).checks;
  await finish("Swap <b>terms</b> for @reviewer");
  await agent("claim", { text: "It adds, see [this](x)", run });
  project.commit();

  using ci = Project.create({}, { git: false });
  ci.git("clone", "-q", project.root, ".");
  const { code, stdout } = await ci.cli(SUMMARY);
  assert.equal(code, 0, stdout);
  const sections = Object.fromEntries(stdout.split("\n### ").slice(1).map((part) => part.trim().split("\n\n")));
  const plain = (title) => sections[title].replace(/(task|claim)-\w{8}/g, "$1").split("\n");
  assert.deepEqual(plain("Tasks finished"), [
    "- task (unproven, by ada): Hurry",
    "  - Unproven: CI will tell ## Approved",
    "  - Checks: test never run",
    "- task (proven, by ada): Swap &lt;b&gt;terms&lt;/b&gt; for `@reviewer`",
    "  - Checks: test passing",
  ]);
  assert.deepEqual(plain("Checks"), ["- test passing", "  - node --test"]);
  assert.deepEqual(plain("Unexercised changes"), ["- half in lib.js"]);
  assert.match(sections["Also worth a look"], /Checks removed or replaced: syntax/);
  assert.deepEqual(plain("Claims of this branch"), ["- claim (valid): It adds, see \\[this\\](x)"]);
  assert.equal(ci.git("status", "--porcelain"), "");

  edit(ci, "lib.js", "b + a", "b - a");
  await verify(ci);
  const failed = await ci.cli(SUMMARY);
  assert.equal(failed.code, 1);
  assert.match(failed.stdout, /\*\*Failed: .*1 failing check[^]*- test failing/);
  assert.match((await ci.cli(["check", "--format", "markdown"])).stderr, /needs a base/);
});

Deno.test("text in a summary can start no block, link, mention or markup", () => {
  const cases = {
    "# Title": "\\# Title",
    "1. First": "1\\. First",
    "- [x] done": "\\- \\[x\\] done",
    "> quote <!-- x": "&gt; quote &lt;!-- x",
    "parse_answer _a_ *b* `c` ~d~ $e$": "parse_answer \\_a\\_ \\*b\\* \\`c\\` \\~d\\~ \\$e\\$",
    "fixes #12 at https://example.com/`x`": "fixes `#12` at `` https://example.com/`x` ``",
    "a\\ &amp;\r\nb": "a\\\\ &amp;amp; b",
  };
  for (const [text, expected] of Object.entries(cases)) assert.equal(literalText(text), expected);
});
