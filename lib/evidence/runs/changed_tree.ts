import { plural } from "../../base/text.ts";
import { isWithin } from "../observe/places.ts";
import { readCopy } from "./copies.ts";
import type { Ignored } from "./ignored.ts";
import { type Change, fileChange, stale } from "./input_change.ts";
import { EXAMPLE_PATHS_MAX } from "./limits.ts";
import type { Present } from "./present.ts";
import type { RunRecord, TreeInput } from "./run_record.ts";
import { hashMembers, leftOut, type Members, membersOf, parentOf, parseManifest } from "./trees.ts";

type Context = { run: RunRecord; present: Present; ignored: Ignored; laterRuns: () => RunRecord[] };

/** How a tree differs now: file by file where this clone has its manifest, else as a whole. */
export function changedTree(tree: TreeInput, context: Context): Promise<Change[]> {
  const { run, present } = context;
  // A sweep reads one data set many times. An assumed tree also hangs on which runs came later.
  const question = JSON.stringify([tree, leftOut(tree, run), run.ignored, tree.assumed && run.id]);
  return present.once(question, () => compareTree(tree, context));
}

async function compareTree(tree: TreeInput, context: Context): Promise<Change[]> {
  const members = await membersOf(tree, context.run, context.present);
  const { kept = [], ignored = [] } = Object.groupBy(
    members,
    ([path]) => context.ignored.entryFor(path) ? "ignored" : "kept",
  );
  const changes = await changedPart(tree, tree.hash, kept, context) ?? [wholeChange(tree)];
  if (!tree.ignoredHash) return changes.concat(ignored.length > 0 ? wholeChange(tree) : []);
  return changes.concat(await changedPart(tree, tree.ignoredHash, ignored, context) ?? lacking(tree, ignored, context));
}

/** Undefined when something differs and nothing tells what. */
async function changedPart(tree: TreeInput, hash: string, now: Members, context: Context) {
  const isLater = tree.assumed ? createdBy(context.laterRuns()) : () => false;
  const earlier = now.filter(([path]) => !isLater(path));
  if (await hashMembers(earlier) === hash || earlier.length < now.length && await hashMembers(now) === hash) return [];
  const manifest = readCopy(context.present.root, hash);
  if (!manifest) return undefined;
  const before = new Map(parseManifest(manifest));
  const after = new Map(now);
  const why = tree.assumed ? ", and the run may have read it" : ", in a folder that the run searched";
  const changes = [
    ...[...before].filter(([path, was]) => after.get(path) !== was)
      .map(([path]) => fileChange(path, after.get(path), context.ignored)),
    ...now.filter(([path]) => !before.has(path) && !isLater(path)).map(([path]) => stale(path, `${path} is new${why}`)),
  ].sort((a, b) => a.status.localeCompare(b.status));
  const [shown, more] = [changes.slice(0, EXAMPLE_PATHS_MAX), changes.slice(EXAMPLE_PATHS_MAX)];
  const message = `${plural(more.length, "more file")} in ${tree.folder}/ differ`;
  return more[0] ? [...shown, { ...more[0], path: tree.folder, message }] : shown;
}

function createdBy(runs: RunRecord[]): (path: string) => boolean {
  const created = new Set(runs.flatMap((run) => [
    ...Object.entries(run.outputs ?? {}).filter(([, { how }]) => how === "created").map(([path]) => path),
    ...Object.keys(run.disputed ?? {}),
  ]));
  const folders = runs.flatMap((run) => Object.keys(run.outputFolders ?? {})).filter((folder) => folder !== ".");
  return (path) => created.has(path) || folders.some((folder) => isWithin(folder, path));
}

/** Ignored entries of the tree that are wholly missing explain a difference; otherwise something changed. */
function lacking(tree: TreeInput, now: Members, { run, ignored, present }: Context): Change[] {
  const seen = new Set(now.map(([path]) => ignored.entryFor(path)));
  const inTree = (entry: string) =>
    isWithin(entry, tree.folder) ||
    (tree.select === "listing" ? parentOf(entry) === tree.folder : isWithin(tree.folder, entry));
  const missing = (run.ignored ?? []).filter((entry) => inTree(entry) && !seen.has(entry) && !present.exists(entry));
  if (missing.length === 0) return [wholeChange(tree)];
  return missing.slice(0, EXAMPLE_PATHS_MAX).map((entry) => fileChange(entry, undefined, ignored));
}

function wholeChange({ folder }: TreeInput): Change {
  return stale(folder, `the files in ${folder === "." ? "the repository" : `${folder}/`} changed`);
}
