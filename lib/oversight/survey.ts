import { asCockpitError } from "../base/errors.ts";
import type { Session } from "../core/session.ts";
import { noteVerdicts } from "../evidence/verdicts/sightings.ts";
import { reportSince } from "./changes/report_log.ts";
import { type ChangeSummary, findUnreported, summarizeChange } from "./changes/unreported.ts";
import { type Findings, reconcile } from "./decisions/automatic.ts";
import { listDecisions } from "./decisions/list.ts";
import { findLoops, type Loop } from "./loops/find_loops.ts";

/**
 * Looks for unreported changes and circles, and raises or clears their decisions. This is the one case in which a read
 * writes: a new ledger file, when a break or a circle has just begun or ended.
 */
export async function survey(session: Session): Promise<{ unreported: ChangeSummary[]; loops: Loop[] }> {
  if (session.past) return { unreported: await unreportedThen(session), loops: await findLoops(session) };
  const [changes, loops] = await Promise.all([findUnreported(session), findLoops(session)]);
  await noteFindings(session, { changes, loops });
  return { unreported: changes.map(summarizeChange), loops };
}

/** For callers with more to show, which a repository that git cannot read must not take from them. */
export async function surveyIfAble(session: Session) {
  try {
    return { ...await survey(session), problem: undefined };
  } catch (thrown) {
    const { code, message } = asCockpitError(thrown);
    if (code !== "unavailable") throw thrown;
    return { unreported: [], loops: [], problem: message };
  }
}

/** Gives the ids of the decisions that it raised. */
export async function noteFindings(session: Session, findings: Findings): Promise<string[]> {
  try {
    const raised = await reconcile(session, findings);
    if (raised && findings.changes) await noteVerdicts(session);
    return raised ?? [];
  } catch (error) {
    // A read must work on a full or read-only disk, and the findings themselves are still shown.
    if (["unavailable", "forbidden"].includes(asCockpitError(error).code)) return [];
    throw error;
  }
}

/** Of past changes, the ledger knows those that broke claims. */
async function unreportedThen(session: Session): Promise<ChangeSummary[]> {
  return (await listDecisions(session)).flatMap(({ cause, cleared, time, rests_on }) => {
    if (cause?.kind !== "break" || cleared) return [];
    const { path, blob } = cause;
    if (reportSince(session, path, time)) return [];
    return [summarizeChange({ path, kind: blob === null ? "deleted" : "edited", units: null, broke: rests_on })];
  });
}
