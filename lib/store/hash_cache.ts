import { type Clock, systemClock } from "../base/clock.ts";
import { hashBytes, hashText } from "../base/hash.ts";
import { plural } from "../base/text.ts";
import { isAbsolute } from "../platform/paths.ts";
import { cacheFile } from "./cache.ts";
import { CR, isCrlfText, withoutCrBeforeLf } from "./crlf.ts";
import { isExecutable, isMissing, statIfPresent, statThroughLinks } from "./files.ts";
import { settledStamp, stampOf, StatCache } from "./stat_cache.ts";

/** Larger files are streamed, which costs the import of `node:crypto` but no memory. */
const WHOLE_READ_BYTES_MAX = 8 << 20;
/** Enough hashes in flight to hide the cost of each one's trip to the thread pool. */
const HASHES_AT_ONCE = 16;
const PROGRESS_EVERY_MS = 250;
const HASH_LENGTH = 64;

/** Content hashes that cost one `lstat` once a file has settled. Disposable: a lost or broken cache only costs time. */
export class HashCache {
  readonly #hashes: StatCache;
  /** From the hash of a text with CRLF line ends to the hash of the same text with LF. */
  readonly #withLineFeeds = new Map<string, string>();
  readonly #executables = new Set<string>();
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
        if (isExecutable(info)) this.#executables.add(path);
        const hash = this.known(path, stampOf(info));
        if (hash) hashes.set(path, hash);
        else unknown.push({ path, info, stamp: settledStamp(info, this.#clock()) });
      } else this.#hashes.forget(path);
    }
    const queue = unknown.values();
    const onRead = progress && meter(unknown.map(({ info }) => info.size), progress, this.#clock);
    await Promise.all(Array.from({ length: Math.min(HASHES_AT_ONCE, unknown.length) }, async () => {
      for (const { path, info, stamp } of queue) {
        const entry = await hashFile(this.#absolute(path), info, onRead);
        if (!entry) continue;
        hashes.set(path, this.#hashIn(entry));
        this.#hashes.keep(path, stamp, entry);
      }
    }));
    return hashes;
  }

  /** The hash that the file had when it had this stamp, if that is remembered. Reads nothing. */
  known(path: string, stamp: string): string | undefined {
    const entry = this.#hashes.get(path, stamp);
    return entry && this.#hashIn(entry);
  }

  /** For a hash that this cache gave, if the file is text with CRLF line ends: its hash with LF in their place. */
  withLineFeeds(hash: string | undefined): string | undefined {
    // Most projects have no such file, and looking up a hash reads all of it.
    return hash && this.#withLineFeeds.size > 0 ? this.#withLineFeeds.get(hash) : undefined;
  }

  /** False for a file that was never executable when it was hashed, which spares the caller another stat. */
  mayBeExecutable(path: string): boolean {
    return this.#executables.has(path);
  }

  /** Keeps what was learnt for other processes. */
  save(): void {
    this.#hashes.save();
  }

  /** An entry is the hash, followed for text with CRLF by its hash with LF. That second hash is noted here. */
  #hashIn(entry: string): string {
    if (entry.length <= HASH_LENGTH) return entry;
    const hash = entry.slice(0, HASH_LENGTH);
    this.#withLineFeeds.set(hash, entry.slice(HASH_LENGTH));
    return hash;
  }

  #absolute(path: string): string {
    return isAbsolute(path) ? path : `${this.root}/${path}`;
  }
}

type OnRead = (bytes: number) => void;

/** Tells how far the hashing of files of these sizes has come, a few times a second. */
function meter(sizes: number[], progress: (message: string) => void, clock: Clock): OnRead {
  const megabytes = (bytes: number): number => Math.round(bytes / 2 ** 20);
  const total = megabytes(sizes.reduce((sum, size) => sum + size, 0));
  let done = 0;
  let toldMs = clock();
  return (bytes) => {
    done += bytes;
    if (clock() - toldMs < PROGRESS_EVERY_MS) return;
    toldMs = clock();
    progress(`Hashing ${plural(sizes.length, "file")}: ${megabytes(done)} of ${total} MB`);
  };
}

/** The file's hash. For text with CRLF line ends, its hash with LF follows. */
async function hashFile(path: string, info: Deno.FileInfo, onRead?: OnRead): Promise<string | undefined> {
  try {
    if (info.size > WHOLE_READ_BYTES_MAX) return await hashLargeFile(path, onRead);
    onRead?.(info.size);
    const bytes = Deno.readFileSync(path);
    return await hashBytes(bytes) + (isCrlfText(bytes) ? await hashBytes(withoutCrBeforeLf(bytes)) : "");
  } catch (error) {
    // No run could read it either, so only a change to its stat can matter.
    if (error instanceof Deno.errors.PermissionDenied) return hashText(`unreadable ${stampOf(info)}`);
    if (!isMissing(error)) throw error;
  }
}

/** As `hashFile`, in constant memory. The start of the file tells whether it is text with CRLF. */
async function hashLargeFile(path: string, onRead?: OnRead): Promise<string> {
  const { createHash } = await import("node:crypto");
  const [plain, converted] = [createHash("sha256"), createHash("sha256")];
  let isText: boolean | undefined;
  // The last byte of a chunk waits for the next one, which may start with its line feed.
  let waiting = new Uint8Array();
  for await (const chunk of chunksOf(path, Infinity, onRead)) {
    plain.update(chunk);
    isText ??= isCrlfText(chunk);
    if (!isText) continue;
    const text = new Uint8Array(waiting.length + chunk.length);
    text.set(waiting);
    text.set(chunk, waiting.length);
    waiting = text.slice(text.at(-1) === CR ? -1 : text.length);
    converted.update(withoutCrBeforeLf(text.subarray(0, text.length - waiting.length)));
  }
  return plain.digest("hex") + (isText ? converted.update(waiting).digest("hex") : "");
}

/** SHA-256 of a file's first `bytes`, in constant memory. */
export async function hashStart(path: string, bytes: number): Promise<string> {
  const hash = (await import("node:crypto")).createHash("sha256");
  for await (const chunk of chunksOf(path, bytes)) hash.update(chunk);
  return hash.digest("hex");
}

/** Each chunk is good until the next is asked for. */
async function* chunksOf(path: string, bytes: number, onRead?: OnRead): AsyncGenerator<Uint8Array> {
  using file = await Deno.open(path);
  const buffer = new Uint8Array(1 << 20);
  for (let left = bytes; left > 0;) {
    const count = await file.read(buffer.subarray(0, Math.min(left, buffer.length)));
    if (count === null) return;
    yield buffer.subarray(0, count);
    left -= count;
    onRead?.(count);
  }
}
