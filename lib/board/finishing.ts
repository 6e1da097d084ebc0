// What happens when a task is finished, and what is kept of it. Other features join in through `App.finishSteps`.

import { shortList } from "../base/fit.ts";
import { OUTCOME_ITEMS_SHOWN_MAX } from "../base/limits.ts";
import type { Session } from "../core/session.ts";
import type { Transaction } from "../core/transaction.ts";
import type { Check } from "./format/checks_section.ts";
import type { JudgedCriterion } from "./tasks/criteria.ts";

declare module "../core/session.ts" {
  interface App {
    finishSteps(): Promise<readonly FinishStep[]>;
  }
}

/** The task that is about to be finished. `unproven` is the caller's reason for finishing it without proof. */
export type Finishing = { id: string; text: string; criteria: JudgedCriterion[]; unproven?: string };

/** Runs before the write lock is taken, so it may be slow. It throws to refuse, and must change nothing itself. */
export type FinishStep = (task: Finishing, session: Session) => Promise<FinishPart>;

export type FinishPart = {
  /** Runs or claims that prove the task. */
  rests_on?: string[];
  outcome?: TaskOutcome;
  /** Adds events to the write that finishes the task. */
  record?(transaction: Transaction): void;
};

/** What is kept of a finished task. */
export type Finish = { rests_on: string[]; outcome: TaskOutcome };

/** The state of a task's checks and changes when it was finished. What does not apply is left out. */
export type TaskOutcome = {
  checks?: (Check & { state: string; run: string | null })[];
  /** Why it was finished without proof. */
  unproven?: string;
  /** The functions that it changed and that no passing check executed; the first ones, if there are very many. */
  unexercised?: { path: string; unit: string }[];
  /** Source that it changed and that the checks read only as data, so that nothing shows which functions ran. */
  unobserved?: string[];
  changed_tests?: string[];
  /** The files that it changed and that decide what the checks do, their list among them. */
  changed_config?: string[];
  /** The checks that it removed from the list, or whose command it replaced. */
  dropped_checks?: Check[];
  /** The criteria that a person finished it without. */
  unmet_criteria?: string[];
  /** The criteria that it had when it was taken, and that were removed or reworded since. */
  removed_criteria?: string[];
};

/** What the finisher and a reviewer are told. */
export function outcomeLines(outcome: TaskOutcome): string[] {
  const { checks = [], unproven, unexercised = [], unobserved, changed_tests, changed_config, dropped_checks } =
    outcome;
  const line = (label: string, items: string[] = []): string[] =>
    items.length > 0 ? [`${label}: ${shortList(items, OUTCOME_ITEMS_SHOWN_MAX)}`] : [];
  return [
    ...unproven ? [`Unproven: ${unproven}`] : [],
    ...line("Checks", checks.map(({ name, state }) => `${name} ${state === "never" ? "never run" : state}`)),
    ...line("Criteria not met", outcome.unmet_criteria),
    ...line("Criteria removed or reworded during the task", outcome.removed_criteria),
    ...line("Checks removed or replaced", dropped_checks?.map(({ name, command }) => `${name} (was \`${command}\`)`)),
    ...line("Changed, but executed by no passing check", unexercised.map(({ path, unit }) => `${unit} in ${path}`)),
    ...line("Changed, and read by the checks only as data, so which functions ran is unknown", unobserved),
    ...line("Tests changed", changed_tests),
    ...line("The checks' list or configuration changed", changed_config),
  ];
}
