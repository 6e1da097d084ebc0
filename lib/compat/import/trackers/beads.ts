// Beads' `issues.jsonl`: one issue to a line.

import * as z from "zod/mini";
import { extractCriteria, splitCriteria } from "./criteria.ts";
import {
  damaged,
  otherFields,
  parseJson,
  parseRecord,
  type Source,
  type SourceTask,
  stateOf,
  titled,
} from "./source.ts";

const text = z.nullish(z.string());
const keyword = z.nullish(z.string().check(z.trim(), z.toLowerCase()));

const Issue = z.looseObject({
  id: z.string().check(z.minLength(1)),
  title: z.string(),
  description: text,
  design: text,
  acceptance_criteria: text,
  notes: text,
  status: text,
  close_reason: text,
  updated_at: text,
  defer_until: text,
  priority: z.nullish(z.int().check(z.minimum(0))),
  assignee: text,
  labels: z.nullish(z.array(z.string())),
  dependencies: z.nullish(z.array(z.object({ depends_on_id: z.string(), type: keyword }))),
  comments: z.nullish(z.array(z.object({ author: text, text: z.string(), created_at: text }))),
});
type Issue = z.output<typeof Issue>;

const Memory = z.object({ key: z.string(), value: z.string() });

/** Of Beads' many kinds of link, those that keep an issue from being ready. */
const BLOCKING = ["blocks", "conditional-blocks", "waits-for"];
/** Beads has no status for work that was given up, only the reason that was typed on closing it. */
const GIVEN_UP = /^\W*(duplicate|won'?t ?(fix|do)|not planned|obsolete|cancell?ed|no longer needed)\b/i;
/** What Beads works out for itself, which says nothing to a reader. */
const BOOKKEEPING = /^(_type|content_hash|source_repo|compaction_level|original_size|(depende\w+|comment)_count)$/;

/** Whether a file of JSON lines is Beads', going by its first line. */
export function startsLikeBeads(source: string): boolean {
  try {
    const { id, title, ts, _type } = JSON.parse(source.trimStart().split("\n", 1)[0]!);
    return _type === "memory" || typeof id === "string" && typeof title === "string" && ts === undefined;
  } catch {
    return false;
  }
}

export function readBeads(source: string, path: string): Source {
  const issues = new Map<string, Issue>();
  const memories: SourceTask[] = [];
  for (const [index, line] of source.split("\n").entries()) {
    if (line.trim() === "") continue;
    const place = `${path}:${index + 1}`;
    if (line.startsWith("<<<<<<<")) throw damaged(place, "it has a git conflict marker", "Finish the merge first");
    const record = parseJson(line, place);
    if ((record as { _type?: string } | null)?._type === "memory") {
      const { key, value } = parseRecord(Memory, record, place);
      memories.push({ old_id: `memory/${key}`, text: `Memory: ${key}`, state: "done", notes: [value] });
      continue;
    }
    const issue = parseRecord(Issue, record, place);
    // A merge of two branches can leave two versions of one issue.
    const isOutdated = Date.parse(issue.updated_at ?? "") < Date.parse(issues.get(issue.id)?.updated_at ?? "");
    if (!isOutdated) issues.set(issue.id, issue);
  }
  const kept = [...issues.values()].filter(({ status }) => status !== "tombstone");
  const tasks = [...kept.map((issue) => taskOf(issue, issues)), ...memories];
  return { tracker: "Beads", path, scope: "", tasks, deleted: issues.size - kept.length };
}

function taskOf(issue: Issue, all: ReadonlyMap<string, Issue>): SourceTask {
  const { id, title, description, design, acceptance_criteria, notes, priority, assignee, labels, ...more } = issue;
  const { dependencies, comments, ...fields } = more;
  const links = (dependencies ?? []).map(({ depends_on_id, type }) => ({ to: depends_on_id, type: type || "blocks" }));
  const parentLink = links.find(({ type }) => type === "parent-child");
  const others = links.filter((link) => link !== parentLink && !BLOCKING.includes(link.type));
  // The children of `bd-a3f8` are `bd-a3f8.1` and so on, with or without a link that says so.
  const parentById = /^(.+)\.\d+$/.exec(id)?.[1];
  const inDescription = extractCriteria(description ?? "");
  const inField = splitCriteria(acceptance_criteria ?? "");
  return {
    old_id: id,
    text: title,
    ...stateOfIssue(issue),
    parent: parentLink?.to ?? (parentById && all.has(parentById) ? parentById : null),
    after: links.filter(({ type }) => BLOCKING.includes(type)).map(({ to }) => to),
    priority,
    assignee,
    labels: labels ?? [],
    criteria: [...inField.criteria, ...inDescription.criteria],
    notes: [
      inDescription.rest,
      titled("Design", design),
      titled("Acceptance criteria", inField.rest),
      titled("Notes", notes),
      otherFields({
        ...Object.fromEntries(Object.entries(fields).filter(([name]) => !BOOKKEEPING.test(name))),
        links: others.map(({ to, type }) => `${type} ${to}`),
      }),
    ],
    added_notes: (comments ?? []).map(({ author, text, created_at }) => (
      { author: author ?? "", timestamp: created_at ?? "", body: text }
    )),
  };
}

function stateOfIssue(issue: Issue): Pick<SourceTask, "state" | "reason" | "hold" | "holdUntil"> {
  const { status, close_reason, defer_until, is_template, pinned } = issue;
  const found = stateOf(status ?? "open");
  if (found.state === "done" && GIVEN_UP.test(close_reason ?? "")) return { state: "dropped", reason: close_reason! };
  if (found.state || found.hold) return found;
  if (is_template || pinned) return { hold: is_template ? "a template" : "pinned" };
  return defer_until ? { hold: "deferred", holdUntil: defer_until } : {};
}
