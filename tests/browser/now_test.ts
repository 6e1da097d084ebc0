import assert from "node:assert/strict";
import { callerIn } from "../support/in_process.ts";
import { Project } from "../support/project.ts";
import { connectMcp, eventually } from "../support/servers.ts";
import { browserTest, openBoard } from "./support.ts";

browserTest("The Now view in a browser", {
  async "one click answers an agent that waits, and the answer becomes an ADR"(browser) {
    using project = Project.create();
    await using board = await openBoard(browser, project);
    await using agent = await connectMcp(project, { name: "codex" });
    const { page, button, sees, visit } = board;
    await sees("Nothing needs you right now");
    await agent.text("cockpit_add_task", { task_text: "Pick a store" });
    await agent.text("cockpit_take_task");
    const question = { question: "Which store?", options: ["SQLite", "Files"], recommendation: 1, reason: "No server" };
    const reply = agent.text("cockpit_decide", { ...question, blocking: true, wait_seconds: 40 });

    await sees("Waits for your answer", ".agent");
    await sees("Pick a store", ".agent");
    await eventually(async () => (await page.title()).startsWith("(1) Now"));
    await page.getByLabel("Add a comment").fill("We need queries");
    await button("SQLite").click();
    assert.match(await reply, /SQLite.*We need queries/);
    await sees("Nothing needs you right now");

    await visit("decisions/questions");
    await page.getByRole("link", { name: "Which store?" }).click();
    await button("Record as an ADR").click();
    await page.getByRole("link", { name: "Open its ADR" }).click();
    await sees("SQLite", ".panel .markdown");
  },

  async "a person answers in their own words, with or without options"(browser) {
    using project = Project.create();
    await using board = await openBoard(browser, project);
    await using agent = await connectMcp(project, { name: "codex" });
    const { page, button, sees, visit } = board;
    const open = agent.text("cockpit_decide", { question: "Which bucket?", wait_seconds: 40 });
    await page.getByLabel("Your answer").fill("corpus-v2 <b>only</b>");
    await button("Send answer").click();
    assert.match(await open, /corpus-v2 <b>only<\/b>/);

    const question = { question: "Which store?", options: ["SQLite", "Files"], recommendation: 1, reason: "No server" };
    const closed = agent.text("cockpit_decide", { ...question, wait_seconds: 40 });
    await page.getByLabel("Add a comment").fill("Use Postgres");
    await button("None of these: send my words").waitFor();
    await page.keyboard.press("Control+Enter");
    assert.match(await closed, /choosing no option: Use Postgres/);

    await visit("decisions/questions");
    await page.getByRole("link", { name: "Which bucket?" }).click();
    await sees("corpus-v2 <b>only</b>", ".panel .chosen");
  },

  async "an edit in a new folder shows with its diff until it is reported"(browser) {
    using project = Project.create({ "README.md": "Hello\n" });
    await callerIn(project)("task add", { text: "Start" });
    project.commit();
    await using board = await openBoard(browser, project);
    const { page, button, sees } = board;
    await sees("Nothing needs you right now");
    project.write("src/deep/limits.py", "RETRIES = 3\n");
    await sees("+RETRIES = 3", ".diff");
    project.write("src/deep/limits.py", "RETRIES = 5\n");
    await sees("+RETRIES = 5", ".diff");

    await button("Report").click();
    await page.getByLabel("What changed").fill("More retries");
    await page.getByLabel("Why").fill("The link is flaky");
    await button("Report", page.getByRole("dialog")).click();
    await sees("Nothing needs you right now");
  },

  async "the milestone, blockers and handover are edited in place"(browser) {
    using project = Project.create({ ".context/state.md": "## Tasks\n\n- [x] a\n- [x] b\n- [ ] c\n" });
    await using board = await openBoard(browser, project);
    const { page, button, sees, lacks } = board;
    async function fillIn(opener: string, values: Record<string, string>) {
      await button(opener).click();
      for (const [label, text] of Object.entries(values)) await page.getByLabel(label).fill(text);
      await page.keyboard.press("Control+Enter");
      await lacks("dialog");
    }
    await sees("67%");
    await fillIn("Edit the milestone", { Title: "Ship it", Owner: "豆包" });
    await fillIn("Add a blocker", { "What is in the way": "No API key" });
    await fillIn("Edit the handover", { "What was done": "Parser is *done*", Author: "Claude Code" });
    await sees("done", ".rail em");
    const { milestone, blockers, handover } = await callerIn(project)("board");
    assert.deepEqual([milestone.title, milestone.active_agent, blockers], ["Ship it", "豆包", ["No API key"]]);
    assert.deepEqual([handover.author, handover.body], ["Claude Code", "Parser is *done*"]);

    await button("Clear this blocker").click();
    await lacks(".blocker");
    await button("Undo").click();
    await sees("No API key", ".blocker");
  },

  async "a person approves a stage of the plan"(browser) {
    using project = Project.create();
    await callerIn(project, "codex")("plan", { stages: [{ title: "Measure", human: true }, { title: "Publish" }] });
    await using board = await openBoard(browser, project);
    await board.page.getByRole("link", { name: "Stage: Measure" }).click();
    await board.button("Approve and close").click();
    await board.sees("Approved by tester");
  },

  async "a newer handover neither replaces what is typed nor is overwritten unasked"(browser) {
    using project = Project.create();
    const call = callerIn(project, "codex");
    await call("handover", { note: "First" });
    await using board = await openBoard(browser, project);
    const { page, button, sees, lacks } = board;
    await button("Edit the handover").click();
    await page.getByLabel("What was done").fill("Mine");
    await call("handover", { note: "Theirs" });
    await sees("Theirs", "dialog [role=alert]");
    await page.keyboard.press("Control+Enter");
    assert(await button("Save").isDisabled());
    assert.equal(await page.getByLabel("What was done").inputValue(), "Mine");
    assert.equal((await call("handover")).body, "Theirs");

    await button("Keep mine").click();
    await button("Save").click();
    await lacks("dialog");
    assert.equal((await call("handover")).body, "Mine");
  },
});
