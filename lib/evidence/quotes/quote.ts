// What callers see of quotes.

import { clip } from "../../base/text.ts";

export interface Place {
  path: string;
  line: number;
  /** The heading above the line, or "abstract". */
  section?: string;
}

export interface Quote extends Place {
  /** The id of the claim's latest version; the marker's own word if there is no such claim. */
  claim: string;
  /** As the marker names it. */
  name: string;
  status: "valid" | "stale" | "unverified" | "wrong";
  /** Why it is not valid. */
  message?: string;
  /** The line's decimals that none of its claims accounts for. */
  unchecked?: string[];
}

/** A number that no marker ties to a claim, and that equals a former value of one. */
export interface Unmarked extends Place {
  claim: string;
  name: string;
  number: string;
  /** What it would be now. */
  now?: string;
}

export interface Updated extends Place {
  claim: string;
  was: string;
  now: string;
}

export function showPlace({ path, line, section }: Place): string {
  return `${path}:${line}${section ? ` (${clip(section, 60)})` : ""}`;
}

export function showQuote(quote: Quote): string {
  return `${showPlace(quote)} quotes ${quote.name}${quote.message ? `: ${quote.message}` : ""}`;
}

export function showUnmarked(found: Unmarked): string {
  const now = found.now ? `, which is now ${found.now}` : "";
  return `${showPlace(found)} says ${found.number}, a former value of ${found.name}${now}`;
}
