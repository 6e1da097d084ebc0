import * as limits from "../../lib/base/limits.ts";
import source from "../../lib/base/limits.ts" with { type: "text" };
import { code, page, prose, table } from "./markdown.ts";

const BYTES: [size: number, unit: string][] = [[2 ** 20, "MiB"], [2 ** 10, "KiB"], [1, "bytes"]];
const MILLISECONDS: [size: number, unit: string][] = [[864e5, "days"], [36e5, "h"], [6e4, "min"], [1e3, "s"], [
  1,
  "ms",
]];

function amount(name: string): string {
  const value = limits[name as keyof typeof limits];
  const units = name.includes("BYTES") ? BYTES : /_MS(_|$)/.test(name) ? MILLISECONDS : [];
  const [size = 1, unit = ""] = units.find(([size]) => value % size === 0 && (value > size || size < 864e5)) ?? [];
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
