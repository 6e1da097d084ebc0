import { titledList } from "../base/fit.ts";
import { resolveId } from "../base/ids.ts";
import { plural } from "../base/text.ts";
import { type LogEntry, logEntry, logLine } from "../core/log_entry.ts";
import { defineOperation } from "../core/operation.ts";
import type { Session } from "../core/session.ts";
import { readIfPresent } from "../store/files.ts";
import { hashOfLine, type LedgerEvent, openEvent, sealEvent } from "../store/ledger/event.ts";
import { fileHolding, hashInName } from "../store/ledger/file_name.ts";
import { writeAtomic } from "../store/write_atomic.ts";
import { discardInClone } from "./discards.ts";
import { wholeJournal } from "./journal.ts";
import { ELSEWHERE_ADVICE, lostRecords, RECOVERY_ADVICE } from "./lost.ts";
import { writeIntoFiles } from "./markdown_state.ts";
import { forgetPlaces } from "./siblings.ts";
import * as field from "../core/fields.ts";
import { removedOutOfReach } from "./removed.ts";

const OUT_OF_REACH_ADVICE =
  "Run `git fetch --unshallow` first, recover them in a clone that has them, or use `--discard`";

/** Rewrites each damaged ledger file whose true lines the journal has. The file's name proves that they are the true ones. */
function repairLedger({ workspace }: Session): string[] {
  const { ledger, shared } = workspace;
  const damaged = [...new Set(ledger.damage().map(({ file }) => file))];
  const entries = damaged.length > 0 ? wholeJournal(workspace) : [];
  const repaired: string[] = [];
  for (const file of damaged) {
    const text = new TextDecoder().decode(readIfPresent(ledger.pathOf(file)));
    const mentioned = new Set(Array.from(text.matchAll(/"(?:id|hash)":"([\w-]+)"/g), ([, value]) => value));
    const own = entries
      .filter(({ id, line }) => mentioned.has(id) || mentioned.has(hashOfLine(line)) || isWholeFile(line, file))
      .flatMap(({ line }) => openEvent(line, shared) ?? [])
      .map(sealEvent);
    const whole = [...ledger.reader.open(file).sealed, ...own];
    if (whole.length === 0 || fileHolding(whole).name !== file) continue;
    writeAtomic(`${ledger.root}/${file}`, fileHolding(whole).text);
    repaired.push(file);
  }
  return repaired;
}

function isWholeFile(line: string, file: string): boolean {
  return hashOfLine(line).startsWith(hashInName(file));
}

function bringBack(session: Session, found: readonly LedgerEvent[]): Promise<void> {
  // They are this branch's now, wherever they were written.
  const events = found.map((event) => ({ ...event, branch: undefined }));
  return session.write((transaction) => {
    transaction.copy(session.workspace.ledger.lacks(events));
    session.app.createMissingFiles(transaction, session);
    writeIntoFiles(session, transaction, events);
    transaction.afterCommit(() => forgetPlaces(session.workspace, events));
  }, { admit: false });
}

/** `published` are the ids of those that other clones know of, or will with the next commit. */
function discardEvents(session: Session, events: readonly LogEntry[], published: string[]): Promise<void> {
  return session.write((transaction) => {
    if (published.length > 0) transaction.record("events.discarded", { ids: published });
    transaction.afterCommit(() => discardInClone(session.workspace, events));
  }, { admit: false });
}

function outcomeOf(dryRun = false, discard = false): "lost" | "discarded" | "recovered" {
  if (dryRun) return "lost";
  return discard ? "discarded" : "recovered";
}

export const recover = defineOperation({
  name: "recover",
  summary: "Bring back records that a reset, a revert, a deleted branch or a stale editor took away",
  effect: "write",
  input: {
    ids: field.optional(field.list(field.id("Only these events"))),
    all: field.flag("Also those of other branches and worktrees, and of deleted ones"),
    dry_run: field.flag("Only list them"),
    discard: field.flag("They were dropped on purpose: stop reporting them"),
  },
  cli: { positional: ["ids"], example: "cockpit recover --dry-run" },
  mcp: { tool: "cockpit_recover", set: "all" },
  async run({ ids, all, dry_run, discard }, session) {
    const repaired = dry_run || discard ? [] : await session.write(() => repairLedger(session), { admit: false });
    const lost = await lostRecords(session, "clone");
    const outOfReach = await removedOutOfReach(session);
    const entries = [...outOfReach, ...lost.events.map((event) => logEntry(event, session))];
    const named = ids?.map((id) => resolveId(entries, id, { kind: "Lost event", listedBy: "recover --all --dry-run" }));
    // Unless asked, what `status` showed: an abandoned branch's work must not land here, nor a sibling's be discarded.
    const wanted = entries.filter((entry) => named?.includes(entry) ?? (all || !lost.elsewhere.has(entry.id)));
    const { events = [], unrecoverable = [] } = Object.groupBy(
      wanted,
      (entry) => !dry_run && !discard && outOfReach.includes(entry) ? "unrecoverable" : "events",
    );
    const chosen = new Set(events.map(({ id }) => id));
    if (!dry_run && chosen.size > 0) {
      const published = lost.published.union(new Set(outOfReach.map(({ id }) => id)));
      if (discard) await discardEvents(session, events, [...chosen].filter((id) => published.has(id)));
      else await bringBack(session, lost.events.filter(({ id }) => chosen.has(id)));
    }
    const outcome = outcomeOf(dry_run, discard);
    return { outcome, events, unrecoverable, repaired, elsewhere: named || all ? 0 : lost.elsewhere.size };
  },
  render({ outcome, events, unrecoverable, repaired, elsewhere }) {
    const lines = repaired.map((file) => `Repaired .context/ledger/${file}`);
    if (events.length > 0) {
      lines.push(`${plural(events.length, "record")} ${outcome}:`, events.map(logLine).join("\n"));
      if (outcome === "lost") lines.push(RECOVERY_ADVICE);
    }
    lines.push(...titledList(`Cannot bring these back. ${OUT_OF_REACH_ADVICE}:`, unrecoverable, logLine));
    if (elsewhere > 0) {
      lines.push(`Left alone: ${plural(elsewhere, "record")} that other branches lost. ${ELSEWHERE_ADVICE}`);
    }
    return lines.join("\n") || "Nothing is lost.";
  },
  exitCode: ({ unrecoverable }) => Number(unrecoverable.length > 0),
});
