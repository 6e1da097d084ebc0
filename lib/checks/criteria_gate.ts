// An agent finishes a task only when its acceptance criteria are met. A person may overrule them, which is recorded.

import { CockpitError } from "../base/errors.ts";
import type { Finishing, FinishPart } from "../board/finishing.ts";
import { historyOf } from "../board/tasks/history.ts";
import type { Session } from "../core/session.ts";
import { withoutEmpty } from "../evidence/record/without_empty.ts";
import { isPerson } from "../oversight/person.ts";
import { VERIFY_CALL } from "./wording.ts";

export function gateOnCriteria(task: Finishing, session: Session): Promise<FinishPart> {
  const { id, criteria } = task;
  const unmet = criteria.filter(({ done }) => !done);
  if (unmet.length > 0 && !isPerson(session)) throw refusal(task, session);
  // Criteria may have to change as the work goes on, but removing one must not be a quiet way to pass.
  const atStart = historyOf(session, id).attempts.at(-1)?.criteria ?? [];
  const removed_criteria = atStart.filter((text) => !criteria.some((criterion) => criterion.text === text));
  return Promise.resolve({
    rests_on: criteria.flatMap(({ claims = [] }) => claims),
    outcome: withoutEmpty({ unmet_criteria: unmet.map(({ text }) => text), removed_criteria }),
  });
}

function refusal({ id, criteria }: Finishing, { frontEnd: { spelling } }: Session): CockpitError {
  const unmet = criteria.map((criterion, at) => ({ ...criterion, number: at + 1 })).filter(({ done }) => !done);
  const listed = unmet.map(({ number, text, lacks }) => `${number}. "${text}"${lacks ? ` (${lacks})` : ""}`);
  const numbers = unmet.filter(({ lacks }) => !lacks).map(({ number }) => String(number));
  const steps: string[] = [];
  if (numbers.length > 0) {
    const flags = numbers.map((number) => `--tick ${number}`).join(" ");
    steps.push(
      `When you have met them, say so with ${spelling === "mcp" ? `tick: ${JSON.stringify(numbers)}` : flags}`,
    );
  }
  if (numbers.length < unmet.length) {
    steps.push(`One that names a check or a claim is met while that holds; ${VERIFY_CALL[spelling]} runs the checks`);
  }
  steps.push("If one cannot be met, ask a person");
  const message = `Cannot finish ${id}, as criteria are not met: ${listed.join("; ")}`;
  return new CockpitError("refused", message, steps.join(". "));
}
