import type { Session } from "../core/session.ts";
import { readThreadFile } from "./storage/folder.ts";
import type { Home } from "./storage/home.ts";
import { idsOf } from "./storage/outline.ts";
import type { ThreadFile } from "./storage/thread_file.ts";
import { pendingIds } from "./sync/sync_status.ts";

/** The folder that holds the threads as a shared board's remote last had them. Undefined for any other home. */
export function boardMirrorOf({ app, workspace }: Session, home: Home): string | undefined {
  return home.travels ? app.sharing.pushedCopyOf(workspace, "threads") : undefined;
}

/** The entries that have yet to reach the threads' own remote, or the shared board's. None where nothing is pushed. */
export function unpushedIds(session: Session, home: Home, file: ThreadFile | undefined): string[] {
  if (!file) return [];
  if (home.remote) return pendingIds(home, home.folder, file);
  const mirror = boardMirrorOf(session, home);
  if (mirror === undefined) return [];
  const copy = readThreadFile(`${mirror}/${file.name}`);
  const pushed = new Set(copy ? idsOf(copy.outline) : []);
  return idsOf(file.outline).filter((id) => !pushed.has(id));
}
