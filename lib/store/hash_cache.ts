import { type Clock, systemClock } from "../base/clock.ts";
import { hashBytes, hashText } from "../base/hash.ts";
import { plural } from "../base/text.ts";
import { isAbsolute } from "../platform/paths.ts";
import { cacheFile } from "./cache.ts";
import { isMissing, statIfPresent, statThroughLinks } from "./files.ts";
import { settledStamp, stampOf, StatCache } from "./stat_cache.ts";

/** Larger files are streamed, which costs the import of `node:crypto` but no memory. */
const WHOLE_READ_BYTES_MAX = 8 << 20;
/** Enough hashes in flight to hide the cost of each one's trip to the thread pool. */
const HASHES_AT_ONCE = 16;
const PROGRESS_EVERY_MS = 250;

/** Content hashes that cost one `lstat` once a file has settled. Disposable: a lost or broken cache only costs time. */
export class HashCache {
  readonly #hashes: StatCache;
  readonly #clock: Clock;
  readonly #stat: (path: string) => Deno.FileInfo | undefined;

  /** With `follows`, a symlink is hashed as the file that it leads to. */
  constructor(readonly root: string, { name = "hashes", follows = false, clock = systemClock } = {}) {
    this.#hashes = new StatCache(cacheFile(`${root}/.context/.local`, name));
    this.#clock = clock;
    this.#stat = follows ? statThroughLinks : statIfPresent;
  }

  /**
   * SHA-256 of a file, by absolute path or one relative to the root; undefined where there is no file.
   * As in git, a symlink is hashed as its target's name and is not followed.
   */
  async hash(path: string): Promise<string | undefined> {
    return (await this.hashAll([path])).get(path);
  }

  /** As `hash`, and much faster for many files. Paths that hold no file are left out. */
  async hashAll(paths: Iterable<string>, progress?: (message: string) => void): Promise<Map<string, string>> {
    const hashes = new Map<string, string>();
    const unknown: { path: string; info: Deno.FileInfo; stamp: string | undefined }[] = [];
    for (const path of paths) {
      const info = this.#stat(this.#absolute(path));
      if (info?.isSymlink) hashes.set(path, hashText(`symlink ${Deno.readLinkSync(this.#absolute(path))}`));
      else if (info?.isFile) {
        const hash = this.known(path, stampOf(info));
        if (hash) hashes.set(path, hash);
        else unknown.push({ path, info, stamp: settledStamp(info, this.#clock()) });
      } else this.#hashes.forget(path);
    }
    const queue = unknown.values();
    const onRead = progress && meter(unknown.map(({ info }) => info.size), progress, this.#clock);
    await Promise.all(Array.from({ length: Math.min(HASHES_AT_ONCE, unknown.length) }, async () => {
      for (const { path, info, stamp } of queue) {
        const hash = await hashFile(this.#absolute(path), info, onRead);
        if (!hash) continue;
        hashes.set(path, hash);
        this.#hashes.keep(path, stamp, hash);
      }
    }));
    return hashes;
  }

  /** The hash that the file had when it bore this stamp, if that is remembered. Reads nothing. */
  known(path: string, stamp: string): string | undefined {
    return this.#hashes.get(path, stamp);
  }

  /** Keeps what was learnt for other processes. */
  save(): void {
    this.#hashes.save();
  }

  #absolute(path: string): string {
    return isAbsolute(path) ? path : `${this.root}/${path}`;
  }
}

type OnRead = (bytes: number) => void;

/** Tells how far the hashing of files of these sizes has come, a few times a second. */
function meter(sizes: number[], progress: (message: string) => void, clock: Clock): OnRead {
  const megabytes = (bytes: number) => Math.round(bytes / 2 ** 20);
  const total = megabytes(sizes.reduce((sum, size) => sum + size, 0));
  let [done, toldMs] = [0, clock()];
  return (bytes) => {
    done += bytes;
    if (clock() - toldMs < PROGRESS_EVERY_MS) return;
    toldMs = clock();
    progress(`Hashing ${plural(sizes.length, "file")}: ${megabytes(done)} of ${total} MB`);
  };
}

async function hashFile(path: string, info: Deno.FileInfo, onRead?: OnRead): Promise<string | undefined> {
  try {
    if (info.size > WHOLE_READ_BYTES_MAX) return await hashStart(path, Infinity, onRead);
    onRead?.(info.size);
    return await hashBytes(Deno.readFileSync(path));
  } catch (error) {
    // No run could read it either, so only a change to its stat can matter.
    if (error instanceof Deno.errors.PermissionDenied) return hashText(`unreadable ${stampOf(info)}`);
    if (!isMissing(error)) throw error;
  }
}

/** SHA-256 of a file's first `bytes`, in constant memory. */
export async function hashStart(path: string, bytes: number, onRead?: OnRead): Promise<string> {
  const hash = (await import("node:crypto")).createHash("sha256");
  using file = await Deno.open(path);
  const buffer = new Uint8Array(1 << 20);
  for (let left = bytes; left > 0;) {
    const count = await file.read(buffer.subarray(0, Math.min(left, buffer.length)));
    if (count === null) break;
    hash.update(buffer.subarray(0, count));
    left -= count;
    onRead?.(count);
  }
  return hash.digest("hex");
}
