// Nothing has observed the edited code run. It may call functions that the cited run did not, and use other files, so a
// vouch pins all that the text of the code suggests it can reach.

import { basename, dirname } from "pathe";
import { NAMED_INPUTS_MAX } from "../../base/limits.ts";
import { isSource } from "../../code/language.ts";
import { cachedUnits, readSource } from "../../code/source_cache.ts";
import type { Pin } from "../claims/vouch_record.ts";
import { assignmentsIn, computedGlobsOf, pathLiteralsIn } from "../inputs/path_literals.ts";
import type { Present } from "../inputs/present.ts";
import { storedHashes } from "../inputs/stored_hashes.ts";
import type { RunRecord } from "../runs/run_record.ts";
import { filesMatching, hashMatches, meaningHash } from "../verdicts/pins.ts";

/** A statement that loads other code, with the lines in its brackets. */
const LOADS_CODE =
  /^.*\b(?:import|import_module|require|include|source|use|mod)\b[^(\n]*(?:\([^)]*)?.*|\bfrom\s*["'].*/gm;
/** With these, code can call a function without naming it. */
const REFLECTS = /\b(?:getattr|globals|locals|vars|eval|getmembers|__dict__)\b|import \* as|\brequire\(/;

function textOf(path: string, { root }: Present): string {
  return new TextDecoder().decode(readSource(root, path));
}

/** The word by which other code loads a source file. */
function moduleName(path: string): string {
  const stem = basename(path).replace(/\.\w+$/, "");
  return ["__init__", "index", "mod"].includes(stem) ? basename(dirname(path)) : stem;
}

/** The files that the edits name, the source that these and the loaded files load, and so on. */
async function filesReached(loaded: string[], addedText: string, present: Present): Promise<Set<string>> {
  const files = present.filesBelow(".");
  const byName = Map.groupBy(files, (path) => basename(path));
  const ownFiles = present.workspace.git ? await present.unignoredFiles() : files;
  const byModule = Map.groupBy(ownFiles.filter(isSource), moduleName);
  const namedIn = (text: string): string[] =>
    (text.match(/(?<![\p{L}\d_.-])[\p{L}\d_.-]+\.\w+/gu) ?? []).flatMap((it) => byName.get(it) ?? []);
  const reached = new Set([...loaded, ...namedIn(addedText)]);
  for (const path of reached) {
    if (!isSource(path)) continue;
    const text = textOf(path, present);
    const words = text.match(LOADS_CODE)?.join(" ").match(/[\p{L}\d_-]+/gu) ?? [];
    for (const next of words.flatMap((word) => byModule.get(word) ?? [])) reached.add(next);
    if (loaded.includes(path)) continue;
    for (const next of namedIn(text)) reached.add(next);
  }
  return reached;
}

/** By glob, the files whose paths the edited code may compute. `texts` are the source that it reaches. */
async function computedPaths(
  runs: RunRecord[],
  addedText: string,
  texts: string[],
  present: Present,
): Promise<Map<string, string[]>> {
  const addedWords = new Set(addedText.match(/\w+/g));
  const variables = texts.flatMap(assignmentsIn).filter(({ name }) => addedWords.has(name.split(".").at(-1)!));
  const ofEdits = pathLiteralsIn([addedText, ...variables.map(({ value }) => value)].join("\n")).flatMap(
    computedGlobsOf,
  );
  // An edit may also put another value into a pattern by which the run found its data.
  const templates = pathLiteralsIn(texts.join("\n")).filter((literal) => literal.includes("*")).flatMap(
    computedGlobsOf,
  );
  const wasRead = (path: string): boolean => runs.some((run) => run.files?.[path] && !run.outputs?.[path]);
  const wasWritten = (path: string): boolean => runs.some((run) => run.outputs?.[path]);
  const found = new Map<string, string[]>();
  for (const glob of new Set([...ofEdits, ...templates])) {
    const paths = await filesMatching(glob, present);
    const counts = ofEdits.includes(glob) ? paths.some((path) => !wasWritten(path)) : paths.some(wasRead);
    if (counts) found.set(glob, paths);
  }
  return found;
}

/** Gives a file's plain functions that no run executed, and whose names occur nowhere but in their definitions. */
function unusedFinder(texts: string[], runs: RunRecord[], present: Present): (path: string) => Promise<string[]> {
  const mentions = Map.groupBy(texts.flatMap((text) => text.match(/[\p{L}\d_$]+/gu) ?? []), (word) => word);
  const reflects = texts.some((text) => REFLECTS.test(text));
  return async (path) => {
    const source = reflects ? undefined : await cachedUnits(present.root, path, (await present.hash(path))!);
    const lines = textOf(path, present).split(/\r\n?|\n/);
    // Test runners and the language itself find some functions by their names, and a decorator may register any.
    const isPlain = (name: string, line: number): boolean =>
      !/^(test|pytest_|__)/.test(name) && /^(async )?(def|function) /.test(lines[line - 1] ?? "");
    return (source?.functions ?? []).filter(({ name, line }) => mentions.get(name)?.length === 1 && isPlain(name, line))
      .map(({ name }) => name).filter((name) => !runs.some((run) => run.code?.[path]?.units[name]));
  };
}

/** What must stay as it is for a vouch to hold. `changed` are inputs that `runs` name, and `addedText` is from the diff. */
export async function pinsFor(
  runs: RunRecord[],
  { changed, addedText }: { changed: string[]; addedText: string },
  present: Present,
): Promise<Map<string, Pin>> {
  const loaded = [...new Set(runs.flatMap((run) => Object.keys({ ...run.code, ...run.parts })))].filter(isSource);
  // The runs' verdicts already follow the files that they wrote, or read whole.
  const isFollowed = (path: string): boolean => runs.some((run) => run.outputs?.[path] ?? run.files?.[path]);
  const reached = await filesReached([...loaded, ...changed.filter(isSource)], addedText, present);
  const texts = [...reached].filter(isSource).map((path) => textOf(path, present));
  const computed = await computedPaths(runs, addedText, texts, present);
  // Where they are few, each file gets a pin, so that a verdict can name it.
  const isFew = (matches: string[]): boolean => matches.length <= NAMED_INPUTS_MAX;
  const reachable = [...reached, ...[...computed.values()].filter(isFew).flat()];
  const paths = [...new Set([...changed, ...reachable.filter((path) => !isFollowed(path))])].sort();
  // An edited config file may name a function too.
  const hasEditedData = changed.some((path) => !isSource(path));
  const unusedIn = unusedFinder(hasEditedData ? [...texts, addedText] : texts, runs, present);
  const hashes = await storedHashes(paths, present);
  const pins = new Map<string, Pin>();
  for (const path of paths) {
    const hash = hashes.get(path);
    const isReadWhole = runs.some((run) => run.files?.[path] && !run.parts?.[path]);
    const goesByMeaning = hash !== undefined && !isReadWhole && (isSource(path) || isFollowed(path));
    const unused = goesByMeaning ? await unusedIn(path) : [];
    const meaning = goesByMeaning ? await meaningHash(path, unused, present) : undefined;
    pins.set(path, { hash, meaning, ...meaning && unused.length > 0 && { unused } });
  }
  for (const [glob, matches] of computed) {
    const aspect = isFew(matches) ? "names" : "content";
    pins.set(glob, { hash: await hashMatches(glob, aspect, present), glob: aspect });
  }
  return pins;
}
