import assert from "node:assert/strict";
import { boardWith, STATE } from "../board/boards.ts";
import { connectMcp, eventually } from "../support/servers.ts";
import { browserTest, openBoard, stopTime } from "./support.ts";

const boardOf = (...lines: string[]) => boardWith(`## Tasks\n\n${lines.join("\n")}\n`);

function listing(page) {
  const titles = () =>
    page.locator(".content .row-link").evaluateAll((links) => links.map((link) => link.firstChild.textContent));
  return (...expected: string[]) => eventually(async () => String(await titles()) === String(expected));
}

browserTest("Editing tasks in a browser", {
  async "labels, assignee, criteria and notes are edited, and filters are in the address"(browser) {
    using tasks = boardOf("- [ ] Parser <!-- id:a -->", "  - [ ] Dates <!-- id:b -->", "- [ ] Guide <!-- id:c -->");
    await using board = await openBoard(browser, tasks.project, { at: "tasks/a" });
    await using agent = await connectMcp(tasks.project, { name: "codex" });
    const { page, button, sees, lacks, context } = board;
    const lists = listing(page);
    const stored = () => tasks.call("task details", { task_id: "a" });
    const dialog = page.locator("dialog");
    await agent.text("cockpit_take_task", { task_id: "c" });

    await button("Edit").click();
    await dialog.getByLabel("Labels").fill("api，<b>db</b>");
    await dialog.getByLabel("Assigned to").fill("gemini");
    await dialog.getByLabel("Acceptance criteria").fill("Reads CRLF\n\nReads a BOM");
    await agent.text("cockpit_update_task", { task_id: "a", priority: 2 });
    await button("Save").click();
    await lacks("dialog");
    const { labels, assignee, priority } = await stored();
    assert.deepEqual([labels, assignee, priority], [["api", "<b>db</b>"], "gemini", 2]);
    await sees("<b>db</b>", ".panel");

    await page.getByRole("checkbox", { name: "Reads a BOM" }).click();
    await page.getByRole("checkbox", { name: "Reads a BOM", checked: true }).waitFor();
    await button("Edit criteria").click();
    await dialog.getByLabel("Acceptance criteria").fill("Reads any line end\nReads a BOM");
    await button("Save").click();
    await lacks("dialog");
    const criteria = (await stored()).criteria.map(({ text, done }) => [text, done]);
    assert.deepEqual(criteria, [["Reads any line end", false], ["Reads a BOM", true]]);

    // Words that are typed before the dialog has its task go into it, and none acts as a shortcut.
    const input = await context.newCDPSession(page);
    const fetched = Promise.withResolvers();
    await page.route("**/task/details", (route) => fetched.promise.then(() => route.continue()), { times: 1 });
    await page.locator(".content").getByRole("link", { name: "Guide" }).press("e");
    await page.keyboard.type(" x2 ");
    await input.send("Input.imeSetComposition", { text: "zhi", selectionStart: 3, selectionEnd: 3 });
    const answered = page.waitForResponse("**/task/details");
    fetched.resolve();
    await answered;
    await input.send("Input.insertText", { text: "指南" });
    await eventually(async () => await dialog.getByLabel("What is to be done").inputValue() === "Guide x2 指南");
    await page.keyboard.press("Escape");

    await button("Edit criteria").click();
    await dialog.getByLabel("Acceptance criteria").fill("Reads a BOM\nReads any line end");
    await button("Save").click();
    await sees("Reads a BOM", ".criterion:first-child");

    await page.getByLabel("New note").focus();
    await input.send("Input.imeSetComposition", { text: "run nian", selectionStart: 8, selectionEnd: 8 });
    await agent.text("cockpit_update_task", { task_id: "a", add_note: "Leap years are **hard**" });
    await sees("hard", ".task-note strong");
    await input.send("Input.insertText", { text: "闰年" });
    await button("Add note").click();
    await sees("闰年", ".task-note");
    assert.deepEqual((await stored()).added_notes.map(({ body }) => body), ["Leap years are **hard**", "闰年"]);

    await page.getByLabel("Label", { exact: true }).selectOption("api");
    await lists("Parser", "Dates");
    await page.getByLabel("Add a task and press Enter").fill("Errors");
    await page.keyboard.press("Enter");
    await lists("Parser", "Dates", "Errors");
    await page.getByLabel("Assignee", { exact: true }).selectOption("gemini");
    await page.getByRole("link", { name: /^Ready/ }).click();
    assert.match(page.url(), /label=api&assignee=gemini&state=ready/);
    await page.reload();
    await lists("Dates");
  },

  async "an open edit follows a task whose text is corrected by hand, and no other"(browser) {
    using tasks = boardOf("- [ ] One", "- [ ] Tpyo", "- [ ] Three");
    await using board = await openBoard(browser, tasks.project, { at: `tasks/${await tasks.idOf("Tpyo")}` });
    const { page, button, sees, lacks, visit } = board;
    const byHand = (from: string, to: string) => tasks.project.write(STATE, tasks.state().replace(from, to));
    await button("Edit").click();
    await page.locator("dialog").getByLabel("Notes").fill("Typed here");
    byHand("Tpyo", "Typo");
    await eventually(async () => await page.getByLabel("What is to be done").inputValue() === "Typo");
    await button("Save").click();
    await lacks("dialog");
    await sees("Typed here", ".panel");
    assert.match(tasks.state(), /Typo.*\n +> Typed here/);

    await visit(`tasks/${await tasks.idOf("One")}`);
    await sees("One", ".record-title");
    byHand("- [ ] One\n", "");
    await sees("This record does not exist here");
  },

  async "a key acts on what has the focus"(browser) {
    using tasks = boardOf(
      "- [ ] First <!-- id:f -->",
      "- [ ] Parent <!-- id:p --> <!-- after:f -->",
      "  - [ ] AC: Works",
      "  - [ ] Child <!-- id:c -->",
    );
    await using board = await openBoard(browser, tasks.project, { at: "tasks/p" });
    const { page, page: { keyboard }, sees } = board;
    const lists = listing(page);
    const inPanel = (name: string) => page.locator(".panel").getByRole("link", { name, exact: true });
    const states = async () => String((await tasks.tasks()).map(({ completed }) => completed));

    await inPanel("Child").focus();
    await keyboard.press("x");
    await eventually(async () => await states() === "false,false,true");
    await keyboard.press("Delete");
    await sees(/^Deleted “/, ".toasts");
    assert.deepEqual(await tasks.texts(), ["First", "Parent"]);

    // The row has gone. Neither its focus nor that of anything else falls to the open task.
    await inPanel("Child").waitFor({ state: "detached" });
    await keyboard.press("Delete");
    await page.getByRole("link", { name: "Threads" }).focus();
    for (const key of ["Delete", "x"]) await keyboard.press(key);
    await page.getByRole("checkbox", { name: "Works" }).focus();
    for (const key of ["Delete", "x"]) await keyboard.press(key);
    await page.getByRole("checkbox", { name: "Works", checked: true }).waitFor();
    await inPanel("First").focus();
    await keyboard.press("Delete");
    await sees("Removed the link with “First”");
    await lists("First", "Parent");
    assert.deepEqual([await states(), (await tasks.tasks())[1].after], ["false,false", []]);
    await keyboard.press("Control+z");
    await inPanel("First").press("Enter");

    await sees("First", ".record-title");
    await keyboard.press("Delete");
    await lists("Parent");
  },

  async "deleted, dropped and archived tasks are found and brought back"(browser) {
    using tasks = boardOf(
      "- [ ] Parser <!-- id:a -->",
      "  - [ ] Dates <!-- id:b -->",
      "- [ ] Ship <!-- id:c --> <!-- after:a -->",
      "- [x] Plan <!-- id:d -->",
    );
    const before = tasks.state();
    await using board = await openBoard(browser, tasks.project, { at: "tasks/a" });
    await using agent = await connectMcp(tasks.project, { name: "codex" });
    const { page, button, sees, visit } = board;
    const lists = listing(page);
    const tab = (name: string) => page.locator(".tabs").getByRole("link", { name });
    await agent.text("cockpit_take_task", { task_id: "b" });

    await button("Delete", page.locator(".panel > header")).click();
    await lists("Ship", "Plan");
    await visit("tasks");
    await page.reload();
    await tab("Deleted").click();
    await lists("Parser", "Dates");
    await button("Restore").first().click();
    await sees("No deleted tasks");
    assert.equal(tasks.state(), before);
    await tab("Blocked").click();
    await lists("Parser", "Ship");
    assert.equal((await tasks.tasks({ state: "held" }))[0].holder, "codex");

    await visit("tasks/a?state=dropped");
    await stopTime(page, { fromMs: 5_000 });
    await button("Drop…").click();
    await sees("codex is working on “Dates”", "dialog");
    await page.getByLabel("Why it will not be done").fill("A library does it");
    await page.keyboard.press("Enter");
    await lists("Parser", "Dates");
    await sees("A library does it", ".panel");
    await button("New task").click();
    await button("Undo").click();
    await sees("Undone: Dropped “Parser”", "dialog");
    assert.equal(tasks.state(), before);
    assert.equal(await page.getByLabel("What is to be done").evaluate((field) => field.matches(":focus")), true);
    await page.keyboard.press("Escape");

    await tasks.call("task drop", { task_id: "c", reason: "Nobody asked" });
    await tab("Done").click();
    await button("Archive…").click();
    await sees("Plan", "dialog");
    // It is finished while the list is open, so nobody has looked at it.
    await tasks.call("task edit", { task_id: "b", accept: ["Knows leap years"] });
    await board.server.call("task done", { task_id: "b" });
    await button("Archive 2 tasks").click();
    await lists("Dates");
    await sees("1 not met", ".content");
    await tab("Archived").click();
    await lists("Ship", "Plan");
    await page.getByLabel("Filter").fill("nobody");
    await lists("Ship");
    await visit("id/d");
    await sees("Archived", ".panel");
    await button("Restore", page.locator(".panel")).click();
    await lists("Parser", "Dates", "Plan");

    tasks.project.write(STATE, tasks.state().replace(/- \[x\] Plan.*\n/, ""));
    await lists("Parser", "Dates");
    await tab("Deleted").click();
    await sees("An edit of state.md", ".content");
    await button("Restore").click();
    await eventually(() => tasks.state().includes("[x] Plan"));
  },

  async "of a long board only a part is fetched, and scrolling fetches the rest"(browser) {
    using tasks = boardOf(...Array.from({ length: 3_000 }, (_, index) => `- [ ] Job ${index} <!-- id:t${index} -->`));
    await using board = await openBoard(browser, tasks.project);
    const { page, sees, visit, button } = board;
    const sizes = [];
    page.on("response", (response) => sizes.push(response.body().then(({ length }) => length, () => 0)));
    const scrollTo = (part: number) =>
      page.locator(".virtual").first().evaluate((list, part) => list.scrollTop = part * list.scrollHeight, part);
    await visit("tasks/t2000");
    await sees("Job 2000", ".row.selected");
    await scrollTo(1);
    await sees("Job 2999", ".content");
    await tasks.add("One more");
    await sees("One more", ".content");
    await scrollTo(0);
    await sees("Job 0", ".content");
    await button("Columns").click();
    await sees("Job 2000", ".task-card.selected");
    await scrollTo(0.5);
    await sees("Job 1502", ".content");
    assert(Math.max(...await Promise.all(sizes)) < 200_000);
  },
});
