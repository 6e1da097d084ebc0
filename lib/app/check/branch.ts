import type { TaskOutcome } from "../../board/finishing.ts";
import { loadBoard } from "../../board/board.ts";
import { bypassedChecks, finishToShow } from "../../board/hand_ticks.ts";
import { examineBranch } from "../../checks/branch_changes.ts";
import type { Session } from "../../core/session.ts";
import { showCaveats } from "../../evidence/claims/claim_record.ts";
import { openEvidence } from "../../evidence/evidence.ts";
import type { Status } from "../../evidence/verdicts/verdict.ts";
import { mergeBase } from "../../git/refs.ts";
import { uncommittedFiles } from "../../sharing/uncommitted.ts";
import { inLedgerOrder } from "../../store/ledger/event.ts";

/** What a branch has done since it parted from its base. */
export interface BranchSummary {
  /** Those that it finished, each as it stood then. */
  tasks: { id: string; text: string; actor: string; rests_on: string[]; outcome: TaskOutcome }[];
  /** Those that it made, renewed or withdrew. */
  claims: { id: string; text: string; status: Status }[];
  changes: TaskOutcome;
}

/** For a `base` that is known to share history with HEAD. */
export async function summarizeBranch(session: Session, base: string): Promise<BranchSummary> {
  const { workspace } = session;
  const commit = (await mergeBase(workspace.root, base, "HEAD"))!;
  const files = await uncommittedFiles(workspace, [commit]);
  const events = inLedgerOrder(
    files.flatMap((file) => workspace.ledger.reader.open(file).sealed).map(({ event }) => event),
  );
  const finished = new Map<string, BranchSummary["tasks"][number]>();
  const claimIds = new Set<string>();
  for (const { type, data, actor } of events) {
    if (type === "task.done") finished.set(data.id, { ...data, actor, outcome: data.outcome ?? {} });
    if (type === "claim.recorded" && data.replaces) claimIds.add(data.replaces);
    switch (type) {
      case "claim.recorded":
      case "claim.renewed":
      case "claim.vouched":
      case "claim.retracted":
      case "claim.archived":
      case "claim.unarchived":
        claimIds.add(data.id);
    }
  }
  const { byId } = await loadBoard(session);
  for (const { type, data, actor } of events) {
    const task = type === "task.added" || type === "task.taken" ? byId.get(data.id) : undefined;
    if (!task || !bypassedChecks(session, task)) continue;
    finished.set(task.id, { id: task.id, text: task.text, actor, ...finishToShow(session, task) });
  }
  const evidence = openEvidence(session);
  const claims = await evidence.judgeClaims(evidence.claims.filter(({ id }) => claimIds.has(id)));
  return {
    tasks: [...finished.values()].filter(({ id }) => byId.get(id)?.completed !== false),
    claims: claims.map(({ id, text, status, caveats }) => ({ id, text: text + showCaveats({ caveats }), status })),
    changes: await examineBranch(session, commit),
  };
}
