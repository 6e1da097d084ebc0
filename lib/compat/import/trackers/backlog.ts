// Backlog.md: one Markdown file for each task, with its fields in front matter.

import { basename, dirname } from "pathe";
import { parse as parseYaml } from "yaml";
import * as z from "zod/mini";
import { extractCriteria } from "./criteria.ts";
import { damaged, otherFields, parseRecord, priorityOf, type SourceTask, stateOf } from "./source.ts";

const text = z.nullish(z.string());
const names = z.nullish(z.union([z.string(), z.array(z.string())]));

const FrontMatter = z.looseObject({
  id: z.string().check(z.minLength(1)),
  title: z.string(),
  status: text,
  priority: text,
  created_date: text,
  parent_task_id: text,
  assignee: names,
  labels: names,
  dependencies: names,
});

const FRONT_MATTER = /^\s*---[ \t]*\n([^]*?)\n---[ \t]*(?:\n|$)/;
const PEOPLE = /^(?:assignee|reporter):.*(?:\n\s*- .*)*/gm;
/** The comments with which Backlog.md finds its sections again. */
const MARKER = /^<!-- [A-Z_:]+:(?:BEGIN|END) -->[ \t]*\n?/gm;
const COMMENTS = /(?:^## Comments\s+)?^<!-- COMMENTS:BEGIN -->[ \t]*\n([^]*?)^<!-- COMMENTS:END -->/m;
const COMMENT = /^(?:author: (.*)\n)?created: (.*)\n---[ \t]*\n([^]*?)\n---[ \t]*$/gm;

/** Reads task files, given as [path, text]. Those of live tasks come first, since an archived task's id may be reused. */
export function readBacklog(files: readonly [path: string, text: string][]): SourceTask[] {
  const tasks = files.map(([path, source]) => readTask(path, source));
  // A link may spell an id another way than its task does: `task-7`, `BACK-007` or plain `7`.
  const byNumber = new Map(tasks.toReversed().map(({ old_id }) => [numberOf(old_id), old_id]));
  const ids = new Set(tasks.filter(({ state }) => state !== "dropped").map(({ old_id }) => old_id));
  const idOf = (link: string): string => ids.has(link) ? link : byNumber.get(numberOf(link)) ?? link;
  return tasks.map((task) => ({ ...task, parent: task.parent && idOf(task.parent), after: task.after?.map(idOf) }));
}

/** An id without its prefix and leading zeros. A draft keeps its prefix, since drafts are numbered apart from tasks. */
function numberOf(id: string): string {
  return id.toLowerCase().replace(/^(?!draft-)\D*/, "").replace(/\b0+(?=\d)/g, "");
}

function readTask(path: string, source: string): SourceTask {
  const [head = "", yaml] = FRONT_MATTER.exec(source) ?? [];
  if (yaml === undefined) throw damaged(path, "it does not start with front matter between two lines of ---");
  const { id, title, priority, parent_task_id, assignee, labels, dependencies, ...fields } = parseRecord(
    FrontMatter,
    parseFrontMatter(yaml, path),
    path,
  );
  const { body, comments } = splitComments(source.slice(head.length));
  const { criteria, rest } = extractCriteria(body.replace(MARKER, ""));
  const [first, ...others] = listOf(assignee);
  const rank = priorityOf(priority);
  return {
    old_id: id,
    key: `${numberOf(id)} ${fields.created_date?.slice(0, 10) ?? ""}`,
    text: title,
    ...stateIn(dirname(path), fields.status ?? ""),
    parent: parent_task_id,
    after: listOf(dependencies),
    priority: rank,
    assignee: first?.replace(/^@/, ""),
    labels: listOf(labels),
    criteria: criteria.map((criterion) => ({ ...criterion, text: criterion.text.replace(/^#\d+ /, "") })),
    notes: [
      rest.replace(/^\s*## Description\s*\n/, ""),
      otherFields({ ...fields, priority: rank === undefined && priority, "other assignees": others }),
    ],
    added_notes: comments,
  };
}

function parseFrontMatter(yaml: string, path: string): unknown {
  // Backlog.md accepts a bare `@name`, which YAML does not.
  const quoted = yaml.replace(PEOPLE, (people) => people.replace(/@(?<=[:[,-]\s*@)[^\s,\]]+/g, (name) => `"${name}"`));
  try {
    // With every value a text, `id: 1.10` keeps its last digit.
    return parseYaml(quoted, { schema: "failsafe", customTags: ["null"], logLevel: "error", uniqueKeys: false });
  } catch (error) {
    throw damaged(path, `its front matter is not valid YAML (${(error as Error).message.split(":\n")[0]})`);
  }
}

function listOf(value: string | string[] | null | undefined): string[] {
  return [value ?? []].flat().filter(Boolean);
}

/** The folder says more than the status, which a team may have renamed. */
function stateIn(folder: string, status: string): Pick<SourceTask, "state" | "reason" | "hold"> {
  const found = stateOf(status);
  if (found.state) return found;
  if (basename(dirname(folder)) === "archive") return { state: "dropped", reason: "Archived in Backlog.md" };
  if (basename(folder) === "completed") return { state: "done" };
  return basename(folder) === "drafts" ? { hold: "a draft" } : found;
}

function splitComments(body: string): { body: string; comments: SourceTask["added_notes"] } {
  const [section, content = ""] = COMMENTS.exec(body) ?? [];
  const comments = Array.from(content.matchAll(COMMENT), ([, author = "", timestamp = "", body = ""]) => (
    { author: author.replace(/^@/, ""), timestamp, body }
  ));
  // What is not in the form of a comment stays in the notes.
  return { body: section ? body.replace(section, () => content.replace(COMMENT, "").trim()) : body, comments };
}
