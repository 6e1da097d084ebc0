// A write that is killed leaves its temporary file behind. Beside its target, git would show that file, and code that
// lists the folder would read it as a record. So each of cockpit's own folders has one place for them, which is swept.

import { dirname, join } from "pathe";
import { newId } from "../base/ids.ts";
import { statIfPresent } from "./files.ts";

export const TEMPORARY_NAME = /^\.cockpit-\w+\.tmp$/;

export function newTemporaryName(): string {
  return `.${newId("cockpit")}.tmp`;
}

const placeByFolder = new Map<string, string>();

/** From now on, writes anywhere below `folder` put their temporary files in `place`, which must be on the same disk. */
export function keepTemporaryFilesIn(place: string, folder: string): void {
  placeByFolder.set(folder, place);
}

/** A new path for the temporary file of a write into `folder`. */
export function temporaryPathFor(folder: string): string {
  const place = placeFor(folder);
  // Any other folder may be on another disk, where a rename cannot reach.
  const isUsable = place !== undefined && statIfPresent(place)?.isDirectory;
  return join(isUsable ? place : folder, newTemporaryName());
}

function placeFor(folder: string): string | undefined {
  const parent = dirname(folder);
  return placeByFolder.get(folder) ?? (parent === folder ? undefined : placeFor(parent));
}
