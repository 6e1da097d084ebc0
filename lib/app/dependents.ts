import { adrDependents, taskDependents } from "../board/dependents.ts";
import type { Dependent } from "../core/app.ts";
import type { Session } from "../core/session.ts";
import { decisionDependents, hypothesisDependents } from "../oversight/dependents.ts";

export async function allDependents(session: Session): Promise<Dependent[]> {
  return [
    ...await taskDependents(session),
    ...await adrDependents(session),
    ...await decisionDependents(session),
    ...hypothesisDependents(session),
  ];
}
