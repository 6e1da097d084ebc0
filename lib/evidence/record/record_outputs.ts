import { EXAMPLE_PATHS_MAX, NAMED_OUTPUTS_MAX, RACY_WINDOW_MS } from "../../base/limits.ts";
import { byPath, isWithin } from "../../base/paths.ts";
import { hashStart } from "../../store/hash_cache.ts";
import { keepCopy } from "../inputs/copies.ts";
import { storedHashes } from "../inputs/stored_hashes.ts";
import { crowdedFolders } from "../inputs/trees.ts";
import type { Output } from "../runs/run_record.ts";
import { authorsOf, type Changed, changesWithEachRun, mayBeCreatedByHand, mayBeTakenAway } from "./author.ts";
import { isEmptyLock } from "./empty_locks.ts";
import type { FinishedRun } from "./finished_run.ts";
import { statFile } from "./snapshot.ts";

export type Outputs = {
  outputs: Record<string, Output>;
  outputFolders: Record<string, number>;
  disputed: Record<string, string>;
  removed: string[];
  appearedUnseen: string[];
  /** Every file that the run wrote, or may have; also those in `outputFolders`. */
  own: Set<string>;
  /** Files that someone else changed during the run. Only those that were checked for being outputs are here. */
  foreign: Set<string>;
  /** Files that either the run or a person changed or removed while it ran. */
  doubtful: string[];
};

/** Works out which files a run wrote, and what each owes to the file that was there before. */
export async function recordOutputs(finished: FinishedRun): Promise<Outputs> {
  const { changed: all, removed } = findChanges(finished);
  const changed = all.filter(({ path }) => !isEmptyLock(path, finished));
  const authors = authorsOf(changed, finished);
  const { us = [], either = [], others = [], unknown = [] } = Object.groupBy(changed, (change) => authors.get(change)!);
  const guessed = unknown.slice(0, NAMED_OUTPUTS_MAX);

  const crowded = crowdedFolders(us.map(({ path }) => path), NAMED_OUTPUTS_MAX);
  const folderOf = (path: string): string | undefined => crowded.find((folder) => isWithin(folder, path));
  // In a crowded folder the summary is usually the file written last.
  const last = new Set(us.toSorted((a, b) => b.now.changedMs - a.now.changedMs).slice(0, NAMED_OUTPUTS_MAX / 10));
  const named = us.filter((change) => last.has(change) || !folderOf(change.path));
  const shared = either.slice(0, NAMED_OUTPUTS_MAX);
  const hashes = await finished.present.hashAll([...named, ...guessed, ...shared].map(({ path }) => path));

  const outputs = byPath<Output>();
  for (const change of [...named, ...guessed]) {
    const hash = hashes.get(change.path);
    if (hash) outputs[change.path] = { hash, bytes: change.now.bytes, ...await originOf(change, finished) };
  }
  for (const [path, hash] of await storedHashes(Object.keys(outputs), finished.present)) {
    if (outputs[path] && hash !== outputs[path].hash) outputs[path].storedHash = hash;
  }
  const doubtful = removed.filter((path) => mayBeTakenAway(path, finished));
  for (const change of guessed) {
    const output = outputs[change.path];
    if (!output) continue;
    output.guessed = true;
    if (output.hash !== output.before?.hash && !changesWithEachRun(change, finished)) doubtful.push(change.path);
  }
  const appeared = named.filter((change) => mayBeCreatedByHand(change, finished));
  const inFolders = Map.groupBy(us.filter(({ path }) => !outputs[path]), ({ path }) => folderOf(path));
  return {
    outputs,
    outputFolders: byPath([...inFolders].flatMap(([folder, all]) => folder ? [[folder, all.length]] : [])),
    disputed: byPath(shared.map(({ path }) => [path, hashes.get(path) ?? ""])),
    removed: removed.slice(0, NAMED_OUTPUTS_MAX),
    appearedUnseen: appeared.slice(0, EXAMPLE_PATHS_MAX).map(({ path }) => path),
    own: new Set([...[...us, ...guessed, ...either].map(({ path }) => path), ...removed]),
    foreign: new Set(others.map(({ path }) => path)),
    doubtful,
  };
}

function findChanges(
  { observation, present, before, startedMs, redirected }: FinishedRun,
): { changed: Changed[]; removed: string[] } {
  const written = [...observation.touches].filter(([, touch]) => touch.inside && touch.wrote).map(([path]) => path);
  const candidates = observation.mayWriteUnseen
    ? [".", present.top].flatMap((folder) => present.filesBelow(folder))
    : written.flatMap((path) => statFile(present.root, path) ? [path] : present.filesBelow(path));
  const changed: Changed[] = [];
  const existing = new Set(candidates);
  for (const path of [...existing].sort()) {
    const was = before.stats.get(path);
    const now = statFile(present.root, path);
    // A disk with coarse times can give a rewritten file its old stamp.
    const maybeRewritten = was && was.changedMs > startedMs - RACY_WINDOW_MS && was.changedMs % 1000 === 0 &&
      observation.wrote(path) === "replace";
    if (now && (was?.stamp !== now.stamp || maybeRewritten) && !redirected.includes(path)) {
      changed.push({ path, was, now });
    }
  }
  const suspects = written.length > 0 || observation.mayWriteUnseen ? [...before.stats.keys()] : [];
  const removed = suspects.filter((path) =>
    !existing.has(path) && (observation.mayWriteUnseen || observation.wrote(path))
  );
  return { changed, removed: removed.filter((path) => !present.exists(path)) };
}

/** What a file held before the run, where that was seen. A held file is kept as a copy. */
export async function hashBefore(path: string, { before, present }: FinishedRun): Promise<string | undefined> {
  const held = before.held.get(path);
  return held ? await keepCopy(present.root, held) : present.cache.known(path, before.stats.get(path)?.stamp ?? "");
}

type Origin = Pick<Output, "how" | "before" | "addedTo">;

async function originOf({ path, was, now }: Changed, finished: FinishedRun): Promise<Origin> {
  if (!was) return { how: "created" };
  const { observation, present } = finished;
  const wrote = observation.wrote(path);
  const { read, addedTo } = observation.touches.get(path) ?? {};
  let hash = await hashBefore(path, finished);
  const looksAppended = wrote === undefined ? now.bytes > was.bytes : wrote === "append" && now.bytes >= was.bytes;
  const start = now.isFile && looksAppended ? await hashStart(`${present.root}/${path}`, was.bytes) : undefined;
  if (wrote === "append") hash ??= start;
  const before = { bytes: was.bytes, ...hash && { hash } };
  if (start && start === hash) return { how: "appended", before };
  if (read || wrote === "update" || wrote === "append") return { how: "updated", before, ...addedTo && { addedTo } };
  // A program without a hook may have read it before one with a hook rewrote it.
  const isUnread = finished.unread.has(path) || (wrote && observation.blindSpots.size === 0);
  return { how: isUnread ? "replaced" : "unseen", before };
}
