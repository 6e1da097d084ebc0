// Work done in another clone is in no journal here. Once a sibling has pulled it, its task events are copied into the
// journal, or this worktree would offer a task that is already finished.

import { relative } from "pathe";
import { tryGit } from "../../git/git.ts";
import { currentBranch, type Repository } from "../../git/repository.ts";
import { ifPresent } from "../../store/files.ts";
import { openEvent } from "../../store/ledger/event.ts";
import { perWorkspace, type Workspace } from "../workspace.ts";
import { siblingsOf } from "./holders.ts";
import { appendToJournal, journalPaths, readJournal } from "./journal.ts";

/** A reflog line that is not a plain commit. */
const ARRIVAL = /\t(?!commit( \((amend|initial)\))?:)/;

/** The size of each sibling's reflog when it was last looked at. */
const seenSizes = perWorkspace(({ cache }) => cache.read<Record<string, number>>("sibling-reflogs", 1) ?? {});

/** True if it found any. It starts git only after something has arrived in a sibling. */
export async function notePulledTasks(workspace: Workspace): Promise<boolean> {
  let found = false;
  for (const sibling of workspace.git ? siblingsOf(workspace.git) : []) {
    const [seen, reflog] = [seenSizes(workspace), `${sibling.dir}/logs/HEAD`];
    const [before = 0, size = 0] = [seen[sibling.dir], ifPresent(() => Deno.statSync(reflog).size)];
    if (size === before) continue;
    const news = ifPresent(() => Deno.readFileSync(reflog))?.subarray(size > before ? before : 0);
    if (ARRIVAL.test(new TextDecoder().decode(news)) && await copyTaskEvents(workspace, sibling)) found = true;
    seen[sibling.dir] = size;
    workspace.cache.write("sibling-reflogs", 1, seen);
  }
  return found;
}

async function copyTaskEvents(workspace: Workspace, sibling: Repository): Promise<boolean> {
  const { top } = workspace.git!;
  const branch = await currentBranch(sibling);
  if (!branch) return false;
  const { text } = await tryGit(top, [
    ...["diff-tree", "-r", "-p", "--text", '-G"type":"task\\.', "HEAD", `refs/heads/${branch}`],
    ...["--", relative(top, workspace.ledger.root)],
  ]);
  const theirs = [...text.matchAll(/^\+(\{.*\})/gm)].flatMap(([, line]) => {
    const event = openEvent(line!, branch);
    return event?.type.startsWith("task.") ? [{ event, line: line! }] : [];
  });
  if (theirs.length === 0) return false;
  const entries = Object.values(journalPaths(workspace)).flatMap((path) => readJournal(path).entries);
  const known = new Set(entries.map(({ id }) => id));
  const pulled = theirs.filter(({ event }) => !known.has(event.id));
  await appendToJournal(workspace, pulled, sibling);
  return pulled.length > 0;
}
