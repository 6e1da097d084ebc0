import assert from "node:assert/strict";
import { openEvidence } from "../../lib/evidence/evidence.ts";
import { keepCopy } from "../../lib/evidence/inputs/copies.ts";
import { agentIn, personIn } from "../oversight/lab.ts";
import { projectWithCockpit } from "../support/installed.ts";
import { connectMcp, eventually } from "../support/servers.ts";
import { browserTest, openBoard, seriousViolations } from "./support.ts";

const MODEL = `export function gentle(rate) {
  return rate;
}

export function steep(rate) {
  return rate / 2;
}
`;
const TRAIN = String.raw`import { writeFileSync as write } from "node:fs";
import { gentle, steep } from "./model.mjs";
const flag = (name) => Number(process.argv[process.argv.indexOf(name) + 1]);
const rate = flag("--lr");
const acc = (rate < 1 ? gentle(rate) : steep(rate)) + flag("--seed") / 100 + Number(process.env.BONUS ?? 0);
for (let step = 0; step < 200; step++) console.log("step " + step);
console.log("finished with " + acc);
write("results.json", JSON.stringify({ acc }));
write("curve.csv", "name,note\nfirst,<b>rate " + rate + "</b>\n");
write("curve.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="120" height="40"></svg>');
write("credentials.json", '{"user": "swordfish"}');
`;
const PAPER = "# Results\n\nIt reaches 0.5 at a steep rate. <!-- claim:steep -->\n";

/** Two real runs, one through each function of the model. The other records are copies, which cost no process. */
async function openSweep() {
  const project = projectWithCockpit({ "model.mjs": MODEL, "train.mjs": TRAIN, "paper.md": PAPER });
  project.commit();
  const [agent, person] = [agentIn(project), personIn(project)];
  const train = (lr, env = []) => agent("run", { command: ["node", "train.mjs", "--lr", lr, "--seed", "0"], env });
  const [gentle, steep] = [await train("0.1"), await train("1")];
  const cite = (run, text, id) => agent("claim", { text, id, run: run.id, path: "results.json", key: "acc" });
  const [holding, breaking] = [await cite(gentle, "It reaches 0.1"), await cite(steep, "It reaches 0.5", "steep")];
  const records = new Map(
    openEvidence(agent.session()).runs
      .map((run) => [run.id, run]),
  );
  const record = (events) =>
    agent.session().write((transaction) => events.forEach((event) => transaction.record(...event)));

  async function addRuns(rates: number[], seeds: number[]) {
    const events = [];
    for (const [rate, seed] of rates.flatMap((rate) => seeds.map((seed) => [rate, seed]))) {
      const acc = Number(((rate < 1 ? rate : rate / 2) + seed / 100).toFixed(6));
      const hash = await keepCopy(project.root, new TextEncoder().encode(JSON.stringify({ acc })));
      events.push(["run.recorded", {
        ...records.get(rate < 1 ? gentle.id : steep.id),
        id: `run-${String(rate * 1000).padStart(4, "0")}${String(seed).padStart(4, "0")}`,
        command: ["node", "train.mjs", "--lr", String(rate), "--seed", String(seed)],
        outputs: { "results.json": { hash, bytes: 12, how: "replaced", before: { bytes: 12 } } },
      }]);
    }
    await record(events);
  }
  /** Every twentieth rests on the steep run. */
  function addClaims(count: number) {
    return record(Array.from({ length: count }, (_, index) => {
      const { evidence } = index % 20 === 10 ? breaking : holding;
      return ["claim.recorded", { id: `claim-${1e7 + index}`, text: `Variant ${index}`, evidence }];
    }));
  }
  return {
    ...{ project, agent, person, train, gentle, steep, holding, breaking, addRuns, addClaims },
    editSteep: (body: string) => project.write("model.mjs", MODEL.replace("rate / 2", body)),
    [Symbol.dispose]: () => project[Symbol.dispose](),
  };
}

function cellsOf(page): Promise<string[][]> {
  return page.locator(".table tbody tr[aria-rowindex]")
    .evaluateAll((rows) => rows.map((row) => [...row.cells].slice(0, -1).map((cell) => cell.textContent.trim())));
}

