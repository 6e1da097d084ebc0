import { EXAMPLE_PATHS_MAX } from "../../base/limits.ts";
import { ancestry, extensionOf, isWithin, parentOf } from "../../base/paths.ts";
import { plural } from "../../base/text.ts";
import { readCopy } from "../inputs/copies.ts";
import { ignorePatterns, ignoreTest } from "../inputs/ignore_setting.ts";
import type { Ignored } from "../inputs/ignored.ts";
import { hashMembers, type Members, parseManifest } from "../inputs/manifest.ts";
import type { Present } from "../inputs/present.ts";
import { leftOut, membersOf } from "../inputs/trees.ts";
import type { RunRecord, TreeInput } from "../runs/run_record.ts";
import { allowForRunsInProgress } from "./being_written.ts";
import { type Change, fileChange, stale, staleFile, unverifiedUntilRerun } from "./input_change.ts";
import type { RunIndex } from "./run_index.ts";

type Context = { run: RunRecord; present: Present; ignored: Ignored; history: RunIndex };

/** The SHA-256 of an empty manifest. Computing it would slow every start. */
const NO_FILES = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";

/** How a tree differs now: file by file where this clone has its manifest, else as a whole. */
export async function changedTree(tree: TreeInput, context: Context): Promise<Change[]> {
  const { run, present, history } = context;
  const parts = await entriesOf(tree, context);
  const left = new Set(leftOut(tree, run));
  const position = lastCountedCreator(tree, run, history);
  const lastCreation = parts.creations.findLastIndex((at) => at <= position);
  // A sweep reads one data set many times.
  return present.once(JSON.stringify([tree, [...left], run.ignored, lastCreation]), async () => {
    const kept = without(parts.kept, left);
    const ignored = without(parts.ignored, left);
    const createdLater = new Set(parts.createdAt.keys().filter((path) => parts.createdAt.get(path)! > position));
    const changes = await changedPart(tree, tree.hash, kept, createdLater, context) ??
      [wholeChange(tree, tree.hash, present)];
    const changedIgnored = await changedPart(tree, tree.ignoredHash ?? NO_FILES, ignored, createdLater, context);
    return changes.concat(changedIgnored ?? changesOfIgnoredPart(tree, ignored, context));
  });
}

/** The files that a tree holds now, less those that git ignores. */
export async function keptMembers(tree: TreeInput, context: Context): Promise<Members> {
  return without((await entriesOf(tree, context)).kept, new Set(leftOut(tree, context.run)));
}

/**
 * Files created by runs after this position are not changes to the tree. An assumed tree ignores those of later runs,
 * and a tree of given data those of all runs.
 */
function lastCountedCreator({ select, assumed }: TreeInput, run: RunRecord, history: RunIndex): number {
  if (select === "given") return -1;
  return assumed ? history.position(run) : Infinity;
}

/** A tree's present members, by whether git ignores them. */
interface Entries {
  kept: Members;
  ignored: Members;
  /** For each member of an assumed tree that a run created, the position of the last run to do so. */
  createdAt: Map<string, number>;
  /** The distinct values of `createdAt`, in order. */
  creations: number[];
}

/** The same for every run that depends on such a tree. */
function entriesOf(tree: TreeInput, context: Context): Promise<Entries> {
  const key = JSON.stringify(["entries", tree.folder, tree.select, tree.assumed, context.run.ignored]);
  return context.present.once(key, () => findEntries(tree, context));
}

async function findEntries({ folder, select, assumed }: TreeInput, context: Context): Promise<Entries> {
  const { present, history } = context;
  const isIgnored = await ignoreTest(assumed ? await ignorePatterns(present) : []);
  const members = await membersOf({ folder, select }, {}, present, isIgnored);
  const createdAt = assumed ? lastCreators(members, history) : new Map<string, number>();
  const creations = [...new Set(createdAt.values())].sort((a, b) => a - b);
  if (context.ignored.isEmpty) return { kept: members, ignored: [], createdAt, creations };
  const { kept = [], ignored = [] } = Object.groupBy(
    members,
    ([path]) => context.ignored.entryFor(path) ? "ignored" : "kept",
  );
  return { kept, ignored, createdAt, creations };
}

function lastCreators(members: Members, history: RunIndex): Map<string, number> {
  const created = history.lastCreations();
  const positions = new Map<string, number>();
  if (created.size === 0) return positions;
  for (const [path] of members) {
    const position = Math.max(...ancestry(path).map((above) => created.get(above) ?? -1));
    if (position >= 0) positions.set(path, position);
  }
  return positions;
}

