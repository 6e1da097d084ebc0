import { git as runGit } from "../../git/git.ts";
import { type LedgerEvent, openEvent } from "../../store/ledger/event.ts";
import { inLedgerOrder } from "../../store/ledger/reader.ts";
import type { Workspace } from "../workspace.ts";
import { journalFiles, readJournal, worktreeId } from "./journal.ts";

/** An event that a sibling worktree wrote and this one's ledger does not hold. */
export interface UnmergedEvent<Data = unknown> extends LedgerEvent<Data> {
  /** The branch that holds it, or "HEAD" for a detached sibling. */
  branch: string;
}

/** Runs, claims and reports describe one tree, so they stay with it. */
const STAYS_HOME = /^(run|claim|report)\b/;

export async function unmergedEvents({ workspace }: { workspace: Workspace }): Promise<readonly UnmergedEvent[]> {
  const { git } = workspace;
  const files = git ? journalFiles(workspace, worktreeId(git)) : [];
  if (!git || files.length === 0) return [];
  const branches = (await runGit(git.top, ["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"])).split("\n");
  const held = new Set(workspace.ledger.events().map((event) => event.id));
  return inLedgerOrder(
    files.filter(({ branch }) => branch === null || branches.includes(branch)).flatMap(({ path, branch }) =>
      readJournal(path, 0).lines.flatMap((line) => {
        const event = openEvent(line, path);
        return event && !held.has(event.id) && !STAYS_HOME.test(event.type)
          ? [{ ...event, branch: branch ?? "HEAD" }]
          : [];
      })
    ),
  );
}
