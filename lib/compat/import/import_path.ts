import { basename, relative, resolve } from "pathe";
import { CockpitError } from "../../base/errors.ts";
import type { Session } from "../../core/session.ts";
import { requireBoardCheckedOut } from "../../core/sparse_checkout.ts";
import { isFolder } from "../../core/workspace.ts";
import { ifPresent } from "../../store/files.ts";
import { readText } from "../../store/text_file.ts";
import { importThread } from "../../threads/import_thread.ts";
import { threadNames } from "../../threads/storage/folder.ts";
import { importLog } from "./agent_cockpit/import_log.ts";
import { Tally } from "./tally.ts";

export type Imported = Omit<Tally, "count"> & { sources: string[] };

/** Where each tool keeps its records, below a folder that the user may name instead. */
const LOGS = ["events.jsonl", ".cockpit/events.jsonl"];
const THREAD_FOLDERS = [".", ".watercooler", "watercooler", "threads", "closed"];

export async function importPath(typed: string, session: Session): Promise<Imported> {
  await requireBoardCheckedOut(session);
  const path = resolve(session.cwd, typed);
  const isFile = (file: string) => ifPresent(() => Deno.statSync(file))?.isFile ?? false;
  const tally = new Tally();
  const sources: string[] = [];
  if (isFolder(path)) {
    for (const log of LOGS.map((name) => resolve(path, name)).filter(isFile)) {
      await importLog(log, session, tally);
      sources.push(log);
    }
    for (const folder of THREAD_FOLDERS.map((name) => resolve(path, name)).filter(isFolder)) {
      const files = threadNames(folder).map((name) => `${folder}/${name}`);
      if (await importThreads(files, session, tally)) sources.push(folder);
    }
  } else if (!isFile(path)) {
    throw new CockpitError("not_found", `"${typed}" does not exist`, "Name an events.jsonl or a threads folder");
  } else if (!/\.md$/i.test(path)) {
    await importLog(path, session, tally);
    sources.push(path);
  } else if (await importThreads([path], session, tally)) sources.push(path);

  if (sources.length > 0) return { sources: sources.map((source) => relative(session.cwd, source) || "."), ...tally };
  const hint = "Name an events.jsonl or a threads folder. Context Cockpit's .context/ needs no import";
  throw new CockpitError("not_found", `"${typed}" holds neither an Agent Cockpit log nor a Watercooler thread`, hint);
}

/** False when none of the files is a thread. One that cannot be read does not hold back the others. */
async function importThreads(files: string[], session: Session, tally: Tally): Promise<boolean> {
  let found = false;
  for (const file of files) {
    session.progress(`Importing ${basename(file)}`);
    try {
      const thread = await importThread(session, basename(file), readText(file) ?? "");
      tally.count("added", "threads", thread?.added ? 1 : 0);
      tally.count("added", "entries", thread?.added ?? 0);
      found ||= thread !== undefined;
    } catch (error) {
      if (!(error instanceof CockpitError) || error.code === "unavailable") throw error;
      tally.unreadable.push(`${error.message}. ${error.hint}`);
      found = true;
    }
  }
  return found;
}
