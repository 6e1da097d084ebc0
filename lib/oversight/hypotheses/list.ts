import type { Session } from "../../core/session.ts";
import { showCaveats } from "../../evidence/claims/claim_record.ts";
import { namesHypothesis } from "../../evidence/claims/known_hypotheses.ts";
import { type JudgedClaim, openEvidence } from "../../evidence/evidence.ts";
import { hypothesisLog, type Status, type StoredHypothesis } from "./hypothesis_log.ts";

export type Hypothesis = Omit<StoredHypothesis, "sides"> & {
  label: string;
  /** `pending` while a claim that settled it is broken, or is not here. */
  status: Status;
  /** The status that it was last given. */
  declared: Status;
  rests_on: string[];
  /** The claims that settled it, or that name it. */
  claims: Pick<JudgedClaim, "id" | "text" | "status">[];
};

export async function listHypotheses(session: Session): Promise<Hypothesis[]> {
  const stored = session.fold(hypothesisLog);
  if (stored.length === 0) return [];
  const evidence = openEvidence(session);
  const hypotheses: Hypothesis[] = [];
  for (const { sides: _, status: declared = "open", rests_on = [], label = "", ...rest } of stored) {
    const related = evidence.claims.filter(({ id, hypothesis, retracted }) =>
      rests_on.includes(id) || (!retracted && namesHypothesis(hypothesis, rest.id))
    );
    const judged = await evidence.judgeClaims(related);
    const claims = judged.map(({ id, text, status, caveats }) => ({
      id,
      text: text + showCaveats({ caveats }),
      status,
    }));
    // An archived claim stays true of the commit that it was made at, and so does what it settled.
    const sound = claims.filter(({ status }) => status === "valid" || status === "archived");
    const holds = rests_on.every((ground) => sound.some(({ id }) => id === ground));
    hypotheses.push({ ...rest, label, status: holds ? declared : "pending", declared, rests_on, claims });
  }
  return hypotheses;
}

export function hypothesisLine({ id, status, declared, label, rests_on, unmerged }: Hypothesis): string {
  const grounds = rests_on.join(", ");
  if (unmerged) {
    const verdict = status === declared ? "" : `${declared} by ${grounds}; `;
    return `${id} ${status}: ${label} (${verdict}unmerged, from ${unmerged})`;
  }
  if (status !== declared) return `${id} ${status}: ${label} (was ${declared} by ${grounds}, no longer valid)`;
  return `${id} ${status}: ${label}${grounds && ` (${grounds})`}`;
}
