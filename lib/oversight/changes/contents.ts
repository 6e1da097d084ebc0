import { unifiedDiff } from "../../base/diff.ts";
import { hashBytes } from "../../base/hash.ts";
import { DETAILED_CHANGES_MAX, DIFF_FILE_BYTES_MAX, DIFF_WAIT_MS } from "../../base/limits.ts";
import { languageOf } from "../../code/language.ts";
import { cachedUnits } from "../../code/source_cache.ts";
import { touchedUnits } from "../../code/units.ts";
import type { Session } from "../../core/session.ts";
import { readCopy } from "../../evidence/inputs/copies.ts";
import { holdsSecrets } from "../../evidence/inputs/guessable.ts";
import { readSmallBlobs } from "../../git/objects.ts";
import { readIfPresent, statIfPresent } from "../../store/files.ts";
import type { FileChange } from "./scan.ts";
import type { Version } from "./versions.ts";

type Bytes = Uint8Array<ArrayBuffer>;

const CACHE = ["touched-units", 1] as const;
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

/** The bytes before and after each change: empty for no file, undefined where they are large or no longer kept. */
export async function bytesOf({ workspace }: Session, changes: readonly FileChange[]) {
  const blobs = changes.flatMap(({ before, after, onlyStaged }) => [before.blob ?? [], onlyStaged && after.blob || []]);
  const inGit = workspace.git && await readSmallBlobs(workspace.git.top, blobs.flat(), DIFF_FILE_BYTES_MAX);
  const kept = ({ blob, hash }: Version) =>
    blob === null ? new Uint8Array() : inGit?.get(blob) ?? readCopy(workspace.root, hash ?? "");

  return changes.map(({ path, before, after, onlyStaged }): [Bytes | undefined, Bytes | undefined] => [
    kept(before),
    onlyStaged || after.blob === null ? kept(after) : readSmallFile(`${workspace.root}/${path}`),
  ]);
}

/** The functions that each of the first few changes touched, by path. Files that cannot be parsed are left out. */
export async function unitsTouched(session: Session, changes: readonly FileChange[]): Promise<Map<string, string[]>> {
  const { cache, root } = session.workspace;
  const sources = changes.filter(({ path }) => languageOf(path)).slice(0, DETAILED_CHANGES_MAX);
  if (sources.length === 0) return new Map();
  const keyOf = ({ path, before, after }: FileChange) => `${before.blob} ${after.blob} ${path}`;
  const known = new Map(cache.read<[string, string[] | null][]>(...CACHE));
  const unknown = sources.filter((change) => !known.has(keyOf(change)));
  for (const [index, sides] of (await bytesOf(session, unknown)).entries()) {
    const change = unknown[index]!;
    const parse = async (bytes?: Bytes) => bytes && cachedUnits(root, change.path, await hashBytes(bytes), () => bytes);
    const [before, after] = [await parse(sides[0]), await parse(sides[1])];
    known.set(keyOf(change), before && after ? touchedUnits(before, after) : null);
  }
  if (unknown.length > 0) cache.write(...CACHE, [...known].slice(-4 * DETAILED_CHANGES_MAX));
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
