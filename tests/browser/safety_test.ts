import assert from "node:assert/strict";
import { callerIn } from "../support/in_process.ts";
import { Project } from "../support/project.ts";
import { serve } from "../support/servers.ts";
import { browserTest, openBoard } from "./support.ts";

browserTest("The page under restarts, damage and markup", {
  async "typed text survives a restart with a new token, and opening the old link"(browser) {
    using project = Project.create();
    await using board = await openBoard(browser, project);
    const { page, context, server, button, sees, lacks } = board;
    assert(!page.url().includes(server.token));
    await button("Edit the handover").click();
    await page.getByLabel("What was done").fill("Half a thought");
    await server.stop();
    await sees("The server is not answering", ".banner");
    await button("Save").click();
    await sees("The server is not answering", "dialog");

    await callerIn(project)("task add", { text: "Added while it was down" });
    await using restarted = await serve(project, { port: server.port });
    await sees("This page needs the server's link", ".banner");
    await (await context.newPage()).goto(restarted.url);
    await page.bringToFront();
    await lacks(".banner");
    await sees("Added while it was down");
    assert.equal(await page.getByLabel("What was done").inputValue(), "Half a thought");

    await page.goto("about:blank");
    await page.goto(server.url);
    await button("Edit the handover").click();
    await button("Save").click();
    await sees("Half a thought", ".rail");
  },

  async "without the token it shows nothing but takes the link, and another project does not get its drafts"(browser) {
    using project = Project.create();
    using other = Project.create();
    await callerIn(other)("task add", { text: "Of the other project" });
    await using board = await openBoard(browser, project, { at: "tasks" });
    const { page, server, sees } = board;
    await page.getByLabel("Add a task and press Enter").fill("Private");
    await server.stop();
    await using next = await serve(other, { port: server.port });
    await page.reload();
    await sees("This page needs the server's link", ".gate");
    await page.getByLabel("The link that cockpit serve printed").fill(next.url);
    await sees("Of the other project");
    assert.equal(await page.getByLabel("Add a task and press Enter").inputValue(), "");
  },

  async "markup in any record stays text, and no image is loaded"(browser) {
    using project = Project.create();
    await using board = await openBoard(browser, project);
    const { page, server, sees, visit } = board;
    const asked: string[] = [];
    page.on("request", (request) => asked.push(request.url()));
    const line = `<img src=x onerror="window.ran=1"><script>window.ran=1</script>`;
    const text =
      `${line}\n\n![chart](${server.origin}/chart.png) [run](javascript:window.ran=1)\n\n| a |\n|--:|\n| 1 |`;
    const call = callerIn(project, "Codex");
    const { task_id } = await call("task add", { text: line, notes: text });
    await call("handover", { note: text });
    await call("say", { topic: "markup", title: line, body: text });
    const adr = await call("adr add", { title: line, decision: text });
    await call("decide", { question: line, options: [line, "No"], recommendation: 0, reason: text });

    for (const path of ["now", `tasks/${task_id}`, "threads/markup", `decisions/${adr.id}`]) {
      await visit(path);
      await sees(line, path === "now" ? ".rail .markdown" : ".panel .markdown");
      await page.locator(".markdown td[align=right]").first().waitFor();
      assert.equal(await page.locator("main :is(img, script, [href^=javascript])").count(), 0);
      assert.equal(
        await page.getByRole("link", { name: "chart", exact: true }).first().getAttribute("rel"),
        "noopener noreferrer",
      );
    }
    assert.equal(await page.evaluate("window.ran"), undefined);
    assert.deepEqual(asked.filter((url) => /chart|\/x$/.test(url)), []);
    const { headers } = await fetch(server.origin).then(async (response) => (await response.text(), response));
    assert.match(headers.get("content-security-policy"), /^default-src 'none'; script-src 'self'; style-src 'self';/);
  },

  async "a board that cannot be read says where, and comes back when it is mended"(browser) {
    const good = "## Tasks\n\n- [ ] one\n";
    using project = Project.create({ ".context/state.md": good });
    await using board = await openBoard(browser, project, { at: "tasks" });
    await board.sees("one", ".virtual");
    project.write(".context/state.md", `${good}<<<<<<< HEAD\n- [ ] a\n=======\n- [ ] b\n>>>>>>> other\n`);
    await board.sees(/state\.md.*4/, "[role=alert]");
    project.write(".context/state.md", good);
    await board.sees("one", ".virtual");
  },
});
