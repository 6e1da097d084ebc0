import type { Workspace } from "../core/workspace.ts";
import type { Live } from "./live.ts";

export function boardFileWatcher(_workspace: Workspace, _live: Live): (path: string) => Promise<void> {
  return () => Promise.resolve();
}
