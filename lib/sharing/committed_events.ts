// Reads events out of git's history.

import type { Workspace } from "../core/workspace.ts";
import { unmergedVersions } from "../git/history.ts";
import { readBlobTexts } from "../git/objects.ts";
import { trackedPath } from "../git/repository.ts";
import { lastClockOf } from "../store/ledger/file_name.ts";
import { type FolderCopy, readFolderCopy } from "../store/ledger/folder_copies.ts";
import type { Candidate } from "./missing_events.ts";

/** An event in a later format is left alone until it is merged: a mere fetch must not make the board unreadable. */
const EVENT_LINE = /^\{"v":1,"id":"([\w-]+)","clock":(\d+),[^\r\n]*\}/;

/** A version of a ledger file, with the tip from which git reached it. */
type CommittedFile = { path: string; blob: string; tip: string };

/** With fewer, asking git for all of them is quicker than opening the copies of their folders. */
const FILES_FOR_COPIES_MIN = 500;

/** The events in these files, each with its file's tip as its `branch`. */
export async function eventsInBlobs(workspace: Workspace, files: readonly CommittedFile[]): Promise<Candidate[]> {
  const copiedLines = copyReader(workspace);
  const copied = files.length < FILES_FOR_COPIES_MIN ? [] : files.map(({ path }) => copiedLines(path));
  const unread = files.filter((_, index) => !copied[index]).map(({ blob }) => blob);
  const texts = (await readBlobTexts(workspace.git!.top, unread)).values();
  const events: Candidate[] = [];
  files.forEach(({ tip }, index) => {
    for (const line of copied[index] ?? texts.next().value!.split("\n")) {
      const found = EVENT_LINE.exec(line);
      if (found) events.push({ id: found[1]!, clock: Number(found[2]), line: found[0], branch: tip });
    }
  });
  return events;
}

/** Gives the lines of a file that some worktree has read before. An old branch lacks thousands. */
function copyReader({ sharedCache }: Workspace): (path: string) => string[] | undefined {
  const copies = new Map<string, FolderCopy>();
  const read = (folder: string): FolderCopy => readFolderCopy(sharedCache, folder);
  return (path) => {
    const [, folder, name] = /\/(\d+)\/([^/]+)$/.exec(path) ?? [];
    return folder ? copies.getOrInsertComputed(folder, read).get(name!) : undefined;
  };
}

/**
 * The events that these tips have and HEAD lacks. It reads only the commits that HEAD lacks, of all tips at once, and
 * only the files that may hold an event from `clockMin` on.
 */
export async function eventsOnTips(workspace: Workspace, tips: readonly string[], clockMin = 0): Promise<Candidate[]> {
  const { git, ledger } = workspace;
  const folder = trackedPath(git!, ledger.root);
  const files = (await unmergedVersions(git!, tips, [folder]))
    .filter(({ path }) => clockMin === 0 || lastClockOf(path.slice(folder.length + 1)) >= clockMin);
  return await eventsInBlobs(workspace, files.map(({ path, after, tip }) => ({ path, blob: after, tip })));
}
