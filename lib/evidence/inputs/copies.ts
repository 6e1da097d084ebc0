import { resolve } from "pathe";
import { hashBytes, isHash } from "../../base/hash.ts";
import { COPIES_PER_RUN_BYTES_MAX, COPY_BYTES_MAX } from "../../base/limits.ts";
import { PRIVATE_FOLDER_MODE } from "../../platform/file_system.ts";
import { confined, ifPresent, readIfPresent, statIfPresent, touchIfOlder } from "../../store/files.ts";
import { pruneFolder } from "../../store/prune.ts";
import { writeAtomic } from "../../store/write_atomic.ts";
import { isKeyed } from "./clone_key.ts";
import { holdsSecrets } from "./guessable.ts";

const COPIES = ".context/.local/copies";

function folderOf(root: string): string {
  return confined(`${root}/${COPIES}`, "write");
}

/** A copy's time only orders it for pruning, so one that was marked recently is left as it is. */
const RENEW_AFTER_MS = 60_000;

function madeFolder(root: string): string {
  const folder = folderOf(root);
  Deno.mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER_MODE });
  return folder;
}

/** The bytes with this SHA-256, if a run in this worktree used or wrote them and they were small. */
export function readCopy(root: string, hash: string): Uint8Array<ArrayBuffer> | undefined {
  // The hash comes from the ledger, which anyone with a branch can write.
  return isHash(hash) || isKeyed(hash) ? readIfPresent(`${root}/${COPIES}/${hash}`) : undefined;
}

/** Keeps bytes under their hash, and returns it. */
export async function keepCopy(root: string, bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  const hash = await hashBytes(bytes);
  const copy = `${madeFolder(root)}/${hash}`;
  if (!renew(copy)) writeAtomic(copy, bytes, { durable: false });
  return hash;
}

/** Lets a copy, if there is one, also be found under the keyed form of its hash. */
export function nameCopy(root: string, hash: string, keyed: string): void {
  const bytes = renew(`${folderOf(root)}/${keyed}`) ? undefined : readCopy(root, hash);
  if (bytes) writeAtomic(`${folderOf(root)}/${keyed}`, bytes, { durable: false });
}

/** Copies the small ones among these files, given with their hashes, in order until a run's share is spent. */
export async function keepSmallFiles(root: string, files: Iterable<[string, string]>): Promise<void> {
  const folder = madeFolder(root);
  let room = COPIES_PER_RUN_BYTES_MAX;
  for (const [path, hash] of files) {
    if (holdsSecrets(path) || renew(`${folder}/${hash}`)) continue;
    const info = statIfPresent(resolve(root, path));
    if (!info?.isFile || info.size > Math.min(COPY_BYTES_MAX, room)) continue;
    room -= info.size;
    // It may have changed since it was hashed.
    const bytes = Deno.readFileSync(resolve(root, path));
    writeAtomic(`${folder}/${await hashBytes(bytes)}`, bytes, { durable: false });
  }
}

/** Drops the copies least recently used, down to the limit, except those that are `needed`. */
export function pruneCopies(root: string, bytesMax: number, needed?: () => ReadonlySet<string>): void {
  pruneFolder(folderOf(root), bytesMax, needed);
}

/** Marks a copy as just used; false if there is none. */
function renew(copy: string): boolean {
  const info = statIfPresent(copy);
  if (!info?.isFile) return false;
  ifPresent(() => touchIfOlder(copy, info, RENEW_AFTER_MS));
  return true;
}
