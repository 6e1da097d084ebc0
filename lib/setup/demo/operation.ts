import { resolve } from "pathe";
import { CockpitError } from "../../base/errors.ts";
import { clip, plural } from "../../base/text.ts";
import { defineOperation } from "../../core/operation.ts";
import type { Session } from "../../core/session.ts";
import { shellWord } from "../../platform/shell.ts";
import type { DemoState } from "./demo.ts";
import { isDemo } from "./folder.ts";
import * as field from "../../core/fields.ts";

const DEFAULT_FOLDER = "cockpit-demo";

export const makeDemo = defineOperation({
  name: "demo",
  summary: "Build a small research repository to explore; it needs git and Python 3.9 or later",
  effect: "setup",
  input: {
    dir: field.optional(field.line(`A new or empty folder; ./${DEFAULT_FOLDER} by default`)),
    break: field.flag("Loosen the grader without telling anyone"),
    restore: field.flag("Put the grader back"),
  },
  cli: { positional: ["dir"], example: "cockpit demo --break" },
  grants: ({ dir = DEFAULT_FOLDER }) => ({ write: [dir] }),
  async run(input, session): Promise<DemoState> {
    if (input.break && input.restore) {
      throw new CockpitError("usage", "--break and --restore undo each other", "Give one of them");
    }
    const { openDemo } = await import("./demo.ts");
    const edit = (["break", "restore"] as const).find((flag) => input[flag]);
    return openDemo(folderMeant(input.dir, session), edit, session);
  },
  render,
});

function folderMeant(typed: string | undefined, { cwd, workspace: { root } }: Session): string {
  const isNamedByRepoFlag = !`${cwd}/`.startsWith(`${root.replace(/\/$/, "")}/`);
  return typed === undefined && (isNamedByRepoFlag || isDemo(root)) ? root : resolve(cwd, typed ?? DEFAULT_FOLDER);
}

type Suggestion = [command: string, reason: string];

const TRY_WHEN_WHOLE: Suggestion[] = [
  ["cockpit status", "the brief that an agent starts from"],
  ["cockpit verify", "the tests pass on this very code, so nothing has to run"],
  ["cockpit serve", "the same as a live page"],
  ["cockpit compare --group-by method", "the sweep behind the table in paper.tex"],
  ["cockpit impact spell/grader.py is_correct", "what an edit would touch"],
  ["cockpit demo --break", "make that edit, and see which claims go stale"],
];

function tryWhenBroken(staleClaim: string = "CLAIM"): Suggestion[] {
  return [
    [`cockpit why ${staleClaim}`, "the chain from the claim to the function, with the diff"],
    ["cockpit status", "the unreported change, and the decision that it raised"],
    ["cockpit verify", "the test that fails, so that no agent can finish a task"],
    ["cockpit review", "what is wrong with the edit"],
    ["cockpit check", "exits 1, as it would in CI, and names the lines of paper.tex"],
    ["cockpit demo --restore", "put the line back"],
  ];
}

function render({ path, from_here, built, broken, claims }: DemoState): string {
  const lines = [`${built ? "Built a study of spelling correction in" : "The demo is in"} ${path}`];
  if (broken) lines.push("The grader in spell/grader.py now accepts any guess whose first two letters are right.");
  lines.push("", ...claims.map(({ id, status, text }) => `  ${id}  ${status.padEnd(5)}  ${clip(text, 100)}`), "");

  const stale = claims.filter(({ status }) => status === "stale");
  lines.push(`${stale.length === 0 ? "None" : stale.length} of ${plural(claims.length, "claim")} stale. Try:`);
  if (from_here !== "") lines.push(`  cd ${shellWord(from_here)}`);
  const suggestions = broken ? tryWhenBroken(stale[0]?.id) : TRY_WHEN_WHOLE;
  const width = Math.max(...suggestions.map(([command]) => command.length));
  for (const [command, reason] of suggestions) lines.push(`  ${command.padEnd(width)}  # ${reason}`);
  return lines.join("\n");
}
