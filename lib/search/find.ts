import { fitItems } from "../base/fit.ts";
import { HITS_SHOWN, SNIPPET_CHARS } from "../base/limits.ts";
import { clip, oneLine } from "../base/text.ts";
import type { SearchRecord } from "../core/lookup.ts";
import { offsetOf, roomForItems } from "../core/paging.ts";
import type { Session } from "../core/session.ts";
import { filterRecords, type Filters } from "./filter.ts";
import { gather, recordsOf } from "./gather.ts";
import { highlightsIn, type Span } from "./highlight.ts";
import { parseQuery, type Query } from "./query.ts";
import { rank } from "./rank.ts";
import { snippet } from "./snippet.ts";

export interface Hit extends Omit<SearchRecord, "body"> {
  snippet: string;
  /** Where the query's words stand in the title and in the snippet. */
  highlights: { title: Span[]; snippet: Span[] };
}

export interface SearchResult {
  hits: Hit[];
  total: number;
  /** How many records match each word alone, which shows the word to drop when none matches all. */
  words: { word: string; records: number }[];
  /** Why some records could not be searched. */
  unsearched: string[];
  truncated?: boolean;
  cursor?: string;
}

export interface SearchInput extends Filters {
  query: string;
  limit?: number;
  cursor?: string;
  plain?: boolean;
}

/** The kinds whose body is Markdown. In any other, such as a command, `*` and `__` mean themselves. */
const MARKDOWN_KINDS = ["task", "adr", "handover", "entry", "thread"];

export async function find(input: SearchInput, session: Session): Promise<SearchResult> {
  const query = parseQuery(input.query);
  const { loaded, unsearched } = await gather(session);
  const candidates = filterRecords(loaded.flatMap(({ stored }) => stored.items), input, session.nowMs());
  const { ranked, counts } = rank(candidates, query);

  const start = offsetOf(input.cursor);
  const count = input.limit ?? (session.caller.json ? Infinity : HITS_SHOWN);
  const found = await recordsOf(loaded, ranked.slice(start, start + count));
  const records = input.plain ? await withPlainBodies(found) : found;
  const hits = fitItems(records.map((record) => hitOf(record, query)), roomForItems(session), printedText);
  const end = start + hits.length;
  return {
    hits,
    total: ranked.length,
    words: query.terms.map(({ typed }, index) => ({ word: typed, records: counts[index]! })),
    unsearched,
    ...end < ranked.length && { truncated: true, cursor: String(end) },
  };
}

async function withPlainBodies(records: SearchRecord[]): Promise<SearchRecord[]> {
  const { plainLines } = await import("../markdown/plain_text.ts");
  return records.map((record) =>
    MARKDOWN_KINDS.includes(record.kind) ? { ...record, body: plainLines(record.body).join("\n") } : record
  );
}

function hitOf({ title, body, ...facts }: SearchRecord, query: Query): Hit {
  const shown = { title: clip(oneLine(title), SNIPPET_CHARS), snippet: snippet([body, title], query) };
  const highlights = { title: highlightsIn(shown.title, query), snippet: highlightsIn(shown.snippet, query) };
  return { ...facts, ...shown, highlights };
}

/** About as long as the hit is in a reply of text, which has no highlights. */
function printedText({ highlights: _, ...printed }: Hit): string {
  return Object.values(printed).join(" | ");
}
