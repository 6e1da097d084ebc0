import { isoTime } from "../base/clock.ts";
import type { CockpitError, ErrorCode } from "../base/errors.ts";
import { REFUSAL_WINDOW_MS, REFUSALS_LOGGED_MAX } from "../base/limits.ts";
import { clip } from "../base/text.ts";
import { ifPresent } from "../store/files.ts";
import type { RecordKind } from "./record_kind.ts";
import { keepRefusalText } from "./refusal_texts.ts";
import { type Caller, Session } from "./session.ts";

declare module "../store/ledger/event.ts" {
  interface EventData {
    /** The ledger never has a `hint`, nor what the message quotes. `withRefusalText` adds them for display. */
    "refused": { operation: string; code: ErrorCode; message: string; hint?: string };
  }
}

/** Refusals are only ever read as events, so they have no state. */
export const refusals: RecordKind<null, "refused"> = {
  name: "refusals",
  version: 1,
  scope: "everyone",
  types: ["refused"],
  fleeting: ["refused"],
  initial: () => null,
  apply() {},
  describe: ({ data, via }) => `${data.operation} (${via}): ${data.message}`,
};

/** The codes that mean "no", as opposed to "could not". */
const REFUSING: ErrorCode[] = ["usage", "refused", "not_found", "conflict", "too_large", "forbidden"];

export async function logRefusal(operation: string, raw: unknown, error: CockpitError, caller: Caller): Promise<void> {
  if (!REFUSING.includes(error.code)) return;
  // A refused call did nothing, so like a read it leaves git nothing to show. Its event joins the next write or commit.
  const session = new Session(caller, { operation, input: {}, isRead: true });
  const { root, context, git } = caller.workspace;
  const message = error.publicMessage ?? clip(withoutArguments(error.message.replaceAll(`${root}/`, ""), raw), 300);
  try {
    // A mistyped command in some unrelated folder must leave nothing there.
    if (!git && !ifPresent(() => Deno.statSync(context))) return;
    await session.write((transaction) => {
      if (isFlooding(session)) return;
      transaction.record("refused", { operation, code: error.code, message });
      const eventId = transaction.events.at(-1)!.id;
      transaction.afterCommit(() => keepRefusalText(caller.workspace, eventId, error));
    }, { admit: false });
  } catch {
    // The caller needs the reason for the refusal more than the reason it went unlogged.
  }
}

/** The ledger is published, and a refused call may hold anything, so whatever the message quotes is left out. */
function withoutArguments(message: string, raw: unknown): string {
  const quotable = stringsIn(raw, 4).filter((text) => text.length > 3).sort((a, b) => b.length - a.length);
  return quotable.reduce((text, argument) => text.replaceAll(argument, "…"), message).replace(/"[^"]*"/g, '"…"');
}

/** The texts in a value, trimmed, down to `depth` levels of lists and objects. */
function stringsIn(value: unknown, depth: number): string[] {
  if (typeof value === "string") return [value.trim()];
  if (typeof value !== "object" || value === null || depth === 0) return [];
  return Object.values(value).flatMap((item) => stringsIn(item, depth - 1));
}

function isFlooding({ workspace, actor }: Session): boolean {
  const windowStart = isoTime(workspace.nowMs() - REFUSAL_WINDOW_MS);
  const recent = workspace.ledger.newestFirst().take(4 * REFUSALS_LOGGED_MAX)
    .filter((event) => event.type === "refused" && event.time > windowStart).toArray();
  // The second bound holds when a flood changes its name with every call.
  return recent.filter((event) => event.actor === actor.name).length >= REFUSALS_LOGGED_MAX ||
    recent.length >= 3 * REFUSALS_LOGGED_MAX;
}
