import { isWithin } from "../../base/paths.ts";

/** The folders that do not lie inside another of them. */
export function outermost(folders: string[]): string[] {
  return folders.filter((folder) => !folders.some((other) => other !== folder && isWithin(other, folder)));
}
