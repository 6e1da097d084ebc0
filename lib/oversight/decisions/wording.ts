import { clip, oneLine } from "../../base/text.ts";
import type { Session } from "../../core/session.ts";
import type { Decision, ShownDecision } from "./list.ts";

type Worded = Pick<Decision, "id" | "question" | "answer" | "cleared">;

export function waitCall({ frontEnd }: Session, id: string): string {
  return frontEnd.spelling === "mcp" ? `cockpit_wait {"id":"${id}"}` : `cockpit wait ${id}`;
}

/** How a decision ended, in one sentence. */
export function outcomeLine({ id, question, answer, cleared }: Worded): string {
  const asked = `${id} "${clip(question, 120)}"`;
  if (!answer) return `${asked} needs no answer any more: ${cleared}`;
  const comment = answer.comment && `. Comment: ${oneLine(answer.comment)}`;
  return `${answer.by} answered ${asked}: [${answer.option}] ${answer.choice}${comment}`;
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
  const options = decision.options.map((option, index) => `[${index}] ${option}`).join(" ");
  return `${decision.id} (${traitsOf(decision)}): ${decision.question} ${options}`;
}

export function decisionText(decision: ShownDecision): string {
  const { id, status, question, options, recommendation, reason, grounds, adr, diff } = decision;
  return [
    `${id} ${status} (${traitsOf(decision)})`,
    question,
    ...options.map((option, index) => `  [${index}] ${option}${index === recommendation ? " (recommended)" : ""}`),
    `Reason: ${oneLine(reason)}`,
    ...grounds.map((ground) => `Ground: ${ground.id} ${ground.status}: ${oneLine(ground.text)}`),
    ...diff ? [diff.trimEnd()] : [],
    status === "open" ? `A person answers with: cockpit answer ${id} N` : outcomeLine(decision),
    ...adr ? [`Recorded as ${adr}`] : [],
  ].join("\n");
}
