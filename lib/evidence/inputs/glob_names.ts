import { childOf } from "../../base/paths.ts";
import { isSkippedName } from "../../store/walk_tree.ts";
import type { Present } from "./present.ts";

/**
 * One part of a pattern of Python's `glob`, as a regular expression. It errs towards matching: a set of characters stands
 * for any one, and neither case nor a leading dot matters.
 */
function expressionFor(part: string): string {
  const pieces = part.split(/(\*+|\?|\[!?.[^\]]*\])/s).map((piece, at) => {
    if (at % 2 === 0) return RegExp.escape(piece);
    return piece.startsWith("*") ? "[^/]*" : "[^/]";
  });
  return pieces.join("");
}

/** Tells whether a pattern, searched for from `folder`, would find a path. */
export function matchTest(folder: string, pattern: string): (path: string) => boolean {
  const parts = pattern.split("/").map((part) => part === "**" ? "([^/]+/)*" : `${expressionFor(part)}/`);
  const whole = new RegExp(`^${RegExp.escape(childOf(folder, ""))}${parts.join("")}$`, "iu");
  return (path) => whole.test(`${path}/`);
}

/** The files and folders below `folder` that a pattern finds, sorted. */
export function namesMatching(folder: string, pattern: string, present: Present): string[] {
  return present.once(`matching ${folder}\0${pattern}`, () => searchFor(folder, pattern, present));
}

function searchFor(folder: string, pattern: string, present: Present): string[] {
  const found: string[] = [];
  const parts = pattern.split("/").map((part) => part === "**" ? part : new RegExp(`^${expressionFor(part)}$`, "iu"));
  const search = (current: string, depth: number): void => {
    const part = parts[depth]!;
    const isLast = depth === parts.length - 1;
    if (part === "**" && !isLast) search(current, depth + 1);
    for (const { name, isDirectory, isSymlink } of present.entries(current)) {
      if (isSkippedName(name) || (part !== "**" && !part.test(name))) continue;
      const path = childOf(current, name);
      // What a run listed behind a link is recorded by itself. So a link on the way counts, whatever it leads to.
      if (isLast || isSymlink) found.push(path);
      if (isDirectory && part === "**") search(path, depth);
      else if (isDirectory && !isLast) search(path, depth + 1);
    }
  };
  search(folder, 0);
  // Only a pattern with `**` can find a path twice.
  return (parts.includes("**") ? [...new Set(found)] : found).sort();
}
