import { agents } from "../agents/list_agents.ts";
import { whoami } from "../agents/whoami.ts";
import { BOARD_OPERATIONS } from "../board/operations.ts";
import { listChecks } from "../checks/states.ts";
import { verify } from "../checks/verify.ts";
import type { AnyOperation, InputOf, ResultOf } from "../core/operation.ts";
import { EVIDENCE_OPERATIONS } from "../evidence/operations.ts";
import { mergeDriver, resolveConflicts } from "../merge/operations.ts";
import { listOverlaps } from "../overlap/operation.ts";
import { OVERSIGHT_OPERATIONS } from "../oversight/operations.ts";
import { addStage, plan, showPlan, stage } from "../plan/operations.ts";
import { answerToAdr } from "../promote/answer_to_adr.ts";
import { entryToAdr } from "../promote/entry_to_adr.ts";
import { promotedEntries } from "../promote/promoted_entries.ts";
import { impact } from "../review/impact.ts";
import { listFindings, review } from "../review/review.ts";
import { tour } from "../review/tour.ts";
import { search } from "../search/operation.ts";
import { share } from "../share/share.ts";
import { sync } from "../share/sync.ts";
import { recover } from "../sharing/recover.ts";
import { THREAD_OPERATIONS } from "../threads/operations.ts";
import { check } from "./check/check.ts";
import { log } from "./log.ts";
import { show } from "./show.ts";
import { status } from "./status.ts";
import { wait } from "./wait.ts";

const DEFINED = [
  status,
  ...BOARD_OPERATIONS,
  entryToAdr,
  promotedEntries,
  verify,
  listChecks,
  ...EVIDENCE_OPERATIONS,
  ...OVERSIGHT_OPERATIONS,
  answerToAdr,
  wait,
  check,
  plan,
  addStage,
  showPlan,
  stage,
  agents,
  listOverlaps,
  impact,
  review,
  listFindings,
  tour,
  ...THREAD_OPERATIONS,
  search,
  log,
  resolveConflicts,
  mergeDriver,
  recover,
  share,
  sync,
  show,
  whoami,
] as const;

/** Every operation on a workspace, in the order of the reference and of the MCP tool list. */
export const OPERATIONS: readonly AnyOperation[] = DEFINED;

/** The input and result of each operation by name, for the web page. */
export type Api = { [Op in typeof DEFINED[number] as Op["name"]]: { input: InputOf<Op>; result: ResultOf<Op> } };
