// Which files git tracks and which it ignores. Paths are relative to `cwd`; `top` is a folder at or above it.

import { relative } from "pathe";
import { realPath, statIfPresent } from "../store/files.ts";
import { configValue } from "./config.ts";
import { gitBytes, gitLines, gitList, literal, tryGit } from "./git.ts";

function lsFiles(cwd: string, flags: readonly string[], pathspecs: readonly string[]): Promise<string[]> {
  return gitList(cwd, ["ls-files", "-z", ...flags, "--", ...pathspecs]);
}

/** The paths of the entries to which `ls-files -t` or `-v` gave this tag. */
function tagged(tag: string, entries: string[]): string[] {
  return entries.filter((entry) => entry.startsWith(`${tag} `)).map((entry) => entry.slice(`${tag} `.length));
}

/** The ignored files. A folder that is ignored whole is one entry. */
export async function listIgnored(cwd: string, top: string): Promise<string[]> {
  const paths = await lsFiles(cwd, ["--others", "--ignored", "--exclude-standard", "--directory"], [top]);
  return paths.map((path) => path.replace(/\/$/, ""));
}

/** The tracked files, and the untracked ones that are not ignored. */
export function listUnignored(cwd: string, top = "."): Promise<string[]> {
  return lsFiles(cwd, ["--cached", "--others", "--exclude-standard"], [top]);
}

/** As `listUnignored`, for the files with these extensions in any letter case. Submodules give their tracked ones. */
export async function listByExtension(cwd: string, extensions: readonly string[]): Promise<string[]> {
  const pathspecs = extensions.map((extension) => `:(icase)*.${extension}`);
  const [own, inSubmodules] = await Promise.all([
    lsFiles(cwd, ["--cached", "--others", "--exclude-standard"], pathspecs),
    statIfPresent(`${cwd}/.gitmodules`) ? lsFiles(cwd, ["--recurse-submodules"], pathspecs) : [],
  ]);
  return [...own, ...inSubmodules];
}

/** The files that are neither tracked nor ignored. */
export function listUntracked(cwd: string): Promise<string[]> {
  return lsFiles(cwd, ["--others", "--exclude-standard"], []);
}

/** The files in `folders` that are not in git's index, ignored ones too. */
export function listUnindexed(cwd: string, folders: readonly string[]): Promise<string[]> {
  return lsFiles(cwd, ["--others"], folders.map(literal));
}

/** Those of `paths` that git tracks. */
export function listTracked(cwd: string, paths: readonly string[]): Promise<string[]> {
  return lsFiles(cwd, [], paths.map(literal));
}

/** The files in `folders` with git's skip-worktree bit, which a sparse checkout sets on all that it leaves off the disk. */
export async function listSkipped(cwd: string, folders: readonly string[]): Promise<string[]> {
  return tagged("S", await lsFiles(cwd, ["-t"], folders.map(literal)));
}

/** Any file that git or a submodule tracks in `folders`, in any letter case. One found before git fails still counts. */
export async function findTracked(cwd: string, folders: readonly string[]): Promise<string | undefined> {
  const pathspecs = folders.map((folder) => `:(literal,icase)${folder}`);
  return (await gitLines(cwd, ["ls-files", "--recurse-submodules", "--", ...pathspecs]))[0];
}

/** Those of `paths` whose present content goes into commits unchanged. */
export async function trackedAsIs(cwd: string, paths: readonly string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  // A filter may encrypt the file, as git-crypt does.
  const unfiltered = paths.map((path) => `:(literal,attr:!filter)${path}`);
  // Any other tag means that the user has told git to overlook their edits.
  return new Set(tagged("H", await lsFiles(cwd, ["-v"], unfiltered)));
}

/** Those of `paths` that `git add` would take, and that are no link to a file that it would not. */
export async function notIgnored(cwd: string, paths: readonly string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  const listed = new Set(await listUnignored(cwd));
  return new Set(paths.filter((path) => listed.has(relative(cwd, realPath(`${cwd}/${path}`)))));
}

