import { asCockpitError } from "../base/errors.ts";
import type { LiveFact, Session } from "../core/session.ts";
import { noteVerdicts } from "../evidence/verdicts/note_verdicts.ts";
import { type ReportPolicy, reportPolicy } from "./changes/policy.ts";
import { reportSince } from "./changes/report_log.ts";
import { type ChangeSummary, findUnreported, summarizeChange } from "./changes/unreported.ts";
import { reconcile } from "./decisions/automatic.ts";
import { filesOfBreak } from "./decisions/decision_log.ts";
import { listDecisions, openDecisions } from "./decisions/list.ts";
import { findLoops } from "./loops/find_loops.ts";
import type { Loop } from "./loops/loop.ts";

export interface Survey {
  unreported: ChangeSummary[];
  loops: Loop[];
}

const SURVEY: LiveFact<Promise<Survey>> = {
  async look(session) {
    const [changes, loops] = await Promise.all([findUnreported(session), findLoops(session)]);
    await reconcile(session, { changes, loops });
    // The claims have just been judged, to weigh the changes.
    if (changes.length > 0) await noteVerdicts(session);
    return { unreported: changes.map(summarizeChange), loops };
  },
  recall: async (session) => ({ unreported: await unreportedThen(session), loops: await findLoops(session) }),
};

/** Looks for unreported changes and loops, and raises or clears their decisions. */
export function survey(session: Session): Promise<Survey> {
  return session.fact(SURVEY);
}

/** Like `survey`, but a repository that git cannot read, or a bad setting, is returned as `problem` and not thrown. */
export async function surveyIfAble(session: Session): Promise<Survey & { reports: ReportPolicy; problem?: string }> {
  try {
    return { ...await survey(session), reports: await reportPolicy(session) };
  } catch (thrown) {
    const { code, message } = asCockpitError(thrown);
    if (code !== "unavailable" && code !== "damaged") throw thrown;
    return { unreported: [], loops: [], reports: "breaking", problem: message };
  }
}

/** Tells an agent of a loop in the reply to the run that made it one. */
export async function loopNotices(session: Session): Promise<string[]> {
  session.refresh();
  const raised = await reconcile(session, { loops: await findLoops(session) });
  if (raised.length === 0) return [];
  return (await openDecisions(session)).filter(({ id }) => raised.includes(id))
    .map(({ id, question, reason }) => `${question}. ${reason}. A person is asked in ${id}, which blocks nothing`);
}

/** Of past changes, the ledger knows those that broke claims. */
async function unreportedThen(session: Session): Promise<ChangeSummary[]> {
  return (await listDecisions(session)).flatMap(({ cause, cleared, time, rests_on }) => {
    if (cause?.kind !== "break" || cleared) return [];
    return filesOfBreak(cause).filter(({ path }) => !reportSince(session, [path], time)).map(({ path, blob }) =>
      summarizeChange({ path, kind: blob === null ? "deleted" : "edited", units: null, broke: rests_on })
    );
  });
}
