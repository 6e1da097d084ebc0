import { normalize } from "pathe";
import { hashText } from "../../base/hash.ts";
import { CTIME_STEP_MS, OUTSIDE_HASHED_BYTES_MAX, OUTSIDE_HASHED_FILES_MAX } from "../../base/limits.ts";
import { ancestry } from "../../base/paths.ts";
import { statIfPresent, statThroughLinks } from "../../store/files.ts";
import type { HashCache } from "../../store/hash_cache.ts";
import { isSkippedName, visibleEntries, walkTree } from "../../store/walk_tree.ts";
import { areGuessable } from "../inputs/guessable.ts";
import { hashMembers, type Members } from "../inputs/manifest.ts";
import { isCredential, mayBeCredential } from "./kinds.ts";

const BY_STAT = "stat-";

export type DataQuestion = {
  /** A file, a folder with all that it holds, or `FOLDER/*.csv` for the names in a folder that end that way. */
  path: string;
  /** Files and folders below `path` that do not count. */
  except?: string[];
  /** Whether to hash sizes and times in place of content. By default that is done if hashing would take long. */
  byStat?: boolean;
};

/** `path` has its links resolved. `timesMs` holds when its content, and when its name or mode, last changed. */
export type OutsideFile = { path: string; bytes: number; timesMs: number[]; createdMs: number };

export type Measured = {
  hash: string;
  /** The hash could be matched by guessing the content. */
  guessable: boolean;
  files: OutsideFile[];
};

type Found = { name: string; path: string; info: Deno.FileInfo };

export function isByStat(hash: string): boolean {
  return hash.startsWith(BY_STAT);
}

/** For `FOLDER/*` and `FOLDER/*.csv`. */
export function listingIn(path: string): { folder: string; ending: string } | undefined {
  const [, folder, ending] = /^(.*)\/\*([^/]*)$/s.exec(path) ?? [];
  return folder === undefined ? undefined : { folder, ending: ending! };
}

/** The hash of data outside the repository as it is now; undefined where there is none. */
export async function hashData(question: DataQuestion, cache: HashCache): Promise<string | undefined> {
  if (listingIn(question.path)) return hashListing(question.path);
  const excluded = new Set(question.except);
  const counts = ({ path }: Found): boolean =>
    excluded.size === 0 || !ancestry(normalize(Deno.realPathSync(path))).some((it) => excluded.has(it));
  return await hashFound(find(question.path).filter(counts), question, cache);
}

/** As `hashData`, with what recording a run also needs. With `fileOnly`, a folder counts as nothing. */
export async function measureData(
  question: DataQuestion & { fileOnly?: boolean },
  cache: HashCache,
): Promise<Measured | undefined> {
  if (question.fileOnly && !statThroughLinks(question.path)?.isFile) return undefined;
  const isListing = !!listingIn(question.path);
  const found = isListing ? [] : find(question.path);
  const hash = isListing ? hashListing(question.path) : await hashFound(found, question, cache);
  if (hash === undefined) return undefined;
  const files = found.map(describe);
  return { hash, files, guessable: !isByStat(hash) && areGuessable(files) };
}

/** The hash of each of these files, which may be named relative to the repository; null where there is none. */
export async function hashFiles({ paths }: { paths: string[] }, cache: HashCache): Promise<(string | null)[]> {
  const hashes = await cache.hashAll(paths);
  cache.save();
  return paths.map((path) => hashes.get(path) ?? null);
}

/** The size of each file, and when it was last written; zero for both where there is none. */
export function statFiles({ paths }: { paths: string[] }): { bytes: number; writtenMs: number }[] {
  return paths.map((path) => {
    const info = statThroughLinks(path);
    return { bytes: info?.size ?? 0, writtenMs: info?.mtime?.getTime() ?? 0 };
  });
}

/** The files at and below these paths, without reading them. */
export function listData({ paths }: { paths: string[] }): OutsideFile[] {
  return paths.flatMap((path) => find(path)).map(describe);
}

export function findExisting({ paths }: { paths: string[] }): string[] {
  return paths.filter((path) => statThroughLinks(path));
}

/** Those of these files that were neither written nor put there since that time. */
export function findUnchanged({ paths, sinceMs }: { paths: string[]; sinceMs: number }): string[] {
  return paths.filter((path) => {
    const info = statThroughLinks(path);
    // A file that was just unpacked has an old mtime, and its ctime is rounded down.
    return info?.isFile && Math.max(...timesOf(info)) + CTIME_STEP_MS < sinceMs;
  });
}

/** Where a path leads. `createdMs` is of the path itself, which may be a link. */
export type Destination = { realPath: string; isFolder: boolean; createdMs: number };

/** Null for a path that leads nowhere. */
export function findDestinations({ paths }: { paths: string[] }): (Destination | null)[] {
  return paths.map((path) => {
    const info = statThroughLinks(path);
    if (!info) return null;
    const createdMs = statIfPresent(path)?.birthtime?.getTime() ?? 0;
    return { realPath: normalize(Deno.realPathSync(path)), isFolder: info.isDirectory, createdMs };
  });
}

function describe({ path, info }: Found): OutsideFile {
  const createdMs = info.birthtime?.getTime() ?? 0;
  return { path: normalize(Deno.realPathSync(path)), bytes: info.size, timesMs: timesOf(info), createdMs };
}

function timesOf({ mtime, ctime }: Deno.FileInfo): number[] {
  return [mtime?.getTime() ?? 0, ctime?.getTime() ?? 0];
}

/** Links are followed: a data set is often a tree of links, and what counts is where they lead now. */
function find(start: string, name = "", visited = new Set<string>()): Found[] {
  const path = start.length > 1 && start.endsWith("/") ? start.slice(0, -1) : start;
  const info = isCredential(path) ? undefined : statThroughLinks(path);
  if (info?.isFile) return [{ name, path, info }];
  if (!info?.isDirectory) return [];
  const real = Deno.realPathSync(path);
  if (visited.has(real)) return [];
  visited.add(real);
  return walkTree(path).files.sort().flatMap((file) => find(`${path}/${file}`, `${name}/${file}`, visited));
}

function hashListing(path: string): string | undefined {
  const { folder, ending } = listingIn(path)!;
  if (!statThroughLinks(folder)?.isDirectory) return undefined;
  const names = visibleEntries(folder).map(({ name }) => name)
    .filter((name) => !isSkippedName(name) && name.toLowerCase().endsWith(ending.toLowerCase()));
  return hashText(names.sort().join("\0"));
}

async function hashFound(found: Found[], question: DataQuestion, cache: HashCache): Promise<string | undefined> {
  if (found.length === 0) return undefined;
  const bytes = found.reduce((sum, { info }) => sum + info.size, 0);
  // The inode is left out, because a drive that is mounted again may number its files afresh.
  const stampOf = ({ info }: Found): string => `${info.size},${timesOf(info)}`;
  const opened = found.map(({ path }) => path).filter((path) => !mayBeCredential(path));
  const isLarge = bytes > OUTSIDE_HASHED_BYTES_MAX || found.length > OUTSIDE_HASHED_FILES_MAX;
  if (opened.length === 0 || (question.byStat ?? isLarge)) {
    return BY_STAT + await hashMembers(found.map((file) => [file.name, stampOf(file)]));
  }
  const hashes = await cache.hashAll(opened);
  cache.save();
  const members: Members = found.map((file) => [
    file.name,
    mayBeCredential(file.path) ? stampOf(file) : hashes.get(file.path) ?? "",
  ]);
  const isOneFile = found[0]!.name === "";
  return isOneFile ? members[0]![1] : await hashMembers(members);
}
