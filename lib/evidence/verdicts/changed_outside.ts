import { isAbsolute } from "../../platform/paths.ts";
import { shellWord } from "../../platform/shell.ts";
import { isInSharedMemory } from "../../platform/system_paths.ts";
import { withHome, withoutHome } from "../../platform/user.ts";
import { recordedHere } from "../execute/invocation.ts";
import type { Present } from "../inputs/present.ts";
import { isByStat, listingIn } from "../outside/measure.ts";
import type { RunRecord } from "../runs/run_record.ts";
import { type Change, keyedElsewhere, NOW_EXISTS, stale, unverified, unverifiedUntilRerun } from "./input_change.ts";
import { harmlessWriters } from "./rewritten_inputs.ts";
import type { RunIndex } from "./run_index.ts";

/** How the data that a run read outside the repository differs now. */
export async function changedOutside(run: RunRecord, present: Present, history: RunIndex): Promise<Change[]> {
  const changes: Change[] = [];
  for (const [name, recorded] of Object.entries(run.outside ?? {})) {
    const change = await changeOf(name, recorded, run, present);
    if (!change || await isAsLaterRunsLeftIt(name, run, present, history)) continue;
    if (change.status !== "stale" || !await onlyGainedResults(name, run, present, history)) changes.push(change);
  }
  const paths = absentPaths(run, present).filter(isAbsolute);
  const appeared = paths.length > 0 ? await present.look("findExisting", { paths }) : [];
  changes.push(...appeared.map(withoutHome).map((name) => stale(name, `${name} ${NOW_EXISTS}`)));
  return [...changes, ...await changedDestinations(run, present)];
}

/** The outside paths that the run found without opening them, and that are gone or lead elsewhere. */
async function changedDestinations({ foundHere = [] }: RunRecord, present: Present): Promise<Change[]> {
  const found = foundHere.flatMap((id) => present.watched.found[id] ?? []);
  if (found.length === 0) return [];
  const destinations = await present.look("findDestinations", { paths: found.map(({ path }) => path) });
  return found.flatMap(({ path, realPath, isFolder }, at) => {
    const name = withoutHome(path);
    const now = destinations[at];
    // As with data, its drive may only be unplugged.
    if (!now) return unverified(name, `${name}, which the run found, is not on this machine`);
    if (now.realPath !== realPath) return stale(name, `${name} now leads to ${withoutHome(now.realPath)}`);
    return now.isFolder === isFolder ? [] : stale(name, `${name} is now a ${now.isFolder ? "folder" : "file"}`);
  });
}

/** All that the run looked for in vain, as far as this clone knows the names. */
export function absentPaths({ absent = [], absentHere = [] }: RunRecord, present: Present): string[] {
  return [
    ...absent.filter((path) => !isAbsolute(path)),
    ...absentHere.flatMap((id) => present.watched.absent[id] ?? []),
  ];
}

async function changeOf(
  name: string,
  recorded: string | null,
  run: RunRecord,
  present: Present,
): Promise<Change | undefined> {
  const path = withHome(name);
  if (isInSharedMemory(path)) return unverified(name, `${name} is in shared memory, where cockpit cannot look`);
  if (recorded !== null && present.keys.isForeign(recorded)) return keyedElsewhere(name);
  if (!present.mayLookAt(path)) {
    const folder = listingIn(name)?.folder ?? name;
    const word = folder.startsWith("~/") ? `~/${shellWord(folder.slice(2))}` : shellWord(folder);
    return unverifiedUntilRerun(
      name,
      `${name} is outside the repository, and no run here read it; rerun, or \`cockpit allow ${word}\``,
    );
  }
  if (recorded === null) return await changeWithoutHash(name, run, present);
  const hash = await present.look("hashData", { path, byStat: isByStat(recorded) });
  if (hash === undefined) return unverified(name, `${name} is not on this machine`);
  if (present.keys.matches(recorded, hash)) return undefined;
  if (isByStat(recorded) && !present.isWatched(path)) {
    return unverified(name, `${name} is too large to hash, and its sizes and times are not those that the run found`);
  }
  const listing = listingIn(name);
  return stale(name, listing ? `the names in ${listing.folder}/ changed` : `${name} changed`);
}

/** Version 0.1.0 kept no hash of what had not been allowed. A file that is untouched since is what the run read. */
async function changeWithoutHash(name: string, run: RunRecord, present: Present): Promise<Change | undefined> {
  const files = await present.look("listData", { paths: [withHome(name)] });
  if (files.length !== 1 || !recordedHere(present.root, run.id)) {
    return unverifiedUntilRerun(name, `the run kept no hash of ${name}; run it again`);
  }
  return Math.max(...files[0]!.timesMs) > Date.parse(run.startedAt) ? stale(name, `${name} changed`) : undefined;
}

/** If a run was only assumed to have read a folder, files that later runs created there do not count as a change. */
async function onlyGainedResults(name: string, run: RunRecord, present: Present, history: RunIndex): Promise<boolean> {
  const recorded = run.outside![name];
  // A folder whose files, or names, the run was seen to read is spelt with a slash or a wildcard.
  if (!recorded || !run.observers.includes("tree") || name.endsWith("/") || listingIn(name)) return false;
  const except = history.after(run).flatMap(({ outsideOutputs = {} }) => Object.keys(outsideOutputs))
    .map((output) => withHome(output.replace(/\/$/, "")));
  if (except.length === 0) return false;
  const hash = await present.look("hashData", { path: withHome(name), byStat: isByStat(recorded), except });
  return present.keys.matches(recorded, hash);
}

async function isAsLaterRunsLeftIt(
  name: string,
  run: RunRecord,
  present: Present,
  history: RunIndex,
): Promise<boolean> {
  if (!run.outsideOutputs?.[name]) return false;
  const writers = history.after(run).filter((later) => later.outsideOutputs?.[name]);
  const last = harmlessWriters(run, name, writers).at(-1);
  const left = last?.outside?.[name];
  return last !== undefined && !!left && await changeOf(name, left, last, present) === undefined;
}
