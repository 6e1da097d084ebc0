import { unifiedDiff } from "../../base/diff.ts";
import { hashBytes } from "../../base/hash.ts";
import { DETAILED_CHANGES_MAX, DIFF_FILE_BYTES_MAX, DIFF_WAIT_MS } from "../../base/limits.ts";
import { languageOf } from "../../code/language.ts";
import { cachedUnits } from "../../code/source_cache.ts";
import { type Source, touchedUnits } from "../../code/units.ts";
import type { Session } from "../../core/session.ts";
import { readCopy } from "../../evidence/inputs/copies.ts";
import { holdsSecrets } from "../../evidence/inputs/guessable.ts";
import { readSmallBlobs } from "../../git/objects.ts";
import { readIfPresent, statIfPresent } from "../../store/files.ts";
import type { FileChange } from "./scan.ts";
import type { Version } from "./versions.ts";

type Bytes = Uint8Array<ArrayBuffer>;

/** The bytes before and after a change: empty for no file, undefined where they are large or no longer kept. */
type Sides = [before: Bytes | undefined, after: Bytes | undefined];

const CACHE_NAME = "touched-units";
const CACHE_VERSION = 1;
/** What a unified diff calls the missing side of a new or deleted file. */
const NO_FILE = "/dev/null";

function readSmallFile(path: string): Bytes | undefined {
  try {
    const info = statIfPresent(path);
    return info?.isFile && info.size <= DIFF_FILE_BYTES_MAX ? readIfPresent(path) : undefined;
  } catch (error) {
    if (!(error instanceof Deno.errors.PermissionDenied)) throw error;
  }
}

export async function bytesOf({ workspace }: Session, changes: readonly FileChange[]): Promise<Sides[]> {
  const blobs = changes.flatMap(({ before, after, onlyStaged }) =>
    onlyStaged ? [before.blob, after.blob] : [before.blob]
  )
    .filter((blob) => blob !== null);
  const inGit = workspace.git && await readSmallBlobs(workspace.git.top, blobs, DIFF_FILE_BYTES_MAX);

  function stored({ blob, hash }: Version): Bytes | undefined {
    if (blob === null) return new Uint8Array();
    return inGit?.get(blob) ?? readCopy(workspace.root, hash ?? "");
  }

  return changes.map(({ path, before, after, onlyStaged }): Sides => {
    const isOnDisk = !onlyStaged && after.blob !== null;
    return [stored(before), isOnDisk ? readSmallFile(`${workspace.root}/${path}`) : stored(after)];
  });
}

/** The functions that each of the first few changes touched, by path. Files that cannot be parsed are left out. */
export async function unitsTouched(session: Session, changes: readonly FileChange[]): Promise<Map<string, string[]>> {
  const { cache, root } = session.workspace;
  const sources = changes.filter(({ path }) => languageOf(path)).slice(0, DETAILED_CHANGES_MAX);
  if (sources.length === 0) return new Map();
  const keyOf = ({ path, before, after }: FileChange): string => `${before.blob} ${after.blob} ${path}`;
  const known = new Map(cache.read<[string, string[] | null][]>(CACHE_NAME, CACHE_VERSION));
  const unknown = sources.filter((change) => !known.has(keyOf(change)));
  for (const [index, sides] of (await bytesOf(session, unknown)).entries()) {
    const change = unknown[index]!;
    const parse = async (bytes?: Bytes): Promise<Source | undefined> =>
      bytes && await cachedUnits(root, change.path, await hashBytes(bytes), () => bytes);
    const before = await parse(sides[0]);
    const after = await parse(sides[1]);
    known.set(keyOf(change), before && after ? touchedUnits(before, after) : null);
  }
  if (unknown.length > 0) cache.write(CACHE_NAME, CACHE_VERSION, [...known].slice(-4 * DETAILED_CHANGES_MAX));
  return new Map(sources.flatMap((change) => {
    const units = known.get(keyOf(change));
    return units ? [[change.path, units] as const] : [];
  }));
}

/** Unified diffs; null for a file that is binary, large or secret, or whose old content is no longer kept. */
export async function diffsOf(session: Session, changes: readonly FileChange[]): Promise<(string | null)[]> {
  const contents = await bytesOf(session, changes);
  const deadlineMs = performance.now() + DIFF_WAIT_MS;
  const diffs: (string | null)[] = [];
  for (const [index, [before, after]] of contents.entries()) {
    const { path, from = path, kind } = changes[index]!;
    const names: [string, string] = [kind === "added" ? NO_FILE : from, kind === "deleted" ? NO_FILE : path];
    const timeoutMs = Math.max(deadlineMs - performance.now(), DIFF_WAIT_MS / 100);
    const diff = before && after && !holdsSecrets(path)
      ? await unifiedDiff(before, after, { context: 3, names, timeoutMs })
      : undefined;
    diffs.push(diff ?? null);
  }
  return diffs;
}
