import type { RE2JS } from "re2js";
import { CockpitError } from "../../base/errors.ts";
import { SEARCH_MS_MAX, SEARCH_STEPS_MAX, SEARCHED_TEXT_BYTES_MAX } from "../../base/limits.ts";
import type { Document } from "./parsed.ts";
import { typed } from "./value.ts";

async function compile(pattern: string): Promise<RE2JS> {
  // RE2 matches in linear time; the built-in engine can backtrack for hours on a pattern such as (a+)+$.
  const { RE2JS } = await import("re2js");
  try {
    return RE2JS.compile(pattern, RE2JS.MULTILINE);
  } catch (error) {
    const hint = "Use RE2 syntax, which has no look-around or back-references, as in 'accuracy: ([0-9.]+)'";
    throw new CockpitError("refused", `Cannot use the pattern: ${(error as Error).message}`, hint, { cause: error });
  }
}

function tooCostly(name: string): CockpitError {
  const hint = "Simplify the pattern, or have the run write the result to a small file and cite that";
  return new CockpitError("too_large", `${name} is too long to search with this pattern`, hint);
}

/** Each match of `pattern` as a row: its first group, or the whole match when it has none. */
export async function findMatches(
  text: string,
  pattern: string,
  name: string,
  msMax = SEARCH_MS_MAX,
): Promise<Document> {
  const compiled = await compile(pattern);
  if (text.length > Math.min(SEARCHED_TEXT_BYTES_MAX, SEARCH_STEPS_MAX / compiled.programSize())) throw tooCostly(name);
  const matcher = compiled.matcher(text.replace(/\r\n?/g, "\n"));
  const group = Math.min(1, matcher.groupCount());
  const rows = [];
  const deadline = performance.now() + msMax;
  while (matcher.find()) {
    if (performance.now() > deadline) throw tooCostly(name);
    const found = matcher.group(group)?.trim();
    if (found) rows.push(typed(found));
  }
  return { root: rows, hasRows: true };
}
