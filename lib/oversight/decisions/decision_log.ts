import { oneLine } from "../../base/text.ts";
import type { RecordKind } from "../../core/record_kind.ts";
import type { LedgerEvent } from "../../store/ledger/event.ts";

/** `blob` is git's id of the content, keyed to the clone that saw it; version 0.1.0 left it plain. Null if deleted. */
type ChangedFile = { path: string; blob: string | null };

/** Unreported changes broke claims. `path` and `blob` are the first one's, and all that version 0.1.0 recorded. */
export interface BreakCause extends ChangedFile {
  kind: "break";
  /** The first few changes, of `count`. */
  files?: ChangedFile[];
  count?: number;
  /** Every claim that they broke. The question's `rests_on` has the first few. */
  claims?: string[];
}

export function filesOfBreak({ path, blob, files = [{ path, blob }] }: BreakCause): ChangedFile[] {
  return files;
}

/** What made cockpit raise a decision by itself. */
export type Cause =
  | BreakCause
  | { kind: "loop"; script: string; runs: string[] }
  | { kind: "stage"; stage: string };

/** The data of `decision.asked`. */
export interface Question {
  id: string;
  question: string;
  /** None where the person is asked for their own words. */
  options: string[];
  /** Counted from 0, as is an answer's `option`. Null where there are no options. */
  recommendation: number | null;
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
  /** Null for an answer in the person's own words, which chooses none of the options whatever it says. */
  option: number | null;
  /** The option's text, or the person's words. */
  choice: string;
  comment?: string;
}

/** Such as `[1] Keep it`, or the person's words alone. */
export function choiceLine({ option, choice }: Pick<Answer, "option" | "choice">): string {
  return option === null ? oneLine(choice) : `[${option}] ${choice}`;
}

declare module "../../store/ledger/event.ts" {
  interface EventData {
    "decision.asked": Question;
    "decision.answered": Answer;
    /** Its cause has gone. */
    "decision.cleared": { id: string; reason: string };
    "decision.promoted": { id: string; adr: string };
  }
}

type Signed<Data> = Data & Pick<LedgerEvent, "actor" | "time" | "clock">;

/** The parts are stored separately, because an answer can reach a worktree before its question does. */
export interface DecisionParts {
  asked?: Signed<Question> & { branch?: string };
  answered?: Signed<Answer>;
  cleared?: string;
  adr?: string;
}

export const decisionLog: RecordKind<Map<string, DecisionParts>, "decision."> = {
  name: "decisions",
  version: 1,
  idPrefix: "decision",
  scope: "everyone",
  types: ["decision."],
  replies: ["decision.answered", "decision.cleared", "decision.promoted"],
  initial: () => new Map(),

  apply(log, { type, data, actor, time, clock, branch }) {
    const parts = log.getOrInsert(data.id, {});
    if (type === "decision.asked") parts.asked ??= { ...data, actor, time, clock, branch };
    // Of two people who answered at once in different worktrees, the first in the ledger's order wins everywhere.
    else if (type === "decision.answered") parts.answered ??= { ...data, actor, time, clock };
    else if (type === "decision.cleared") parts.cleared = data.reason;
    else parts.adr ??= data.adr;
  },

  describe({ type, data }) {
    if (type === "decision.asked") return `${data.id}${data.blocking ? " (blocking)" : ""}: ${data.question}`;
    if (type === "decision.answered") return `${data.id}: ${choiceLine(data)}`;
    return type === "decision.cleared" ? `${data.id}: ${data.reason}` : `${data.id} is now ${data.adr}`;
  },
};
