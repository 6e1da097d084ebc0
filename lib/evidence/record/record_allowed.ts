import { relative } from "pathe";
import { NAMED_OUTPUTS_MAX } from "../../base/limits.ts";
import { byPath } from "../../base/paths.ts";
import type { Session } from "../../core/session.ts";
import { grepInWorktree, otherWorktrees } from "../../git/worktrees.ts";
import { withHome, withoutHome } from "../../platform/user.ts";
import { eventsOfSiblings } from "../../sharing/siblings.ts";
import { statIfPresent } from "../../store/files.ts";
import { eventsOfType } from "../../store/ledger/event.ts";
import { keepSmallFiles, nameCopy } from "../inputs/copies.ts";
import { isGuessable, looksSecret } from "../inputs/guessable.ts";
import { allowedPath, hashAllowed } from "../outside/allowed.ts";
import { RUN_RECORDED } from "../runs/run_history.ts";
import type { Output, RunRecord } from "../runs/run_record.ts";
import type { FinishedRun } from "./finished_run.ts";
import { knewSecrets } from "./private_inputs.ts";

/**
 * Nothing notes what an outside file held before a run, and other projects may write there too. So only a file that the
 * run alone was seen to write from scratch is surely its own.
 */
function isOwn(path: string, { observation, peers, startedMs }: FinishedRun): boolean {
  const createdMs = statIfPresent(path)?.birthtime?.getTime() ?? 0;
  const mode = observation.wrote(path);
  const isFromScratch = mode === "replace" || mode !== undefined && createdMs >= startedMs;
  // A new file may also be an old one that was read, or moved, and put back.
  return isFromScratch && !observation.touches.get(path)?.read && !peers.wrote(path);
}

/** Those of these outside files that a run in another worktree may have written while this one ran. */
async function usedByOtherWorktrees(session: Session, { startedAt }: RunRecord, names: string[]): Promise<Set<string>> {
  const { git, local } = session.workspace;
  if (!git || names.length === 0) return new Set();
  // Only git can look into another worktree, and all that it can tell is that a run in progress has named the file.
  const pattern = names.map((name) => withHome(name).replace(/[.*+?^$(){}[\]|\\]/g, "\\$&")).join("|");
  const logs = [`${relative(git.top, local)}/running/*.log`];
  const inProgress = await Promise.all(otherWorktrees(git).map((other) => grepInWorktree(other, pattern, logs)));
  // After those, so that a run that ends in between is seen at least once.
  session.refresh();
  const ended = eventsOfType(eventsOfSiblings(session, RUN_RECORDED), [RUN_RECORDED])
    .filter(({ time }) => time >= startedAt);
  const written = ended.flatMap(({ data }) => Object.keys(data.outsideOutputs ?? {}));
  return new Set([...inProgress.flat().map(withoutHome), ...written]);
}

/** The outside outputs that can be cited, with a copy of each small one. */
export async function recordAllowedOutputs(
  session: Session,
  record: RunRecord,
  finished: FinishedRun,
): Promise<Record<string, Output>> {
  const { present, present: { root, keys } } = finished;
  const outputs = byPath<Output>();
  const names = Object.keys(record.outsideOutputs ?? {}).filter((name) => allowedPath(name, present))
    .slice(0, NAMED_OUTPUTS_MAX);
  const shared = await usedByOtherWorktrees(session, record, names);
  for (const name of names.filter((name) => !shared.has(name))) {
    const path = withHome(name);
    const plain = isOwn(path, finished) ? await hashAllowed(name, present) : undefined;
    if (plain === undefined) continue;
    const bytes = statIfPresent(path)?.size ?? 0;
    await keepSmallFiles(root, [[path, plain]]);
    const isPrivate = looksSecret(path) || isGuessable({ path, bytes }) && knewSecrets(record, finished);
    const hash = isPrivate ? keys.keyed(plain) : plain;
    if (isPrivate) nameCopy(root, plain, hash);
    outputs[name] = { hash, bytes, how: "replaced" };
  }
  return outputs;
}
