import { relative, resolve } from "pathe";
import { CockpitError } from "../base/errors.ts";
import { isWithin } from "../base/paths.ts";
import type { Session } from "../core/session.ts";

/** A path as the caller typed it, relative to the workspace. With `--repo`, one typed elsewhere starts at the root. */
export function typedPath({ workspace: { root }, cwd }: Session, typed: string): string {
  const path = resolve(isWithin(root, cwd) ? cwd : root, typed);
  if (isWithin(root, path) && !path.includes("\0")) return relative(root, path) || ".";
  throw new CockpitError("refused", `"${typed}" is outside the workspace`, `Name a path below ${root}`);
}
