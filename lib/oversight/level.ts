import { CockpitError } from "../base/errors.ts";
import * as field from "../core/fields.ts";

export type Level = "high" | "medium" | "low";

export const levelField = (what: string) => field.id(`${what}: high, medium or low`);

/** Agent Cockpit's callers write the three levels in Chinese. */
const SPELLINGS: [Level, string][] = [["high", "高"], ["medium", "中"], ["low", "低"]];

export function toLevel(typed: string): Level {
  const level = SPELLINGS.find((spellings) => spellings.includes(typed.toLowerCase()))?.[0];
  if (level) return level;
  throw new CockpitError("usage", `"${typed}" is not a level`, "Write high, medium or low");
}
