import type { Projection } from "../../store/ledger/ledger.ts";

export const REPRODUCED = "claim.reproduced";

/** The data of `claim.reproduced`: what came of running a claim's whole chain again. */
export interface Reproduction {
  id: string;
  outcome: keyof typeof REPRODUCTION_WORDS;
  /** The new runs. Their records have the packages. */
  runs: string[];
  /** The runs that they repeated. */
  of: string[];
  message?: string;
}

export const REPRODUCTION_WORDS = {
  same: "was reproduced exactly",
  fits: "was reproduced, with other values that fit its text",
  differs: "was not reproduced",
  inconclusive: "could not be reproduced",
};

export type RecordedReproduction = Reproduction & { by: string; time: string };

declare module "../../store/ledger/event.ts" {
  interface EventData {
    "claim.reproduced": Reproduction;
  }
}

/** Oldest first. */
export const reproductionLog: Projection<RecordedReproduction[], typeof REPRODUCED> = {
  name: "reproductions",
  version: 1,
  types: [REPRODUCED],
  initial: () => [],
  apply(all, { data, actor, time }): void {
    all.push({ ...data, by: actor, time });
  },
};
