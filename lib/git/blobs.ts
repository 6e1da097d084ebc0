import { type GitOptions, tryGit } from "./git.ts";

const LINE_FEED = 10;

/**
 * The content of each object, by one call of git. A name is an id, or `REVISION:PATH`, with no revision for the index.
 * One that names no file gives undefined.
 */
export async function readBlobs(
  cwd: string,
  names: readonly string[],
  options: GitOptions = {},
): Promise<(Uint8Array<ArrayBuffer> | undefined)[]> {
  if (names.length === 0) return [];
  // Git reads one name from each line.
  const stdin = names.map((name) => name.includes("\n") ? "\n" : `${name}\n`).join("");
  const { stdout } = await tryGit(cwd, ["cat-file", "--batch=%(objecttype) %(objectsize)"], { ...options, stdin });
  let at = 0;
  return names.map(() => {
    const headerEnd = stdout.indexOf(LINE_FEED, at);
    if (headerEnd === -1) return undefined;
    const [, type, size] = /^(\w+) (\d+)$/.exec(new TextDecoder().decode(stdout.subarray(at, headerEnd))) ?? [];
    at = headerEnd + 1;
    if (size === undefined) return undefined;
    const content = stdout.subarray(at, at + Number(size));
    at += Number(size) + 1;
    return type === "blob" ? content : undefined;
  });
}

/** As `readBlobs`, for text. A missing file reads as empty. */
export async function readBlobTexts(cwd: string, names: readonly string[], options?: GitOptions): Promise<string[]> {
  return (await readBlobs(cwd, names, options)).map((bytes) => new TextDecoder().decode(bytes));
}
