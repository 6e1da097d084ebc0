import assert from "node:assert/strict";
import { Host, sharedProject } from "../share/host.ts";
import { Project } from "../support/project.ts";
import { connectMcp } from "../support/servers.ts";
import { browserTest, openBoard } from "./support.ts";

const MONEY = "def total(items):\n    return sum(items)\n";
const PULL_REQUEST = "https://example.com/shop/pull/7";

browserTest("Reviewing tasks in a browser", {
  async "a finished task has its proof, criteria, unexercised changes and pull request"(browser) {
    using project = Project.create({
      ".gitignore": "__pycache__/\n",
      "money.py": MONEY,
      "test_money.py": "from money import total\nassert total([1, 2]) == 3\n",
      ".context/system.md": "## Checks\n\n- test: `python3 test_money.py`\n",
      ".context/state.md": "## Tasks\n\n- [ ] Round <!-- id:a -->\n- [ ] Ship <!-- id:b -->\n  - [ ] AC: Tagged\n",
    });
    project.commit();
    await using board = await openBoard(browser, project, { at: "tasks/a" });
    await using agent = await connectMcp(project, { name: "codex" });
    const { page, sees, button, visit } = board;
    const section = (title: string) => page.locator(".panel .section").filter({ hasText: title });

    await agent.text("cockpit_update_task", { task_id: "a", accept: ["Halves go up", "check:test"] });
    await sees("the check test was never run", ".panel");
    assert.equal(await section("Acceptance criteria").getByRole("checkbox").count(), 1);
    await agent.text("cockpit_take_task", { task_id: "a" });
    const changed = `${MONEY}\ndef round_half(value):\n    return int(value + 0.5)\n`;
    project.write("money.py", changed);
    await project.json(["verify"]);
    await agent.text("cockpit_update_task", { task_id: "a", pr: PULL_REQUEST });
    await agent.text("cockpit_toggle_task", { task_id: "a", tick: [1] });

    await sees("Proven", ".panel");
    await section("Checks when it was finished").getByText("Passed").waitFor();
    await section("run by no passing check").getByText("round_half").waitFor();
    assert.equal(await section("Acceptance criteria").getByLabel("Met", { exact: true }).count(), 2);
    assert.equal(await page.getByRole("link", { name: PULL_REQUEST }).getAttribute("href"), PULL_REQUEST);
    await sees("codex", ".panel .facts");
    project.write("money.py", changed.replace("sum(items)", "sum(items) + 0"));
    await sees("Needs a recheck", ".panel");

    // What a person overrules is said too, and what is no web address stays text.
    await agent.text("cockpit_update_task", { task_id: "b", pr: "javascript:void(0)" });
    await visit("tasks/b");
    await sees("javascript:void(0)", ".panel .facts");
    assert.equal(await page.locator(".panel a[href^=javascript]").count(), 0);
    await button("Mark done").click();
    await sees("Finished although not every check passed");
    await sees("Not met when the task was finished", ".criterion");
    await agent.text("cockpit_update_task", { task_id: "b", clear: ["criteria"] });
    await board.lacks(".criterion");
    await section("Not met when the task was finished").getByText("Tagged").waitFor();
  },

  async "a shared board says where a holder is, and what the remote lacks"(browser) {
    await using host = await Host.start("file");
    const { first, tasks: [one, two], join } = await sharedProject(host, ["one", "two", "three"]);
    const other = await join();
    other.git("checkout", "-qb", "parser");
    await using agent = await connectMcp(other, { name: "codex" });
    await agent.text("cockpit_take_task", { task_id: one });
    await first.json(["sync"]);
    await using board = await openBoard(browser, first, { at: `tasks/${one}` });
    const { page, sees, button, visit } = board;
    const rowOf = (text: string) => page.locator(".content .row").filter({ hasText: new RegExp(`^${text}`) });
    await sees(/’s machine/, ".panel .facts");
    await sees("parser", ".panel .facts");

    host.refuseBoard(true);
    await visit(`tasks/${two}`);
    await button("Take").click();
    await sees("in this clone alone", ".toasts");
    await rowOf("two").getByText("Held here only").waitFor();
    await page.getByRole("checkbox", { name: "three" }).click();
    await rowOf("three").getByText("Not pushed").waitFor();
    assert.equal(await page.locator(".content").getByText("Not pushed").count(), 1);
    assert.match((await first.json(["show", two])).text, /Held in this clone alone/);

    host.refuseBoard(false);
    await first.json(["sync"]);
    for (const text of ["Held here only", "Not pushed"]) {
      await page.locator(".content").getByText(text).waitFor({ state: "detached" });
    }
  },
}, ["python3"]);
