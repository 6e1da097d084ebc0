// A change that breaks no claim on a value needs no report: the commit that carries it, or the task that it finishes,
// accounts for it. It joins the baseline at that point, so that it cannot be blamed for a claim that is made later.

import { noneIfUnavailable } from "../../base/errors.ts";
import type { Session } from "../../core/session.ts";
import type { Transaction } from "../../core/transaction.ts";
import { openEvidence } from "../../evidence/evidence.ts";
import { claimsUsing } from "../../evidence/verdicts/reach.ts";
import { acceptAsFound, acceptCommitted, currentBaseline, goneUntracked, mayHoldCommittedEdits } from "./baseline.ts";
import { claimsOnValues } from "./blame.ts";
import { gitViewOf } from "./git_view.ts";
import { namesOf, withImpact } from "./impact.ts";
import { reportPolicy } from "./policy.ts";
import { scanChanges } from "./scan.ts";

/** Starts git only after HEAD has moved, or while it holds an unreported change. */
export async function acceptHarmlessCommits(session: Session): Promise<void> {
  const view = gitViewOf(session);
  if (!view || !mayHoldCommittedEdits(view) || await reportPolicy(session) === "all") return;
  const status = await view.status();
  const baseline = await currentBaseline(session, view, status);
  // No commit can carry the deletion of a file that git never had, so any commit accounts for it.
  const gone = goneUntracked(session.workspace, baseline);
  const committed = [...baseline.inHead.keys(), ...gone];
  if (committed.length === 0) return;
  const harmful = await harmfulAmong(session, committed.filter((path) => status.dirty.has(path)));
  acceptCommitted(session, baseline, committed.filter((path) => !harmful.has(path)));
}

/** The files whose committed content may break a claim. `editedAgain` are those that the disk no longer shows. */
async function harmfulAmong(session: Session, editedAgain: readonly string[]): Promise<Set<string>> {
  const evidence = openEvidence(session);
  const onValues = new Set(claimsOnValues(evidence));
  if (onValues.size === 0) return new Set();
  const changes = await withImpact(session, await scanChanges(session));
  const harmful = new Set(changes.filter(({ broke }) => broke.length > 0).flatMap(namesOf));
  for (const path of editedAgain) {
    if ((await claimsUsing(evidence, path)).some((claim) => onValues.has(claim))) harmful.add(path);
  }
  return harmful;
}

async function harmlessPaths(session: Session): Promise<string[]> {
  if (await reportPolicy(session) === "all") return [];
  await acceptHarmlessCommits(session);
  const changes = await withImpact(session, await scanChanges(session));
  return changes.filter(({ broke }) => broke.length === 0).flatMap(namesOf);
}

/** A step of finishing a task. Where git fails, the task is still finished, and the changes go on showing. */
export async function acceptHarmlessChanges(
  _task: unknown,
  session: Session,
): Promise<{ record?(transaction: Transaction): void }> {
  const paths = await harmlessPaths(session).catch(noneIfUnavailable);
  if (paths.length === 0) return {};
  const accept = async (): Promise<void> => {
    await acceptAsFound(session, paths).catch(noneIfUnavailable);
  };
  return { record: (transaction) => transaction.afterCommit(accept) };
}
