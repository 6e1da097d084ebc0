import { RACY_WINDOW_MS } from "../../base/limits.ts";
import { hashStart } from "../../store/hash_cache.ts";
import { isWithin } from "../observe/places.ts";
import { type Aftermath, isSameCommand } from "./aftermath.ts";
import { keepCopy } from "./copies.ts";
import { NAMED_OUTPUTS_MAX } from "./limits.ts";
import type { Output } from "./run_record.ts";
import { type Stat, statFile } from "./snapshot.ts";
import { crowdedFolders, isSource } from "./trees.ts";

export type Outputs = {
  outputs: Record<string, Output>;
  outputFolders: Record<string, number>;
  disputed: Record<string, string>;
  removed: string[];
  /** Every file that the run wrote, or may have; also those in `outputFolders`. */
  own: Set<string>;
  /** Files that changed during the run at someone else's hand, as far as the run looked. */
  foreign: Set<string>;
};

type Changed = { path: string; was: Stat | undefined; now: Stat };

/** Works out which files a run wrote, and what each owes to the file that was there before. */
export async function recordOutputs(aftermath: Aftermath): Promise<Outputs> {
  const { changed, removed } = findChanges(aftermath);
  const authors = new Map<Changed, Author>();
  for (const change of changed) authors.set(change, await authorOf(change, changed.length, aftermath));
  const { us = [], either = [], others = [] } = Object.groupBy(changed, (change) => authors.get(change)!);

  const crowded = crowdedFolders(us.map(({ path }) => path), NAMED_OUTPUTS_MAX);
  const folderOf = (path: string) => crowded.find((folder) => isWithin(folder, path));
  // In a crowded folder the summary is usually the file written last.
  const last = new Set(us.toSorted((a, b) => b.now.changedMs - a.now.changedMs).slice(0, NAMED_OUTPUTS_MAX / 10));
  const named = us.filter((change) => last.has(change) || !folderOf(change.path));
  const shared = either.slice(0, NAMED_OUTPUTS_MAX);
  const hashes = await aftermath.present.hashAll([...named, ...shared].map(({ path }) => path));

  const outputs: Record<string, Output> = {};
  for (const change of named) {
    const hash = hashes.get(change.path);
    if (hash) outputs[change.path] = { hash, bytes: change.now.bytes, ...await debtOf(change, aftermath) };
  }
  const inFolders = Map.groupBy(us.filter(({ path }) => !outputs[path]), ({ path }) => folderOf(path));
  return {
    outputs,
    outputFolders: Object.fromEntries([...inFolders].flatMap(([folder, all]) => folder ? [[folder, all.length]] : [])),
    disputed: Object.fromEntries(shared.map(({ path }) => [path, hashes.get(path) ?? ""])),
    removed: removed.slice(0, NAMED_OUTPUTS_MAX),
    own: new Set([...[...us, ...either].map(({ path }) => path), ...removed]),
    foreign: new Set(others.map(({ path }) => path)),
  };
}

function findChanges({ observation, present, before, startedMs, redirected }: Aftermath) {
  const written = [...observation.touches].filter(([, touch]) => touch.inside && touch.wrote).map(([path]) => path);
  const candidates = observation.mayWriteUnseen
    ? present.filesBelow(".")
    : written.flatMap((path) => statFile(present.root, path) ? [path] : present.filesBelow(path));
  const changed: Changed[] = [];
  const existing = new Set(candidates);
  for (const path of [...existing].sort()) {
    const [was, now] = [before.stats.get(path), statFile(present.root, path)];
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

type Author = "us" | "others" | "either";

async function authorOf(change: Changed, changeCount: number, aftermath: Aftermath): Promise<Author> {
  const { observation, peers, earlier, command, printed } = aftermath;
  const { path, was } = change;
  if (observation.wrote(path)) return peers.wrote(path) || peers.disputes(path) ? "either" : "us";
  if (peers.wrote(path) || was && isSource(path)) return "others";
  if (peers.mayWriteUnseen) return was && !earlier.some((run) => run.outputs?.[path]) ? "others" : "either";
  if (!was) return "us";
  // Unseen, the run's write looks just like a person's edit of an input. It takes some sign to call it the run's.
  const writers = earlier.filter((run) => run.outputs?.[path]);
  const sameScript = (words: string[]) => words[0] === command[0] && words[1] === command[1];
  const isOurs = writers.some((run) => sameScript(run.command)) ||
    earlier.findLast((run) => isSameCommand(run, aftermath))?.changedDuring?.includes(path) ||
    changeCount === 1 && !printed ||
    await hashBefore(path, aftermath) === await aftermath.present.hash(path) ||
    writers.length > 0 && (await debtOf(change, aftermath)).how === "appended";
  return isOurs ? "us" : "others";
}

/** What a file held before the run, where that was seen. A held file is kept as a copy. */
async function hashBefore(path: string, { before, present }: Aftermath): Promise<string | undefined> {
  const held = before.held.get(path);
  return held ? await keepCopy(present.root, held) : present.cache.known(path, before.stats.get(path)?.stamp ?? "");
}

async function debtOf({ path, was, now }: Changed, aftermath: Aftermath): Promise<Pick<Output, "how" | "before">> {
  if (!was) return { how: "created" };
  const { observation, present } = aftermath;
  const wrote = observation.wrote(path);
  const read = observation.touches.get(path)?.read;
  let hash = await hashBefore(path, aftermath);
  const mayHaveGrown = now.isFile && now.bytes >= was.bytes && (wrote === "append" || !wrote && now.bytes > was.bytes);
  const start = mayHaveGrown ? await hashStart(`${present.root}/${path}`, was.bytes) : undefined;
  if (wrote === "append") hash ??= start;
  const before = { bytes: was.bytes, ...hash && { hash } };
  if (start && start === hash) return { how: "appended", before };
  if (read || wrote === "update" || wrote === "append") return { how: "updated", before };
  // A program without a hook may have read it before one with a hook rewrote it.
  return { how: wrote && observation.blindSpots.size === 0 ? "replaced" : "unseen", before };
}
