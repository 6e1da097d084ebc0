import assert from "node:assert/strict";
import { callerIn } from "../support/in_process.ts";
import { projectWithCockpit } from "../support/installed.ts";

export const JUDGE = `export function score(answer) {
  return answer === 42 ? 1 : 0;
}

export function unused() {
  return "never called";
}
`;
export const LOOSE_JUDGE = JUDGE.replace("=== 42", "> 0");

const FILES = {
  "judge.mjs": JUDGE,
  "notes.md": "# Notes\n",
  "config.json": '{"depth": 1, "seed": 1}\n',
  "eval.mjs": `import { readFileSync, writeFileSync } from "node:fs";
import { score } from "./judge.mjs";
const MARGIN = 0;
const { depth } = JSON.parse(readFileSync("config.json", "utf8"));
const flag = (name) => process.argv.includes(name) && process.argv[process.argv.indexOf(name) + 1];
const accuracy = score(42) / 2 + MARGIN * depth + Number(flag("--gain"));
writeFileSync(flag("--out") || "results.json", JSON.stringify({ accuracy, loss: 1 - accuracy }));
`,
};

/** The setting under which every change needs a report, and a commit accounts for none. */
export const REPORT_ALL = { ".context/config.json": '{ "reports": "all" }\n' };

/** An agent in its own MCP process, as far as the rules can tell. */
export function agentIn(project, name = "ada") {
  return callerIn(project, name, { via: "mcp", instance: crypto.randomUUID() });
}

export function personIn(project) {
  return callerIn(project, "reviewer", { via: "http" });
}

/** A committed study in which cockpit is in use. Only `evaluate` and `claim` need Node. */
export async function openLab(files = {}) {
  const project = projectWithCockpit({ ...FILES, ...files });
  project.commit("Start");
  const agent = agentIn(project);
  await agent("blocker add", { text: "None yet" });
  project.commit("Bring in cockpit");
  const evaluate = (...flags) => agent("run", { command: ["node", "eval.mjs", ...flags] });
  return {
    project,
    agent,
    person: personIn(project),
    evaluate,
    async claim(extra = {}, ...flags) {
      const run = await evaluate(...flags);
      assert.equal(run.exit, 0);
      return (await agent("claim", { text: "It scores", run: run.id, path: "results.json", key: "accuracy", ...extra }))
        .id;
    },
    unreported: () => unreportedIn(agent),
    report: (...files) => agent("report", { files, summary: "Changed it", why: "It was needed" }),
    ask: (extra = {}, asker = agent) => ask(asker, extra),
    [Symbol.dispose]: () => project[Symbol.dispose](),
  };
}

export function openStrictLab(files = {}) {
  return openLab({ ...REPORT_ALL, ...files });
}

/** Such as ["edited a.txt"]. */
export async function unreportedIn(caller) {
  return (await caller("unreported")).unreported.map(({ kind, path }) => `${kind} ${path}`).sort();
}

export const QUESTION = { question: "Which split?", options: ["Old", "New"], recommendation: 1, reason: "Less noise" };

export async function ask(asker, extra = {}) {
  return (await asker("decide", { ...QUESTION, wait_seconds: 0, ...extra })).id;
}
