import { Session } from "../../core/session.ts";
import type { ClaimLog } from "../claims/claim_log.ts";
import type { ComparisonLog } from "../claims/comparison_log.ts";
import type { StoredPremise } from "../claims/premise_log.ts";
import type { Present } from "../inputs/present.ts";
import type { RepeatedValues } from "./repeated_values.ts";
import type { Repeats } from "./repeats.ts";
import type { ResultFiles } from "./result_files.ts";
import type { RunIndex } from "./run_index.ts";
import type { RunJudge } from "./run_judge.ts";

/** What judging a claim looks at. */
export interface Records {
  session: Session;
  log: ClaimLog;
  premises: ReadonlyMap<string, StoredPremise>;
  history: RunIndex;
  files: ResultFiles;
  runJudge: RunJudge;
  repeats: Repeats;
  repeatedValues: RepeatedValues;
  comparisons(): ComparisonLog;
  present(): Promise<Present>;
}
