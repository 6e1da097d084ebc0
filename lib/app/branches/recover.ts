import { resolveId } from "../../base/ids.ts";
import { plural } from "../../base/text.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import type { Session } from "../../core/session.ts";
import { forgetPlaces } from "../../core/worktrees/unmerged.ts";
import { readIfPresent } from "../../store/files.ts";
import { compareEvents } from "../../store/ledger/event.ts";
import { fileNameOf } from "../../store/ledger/file_name.ts";
import { readText } from "../../store/text_file.ts";
import { writeAtomic } from "../../store/write_atomic.ts";
import { logEntry, logLine } from "../history/log.ts";
import { discardedPath, lostRecords, missingEvents } from "./lost.ts";

/** Rewrites each damaged ledger file whose true lines the journal has. The file's name proves that they are the true ones. */
function repairLedger({ workspace }: Session): string[] {
  const { ledger, local } = workspace;
  const damaged = [...new Set(ledger.damage().map(({ file }) => file))];
  const missing = damaged.length > 0 ? missingEvents(workspace) : [];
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

export const recover = defineOperation({
  name: "recover",
  summary: "Bring back records that a git clean, a reset or a deleted branch erased",
  effect: "write",
  input: {
    ids: field.optional(field.list(field.id("Only these events"))),
    dry_run: field.flag("Only list them"),
    discard: field.flag("They were dropped on purpose: stop reporting them"),
  },
  cli: { positional: ["ids"], example: "cockpit recover --dry-run" },
  mcp: { tool: "cockpit_recover", set: "all" },
  async run({ ids, dry_run, discard }, session) {
    const { workspace } = session;
    const repaired = dry_run || discard ? [] : await session.write(() => repairLedger(session), { admit: false });
    const lost = await lostRecords(session);
    const chosen = ids?.map((id) =>
      resolveId(lost.map(({ event }) => event), id, { kind: "Lost event", listedBy: "recover --dry-run" })
    );
    const records = lost.filter(({ event }) => chosen?.includes(event) ?? true);
    const events = records.map(({ event }) => event);
    const outcome = dry_run ? "lost" : discard ? "discarded" : "recovered";
    if (outcome === "discarded") {
      writeAtomic(
        discardedPath(workspace),
        (readText(discardedPath(workspace)) ?? "") + events.map(({ id }) => `${id}\n`).join(""),
      );
    } else if (outcome === "recovered" && records.length > 0) {
      await session.write(async (transaction) => {
        transaction.reinstate(records);
        for (const feature of session.features) await feature.restore?.(events, transaction, session);
        transaction.afterCommit(() => forgetPlaces(workspace, events.map(({ id }) => id)));
      }, { admit: false });
    }
    return { outcome, events: events.map((event) => logEntry(event, session)), repaired };
  },
  render: ({ outcome, events, repaired }) =>
    [
      ...repaired.map((file) => `Repaired .context/ledger/${file}`),
      ...events.length > 0 ? [`${plural(events.length, "record")} ${outcome}:`, ...events.map(logLine)] : [],
    ].join("\n") || "Nothing is lost.",
});
