// The numbers among a run's settings, which a claim may state without citing them: "With lr 0.1, the loss is 0.25".

import { numbersIn, type Stated } from "./stated_numbers.ts";

export interface Setting {
  value: number;
  /** The words before it, such as "--lr". */
  name: string;
}

export const CONFIG_FILE = /\.(json[c5]?|ya?ml|toml|ini|cfg|conf|gin|properties)$/i;

const SHARE = /size|split|frac|ratio|rate|drop|prob|share|percent|pct|noise|spars|thresh|level|test|val|hold/i;
const RESULT_VERB = /\b(?:gives?|gave|reach\w*|achiev\w*|scor\w*|gets?|got|yields?|obtains?)\s+(?:\w+\s+)?$/i;

/** The numbers in a command line or a config file. A comment, such as "# gave 0.93", sets nothing. */
export function settingsIn(text: string): Setting[] {
  const bare = text.replace(/(^|\s)(?:#|\/\/).*/g, "$1");
  // Here a comma separates the items of a list, and a number glued to a name counts, as in lr0.1 or -p0.5.
  const spaced = bare.replaceAll(",", ", ").replace(/(?<=[A-Za-z_])(?<!\de)-?(?=\d)/g, " ");
  return numbersIn(spaced).map(({ value, before }) => ({ value, name: before.slice(before.lastIndexOf("\n") + 1) }));
}

/** A setting is stated exactly, so that a few of them cannot support every number that rounds to one. */
export function isSetting(stated: Stated, settings: Setting[]): boolean {
  if (RESULT_VERB.test(stated.before)) return false;
  const equals = (value: number): boolean => Math.abs(Math.abs(value) - Math.abs(stated.value)) <= stated.slack * 1e-6;
  if (stated.kind !== "percentage") return settings.some(({ value }) => equals(value));
  return settings.some(({ value, name }) => value > 1 ? equals(value) : SHARE.test(name) && equals(value * 100));
}
