import { plural } from "../base/text.ts";
import type { Feature } from "../core/feature.ts";
import * as field from "../core/fields.ts";
import { defineOperation } from "../core/operation.ts";

const searchRecords = defineOperation({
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
  },
  cli: { positional: ["query", "more"], example: "cockpit search token expiry --kind entry --since 2026-03-01" },
  mcp: { tool: "cockpit_search", set: "always", explain: ["kind"], description: "Search all records", omit: ["more"] },
  run: async ({ query, more = [], ...input }, session) =>
    (await import("./find.ts")).find({ ...input, query: [query, ...more].join(" ") }, session),
  render({ hits, total, words, unsearched, cursor }) {
    const alone = words.map(({ word, records }) => `"${word}" is in ${records}`).join(", ");
    const lines = hits.flatMap(({ kind, id, title, snippet, topic, author, status, time }) => {
      const facts = [kind === "entry" && `in ${topic}`, author, status, time?.slice(0, 10)].filter(Boolean).join(", ");
      const named = id === kind || id.toLowerCase().startsWith(`${kind}-`) ? id : `${kind} ${id}`;
      return [`${named}: ${title}${facts && ` (${facts})`}`, ...snippet === title ? [] : [`  ${snippet}`]];
    });
    return [
      total > 0
        ? plural(total, "match", "matches")
        : words.length > 1
        ? `No record has every word: ${alone}`
        : "No matches",
      ...lines,
      ...cursor ? [`For more, repeat the call with cursor ${cursor}.`] : [],
      ...unsearched.map((message) => `Not searched: ${message}`),
    ].join("\n");
  },
});

export const search = { operations: [searchRecords] } as const satisfies Feature;
