// A claim that only says a command succeeded is renewed by a later pass, and is never an incident.

import assert from "node:assert/strict";
import { testNeeding } from "../support/needs.ts";
import { openLab } from "./lab.ts";

/** Nothing in .git is an input, so a file there makes the suite fail on the same inputs. */
const SUITE = `import fs from "node:fs";
import { count } from "./count.mjs";
if (process.env.SKIP) process.exit(0);
if (count < 0 || fs.existsSync(".git/unlucky")) process.exit(1);
console.log(count, "passed; coverage", count / 1000);`;

const LISTED = { ".context/system.md": "## Checks\n\n- test: `node suite.mjs`\n" };

async function openSuite(files = {}) {
  const lab = await openLab({ "suite.mjs": SUITE, "count.mjs": "export const count = 486;\n", ...files });
  const { agent, project } = lab;
  const test = async (options = {}) => (await agent("run", { command: ["node", "suite.mjs"], ...options })).id;
  let edits = 0;
  return {
    ...lab,
    test,
    claim: async (text, options = {}) => (await agent("claim", { text, run: await test(options) })).id,
    edit: (count = 486) => project.write("count.mjs", `export const count = ${count}, edit = ${++edits};\n`),
    judged: async (id, at?) => (await agent("claims", { at })).claims.find((claim) => claim.id === id),
    passes: async () => [(await agent("check")).ok, (await agent("check", { strict: true })).ok],
  };
}

for (const no_trace of [false, true]) {
  testNeeding(["node"], `a later pass bears a claim of success${no_trace ? ", with --no-trace" : ""}`, async () => {
    using lab = await openSuite(LISTED);
    const id = await lab.claim("Tests pass", { no_trace });
    lab.edit();
    assert.equal((await lab.judged(id)).status, "stale");
    assert.deepEqual(await lab.passes(), [true, false]);
    const { decisions, unreported, stale, brief } = await lab.agent("status");
    assert.deepEqual([decisions, unreported[0].broke, stale[0].outdated], [[], [], true]);
    assert.doesNotMatch(brief, /Stale claims|Next: cockpit_(show|report)/);

    const run = await lab.test({ no_trace });
    const { status, evidence } = await lab.judged(id);
    assert.deepEqual([status, evidence], ["valid", [{ run }]]);
    assert.deepEqual(await lab.passes(), [true, true]);
    assert.deepEqual((await lab.agent("log", { kind: "claim.renewed" })).events, []);
  });
}

testNeeding(["node"], "where no listed check stands in for it, an outdated claim fails check", async () => {
  using lab = await openSuite({ ".context/system.md": "## Checks\n\n- syntax: `node --check suite.mjs`\n" });
  await lab.claim("Tests pass");
  lab.edit();
  assert.equal((await lab.agent("check")).ok, false);
  await lab.test();
  assert.equal((await lab.agent("check")).ok, true);
});

testNeeding(["node"], "a pass with other settings bears neither a claim nor a proof", async () => {
  using lab = await openSuite();
  const id = await lab.claim("Tests pass");
  const { task_id } = await lab.agent("task add", { text: "Count" });
  await lab.agent("task done", { task_id, evidence: [await lab.test()] });
  lab.edit(-1);
  await lab.test({ env: ["SKIP=1"] });
  assert.equal((await lab.judged(id)).status, "stale");
  assert.deepEqual((await lab.agent("status")).stale_proofs, [task_id]);
});

testNeeding(["node"], "a failure on the present code fails check, also after a pass on the same inputs", async () => {
  using lab = await openSuite();
  const id = await lab.claim("Tests pass");
  const assertRefutedBy = async (run) => {
    assert.match((await lab.judged(id)).reasons[0].message, new RegExp(`${run} .*failed`));
    assert.deepEqual(await lab.passes(), [false, false]);
    const { decisions, brief } = await lab.agent("status");
    assert.deepEqual(decisions, []);
    assert.match(brief, new RegExp(`Stale claims:\n {2}${id}`));
  };
  lab.edit(-1);
  await assertRefutedBy(await lab.test());
  lab.edit();
  assert.equal((await lab.agent("status")).stale[0].outdated, true);
  await lab.test();
  lab.project.write(".git/unlucky", "");
  await assertRefutedBy(await lab.test());
});

testNeeding(["node"], "a stated count is borne only by a run that printed it", async () => {
  using lab = await openSuite(LISTED);
  const id = await lab.claim("All 486 tests pass");
  lab.edit(486);
  await lab.test();
  assert.equal((await lab.judged(id)).status, "valid");
  lab.edit(488);
  await lab.test();
  const { status, reasons } = await lab.judged(id);
  assert.equal(status, "stale");
  assert.match(reasons.at(-1).message, /says "486"/);
  assert.deepEqual(await lab.passes(), [true, false]);
});

testNeeding(["node"], "a measurement in the text, or a cited value, makes a break an incident", async () => {
  using lab = await openSuite();
  const printed = await lab.claim("Coverage is 0.486");
  const cited = (await lab.agent("claim", { text: "It counts", run: await lab.test(), match: "(\\d+) passed" })).id;
  lab.edit(488);
  await lab.test();
  const { decisions, stale } = await lab.agent("status");
  assert.deepEqual(decisions.map(({ rests_on }) => rests_on), [[printed, cited]]);
  assert.deepEqual(stale.map(({ outdated }) => outdated), [undefined, undefined]);
});

testNeeding(["node"], "a rejected premise fails check even under a claim of success", async () => {
  using lab = await openSuite(LISTED);
  const { id: premise } = await lab.agent("premise", { text: "The suite covers the parser" });
  await lab.agent("claim", { text: "Tests pass", run: await lab.test(), premises: [premise] });
  await lab.agent("premise", { text: premise, verdict: "rejected" });
  assert.deepEqual(await lab.passes(), [false, false]);
});

testNeeding(["node"], "many finished tasks fill neither the brief nor the ledger, and replay stays true", async () => {
  using lab = await openSuite();
  const { agent } = lab;
  const claims = [];
  for (let index = 0; index < 12; index++) {
    lab.edit();
    claims.push(await lab.claim("Tests pass"));
    await agent("task done", {
      task_id: (await agent("task add", { text: "Work" })).task_id,
      evidence: claims.slice(-1),
    });
  }
  const linesOnClaims = async () =>
    (await agent("status")).brief.split("\n").filter((line) => /^(?!Next).*claim-/.test(line));
  assert.deepEqual(await linesOnClaims(), []);
  lab.edit();
  assert.equal((await linesOnClaims()).length, 1);
  const [seen] = [...agent.session().workspace.ledger.newestFirst()];
  assert.equal(Object.keys(seen.data.verdicts).length, 2, "the last claim and its run");
  lab.edit(-1);
  await lab.test();
  assert.equal((await linesOnClaims()).length, 1);

  lab.edit();
  await lab.test();
  assert.equal((await lab.judged(claims[0])).status, "valid");
  assert.equal((await lab.judged(claims[0], seen.id)).status, "stale");
});
