import { byPath } from "../../base/paths.ts";
import { cachedUnits } from "../../code/source_cache.ts";
import { allUnits, type Source, unitsAround, unitsAtLine, unitsUsed } from "../../code/units.ts";
import type { Present } from "../inputs/present.ts";
import type { Execution } from "../observe/observation.ts";
import type { CodeInput } from "../runs/run_record.ts";

/** The units that ran in each of these files. A file that does not parse is left out, to count whole. */
export async function recordCode(
  executions: [path: string, execution: Execution][],
  present: Present,
): Promise<Record<string, CodeInput>> {
  const hashes = await present.hashAll(executions.map(([path]) => path));
  const parsed = [];
  for (const [path, execution] of executions) {
    const hash = hashes.get(path);
    const source = hash && await cachedUnits(present.root, path, hash);
    if (source) parsed.push({ path, execution, hash, source });
  }
  const loaded = parsed.map(({ source }) => source);
  return byPath(parsed.map(({ path, execution, hash, source }) => {
    if (execution.unmarked) return [path, { hash, units: allUnits(source) }];
    const length = execution.scripts.length > 0 ? Deno.readTextFileSync(`${present.root}/${path}`).length : 0;
    const ran = [
      ...[...execution.lines].flatMap((line) => unitsAtLine(source, line).map(({ name }) => name)),
      ...execution.scripts.flatMap((script) => ranInScript(script, source, length)),
    ];
    return [path, { hash, units: unitsUsed(source, ran, loaded) }];
  }));
}

/** For source that counts whole because it was read as data too, as by a coverage tool: the functions that did not run. */
export async function recordIdleFunctions(
  executions: [path: string, execution: Execution][],
  present: Present,
): Promise<Record<string, string[]>> {
  const idle = byPath<string[]>();
  for (const [path, { hash, units }] of Object.entries(await recordCode(executions, present))) {
    const { functions } = (await cachedUnits(present.root, path, hash))!;
    idle[path] = functions.map(({ name }) => name).filter((name) => !Object.hasOwn(units, name));
  }
  return idle;
}

function ranInScript({ functions, exact }: Execution["scripts"][number], source: Source, length: number): string[] {
  const calls = functions.map(({ functionName, ranges: [range] }) => ({ name: functionName, ...range! }));
  const [whole, ...inner] = calls;
  // Positions hold only if V8 ran the very text of the file, give or take a byte order mark.
  if (exact && whole?.startOffset === 0 && Math.abs(whole.endOffset - length) <= 1) {
    return inner.filter(({ count }) => count > 0)
      .flatMap(({ startOffset, endOffset }) => unitsAround(source, startOffset, endOffset)).map(({ name }) => name);
  }
  // Transpiled: a function is excused only if V8 knows its name, and saw none of that name run.
  const lastWord = (name: string) => /([\w$]*)(#\d+)?$/.exec(name)![1]!;
  const byName = Map.groupBy(calls, ({ name }) => lastWord(name));
  const isIdle = (name: string) => name !== "" && byName.get(name)?.every(({ count }) => count === 0);
  const namesakes = Map.groupBy(source.functions, ({ name }) => lastWord(name));
  return source.functions.map(({ name }) => name).filter((name) => {
    const word = lastWord(name);
    return !isIdle(word) || byName.get(word)!.length < namesakes.get(word)!.length;
  });
}
