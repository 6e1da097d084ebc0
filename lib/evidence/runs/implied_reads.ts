import { dirname, resolve } from "pathe";
import { languageOf } from "../../code/language.ts";
import type { Observation } from "../observe/observation.ts";
import { type Snapshot, statFile } from "./snapshot.ts";
import { ancestry, childOf, isSource } from "./trees.ts";

const VARIABLE = /\b(?:process\.env\.|process\.env\[["'`]|Deno\.env\.(?:get|has)\(["'`])(\w+)/g;
const DESTRUCTURED = /\{([^{}]*)\}\s*=\s*process\.env\b/g;
const DATA_IMPORT = /["'](\.{1,2}\/[^"'\n]+)["']\s*,?\s*\{?\s*(?:with|assert)\b/g;
/** A data import of a computed name, a database, or a `fetch` that may be of a file. */
const READS_NATIVELY =
  /\bimport\(\s*[^\s"'][^;]{0,200}?\bwith\s*:|node:sqlite|Deno\.openKv|\bfetch\((new URL|import\.meta|["'`]file:)/;
/** An absolute or upward path that is not a program's. */
const OUTSIDE_DATA = /^(?!.*\/s?bin\/)(\.\.)?\/[\w./-]+$/;
const READS_STDIN =
  /\b(sys|process|Deno)\.stdin|import stdin|\/dev\/stdin|\("stdin"\)|fileinput|(?<![\w.])input\(|Sync\(0\b/;

/** The project's source that a run read, with its text. */
function* sourcesRead({ touches, places: { root } }: Observation): Generator<[path: string, text: string]> {
  for (const [path, { inside, read }] of [...touches]) {
    if (inside && read && isSource(path) && statFile(root, path)?.isFile) {
      yield [path, Deno.readTextFileSync(`${root}/${path}`)];
    }
  }
}

/** Whether a run shows signs of reading its standard input. No observer sees the reads themselves. */
export function mayReadStdin(observation: Observation, command: string[]): boolean {
  return command.includes("-") || sourcesRead(observation).some(([, text]) => READS_STDIN.test(text));
}

/** Adds what no observer reports but the loaded source gives away. */
export function addImpliedReads(observation: Observation): void {
  if (!observation.observers.has("node") && !observation.observers.has("deno")) return;
  for (const [path, text] of sourcesRead(observation)) {
    if (languageOf(path) && languageOf(path) !== "python") addJavaScriptReads(observation, path, text);
  }
}

/** What no observer could see may lie outside too: behind the project's symlinks, or at a path among the arguments. */
export function addOutsideWithinReach(
  observation: Observation,
  { stats }: Snapshot,
  words: string[],
  cwd: string,
): void {
  if (!observation.mayWriteUnseen) return;
  const { places } = observation;
  const links = [...stats].filter(([, { isFile }]) => !isFile).map(([path]) => `${places.root}/${path}`);
  const named = words.slice(1).flatMap((word) => word.split(/[\s=<]/)).filter((word) => OUTSIDE_DATA.test(word));
  for (const path of [...links, ...named.map((word) => resolve(cwd, word))]) {
    const place = places.resolve(path);
    if (!place.inside && !observation.touches.has(place.path)) {
      Object.assign(observation.read(path) ?? {}, { assumed: true });
    }
  }
}

/** Node and Deno read variables, settings and imported data in native code. */
function addJavaScriptReads(observation: Observation, path: string, text: string): void {
  const { root } = observation.places;
  for (const [, name] of text.matchAll(VARIABLE)) observation.variables.add(name!);
  for (const [, names] of text.matchAll(DESTRUCTURED)) {
    for (const [, name] of names!.matchAll(/(?:^|,)\s*(\w+)/g)) observation.variables.add(name!);
  }
  if (observation.observers.has("strace")) return;
  if (READS_NATIVELY.test(text)) observation.nativeCode.add(path);
  for (const [, target] of text.matchAll(DATA_IMPORT)) observation.read(resolve(root, dirname(path), target!));
  const settings = ["package.json", ...observation.observers.has("deno") ? ["deno.json", "deno.jsonc"] : []];
  for (const folder of [...ancestry(path), "."].slice(1)) {
    for (const name of settings) observation.read(`${root}/${childOf(folder, name)}`);
  }
}
