import type { Feature } from "../core/feature.ts";
import { diff, report, unreported } from "./changes/operations.ts";
import { openDecisions } from "./decisions/list.ts";
import { answer, decide, decisions } from "./decisions/operations.ts";
import { hypothesis, hypothesisList } from "./hypotheses/operations.ts";
import { oversightBrief } from "./overview.ts";
import { premise, premiseList } from "./premises/operations.ts";
import { decisionKind, hypothesisKind, premiseKind, reportKind } from "./records.ts";
import { vouch } from "./vouch.ts";

export const oversight = {
  operations: [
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
  ],
  kinds: [decisionKind, reportKind, hypothesisKind, premiseKind],

  async taskObstacles(session) {
    const blocking = (await openDecisions(session)).filter(({ blocking, task }) => blocking && task);
    return new Map(blocking.map(({ id, task }) => [task!, `a person's answer to ${id}`]));
  },

  brief: oversightBrief,
} as const satisfies Feature;
