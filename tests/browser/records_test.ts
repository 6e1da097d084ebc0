import assert from "node:assert/strict";
import { callerIn } from "../support/in_process.ts";
import { Project } from "../support/project.ts";
import { eventually } from "../support/servers.ts";
import { browserTest, openBoard } from "./support.ts";

browserTest("Threads, ADRs, prompts, the timeline and search in a browser", {
  async "an architecture tour is stepped through in its order, and a broken one is explained"(browser) {
    const tour = [{ order: 2, title: "Storage", nodeIds: ["file:store.py"] }, {
      order: 1,
      title: "Entry",
      description: "Starts **here**",
    }];
    const graph = { nodes: [{ id: "file:store.py", summary: "Keeps the rows" }], tour };
    using project = Project.create({ ".ua/knowledge-graph.json": JSON.stringify(graph) });
    await using board = await openBoard(browser, project, { at: "evidence/tour" });
    await board.sees("here", "article strong");
    await board.button("Next step").click();
    await board.sees("Keeps the rows");
    assert(await board.button("Next step").isDisabled());
    project.write(".ua/knowledge-graph.json", '{"tour": 1}');
    await board.sees("knowledge-graph.json cannot be read");
  },

  async "a thread is read, answered, acknowledged, handed off and closed"(browser) {
    using project = Project.create();
    const call = callerIn(project, "Codex");
    await call("say", { topic: "登录", title: "Three steps", body: "Issue, mail, `expire`", target_agent: "tester" });
    await using board = await openBoard(browser, project);
    const { page, button, sees, lacks } = board;
    await sees("1 unread", "#turns");
    await page.getByRole("link", { name: "登录" }).first().click();
    await sees("New", ".entry");
    await lacks(".row.unread");

    await button("Acknowledge").click();
    await eventually(async () => await page.locator(".entry").count() === 2);
    await page.getByLabel("Message").fill("Expire after an hour");
    await button("Say and pass the turn").click();
    await sees(/^Codex.*’s turn/, ".conversation");
    await button("Hand off").click();
    await page.getByLabel("To", { exact: true }).fill("Claude");
    await page.keyboard.press("Enter");
    await sees(/^Claude.*’s turn/, ".conversation");
    await lacks("dialog");
    await page.getByLabel("Status").selectOption("CLOSED");
    const { entries } = await eventually(async () => {
      const thread = await call("read", { topic: "登录" });
      return thread.status === "CLOSED" && thread;
    });
    assert.deepEqual(entries.slice(1, 4).map(({ title }) => title), [
      "Ack",
      "Expire after an hour",
      "Handoff to Claude",
    ]);
  },

  async "an ADR is created, a refusal keeps the form, and another supersedes it"(browser) {
    using project = Project.create();
    await using board = await openBoard(browser, project, { at: "decisions" });
    const { page, button, sees, lacks } = board;
    await button("New ADR").first().click();
    await page.getByLabel("Title").fill("x".repeat(201));
    await page.getByLabel("Context").fill("Lookups are slow");
    await page.getByLabel("Decision", { exact: true }).fill("Keep an LRU");
    await button("Record decision").click();
    await sees(/longer than 200/, "dialog [role=alert]");
    await page.getByLabel("Title").fill("Cache in memory");
    await button("Record decision").click();
    await sees("Lookups are slow", ".panel");
    await sees("tester", ".panel");
    await lacks("dialog");

    await button("Supersede").click();
    await page.getByLabel("Title").fill("Cache on disk");
    await page.getByLabel("Decision", { exact: true }).fill("Use files");
    await button("Record decision").click();
    await sees("Superseded", ".content");
    await sees("ADR-001 Cache in memory", ".panel .facts");
  },

  async "a prompt is previewed for any of the twelve targets and copied"(browser) {
    using project = Project.create();
    const call = callerIn(project);
    await call("task add", { text: "Write the parser" });
    await using board = await openBoard(browser, project, {
      at: "prompt",
      permissions: ["clipboard-read", "clipboard-write"],
    });
    const { page, button, sees } = board;
    await sees("Write the parser");
    assert.equal(await page.locator(".targets button").count(), 12);
    await button("Claude Code").click();
    await page.getByLabel("What it should do now").fill("Start with the lexer");
    await sees("Specific goal: Start with the lexer");
    await button("Copy prompt").click();
    await button("Copied").waitFor();
    const { prompt } = await call("prompt", { target: "claude", instruction: "Start with the lexer" });
    assert.equal(await page.evaluate("navigator.clipboard.readText()"), prompt);
  },

  async "the timeline filters refusals, and scrolls back past its first page"(browser) {
    using project = Project.create();
    const call = callerIn(project, "codex");
    await call.session().write((transaction) => {
      for (let index = 0; index < 450; index++) transaction.record("blocker.added", { text: `Obstacle ${index}.` });
    });
    await assert.rejects(call("task done", { task_id: "task-missing" }));
    await using board = await openBoard(browser, project, { at: "timeline" });
    const { page, sees } = board;
    await sees("Obstacle 449.");
    await eventually(async () => {
      await page.locator(".virtual").evaluate((list) => list.scrollTo(0, list.scrollHeight));
      return page.getByText("Obstacle 0.").count();
    });
    await page.getByLabel("Kind").selectOption("refused");
    await page.getByRole("link", { name: "task done" }).click();
    await sees("task-missing", ".panel .notice");
    assert.equal(await page.locator(".content .row").count(), 1);
  },

  async "Ctrl-K finds records and runs commands, and settings survive a reload"(browser) {
    using project = Project.create();
    const call = callerIn(project, "Codex");
    const { task_id } = await call("task add", { text: "Rotate the signing key" });
    const { entry_id } = await call("say", { topic: "auth", title: "Expiry", body: "令牌一小时后过期" });
    await using board = await openBoard(browser, project);
    const { page, sees, visit, lacks } = board;
    async function run(text: string) {
      await page.keyboard.press("Control+k");
      await page.locator("dialog input").fill(text);
      await page.keyboard.press("Enter");
      await lacks("dialog");
    }
    await run("signing");
    await sees("Rotate the signing key", ".panel");
    await run("过期");
    await sees("令牌一小时后过期", ".entry.linked");
    await visit(`id/${task_id.slice(0, -2)}`);
    await sees("Rotate the signing key", ".panel");
    await visit(`id/${entry_id}`);
    await sees("Expiry", ".entry.linked");

    await run("theme dark");
    await run("繁體");
    await page.reload();
    await sees("時間軸", "nav");
    assert.equal(await page.evaluate("getComputedStyle(document.documentElement).colorScheme"), "dark");
    await run("简体");
    await sees("时间线", "nav");
    assert.equal(await page.locator("html").getAttribute("lang"), "zh-Hans");
  },
});
