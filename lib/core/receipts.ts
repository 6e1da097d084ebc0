// A caller that got no reply cannot tell whether its write happened. If it names the write with a key, it can simply
// send it again: a receipt on disk, which outlives the process, keeps the second call from writing.

import { CockpitError, type ErrorCode } from "../base/errors.ts";
import { hashText } from "../base/hash.ts";
import { RECEIPT_KEPT_MS } from "../base/limits.ts";
import { changedAtMs, listFolder, removeIfPresent, statIfPresent, textOrNothing } from "../store/files.ts";
import { readJson, writeJsonIfAble } from "../store/json_file.ts";
import type { EventPosition } from "../store/ledger/event.ts";
import { writeAtomic } from "../store/write_atomic.ts";
import { perform, refuse } from "./gate.ts";
import type { AnyOperation } from "./operation.ts";
import type { Caller } from "./session.ts";
import type { Transaction } from "./transaction.ts";
import type { Workspace } from "./workspace.ts";

/** Saved just before a write takes effect. A crash may come between the two, so it says how to tell which happened. */
interface Receipt {
  /** The hash of the operation and its arguments. */
  call: string;
  /** The write's first event, and the first file that it replaces. */
  event?: EventPosition;
  file?: { path: string; hash: string };
}

/** How a call ended after its write had taken effect. */
interface Ending {
  result?: object;
  refusal?: { code: ErrorCode; message: string; hint: string };
}

/** The key's write has been made, but with other arguments. */
class KeyUsedError extends CockpitError {
  constructor() {
    super(
      "conflict",
      "This key has been used for another write",
      "Make a new key for each write, and keep it for retries",
    );
  }

  override toJSON(): ReturnType<CockpitError["toJSON"]> & { key_used: true } {
    return { ...super.toJSON(), key_used: true };
  }
}

/** The calls under way, by the path of their receipt. A retry may arrive before the first call has ended. */
const running = new Map<string, Promise<object>>();
/** When each folder of receipts was last cleared of old ones. */
const sweptAtMs = new Map<string, number>();

/** As `perform`, but at most once for each `key`. A repeat gets the first call's result, marked `repeated`. */
export async function performOnce(
  operation: AnyOperation,
  raw: Record<string, unknown>,
  caller: Caller,
  key: string,
): Promise<object> {
  const path = `${caller.workspace.local}/receipts/${hashText(key)}`;
  while (running.has(path)) await running.get(path)!.catch(() => {});
  const result = repeatOrPerform(operation, raw, caller, path).finally(() => running.delete(path));
  running.set(path, result);
  return result;
}

async function repeatOrPerform(
  operation: AnyOperation,
  raw: Record<string, unknown>,
  caller: Caller,
  path: string,
): Promise<object> {
  const { workspace } = caller;
  const call = hashText(JSON.stringify([operation.name, caller.actor.name, raw]));
  const earlier = readJson<Receipt>(path, { call: "" });
  const { result: earlierResult, refusal } = readJson<Ending>(`${path}.result`, {});
  if (earlierResult || refusal || tookEffect(earlier, workspace)) {
    if (earlier.call !== call) throw await refuse(operation, raw, caller, new KeyUsedError());
    if (refusal) throw new CockpitError(refusal.code, refusal.message, refusal.hint);
    return { ...earlierResult ?? { result_lost: true }, repeated: true };
  }

  let receipt: Receipt | undefined;
  function beforeCommit(transaction: Transaction): void {
    // Of an operation that writes several times, the first write is the one that must not happen twice.
    if (receipt && tookEffect(receipt, workspace)) return;
    receipt = receiptFor(call, transaction);
    if (!receipt) return;
    writeAtomic(path, JSON.stringify(receipt));
    removeOldReceipts(workspace);
  }
  try {
    const result = await perform(operation, raw, { ...caller, beforeCommit });
    if (receipt) writeJsonIfAble(`${path}.result`, { result });
    return result;
  } catch (error) {
    // After a failure of the disk, the receipt tells how far the write got.
    const isRefusal = error instanceof CockpitError && !["unavailable", "internal"].includes(error.code);
    if (!receipt || !isRefusal) throw error;
    // A refused call is judged afresh next time, unless that could repeat a write that it had already made.
    if (tookEffect(receipt, workspace)) writeJsonIfAble(`${path}.result`, { refusal: error });
    else removeIfPresent(path);
    throw error;
  }
}

/** Undefined for a write that changes nothing. */
function receiptFor(call: string, { events: [event], changedFiles: [file] }: Transaction): Receipt | undefined {
  if (!event && !file) return undefined;
  return {
    call,
    event: event && { clock: event.clock, id: event.id },
    file: file && { path: file.path, hash: hashText(file.after) },
  };
}

/** Files are replaced before events are recorded, so after a crash the file alone may show it. */
function tookEffect({ event, file }: Receipt, workspace: Workspace): boolean {
  if (file && hashText(textOrNothing(file.path) ?? "") === file.hash) return true;
  if (!event) return false;
  workspace.refresh();
  return workspace.ledger.lacks([event]).length === 0;
}

function removeOldReceipts(workspace: Workspace): void {
  const folder = `${workspace.local}/receipts`;
  const nowMs = workspace.nowMs();
  if (nowMs - (sweptAtMs.get(folder) ?? 0) < RECEIPT_KEPT_MS) return;
  sweptAtMs.set(folder, nowMs);
  for (const { name } of listFolder(folder)) {
    const info = statIfPresent(`${folder}/${name}`);
    if (info && nowMs - changedAtMs(info) > RECEIPT_KEPT_MS) removeIfPresent(`${folder}/${name}`);
  }
}
