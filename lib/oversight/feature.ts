import type { Feature } from "../core/feature.ts";
import type { Session } from "../core/session.ts";
import { startBaseline } from "./changes/baseline.ts";
import { diff, report, unreported } from "./changes/operations.ts";
import { answerNotices } from "./decisions/awaited.ts";
import { openDecisions } from "./decisions/list.ts";
import { answer, decide, decisions } from "./decisions/operations.ts";
import { hypothesis, hypothesisList } from "./hypotheses.ts";
import { findLoops } from "./loops/find_loops.ts";
import { oversightBrief } from "./overview.ts";
import { premise, premiseList } from "./premises.ts";
import { dependents, describe, searchRecords, showRecord } from "./records.ts";
import { noteFindings } from "./survey.ts";

/** The moment to hear of a circle is right after the run that closes it. */
async function circleNotices(session: Session): Promise<string[]> {
  if (!["run", "launch"].includes(session.call.operation)) return [];
  session.refresh();
  const raised = await noteFindings(session, { loops: await findLoops(session) });
  if (raised.length === 0) return [];
  return (await openDecisions(session)).filter(({ id }) => raised.includes(id))
    .map(({ id, question, reason }) => `${question}. ${reason}. A person is asked in ${id}, which blocks nothing`);
}

export const oversight = {
  operations: [report, unreported, diff, decide, decisions, answer, hypothesis, hypothesisList, premise, premiseList],

  async notices(session) {
    // Any call may be the first here, and the baseline must be there before the next edit.
    await startBaseline(session);
    return [...await circleNotices(session), ...await answerNotices(session)];
  },

  async taskObstacles(session) {
    const blocking = (await openDecisions(session)).filter(({ blocking, task }) => blocking && task);
    return new Map(blocking.map(({ id, task }) => [task!, `a person's answer to ${id}`]));
  },

  brief: oversightBrief,
  show: showRecord,
  records: searchRecords,
  dependents,
  describe,
} as const satisfies Feature;
