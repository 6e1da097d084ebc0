import { CROWDED_FOLDER_ENTRIES_MIN } from "../../base/limits.ts";
import { ancestry, childOf, extensionOf, isWithin } from "../../base/paths.ts";
import { isSource } from "../../code/language.ts";
import { isSkippedName } from "../../store/walk_tree.ts";
import { countsNamesOnly, type RunRecord, type Selection, type TreeInput } from "../runs/run_record.ts";
import { matchTest, namesMatching } from "./glob_names.ts";
import type { Members } from "./manifest.ts";
import type { Present } from "./present.ts";
import { storedHashes } from "./stored_hashes.ts";

/** A tree before it is measured. */
export type TreePlan = Pick<TreeInput, "folder" | "select" | "assumed" | "except" | "ignore" | "coverage">;

const PROSE = /\.(md|rst)$|(^|\/)(LICENSE|\.git\w+)$|^\.(github|claude|codex|cursor|gemini|vscode)\/|^\.mcp\.json$/;
const TEST_FILE = /(^|\/)((test[^/]*|conftest|[^/]*[._-](test|spec))\.(py|[cm]?[jt]s)|test\/.*\.[cm]?[jt]s)$/;

const PAPER = /\.(tex|bib|bst|sty|cls|aux|bbl|blg|typ|qmd|adoc|org|docx?|odt|pptx?)$/i;
const FIGURE = /\.(png|jpe?g|gif|svg|pdf|eps|pgf|webp)$/i;
/** Lock files, and the usual places of the stores to which runs keep adding. */
const STORE = /(^|\/)(mlruns|mlartifacts|wandb|\.hydra)\/|(^|\/)(mlflow\.db|events\.out\.tfevents\.[^/]*)$|\.lock$/;

/** A file above the workspace, in a larger repository, has a path that starts with `../`. */
function withoutLeadingDots(path: string): string {
  return path.replace(/^(\.\.\/)+/, "");
}

export function isProse(path: string): boolean {
  return PROSE.test(withoutLeadingDots(path)) || PAPER.test(path);
}

/** Whether a file is, by its name, of the kind that native code is given to read. */
export function isGivenData(path: string): boolean {
  return !isSource(path) && !isProse(path) && !FIGURE.test(path) && !STORE.test(path);
}

export function isTestFile(path: string): boolean {
  return TEST_FILE.test(path);
}

/** Tells whether a path below a tree's folder is of the kind that the tree holds. */
export async function selector(select: Selection): Promise<(path: string) => boolean> {
  if (select === "given") return isGivenData;
  if (select === "data") return (path) => !isSource(path) && !PROSE.test(path);
  if (select === "source") return (path) => !PROSE.test(withoutLeadingDots(path));
  if (select === "tests") return isTestFile;
  if (typeof select === "string") return () => true;
  if (isMatching(select)) return matchTest(".", `**/${select.matching}`);
  if ("extensions" in select) return (path) => select.extensions.includes(extensionOf(path));
  if ("tests" in select) {
    const tests = [isTestFile, ...select.tests.map((pattern) => matchTest(".", `**/${pattern}`))];
    return (path) => tests.some((isTest) => isTest(path));
  }
  const { default: picomatch } = await import("picomatch");
  const matches = picomatch("glob" in select ? select.glob : select.named, { dot: true });
  if ("glob" in select) return (path) => matches(path);
  // A wildcard never matches `..`.
  return (path) => matches(path) || matches(withoutLeadingDots(path));
}

export function isMatching(select: Selection): select is { matching: string } {
  return typeof select === "object" && "matching" in select;
}

/** What a tree holds now. Recording and checking both ask here, so they cannot disagree. */
export async function membersOf(
  tree: TreePlan,
  run: Pick<RunRecord, "outputs" | "disputed">,
  present: Present,
  isLeftOut = (_path: string): boolean => false,
): Promise<Members> {
  const excluded = new Set(leftOut(tree, run));
  const { folder, select } = tree;
  const paths = await present.once(`tree ${JSON.stringify([folder, select])}`, async () => {
    if (select === "source") return (await present.unignoredFiles()).filter(await selector(select));
    if (isMatching(select)) return namesMatching(folder, select.matching, present);
    if (select !== "listing") return present.filesBelow(folder).filter(await selector(select));
    const names = present.entries(folder).map(({ name }) => name).filter((name) => !isSkippedName(name));
    return names.map((name) => childOf(folder, name)).sort();
  });
  const members = paths.filter((path) => !excluded.has(path) && !isLeftOut(path));
  const hashes = countsNamesOnly(select) ? undefined : await storedHashes(members, present);
  return members.map((path) => [path, hashes?.get(path) ?? ""]);
}

/** The paths below a tree's folder that it never holds. */
export function leftOut(tree: TreePlan, run: Pick<RunRecord, "outputs" | "disputed">): string[] {
  const written = Object.keys({ ...run.outputs, ...run.disputed });
  // A listing also shows the folders that hold the outputs.
  const showsFolders = tree.select === "listing" || isMatching(tree.select);
  const own = showsFolders ? written.flatMap((path) => [...ancestry(path)]) : written;
  return [...own, ...tree.except ?? []].filter((path) => tree.select === "source" || isWithin(tree.folder, path));
}

/** The fewest, deepest folders that can replace their contents so that at most `max` entries remain. */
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
