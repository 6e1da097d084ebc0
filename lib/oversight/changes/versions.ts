import { COPIED_FILES_MAX, GIT_HASHED_BYTES_MAX } from "../../base/limits.ts";
import type { Session } from "../../core/session.ts";
import { keepSmallFiles } from "../../evidence/inputs/copies.ts";
import { presentOf } from "../../evidence/inputs/present.ts";
import { type BlobId, blobIdOfText } from "../../git/objects.ts";
import { statIfPresent } from "../../store/files.ts";
import type { GitView } from "./git_view.ts";

/** One content of a file. */
export interface Version {
  blob: BlobId;
  /** SHA-256 of the bytes on disk, where they were seen. Runs know files by it, and it names the local copy. */
  hash?: string;
}

type HashedFile = [path: string, hash: string];

const CACHE_NAME = "blobs";
const CACHE_VERSION = 1;

/** SHA-256 of those of these paths that hold a file. For a file that we may not read, it is a hash of its stat. */
export async function hashesOnDisk(session: Session, paths: string[]): Promise<Map<string, string>> {
  if (paths.length === 0) return new Map();
  const { cache } = await presentOf(session.workspace);
  const hashes = await cache.hashAll(paths);
  cache.save();
  return hashes;
}

/** Git's ids for files on disk, by path. Where git gives none, as for a very large file, the SHA-256 is used instead. */
export async function blobsOnDisk(session: Session, view: GitView, files: HashedFile[]): Promise<Map<string, string>> {
  if (files.length === 0) return new Map();
  const { cache, root } = view.workspace;
  const keyOf = ([path, hash]: HashedFile): string => `${hash} ${path}`;
  const known = new Map(cache.read<[string, string | undefined][]>(CACHE_NAME, CACHE_VERSION));
  const unknown = files.filter((file) => !known.has(keyOf(file)));
  const { links = [], plain = [] } = Object.groupBy(unknown, ([path]) => {
    const { isSymlink, size = 0 } = statIfPresent(`${root}/${path}`) ?? {};
    if (isSymlink) return "links";
    return size <= GIT_HASHED_BYTES_MAX ? "plain" : "large";
  });
  const blobs = await view.hashFiles(plain.map(([path]) => path));
  plain.forEach((file, index) => known.set(keyOf(file), blobs[index]));
  for (const link of links) known.set(keyOf(link), await blobIdOfText(root, Deno.readLinkSync(`${root}/${link[0]}`)));
  const read = [...links, ...plain];
  if (read.length > 0) {
    // Do not cache a file that was saved while we hashed it: its SHA-256 and its git id would describe different
    // contents.
    const again = await hashesOnDisk(session, read.map(([path]) => path));
    const savedMeanwhile = new Set(read.filter(([path, hash]) => again.get(path) !== hash));
    const kept = files.filter((file) => !savedMeanwhile.has(file)).map((file) => [keyOf(file), known.get(keyOf(file))]);
    cache.write(CACHE_NAME, CACHE_VERSION, kept.filter(([, blob]) => blob));
  }
  return new Map(files.map((file) => [file[0], known.get(keyOf(file)) ?? file[1]]));
}

/**
 * Keeps copies of these files, so that their next change can be shown as a diff even if git never gets this content. A
 * failure only loses that diff.
 */
export function keepForDiffs({ workspace }: Session, files: HashedFile[]): Promise<void> {
  return keepSmallFiles(workspace.root, files.slice(0, COPIED_FILES_MAX)).catch(() => {});
}
