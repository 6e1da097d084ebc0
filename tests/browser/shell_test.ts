import assert from "node:assert/strict";
import { callerIn } from "../support/in_process.ts";
import { Project } from "../support/project.ts";
import { eventually, serve } from "../support/servers.ts";
import { entry, START, threadOf } from "../threads/arbitraries.ts";
import { browserTest, openBoard } from "./support.ts";

browserTest("Search, the prompt and the link in a browser", {
  async "search tells its hits apart, has more, and never calls a failure no match; a wrong link is answered"(browser) {
    const entries = Array.from(
      { length: 25 },
      (_, index) =>
        entry(`entry-n${index}`, { clock: START + index, title: `Point ${index}`, body: "The <b>令牌</b> expires" }),
    );
    using project = Project.create({ ".context/threads/plan.md": threadOf(...entries) });
    const call = callerIn(project);
    await call("adr add", { title: "Cache in memory", decision: "Keep an **LRU** of [pages](https://example.org)" });
    const { task_id } = await call("task add", { text: "Rotate the key" });
    await using board = await openBoard(browser, project, { at: "prompt" });
    const { page, context, server, sees, lacks } = board;
    const [field, options] = [page.locator("dialog input"), page.locator("dialog [role=option]")];

    await page.keyboard.press("Control+k");
    await field.waitFor();
    const keyboard = await context.newCDPSession(page);
    await keyboard.send("Input.imeSetComposition", { text: "lingpai", selectionStart: 7, selectionEnd: 7 });
    await keyboard.send("Input.insertText", { text: "令牌" });
    await sees("Show more (5 left)");
    assert.match(await options.first().innerText(), /<b>令牌<\/b>[^]*in plan[^]*Claude \(dev\)[^]*Mar 1, 2026/);
    assert.deepEqual(await options.first().locator("mark").allInnerTexts(), ["令牌"]);
    await page.keyboard.press("ArrowUp");
    await page.keyboard.press("Enter");
    await eventually(async () => await options.count() === 25);

    await field.fill("ADR-1");
    await sees("Cache in memory", "dialog");
    await field.fill("lru");
    await sees("Keep an LRU of pages", "dialog:has(mark:text-is('LRU'))");
    await field.fill(task_id.slice("task-".length));
    await sees("Rotate the key", "dialog");
    await server.stop();
    await field.fill("expires");
    await sees("The server is not answering", "dialog");
    assert.equal(await page.getByText("Nothing matches").count(), 0);
    await page.keyboard.press("Escape");

    await using restarted = await serve(project, { port: server.port });
    const link = page.getByLabel("The link that cockpit serve printed");
    await link.fill(restarted.origin);
    await sees("That is not the whole link", ".banner");
    await link.fill(server.url);
    await sees("does not accept that link", ".banner");
    await link.fill("http://127.0.0.1:1/#token=other");
    await sees("for the server on port 1,", ".banner");
    await link.fill(restarted.url);
    await lacks(".banner");
  },

  async "Copy prompt copies what was asked for, even while the preview is behind"(browser) {
    using project = Project.create();
    const permissions = ["clipboard-read", "clipboard-write"];
    await using board = await openBoard(browser, project, { at: "prompt", permissions });
    const { page, button } = board;
    await button("Copy prompt").waitFor();
    const { promise: released, resolve: release } = Promise.withResolvers();
    await page.route("**/api/v1/prompt", (route) => released.then(() => route.continue()));
    await button("Aider").click();
    await page.getByLabel("What it should do now").fill("Start with the lexer");
    await button("Copy prompt").click();
    release();
    await button("Copied").waitFor();
    const { prompt } = await callerIn(project)("prompt", { target: "aider", instruction: "Start with the lexer" });
    assert.equal(await page.evaluate("navigator.clipboard.readText()"), prompt);
  },
});
