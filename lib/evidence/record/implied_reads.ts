import { dirname, resolve } from "pathe";
import { childOf, foldersAbove, parentOf } from "../../base/paths.ts";
import { familyOf, isSource } from "../../code/language.ts";
import { textOrNothing } from "../../store/files.ts";
import { MODULE_ENDINGS } from "../observe/hook_log.ts";
import type { Observation } from "../observe/observation.ts";
import { PRISMA_CLIENT } from "../packages/owners.ts";
import { type Snapshot, statFile } from "./snapshot.ts";
import { addTranspilerReads } from "./transpiler_reads.ts";

const DATA_IMPORT = /["'](\.{1,2}\/[^"'\n]+)["']\s*(?:,\s*)?(?:\{\s*)?(?:with|assert)\b/g;
const MODULE_IMPORT = /\b(?:from|import|require)\s*(?:\(\s*)?(["'])(\.{1,2}\/[^"'\n\0]{1,200})\1/g;
/** The folder in which an import such as `./locales/${name}.js` looks. */
const COMPUTED_IMPORT = /\bimport\(\s*["'`](\.{1,2}(?:\/[^"'`$\n\0]{1,200})?)\/[^"'`$/\n]{0,200}(?:["'`]\s*\+|\$\{)/g;
/** A data import of a computed name, a database, or a `fetch` that may be of a file. */
const READS_NATIVELY =
  /\bimport\(\s*[^\s"'][^;]{0,200}?\bwith\s*:|node:sqlite|Deno\.openKv|\bfetch\((new URL|import\.meta|["'`]file:)/;
/** Signs of asking for sizes or times, in which no hook can tell it from asking what exists: Python's, then JavaScript's. */
const MEASURES_ENTRIES = [/\bscandir\b/, /\.st_(size|mtime)/];
const MEASURES_PATHS = [/\bl?stat(Sync)?\(/, /\.(size|mtime\w*)\b|\{(?=[^{}]*\}\s*=)[^{}]*\b(size|mtime\w*)\b/];

/** The project's source that a run read, with its text. */
export function* sourcesRead({ touches, places: { root } }: Observation): Generator<[path: string, text: string]> {
  for (const [path, { inside, read }] of [...touches]) {
    if (inside && read && isSource(path) && statFile(root, path)?.isFile) {
      yield [path, textOrNothing(`${root}/${path}`) ?? ""];
    }
  }
}

/** Adds what no observer reports but the loaded source gives away. */
export function addImpliedReads(observation: Observation, before: Snapshot): void {
  const ranJavaScript = observation.observers.has("node") || observation.observers.has("deno");
  const sources = [...sourcesRead(observation)].filter(([path]) => observation.executions.has(path) || ranJavaScript);
  addMeasuredFiles(observation, sources.map(([, text]) => text), before);
  const modules = sources.filter(([path]) => ranJavaScript && familyOf(path) === "javascript");
  for (const [path, text] of modules) addJavaScriptReads(observation, path, text);
  addRuntimeSettings(observation, modules.map(([path]) => path));
  addTranspilerReads(observation);
  addPrismaSchemas(observation, before);
}

/** Prisma's client is generated again at each install, so another clone's is that of the schema there. */
function addPrismaSchemas(observation: Observation, before: Snapshot): void {
  const loaded = observation.packages.values().flatMap(({ paths }) => paths.keys());
  if (!loaded.some((path) => path.endsWith(PRISMA_CLIENT))) return;
  for (const path of before.stats.keys().filter((path) => path.endsWith(".prisma"))) {
    observation.read(`${observation.places.root}/${path}`);
  }
}

/** If the code asks for sizes or times, the content counts of each file that the run listed or looked at. */
function addMeasuredFiles(observation: Observation, texts: string[], before: Snapshot): void {
  const shows = (signs: RegExp[]): boolean => texts.some((text) => signs.every((sign) => sign.test(text)));
  const byListing = shows(MEASURES_ENTRIES);
  const byPath = shows(MEASURES_PATHS);
  if (!byListing && !byPath) return;
  const { touches, executions, places } = observation;
  for (const path of before.stats.keys()) {
    const isListed = byListing && touches.get(parentOf(path))?.listed === "own";
    const isProbed = byPath && touches.get(path)?.looked === "own";
    if ((isListed || isProbed) && !executions.has(path)) observation.read(`${places.root}/${path}`);
  }
  const { files, found, behindLinks } = observation.outside;
  for (const path of byPath ? files.intersection(found.union(behindLinks)) : []) observation.read(path);
  for (const [path, { inside, listed }] of byListing ? touches : []) {
    if (!inside && listed === "own" && !places.isGeneralFolder(path)) observation.readWhole(path);
  }
}

/** Node and Deno read imported data in native code. */
function addJavaScriptReads(observation: Observation, path: string, text: string): void {
  const { root } = observation.places;
  if (observation.observers.has("strace")) return;
  if (READS_NATIVELY.test(text)) observation.nativeCode.add(path);
  for (const [, target] of text.matchAll(DATA_IMPORT)) observation.read(resolve(root, dirname(path), target!));
  for (const [, , target] of text.matchAll(MODULE_IMPORT)) {
    addModuleSearch(observation, resolve(root, dirname(path), target!));
  }
  // A module that is missing matters only to code that can do without it.
  if (!/\bcatch\b/.test(text)) return;
  for (const [, folder] of text.matchAll(COMPUTED_IMPORT)) {
    observation.list(resolve(root, dirname(path), folder!), "own");
  }
}

/** The runtime reads the settings of each folder above a module in native code. */
function addRuntimeSettings(observation: Observation, modules: string[]): void {
  if (modules.length === 0 || observation.observers.has("strace")) return;
  const settings = ["package.json", ...observation.observers.has("deno") ? ["deno.json", "deno.jsonc"] : []];
  for (const folder of foldersAbove(modules).add(".")) {
    for (const name of settings) observation.read(`${observation.places.root}/${childOf(folder, name)}`);
  }
}

/** The runtime searches for a module in native code, and V8 keeps quiet about an empty one. */
function addModuleSearch(observation: Observation, target: string): void {
  const { places } = observation;
  for (const path of MODULE_ENDINGS.map((ending) => target + ending)) {
    const place = places.resolve(path);
    const stat = place.inside ? statFile(places.root, place.path) : undefined;
    if (stat?.bytes === 0) observation.load(path);
    else observation.look(path);
    if (stat) return;
  }
}
