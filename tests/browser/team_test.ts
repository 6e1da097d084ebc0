import assert from "node:assert/strict";
import { EDITED_AUTH, openTeam } from "../overlap/team.ts";
import { Host, sharedProject } from "../share/host.ts";
import { callerIn } from "../support/in_process.ts";
import { Project } from "../support/project.ts";
import { connectMcp, eventually } from "../support/servers.ts";
import { browserTest, openBoard } from "./support.ts";

/** Runs in each tab. It keeps the real notifications that the tab shows, which no test can see on the desktop. */
function keepNotifications() {
  globalThis.notifications = [];
  globalThis.Notification = class extends Notification {
    constructor(...args) {
      super(...args);
      notifications.push(this);
    }
  };
}

/** Playwright keeps every tab visible. This gives one what a hidden tab has: the flag, and no frames. */
function hide() {
  Object.defineProperty(document, "hidden", { value: true });
  globalThis.requestAnimationFrame = () => 0;
}

browserTest("A team's work in a browser", {
  async "agents show by branch, with the files where they overlap, and the person is none of them"(browser) {
    using team = await openTeam();
    const { main, a, b } = team;
    await using agent = await connectMcp(b, { name: "codex" });
    await agent.text("cockpit_take_task");
    a.write("auth.js", EDITED_AUTH);
    b.write("auth.js", "export {};\n");
    await using board = await openBoard(browser, main);
    const { page, server, sees } = board;
    await server.call("blocker add", { text: "Written by the person" });
    await sees("Written by the person", ".blocker");
    await sees("Unmerged: auth.js", ".agent:has-text('codex')");
    await sees("Overlap in 1 file");
    const sides = await page.locator(".collisions p").innerText();
    assert.deepEqual(sides.split(" · ").sort(), ["ada (a)", "codex (b)"]);
    assert.deepEqual(await page.locator(".agent strong").allInnerTexts(), ["ada", "codex", "lead"]);
    const { agents } = await server.call("agents");
    assert.deepEqual(agents.filter(({ is_person }) => is_person).map(({ name }) => name), ["tester"]);
  },

  async "one name on two machines is two agents, and what is not pushed shows in every view"(browser) {
    await using host = await Host.start("file");
    const { first, join } = await sharedProject(host);
    const second = await join();
    second.env.USER = "other";
    second.git("switch", "-qc", "login");
    await using far = await connectMcp(second, { name: "codex" });
    await far.text("cockpit_take_task");
    await using near = await connectMcp(first, { name: "codex" });
    await near.text("cockpit_take_task");
    await using board = await openBoard(browser, first);
    const { page, server, button, sees, lacks, visit } = board;
    await sees("login", ".machine:has-text('other’s machine')");
    await sees("two", ".machine:has-text('This machine')");

    host.refuseBoard(true);
    await server.call("task add", { text: "Stuck here" });
    await sees("Stuck here", "#unpushed");
    await visit("tasks");
    await page.locator(".sidebar .unpushed-mark.bad").click();
    await button("Sync now").click();
    await sees("The sync failed again", ".toasts");
    host.refuseBoard(false);
    // The server retries by itself too, and may get in first.
    await Promise.race([button("Sync now").click().catch(() => {}), lacks("#unpushed")]);
    await sees("Everything is pushed");
    await lacks(".unpushed-mark");
  },

  async "each thing that waits is announced once, whatever the tabs and reloads, and leads to it"(browser) {
    using project = Project.create();
    const agent = callerIn(project, "codex");
    const ask = async (question) => (await agent("decide", { question })).id;
    await ask("Asked before?");
    await using board = await openBoard(browser, project, { permissions: ["notifications"] });
    const { page, context, server, button, sees } = board;
    await context.addInitScript(keepNotifications);
    await page.reload();
    const bodiesIn = (tab) => tab.evaluate(() => notifications.map(({ body }) => body));
    await ask("Asked while off?");
    await sees("Asked while off?");
    await button("Notify me").click();
    await sees("Notifications are on");
    const other = await context.newPage();
    await other.goto(server.url);
    await other.getByText("Asked while off?").first().waitFor();
    await page.evaluate(hide);

    const id = await ask("Which store?");
    await agent("say", { topic: "login", title: "Plan", body: "Tokens first" });
    await agent("handoff", { topic: "login", target_agent: "tester", note: "Please review" });
    await agent("plan", { stages: [{ title: "Publish", human: true }] });
    await assert.rejects(agent("stage", { id: "1", status: "done" }), /approval/);
    await eventually(async () => (await bodiesIn(page)).length === 3);
    const titles = await page.evaluate(() => notifications.map(({ title }) => title.split(" · ")[0]).sort());
    assert.deepEqual(titles, ["A stage waits for your approval", "Your turn in login", "codex asks you"]);
    await page.evaluate(() => notifications[0].dispatchEvent(new Event("click")));
    assert(page.url().endsWith(`#/decisions/${id}`));

    // The other tab takes over.
    await page.reload();
    await ask("After the reload?");
    await eventually(async () => (await bodiesIn(other)).length > 0);
    await eventually(async () => (await page.title()).startsWith("(6)"));
    assert.deepEqual([await bodiesIn(page), await bodiesIn(other)], [[], ["After the reload?"]]);
  },
});
