// The ledger is published, so it leaves out what a refusal quotes. The whole text is kept here, where git never looks.

import type { CockpitError } from "../base/errors.ts";
import { clip } from "../base/text.ts";
import { confined, statIfPresent, textOrNothing } from "../store/files.ts";
import type { LedgerEvent } from "../store/ledger/event.ts";
import type { Session } from "./session.ts";
import type { Workspace } from "./workspace.ts";

interface RefusalText {
  message: string;
  hint: string;
}

const TEXT_BYTES_MAX = 2_000;
/** A file of this size takes the place of the one before it, so the two never hold much more than twice this. */
const FILE_BYTES_MAX = 256 * 1024;

function pathsOf({ shared }: Workspace): { current: string; older: string } {
  return { current: `${shared}/refusals.jsonl`, older: `${shared}/refusals.old.jsonl` };
}

export function keepRefusalText(workspace: Workspace, eventId: string, error: CockpitError): void {
  const { current, older } = pathsOf(workspace);
  Deno.mkdirSync(confined(workspace.shared, "write"), { recursive: true });
  if ((statIfPresent(current)?.size ?? 0) > FILE_BYTES_MAX) {
    Deno.renameSync(confined(current, "write"), confined(older, "write"));
  }
  const message = clip(error.message.replaceAll(`${workspace.root}/`, ""), TEXT_BYTES_MAX);
  const line = JSON.stringify({ id: eventId, message, hint: clip(error.hint, TEXT_BYTES_MAX) });
  // The line break goes first, so that a write which was cut short cannot spoil the next line.
  Deno.writeTextFileSync(confined(current, "write"), `\n${line}`, { append: true, mode: 0o600 });
}

/** The event, with the whole text if it is a refusal that happened in this clone. Never store or publish the result. */
export function withRefusalText(event: LedgerEvent, session: Session): LedgerEvent {
  if (event.type !== "refused") return event;
  return { ...event, data: { ...event.data, ...session.once(readRefusalTexts).get(event.id) } };
}

function readRefusalTexts({ workspace }: Session): Map<string, RefusalText> {
  const texts = new Map<string, RefusalText>();
  const lines = Object.values(pathsOf(workspace)).flatMap((path) => textOrNothing(path)?.split("\n") ?? []);
  for (const line of lines.filter(Boolean)) {
    try {
      const { id, message, hint } = JSON.parse(line);
      texts.set(id, { message, hint });
    } catch {
      // A line that was cut short. Its refusal is shown as the ledger has it.
    }
  }
  return texts;
}
