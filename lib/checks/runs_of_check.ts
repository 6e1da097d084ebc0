// Which recorded runs are runs of a check, whatever code they ran on.

import type { Session } from "../core/session.ts";
import { openEvidence } from "../evidence/evidence.ts";
import { otherVariable, settingsHashOf } from "../evidence/execute/settings.ts";
import type { CloneKeys } from "../evidence/inputs/clone_key.ts";
import { type Present, presentOf } from "../evidence/inputs/present.ts";
import { wordsOf } from "../evidence/observe/plain_script.ts";
import { RUN_RECORDED, runHistory } from "../evidence/runs/run_history.ts";
import type { RunRecord } from "../evidence/runs/run_record.ts";
import { RunIndex } from "../evidence/verdicts/run_index.ts";
import { RunJudge } from "../evidence/verdicts/run_judge.ts";
import { eventsOfSiblings } from "../sharing/siblings.ts";
import { eventsOfType, type LedgerEvent } from "../store/ledger/event.ts";
import { applyEvents } from "../store/ledger/ledger.ts";
import type { Check } from "./listed.ts";

/** A run, with the judge that can compare it with this worktree's files. */
export type CheckRun = { record: RunRecord; judge: RunJudge; history: RunIndex };

/** The runs that other worktrees of the clone recorded and this ledger lacks. */
class SiblingRuns {
  readonly runs: RunRecord[];
  readonly judge: RunJudge;
  readonly history: RunIndex;
  readonly #events: LedgerEvent<typeof RUN_RECORDED>[];
  #present: Promise<Present> | undefined;

  constructor(session: Session) {
    this.#events = eventsOfType(eventsOfSiblings(session, RUN_RECORDED), [RUN_RECORDED]);
    this.runs = applyEvents(runHistory, runHistory.initial(), this.#events);
    this.history = new RunIndex(this.runs.length > 0 ? [...openEvidence(session).runs, ...this.runs] : []);
    // A separate `Present`, because it remembers which files runs created. A file that a sibling's run created in its
    // own worktree must still count as new here.
    const present = (): Promise<Present> => this.#present ??= presentOf(session.workspace, session.progress);
    // A check asks only whether its command passed.
    this.judge = new RunJudge(this.history, present, () => false);
  }

  /** The events that this ledger needs in order to judge these runs. */
  eventsNeededFor(ids: readonly string[]): LedgerEvent[] {
    const needed = new Set(this.history.withUpstream(ids).map(({ id }) => id));
    return this.#events.filter(({ data }) => needed.has(data.id));
  }
}

const findSiblingRuns = (session: Session): SiblingRuns => new SiblingRuns(session);

export function siblingRuns(session: Session): SiblingRuns {
  return session.once(findSiblingRuns);
}

/** The runs of this worktree and its siblings that had the check's words and were started at the root, oldest first. */
export function runsOfCheck(session: Session, check: Check, keys: CloneKeys): CheckRun[] {
  const words = wordsOf(check.command);
  const among = (runs: readonly RunRecord[], judge: RunJudge, history: RunIndex): CheckRun[] =>
    runs.filter((run) => hasWords(run, words, keys)).map((record) => ({ record, judge, history }));
  const evidence = openEvidence(session);
  const siblings = siblingRuns(session);
  const own = among(evidence.runs, evidence.runJudge, evidence.history);
  const theirs = among(siblings.runs, siblings.judge, siblings.history);
  if (theirs.length === 0) return own;
  return [...own, ...theirs].sort((a, b) => Date.parse(a.record.startedAt) - Date.parse(b.record.startedAt));
}

/** Whether the run was started at the root, with exactly these words as its command. */
export function hasWords(run: RunRecord, words: string[], keys: CloneKeys): boolean {
  if (run.folder !== "." || run.command.length !== words.length) return false;
  // The hash of a masked run's settings covers its exact words.
  if (run.masked) return hasCallersSettings(run, words, keys);
  return run.command.every((word, at) => word === words[at]);
}

/**
 * What the run was given that the check, started now by this caller, would not be. `SKIP_SLOW=1 npm test` is another
 * command than `npm test`, unless the caller has that variable exported too. The same goes the other way round.
 */
export function extraSetting(run: RunRecord, check: Check, keys: CloneKeys): string | undefined {
  if (run.piped || run.options?.stdin) return "input fed to it";
  const names = run.options?.env;
  if (!names || hasCallersSettings(run, wordsOf(check.command), keys)) return otherVariable(run, keys);
  return `its own value of ${names.join(", ")}`;
}

function hasCallersSettings(run: RunRecord, words: string[], keys: CloneKeys): boolean {
  const env = Object.fromEntries((run.options?.env ?? []).map((name) => [name, Deno.env.get(name)]));
  return run.settingsHash === settingsHashOf(words, env, keys);
}
