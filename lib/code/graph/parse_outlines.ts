import { hashBytes } from "../../base/hash.ts";
import { readSource } from "../source_cache.ts";
import type { Outline } from "./outline.ts";
import type { SourceFile } from "./outline_cache.ts";
import type { SourceText } from "./outline_thread.ts";

type ParseBatch = (files: readonly SourceText[]) => Promise<(Outline | null)[]>;

const FILES_PER_BATCH = 20;

/** A thread takes about as long to start and warm up as this many files take to parse. */
const FILES_PER_THREAD_MIN = 100;

/** Each has a parser and a heap of its own. */
const THREADS_MAX = 4;

/**
 * Parses the files, and calls `found` for each, with null if it cannot be parsed. A file that no longer has its hash, or
 * cannot be read, is left out.
 */
export async function parseOutlines(
  root: string,
  files: readonly SourceFile[],
  found: (file: SourceFile, outline: Outline | null) => void,
  progress: (message: string) => void,
): Promise<void> {
  let taken = 0;
  let done = 0;

  async function work(parseBatch: ParseBatch): Promise<void> {
    while (taken < files.length) {
      const batch = files.slice(taken, taken + FILES_PER_BATCH);
      taken += batch.length;
      const texts = (await Promise.all(batch.map((file) => readUnchanged(root, file)))).flat();
      const outlines = texts.length > 0 ? await parseBatch(texts) : [];
      texts.forEach((file, index) => found(file, outlines[index]!));
      done += batch.length;
      if (done < files.length) progress(`Reading source: ${done} of ${files.length} files`);
    }
  }

  async function workInThread(): Promise<void> {
    const { OutlineThread } = await import("./outline_thread.ts");
    using thread = new OutlineThread();
    await work((texts) => thread.outlinesOf(texts).catch(() => parseHere(texts)));
  }

  const threads = Math.min(navigator.hardwareConcurrency, THREADS_MAX, Math.floor(files.length / FILES_PER_THREAD_MIN));
  // With threads this one only hands out files: if it parsed too, they would wait for it between batches.
  if (threads < 2) await work(parseHere);
  else await Promise.all(Array.from({ length: threads }, workInThread));
}

async function parseHere(files: readonly SourceText[]): Promise<(Outline | null)[]> {
  return (await import("./outline_thread.ts")).outlinesOf(files);
}

async function readUnchanged(root: string, file: SourceFile): Promise<(SourceFile & { bytes: Uint8Array })[]> {
  const bytes = readSource(root, file.path);
  return bytes && await hashBytes(bytes) === file.hash ? [{ ...file, bytes }] : [];
}
