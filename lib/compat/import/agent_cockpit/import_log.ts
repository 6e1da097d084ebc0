import { relative } from "pathe";
import { writeBoard } from "../../../board/files.ts";
import type { Session } from "../../../core/session.ts";
import { presentOf } from "../../../evidence/inputs/present.ts";
import { makeLocalFolder } from "../../../store/cache.ts";
import type { Projection } from "../../../store/ledger/ledger.ts";
import { importThread } from "../../../threads/import_thread.ts";
import type { Tally } from "../tally.ts";
import type { Entry } from "./events.ts";
import { NOTES_TOPIC, notesThread } from "./notes.ts";
import { OldFiles } from "./old_files.ts";
import { readLog } from "./read_log.ts";
import { convertRuns } from "./runs.ts";
import { Translator } from "./translate.ts";

declare module "../../../store/ledger/event.ts" {
  interface EventData {
    /** `keys` identify the source's events, so that none is imported twice. */
    "import.recorded": { from: "agent-cockpit"; keys: string[] };
  }
}

const importedKeys: Projection<string[], "import.recorded"> = {
  name: "imports",
  version: 1,
  types: ["import.recorded"],
  initial: () => [],
  apply: (keys, { data }) => data.keys.forEach((key) => keys.push(key)),
};

/** The events that each count as one record brought in. */
const KINDS = new Map([
  ["run.recorded", "runs"],
  ["claim.recorded", "claims"],
  ["task.added", "tasks"],
  ["decision.asked", "decisions"],
  ["premise.recorded", "premises"],
  ["report.filed", "reports"],
]);

/** Adds the events that were not imported before, in one write, under their own authors and times. */
export async function importLog(path: string, session: Session, tally: Tally): Promise<void> {
  const entries = readLog(path, tally);
  function notYetImported(): Set<Entry> {
    const imported = new Set(session.fold(importedKeys));
    return new Set(entries.filter(({ key }) => !imported.has(key)));
  }
  const fresh = notYetImported();
  if (fresh.size === 0) return;
  const { workspace } = session;
  makeLocalFolder(workspace.local);
  session.progress("Finding the files that the runs used");
  const present = await presentOf(workspace);
  const old = new OldFiles(workspace, present);
  const context = { workspace, present, old, log: relative(workspace.root, path) };
  const runs = await convertRuns(entries.filter((entry) => entry.type === "run_recorded"), fresh, context);
  present.cache.save();

  // The notes go first. Importing them twice is harmless, but a crash after the keys are recorded would lose them.
  const cards = entries.filter((entry) => entry.type === "node_created");
  const notes = cards[0] && await importThread(session, `${NOTES_TOPIC}.md`, notesThread(cards));
  tally.count("added", "notes", notes?.added ?? 0);

  const { types, orphans } = await writeBoard(session, async (files, transaction) => {
    // Asked again under the lock, since another import may have run meanwhile.
    const wanted = notYetImported();
    const translator = new Translator(files, runs, old);
    const keys: string[] = [];
    const orphans: string[] = [];
    for (const entry of entries) {
      // Events that were imported before are translated too, because later events refer to their ids.
      const events = await translator.translate(entry, wanted.has(entry));
      if (!wanted.has(entry)) continue;
      const origin = { actor: entry.agent, time: new Date(entry.ts).toISOString() };
      for (const [type, data] of events) transaction.record(type, data, origin);
      // An event that names a missing record gets no key. The next import, perhaps of a repaired log, tries it again.
      if (events.length > 0 || entry.type === "node_created") keys.push(entry.key);
      else orphans.push(entry.type);
    }
    const types = transaction.sealed.map(({ event }) => event.type);
    if (keys.length > 0) transaction.record("import.recorded", { from: "agent-cockpit", keys });
    return { types, orphans };
  });
  for (const type of orphans) tally.count("left_out", `${type} events on a missing record`);
  for (const [type, kind] of KINDS) tally.count("added", kind, types.filter((other) => other === type).length);
  tally.count("added", "other_events", types.filter((type) => !KINDS.has(type)).length);
}
