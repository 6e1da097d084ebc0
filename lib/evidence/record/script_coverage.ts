import { type Source, type Unit, unitsAround } from "../../code/units.ts";
import type { Execution } from "../observe/observation.ts";
import type { Script, ScriptFunction } from "../observe/script.ts";
import { mappedPositions, type Position } from "./source_map.ts";

/** The names of the functions of one file that ran, by V8's coverage. `readText` gives the text that `source` was parsed from. */
export function ranInScripts(scripts: Execution["scripts"], source: Source, readText: () => string): string[] {
  if (scripts.size === 0 || source.functions.length === 0) return [];
  const text = readText().replace(/^\ufeff/, "");
  return [...scripts.values()].flatMap((script) => ranInScript(script, source, text)).map(({ name }) => name);
}

function ranInScript(script: Script, source: Source, text: string): Unit[] {
  // Outer functions first. The script itself was reported before any function that has the same offsets.
  const functions = [...script.functions.values()].sort((a, b) => a.start - b.start || b.end - a.end);
  const [whole, ...inner] = functions;
  const compiled = script.readCompiled?.();
  // Positions hold only if V8 ran exactly the text of the file, give or take a byte order mark.
  const ranExactText = compiled
    ? "text" in compiled && compiled.text === text
    : script.exact && whole?.start === 0 && Math.abs(whole.end - text.length) <= 1;
  if (ranExactText) return inner.filter(({ ran }) => ran).flatMap(({ start, end }) => unitsAround(source, start, end));
  const positions = compiled && mappedPositions(compiled, text);
  const idleByMap = positions && idleByPosition(functions, positions, source, text);
  const idle = idleByMap ?? idleByName(functions, source);
  const isInIdle = (unit: Unit): boolean => idle.some(({ start, end }) => start <= unit.start && unit.end <= end);
  return source.functions.filter((unit) => !isInIdle(unit));
}

function lastWord(name: string): string {
  return /([\w$]*)(#\d+)?$/.exec(name)![1]!;
}

/** A function counts as not run only if V8 knows its name, and saw none of that name run. */
function idleByName(functions: ScriptFunction[], source: Source): Unit[] {
  // esbuild exports `f` through a function `() => f`, which V8 also calls `f`.
  const isExport = ({ name, start, end }: ScriptFunction): boolean => end - start === `()=>${name}`.length;
  const byName = Map.groupBy(functions.filter((it) => !isExport(it)), ({ name }) => lastWord(name));
  return [...Map.groupBy(source.functions, ({ name }) => lastWord(name))].flatMap(([word, namesakes]) => {
    const compiled = byName.get(word) ?? [];
    return word !== "" && compiled.length >= namesakes.length && !compiled.some(({ ran }) => ran) ? namesakes : [];
  });
}

/**
 * A function counts as not run only if its compiled code lies wholly in functions that did not run. Undefined if
 * the names contradict the source map, as after a plugin that moved code and made no map.
 */
function idleByPosition(
  functions: ScriptFunction[],
  positions: Position[],
  source: Source,
  text: string,
): Unit[] | undefined {
  const owners = innermostFunctions(functions, positions);
  const marks = positions.map(({ original }, at) => ({ original, ran: owners[at]?.ran ?? true }));
  const offsetsWhere = (ran: boolean): number[] =>
    marks.filter((mark) => mark.ran === ran).map(({ original }) => original).sort((a, b) => a - b);
  const ranOffsets = offsetsWhere(true);
  const idleOffsets = offsetsWhere(false);
  const idle = source.functions.filter(({ start, end }) => {
    // What creates or exports a function runs in any case, and is mapped to its name or its first parameter.
    const head = start + (/^[^]*?(\(\s*|(?==>))/.exec(text.slice(start, end))?.[0].length ?? 0);
    return !hasBetween(ranOffsets, head, end) && hasBetween(idleOffsets, head, end);
  });
  const ranNames = new Set(owners.flatMap((owner) => owner?.ran ? lastWord(owner.name) || [] : []));
  const namesakes = Map.groupBy(source.functions, ({ name }) => lastWord(name));
  const idleUnits = new Set(idle);
  const contradicts = ranNames.values().some((name) => namesakes.get(name)?.every((unit) => idleUnits.has(unit)));
  return contradicts ? undefined : idle;
}

/**
 * For each position, the innermost function around it. A function's very start belongs to the one that creates it, whose
 * body may be nothing else. Both lists are in the order of the compiled text.
 */
function innermostFunctions(functions: ScriptFunction[], positions: Position[]): (ScriptFunction | undefined)[] {
  const open: ScriptFunction[] = [];
  let next = 0;
  return positions.map(({ compiled }) => {
    while (next < functions.length && functions[next]!.start < compiled) open.push(functions[next++]!);
    while (open.length > 0 && open.at(-1)!.end <= compiled) open.pop();
    return open.at(-1);
  });
}

/** Whether a sorted list has a number strictly between two others. */
function hasBetween(sorted: number[], after: number, before: number): boolean {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle]! <= after) low = middle + 1;
    else high = middle;
  }
  return low < sorted.length && sorted[low]! < before;
}
