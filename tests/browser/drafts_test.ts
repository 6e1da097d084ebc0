// Typed words are never lost, and never sent twice.

import assert from "node:assert/strict";
import { callerIn } from "../support/in_process.ts";
import { Project } from "../support/project.ts";
import { connectMcp, eventually, serve } from "../support/servers.ts";
import { browserTest, openBoard, writesOf } from "./support.ts";

const STATE = ".context/state.md";
const TITLE = "What is to be done";
const composerOf = (page) => page.locator(".composer textarea");
const holds = (field, text: string) => eventually(async () => await field.inputValue() === text);

/** Types as an input method does: `compose` shows a word in the making, and `choose` ends it. */
async function inputMethodOf({ context, page }) {
  const devtools = await context.newCDPSession(page);
  return {
    compose: (text: string) =>
      devtools.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length }),
    choose: (text: string) => devtools.send("Input.insertText", { text }),
  };
}

async function anotherTab({ context, page }) {
  const tab = await context.newPage();
  await tab.goto(page.url());
  return tab;
}

browserTest("Drafts in a browser", {
  async "a conflict is settled field by field, and a discarded draft comes back"(browser) {
    using project = Project.create();
    const call = callerIn(project, "codex");
    const { task_id } = await call("task add", { text: "Parse", notes: "one\ntwo" });
    await using agent = await connectMcp(project, { name: "codex" });
    await agent.text("cockpit_take_task");
    await using board = await openBoard(browser, project, { at: `tasks/${task_id}` });
    const { page, button, sees, lacks } = board;
    const dialog = page.getByRole("dialog");
    const [title, notes] = [dialog.getByLabel(TITLE), dialog.getByLabel("Notes")];
    const conflictOver = (label: string) => dialog.getByRole("alert").filter({ hasText: label });
    await button("Edit").click();
    await title.fill("Parse fast");
    await notes.fill("one\ntwo\nmine");
    await button("Discard draft").click();
    await holds(notes, "one\ntwo");
    await button("Restore my draft").click();
    await holds(notes, "one\ntwo\nmine");

    await call("task edit", { task_id, text: "Parse well", notes: "zero\none\ntwo\ntheirs" });
    await button("Use theirs", conflictOver(TITLE)).click();
    await holds(title, "Parse well");
    assert.equal(await notes.inputValue(), "one\ntwo\nmine");
    await button("Keep both", conflictOver("Notes")).click();
    await holds(notes, "zero\none\ntwo\ntheirs\nmine");

    await title.fill(" ");
    await button("Save").click();
    await sees(`“${TITLE}” is blank`, "dialog");
    assert.doesNotMatch(await dialog.getByRole("alert").textContent(), /task_id/);
    await title.fill("Parse well");
    await button("Save").click();
    await lacks("dialog");
    const { record } = await call("show", { id: task_id });
    assert.deepEqual([record.text, record.notes], ["Parse well", "zero\none\ntwo\ntheirs\nmine"]);
  },

  async "an edit follows a task that is given an id by hand, and its words outlive the task"(browser) {
    using project = Project.create({
      [STATE]: "## Tasks\n\n- [ ] Write the parser\n- [ ] Write the lexer\n",
    });
    await using board = await openBoard(browser, project, { at: "tasks" });
    const { page, button, sees, lacks } = board;
    const notes = page.getByRole("dialog").getByLabel("Notes");
    await page.getByRole("link", { name: "Write the parser" }).click();
    await button("Edit").click();
    await notes.fill("By hand");
    // The person saves while the page still waits for the task under its new id.
    const saving = Promise.withResolvers();
    await page.route("**/task/details", async (route) => {
      if (route.request().postDataJSON().task_id === "parser") await saving.promise;
      await route.continue();
    });
    project.write(STATE, project.read(STATE).replace("the parser", "the parser <!-- id:parser -->"));
    await page.waitForURL(/tasks\/parser/);
    await button("Save").click();
    saving.resolve();
    await lacks("dialog");
    assert.match(project.read(STATE), /id:parser -->\n\s+> By hand\n/);

    await button("Edit").click();
    await notes.fill("Worth keeping");
    await callerIn(project, "codex")("task rm", { task_id: "parser" });
    await page.reload();
    await button(/^Drafts/).click();
    await sees("Worth keeping", "dialog");
    await button("Discard draft").click();
    await button("Undo").click();
    await page.reload();
    await button(/^Drafts/).click();
    await sees("Worth keeping", "dialog");
  },

  async "two tabs keep their own words, and neither offers what has been sent"(browser) {
    using project = Project.create();
    await callerIn(project, "codex")("say", { topic: "login", title: "Plan", body: "Use cookies" });
    await using board = await openBoard(browser, project, { at: "threads/login" });
    const { page: first } = board;
    await composerOf(first).fill("From the first");
    const second = await anotherTab(board);
    await holds(composerOf(second), "From the first");
    await composerOf(second).fill("From the second");
    await composerOf(first).pressSequentially(" tab");
    for (const tab of [first, second]) await tab.reload();
    await holds(composerOf(first), "From the first tab");
    await holds(composerOf(second), "From the second");

    const third = await anotherTab(board);
    await holds(composerOf(third), "From the first tab");
    await composerOf(third).press("Control+Enter");
    await holds(composerOf(third), "");
    await holds(composerOf(first), "");
    assert.equal(await composerOf(second).inputValue(), "From the second");
  },

  async "a message whose answer was lost is posted once, after a restart and a reload too"(browser) {
    using project = Project.create();
    const call = callerIn(project, "codex");
    await call("say", { topic: "login", title: "Plan", body: "Use cookies" });
    await using board = await openBoard(browser, project, { at: "threads/login" });
    const { page, server, sees, visit } = board;
    const loseAnswer = (path: string) =>
      page.route(path, (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await loseAnswer("**/say");
    await composerOf(page).fill("Only once");
    await page.keyboard.press("Control+Enter");
    await sees("The server is not answering", ".composer");

    await server.stop();
    await using _restarted = await serve(project, { port: server.port, env: { COCKPIT_TOKEN: server.token } });
    await page.reload();
    await holds(composerOf(page), "Only once");
    await composerOf(page).press("Control+Enter");
    await sees("nothing was saved twice", ".toasts");
    await holds(composerOf(page), "");
    assert.deepEqual((await call("read", { topic: "login" })).entries.map(({ body }) => body), [
      "Use cookies",
      "Only once",
    ]);

    await visit("tasks");
    await loseAnswer("**/task/add");
    const quickAdd = page.getByLabel("Add a task and press Enter");
    await quickAdd.fill("One task");
    await quickAdd.press("Enter");
    await sees("The server is not answering", ".toasts");
    await holds(quickAdd, "One task");
    await page.reload();
    const answered = page.waitForResponse("**/task/add");
    await quickAdd.press("Enter");
    await answered;
    assert.equal((await call("task list")).tasks.length, 1);

    // The next task has been begun by the time that this one fails.
    const typedOn = Promise.withResolvers();
    await page.route("**/task/add", (route) => typedOn.promise.then(() => route.abort()), { times: 1 });
    await quickAdd.fill("Second");
    await quickAdd.press("Enter");
    await holds(quickAdd, "");
    await quickAdd.fill("Third");
    typedOn.resolve();
    await board.button(/^Drafts/).click();
    await sees("Second", "dialog .card");
    assert.equal(await quickAdd.inputValue(), "Third");
  },

  async "sent words leave the box, and a word that is being composed stays whole"(browser) {
    using project = Project.create();
    const call = callerIn(project, "codex");
    await call("say", { topic: "login", title: "Plan", body: "Use cookies" });
    await using board = await openBoard(browser, project, { at: "threads/login" });
    const { page, page: { keyboard }, sees, visit } = board;
    const { compose, choose } = await inputMethodOf(board);
    const writes = writesOf(page);
    const held = Promise.withResolvers();
    await page.route("**/say", (route) => held.promise.then(() => route.continue()));
    await composerOf(page).fill("Agreed.");
    await keyboard.press("Control+Enter");
    await keyboard.type(" Next: ");
    await compose("ni");
    held.resolve();
    await sees("Agreed.", ".markdown");
    await compose("nihao");
    await choose("你好");
    await holds(composerOf(page), "Next: 你好");

    await visit("tasks");
    await board.button("New task").click();
    await compose("ce");
    await call("task add", { text: "From an agent" });
    await sees("From an agent");
    for (const key of ["Enter", "Control+Enter", "Escape"]) await keyboard.press(key);
    await compose("ceshi");
    await choose("测试");
    await holds(page.getByLabel(TITLE), "测试");
    assert.deepEqual(writes, ["say"]);
    await keyboard.press("Escape");

    // Questions come and go around the one that is being answered.
    const ask = (question: string, blocking = false) => call("decide", { question, blocking, wait_seconds: 0 });
    const first = await ask("Which store?");
    const second = await ask("Which cache?");
    await visit("now");
    const answer = page.locator(".card").filter({ hasText: "Which cache?" }).getByRole("textbox");
    await answer.focus();
    await compose("huan");
    await ask("Which bucket?", true);
    await sees("Which bucket?");
    await board.server.call("answer", { id: first.id, text: "Files" });
    await page.getByText("Which store?").first().waitFor({ state: "detached" });
    await compose("huancun");
    await choose("缓存");
    await holds(answer, "缓存");

    // The question itself goes in the middle of a sentence, whose keys must not become shortcuts.
    await board.server.call("answer", { id: second.id, text: "None" });
    await answer.waitFor({ state: "detached" });
    await keyboard.press("2");
    await sees("Your words are under Drafts", ".toasts");
    await board.button(/^Drafts/).click();
    await sees("缓存2", "dialog");
    assert.match(page.url(), /#\/now$/);
  },
});
