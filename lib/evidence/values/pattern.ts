import { CockpitError } from "../../base/errors.ts";
import { SEARCHED_TEXT_BYTES_MAX } from "../limits.ts";
import type { Document } from "./document.ts";
import { typed } from "./value.ts";

async function compile(pattern: string) {
  // RE2 matches in linear time; the built-in engine can backtrack for hours on a pattern such as (a+)+$.
  const { RE2JS } = await import("re2js");
  try {
    return RE2JS.compile(pattern, RE2JS.MULTILINE);
  } catch (error) {
    const hint = "Use RE2 syntax, which has no look-around or back-references, as in 'accuracy: ([0-9.]+)'";
    throw new CockpitError("refused", `Cannot use the pattern: ${(error as Error).message}`, hint, { cause: error });
  }
}

/** Each match of `pattern` as a row: its first group, or the whole match when it has none. */
export async function findMatches(text: string, pattern: string, name: string): Promise<Document> {
  if (text.length > SEARCHED_TEXT_BYTES_MAX) {
    const message = `${name} is over ${SEARCHED_TEXT_BYTES_MAX / 2 ** 20} MiB, too long to search with a pattern`;
    throw new CockpitError("too_large", message, "Have the run write the result to a small file, and cite that");
  }
  const matcher = (await compile(pattern)).matcher(text.replace(/\r\n?/g, "\n"));
  const group = Math.min(1, matcher.groupCount());
  const rows = [];
  while (matcher.find()) {
    const found = matcher.group(group)?.trim();
    if (found) rows.push(typed(found));
  }
  return { root: rows, hasRows: true };
}
