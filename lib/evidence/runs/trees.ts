import { hashBytes } from "../../base/hash.ts";
import { languageOf } from "../../code/language.ts";
import { isSkippedName } from "../../store/walk_tree.ts";
import { CROWDED_FOLDER_ENTRIES_MIN } from "./limits.ts";
import type { Present } from "./present.ts";
import { countsNamesOnly, type RunRecord, type Selection, type TreeInput } from "./run_record.ts";

/** Paths in order, each with its hash, or with "" where only names count. */
export type Members = [path: string, hash: string][];

/** A tree before it is measured. */
export type TreePlan = Pick<TreeInput, "folder" | "select" | "assumed" | "except">;

const OTHER_SOURCE = /\.(sh|bash|r|jl|c|cc|cpp|h|hpp|cu|rs|go|java|rb|pl|lua|ipynb)$|(^|\/)Makefile$/i;
const PROSE = /\.(md|rst)$|(^|\/)(LICENSE|\.git\w+)$|^\.(github|claude|codex|cursor|gemini|vscode)\/|^\.mcp\.json$/;
const TEST_FILE = /(^|\/)((test[^/]*|conftest|[^/]*[._-](test|spec))\.(py|[cm]?[jt]s)|test\/.*\.[cm]?[jt]s)$/;

export function isSource(path: string): boolean {
  return languageOf(path) !== undefined || OTHER_SOURCE.test(path);
}

export function extensionOf(path: string): string {
  return /\.[^./]*$/.exec(path)?.[0] ?? "";
}

export function parentOf(path: string): string {
  return path.includes("/") ? path.slice(0, path.lastIndexOf("/")) : ".";
}

export function childOf(folder: string, name: string): string {
  return folder === "." ? name : `${folder}/${name}`;
}

/** The path itself, then each folder above it, short of the root. */
export function* ancestry(path: string): Generator<string> {
  for (let at = path.length; at > 0; at = path.lastIndexOf("/", at - 1)) yield path.slice(0, at);
}

async function selector(select: Selection): Promise<(path: string) => boolean> {
  if (select === "data") return (path) => !isSource(path) && !PROSE.test(path);
  if (select === "tests") return (path) => TEST_FILE.test(path);
  if (typeof select === "string") return () => true;
  if ("extensions" in select) return (path) => select.extensions.includes(extensionOf(path));
  return (await import("picomatch")).default(select.glob, { dot: true });
}

/** What a tree holds now. Recording and checking both ask here, so they cannot disagree. */
export async function membersOf(
  tree: TreePlan,
  run: Pick<RunRecord, "outputs" | "disputed">,
  present: Present,
): Promise<Members> {
  const written = Object.keys({ ...run.outputs, ...run.disputed });
  // A listing also shows the folders that hold the outputs.
  const own = tree.select === "listing" ? written.flatMap((path) => [...ancestry(path)]) : written;
  const left = new Set([...own, ...tree.except ?? []]);
  const selects = await selector(tree.select);
  const candidates = tree.select === "listing"
    ? present.entries(tree.folder).filter(({ name }) => !isSkippedName(name)).map(({ name }) =>
      childOf(tree.folder, name)
    )
      .sort()
    : present.filesBelow(tree.folder);
  const paths = candidates.filter((path) => !left.has(path) && selects(path));
  const hashes = countsNamesOnly(tree.select) ? undefined : await present.hashAll(paths);
  return paths.map((path) => [path, hashes?.get(path) ?? ""]);
}

/** The text whose hash is a tree's. Kept as a copy, it lets a verdict name the file that changed. */
export function manifestOf(members: Members): Uint8Array<ArrayBuffer> {
  return new TextEncoder().encode(members.map(([path, hash]) => `${path}\0${hash}\0`).join(""));
}

export function parseManifest(manifest: Uint8Array): Members {
  return Array.from(new TextDecoder().decode(manifest).matchAll(/([^\0]*)\0([^\0]*)\0/g), (m) => [m[1]!, m[2]!]);
}

export function hashMembers(members: Members): Promise<string> {
  return hashBytes(manifestOf(members));
}

/** The fewest, deepest folders that can stand in for their contents so that at most `max` entries remain. */
export function crowdedFolders(paths: string[], max: number): string[] {
  if (paths.length <= max) return [];
  let entries = new Set(paths);
  const folders = new Set<string>();
  const deepest = paths.reduce((depth, path) => Math.max(depth, path.split("/").length), 0);
  for (let depth = deepest - 1; depth > 0; depth--) {
    const groups = Map.groupBy(entries, (path) => path.split("/", depth).join("/"));
    // A top folder is tried last, and only if needed: it may hold much that the run never used.
    if (entries.size <= (depth === 1 ? CROWDED_FOLDER_ENTRIES_MIN * 2 : CROWDED_FOLDER_ENTRIES_MIN)) break;
    entries = new Set([...groups].flatMap(([folder, group]) => {
      if (group.length < CROWDED_FOLDER_ENTRIES_MIN) return group;
      folders.add(folder);
      return [folder];
    }));
  }
  return entries.size > max ? ["."] : [...entries].filter((entry) => folders.has(entry));
}
