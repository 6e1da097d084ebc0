// A cache that no recorded run wrote looks like data. It is known by its name, or by code of the run that would write it.

import { isSource } from "../../code/language.ts";
import { listTracked } from "../../git/listings.ts";
import { textOrNothing } from "../../store/files.ts";
import { assignmentsIn, fileGlobOf, pathLiteralsIn } from "../inputs/path_literals.ts";
import type { Present } from "../inputs/present.ts";
import { selector } from "../inputs/trees.ts";
import { isOutside } from "../outside/allowed.ts";
import { isInLibraryCache } from "../outside/kinds.ts";
import { countsNamesOnly, type RunRecord } from "../runs/run_record.ts";

const NAMED_AS_CACHE = /(^|[/._-])(cached?|caches|joblib(?=\/))(\/|\.\w+$)/i;

/** One argument, which may hold one level of brackets. */
const ARGUMENT = String.raw`(?:[^(),\n]|\([^()\n]*\))+`;
/** Ways to write a file. The group is the expression that gives its path. */
const WRITES = [
  String.raw`\bopen\((${ARGUMENT}),\s*(?:mode\s*=\s*)?["'][wx]`,
  String.raw`([\w.]+(?:\([^()\n]*\))?|\([^()\n]*\))\.(?:write_text\(|write_bytes\(|open\(["'][wx])`,
  String.raw`\b(?:save\w*|to_[a-z]+|write_(?:csv|parquet)|write(?:Text)?File(?:Sync)?)\((${ARGUMENT})`,
  String.raw`\b(?:dump|save\w*|write[._]\w+)\(${ARGUMENT},\s*(${ARGUMENT})`,
  String.raw`\s>\s*("?\$\{?\w+|[\w./-]+\.[a-z]+$)`,
].map((source) => new RegExp(source, "gm"));
/** A call that does more than build a path, so that its result is not one. */
const OTHER_CALL = /\b(?!(?:Path|join|resolve|path|format|dirname|abspath|expanduser|str)\()\w+\(/;

/** Globs for the files that the code has a line to write, whether or not that line ran. */
function globsWrittenBy(code: string): string[] {
  const targets = WRITES.flatMap((pattern) => Array.from(code.matchAll(pattern), ([, target]) => target!));
  const names = new Set(targets.flatMap((target) => target.match(/[\w.]+/g) ?? []));
  const values = assignmentsIn(code).filter(({ name, value }) => names.has(name) && !OTHER_CALL.test(value));
  const expressions = [...targets, ...values.map(({ value }) => value)].filter((text) => !OTHER_CALL.test(text));
  // A shell needs no quotes around a path.
  const quoted = expressions.map((text) => /^[\w./-]+$/.test(text) ? `"${text}"` : text);
  return pathLiteralsIn(quoted.join("\n")).flatMap((literal) => fileGlobOf(literal) ?? []);
}

/** The first input of `run` that seems to be a cache, and that none of the runs in `chain` wrote. */
export async function unrecordedCache(
  run: RunRecord,
  chain: RunRecord[],
  present: Present,
): Promise<string | undefined> {
  const written = chain.flatMap(({ outputs, outsideOutputs, outputFolders = {} }) => [
    ...Object.keys({ ...outputs, ...outsideOutputs }),
    ...Object.keys(outputFolders).map((folder) => `${folder}/`),
  ]);
  const isWritten = (path: string): boolean =>
    written.some((it) => it === path || (it.endsWith("/") && path.startsWith(it)));
  const folders = (run.trees ?? []).filter(({ assumed, select }) => !assumed && !countsNamesOnly(select));
  const read = [...Object.keys({ ...run.code, ...run.files, ...run.outside }), ...folders.map((it) => `${it.folder}/`)];
  const data = read.filter((path) => !isSource(path) && !isWritten(path) && !isInLibraryCache(path));

  const code = read.filter((path) => isSource(path) && !isOutside(path));
  const globs = code.flatMap((path) => globsWrittenBy(textOrNothing(`${present.root}/${path}`) ?? ""));
  for (const glob of new Set(globs)) {
    const matches = await selector({ glob });
    // A pattern such as `*.json` is explained by the outputs that it fits.
    const cache = glob.lastIndexOf("*") > 1 && written.some(matches) ? undefined : data.find(matches);
    if (cache) return cache;
  }
  for (const path of data.filter((path) => NAMED_AS_CACHE.test(path) && !path.includes("*"))) {
    const isCommitted = present.workspace.git && !isOutside(path) &&
      (await listTracked(present.root, [path])).length > 0;
    if (!isCommitted) return path;
  }
}
