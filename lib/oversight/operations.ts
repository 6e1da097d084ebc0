import { diff, report, unreported } from "./changes/operations.ts";
import { answer, decide, decisions } from "./decisions/operations.ts";
import { hypothesis, hypothesisList } from "./hypotheses/operations.ts";
import { premise, premiseList } from "./premises/operations.ts";
import { vouch } from "./vouch.ts";

export const OVERSIGHT_OPERATIONS = [
  report,
  unreported,
  diff,
  decide,
  decisions,
  answer,
  hypothesis,
  hypothesisList,
  premise,
  premiseList,
  vouch,
] as const;
