import assert from "node:assert/strict";
import { callerIn } from "../support/in_process.ts";
import { Project } from "../support/project.ts";
import { connectMcp, eventually } from "../support/servers.ts";
import { entry, START, threadOf } from "../threads/arbitraries.ts";
import { ThreadsRemote } from "../threads/remote.ts";
import { browserTest, openBoard } from "./support.ts";

browserTest("Threads in a browser", {
  async "the composer says who gets the turn, and takes a new name only once it is confirmed"(browser) {
    using project = Project.create();
    await using agent = await connectMcp(project, { args: ["--as", "reviewer", "--tools", "all"] });
    await agent.text("cockpit_say", { topic: "plan", title: "Ready?", body: "Have a look" });
    await using board = await openBoard(browser, project, { at: "threads/plan" });
    const { page, context, button, sees } = board;
    const thread = () => callerIn(project)("read", { topic: "plan" });
    await sees(/^The turn goes to reviewer/, ".composer");

    await page.getByLabel("Message").fill("## **Nearly** `done`, ");
    const keyboard = await context.newCDPSession(page);
    await keyboard.send("Input.imeSetComposition", { text: "hao", selectionStart: 3, selectionEnd: 3 });
    await keyboard.send("Input.insertText", { text: "好" });
    await page.getByLabel("Pass to").fill("reveiwer");
    await sees("Nobody called “reveiwer”", ".next-turn");
    await page.keyboard.press("Control+Enter");
    await sees('Did you mean "reviewer"?', ".composer [role=alert]");
    assert.equal((await thread()).entry_count, 1);
    await button("Use reviewer").click();
    await sees("The turn goes to reviewer.");
    await button("Say and pass the turn").click();
    await sees("tester: Nearly done, 好", ".content");
    assert.equal(await page.locator(".entry").last().locator("> h3").count(), 0, "the title is not repeated");

    await button("Hand off").click();
    await page.getByLabel("To", { exact: true }).fill("newcomer");
    await button("It is a new name").click();
    await sees("The turn goes to newcomer.", "dialog");
    await button("Hand off", page.locator("dialog")).click();
    await sees("newcomer’s turn", ".conversation");

    await agent.text("cockpit_set_status", { topic: "plan", status: "CLOSED" });
    await sees(/^This reopens the thread/, ".composer");
    await page.getByLabel("Type").selectOption("Closure");
    await sees("The thread stays closed.", ".composer");
  },

  async "earlier entries come in above without moving the page, and a Decision leads to its ADR"(browser) {
    const entries = Array.from(
      { length: 130 },
      (_, index) =>
        entry(`entry-n${index}`, { agent: "tester", clock: START + index * 1000, title: `Point ${index}.` }),
    );
    using project = Project.create({ ".context/threads/plan.md": threadOf(...entries) });
    await using board = await openBoard(browser, project, { at: "threads/plan" });
    const { page, button, sees, visit } = board;
    const topOf = async (text) => (await page.locator(".entries").getByText(text).boundingBox()).y;
    const count = (wanted) => eventually(async () => await page.locator(".entry").count() === wanted);
    for (const [first, total] of [[80, 100], [30, 130]]) {
      await button(`Show earlier entries (${first})`).waitFor();
      await page.locator(".entries").evaluate((list) => list.scrollTo(0, 0));
      const before = await topOf(`Point ${first}.`);
      await button(`Show earlier entries (${first})`).click();
      await count(total);
      assert(Math.abs(await topOf(`Point ${first}.`) - before) < 2);
    }

    await callerIn(project)("say", { topic: "plan", body: "Keep an LRU", entry_type: "Decision" });
    await count(131);
    await button("Make an ADR").click();
    await sees("Keep an LRU", ".panel .record-title");
    await visit("threads/plan");
    await page.locator(".entry").getByRole("link", { name: "ADR-001" }).waitFor();
    assert.equal(await button("Make an ADR").count(), 0);
  },

  async "an entry and its thread are marked until they are pushed"(browser) {
    using remote = new ThreadsRemote();
    const project = remote.client();
    remote.set("refusing");
    await using board = await openBoard(browser, project, { at: "threads" });
    await board.server.call("say", { topic: "plan", body: "Offline" });
    await board.sees("Not pushed", ".content .row");
    await board.visit("threads/plan");
    await board.sees("Not pushed", ".entry");
    remote.set("up");
    await project.json(["sync"]);
    await board.lacks(".badge:has-text('Not pushed')");
  },
});
