import { dirname, join } from "pathe";
import { confined, ifPresent, readable } from "./files.ts";
import { type CacheFile, StatCache } from "./stat_cache.ts";
import { writeAtomic } from "./write_atomic.ts";

/** Makes `.context/.local/`, which git must ignore before anything is put in it. */
export function makeLocalFolder(local: string): void {
  const ignore = join(local, ".gitignore");
  if (!ifPresent(() => Deno.statSync(ignore))?.size) writeAtomic(ignore, "*\n");
}

/** A file under `.context/.local/` that may be lost: a failure to read or write it costs only speed. */
export function cacheFile(local: string, name: string): CacheFile {
  const path = `${local}/${name}`;
  return { read: () => readIfAble(path), write: (text) => writeIfAble(local, path, text) };
}

const REMEMBERED_VERSION = 2;

/** Disposable values under `.context/.local/cache/`. A missing, broken or outdated entry is a miss, never an error. */
export class Cache {
  constructor(protected readonly local: string) {}

  /** Raise `version` whenever the shape of the value changes. */
  read<T>(name: string, version: number): T | undefined {
    try {
      const stored = JSON.parse(this.file(`${name}.json`).read() ?? "{}");
      return stored.version === version ? stored.value : undefined;
    } catch {
      return undefined;
    }
  }

  /** False if it could not be saved. */
  write(name: string, version: number, value: unknown): boolean {
    try {
      return this.file(`${name}.json`).write(JSON.stringify({ version, value }));
    } catch {
      // The value is too large for one string.
      return false;
    }
  }

  /** What `make` gives, kept for as long as `key` stays the same. Choose a new name when the value's shape changes. */
  async remember<T>(name: string, key: string, make: () => Promise<T>): Promise<T> {
    const known = this.read<{ key: string; value: T }>(name, REMEMBERED_VERSION);
    if (known?.key === key) return known.value;
    const value = await make();
    this.write(name, REMEMBERED_VERSION, { key, value });
    return value;
  }

  /** Raise `version` whenever the meaning of its texts changes. */
  openStatCache(name: string, version: number): StatCache {
    return new StatCache(this.file(`${name}-${version}.stats`));
  }

  /** For text that its reader checks by itself. */
  file(name: string): CacheFile {
    return cacheFile(this.local, `cache/${name}`);
  }
}

/**
 * A cache for all worktrees of a clone, so only for values that follow from content alone. Some agents' shells cannot
 * write in the git directory, and keep theirs in the worktree.
 */
export class SharedCache extends Cache {
  constructor(local: string, private readonly shared: string) {
    super(local);
  }

  override file(name: string): CacheFile {
    const ownPath = `${this.local}/cache/${name}`;
    const sharedPath = `${this.shared}/cache/${name}`;
    return {
      read: () => readIfAble(ownPath) ?? readIfAble(sharedPath),
      write: (text) => {
        if (!writeIfAble(this.local, sharedPath, text)) return writeIfAble(this.local, ownPath, text);
        removeIfAble(ownPath);
        return true;
      },
    };
  }
}

function readIfAble(path: string): string | undefined {
  try {
    return Deno.readTextFileSync(readable(path));
  } catch {
    return undefined;
  }
}

/** False if the disk is read-only or full, or there is no board: reading such a folder must leave nothing behind. */
function writeIfAble(local: string, path: string, text: string): boolean {
  try {
    Deno.statSync(dirname(local));
    makeLocalFolder(local);
    writeAtomic(path, text, { durable: false });
    return true;
  } catch {
    return false;
  }
}

function removeIfAble(path: string): void {
  try {
    Deno.removeSync(confined(path, "write"));
  } catch { /* There is none. */ }
}
