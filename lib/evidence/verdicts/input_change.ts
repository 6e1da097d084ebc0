import { CloneKeys } from "../inputs/clone_key.ts";
import type { Ignored } from "../inputs/ignored.ts";

/** One way in which an input is no longer, or cannot be shown to be, what a run used. */
export type Change = {
  status: "stale" | "unverified";
  path: string;
  unit: string | null;
  message: string;
  /** `path` is a file of the repository, and putting it back as it was would undo the change. */
  isOfContent?: true;
  /** A run that is still running is writing that file. */
  inProgress?: true;
  /** Running the command in this clone would settle the doubt. */
  needsRerun?: true;
};

export const NOW_EXISTS = "now exists; the run looked for it and found none";

export const IF_IT_IS_AN_OUTPUT = "if the command itself writes it, run it once more";

export const LACKED_TRACE = "needed strace for the first time, and ran without it; run it once more";

export const UNSEEN_PATH = "takes a path from a command, unseen without strace; `cockpit allow` its data, and rerun";

export function stale(path: string, message: string): Change {
  return { status: "stale", path, unit: null, message };
}

export function staleFile(path: string, message: string): Change {
  return { ...stale(path, message), isOfContent: true };
}

export function unverified(path: string, message: string): Change {
  return { status: "unverified", path, unit: null, message };
}

export function unverifiedUntilRerun(path: string, message: string): Change {
  return { ...unverified(path, message), needsRerun: true };
}

export function keyedElsewhere(path: string): Change {
  return unverifiedUntilRerun(
    path,
    `${path} is private, so only the clone that ran this can compare it; rerun it here`,
  );
}

/** How a file whose hash is now `hash` differs from the recorded one, if it does. */
export function changedFile(
  path: string,
  recorded: string,
  hash: string | undefined,
  { keys, ignored }: { keys: CloneKeys; ignored: Ignored },
): Change[] {
  if (keys.matches(recorded, hash)) return [];
  return [hash !== undefined && keys.isForeign(recorded) ? keyedElsewhere(path) : fileChange(path, hash, ignored)];
}

/** For a file whose hash is now `hash`, and not the recorded one. */
export function fileChange(path: string, hash: string | undefined, ignored: Ignored): Change {
  if (hash !== undefined) return staleFile(path, `${path} changed`);
  if (ignored.entryFor(path)) return unverified(path, `${path} is git-ignored, and this clone lacks it`);
  return staleFile(path, `${path} was deleted`);
}
