import assert from "node:assert/strict";
import { noteVerdicts } from "../../../lib/evidence/verdicts/note_verdicts.ts";
import { PIPELINE, testStudy } from "./study.ts";

const broken = ({ edges }) => edges.filter((edge) => edge.broken).map(({ from, to }) => [from, to]);

testStudy("why shows the chain to the function, and only the diff that matters", {
  ...PIPELINE,
  "prepare.py": `def idle():\n    return 1\n${"\n".repeat(9)}${PIPELINE["prepare.py"]}`,
}, async (study) => {
  const { prepare, score, claim } = await study.pipeline();
  assert((await study.call("why", { id: claim })).chain.some(({ label }) => label === "mean in grader.py"));
  study.edit("prepare.py", "strip()", "rstrip()");
  study.edit("prepare.py", "return 1", "return 2");
  const { chain, diffs } = await study.call("why", { id: claim });
  assert.deepEqual(chain.map(({ id }) => id), [claim, score, prepare, "function:prepare.py#clean"]);
  assert.match(diffs[0].diff, /- +return line.strip\(\)\n\+ +return line.rstrip\(\)/);
  assert.doesNotMatch(diffs[0].diff, /return 2/);
  for (const command of ["why", "show"]) {
    assert.match((await study.project.cli([command, claim])).stdout, /clean in prepare.py changed[^]*\+.*rstrip/);
  }
  const { stale } = await study.call("status");
  assert.deepEqual(stale.map(({ id, reasons }) => [id, reasons[0].unit]), [[claim, "clean"]]);
  const { hits } = await study.call("search", { query: "holds", status: "stale" });
  assert.deepEqual(hits.map(({ id }) => id), [claim]);
});

testStudy(
  "the graph is broken from the cause outward, now and as it stood at a past event",
  PIPELINE,
  async (study) => {
    const { prepare, score, claim } = await study.pipeline();
    const lastEvent = () => study.call.session().workspace.ledger.events(["*"]).at(-1).id;
    const before = lastEvent();
    await noteVerdicts(study.call.session());
    assert.equal(lastEvent(), before, "nothing is noted while nothing changed");

    const undo = study.edit("raw.txt", "0.5", "0.4");
    const chain = [["file:raw.txt", prepare], [prepare, score], [score, claim]];
    const graph = await study.call("evidence_graph");
    assert.deepEqual(broken(graph), chain);
    assert.deepEqual(graph.nodes.filter(({ cause }) => cause).map(({ id }) => id), ["file:raw.txt"]);
    await noteVerdicts(study.call.session());
    const during = lastEvent();
    undo();
    assert.deepEqual(broken(await study.call("evidence_graph")), []);
    assert.deepEqual(broken(await study.call("evidence_graph", { at: during })), chain);
    assert.deepEqual(broken(await study.call("evidence_graph", { at: before })), []);
  },
);

testStudy("a metric follows one value through the runs that wrote it", PIPELINE, async (study) => {
  const { claim } = await study.pipeline();
  study.edit("grader.py", "3)", "4)");
  const run = await study.python("score.py", "0.5");
  const printed = await study.claim(run, undefined, undefined, { match: "accuracy: (.*)" });
  for (const input of [{ claim }, { claim: printed }, { path: "results.json", key: "/test/acc" }]) {
    const { points } = await study.call("metric", input);
    assert.deepEqual(points.map(({ value, status }) => [value, status]), [[0.6, "stale"], [0.3, "valid"]]);
  }
});
