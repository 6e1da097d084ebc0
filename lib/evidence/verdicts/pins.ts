// Whether the files that a person vouched for are still as they were then.

import { hashText } from "../../base/hash.ts";
import { cachedParts, cachedUnits } from "../../code/source_cache.ts";
import { allUnits } from "../../code/units.ts";
import type { Pin } from "../claims/vouch_record.ts";
import { readCloneFiles, updateCloneFile } from "../inputs/clone_files.ts";
import { hashMembers } from "../inputs/manifest.ts";
import type { Present } from "../inputs/present.ts";
import { hasHash, storedHashes } from "../inputs/stored_hashes.ts";
import { selector } from "../inputs/trees.ts";

const NAMES_FILE = "vouched-names.json";
/** No path starts with a slash. */
const PRIVATE = "/private-";

export function isPrivateName(name: string): boolean {
  return name.startsWith(PRIVATE);
}

export function privateNameOf(path: string, { keys }: Present): string {
  return PRIVATE + keys.idOf(path);
}

/** Lets this clone, and no other, find these files by their private names. */
export async function keepPrivateNames(paths: string[], { workspace }: Present): Promise<void> {
  if (paths.length === 0) return;
  await updateCloneFile(
    workspace,
    NAMES_FILE,
    (text = "[]") => JSON.stringify([...new Set([...JSON.parse(text), ...paths])]),
  );
}

/** The path that a vouch means by a name. Undefined for another clone's private name. */
export function pathOfName(name: string, present: Present): string | undefined {
  if (!isPrivateName(name)) return name;
  const known = present.once("private names", () => {
    const paths = readCloneFiles(present.workspace, NAMES_FILE).flatMap((text): string[] => JSON.parse(text));
    return new Map(paths.map((path) => [privateNameOf(path, present), path]));
  });
  return known.get(name);
}

/** A hash of what source, a notebook or a data file means. Undefined for any other file, or one that does not parse. */
export async function meaningHash(path: string, unused: string[], present: Present): Promise<string | undefined> {
  const hash = await present.hash(path);
  if (hash === undefined) return undefined;
  const source = await cachedUnits(present.root, path, hash);
  const units = source ? allUnits(source) : (await cachedParts(present.root, path, hash))?.all;
  return units && hashText(JSON.stringify(Object.entries(units).filter(([name]) => !unused.includes(name))));
}

export async function filesMatching(glob: string, present: Present): Promise<string[]> {
  return present.filesBelow(".").filter(await selector({ glob }));
}

export async function hashMatches(glob: string, aspect: NonNullable<Pin["glob"]>, present: Present): Promise<string> {
  const paths = await filesMatching(glob, present);
  const hashes = await storedHashes(aspect === "content" ? paths : [], present);
  return await hashMembers(paths.map((path) => [path, hashes.get(path) ?? ""]));
}

export async function comparePin(
  name: string,
  { hash, meaning, unused = [], glob }: Pin,
  present: Present,
): Promise<"same" | "changed" | "unknown"> {
  const path = pathOfName(name, present);
  if (path === undefined) return "unknown";
  if (hash === undefined) return present.exists(path) ? "changed" : "same";
  const isSame = glob
    ? present.keys.matches(hash, await hashMatches(path, glob, present))
    : await hasHash(path, hash, present);
  if (isSame) return "same";
  if (present.keys.isForeign(hash)) return "unknown";
  return meaning !== undefined && meaning === await meaningHash(path, unused, present) ? "same" : "changed";
}
