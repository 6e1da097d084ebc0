import type { Session } from "../../core/session.ts";
import { notInLedger } from "../../core/worktrees/foreign.ts";
import { findHolders } from "../../core/worktrees/holders.ts";
import { journalPaths, readJournal } from "../../core/worktrees/journal.ts";
import type { Workspace } from "../../core/workspace.ts";
import { compareEvents, openEvent, type SealedEvent } from "../../store/ledger/event.ts";
import { readText } from "../../store/text_file.ts";

/** Events that say nothing once their moment has passed. */
const FLEETING = /^(refused|task\.(taken|released)|claim\.seen)$/;

export function discardedPath({ shared }: Workspace): string {
  return `${shared}/discarded.txt`;
}

/** The sound events of the journal that this worktree's ledger lacks, oldest first. */
export function missingEvents(workspace: Workspace): SealedEvent[] {
  if (!workspace.git) return [];
  const entries = Object.values(journalPaths(workspace)).flatMap((path) => readJournal(path).entries);
  const sound = notInLedger(workspace, entries.filter(({ pulled }) => !pulled)).flatMap(({ line }) => {
    const event = openEvent(line, workspace.shared);
    return event ? [[event.id, { event, line }] as const] : [];
  });
  return [...new Map(sound).values()].sort((a, b) => compareEvents(a.event, b.event));
}

/** Records written in this clone that no worktree, branch or stash holds any more, and that nobody has discarded. */
export async function lostRecords({ workspace }: Session): Promise<SealedEvent[]> {
  const discarded = new Set(readText(discardedPath(workspace))?.split("\n"));
  const missing = missingEvents(workspace).filter(({ event }) =>
    !FLEETING.test(event.type) && !discarded.has(event.id)
  );
  const holders = missing.length > 0 ? await findHolders(workspace, missing.map(({ event }) => event)) : new Map();
  return missing.filter(({ event }) => !holders.has(event.id));
}
