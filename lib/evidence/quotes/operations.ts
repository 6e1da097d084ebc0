import { CockpitError } from "../../base/errors.ts";
import * as field from "../../core/fields.ts";
import { perform } from "../../core/gate.ts";
import { defineOperation } from "../../core/operation.ts";
import { type Quote, showPlace, showQuote, showUnmarked, type Updated } from "./quote.ts";
import { type QuoteReview, reviewQuotes } from "./review_quotes.ts";

type Result = QuoteReview & { updated?: Updated[] };

const NO_QUOTES = "No quotes. End a line with <!-- claim:ID --> in Markdown, or % claim:ID in LaTeX.";

const STALE_HINT =
  'A stale claim needs `cockpit rerun` first and, if that leaves it stale, `cockpit claim "NEW TEXT" --id CLAIM`.';

function quoteLine(quote: Quote): string {
  const unchecked = quote.unchecked ? ` (not checked: ${quote.unchecked.join(", ")})` : "";
  return `${quote.status.padEnd(10)}  ${showQuote(quote)}${unchecked}`;
}

function render({ quotes, unmarked, updated }: Result): string {
  const listed = updated ? quotes.filter(({ status }) => status !== "valid") : quotes;
  const lines = [
    ...(updated ?? []).map((it) => `${"updated".padEnd(10)}  ${showPlace(it)}: ${it.was} is now ${it.now}`),
    ...listed.map(quoteLine),
    ...unmarked.map((found) => `${"unmarked".padEnd(10)}  ${showUnmarked(found)}`),
  ];
  const has = (wanted: Quote["status"]): boolean => listed.some(({ status }) => status === wanted);
  if (updated && has("wrong")) lines.push("What is still wrong must be edited by hand.");
  if (has("stale")) lines.push(STALE_HINT);
  return lines.join("\n") || (quotes.length > 0 ? "Every quote is up to date." : NO_QUOTES);
}

/** A listing always succeeds; an update fails if it leaves what would fail `check`. */
function exitCode({ quotes, updated }: Result): number {
  return updated && quotes.some(({ status }) => status === "wrong" || status === "stale") ? 1 : 0;
}

export const updateQuotes = defineOperation({
  name: "quotes update",
  summary: "Rewrite the digits of quotes whose claims have other values now",
  effect: "write",
  input: {},
  // The web board may write only cockpit's own folders.
  http: false,
  mcp: { tool: "cockpit_update_quotes", set: "all" },
  async run(_input, session): Promise<Result> {
    const { updateDocuments } = await import("./update.ts");
    const updated = await updateDocuments(session);
    session.refresh();
    return { ...await reviewQuotes(session), updated };
  },
  render,
  exitCode,
});

export const quotes = defineOperation({
  name: "quotes",
  summary: "List the lines of Markdown and LaTeX that quote claims, and whether each is right",
  effect: "read",
  input: { update: field.flag("Rewrite the digits that are out of date") },
  cli: { example: "cockpit quotes --update" },
  mcp: { tool: "cockpit_quotes", set: "all", omit: ["update"], long: true },
  async run({ update }, session): Promise<Result> {
    if (!update) return await reviewQuotes(session);
    // MCP and HTTP treat this operation as a read, so it must not write there.
    if (session.frontEnd.ownProcess) return await perform(updateQuotes, {}, session.caller);
    throw new CockpitError("forbidden", "Documents cannot be rewritten from here", "Run `cockpit quotes --update`");
  },
  render,
  exitCode,
});