function without(members: Members, paths: ReadonlySet<string>): Members {
  return paths.size === 0 ? members : members.filter(([path]) => !paths.has(path));
}

/** The changes in the ignored or the other part of a tree. Undefined if it differs and this clone lacks its manifest. */
async function changedPart(
  tree: TreeInput,
  hash: string,
  now: Members,
  createdLater: ReadonlySet<string>,
  context: Context,
): Promise<Change[] | undefined> {
  const { keys } = context.present;
  const matches = async (members: Members): Promise<boolean> =>
    members.length === 0
      ? hash === NO_FILES
      : members.length <= tree.count && keys.matches(hash, await hashMembers(members));
  const earlier = without(now, createdLater);
  if (await matches(earlier) || (earlier.length < now.length && await matches(now))) return [];
  const manifest = hash === NO_FILES ? new Uint8Array() : readCopy(context.present.root, hash);
  if (!manifest) return undefined;
  const isIgnored = await ignoreTest(tree.assumed ? await ignorePatterns(context.present) : []);
  const unmatched = new Map(parseManifest(manifest).filter(([path]) => !isIgnored(path)));
  const counts = await newFileTest(tree, context.present);
  const why = tree.assumed ? ", and the run may have read it" : ", in a folder that the run searched";
  const found: Change[] = [];
  for (const [path, hash] of now) {
    const was = unmatched.get(path);
    if (was === undefined && !createdLater.has(path) && counts(path)) {
      found.push(staleFile(path, `${path} is new${why}`));
    } else if (was !== undefined && was !== hash) found.push(fileChange(path, hash, context.ignored));
    unmatched.delete(path);
  }
  for (const path of unmatched.keys()) found.push(fileChange(path, undefined, context.ignored));
  const changes = await allowForRunsInProgress(found, context.present, context.history);
  return firstFew(changes, tree.folder);
}

/** The first few changes, stale ones first, and one more that counts the rest. */
function firstFew(changes: Change[], folder: string): Change[] {
  const sorted = changes.toSorted((a, b) => Number(b.status === "stale") - Number(a.status === "stale"));
  const shown = sorted.slice(0, EXAMPLE_PATHS_MAX);
  const more = sorted.slice(EXAMPLE_PATHS_MAX);
  const message = `${plural(more.length, "more file")} in ${folder}/ differ`;
  return more[0] ? [...shown, { ...more[0], path: folder, message, isOfContent: undefined }] : shown;
}

/**
 * Tells whether a new file is a change. Native code cannot have read one that was not there, so among given data only
 * more of the same counts, such as another shard of a data set, and what the `ignore` setting no longer hides.
 */
async function newFileTest(tree: TreeInput, { root }: Present): Promise<(path: string) => boolean> {
  if (tree.select !== "given") return () => true;
  const kindOf = (path: string): string => `${parentOf(path)}/*${extensionOf(path)}`;
  const members = [tree.hash, tree.ignoredHash ?? NO_FILES]
    .flatMap((hash) => parseManifest(readCopy(root, hash) ?? new Uint8Array()));
  const kinds = new Set(members.map(([path]) => kindOf(path)));
  const wasIgnored = await ignoreTest(tree.ignore ?? []);
  return (path) => (path.includes("/") && kinds.has(kindOf(path))) || wasIgnored(path);
}

/** Ignored entries of the tree that are wholly missing explain a difference; otherwise something changed. */
function changesOfIgnoredPart(tree: TreeInput, now: Members, { run, ignored, present }: Context): Change[] {
  const seen = new Set(now.map(([path]) => ignored.entryFor(path)));
  const inTree = (entry: string): boolean =>
    isWithin(entry, tree.folder) ||
    (tree.select === "listing" ? parentOf(entry) === tree.folder : isWithin(tree.folder, entry));
  const missing = (run.ignored ?? []).filter((entry) => inTree(entry) && !seen.has(entry) && !present.exists(entry));
  if (missing.length === 0) return [wholeChange(tree, tree.ignoredHash, present)];
  return missing.slice(0, EXAMPLE_PATHS_MAX).map((entry) => fileChange(entry, undefined, ignored));
}

function wholeChange({ folder }: TreeInput, hash: string | undefined, { keys }: Present): Change {
  if (hash && keys.isForeign(hash)) {
    return unverifiedUntilRerun(
      folder,
      "it may have read private files, which only the clone that ran it can compare; rerun it here",
    );
  }
  return stale(folder, `the files in ${folder === "." ? "the repository" : `${folder}/`} changed`);
}
