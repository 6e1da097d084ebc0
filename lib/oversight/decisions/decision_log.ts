import { compareEvents, type LedgerEvent } from "../../store/ledger/event.ts";
import type { Projection } from "../../store/ledger/ledger.ts";

/** What made cockpit raise a decision by itself. */
export type Cause =
  | { kind: "break"; path: string; blob: string | null }
  | { kind: "loop"; script: string; runs: string[] }
  | { kind: "stage"; stage: string };

/** The data of `decision.asked`. */
export interface Question {
  id: string;
  question: string;
  options: string[];
  /** Counted from 0, as is an answer's `option`. */
  recommendation: number;
  reason: string;
  rests_on: string[];
  /** The text of each of `rests_on`, for worktrees that do not have those claims. */
  ground_texts: string[];
  blocking: boolean;
  task?: string;
  /** The MCP process that asked. */
  instance?: string;
  cause?: Cause;
}

/** The data of `decision.answered`. It repeats the words, because the question may be on another branch. */
export interface Answer {
  id: string;
  question: string;
  option: number;
  choice: string;
  comment?: string;
}

interface EventData {
  "decision.asked": Question;
  "decision.answered": Answer;
  /** Its cause has gone. */
  "decision.cleared": { id: string; reason: string };
  "decision.promoted": { id: string; adr: string };
}

export type DecisionEvent = {
  [Type in keyof EventData]: LedgerEvent<EventData[Type]> & { type: Type; branch?: string };
}[keyof EventData];

type Signed<Data> = Data & Pick<LedgerEvent, "actor" | "time" | "clock">;

/** Each part is kept apart, because an answer can reach a worktree before its question does. */
export interface DecisionParts {
  asked?: Signed<Question> & { branch?: string };
  answered?: Signed<Answer> & { event: string };
  cleared?: string;
  adr?: string;
}

function apply(log: Record<string, DecisionParts>, event: DecisionEvent): void {
  if (!event.data.id.startsWith("decision-")) return;
  // A copy, so that siblings' events can be applied to a shallow copy of the log.
  const parts = log[event.data.id] = { ...log[event.data.id] };
  const { actor, time, clock } = event;
  if (event.type === "decision.asked") parts.asked ??= { ...event.data, actor, time, clock, branch: event.branch };
  else if (event.type === "decision.cleared") parts.cleared = event.data.reason;
  else if (event.type === "decision.promoted") parts.adr ??= event.data.adr;
  else if (event.type === "decision.answered") {
    // Of two people who answered at once in different worktrees, the same one wins everywhere.
    const rival = parts.answered && { clock: parts.answered.clock, id: parts.answered.event };
    if (!rival || compareEvents(event, rival) < 0) {
      parts.answered = { ...event.data, actor, time, clock, event: event.id };
    }
  }
}

export const decisionLog: Projection<Record<string, DecisionParts>> = {
  name: "decisions",
  version: 1,
  types: ["decision."],
  initial: () => ({}),
  apply: (log, event) => apply(log, event as DecisionEvent),
};
