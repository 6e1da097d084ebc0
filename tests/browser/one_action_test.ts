// One gesture gives one action, on what the person saw. The steps use the raw mouse, which unlike a locator's click
// does not wait for the page to be ready for it.

import assert from "node:assert/strict";
import { callerIn } from "../support/in_process.ts";
import { Project } from "../support/project.ts";
import { connectMcp, eventually } from "../support/servers.ts";
import { browserTest, openBoard, stopTime, writesOf } from "./support.ts";

const STATE = ".context/state.md";
const boardOf = (texts: string[]) =>
  Project.create({ [STATE]: `## Tasks\n\n${texts.map((text) => `- [ ] ${text} <!-- id:${text} -->\n`).join("")}` });
const rowOf = (page, name: string) =>
  page.locator(".content .row").filter({ has: page.getByRole("checkbox", { name, exact: true }) });

/** Rests the pointer on a control, once that takes clicks, and gives the point. */
async function aimAt(control) {
  await control.hover();
  const { x, y, width, height } = await control.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

/** One click where the pointer is. A count of 2 makes it the second half of a double click. */
async function click(page, clickCount = 1) {
  await page.mouse.down({ clickCount });
  await page.mouse.up({ clickCount });
}

const question = (text: string, options: string[]) => ({ question: text, options, recommendation: 0, reason: "Why" });

browserTest("One gesture, one action", {
  async "on questions and premises"(browser) {
    using project = Project.create();
    const call = callerIn(project, "codex");
    await using agent = await connectMcp(project, { name: "codex" });
    const ask = (...args) => agent.text("cockpit_decide", { ...question(...args), wait_seconds: 0 });
    await ask("Which store?", ["Keep it", "Move it"]);
    await ask("Which cache?", ["Keep it", "Move it"]);
    await using board = await openBoard(browser, project);
    const { page, button, sees, visit } = board;
    const writes = writesOf(page);

    // A double click, with the other question sliding under the pointer between its halves.
    await aimAt(button("Move it").first());
    await click(page);
    await eventually(async () => await button("Move it").count() === 1);
    await click(page, 2);

    // An arriving question puts another option where the pointer rests.
    const point = await aimAt(button("Move it"));
    const startTime = await stopTime(page);
    await call("decide", { ...question("And the table?", ["Copy it", "Drop it"]), blocking: true });
    await button("Drop it").waitFor();
    const dropIt = await button("Drop it").boundingBox();
    assert(dropIt.y < point.y && point.y < dropIt.y + dropIt.height);
    await click(page);
    await sees("The page moved just as you clicked", ".toasts");
    assert.deepEqual(writes, ["answer"]);
    await startTime();
    await button(/^Copy it/).click();
    await eventually(() => writes.length === 2);

    await call("premise", { text: "The data is sorted" });
    await visit("evidence/hypotheses");
    await aimAt(button("Reject"));
    await click(page);
    await sees("Rejected", ".card header");
    await click(page, 2);
    await sees("Rejected", ".card header");
    assert.deepEqual(writes, ["answer", "answer", "premise"]);
  },

  async "on tasks, with the mouse and with keys that are held"(browser) {
    using project = boardOf(["a", "b", "c", "d", "e", "f", "g", "h"]);
    await using agent = await connectMcp(project, { name: "codex" });
    await agent.text("cockpit_take_task", { task_id: "b" });
    await using board = await openBoard(browser, project, { at: "tasks" });
    const { page, page: { keyboard }, button, sees, lacks } = board;
    const writes = writesOf(page);
    const box = (name: string, state = {}) => page.getByRole("checkbox", { name, exact: true, ...state });

    await rowOf(page, "a").hover();
    await aimAt(button("Delete", rowOf(page, "a")));
    await click(page);
    await sees("Deleted “a”");
    await click(page, 2);
    assert.deepEqual(writes.splice(0), ["task/rm"]);

    await aimAt(box("b"));
    await click(page);
    await rowOf(page, "b").getByText("codex").waitFor({ state: "detached" });
    await click(page, 2);
    assert.deepEqual(writes.splice(0), ["task/done"]);

    // Quick clicks on things that stayed put all count, even where the browser takes them for a double click.
    const [c, d] = [await aimAt(box("c")), await aimAt(box("d"))];
    await page.mouse.click(c.x, c.y);
    await page.mouse.move(d.x, d.y);
    await click(page, 2);
    await eventually(() => /\[x\] b.*\[x\] c.*\[x\] d/s.test(project.read(STATE)));
    assert.deepEqual(writes.splice(0), ["task/done", "task/done"]);

    async function hold(key: string, afterFirst: () => Promise<unknown>) {
      await keyboard.down(key);
      await afterFirst();
      for (let repeat = 0; repeat < 3; repeat++) await keyboard.down(key);
      await keyboard.up(key);
    }
    await rowOf(page, "e").getByRole("link").focus();
    await hold("Delete", () => sees("Deleted “e”"));
    await hold("x", () => eventually(() => project.read(STATE).includes("[x] f")));
    await box("g").focus();
    await hold("Enter", () => eventually(() => project.read(STATE).includes("[x] g")));
    await hold("e", () => page.getByLabel("What is to be done").waitFor());
    assert.equal(await page.getByLabel("What is to be done").inputValue(), "g");
    await keyboard.press("Escape");
    await lacks("dialog");
    assert.deepEqual(writes.splice(0), ["task/rm", "task/done", "task/done"]);

    await aimAt(button("New task"));
    await click(page);
    await page.getByRole("dialog").waitFor();
    await click(page, 2);
    await keyboard.type("still open");
    assert.equal(await page.getByLabel("What is to be done").inputValue(), "still open");
    await keyboard.press("Escape");

    // An agent finishes the task, and the button that has the focus becomes Reopen.
    await board.visit("tasks/h");
    await agent.text("cockpit_take_task", { task_id: "h" });
    await sees("codex", ".panel");
    await button("Mark done").focus();
    await stopTime(page);
    await callerIn(project, "codex")("task done", { task_id: "h" });
    await button("Reopen").waitFor();
    await keyboard.press("Enter");
    await sees("The page moved just as you clicked", ".toasts");
    // Nor do the task's own keys act on what has just changed.
    for (const key of ["x", "Delete"]) await keyboard.press(key);
    await page.evaluate("new Promise(requestAnimationFrame)");
    assert.deepEqual(writes, []);
  },

  async "with keys, on a row that someone else has just changed"(browser) {
    using project = boardOf(["a", "b", "c"]);
    await using board = await openBoard(browser, project, { at: "tasks" });
    const { page, page: { keyboard }, sees } = board;
    const writes = writesOf(page);
    await rowOf(page, "a").getByRole("link").focus();
    const startTime = await stopTime(page);
    await callerIn(project, "codex")("task done", { task_id: "a" });
    await page.getByRole("checkbox", { name: "a", exact: true, checked: true }).waitFor();
    for (const key of ["x", "Delete"]) await keyboard.press(key);
    await sees("The page moved", ".toasts");
    assert.deepEqual(writes, []);
    await startTime();
    await keyboard.press("x");
    await eventually(() => writes.length === 1);
  },

  async "with a finger"(browser) {
    using project = boardOf(["a", "b"]);
    const phone = { at: "tasks?state=ready", hasTouch: true, viewport: { width: 390, height: 800 } };
    await using board = await openBoard(browser, project, phone);
    const { page } = board;
    const writes = writesOf(page);
    const first = page.getByRole("checkbox", { name: "a", exact: true });
    const { x, y } = await aimAt(first);
    await stopTime(page);
    await page.touchscreen.tap(x, y);
    await first.waitFor({ state: "detached" });
    await page.touchscreen.tap(x, y);
    assert.equal(await page.getByRole("checkbox", { name: "b", exact: true }).isChecked(), false);
    assert.deepEqual(writes, ["task/done"]);
    assert.match(page.url(), /#\/tasks\?/);
  },

  async "a menu acts on the choice that is confirmed"(browser) {
    using project = Project.create();
    const call = callerIn(project, "codex");
    await call("say", { topic: "login", title: "Plan", body: "Use cookies" });
    await using board = await openBoard(browser, project, { at: "threads/login" });
    const { page, page: { keyboard }, sees } = board;
    const writes = writesOf(page);
    const menu = page.getByLabel("Status", { exact: true });
    await menu.focus();
    await keyboard.press("ArrowDown");
    await sees("Press Enter to confirm");
    await keyboard.press("Escape");
    assert.equal(await menu.inputValue(), "OPEN");
    for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await keyboard.press(key);
    await eventually(async () => (await call("read", { topic: "login" })).status === "BLOCKED");
    assert.deepEqual(writes, ["set-status"]);
  },
});

browserTest("Keeping one's place", {
  async "a filter starts at the top, a tick leaves the focus near, and an undo that failed can be tried again"(
    browser,
  ) {
    using project = boardOf(Array.from({ length: 300 }, (_, index) => `job${index}`));
    await using board = await openBoard(browser, project, { at: "tasks?state=ready" });
    const { page, page: { keyboard }, button, sees } = board;
    const list = page.locator(".content .virtual");
    const focusedText = () => page.evaluate("document.activeElement.textContent");
    await list.evaluate((element) => element.scrollTo(0, 3_000));
    await sees("job90", ".content");
    await page.getByLabel("Filter", { exact: true }).fill("job1");
    await eventually(async () => await list.evaluate((element) => element.scrollTop) === 0);

    await rowOf(page, "job10").getByRole("link").focus();
    await keyboard.press("x");
    await eventually(async () => await focusedText() === "job11");

    await keyboard.press("Delete");
    await page.route("**/task/restore", (route) => route.abort(), { times: 1 });
    await button("Undo").click();
    await sees("The server is not answering", ".toasts");
    await button("Undo").click();
    await rowOf(page, "job11").waitFor();
  },
});