/**
 * Those of `paths` that git's rules ignore. The files need not exist. A tracked one is not ignored, unless
 * `evenIfTracked` is set. If git fails, nothing is ignored.
 */
export async function ignoredAmong(
  cwd: string,
  paths: readonly string[],
  { evenIfTracked = false } = {},
): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  // "./" keeps a name that starts with a colon from being read as a pattern.
  const stdin = paths.map((path) => `./${path}\0`).join("");
  const { text } = await tryGit(cwd, ["check-ignore", "--stdin", "-z", ...evenIfTracked ? ["--no-index"] : []], {
    stdin,
  });
  const listed = new Set(text.split("\0"));
  return new Set(paths.filter((path) => listed.has(`./${path}`)));
}

/** As `ignoredAmong`, for one path. */
export async function isIgnored(cwd: string, path: string, options?: { evenIfTracked: boolean }): Promise<boolean> {
  return (await ignoredAmong(cwd, [path], options)).has(path);
}

/** The name of every file on disk below `folder`, ignored ones too, as bytes: it need not be UTF-8. */
export async function listRawNames(cwd: string, folder: string): Promise<Uint8Array[]> {
  const namesInHex = async (...flags: string[]): Promise<Set<string>> => {
    const listing = await gitBytes(cwd, ["ls-files", "-z", ...flags, "--", literal(folder)]);
    const names = new Set<string>();
    let start = 0;
    for (let end = listing.indexOf(0); end !== -1; end = listing.indexOf(0, start)) {
      names.add(listing.subarray(start, end).toHex());
      start = end + 1;
    }
    return names;
  };
  const present = (await namesInHex("--cached", "--others")).difference(await namesInHex("--deleted"));
  return Array.from(present, (hex) => Uint8Array.fromHex(hex));
}

/** The files under a folder that one side of a merge deleted and the other changed. No merge driver is asked about those. */
export async function deletedOnOneSide(cwd: string, folder: string): Promise<string[]> {
  const entries = await gitList(cwd, ["ls-files", "--unmerged", "-z", "--", literal(folder)]);
  const byPath = Map.groupBy(entries, (entry) => entry.slice(entry.indexOf("\t") + 1));
  // Each entry is "MODE ID STAGE", and stage 1 is the base.
  return [...byPath].filter(([, stages]) => stages.length === 2 && stages[0]!.includes(" 1\t")).map(([path]) => path);
}

/** Past this, listing every file is quicker than matching each against all the paths. */
const PATHSPECS_MAX = 100;
/** As `i/lf    w/crlf  attr/text=auto\tPATH`: the line ends in the index and on the disk, and the attributes. */
const LINE_ENDS_ENTRY = /^i\/(\S*) +w\/\S* +attr\/([^\t]*)\t(.*)$/s;

/** Of these text files that hold CRLF, the ones that git stores with LF. If git fails, there are none. */
export async function storedWithLineFeeds(cwd: string, paths: readonly string[]): Promise<Set<string>> {
  const pathspecs = paths.length > PATHSPECS_MAX ? [":/"] : paths.map(literal);
  const [autocrlf = "", { text }] = await Promise.all([
    configValue(cwd, "all", "core.autocrlf"),
    tryGit(cwd, ["ls-files", "-z", "--eol", "--cached", "--others", "--exclude-standard", "--", ...pathspecs]),
  ]);
  const convertsByDefault = /^(true|input|yes|on|1)$/i.test(autocrlf);
  const converted = new Set<string>();
  for (const entry of text.split("\0")) {
    const [, inIndex = "", attributes = "", path = ""] = LINE_ENDS_ENTRY.exec(entry) ?? [];
    const isText = attributes.trim() === "" ? convertsByDefault : attributes.startsWith("text");
    // Git leaves alone a file that was committed with CRLF.
    if (isText && inIndex !== "crlf" && inIndex !== "mixed") converted.add(path);
  }
  return converted.intersection(new Set(paths));
}