/** Fails with the difference if `probe` never gives `expected`. */
async function becomes(probe: () => Promise<unknown>, expected: unknown) {
  await eventually(async () => JSON.stringify(await probe()) === JSON.stringify(expected)).catch(() => {});
  assert.deepEqual(await probe(), expected);
}

function redClaimsInView(page): Promise<number> {
  return page.locator(".node.claim.bad").evaluateAll((cards) =>
    cards.filter((card) => {
      const [box, frame] = [card, card.closest(".frame")].map((element) => element.getBoundingClientRect());
      return box.top >= frame.top && box.bottom <= frame.bottom && box.left >= frame.left && box.right <= frame.right;
    }).length
  );
}

browserTest("The Evidence view", {
  async "a sweep is sorted, grouped, filtered and plotted, and its address keeps all that"(browser) {
    using sweep = await openSweep();
    await sweep.addRuns([0.01], [0, 1, 2]);
    await sweep.addRuns([0.1, 1], [1, 2]);
    await using board = await openBoard(browser, sweep.project, { at: "evidence/compare" });
    const { page, button, sees, visit } = board;
    const heading = (name) => button(name, page.locator("thead"));
    const column = async (index) => (await cellsOf(page)).map((cells) => cells[index]);
    await heading("acc").click();
    await becomes(() => column(3), ["0.01", "0.02", "0.03", "0.1", "0.11", "0.12", "0.5", "0.51", "0.52"]);
    await heading("acc").press("Enter");
    await becomes(async () => (await column(3))[0], "0.52");

    // The rates are a factor of ten apart, and so lie evenly.
    const places = () =>
      page.locator(".point").evaluateAll((all) => all.map((point) => parseFloat(point.getAttribute("cx"))));
    const distinctPlaces = async () => [...new Set((await places()).map(Math.round))].sort((a, b) => a - b);
    assert.deepEqual(await distinctPlaces(), [5, 50, 95]);
    await button("Log scale for lr").click();
    await becomes(distinctPlaces, [5, 13, 95]);
    await page.locator(`.point[data-run="${sweep.steep.id}"]`).dispatchEvent("click");
    await sees("--lr 1 --seed 0", ".panel");
    await sees(sweep.steep.id, ".table .selected");
    await page.keyboard.press("j");
    await sees("--lr 0.1 --seed 2", ".panel");
    await page.keyboard.press("ArrowDown");
    await sees("--lr 0.1 --seed 1", ".panel");
    await page.keyboard.press("Escape");

    sweep.editSteep("rate / 3");
    await sees("9 rows, 3 stale");
    assert.deepEqual([await page.locator(".point.stale").count(), await page.locator("tr.outdated").count()], [3, 3]);
    assert.deepEqual(await seriousViolations(page), []);
    await button("lr", page.getByRole("group", { name: "Group by" })).click();
    const groups = [["0.1", "3", "0.110 ± 0.010", ""], ["0.01", "3", "0.020 ± 0.010", ""], ["1", "0", "–", "3 stale"]];
    await becomes(() => cellsOf(page), groups);
    await page.reload();
    await becomes(() => cellsOf(page), groups);
    assert.deepEqual(await distinctPlaces(), [5, 13, 95]);
    assert.equal(await page.locator(".means rect").count(), 2);
    assert.match(page.url(), /script=train\.mjs/);

    await page.locator(".table").getByText("0.020 ± 0.010").click();
    await sees(/^3 rows$/);
    await page.getByLabel("Conditions").fill("lr < 1, acc>0.025 seed!=0");
    await page.keyboard.press("Enter");
    await becomes(() => column(3), ["0.12", "0.11", "0.03"]);
    await page.getByLabel("Conditions").fill("nonsense");
    await page.keyboard.press("Enter");
    await sees("is no condition");
    await button("Clear the choices").click();
    await sees("9 rows, 3 stale");

    // The stale runs are now the oldest of a thousand.
    await sweep.addRuns([0.001], Array.from({ length: 991 }, (_, seed) => seed));
    await sees("1,000 rows, 3 stale");
    assert.equal(await page.locator(".point").count(), 1000);
    assert((await cellsOf(page)).length < 100);
    await page.locator(".table").evaluate((table) => table.scrollTop = table.scrollHeight);
    await sees(sweep.gentle.id, ".table");
    await page.setViewportSize({ width: 390, height: 800 });
    assert(await page.locator(".content").evaluate((content) => content.scrollWidth <= content.clientWidth));
    await visit("evidence/runs?q=--lr+1+--seed+0+stale");
    await page.locator(`.row:has(a[href*="${sweep.steep.id}"])`).getByRole("img", { name: "Stale" }).waitFor();
  },

  async "a run shows its settings, the end of its log, and what it wrote"(browser) {
    using sweep = await openSweep();
    const run = await sweep.train("0.25", ["BONUS=0.5"]);
    const permissions = ["clipboard-read", "clipboard-write"];
    await using board = await openBoard(browser, sweep.project, { at: "evidence/runs", permissions });
    const { page, button, sees } = board;
    await page.getByRole("link", { name: /^BONUS=0\.5 node train\.mjs --lr 0\.25/ }).click();
    await button("Copy", page.locator(".panel .command")).click();
    await button("Copied").waitFor();
    const copied = await page.evaluate("navigator.clipboard.readText()");
    assert.match((await sweep.project.exec("sh", ["-c", copied])).stdout, /finished with 0\.75\n$/);
    const isAtEnd = (log) => log.scrollTop > 0 && log.scrollHeight - log.scrollTop - log.clientHeight < 2;
    assert(await page.locator(".panel .output").evaluate(isAtEnd));

    async function open(path) {
      await page.locator(".panel").getByRole("link", { name: path, exact: true }).click();
      await sees(`As ${run.id} wrote it`, ".panel");
    }
    await open("curve.csv");
    assert.deepEqual(await cellsOf(page), [["first", "<b>rate 0.25</b>"]]);
    sweep.project.write("curve.csv", "name,note\nfirst,by hand\n");
    await sees("has changed since this run wrote it", ".panel");
    assert.deepEqual(await cellsOf(page), [["first", "<b>rate 0.25</b>"]]);
    assert.deepEqual(await seriousViolations(page), []);
    await page.keyboard.press("Escape");
    await open("curve.svg");
    await becomes(() => page.locator(".panel img").evaluate((image) => image.naturalWidth), 120);
    await page.keyboard.press("Escape");
    await open("results.json");
    await sees('{"acc":0.75}', ".panel");
    await page.keyboard.press("Escape");
    await open("credentials.json");
    await sees("so it is not shown", ".panel");
  },

  async "a large graph opens on its broken chain, also in replay, and shows quotes"(browser) {
    using sweep = await openSweep();
    await sweep.addClaims(148);
    await using board = await openBoard(browser, sweep.project, { at: `evidence/claims/${sweep.breaking.id}` });
    const { page, sees, lacks, visit } = board;
    await sees("It reaches 0.5 at a steep rate.", ".quotation");
    sweep.project.write("paper.md", PAPER.replace("0.5", "0.7"));
    await sees("it says 0.7, and should say 0.5", ".quotation");
    await page.getByRole("link", { name: "paper.md:3" }).click();
    await sees("1 quote is out of date", ".verdict");
    await sees("Wrong", ".node.quote");
    await sees("cockpit quotes --update", ".panel");
    sweep.project.write("paper.md", PAPER);

    await visit("evidence");
    await sees("All 150 claims hold", ".verdict");
    sweep.editSteep("rate / 3");
    await becomes(() => redClaimsInView(page), 8);
    await sees("Stale", ".node.quote");
    assert.deepEqual(await seriousViolations(page), []);
    await page.getByRole("link", { name: "Show the rest too" }).click();
    await page.locator(".node.claim.good").first().waitFor();
    await page.locator(".verdict").click();
    await lacks(".node.claim.good");
    await becomes(() => redClaimsInView(page), 8);
    await page.locator(".frame").hover();
    await page.mouse.wheel(0, 3000);
    await becomes(() => redClaimsInView(page), 0);
    await page.getByRole("link", { name: "Show the broken chain" }).press("Enter");
    await becomes(() => redClaimsInView(page), 8);

    await sweep.agent("claims");
    await sweep.agent("blocker add", { text: "The model broke" });
    const [{ clock }] = (await sweep.agent("log", { limit: 1 })).events;
    sweep.editSteep("rate / 2");
    await sees("All 150 claims hold", ".verdict");
    await visit(`timeline/replay?clock=${clock}`);
    await becomes(() => redClaimsInView(page), 8);
    await page.locator(".node-line.cause").click();
    await sees("steep in model.mjs changed", ".panel");
    assert.match(page.url(), new RegExp(`timeline/replay\\?clock=${clock}`));
    await page.getByRole("link", { name: /^Leave the replay/ }).click();
    await sees("All 150 claims hold", ".verdict");
  },

  async "a person vouches for the whole diff that was shown, and for no other"(browser) {
    using sweep = await openSweep();
    const { id } = sweep.breaking;
    const padding = Array.from({ length: 700 }, (_, line) => `  void ${line};\n`).join("");
    sweep.project.write("model.mjs", MODEL.replace("  return rate / 2", `${padding}  return rate * 0.5`));
    await using board = await openBoard(browser, sweep.project, { at: `evidence/claims/${id}` });
    const { page, context, button, sees, lacks } = board;
    await button("Vouch for the changes…").click();
    await sees("return rate * 0.5", "dialog .diff");
    await page.getByLabel("Why they do not affect the claim").click();
    const input = await context.newCDPSession(page);
    await input.send("Input.imeSetComposition", { text: "yiyang", selectionStart: 6, selectionEnd: 6 });
    await input.send("Input.insertText", { text: "结果一样" });

    sweep.editSteep("0.5 * rate");
    await sees("0.5 * rate", ".panel .diff");
    await sees("return rate * 0.5", "dialog .diff");
    await button(/^Vouch for diff/).click();
    await sees("nothing was vouched for", "dialog");
    assert.equal((await sweep.person("why", { id })).status, "stale");
    await button("Read the present changes").click();
    await sees("0.5 * rate", "dialog .diff");
    await button(/^Vouch for diff/).click();
    await lacks("dialog");

    const { status, vouched } = await sweep.person("why", { id });
    assert.deepEqual([status, vouched.reason], ["valid", "结果一样"]);
    await sees(`tester vouched that diff ${vouched.diff} does not affect it`, ".vouch");
    await sees("0.5 * rate", ".vouch .diff");
    await button("Take the vouch back").click();
    await sees("Why it no longer holds", ".panel");
  },

  async "a stage closes on an agent's claim, and whatever was closed can be reopened"(browser) {
    using sweep = await openSweep();
    const { project, person } = sweep;
    await person("plan add", { title: "Measure", needs: ["claim"], human: true });
    await using mcp = await connectMcp(project, { args: ["--tools", "all"] });
    await mcp.text("cockpit_hypothesis", { id: "H1", label: "Steep is better" });
    const { id: premise } = await person("premise", { text: "Seeds do not matter" });
    const cited = {
      evidence: [{ run: sweep.steep.id, path: "results.json", key: "acc" }],
      hypothesis: "H1",
      premises: [premise],
    };
    await mcp.text("cockpit_claim", { text: "Steep gives 0.5", ...cited });
    const { id } = (await person("claims")).claims.at(-1);
    await using board = await openBoard(browser, project, { at: "evidence/plan" });
    const { page, button, sees, visit } = board;
    await sees("Steep gives 0.5", ".stages");
    await button("Approve and close").click();
    await sees("Approved by tester");
    assert.deepEqual((await person("plan show")).stages[0].met_by, [id]);
    await button("Reopen").press("Enter");
    await button("Approve and close").waitFor();

    await visit(`evidence/hypotheses/${premise}`);
    const card = page.locator(".card.selected");
    await button("Reject", card).click();
    await sees("Stale", ".card.selected");
    await button("Reopen", card).press("Enter");
    await sees("Valid", ".card.selected");
    await visit("evidence/hypotheses/H1");
    // The button that takes the place of another works, although the other's answer is still on its way.
    const reopened = Promise.withResolvers();
    await page.route("**/hypothesis", async (route) => {
      const response = await route.fetch();
      await reopened.promise;
      await route.fulfill({ response });
    }, { times: 1 });
    await button("Mark as verified", card).click();
    await button("Reopen", card).press("Enter");
    await button("Mark as refuted", card).waitFor();
    reopened.resolve();
    await button("Undo").click();
    await sees(/^Verified$/, ".card.selected");

    await person("archive", { id });
    await visit(`evidence/claims/${id}`);
    await button("Take out of the archive").click();
    await button("Archive").waitFor();
    assert.equal((await person("why", { id })).status, "valid");
  },
}, ["node"]);
