import { hashText } from "../base/hash.ts";
import type { Layout } from "./usage/layout.ts";

/** The unit for all that runs at import: constants, imports, class attributes, decorators, signatures, defaults. */
export const REST = "(top level)";
/** The unit for a Python file's docstrings, which matter only where some code may read them. */
export const DOCSTRINGS = "(docstrings)";
/** The unit for the pragmas and hoisted calls that a JavaScript test runner obeys. */
export const DIRECTIVES = "(directives)";
/** The unit for the comments that TypeScript's checker obeys. */
export const TYPE_DIRECTIVES = "(type directives)";

export interface Hashes {
  /** Ignores comments and formatting. */
  hash: string;
  /** Also ignores the values of literal constants. */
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
export interface Source {
  rest: Hashes;
  docstrings: string;
  /** In source order, so that a function comes before those inside it. */
  functions: Unit[];
  /** The two units of directives, for JavaScript and TypeScript. */
  directives: UnitHashes;
  /** It hands functions to a compiler or to another process, so that they take effect without being executed. */
  shipsCode: boolean;
  /** The oldest interpreter that has all of its syntax, such as 12 for Python 3.12, or 24 for Node 24. */
  oldestVersion: number;
  /** It has syntax that no Node runs as it is, such as JSX. */
  needsTranspiler: boolean;
  /** The kinds of syntax in it that a transpiler takes only with the right settings. */
  optionalSyntax: string[];
  /** Python warns of something in it, such as the escape in "\d". */
  hasCompileWarning: boolean;
  layout: Layout;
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

/** As `allUnits`, for a run that read no docstring and printed no help: no function's hash covers those. */
export function unitsWithoutProse({ layout, directives }: Source): UnitHashes {
  const functions = Object.entries(layout.bodies).map(([name, { hash }]) => [name, hash]);
  return Object.fromEntries([[REST, layout.hash], ...Object.entries(directives), ...functions]);
}

/** Every unit of a file. */
export function allUnits(source: Source): UnitHashes {
  const functions = source.functions.map((unit) => [unit.name, unit.hash]);
  const { rest, docstrings, directives } = source;
  return Object.fromEntries([[REST, rest.hash], [DOCSTRINGS, docstrings], ...Object.entries(directives), ...functions]);
}

/** The recorded units that now differ or are gone. */
export function changedUnits(recorded: UnitHashes, now: UnitHashes): string[] {
  return Object.keys(recorded).filter((name) => recorded[name] !== now[name]);
}

/** The units that an edit changed, added or removed. */
export function touchedUnits(before: Source, after: Source): string[] {
  const was = allUnits(before);
  const now = allUnits(after);
  return [...new Set([...changedUnits(now, was), ...changedUnits(was, now)])];
}

/** One hash of a whole file that ignores comments, formatting and the values of literal constants. */
export function shapeOf(source: Source): string {
  return hashText([source.rest, ...source.functions].map((unit) => unit.shape).join());
}
