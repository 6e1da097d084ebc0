import assert from "node:assert/strict";
import { APP } from "../../lib/app/app.ts";
import { OPERATIONS } from "../../lib/app/operations.ts";
import { importRecords } from "../../lib/compat/import/operation.ts";
import { perform } from "../../lib/core/gate.ts";
import { Session } from "../../lib/core/session.ts";
import { openWorkspace } from "../../lib/core/workspace.ts";
import { SETUP_OPERATIONS } from "../../lib/setup/operations.ts";

/**
 * Calls operations by name through the real gate, in this process and unconfined: far quicker than the executable.
 * Each result of this function has its own memory, as a separate process would.
 */
export function callerIn({ root, clock }: { root: string; clock?: () => number }, name = "tester", actor = {}) {
  const caller = {
    workspace: openWorkspace(root, clock),
    app: APP,
    actor: { name, source: "--as", via: "cli", ...actor },
  };
  function call(operationName: string, input = {}) {
    const operation = [...OPERATIONS, ...SETUP_OPERATIONS, importRecords].find((operation) =>
      operation.name === operationName
    );
    assert(operation, `There is no operation "${operationName}"`);
    return perform(operation, input, caller);
  }
  function session() {
    caller.workspace.ledger.refresh();
    return new Session(caller, { operation: "test", input: {} });
  }
  return Object.defineProperties(
    call,
    Object.getOwnPropertyDescriptors({ caller, workspace: caller.workspace, session }),
  );
}
