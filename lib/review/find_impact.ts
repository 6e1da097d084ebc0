import { CockpitError } from "../base/errors.ts";
import { didYouMean } from "../base/suggest.ts";
import { plural } from "../base/text.ts";
import { graphifyUses } from "../code/external/graphify.ts";
import { type Caller, callersOf } from "../code/graph/callers.ts";
import { CodeGraph, type Definition, keyOf, type Use } from "../code/graph/code_graph.ts";
import { loadGraph } from "../code/graph/load_graph.ts";
import { isSource, languageOf } from "../code/language.ts";
import { cachedUnits } from "../code/source_cache.ts";
import { REST } from "../code/units.ts";
import type { Session } from "../core/session.ts";
import { requireFile } from "../core/typed_path.ts";
import { type Evidence, openEvidence } from "../evidence/evidence.ts";
import { dependentsOf } from "../evidence/explain/dependents.ts";
import { placesQuoting } from "../evidence/quotes/find_quotes.ts";
import type { Place } from "../evidence/quotes/quote.ts";
import { showCommand } from "../evidence/execute/invocation.ts";
import { claimsUsing, runsUsing } from "../evidence/verdicts/reach.ts";
import { findOverlaps } from "../overlap/find_overlaps.ts";
import type { Overlap } from "../overlap/wording.ts";

export interface Impact {
  path: string;
  /** The qualified names that match the name which the caller gave; none for the whole file. */
  functions: string[];
  /** What other live agents have changed in the file and not merged. */
  overlaps: Overlap[];
  claims: { id: string; text: string }[];
  /** The lines of documents that quote those claims. */
  quotes: Place[];
  /** The tasks, ADRs, hypotheses and decisions that rest on those claims and runs. */
  records: { kind: string; id: string; text: string }[];
  runs: { id: string; command: string }[];
  callers: Caller[];
  importers: { path: string; depth: number }[];
  /** Where the callers come from. Runs and claims never depend on it: they come from what was seen to execute. */
  graph: ("built-in" | "graphify")[];
  notes: string[];
}

export async function findImpact(
  input: { file: string; function?: string; builtin?: boolean },
  session: Session,
): Promise<Impact> {
  const path = requireFile(session, input.file);
  const evidence = openEvidence(session);
  const { cache } = await evidence.present();
  const { graph, unparsed } = languageOf(path)
    ? await loadGraph(session.workspace, cache, session.progress, path)
    : { graph: new CodeGraph(new Map()), unparsed: [] };
  const external = input.builtin || !isSource(path)
    ? undefined
    : await graphifyUses(session.workspace, graph, session.signal);
  const others = external?.found ?? [];
  const otherUses = Map.groupBy(others, ({ to }) => keyOf(to));
  const usesOf = (to: Definition): Use[] => [...graph.usesOf(to), ...otherUses.get(keyOf(to)) ?? []];

  const own = graph.outlines.get(path)?.definitions.map(([name]) => name);
  const defined = own ?? [...new Set(others.filter(({ to }) => to.path === path).map(({ to }) => to.name))];
  const functions = input.function === undefined ? [] : namesMeant(input.function, defined, path);
  const edited = functions.length > 0 ? defined.filter((name) => isWithinAny(name, functions)) : [REST, ...defined];
  const notes = [];
  if (external?.found) notes.push("graphify was used for the callers.");
  if (external?.failure) notes.push(`graphify was not used: ${external.failure}`);
  if (unparsed.length > 0) {
    notes.push(`Not searched, as they could not be parsed: ${plural(unparsed.length, "file")}, such as ${unparsed[0]}`);
  }
  const recorded = await recordedImpact(evidence, path, functions);
  cache.save();
  return {
    path,
    functions,
    overlaps: await findOverlaps(session, [path]),
    ...recorded,
    callers: callersOf(edited.map((name) => ({ path, name })), usesOf),
    importers: functions.length > 0 ? [] : Array.from(graph.importersOf(path), ([path, depth]) => ({ path, depth })),
    graph: external?.found ? ["built-in", "graphify"] : ["built-in"],
    notes,
  };
}

/** A qualified name, or else every name that ends so: `score` matches `Grader.score`. */
function namesMeant(typed: string, defined: string[], path: string): string[] {
  const word = typed.replace(/\(\)$|#\d+/g, "");
  const names = defined.includes(word) ? [word] : defined.filter((name) => name.endsWith(`.${word}`));
  if (names.length > 0) return names;
  const known = defined.length > 0 ? `It has ${defined.slice(0, 8).join(", ")}. ` : "";
  const hint = `${didYouMean(word, defined) || known}Leave the name out to ask about the whole file`;
  throw new CockpitError("not_found", `Cannot find "${typed}" in ${path}`, hint);
}

/** A name without the `#2` that tells it from an earlier one. */
const plainName = (name: string): string => name.replace(/#\d+/g, "");

function isWithinAny(name: string, outers: string[]): boolean {
  const plain = plainName(name);
  return outers.some((outer) => plain === outer || plain.startsWith(`${outer}.`));
}

/** The units that an edit of these names changes. A constant, or a class's own attributes, lie in the top level. */
async function unitsOf(names: string[], path: string, evidence: Evidence): Promise<string[] | undefined> {
  const hash = await (await evidence.present()).hash(path);
  const source = hash && await cachedUnits(evidence.session.workspace.root, path, hash);
  if (!source) return undefined;
  const units = source.functions.map(({ name }) => name).filter((name) => isWithinAny(name, names));
  const areFunctions = names.every((name) => units.some((unit) => plainName(unit) === name));
  return areFunctions ? units : [REST, ...units];
}

async function recordedImpact(
  evidence: Evidence,
  path: string,
  functions: string[],
): Promise<Pick<Impact, "claims" | "quotes" | "records" | "runs">> {
  const units = functions.length > 0 ? await unitsOf(functions, path, evidence) : undefined;
  const runs = await runsUsing(evidence, path, units);
  const claims = await claimsUsing(evidence, path, units);
  const touched = new Set([...runs, ...claims].map(({ id }) => id));
  const dependents = await dependentsOf(evidence.session);
  const records = dependents.filter(({ rests_on }) => rests_on.some((id) => touched.has(id)));
  return {
    claims: claims.map(({ id, text }) => ({ id, text })),
    quotes: await placesQuoting(evidence, claims.map(({ id }) => id)),
    records: records.map(({ kind, id, label }) => ({ kind, id, text: label })),
    runs: runs.map((run) => ({ id: run.id, command: showCommand(evidence.session.workspace.root, run) })),
  };
}
