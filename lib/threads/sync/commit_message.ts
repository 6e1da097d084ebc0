import { clip, plural, printable } from "../../base/text.ts";
import { COMMIT_FOOTERS } from "../../compat/names.ts";
import type { Entry } from "../format/thread.ts";
import type { Home } from "../storage/home.ts";
import type { ThreadFile } from "../storage/thread_file.ts";
import { pendingIds } from "./sync_status.ts";

/** A subject and footers in Watercooler's form. `code` is the paired branch, and its commit if it has one of its own. */
export function commitMessage(
  home: Home,
  folder: string,
  files: ThreadFile[],
  code?: { branch: string; tip?: string },
): string {
  const entries = files.flatMap((file) => {
    const pending = new Set(pendingIds(home, folder, file));
    return file.thread.entries.filter(({ id }) => pending.has(id));
  });
  const footers = [
    ...entries.map(({ id }) => `${COMMIT_FOOTERS.entry}: ${id}`),
    ...files.map(({ topic }) => `${COMMIT_FOOTERS.topic}: ${topic}`),
  ];
  if (code) footers.push(`Code-Branch: ${code.branch}`);
  if (code?.tip) footers.push(`Code-Commit: ${code.tip}`);
  return printable(`${subjectOf(entries, files)}\n\n${footers.join("\n")}\n`);
}

function subjectOf(entries: Entry[], files: ThreadFile[]): string {
  const topics = files.length === 1 ? files[0]!.topic : plural(files.length, "thread");
  if (entries.length === 0) return `Update ${topics}`;
  if (entries.length > 1) return `Add ${entries.length} entries to ${topics}`;
  const { agent, title } = entries[0]!;
  return `${clip(agent, 60)}: ${clip(title, 100)} (${topics})`;
}
