import { adrLookup, boardLookup } from "../board/records.ts";
import type { Lookup } from "../core/lookup.ts";
import { claimLookup } from "../evidence/claims/claim_lookup.ts";
import { runLookup } from "../evidence/runs/run_lookup.ts";
import { decisionLookup, hypothesisLookup, premiseLookup, reportLookup } from "../oversight/records.ts";
import { showStage } from "../plan/view.ts";
import { searchRecords, showRecord } from "../threads/records.ts";

export const LOOKUPS: Readonly<Record<string, Lookup>> = {
  task: boardLookup,
  adr: adrLookup,
  run: runLookup,
  claim: claimLookup,
  decision: decisionLookup,
  report: reportLookup,
  hypothesis: hypothesisLookup,
  premise: premiseLookup,
  stage: { show: showStage },
  entry: { show: showRecord, search: searchRecords },
};
