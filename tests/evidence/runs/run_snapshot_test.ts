import assert from "node:assert/strict";
import { runHistory } from "../../../lib/evidence/runs/run_history.ts";
import { callerIn } from "../../support/in_process.ts";
import { Project } from "../../support/project.ts";

const SNAPSHOT = ".context/.local/cache/fold-runs.json";

/** A run of 1,000 files, of which one differs from all other runs', one is its own, and one is missing. */
function runNumber(number: number) {
  const paths = ["__proto__", `only-${number}.js`, ...Array.from({ length: 1000 }, (_, at) => `m${at}.js`)]
    .toSpliced(10 + number, 1);
  const hashOf = (at: number) => String(at === 500 + number ? -number : 0).padStart(64, "0");
  const code = Object.fromEntries(paths.map((path, at) => [path, { hash: hashOf(at), units: { add: hashOf(at) } }]));
  return { id: `run-${number}`, command: ["test"], folder: ".", code, files: { "a.txt": "1" } };
}

Deno.test("runs come back from their snapshot as the ledger has them, and repeats hardly enlarge it", async () => {
  using project = Project.create();
  const running = callerIn(project);
  const sizes = [];
  for (let number = 1; number <= 12; number++) {
    await running.session().write((transaction) => transaction.record("run.recorded", runNumber(number)));
    // A server and new processes take turns at saving it.
    (number % 3 === 0 ? running : callerIn(project)).session().fold(runHistory);
    sizes.push(project.read(SNAPSHOT).length);
  }
  assert(sizes.at(-1) < 1.2 * sizes[0], sizes.join());
  const loaded = callerIn(project).session().fold(runHistory);
  assert.deepEqual(loaded.map(({ id }) => id), Array.from({ length: 12 }, (_, at) => `run-${at + 1}`));
  for (const [at, run] of loaded.entries()) {
    const { code, files } = runNumber(at + 1);
    assert.equal(JSON.stringify([{ ...run }.code, run.files]), JSON.stringify([code, files]));
    assert.deepEqual([run.code.constructor, run.files.constructor], [undefined, undefined]);
  }
});
