// The board's records that rest on runs and claims.

import type { Dependent } from "../core/app.ts";
import type { Session } from "../core/session.ts";
import { loadAdrs } from "./adrs.ts";
import { loadBoard } from "./board.ts";
import { FINISHES_ON_BOARD } from "./finishes.ts";

export async function taskDependents(session: Session): Promise<Dependent[]> {
  const proofs = [...session.fold(FINISHES_ON_BOARD)].filter(([, { rests_on }]) => rests_on.length > 0);
  const byId = proofs.length > 0 ? (await loadBoard(session)).byId : undefined;
  return proofs.flatMap(([id, { rests_on }]) => {
    const task = byId?.get(id);
    return task?.completed && !task.unmerged ? [{ id, kind: "task", label: task.text, rests_on }] : [];
  });
}

export async function adrDependents(session: Session): Promise<Dependent[]> {
  const inForce = (await loadAdrs(session)).filter(({ status, unmerged }) => status !== "superseded" && !unmerged);
  return inForce.map(({ id, label, title, rests_on }) => ({ id, kind: "adr", label: `${label} ${title}`, rests_on }));
}
