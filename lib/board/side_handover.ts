// Every pull request would rewrite the one handover section, and a host merges without cockpit's driver. So a note that
// is left on a side branch stays in the ledger, which cannot conflict, and is shown in place of the file's.

import { hashText } from "../base/hash.ts";
import type { Session } from "../core/session.ts";
import { currentBranch } from "../git/refs.ts";
import { defaultBranches, hasRemote } from "../git/remote_branches.ts";
import type { Repository } from "../git/repository.ts";
import type { Handover } from "./format/handover.ts";
import { LAST_HANDOVER } from "./projections.ts";

const USUAL_DEFAULTS = ["main", "master"];

export async function keepsHandoverOutOfFile(session: Session): Promise<boolean> {
  return !session.workspace.home && await isOnSideBranch(session);
}

export async function isOnSideBranch({ workspace: { git } }: Session): Promise<boolean> {
  if (!git || !hasRemote(git)) return false;
  const main = await mainBranches(git);
  return !main.includes(await currentBranch(git) ?? "");
}

/** The branches that work is merged into. */
export async function mainBranches(git: Repository): Promise<string[]> {
  const defaults = hasRemote(git) ? await defaultBranches(git) : [];
  return defaults.length > 0 ? defaults : USUAL_DEFAULTS;
}

/** Tells the file's note from any other. A formatter may wrap its lines. */
export function fingerprintOfNote(note: Pick<Handover, "body"> | null): string {
  return hashText(note?.body.replace(/\s+/g, " ").trim() ?? "").slice(0, 16);
}

/** The latest note if the file lacks it, unless someone has since typed another one into the file. */
export function sideHandover(session: Session, inFile: Handover | null): Handover | undefined {
  const { last, lastInFile } = session.fold(LAST_HANDOVER);
  if (last?.over === undefined) return undefined;
  const { author, timestamp, body, over } = last;
  const isFileUntouched = [over, fingerprintOfNote(lastInFile)].includes(fingerprintOfNote(inFile));
  return isFileUntouched ? { author, timestamp, body } : undefined;
}
