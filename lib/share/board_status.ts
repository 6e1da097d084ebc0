import { plural } from "../base/text.ts";
import { type LogEntry, logEntry } from "../core/log_entry.ts";
import type { Session } from "../core/session.ts";
import type { Workspace } from "../core/workspace.ts";
import { withoutSecrets } from "../git/remote_url.ts";
import { type Problem, readState } from "../sharing/sync/target.ts";
import { filesBeyond } from "../store/ledger/listing.ts";
import { readRemoteState, unpushedLedgerFiles, unpushedMarkdown } from "./remote_state.ts";

/** What is known of a shared board's remote without contacting it. */
export interface BoardStatus {
  remote: string;
  branch: string;
  /** The writes that the remote does not have. Files that were only edited by hand count as one each. */
  pending: number;
  last_sync: string | null;
  problem: Problem | null;
}

export const HAS_ENDED: Problem = {
  message: "A teammate has moved the board back to the code's branch",
  fix: "Pull that commit, then run `cockpit share --undo` to bring along what you have written since",
};

/** Undefined while the board has no remote. */
export function boardStatusOf(workspace: Workspace): BoardStatus | undefined {
  const { home } = workspace;
  if (!home?.settings.remote) return undefined;
  const { syncedMs, problem } = readState(home);
  const state = readRemoteState(home);
  return {
    remote: withoutSecrets(home.settings.remote),
    branch: home.settings.branch,
    pending: unpushedLedgerFiles(workspace, state.listing).length || unpushedMarkdown(home, state).length,
    last_sync: syncedMs ? new Date(syncedMs).toISOString() : null,
    problem: problem ?? (state.hasEnded ? HAS_ENDED : null),
  };
}

const UNPUSHED_LISTED_MAX = 20;

/** The latest events of a shared board that its remote lacks, newest first. */
export function unpushedEvents(session: Session): LogEntry[] {
  const { home, ledger } = session.workspace;
  if (!home?.settings.remote) return [];
  const files = filesBeyond(ledger.homeListing, readRemoteState(home).listing).sort().slice(-UNPUSHED_LISTED_MAX);
  return ledger.eventsIn(files).slice(-UNPUSHED_LISTED_MAX).reverse().map((event) => logEntry(event, session));
}

export function renderBoardStatus({ remote, branch, pending, last_sync, problem }: BoardStatus): string {
  return [
    `Board: branch ${branch} of ${remote} | Last sync: ${last_sync ?? "never"}`,
    `Pending: ${plural(pending, "write")}${pending > 0 ? ", saved here but not pushed" : ""}`,
    ...problem ? [problem.message, problem.fix] : [],
  ].join("\n");
}
