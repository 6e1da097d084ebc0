import type { Session } from "../core/session.ts";
import { parseThread } from "./format/parse.ts";
import { addEntries } from "./merge.ts";
import { locateTopic } from "./storage/locate.ts";
import { openHome } from "./storage/open_home.ts";
import { ThreadFile } from "./storage/thread_file.ts";
import { writeThreads } from "./storage/write_threads.ts";
import { isThreadName } from "./topic.ts";

export interface ImportedThread {
  topic: string;
  path: string;
  /** How many entries were new here. */
  added: number;
}

/**
 * Adds to this workspace's threads the entries of a thread file from elsewhere. Doing it again adds nothing, and undoes
 * no edit made here. Undefined for a file that is no thread, such as an index or a template.
 */
export async function importThread(session: Session, name: string, text: string): Promise<ImportedThread | undefined> {
  const source = new ThreadFile(name, { text });
  if (!isThreadName(name) || !source.isThread) return undefined;
  const home = await openHome(session.workspace);
  return writeThreads(session, home, (transaction) => {
    const path = `${home.folder}/${locateTopic(home.folder, source.topic)}`;
    const ours = transaction.read(path) ?? "";
    const merged = addEntries(ours, text);
    transaction.replace(path, merged);
    const added = parseThread(merged).entries.length - parseThread(ours).entries.length;
    return { topic: source.topic, path, added };
  });
}
