import type { Dependent } from "../core/feature.ts";
import type { Session } from "../core/session.ts";
import { loadAdrs } from "./adrs.ts";
import { loadBoard } from "./board.ts";
import { TASK_PROOFS } from "./projections.ts";

/** The finished tasks that cite evidence, and the ADRs in force that do. */
export async function boardDependents(session: Session): Promise<Dependent[]> {
  const proofs = Object.entries(session.fold(TASK_PROOFS));
  const byId = proofs.length > 0 ? (await loadBoard(session)).byId : undefined;
  const tasks = proofs.flatMap(([id, rests_on]) =>
    byId?.get(id)?.completed ? [{ id, kind: "task", label: byId.get(id)!.text, rests_on }] : []
  );
  const adrs = (await loadAdrs(session)).filter(({ status, rests_on, unmerged }) =>
    status !== "superseded" && rests_on.length > 0 && !unmerged
  );
  return [
    ...tasks,
    ...adrs.map(({ id, label, title, rests_on }) => ({ id, kind: "adr", label: `${label} ${title}`, rests_on })),
  ];
}
