import { clip, oneLine } from "../../base/text.ts";
import type { Session } from "../../core/session.ts";
import { choiceLine } from "./decision_log.ts";
import type { Decision } from "./list.ts";
import type { ShownDecision } from "./shown.ts";

type Worded = Pick<Decision, "id" | "question" | "options" | "answer" | "cleared">;

export function waitCall({ frontEnd }: Session, id: string): string {
  return frontEnd.spelling === "mcp" ? `cockpit_wait {"id":"${id}"}` : `cockpit wait ${id}`;
}

export function answerCommand({ id, options }: Pick<Decision, "id" | "options">): string {
  return `cockpit answer ${id} ${options.length > 0 ? "N" : "--text TEXT"}`;
}

/** How a decision ended, in one sentence. */
export function outcomeLine({ id, question, options, answer, cleared }: Worded): string {
  const asked = `${id} "${clip(question, 120)}"`;
  if (!answer) return `${asked} needs no answer any more: ${cleared}`;
  const comment = answer.comment && `. Comment: ${oneLine(answer.comment)}`;
  const manner = answer.option === null && options.length > 0 ? " in their own words, choosing no option" : "";
  return `${answer.by} answered ${asked}${manner}: ${choiceLine(answer)}${comment}`;
}

function traitsOf({ asker, blocking, task, branch, grounds, cause }: ShownDecision): string {
  const stale = !cause && grounds.some(({ status }) => status !== "valid") && !branch;
  return [
    asker,
    blocking && `blocks ${task ?? "its work"}`,
    !blocking && task,
    branch && `on ${branch}, unmerged`,
    stale && "its grounds no longer hold",
  ].filter(Boolean).join("; ");
}

export function decisionLine(decision: ShownDecision): string {
  const options = decision.options.map((option, index) => `[${index}] ${option}`);
  return [`${decision.id} (${traitsOf(decision)}):`, decision.question, ...options].join(" ");
}

export function decisionText(decision: ShownDecision): string {
  const { id, status, question, options, recommendation, reason, grounds, adr, diff } = decision;
  const ownWords = options.length > 0 ? ", or with --text TEXT in place of N" : "";
  return [
    `${id} ${status} (${traitsOf(decision)})`,
    question,
    ...options.map((option, index) => `  [${index}] ${option}${index === recommendation ? " (recommended)" : ""}`),
    ...reason ? [`Reason: ${oneLine(reason)}`] : [],
    ...grounds.map((ground) => `Ground: ${ground.id} ${ground.status}: ${oneLine(ground.text)}`),
    ...diff ? [diff.trimEnd()] : [],
    status === "open" ? `A person answers with: ${answerCommand(decision)}${ownWords}` : outcomeLine(decision),
    ...adr ? [`Recorded as ${adr}`] : [],
  ].join("\n");
}
