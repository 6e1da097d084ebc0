// Git's object store: the content of files, the files of commits, and the ids that content would get.

import { git, gitLines, type GitOptions, gitValue, tryGit } from "./git.ts";
import type { Repository } from "./repository.ts";

/** Git's id for a file's content, which is the same under any line-end setting; null where there is no file. */
export type BlobId = string | null;

export interface TreeEntry {
  path: string;
  id: string;
  isLink: boolean;
}

type Bytes = Uint8Array<ArrayBuffer>;

const LINE_FEED = 10;
const LINK_MODE = "120000";

/** Git prints zeros for a file that is missing. */
export function parseBlobId(hex: string): BlobId {
  return /^0+$/.test(hex) ? null : hex;
}

/** Check an id from the ledger or a log before giving it to git: anyone with a branch can write those. */
export function isObjectId(text: string | null | undefined): text is string {
  return /^[0-9a-f]{4,64}$/.test(text ?? "");
}

/** The size of each blob and, in the mode `--batch`, its content. A name that is no blob's gives undefined. */
async function catFile(
  cwd: string,
  mode: "--batch" | "--batch-check",
  names: readonly string[],
  options?: GitOptions,
): Promise<({ size: number; content: Bytes } | undefined)[]> {
  if (names.length === 0) return [];
  let stdin = "";
  for (const name of names) {
    // Git reads one name from each line, so a name with a line end in it is first turned into an id.
    const byId = ["rev-parse", "-q", "--verify", "--end-of-options", name];
    stdin += `${/[\r\n]/.test(name) ? await gitValue(cwd, byId, options) ?? "" : name}\n`;
  }
  const { stdout } = await tryGit(cwd, ["cat-file", `${mode}=%(objecttype) %(objectsize)`], { ...options, stdin });
  const decoder = new TextDecoder();
  let at = 0;
  return names.map(() => {
    const headerEnd = stdout.indexOf(LINE_FEED, at);
    if (headerEnd === -1) return undefined;
    const [, type, digits] = /^(\w+) (\d+)$/.exec(decoder.decode(stdout.subarray(at, headerEnd))) ?? [];
    at = headerEnd + 1;
    if (digits === undefined) return undefined;
    const size = Number(digits);
    const start = at;
    if (mode === "--batch") at += size + 1;
    // Git stops in the middle of an object that is damaged.
    if (type !== "blob" || at > stdout.length) return undefined;
    return { size, content: stdout.subarray(start, Math.min(start + size, at)) };
  });
}

/**
 * The content of each object, by one call of git. A name is an id, or `REVISION:PATH`, with no revision for the index.
 * A path that starts with "./" is relative to `cwd`. A name that is no file's gives undefined.
 */
export async function readBlobs(
  cwd: string,
  names: readonly string[],
  options?: GitOptions,
): Promise<(Bytes | undefined)[]> {
  return (await catFile(cwd, "--batch", names, options)).map((blob) => blob?.content);
}

/** As `readBlobs`, for text. A missing file reads as empty. */
export async function readBlobTexts(cwd: string, names: readonly string[], options?: GitOptions): Promise<string[]> {
  return (await readBlobs(cwd, names, options)).map((bytes) => new TextDecoder().decode(bytes));
}

/** A file as a commit has it. The path is relative to `cwd`. */
export async function readCommitted(cwd: string, commit: string, path: string): Promise<Bytes | undefined> {
  return (await readBlobs(cwd, [`${commit}:./${path}`]))[0];
}

/** The content of those of these blobs that git has, and that are no larger than `bytesMax`. */
export async function readSmallBlobs(
  cwd: string,
  ids: readonly string[],
  bytesMax: number,
): Promise<Map<string, Bytes>> {
  const valid = ids.filter(isObjectId);
  const blobs = await catFile(cwd, "--batch-check", valid);
  const small = valid.filter((_id, index) => (blobs[index]?.size ?? Infinity) <= bytesMax);
  const contents = await readBlobs(cwd, small);
  return new Map(contents.flatMap((content, index) => content ? [[small[index]!, content]] : []));
}

/** The files in the output of `ls-tree -z`. Folders and submodules are left out. */
export function parseTree(listing: string): TreeEntry[] {
  return listing.split("\0").flatMap((item) => {
    const [, mode, id, path] = /^(\d+) blob (\w+)\t(.*)$/s.exec(item) ?? [];
    return id && path ? [{ path, id, isLink: mode === LINK_MODE }] : [];
  });
}

/** Every file of a commit, or of `COMMIT:FOLDER`; none if git does not have it. */
export async function listTree({ top }: Repository, tree: string): Promise<TreeEntry[]> {
  return parseTree((await tryGit(top, ["ls-tree", "-r", "-z", tree])).text);
}

/** The files under a folder in a commit, relative to that folder. */
export async function filesInCommit({ top }: Repository, revision: string, folder: string): Promise<string[]> {
  const { text } = await tryGit(top, ["ls-tree", "-r", "-z", "--name-only", `${revision}:${folder}`]);
  return text.split("\0").slice(0, -1);
}

/**
 * The id that each regular file would get if it were added now, or with `unfiltered` that of its exact bytes. A path is
 * absolute or starts at git's root, and may be given as bytes. A file that git cannot read gives undefined.
 */
export async function blobIdsOfFiles(
  cwd: string,
  paths: readonly (string | Uint8Array)[],
  { unfiltered = false } = {},
): Promise<(string | undefined)[]> {
  const args = ["hash-object", ...unfiltered ? ["--no-filters"] : [], "--stdin-paths"];
  const lines = paths.map((path) => `${quotedForGit(path)}\n`);
  let ids: (string | undefined)[] = [];
  while (ids.length < paths.length) {
    ids = ids.concat(await gitLines(cwd, args, { stdin: lines.slice(ids.length).join("") }));
    // Git stops at the first file that is missing, such as an editor's temporary one.
    if (ids.length < paths.length) ids.push(undefined);
  }
  return ids;
}

/** In git's own quoting, which can spell any byte. */
function quotedForGit(path: string | Uint8Array): string {
  const bytes = typeof path === "string" ? new TextEncoder().encode(path) : path;
  return `"${Array.from(bytes, (byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("")}"`;
}

export async function blobIdOfText(cwd: string, text: string): Promise<string> {
  return (await git(cwd, ["hash-object", "--stdin"], { stdin: text })).trim();
}
