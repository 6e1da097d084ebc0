import { resolveId } from "../base/ids.ts";
import { plural } from "../base/text.ts";
import * as field from "../core/fields.ts";
import { logEntry, logLine } from "../core/log_entry.ts";
import { defineOperation } from "../core/operation.ts";
import type { Session } from "../core/session.ts";
import { readIfPresent } from "../store/files.ts";
import { compareEvents, sealEvent } from "../store/ledger/event.ts";
import { fileNameOf } from "../store/ledger/file_name.ts";
import { writeAtomic } from "../store/write_atomic.ts";
import { discardInClone } from "./discards.ts";
import { wholeJournal } from "./journal.ts";
import { type Lost, lostRecords } from "./lost.ts";
import { eventsByFile, withEvents, withLaterEvents } from "./markdown_state.ts";
import { notInLedger } from "./missing_events.ts";
import { forgetPlaces } from "./siblings.ts";

/** Rewrites each damaged ledger file whose true lines the journal has. The file's name proves that they are the true ones. */
function repairLedger({ workspace }: Session): string[] {
  const { ledger, local } = workspace;
  const damaged = [...new Set(ledger.damage().map(({ file }) => file))];
  const missing = damaged.length > 0 ? notInLedger(workspace, wholeJournal(workspace)).map(sealEvent) : [];
  return damaged.filter((file) => {
    const text = new TextDecoder().decode(readIfPresent(`${ledger.root}/${file}`));
    const own = missing.filter(({ event }) =>
      text.includes(`"id":"${event.id}"`) || text.includes(`"hash":"${event.hash}"`) || fileNameOf([event]) === file
    );
    const whole = [...ledger.reader.open(file).sealed, ...own].sort((a, b) => compareEvents(a.event, b.event));
    if (whole.length === 0 || fileNameOf(whole.map(({ event }) => event)) !== file) return false;
    writeAtomic(`${ledger.root}/${file}`, whole.map(({ line }) => `${line}\n`).join(""), { scratch: local });
    return true;
  });
}

function bringBack(session: Session, { events: found, inLedger }: Lost): Promise<void> {
  // They are this branch's now, wherever they were written.
  const events = found.map((event) => ({ ...event, branch: undefined }));
  return session.write((transaction) => {
    transaction.copy(events.filter(({ id }) => !inLedger.has(id)));
    session.app.createMissingFiles(transaction, session);
    for (const file of eventsByFile(session, events).values()) {
      transaction.replace(file.path, withEvents(withLaterEvents(session, file), transaction.read(file.path) ?? ""));
    }
    transaction.afterCommit(() => forgetPlaces(session.workspace, events));
  }, { admit: false });
}

function letGo(session: Session, { events, removed }: Lost): Promise<void> {
  return session.write((transaction) => {
    const ids = events.map(({ id }) => id).filter((id) => removed.has(id));
    if (ids.length > 0) transaction.record("events.discarded", { ids });
    transaction.afterCommit(() => discardInClone(session.workspace, events));
  }, { admit: false });
}

export const recover = defineOperation({
  name: "recover",
  summary: "Bring back records that a reset, a revert, a deleted branch or a stale editor took away",
  effect: "write",
  input: {
    ids: field.optional(field.list(field.id("Only these events"))),
    dry_run: field.flag("Only list them"),
    discard: field.flag("They were dropped on purpose: stop reporting them"),
  },
  cli: { positional: ["ids"], example: "cockpit recover --dry-run" },
  mcp: { tool: "cockpit_recover", set: "all" },
  async run({ ids, dry_run, discard }, session) {
    const repaired = dry_run || discard ? [] : await session.write(() => repairLedger(session), { admit: false });
    const lost = await lostRecords(session, "clone");
    const named = ids?.map((id) => resolveId(lost.events, id, { kind: "Lost event", listedBy: "recover --dry-run" }));
    const events = lost.events.filter((event) => named?.includes(event) ?? true);
    const outcome = dry_run ? "lost" : discard ? "discarded" : "recovered";
    if (!dry_run && events.length > 0) await (discard ? letGo : bringBack)(session, { ...lost, events });
    return { outcome, events: events.map((event) => logEntry(event, session)), repaired };
  },
  render: ({ outcome, events, repaired }) =>
    [
      ...repaired.map((file) => `Repaired .context/ledger/${file}`),
      ...events.length > 0 ? [`${plural(events.length, "record")} ${outcome}:`, ...events.map(logLine)] : [],
    ].join("\n") || "Nothing is lost.",
});
