import { allow } from "./operations/allow.ts";
import { claim } from "./operations/claim.ts";
import { archive, retract } from "./operations/close_claim.ts";
import { graph, metric, why } from "./operations/inspect.ts";
import { listClaims } from "./operations/list_claims.ts";
import { listRuns } from "./operations/list_runs.ts";
import { runOutput } from "./operations/output.ts";
import { rerun } from "./operations/rerun.ts";
import { cancel, launch, run, runDetached } from "./operations/run.ts";
import { quotes, updateQuotes } from "./quotes/operations.ts";
import { claimGroup, compare } from "./results/operations.ts";

export const EVIDENCE_OPERATIONS = [
  run,
  launch,
  cancel,
  listRuns,
  runOutput,
  allow,
  runDetached,
  claim,
  listClaims,
  why,
  rerun,
  retract,
  archive,
  metric,
  graph,
  compare,
  claimGroup,
  quotes,
  updateQuotes,
] as const;
