import { clip, oneLine } from "../../base/text.ts";
import { type Reproduction, REPRODUCTION_WORDS } from "../claims/reproduction_log.ts";
import { showValue } from "../values/value.ts";
import type { Status } from "../verdicts/verdict.ts";
import type { Move } from "./renew.ts";
import type { StepOutcome } from "./take_step.ts";

export interface RerunReport {
  /** False when the commands were only listed. */
  confirmed: boolean;
  steps: (StepOutcome & { of: string; command: string; folder: string })[];
  renewed: string[];
  /** The values of renewed claims that moved, but no further than the claim's text allows. */
  within_text: (Move & { claim: string })[];
  /** Claims that cockpit had worded, and has worded again for their new values. */
  restated: { id: string; replaces: string; text: string }[];
  /** With `force`, how each claim came out. */
  reproductions: Reproduction[];
  /** Where a value of a group moved, `mean` is the group's now, with its deviation. */
  unrenewed: { id: string; text: string; status: Status; message: string; moved: Move[]; mean?: string }[];
}

const OUTCOMES: Record<StepOutcome["outcome"], string> = {
  planned: "",
  ran: "ran as",
  reused: "already done by",
  unneeded: "not needed: its inputs came out the same",
  running: "still running; wait for it, then rerun again:",
  failed: "failed:",
  refused: "not run:",
  blocked: "not run: a step before it did not finish",
};

export function showStep({ command, folder, outcome, run, message }: RerunReport["steps"][number]): string {
  const result = [OUTCOMES[outcome], run, message].filter(Boolean).join(" ");
  return `$ ${command}${folder === "." ? "" : `  (in ${folder})`}${result && `\n  ${result}`}`;
}

function showMove(move: Move): string {
  return `  ${move.address}: was ${showValue(move.old)}, now ${showValue(move.new)} in ${move.run}`;
}

function showUnrenewed({ id, text, status, message, moved, mean }: RerunReport["unrenewed"][number]): string[] {
  const details = moved.map(showMove);
  if (mean) details.push(`  The mean is now ${mean}`);
  if (details.length === 0) details.push(`  ${message}`);
  return [`Still ${status}: ${id} ${clip(oneLine(text), 100)}`, ...details];
}

export function showRerun(report: RerunReport): string {
  const { confirmed, steps, renewed, within_text, restated, reproductions, unrenewed } = report;
  if (!confirmed) return [...steps.map(showStep), "Nothing was run. Pass --yes to run these commands."].join("\n");
  // Every command did its work, so only a new statement can settle what is left.
  const isWorkDone = steps.every(({ outcome, message }) => isDone(outcome) && !message);
  const toRestate = unrenewed.filter(({ moved, status }) => moved.length > 0 || (status === "stale" && isWorkDone));
  // Of a claim that was to be reproduced, the outcome says it all.
  const others = renewed.filter((id) => !reproductions.some((reproduction) => reproduction.id === id));
  return [
    ...steps.map(showStep),
    ...others.length > 0 ? [`Renewed: ${others.join(", ")}`] : [],
    ...within_text.map((move) => `${showMove(move)}, which fits the text of ${move.claim}`),
    ...restated.map(({ id, replaces, text }) => `Restated ${replaces} as ${id}: ${text}`),
    ...reproductions.map(({ id, outcome, message }) =>
      `${id} ${REPRODUCTION_WORDS[outcome]}${message ? `: ${message}` : ""}`
    ),
    ...unrenewed.flatMap(showUnrenewed),
    ...toRestate.map(({ id }) => `To state the new result from the new runs: cockpit claim "NEW TEXT" --id ${id}`),
    ...restated.length + toRestate.length > 0
      ? ["Then `cockpit quotes --update` puts the new values into the lines that quote them."]
      : [],
  ].join("\n") || "Nothing is stale.";
}

export function isComplete({ confirmed, steps, reproductions, unrenewed }: RerunReport): boolean {
  const isReproduced = reproductions.every(({ outcome }) => outcome === "same" || outcome === "fits");
  return confirmed && isReproduced && unrenewed.length === 0 && steps.every(({ outcome }) => isDone(outcome));
}

export function isDone(outcome: StepOutcome["outcome"]): boolean {
  return outcome === "ran" || outcome === "reused" || outcome === "unneeded";
}
