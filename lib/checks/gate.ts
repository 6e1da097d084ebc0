// An agent finishes a task only when the checks pass on the present code, or else says why it is unproven.

import { relative } from "pathe";
import { CockpitError } from "../base/errors.ts";
import type { Finishing, FinishPart, TaskOutcome } from "../board/finishing.ts";
import { parseChecks } from "../board/format/checks_section.ts";
import { boardPath } from "../board/starter.ts";
import { type Attempt, historyOf } from "../board/tasks/history.ts";
import { AUTOMATIC_ACTOR } from "../core/record_kind.ts";
import type { Session } from "../core/session.ts";
import type { Transaction } from "../core/transaction.ts";
import { openEvidence } from "../evidence/evidence.ts";
import { withoutEmpty } from "../evidence/record/without_empty.ts";
import type { RunRecord } from "../evidence/runs/run_record.ts";
import { isObjectId, readCommitted } from "../git/objects.ts";
import { currentCommit, mergeBase } from "../git/refs.ts";
import { isPerson } from "../oversight/person.ts";
import type { LedgerEvent } from "../store/ledger/event.ts";
import { judgeChecks, type JudgedCheck, judgeEach } from "./judge.ts";
import { type Check, listedChecks } from "./listed.ts";
import { siblingRuns } from "./runs_of_check.ts";
import { notPassing, showCheck, VERIFY_CALL } from "./wording.ts";

const CACHE_NAME = "committed-checks";
const CACHE_VERSION = 1;

export async function gateOnChecks(task: Finishing, session: Session): Promise<FinishPart> {
  const listed = listedChecks(session);
  const start = historyOf(session, task.id).attempts.at(-1);
  const commit = await baseCommit(session, start);
  const committed = await checksInCommit(session, commit);
  const listedAtStart = start?.checks ?? committed;
  // A check that was listed when the work began must still pass, or removing one would be the easy way to finish.
  const removed = missingFrom(listed, listedAtStart);
  if (listed.length + removed.length + committed.length === 0) return {};
  const current = await judgeChecks(session);
  const former = await judgeEach(removed, session);
  const judged = [...current, ...former];
  const isProven = notPassing(judged).length === 0 && !task.unproven;
  if (!isProven && !task.unproven && !isPerson(session)) throw refusal(task, notPassing(current), former, session);

  const passes = passingRuns(session, judged);
  const passIds = passes.map(({ id }) => id);
  const { examineChanges } = await import("./task_changes.ts");
  const baseline = { commit, since: start?.previousDoneAt, takenAt: start?.time };
  const changes = await examineChanges(session, baseline, judged, passes);
  const dropped = [...removed, ...missingFrom([...listed, ...removed], committed)];
  const added = missingFrom(listedAtStart, listed);
  if (dropped.length > 0 || added.length > 0) changes.changed_config.unshift(systemPath(session));
  const checks = current.map(({ name, command, state, run }) => ({ name, command, state, run }));
  const outcome: TaskOutcome = withoutEmpty({ checks, ...changes, dropped_checks: dropped });
  const siblingEvents = siblingRuns(session).eventsNeededFor(passIds);
  return { rests_on: isProven ? passIds : [], outcome, record: (transaction) => copyRuns(siblingEvents, transaction) };
}

/** The runs on which these checks pass, in this worktree or a sibling. */
export function passingRuns(session: Session, checks: JudgedCheck[]): RunRecord[] {
  const ids = new Set(checks.flatMap(({ state, run }) => state === "passing" ? run! : []));
  const runs = [...openEvidence(session).runs, ...siblingRuns(session).runs];
  return [...ids].map((id) => runs.find((run) => run.id === id)!);
}

/** Those of `checks` whose command `list` does not have, under any name. */
export function missingFrom(list: Check[], checks: Check[]): Check[] {
  return checks.filter((check) => !list.some(({ command }) => command === check.command));
}

/** The commit that the task's work began from. After a rebase, that is the last one which HEAD shares with it. */
async function baseCommit({ workspace }: Session, start: Attempt | undefined): Promise<string | undefined> {
  if (!workspace.git) return undefined;
  const head = await currentCommit(workspace.git) ?? undefined;
  if (!head || !isObjectId(start?.commit) || start.commit === head) return head;
  return await mergeBase(workspace.root, start.commit, head) ?? head;
}

function systemPath({ workspace }: Session): string {
  return relative(workspace.root, boardPath(workspace, "system"));
}

export async function checksInCommit(session: Session, commit: string | undefined): Promise<Check[]> {
  if (commit === undefined) return [];
  const { root, cache } = session.workspace;
  // Starting git costs as much as all the rest of ticking a task.
  const known = cache.read<{ commit: string; checks: Check[] }>(CACHE_NAME, CACHE_VERSION);
  if (known?.commit === commit) return known.checks;
  const bytes = await readCommitted(root, commit, systemPath(session));
  const checks = bytes ? parseChecks(new TextDecoder().decode(bytes), systemPath(session)) : [];
  cache.write(CACHE_NAME, CACHE_VERSION, { commit, checks });
  return checks;
}

function refusal({ id }: Finishing, open: JudgedCheck[], former: JudgedCheck[], { frontEnd }: Session): CockpitError {
  const removed = notPassing(former).map(({ name, command }) =>
    `${name} (\`${command}\`) was taken off the list of checks during the task, and does not pass`
  );
  const fix = removed.length > 0 ? "Put it back in .context/system.md and run" : "Run";
  const unproven = frontEnd.spelling === "mcp" ? "pass unproven with the reason" : "add --unproven REASON";
  return new CockpitError(
    "refused",
    `Cannot finish ${id}: ${[...open.map(showCheck), ...removed].join("; ")}`,
    `${fix} ${VERIFY_CALL[frontEnd.spelling]}, and fix what fails. If it cannot pass, ${unproven}; reviewers see that`,
  );
}

/** A proof must merge with this branch, even if the sibling that ran it is never merged. */
function copyRuns(events: LedgerEvent[], transaction: Transaction): void {
  if (events.length === 0) return;
  transaction.copy(events);
  transaction.record("events.copied", { ids: events.map(({ id }) => id) }, { actor: AUTOMATIC_ACTOR });
}
