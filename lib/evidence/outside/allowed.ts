// The outside files whose content cockpit may read: those in a folder that `cockpit allow` named.

import { normalize } from "pathe";
import { OUTSIDE_HASHED_BYTES_MAX } from "../../base/limits.ts";
import { isWithin } from "../../base/paths.ts";
import { isAbsolute } from "../../platform/paths.ts";
import { withHome } from "../../platform/user.ts";
import { statIfPresent } from "../../store/files.ts";
import type { Present } from "../inputs/present.ts";
import { mayBeCredential } from "./kinds.ts";

/** Whether a path of a record names something outside the repository. */
export function isOutside(name: string): boolean {
  return isAbsolute(name) || name.startsWith("~/");
}

/** Where an outside file lies, if it may be read. Its name may come from the ledger, which anyone with a branch can write. */
export function allowedPath(name: string, { allowed }: Present): string | undefined {
  const path = normalize(withHome(name));
  return allowed.some((folder) => isWithin(folder, path)) && !mayBeCredential(path) ? path : undefined;
}

/** The hash of such a file's content, unless it is too large to read. Undefined if it is missing or not allowed. */
export async function hashAllowed(name: string, present: Present): Promise<string | undefined> {
  const path = allowedPath(name, present);
  const info = path === undefined ? undefined : statIfPresent(path);
  return info && await present.look("hashData", { path: path!, byStat: info.size > OUTSIDE_HASHED_BYTES_MAX });
}
