import type { IconName } from "../ui/icon.ts";
import { href } from "./router.ts";

/** Where each kind of record is shown, and its sign. */
const HOMES: Record<string, [icon: IconName, ...path: string[]]> = {
  task: ["tasks", "tasks"],
  adr: ["adr", "decisions"],
  decision: ["decision", "decisions"],
  thread: ["thread", "threads"],
  claim: ["claim", "evidence", "claims"],
  run: ["run", "evidence", "runs"],
  hypothesis: ["hypothesis", "evidence", "hypotheses"],
  premise: ["premise", "evidence", "hypotheses"],
  stage: ["milestone", "evidence", "plan"],
  function: ["function", "evidence", "graph"],
  file: ["file", "evidence", "graph"],
  event: ["timeline", "timeline"],
};

/** Ids as they appear in running text. */
export const RECORD_ID = /\b(task|adr|claim|run|decision|hyp|premise|entry|report|stage)-[0-9a-hjkmnp-tv-z]{8}\b/g;

export function recordHref(kind: string, id: string): string {
  if (!Object.hasOwn(HOMES, kind)) return href(["id", id]);
  return href([...HOMES[kind]!.slice(1), id]);
}

/** The address of any record. Where the id does not tell its kind, the server is asked on arrival. */
export function idHref(id: string): string {
  return recordHref(id.split("-")[0]!, id);
}

/** The signs of kinds that have no view of their own. */
const OTHER_ICONS = new Map<string, IconName>([
  ["entry", "thread"],
  ["handover", "edit"],
  ["blocker", "blocked"],
  ["milestone", "milestone"],
  ["plan", "milestone"],
]);

export function iconOf(kind: string): IconName {
  return Object.hasOwn(HOMES, kind) ? HOMES[kind]![0] : OTHER_ICONS.get(kind) ?? "file";
}

export function entryHref(topic: string, entry: string): string {
  return href(["threads", topic], { entry });
}

/** Any record, file or function, as a node of the evidence graph. */
export function nodeHref(id: string): string {
  return href(["evidence", "graph", id]);
}
