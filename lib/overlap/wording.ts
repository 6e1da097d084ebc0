import { shortList } from "../base/fit.ts";
import { clip, oneLine, plural, printable } from "../base/text.ts";

/** What one other agent has changed and not merged. */
export interface Overlap {
  agent: string;
  branch: string | null;
  tasks: { id: string; text: string }[];
  files: { path: string; functions: string[] }[];
  /** The rest of its files, whose functions were not looked at. */
  more_files: string[];
}

/** A file that two or more places have changed and not merged. A side with no agent is the caller's own worktree. */
export interface Collision {
  path: string;
  sides: { agent: string | null; branch: string | null }[];
}

export function collisionLine({ path, sides }: Collision): string {
  const places = sides.map(({ agent, branch }) => `${agent ?? "this worktree"}${branch ? ` on ${branch}` : ""}`);
  return printable(`${path} is changed by ${places.join(" and by ")}`);
}

const FUNCTIONS_SHOWN_MAX = 6;
const TASKS_SHOWN_MAX = 2;
const TITLE_BYTES_MAX = 80;

/** One line, as in `codex on login has unmerged changes for task-7k2m "Add login": auth.js (verify)`. */
export function overlapLine({ agent, branch, tasks, files, more_files }: Overlap): string {
  const titles = tasks.map(({ id, text }) => text ? `${id} "${clip(oneLine(text), TITLE_BYTES_MAX)}"` : id);
  const purpose = titles.length > 0 ? ` for ${shortList(titles, TASKS_SHOWN_MAX)}` : "";
  const named = files.map(({ path, functions }) => {
    // A part that is no function, such as the top level, has brackets of its own.
    const names = functions.map((name) => name.replace(/^\((.*)\)$/, "$1"));
    return names.length > 0 ? `${path} (${shortList(names, FUNCTIONS_SHOWN_MAX)})` : path;
  });
  const rest = more_files.length > 0 ? ` and ${plural(more_files.length, "more file")}` : "";
  return printable(
    `${agent}${branch ? ` on ${branch}` : ""} has unmerged changes${purpose}: ${named.join(", ")}${rest}`,
  );
}
