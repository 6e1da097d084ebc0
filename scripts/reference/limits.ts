import * as limits from "../../lib/base/limits.ts";
import source from "../../lib/base/limits.ts" with { type: "text" };
import { code, page, prose, table } from "./markdown.ts";

type Unit = [size: number, name: string];

const DAY_MS = 86_400_000;
const BYTES: Unit[] = [[2 ** 20, "MiB"], [2 ** 10, "KiB"], [1, "bytes"]];
const MILLISECONDS: Unit[] = [[DAY_MS, "days"], [3_600_000, "h"], [60_000, "min"], [1000, "s"], [1, "ms"]];

function unitsOf(name: string): Unit[] {
  if (name.includes("BYTES")) return BYTES;
  return /_MS(_|$)/.test(name) ? MILLISECONDS : [];
}

/** In the largest unit that gives a whole number, but "24 h" rather than "1 days". */
function amount(name: string): string {
  const value = limits[name as keyof typeof limits];
  const fits = ([size]: Unit): boolean => value % size === 0 && !(size === DAY_MS && value <= DAY_MS);
  const [size, unit] = unitsOf(name).find(fits) ?? [1, ""];
  return `${(value / size).toLocaleString("en")} ${unit}`.trim();
}

/** Each heading comment of the limits file is a section, and each documented constant a row. */
export function limitsReference(): string {
  const sections = source.split(/^\/\/ (?=\w[\w ]*$)/m).slice(1).flatMap((section) => {
    const rows = Array.from(
      section.matchAll(/(?:\/\*\* (.*) \*\/\n)?export const (\w+)/g),
      ([, reason = "", name]) => [code(name!), amount(name!), prose(reason)],
    );
    return [`## ${section.split("\n", 1)[0]}`, table(["Limit", "Value", "What it bounds, and why"], rows)];
  });
  return page(
    "Limits",
    "Input past a limit is refused, and the refusal names the limit. The others bound cockpit's own work.",
    ...sections,
  );
}
