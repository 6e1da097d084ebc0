import { plural } from "../base/text.ts";
import { defineOperation } from "../core/operation.ts";
import type { Hit, SearchResult } from "./find.ts";
import * as field from "../core/fields.ts";

export const search = defineOperation({
  name: "search",
  summary: "Search tasks, ADRs, handovers, thread entries, claims, runs and decisions",
  effect: "read",
  input: {
    query: field.line("Words, or a phrase in double quotes"),
    more: field.optional(field.list(field.line("Further words"))),
    kind: field.optional(field.anyLine("task, adr, entry…")),
    author: field.optional(field.anyLine("The start of a name")),
    status: field.optional(field.anyLine("Such as open or stale")),
    since: field.optional(field.anyLine("The first day or time")),
    until: field.optional(field.anyLine("The last day or time")),
    limit: field.optional(field.integer("Most hits", 1)),
    cursor: field.optional(field.id("From a cut reply")),
    plain: field.flag("Leave Markdown marks out of the snippets"),
  },
  cli: { positional: ["query", "more"], example: "cockpit search token expiry --kind entry --since 2026-03-01" },
  mcp: {
    tool: "cockpit_search",
    set: "always",
    explain: ["kind"],
    description: "Search all records",
    omit: ["more", "plain"],
  },
  async run({ query, more = [], ...input }, session) {
    const { find } = await import("./find.ts");
    return find({ ...input, query: [query, ...more].join(" ") }, session);
  },
  render(result) {
    const lines = [headline(result), ...result.hits.map(renderHit)];
    if (result.cursor) lines.push(`For more, repeat the call with cursor ${result.cursor}.`);
    for (const message of result.unsearched) lines.push(`Not searched: ${message}`);
    return lines.join("\n");
  },
});

function headline({ total, words }: SearchResult): string {
  if (total > 0) return plural(total, "match", "matches");
  if (words.length === 1) return "No matches";
  const eachAlone = words.map(({ word, records }) => `"${word}" is in ${records}`);
  return `No record has every word: ${eachAlone.join(", ")}`;
}

function renderHit({ kind, id, title, snippet, topic, author, status, time }: Hit): string {
  const idShowsKind = id === kind || id.toLowerCase().startsWith(`${kind}-`);
  const name = idShowsKind ? id : `${kind} ${id}`;
  const facts = [kind === "entry" && `in ${topic}`, author, status, time?.slice(0, 10)].filter(Boolean).join(", ");
  const heading = facts ? `${name}: ${title} (${facts})` : `${name}: ${title}`;
  return snippet === title ? heading : `${heading}\n  ${snippet}`;
}
