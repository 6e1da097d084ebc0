import { adrLog } from "../board/adrs.ts";
import { boardLog } from "../board/board_log.ts";
import { deliveries } from "../board/deliveries.ts";
import { leaseLog } from "../board/projections.ts";
import type { RecordKind } from "../core/record_kind.ts";
import { refusals } from "../core/refusals.ts";
import { claimKind } from "../evidence/claims/claim_kind.ts";
import { premiseLog } from "../evidence/claims/premise_log.ts";
import { runKind } from "../evidence/runs/run_kind.ts";
import { reportLog } from "../oversight/changes/report_log.ts";
import { decisionLog } from "../oversight/decisions/decision_log.ts";
import { hypothesisLog } from "../oversight/hypotheses/hypothesis_log.ts";
import { planLog } from "../plan/plan_log.ts";
import { findingLog } from "../review/recorded_findings.ts";
import { takenIn } from "../share/old_copies.ts";
import { discardLog } from "../sharing/discards.ts";
import { removalLog } from "../sharing/removed.ts";
import { threadLog } from "../threads/thread_log.ts";

/** An event belongs to the first kind that reads its type. */
export const KINDS: readonly RecordKind[] = [
  boardLog,
  adrLog,
  leaseLog,
  deliveries,
  runKind,
  claimKind,
  decisionLog,
  reportLog,
  hypothesisLog,
  premiseLog,
  planLog,
  findingLog,
  threadLog,
  refusals,
  discardLog,
  removalLog,
  takenIn,
];
