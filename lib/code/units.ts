import { hashText } from "../base/hash.ts";
import type { Reflection } from "./dialect.ts";

/** The unit for all that runs at import: constants, imports, class attributes, decorators, signatures, defaults. */
export const REST = "(top level)";
/** The unit for a Python file's docstrings, which matter only where some code may read them. */
export const DOCSTRINGS = "(docstrings)";

export interface Hashes {
  /** Blind to comments and formatting. */
  hash: string;
  /** Also blind to the values of literal constants. */
  shape: string;
}

/** A function. Its hashes cover its body, less the bodies of the units inside it; its position covers all of it. */
export interface Unit extends Hashes {
  /** Such as `Grader.score.clean`; a second definition of that name is `Grader.score.clean#2`. */
  name: string;
  /** Counted from 1, and starting at the first decorator, as Python's `co_firstlineno` does. */
  line: number;
  endLine: number;
  /** In UTF-16 code units after any byte order mark, as V8 counts. */
  start: number;
  end: number;
}

/** A source file as units. Plain JSON, so that it can be cached by the hash of the file's bytes. */
export interface Source extends Reflection {
  rest: Hashes;
  docstrings: string;
  /** In source order, so that a function comes before those inside it. */
  functions: Unit[];
}

/** Unit names with their hashes: what a run stores for each source file. */
export type UnitHashes = Record<string, string>;

/** The functions that hold a line, outermost first: what ran, given the `co_firstlineno` of executed code. */
export function unitsAtLine(source: Source, line: number): Unit[] {
  return source.functions.filter((unit) => unit.line <= line && line <= unit.endLine);
}

/** The functions that hold a range, outermost first: what ran, given a function's range in V8's coverage. */
export function unitsAround(source: Source, start: number, end: number): Unit[] {
  // One spare code unit, because loaders differ on whether they drop a byte order mark.
  return source.functions.filter((unit) => unit.start <= start && end <= unit.end + 1);
}

/**
 * What a run depends on in one file. `executed` names the functions that it was seen to run there, and `loaded` is
 * all the source that it loaded, since one file can compile another's functions or read its docstrings.
 */
export function unitsUsed(source: Source, executed: Iterable<string>, loaded: Source[]): UnitHashes {
  const ran = new Set(executed);
  const allCount = loaded.some((other) => other.shipsCode);
  const documented = new Set(source.documented);
  const docstringsCount = allCount ||
    loaded.some((other) => other.readsDocstrings || other.passed.some((name) => documented.has(name)));
  return Object.fromEntries([
    [REST, source.rest.hash],
    ...docstringsCount ? [[DOCSTRINGS, source.docstrings]] : [],
    ...source.functions.filter((unit) => allCount || ran.has(unit.name)).map((unit) => [unit.name, unit.hash]),
  ]);
}

/** Every unit of a file. */
export function allUnits(source: Source): UnitHashes {
  const functions = source.functions.map((unit) => [unit.name, unit.hash]);
  return Object.fromEntries([[REST, source.rest.hash], [DOCSTRINGS, source.docstrings], ...functions]);
}

/** The recorded units that now differ or are gone. */
export function changedUnits(recorded: UnitHashes, now: Source): string[] {
  const current = allUnits(now);
  return Object.keys(recorded).filter((name) => recorded[name] !== current[name]);
}

/** The units that an edit changed, added or removed. */
export function touchedUnits(before: Source, after: Source): string[] {
  return [...new Set([...changedUnits(allUnits(after), before), ...changedUnits(allUnits(before), after)])];
}

/** One hash of a whole file that is blind to comments, formatting and the values of literal constants. */
export function shapeOf(source: Source): string {
  return hashText([source.rest, ...source.functions].map((unit) => unit.shape).join());
}
