import type { Session } from "../../core/session.ts";
import { presentOf } from "../../evidence/runs/present.ts";
import { statIfPresent } from "../../store/hash_cache.ts";
import type { BlobId, GitView } from "./git_view.ts";

/** One content of a file. */
export interface Version {
  blob: BlobId;
  /** SHA-256 of the bytes on disk, where they were seen. Runs know files by it, and it names the local copy. */
  hash?: string;
}

const CACHE = ["blobs", 1] as const;

/** SHA-256 of those of these paths that hold a file. */
export async function hashesOnDisk({ workspace }: Session, paths: string[]): Promise<Map<string, string>> {
  if (paths.length === 0) return new Map();
  const { cache } = await presentOf(workspace);
  const hashes = await cache.hashAll(paths);
  cache.save();
  return hashes;
}

/** Git's ids for files on disk, given with their SHA-256. Git reads each content once, however large. */
export async function blobsOnDisk(view: GitView, files: [path: string, hash: string][]): Promise<Map<string, string>> {
  if (files.length === 0) return new Map();
  const { cache, root } = view.workspace;
  const known = new Map(cache.read<[string, string][]>(...CACHE));
  const keyOf = ([path, hash]: [string, string]) => `${hash} ${path}`;
  const unknown = files.filter((file) => !known.has(keyOf(file)));
  const { links = [], plain = [] } = Object.groupBy(
    unknown,
    ([path]) => statIfPresent(`${root}/${path}`)?.isSymlink ? "links" : "plain",
  );
  const blobs = plain.length > 0 ? await view.hashFiles(plain.map(([path]) => path)) : [];
  plain.forEach((file, index) => known.set(keyOf(file), blobs[index]!));
  for (const link of links) known.set(keyOf(link), await view.hashText(Deno.readLinkSync(`${root}/${link[0]}`)));
  if (unknown.length > 0) cache.write(...CACHE, files.map((file) => [keyOf(file), known.get(keyOf(file))]));
  return new Map(files.map((file) => [file[0], known.get(keyOf(file))!]));
}
