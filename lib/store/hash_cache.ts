import { hashBytes, hashText } from "../base/hash.ts";
import { plural } from "../base/text.ts";
import { isAbsolute } from "../platform/paths.ts";
import { confined, isMissing, settledStamp, stampOf, statIfPresent, statThroughLinks } from "./files.ts";
import { writeAtomic } from "./write_atomic.ts";

/** Larger files are streamed, which costs the import of `node:crypto` but no memory. */
const WHOLE_READ_BYTES_MAX = 8 << 20;
/** Enough hashes in flight to hide the cost of each one's trip to the thread pool. */
const HASHES_AT_ONCE = 16;
const PROGRESS_EVERY_MS = 250;
const FORMAT = "hashes-1";

/** Content hashes that cost one `lstat` once a file has settled. Disposable: a lost or broken cache only costs time. */
export class HashCache {
  /** Path to "stamp hash". */
  #entries: Map<string, string> | undefined;
  #dirty = false;
  readonly #cachePath: string;
  readonly #stat: (path: string) => Deno.FileInfo | undefined;

  /** With `follows`, a symlink is hashed as the file that it leads to. */
  constructor(readonly root: string, { name = "hashes", follows = false } = {}) {
    this.#cachePath = `${root}/.context/.local/${name}`;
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
        // Trust is decided before reading, so an entry never ages into being trusted.
        else unknown.push({ path, info, stamp: settledStamp(info) });
      } else if (this.#entries?.delete(path)) this.#dirty = true;
    }
    const queue = unknown.values();
    const onRead = progress && meter(unknown.map(({ info }) => info.size), progress);
    await Promise.all(Array.from({ length: Math.min(HASHES_AT_ONCE, unknown.length) }, async () => {
      for (const { path, info, stamp } of queue) {
        const hash = await hashFile(this.#absolute(path), info, onRead);
        if (!hash) continue;
        hashes.set(path, hash);
        if (!stamp) continue;
        this.#loaded().set(path, `${stamp} ${hash}`);
        this.#dirty = true;
      }
    }));
    return hashes;
  }

  /** The hash that the file had when it bore this stamp, if that is remembered. Reads nothing. */
  known(path: string, stamp: string): string | undefined {
    const entry = this.#loaded().get(path);
    return entry?.length === stamp.length + 65 && entry.startsWith(stamp) ? entry.slice(-64) : undefined;
  }

  /** Keeps what was learnt for other processes. Does nothing where cockpit's local folder is missing or read-only. */
  save(): void {
    if (!this.#dirty) return;
    this.#dirty = false;
    const fields = [FORMAT];
    for (const [path, entry] of this.#loaded()) fields.push(path, entry);
    try {
      // No sync: a torn cache loses its closing mark and is dropped.
      if (statIfPresent(`${this.root}/.context/.local/.gitignore`)) {
        writeAtomic(this.#cachePath, [...fields, FORMAT].join("\0"), { durable: false });
      }
    } catch { /* The next process hashes again. */ }
  }

  #loaded(): Map<string, string> {
    if (this.#entries) return this.#entries;
    this.#entries = new Map();
    try {
      const fields = Deno.readTextFileSync(confined(this.#cachePath, "read")).split("\0");
      if (fields[0] !== FORMAT || fields.pop() !== FORMAT) return this.#entries;
      for (let at = 1; at + 1 < fields.length; at += 2) this.#entries.set(fields[at]!, fields[at + 1]!);
    } catch { /* Start empty. */ }
    return this.#entries;
  }

  #absolute(path: string): string {
    return isAbsolute(path) ? path : `${this.root}/${path}`;
  }
}

type OnRead = (bytes: number) => void;

/** Tells how far the hashing of files of these sizes has come, a few times a second. */
function meter(sizes: number[], progress: (message: string) => void): OnRead {
  const megabytes = (bytes: number) => Math.round(bytes / 2 ** 20);
  const total = megabytes(sizes.reduce((sum, size) => sum + size, 0));
  let [done, toldMs] = [0, Date.now()];
  return (bytes) => {
    done += bytes;
    if (Date.now() - toldMs < PROGRESS_EVERY_MS) return;
    toldMs = Date.now();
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
