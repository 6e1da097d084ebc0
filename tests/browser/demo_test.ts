import assert from "node:assert/strict";
import { callerIn } from "../support/in_process.ts";
import { eventually } from "../support/servers.ts";
import { browserTest, demoProject, openBoard, seriousViolations } from "./support.ts";

const BROKEN_CLAIMS = ".node.claim.bad";

browserTest("The demo in a browser", {
  async "the graph turns red from the cause on --break and green on --restore, and replay shows both"(browser) {
    using project = await demoProject();
    await using board = await openBoard(browser, project, { at: "evidence" });
    const { page, button, sees, lacks, visit } = board;
    await sees(/^All \d+ claims hold/, ".verdict");
    assert.equal(await page.locator(".node.bad, .wire.broken").count(), 0);

    const { claims } = await project.json(["demo", ".", "--break"]);
    const stale = claims.filter(({ status }) => status === "stale");
    await sees(`${stale.length} of ${claims.length} claims are stale`, ".verdict");
    await sees("is_correct in spell/grader.py changed", ".verdict");
    assert.deepEqual(await page.locator(".cause").evaluateAll((nodes) => nodes.map(({ title }) => title)), [
      "is_correct",
    ]);
    const red = await page.locator(`${BROKEN_CLAIMS} .clamp`).allTextContents();
    assert.deepEqual(red.sort(), stale.map(({ text }) => text).sort());
    assert(await page.locator(".wire.broken").count() >= stale.length);

    await page.getByRole("link", { name: "Show the rest too" }).click();
    await page.locator(".node.claim.good").first().waitFor();
    await page.locator(".cause").click();
    await page.locator(".panel .diff .added").first().waitFor();
    await page.locator(".node.claim.dimmed").first().waitFor();
    await visit(`evidence/claims/${stale[0].id}`);
    await sees(`cockpit rerun ${stale[0].id}`, ".panel");
    await sees(/^0\.\d+$/, ".citation");
    await page.locator(".panel").getByRole("link", { name: /evaluate\.py/ }).first().click();
    await sees("spell/grader.py", ".panel");
    await sees(/\d/, ".panel .output");
    await visit("evidence/review");
    await sees("spell/grader.py", ".card");
    await visit("now");
    await sees("is_correct in spell/grader.py changed", "#stale");
    await sees(`Broke ${stale.length} claims`, "#unreported");

    await visit("evidence");
    await project.json(["demo", ".", "--restore"]);
    await sees(/^All \d+ claims hold/, ".verdict");
    await lacks(".wire.broken");

    await visit("timeline?kind=claim.seen");
    await page.getByRole("link", { name: /claims broke/ }).click();
    await page.getByRole("link", { name: "Replay from here" }).click();
    await eventually(async () => await page.locator(BROKEN_CLAIMS).count() === stale.length);
    await page.getByRole("slider").press("End");
    await sees(/^All \d+ claims hold/, ".verdict");
    await page.getByRole("slider").press("Home");
    await sees("No claims yet");
    await button("Board").click();
    await page.locator(".columns").waitFor();
    assert.equal(await page.locator(".task-card.done").count(), 0);
    await button("3×").click();
    await button("Play").click();
    await page.locator(".task-card").first().waitFor();
  },

  async "the graph pans and zooms, a metric is plotted, and a premise is rejected"(browser) {
    using project = await demoProject();
    const call = callerIn(project);
    await using board = await openBoard(browser, project, { at: "evidence" });
    const { page, button, sees, visit } = board;
    const box = () => page.locator(".drawing").boundingBox();
    await eventually(() => page.locator(".drawing").evaluate(({ style }) => style.transform));
    const fitted = await box();
    await button("Zoom in").click();
    const zoomed = await box();
    assert(zoomed.width > 1.2 * fitted.width);
    await page.locator(".frame").press("ArrowRight");
    assert((await box()).x < zoomed.x);
    await page.keyboard.press("0");
    assert((await box()).width <= fitted.width);

    project.write("score.py", "import json, sys\njson.dump({'score': float(sys.argv[1])}, open('score.json', 'w'))\n");
    const runs = [];
    for (const score of ["0.25", "0.75"]) runs.push(await project.json(["run", "--", "python3", "score.py", score]));
    const premise = await call("premise", { text: "Scores are comparable" });
    const cited = { run: runs[1].id, path: "score.json", key: "score", premises: [premise.id] };
    const claim = await call("claim", { text: "The score is 0.75", ...cited });
    await visit(`evidence/claims/${claim.id}`);
    await page.getByRole("link", { name: "0.25 · python3 score.py 0.25" }).waitFor();

    await visit(`evidence/hypotheses/${premise.id}`);
    await button("Reject", page.locator(".card.selected")).click();
    await sees("Stale", ".card.selected");

    await visit("evidence");
    await button("Claims only").click();
    await sees("Rejected", ".node.premise.cause");
    assert.equal(await page.locator(".node.run, .node.file").count(), 0);
    await visit(`evidence/claims/${claim.id}`);
    await button("Retract").click();
    await button("Retract", page.getByRole("dialog")).click();
    await sees("Retracted", ".panel");
  },

  async "every view passes axe in both themes and fits 400 px"(browser) {
    using project = await demoProject();
    await project.json(["demo", ".", "--break"]);
    const call = callerIn(project);
    const first = async (operation: string, list: string, input = {}) => (await call(operation, input))[list][0];
    const [claim] = (await call("status")).stale;
    const paths = [
      ...["now", "evidence", `evidence/graph/${claim.id}`, `evidence/claims/${claim.id}`, "evidence/hypotheses"],
      ...[
        "evidence/plan",
        "evidence/review",
        "evidence/tour",
        "prompt",
        "timeline/replay",
        "timeline/replay?show=board",
      ],
      `tasks/${(await first("task list", "tasks")).id}`,
      `evidence/runs/${(await first("runs", "runs")).id}`,
      `threads/${(await first("threads", "threads")).topic}`,
      `decisions/${(await first("adr list", "adrs")).id}`,
      `decisions/${(await first("decisions", "decisions")).id}`,
      `timeline/${(await first("log", "events")).id}`,
    ];
    await using board = await openBoard(browser, project);
    const { page, visit, lacks } = board;
    const violations: string[] = [];
    const themes = ["light", "dark"];
    async function audit(place: string) {
      themes.reverse();
      await lacks(".loading");
      for (const [colorScheme, width] of [[themes[0], 1360], [themes[1], 400]]) {
        await page.emulateMedia({ colorScheme });
        await page.setViewportSize({ width, height: 800 });
        violations.push(...(await seriousViolations(page)).map((found) => `${place} (${colorScheme}) ${found}`));
      }
      const spills = await page.locator("html, .content, .panel-body, .page-header, dialog")
        .evaluateAll((boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className));
      assert.deepEqual(spills, [], place);
    }
    for (const path of paths) await visit(path).then(() => audit(path));
    await visit("tasks");
    await board.sees("Write up the result");
    for (const key of ["c", "Control+k", "?"]) {
      await lacks("dialog");
      await page.keyboard.press(key);
      await page.getByRole("dialog").waitFor();
      await audit(`The dialog of ${key}`);
      await page.keyboard.press("Escape");
    }
    assert.deepEqual(violations, []);

    await page.locator("h1").evaluate(({ style }) => style.color = "var(--line)");
    assert.match((await seriousViolations(page)).join(), /color-contrast/, "axe sees the page's colours");
  },
}, ["python3"]);
