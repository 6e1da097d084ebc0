import type { Session } from "../../core/session.ts";
import type { Transaction } from "../../core/transaction.ts";
import { pushSoon } from "../../sharing/sync/background.ts";
import { threadsTarget } from "../sync/threads_target.ts";
import { type Home, lockThreads } from "./home.ts";

/** A write that also holds the threads' own lock where others share them, and that is pushed afterwards. */
export async function writeThreads<T>(
  session: Session,
  home: Home,
  body: (transaction: Transaction) => T | Promise<T>,
): Promise<T> {
  let lock: Disposable | undefined;
  const result = await session.write(async (transaction) => {
    // Taken inside the workspace's lock, which comes first, and kept until the files are in place.
    if (!home.isWithBoard) lock ??= await lockThreads(home);
    return body(transaction);
  }).finally(() => lock?.[Symbol.dispose]());
  if (home.remote) pushSoon(session, threadsTarget(session.workspace, home.remote));
  return result;
}
