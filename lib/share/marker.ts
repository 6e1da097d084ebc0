// The tracked file which says that a project's board is shared. It names no remote, and by itself it starts nothing.

import { CockpitError } from "../base/errors.ts";
import type { HomeSettings } from "../core/board_home.ts";
import type { Workspace } from "../core/workspace.ts";
import { readText } from "../store/text_file.ts";

export type Marker = Pick<HomeSettings, "board" | "branch">;

const NOTE =
  "The board lives on this branch of the remote, and the copies here are out of date. Run `cockpit init` to join.";

export function markerPath({ context }: Workspace): string {
  return `${context}/shared.json`;
}

export function isBranchName(name: unknown): name is string {
  return typeof name === "string" && /^\w[\w-]*([./][\w-]+)*$/.test(name) && !/^HEAD$|\.lock(\/|$)/.test(name);
}

export function readMarker(workspace: Workspace): Marker | undefined {
  const text = readText(markerPath(workspace));
  if (text === undefined) return undefined;
  try {
    const { board, branch } = JSON.parse(text.trim());
    if (typeof board === "string" && isBranchName(branch)) return { board, branch };
  } catch { /* Reported below. */ }
  throw new CockpitError(
    "damaged",
    `${markerPath(workspace)} does not name a board and its branch`,
    "Restore it from git",
  );
}

export function markerText({ board, branch }: Marker): string {
  return `${JSON.stringify({ note: NOTE, branch, board }, null, 2)}\n`;
}
