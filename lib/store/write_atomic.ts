import { basename, dirname, join } from "pathe";
import { HAS_FILE_MODES, renameOver, syncFolder } from "../platform/file_system.ts";
import { confined, ifPresent, realPath, statIfPresent, writeAll } from "./files.ts";
import { temporaryPathFor } from "./temporary_files.ts";

/** New content that is on disk but not yet in place. Disposing of it unpublished removes it. */
export interface StagedFile extends Disposable {
  publish(): void;
}

export interface WriteOptions {
  /** False for caches, which may be lost in a power cut. */
  durable?: boolean;
  /** By default an existing file keeps its mode. */
  mode?: number;
}

const encoder = new TextEncoder();

/** Replaces a file so that readers, and a crash, see all of the old content or all of the new. */
export function writeAtomic(path: string, content: string | Uint8Array, options?: WriteOptions): void {
  using staged = stageFile(path, content, options);
  staged.publish();
}

/** The half of `writeAtomic` that can run out of space, so that several files can pass it before any is replaced. */
export function stageFile(path: string, content: string | Uint8Array, options: WriteOptions = {}): StagedFile {
  const { durable = true } = options;
  // Writing to where a link leads keeps the link.
  const found = statIfPresent(path);
  const target = confined(path, "write", found ? realPath(path) : join(realPath(dirname(path)), basename(path)));
  const folder = dirname(target);
  const existing = found?.isSymlink ? ifPresent(() => Deno.statSync(target)) : found;
  if (!existing) makeFolder(folder, durable);
  const temporary = temporaryPathFor(folder);
  let published = false;
  function discard(): void {
    if (!published) ifPresent(() => Deno.removeSync(temporary));
  }
  try {
    const mode = options.mode ?? existing?.mode ?? undefined;
    using file = Deno.openSync(temporary, { write: true, createNew: true, mode });
    // The umask has trimmed the mode given to open.
    if (mode !== undefined && HAS_FILE_MODES) Deno.chmodSync(temporary, mode & 0o7777);
    writeAll(file, typeof content === "string" ? encoder.encode(content) : content);
    // Sync before renaming, or a power cut can leave the new name on an empty file.
    if (durable) file.syncSync();
  } catch (error) {
    discard();
    throw error;
  }
  return {
    publish() {
      renameOver(temporary, target);
      published = true;
      if (durable) syncFolder(folder);
    },
    [Symbol.dispose]: discard,
  };
}

function makeFolder(folder: string, durable: boolean): void {
  if (ifPresent(() => Deno.statSync(folder))) return;
  makeFolder(dirname(folder), durable);
  Deno.mkdirSync(folder, { recursive: true });
  if (durable) syncFolder(dirname(folder));
}
