import { clip, plural, printable } from "../../base/text.ts";
import { COMMIT_FOOTERS } from "../../compat/names.ts";
import type { Home } from "../storage/home.ts";
import type { ThreadFile } from "../storage/thread_file.ts";
import { pendingIds } from "./sync_status.ts";

/** A subject and footers in Watercooler's form. `code` is the paired branch, and its commit if it has one of its own. */
export function commitMessage(
  home: Home,
  folder: string,
  files: ThreadFile[],
  code?: { branch: string; tip?: string },
) {
  const entries = files.flatMap((file) => {
    const pending = new Set(pendingIds(home, folder, file));
    return file.thread.entries.filter(({ id }) => pending.has(id));
  });
  const topics = files.length === 1 ? files[0]!.topic : plural(files.length, "thread");
  const [only] = entries;
  const subject = entries.length === 1
    ? `${clip(only!.agent, 60)}: ${clip(only!.title, 100)} (${topics})`
    : `${only ? `Add ${entries.length} entries to` : "Update"} ${topics}`;
  const footers = [
    ...entries.map(({ id }) => `${COMMIT_FOOTERS.entry}: ${id}`),
    ...files.map(({ topic }) => `${COMMIT_FOOTERS.topic}: ${topic}`),
    ...code ? [`Code-Branch: ${code.branch}`] : [],
    ...code?.tip ? [`Code-Commit: ${code.tip}`] : [],
  ];
  return printable(`${subject}\n\n${footers.join("\n")}\n`);
}
