import { CockpitError } from "../base/errors.ts";
import { LEVEL_ALIASES } from "../compat/names.ts";
import * as field from "../core/fields.ts";

const LEVELS = ["high", "medium", "low"] as const;

export type Level = typeof LEVELS[number];

export function levelField(what: string): ReturnType<typeof field.id> {
  return field.id(`${what}: high, medium or low`);
}

export function toLevel(typed: string): Level {
  const level = LEVELS.find((level) => level === (LEVEL_ALIASES.get(typed) ?? typed.toLowerCase()));
  if (level) return level;
  throw new CockpitError("usage", `"${typed}" is not a level`, "Write high, medium or low");
}
