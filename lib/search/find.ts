import { fitItems } from "../base/fit.ts";
import { HITS_SHOWN, SNIPPET_CHARS } from "../base/limits.ts";
import { clip, oneLine } from "../base/text.ts";
import { offsetOf, roomForItems } from "../core/paging.ts";
import type { Session } from "../core/session.ts";
import { filterRecords, type Filters } from "./filter.ts";
import { gather, recordsOf } from "./gather.ts";
import { parseQuery } from "./query.ts";
import { rank } from "./rank.ts";
import { snippet } from "./snippet.ts";

export async function find(input: Filters & { query: string; limit?: number; cursor?: string }, session: Session) {
  const query = parseQuery(input.query);
  const { loaded, unsearched } = await gather(session);
  const candidates = filterRecords(loaded.flatMap(({ stored }) => stored.items), input, session.nowMs());
  const { ranked, counts } = rank(candidates, query);
  const start = offsetOf(input.cursor);
  const count = input.limit ?? (session.caller.json ? Infinity : HITS_SHOWN);
  const records = await recordsOf(loaded, ranked.slice(start, start + count));
  const wanted = records.map(({ title, body, ...facts }) => ({
    ...facts,
    title: clip(oneLine(title), SNIPPET_CHARS),
    snippet: snippet([body, title], query),
  }));
  const hits = fitItems(wanted, roomForItems(session), (hit) => Object.values(hit).join(" | "));
  const end = start + hits.length;
  return {
    hits,
    total: ranked.length,
    /** How many records match each word alone, which shows the word to drop when none matches all. */
    words: query.terms.map(({ typed }, index) => ({ word: typed, records: counts[index]! })),
    unsearched,
    ...end < ranked.length && { truncated: true, cursor: String(end) },
  };
}
