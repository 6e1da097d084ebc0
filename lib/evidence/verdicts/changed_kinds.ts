import { infoOf, keepsFileModes, obstacleToStarting } from "../inputs/path_kinds.ts";
import type { Present } from "../inputs/present.ts";
import type { PathKind, RunRecord } from "../runs/run_record.ts";
import { type Change, stale, staleFile } from "./input_change.ts";

/** The paths that are no longer what the run took them for. One that is gone shows as a change of another sort. */
export function changedKinds({ kinds = {} }: RunRecord, present: Present): Change[] {
  return Object.entries(kinds).flatMap(([path, kind]) => changeOf(path, kind, present) ?? []);
}

function changeOf(path: string, kind: PathKind, present: Present): Change | undefined {
  const info = infoOf(path, present);
  if (!info) return undefined;
  if (kind === "folder") return info.isFile ? stale(path, `${path} was a folder, and is now a file`) : undefined;
  if (info.isDirectory) return stale(path, `${path} was a file, and is now a folder`);
  if (kind === "file" || !keepsFileModes(present)) return undefined;
  switch (obstacleToStarting(path, present)) {
    case "mode":
      return stale(path, `${path} is no longer executable`);
    case "first line":
      return staleFile(path, `${path} cannot be started, as its #! line has a byte order mark or a Windows line end`);
  }
}
