import { admitPastDecisions } from "../agents/blocking.ts";
import { agents } from "../agents/list_agents.ts";
import { noneIfUnavailable } from "../base/errors.ts";
import { board } from "../board/feature.ts";
import { startBoard } from "../board/starter.ts";
import { gateOnCriteria } from "../checks/criteria_gate.ts";
import { checks } from "../checks/feature.ts";
import { gateOnChecks } from "../checks/gate.ts";
import type { Feature } from "../core/feature.ts";
import type { App } from "../core/session.ts";
import { claims, proofs } from "../evidence/feature.ts";
import { runs } from "../evidence/runs/feature.ts";
import { merging } from "../merge/feature.ts";
import { startBaseline } from "../oversight/changes/baseline.ts";
import { acceptHarmlessChanges, acceptHarmlessCommits } from "../oversight/changes/harmless.ts";
import { answerNotices } from "../oversight/decisions/awaited.ts";
import { oversight } from "../oversight/feature.ts";
import { loopNotices } from "../oversight/survey.ts";
import { overlap } from "../overlap/feature.ts";
import { planning } from "../plan/feature.ts";
import { answerToAdr } from "../promote/answer_to_adr.ts";
import { entryToAdr } from "../promote/entry_to_adr.ts";
import { promotedEntries } from "../promote/promoted_entries.ts";
import { codeReview } from "../review/feature.ts";
import { search } from "../search/feature.ts";
import { sharedBoard } from "../share/feature.ts";
import { sharingByHome } from "../share/home_sharing.ts";
import { hasNotJoined, NOT_JOINED } from "../share/marker.ts";
import { recovery } from "../sharing/feature.ts";
import { threads } from "../threads/feature.ts";
import { check } from "./check/check.ts";
import { history } from "./history.ts";
import { keepHouse } from "./housekeeping.ts";
import { wait } from "./wait.ts";

/** In the order of the reference and of the MCP tool list. */
export const FEATURES = [
  board,
  { operations: [entryToAdr, promotedEntries] },
  checks,
  runs,
  claims,
  oversight,
  { operations: [answerToAdr, wait, check] },
  planning,
  { operations: [agents] },
  overlap,
  codeReview,
  threads,
  search,
  history,
  merging,
  recovery,
  sharedBoard,
] as const;

export const APP: App = {
  features: FEATURES,
  kinds: FEATURES.flatMap((feature: Feature) => feature.kinds ?? []),
  sharing: sharingByHome,
  proofs,
  finishSteps: [gateOnCriteria, gateOnChecks, acceptHarmlessChanges],
  admit: admitPastDecisions,
  createMissingFiles: (transaction, { workspace }) => startBoard(transaction, workspace),
  async afterCall(session) {
    // Any call may be the first here, and the baseline must be there before the next edit.
    await startBaseline(session);
    // What was committed before a result must be weighed before anything can hold that result against it.
    if (["run", "launch", "claim"].includes(session.call.operation)) {
      await acceptHarmlessCommits(session).catch(noneIfUnavailable);
    }
    await keepHouse(session);
    const isTold = ["status", "check"].includes(session.call.operation) || !session.frontEnd.carriesNotices;
    const joining = !isTold && hasNotJoined(session.workspace) ? [NOT_JOINED] : [];
    return [...joining, ...await loopNotices(session), ...await answerNotices(session)];
  },
};
