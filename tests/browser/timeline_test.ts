import assert from "node:assert/strict";
import { callerIn } from "../support/in_process.ts";
import { Project } from "../support/project.ts";
import { connectMcp } from "../support/servers.ts";
import { browserTest, openBoard } from "./support.ts";

browserTest("The Timeline in a browser", {
  async "days have headings, events read as words and links, and leaving a replay is said"(browser) {
    using project = Project.create({ "score.txt": "0.91\n" });
    const call = callerIn(project);
    await call.session().write((transaction) => {
      transaction.record("blocker.added", { text: "Long ago" }, { time: "2026-03-01T23:30:00.000Z" });
    });
    const { task_id } = await call("task add", { text: "Measure the score" });
    await using agent = await connectMcp(project, { args: ["--tools", "all"] });
    await agent.text("cockpit_take_task", { task_id });
    const run = await project.json(["run", "--dep", "score.txt", "--", "cp", "score.txt", "out.txt"]);
    const cited = ["--run", run.id, "--path", "out.txt", "--match", "([\\d.]+)"];
    await project.json(["claim", "The score is 0.91", ...cited]);
    await project.cli(["claim", "The score is 0.97", ...cited]);
    await call("say", { topic: "plan", body: "Looks **good**" });
    await project.json(["handover", "## Done\n\nThe **score**"]);
    project.write("score.txt", "0.5\n");
    await project.json(["status"]);

    await using board = await openBoard(browser, project, { at: "timeline", timezoneId: "Asia/Tokyo" });
    const { page, sees, lacks, visit } = board;
    await sees("Done The score", ".content");
    const days = await page.locator(".day").allInnerTexts();
    assert.equal(days.at(-1), "Monday, March 2, 2026");
    assert.match(days[0], /^(Today|Yesterday)$/);

    const { events } = await call("log");
    for (const { id, type } of events) {
      await visit(`timeline/${id}`);
      await sees(id, ".panel");
      await sees("Raw data", ".panel");
      const text = await page.locator(".panel-body").innerText();
      assert(!/[{}]|undefined/.test(text), `${type}: ${text}`);
    }
    const eventOf = (wanted) => events.find(({ type }) => type === wanted);
    await visit(`timeline/${eventOf("run.recorded").id}`);
    await sees("Stale", ".panel");
    await visit(`timeline/${eventOf("refused").id}`);
    await sees(/0\.97/, ".panel .notice");
    await sees(/out\.txt/, ".panel .notice");

    await visit(`timeline/replay?clock=${eventOf("claim.seen").clock}`);
    await page.locator(".player").getByRole("link", { name: "Break or repair" }).click();
    await sees("score.txt changed", ".panel .row");
    await page.locator(".panel").getByRole("link", { name: "The score is 0.91" }).click();
    await sees("You have left the replay");
    await page.getByRole("link", { name: "Back to the replay" }).click();
    await lacks(".left-replay");

    await visit(`timeline/replay?show=board&clock=${eventOf("task.taken").clock}`);
    await page.locator(".columns").getByRole("link", { name: "Measure the score" }).click();
    await sees("You have left the replay");
    await page.getByRole("link", { name: "Prompt", exact: true }).click();
    await lacks(".left-replay");
  },
}, ["cp"]);
