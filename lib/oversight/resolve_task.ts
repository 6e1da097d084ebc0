import { CockpitError } from "../base/errors.ts";
import type { Session } from "../core/session.ts";

/** The full id of a task. Oversight may not import the board, so it asks whichever feature shows tasks. */
export async function resolveTask(session: Session, typed: string | undefined): Promise<string | undefined> {
  if (typed === undefined) return undefined;
  for (const feature of session.features) {
    const shown = await feature.show?.(typed, session);
    if (shown?.kind === "task") return shown.id;
  }
  throw new CockpitError("not_found", `Task not found with ID: ${typed}`, "See `cockpit task list` for the ids");
}
