import { clip, oneLine, plural } from "../base/text.ts";
import * as field from "../core/fields.ts";
import { defineOperation } from "../core/operation.ts";
import { showPlace } from "../evidence/quotes/quote.ts";
import { overlapLine } from "../overlap/wording.ts";
import type { Impact } from "./find_impact.ts";

export const impact = defineOperation({
  name: "impact",
  summary: "Show the callers, runs, claims and tasks that an edit would touch",
  effect: "read",
  input: {
    file: field.line("A source, data or config file"),
    function: field.optional(field.line("A function, class or constant in it")),
    builtin: field.flag("Do not use graphify"),
  },
  cli: { positional: ["file", "function"], example: "cockpit impact eval/judge.py parse_answer" },
  mcp: {
    tool: "cockpit_impact",
    set: "evidence",
    description: "What an edit would touch",
    omit: ["builtin"],
    explain: [],
    long: true,
  },
  async run(input, session): Promise<Impact> {
    return (await import("./find_impact.ts")).findImpact(input, session);
  },
  render: renderImpact,
});

function renderImpact(impact: Impact): string {
  const { path, functions, overlaps, claims, quotes, records, runs, callers, importers, graph, notes } = impact;
  const short = (text: string): string => clip(oneLine(text), 120);
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [title, ...lines.map((line) => `  ${line}`)] : [];
  const edited = functions.length > 0 ? `${functions.join(", ")} in ${path}` : path;
  const byCommand = [...Map.groupBy(runs, ({ command }) => command)].map(([command, repeats]) =>
    `${repeats.at(-1)!.id}  ${short(command)}${repeats.length > 1 ? ` (and ${repeats.length - 1} earlier)` : ""}`
  );
  return [
    `Editing ${edited} would touch ${plural(claims.length, "claim")}, ${plural(runs.length, "run")} and ` +
    `${plural(callers.length, "caller")}.`,
    ...overlaps.map(overlapLine),
    ...section("Claims that would go stale:", claims.map(({ id, text }) => `${id}  ${short(text)}`)),
    ...section("Lines that it would break:", quotes.map(showPlace)),
    ...section("To recheck:", records.map(({ id, text }) => `${id}  ${short(text)}`)),
    ...section("Runs:", byCommand.reverse()),
    ...section(
      `Callers, by ${graph.includes("graphify") ? "graphify and the built-in graph" : "the built-in graph"}:`,
      callers.map(({ path, line, name, calls, inferred }) =>
        `${path}:${line} ${name} -> ${calls.name}${inferred ? " (inferred)" : ""}`
      ),
    ),
    ...section("Imported by:", importers.map(({ path, depth }) => depth > 1 ? `${path} (indirectly)` : path)),
    ...notes,
  ].join("\n");
}
