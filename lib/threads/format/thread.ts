export interface Entry {
  id: string;
  /** As signed: `Name (tag)`, or a bare name. */
  agent: string;
  /** As written in the file; empty for an undated entry. */
  time: string;
  role: string;
  type: string;
  title: string;
  body: string;
  /** Ids of the tasks, claims and ADRs that the entry is about. */
  links: string[];
  /** Milliseconds, and always past every entry that the writer could see, so a reply follows what it answers. */
  clock: number;
  /** Whom the entry passed the ball to, if it did. */
  ball?: string;
  /** The status that the entry set, if it did. */
  status?: string;
}

export interface Thread {
  /** From the heading; usually the topic again. */
  title: string | undefined;
  status: string;
  ball: string;
  /** The time of the last entry, else of the header. */
  updated: string;
  /** Text between the header and the first entry. */
  opening: string;
  /** Oldest first. */
  entries: Entry[];
}

export const STATUSES = ["OPEN", "IN_REVIEW", "BLOCKED", "CLOSED"] as const;
const ENTRY_TYPES = ["Note", "Plan", "Decision", "PR", "Closure"] as const;

const CLOSED_STATUSES = new Set(["CLOSED", "DONE", "MERGED", "RESOLVED", "ABANDONED", "OBSOLETE"]);

/** `in review` and `in-review` are `IN_REVIEW`. */
export function normalStatus(typed: string): string {
  return typed.trim().toUpperCase().replace(/[\s-]+/g, "_");
}

/** `plan` is `Plan`. A type of the writer's own stays as typed. */
export function usualType(typed: string | undefined): string {
  return ENTRY_TYPES.find((known) => known.toLowerCase() === typed?.toLowerCase()) ?? (typed || "Note");
}

/** Thread files give times in UTC, to the second. */
export function entryTime(date: Date): string {
  return date.toISOString().replace(/\.\d+/, "");
}

/** The order of entries: by clock, and by id where two clones wrote in the same millisecond. */
export function isBefore(a: Entry, b: Entry): boolean {
  return a.clock === b.clock ? a.id < b.id : a.clock < b.clock;
}

export function isClosed(status: string): boolean {
  return CLOSED_STATUSES.has(status);
}

/** Thread files are read without their byte order mark and with plain line ends, however an editor saved them. */
export function plainLines(text: string): string {
  return text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
}
