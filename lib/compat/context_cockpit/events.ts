import { basename, dirname } from "pathe";
import { isoTime } from "../../base/clock.ts";
import { contentHashOf } from "../../board/operations/export.ts";
import type { Workspace } from "../../core/workspace.ts";

/** An event of `/ws/events`, as Context Cockpit sends it. */
export function contextUpdated(
  { nowMs }: Workspace,
  filename: string,
  event_type: "api_update" | "disk_modified",
  metadata: object,
): object {
  return { type: "context_updated", filename, event_type, timestamp: isoTime(nowMs()), metadata };
}

/** Announces each new content of a Markdown file directly in `.context/`, once. */
export function boardFileWatcher(
  workspace: Workspace,
  broadcast: (event: object) => void,
): (path: string) => Promise<void> {
  const announced = new Map<string, string>();
  return async (path) => {
    const name = basename(path);
    if (dirname(path) !== workspace.context || !/^[^.].*\.md$/.test(name)) return;
    const hash = await contentHashOf(path);
    if (hash === undefined || announced.get(name) === hash) return;
    announced.set(name, hash);
    broadcast(contextUpdated(workspace, name, "disk_modified", { hash }));
  };
}
