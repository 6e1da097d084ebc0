import type { Session } from "../core/session.ts";
import type { Home } from "./storage/home.ts";
import type { ThreadFile } from "./storage/thread_file.ts";
import { idsMissingFrom, pendingIds } from "./sync/sync_status.ts";

/** The folder that holds the threads as a shared board's remote last had them. Undefined for any other home. */
export function boardMirrorOf({ app, workspace }: Session, home: Home): string | undefined {
  return home.isWithBoard ? app.sharing.pushedCopyOf(workspace, "threads") : undefined;
}

/** The entries that have yet to reach the threads' own remote, or the shared board's. None where nothing is pushed. */
export function unpushedIds(session: Session, home: Home, file: ThreadFile | undefined): string[] {
  if (!file) return [];
  if (home.remote) return pendingIds(home, home.folder, file);
  const mirror = boardMirrorOf(session, home);
  return mirror === undefined ? [] : idsMissingFrom([mirror], file);
}
