import assert from "node:assert/strict";
import { JUDGE, LOOSE_JUDGE, openLab } from "../oversight/lab.ts";
import { callerIn } from "../support/in_process.ts";
import { Project } from "../support/project.ts";
import { connectMcp } from "../support/servers.ts";
import { browserTest, openBoard } from "./support.ts";

const CHECKED = {
  ".context/system.md": "## Checks\n\n- test: `node test.mjs`\n- lint: `node --check judge.mjs`\n",
  "test.mjs": `import { score } from "./judge.mjs";
for (let line = 1; line <= 60; line++) console.log("case " + line);
if (score(7) !== 0) {
  console.log("<b>7</b> was scored");
  process.exit(3);
}
`,
};

browserTest("Overseeing in a browser", {
  async "each check shows its state, its cause and the end of a failing log"(browser) {
    using lab = await openLab(CHECKED);
    const { project } = lab;
    await using board = await openBoard(browser, project);
    const { page, sees, lacks } = board;
    const test = ".sheet > :first-child .check:first-child";
    await sees("Never run", test);
    await project.cli(["verify", "test"]);
    await sees("Passing", test);
    project.write("judge.mjs", LOOSE_JUDGE);
    await sees("Outdated", test);
    await sees("score in judge.mjs changed", test);

    await project.cli(["verify", "test", "--no-trace"]);
    await sees("exited with 3", test);
    await sees("<b>7</b> was scored", `${test} .output`);
    const fromEnd = await page.locator(`${test} .output`).evaluate((log) => {
      return log.scrollTop > 0 ? log.scrollHeight - log.scrollTop - log.clientHeight : Infinity;
    });
    assert(fromEnd < 2, `The log is ${fromEnd} px from its end`);
    project.write("judge.mjs", JUDGE);
    await sees("Passing", test);
    await lacks(".check .output");
  },

  async "a report covers only the diff that was shown, and tells new and deleted files from edits"(browser) {
    using lab = await openLab();
    const { project } = lab;
    await using board = await openBoard(browser, project);
    const { page, button, sees, lacks } = board;
    const dialog = page.getByRole("dialog");
    project.write("extra.mjs", "export function extra() {}\n");
    Deno.removeSync(project.path("judge.mjs"));
    await sees("added", ".row:has-text('extra.mjs')");
    await sees("deleted", ".row:has-text('judge.mjs')");

    await button("Report", page.locator(".row:has-text('extra.mjs')")).click();
    await page.getByLabel("What changed").fill("A helper");
    await page.getByLabel("Why").fill("It was missing");
    project.write("extra.mjs", "export function extra() {}\nexport const UNSEEN = 1;\n");
    await sees("+export const UNSEEN = 1;", "dialog");
    await button("Report", dialog).click();
    await sees("changed again after their diff was shown", "dialog");
    assert.deepEqual(await lab.unreported(), ["added extra.mjs", "deleted judge.mjs"]);

    await button("Include the new changes").click();
    await button("Report", dialog).click();
    await lacks("dialog");
    assert.deepEqual(await lab.unreported(), ["deleted judge.mjs"]);
  },

  async "a question follows its change, and takes no answer on grounds that were not seen"(browser) {
    using lab = await openLab();
    const { project } = lab;
    await lab.claim();
    await using board = await openBoard(browser, project);
    const { page, button, sees, lacks } = board;
    const keep = button(/^Keep it/);
    project.write("judge.mjs", JUDGE.replace("=== 42", "> 7"));
    await sees("+  return answer > 7 ? 1 : 0;", "#decisions");
    await board.visit("tasks");
    await lacks("#decisions");
    project.write("judge.mjs", LOOSE_JUDGE);
    await lab.agent("task add", { text: "Added after the edit" });
    await sees("Added after the edit");
    await board.visit("now");
    await sees("+  return answer > 0 ? 1 : 0;", "#decisions");
    assert(await keep.isEnabled(), "a change made while another view was open is not one made while it was shown");
    project.write("judge.mjs", JUDGE.replace("=== 42", "> -5"));
    await sees("+  return answer > -5 ? 1 : 0;", "#decisions");
    await sees("changed while it was shown");
    assert(await keep.isDisabled());
    project.write("config.json", '{"depth": 2}\n');
    await sees('+{"depth": 2}', "#decisions");

    await lab.report("judge.mjs");
    await sees("as it was when the question was raised", "#decisions");
    assert.equal(await page.getByText("binary, large or secret").count(), 0);
    await button("I have looked again").click();
    await keep.click();
    await sees("Answered: Keep it");

    await page.locator(".cause-group h3 a").click();
    await sees("score", ".drawing");
  },

  async "an answer has several lines, and may come through an input method"(browser) {
    using project = Project.create();
    await using board = await openBoard(browser, project);
    await using agent = await connectMcp(project, { name: "codex" });
    const { page, context, button, sees } = board;
    const question = { question: "Which store?", options: ["SQLite", "Files"], recommendation: 1, reason: "No server" };
    const reply = agent.text("cockpit_decide", { ...question, wait_seconds: 40 });
    await page.getByLabel("Add a comment").pressSequentially("**Neither.**\n");
    const session = await context.newCDPSession(page);
    await session.send("Input.imeSetComposition", { text: "shuju", selectionStart: 5, selectionEnd: 5 });
    await callerIn(project)("task add", { text: "Arrives meanwhile" });
    await sees("Arrives meanwhile");
    await session.send("Input.insertText", { text: "数据库" });
    await button("None of these: send my words").click();
    assert.match(await reply, /choosing no option: \*\*Neither\.\*\* 数据库/);
    const [{ answer }] = (await callerIn(project)("decisions", { all: true })).decisions;
    assert.equal(answer.choice, "**Neither.**\n数据库");
    await board.visit("decisions/questions");
    await sees("tester: Neither. 数据库", ".row");
  },

  async "saving a handover frees the person's tasks only if they choose so"(browser) {
    using project = Project.create();
    await using board = await openBoard(browser, project);
    const { page, server, button, sees, lacks } = board;
    await server.call("task add", { text: "Review the parser" });
    await server.call("task take");
    const held = async () => (await server.call("status")).my_tasks.length;
    await button("Edit the handover").click();
    await page.getByLabel("You hold 1 task").waitFor();
    await page.getByLabel("What was done").fill("Halfway");
    await button("Save").click();
    await lacks("dialog");
    assert.equal(await held(), 1);

    await button("Edit the handover").click();
    await page.getByLabel("You hold 1 task").selectOption("Free for others");
    await button("Save").click();
    await sees("Free again: Review the parser");
    assert.equal(await held(), 0);
  },
}, ["node"]);
