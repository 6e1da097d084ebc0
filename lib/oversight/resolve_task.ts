import { CockpitError } from "../base/errors.ts";
import type { Session } from "../core/session.ts";

/** The full id of a task. Oversight may not import the board, so it asks the lookup that shows tasks. */
export async function resolveTask(session: Session, typed: string | undefined): Promise<string | undefined> {
  if (typed === undefined) return undefined;
  const task = await (await session.app.lookups()).task?.show(typed, session);
  if (task?.kind === "task") return task.id;
  throw new CockpitError("not_found", `Task not found with ID: ${typed}`, "See `cockpit task list` for the ids");
}
