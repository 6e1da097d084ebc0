import { noneIfUnavailable } from "../base/errors.ts";
import type { Session } from "../core/session.ts";
import { lacksBaseline } from "../oversight/changes/baseline_file.ts";
import { answerNotices } from "../oversight/decisions/awaited.ts";
import { noteLook } from "../oversight/loops/steps_by_hand.ts";
import { hasNotJoined, NOT_JOINED } from "../share/marker.ts";
import { keepHouse } from "./housekeeping.ts";

/** What follows every call. Gives the notices for its reply. */
export async function afterCall(session: Session): Promise<string[]> {
  const { call: { operation }, frontEnd, workspace } = session;
  // Any call may be the first here, and the baseline must be there before the next edit.
  if (lacksBaseline(workspace)) await (await import("../oversight/changes/baseline.ts")).startBaseline(session);
  // What was committed before a result must be weighed before anything can hold that result against it.
  if (["run", "launch", "claim"].includes(operation)) {
    const { acceptHarmlessCommits } = await import("../oversight/changes/harmless.ts");
    await acceptHarmlessCommits(session).catch(noneIfUnavailable);
  }
  await keepHouse(session);
  noteLook(session);
  const notices: string[] = [];
  const isTold = ["status", "check"].includes(operation) || !frontEnd.carriesNotices;
  if (!isTold && hasNotJoined(workspace)) notices.push(NOT_JOINED);
  if (["run", "launch"].includes(operation)) {
    notices.push(...await (await import("../oversight/survey.ts")).loopNotices(session));
  }
  return [...notices, ...await answerNotices(session)];
}
