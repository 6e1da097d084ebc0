import { asCockpitError, type CockpitError } from "../base/errors.ts";
import { parseInput, shapeOf } from "./input.ts";
import type { AnyOperation, InputOf, ResultOf } from "./operation.ts";
import { requireOwnLocal } from "./own_local.ts";
import { offsetOf, pageOf } from "./paging.ts";
import { logRefusal } from "./refusals.ts";
import { type Caller, Session } from "./session.ts";
import { requireBoardCheckedOut } from "./sparse_checkout.ts";

/** The gate that every call passes, from any front end: check the arguments, run, and log a refused write. */
export async function perform<Op extends AnyOperation>(
  operation: Op,
  raw: InputOf<Op>,
  caller: Caller,
): Promise<ResultOf<Op>> {
  try {
    const input = parseInput(shapeOf(operation), raw);
    if (operation.effect !== "setup") await requireOwnLocal(caller.workspace);
    const session = new Session(caller, { operation: operation.name, input, isRead: operation.effect === "read" });
    // The commit hook makes this check itself, so that it can warn and let the commit through.
    if (operation.effect !== "setup" && input.hook !== "git") await requireBoardCheckedOut(session);
    session.refresh();
    if (operation.effect !== "setup") await caller.app.sharing.beforeCall(session);
    let result = await operation.run(input, session);
    if (operation.pages && (input.limit || input.cursor)) {
      result = pageOf(result, operation.pages, offsetOf(input.cursor), Number(input.limit ?? Infinity));
    }
    const notices = operation.effect === "setup" ? [] : await noticesFor(session);
    return notices.length > 0 ? { ...result, notices } : result;
  } catch (thrown) {
    throw await refuse(operation, raw, caller, thrown);
  }
}

/** Logs a refusal and gives the error to throw. For a front end that finds a call malformed before it can `perform` it. */
export async function refuse(
  operation: AnyOperation,
  raw: unknown,
  caller: Caller,
  thrown: unknown,
): Promise<CockpitError> {
  const error = asCockpitError(thrown);
  if (operation.effect === "write" || operation.effect === "run") await logRefusal(operation.name, raw, error, caller);
  if (operation.effect !== "setup") {
    error.notices = await noticesFor(new Session(caller, { operation: operation.name, input: {}, isRead: true }));
  }
  return error;
}

async function noticesFor(session: Session): Promise<string[]> {
  try {
    return await session.app.afterCall(session);
  } catch {
    // The call has succeeded, and saying otherwise would make the caller repeat it. The notice waits for the next.
    return [];
  }
}
