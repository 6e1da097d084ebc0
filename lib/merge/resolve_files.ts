// `cockpit resolve`: merges by id the files that git merged as text, in a clone without the merge driver.

import { relative } from "pathe";
import type { Session } from "../core/session.ts";
import { deletedOnOneSide } from "../git/listings.ts";
import { conflictedVersions, stageFiles } from "../git/staging.ts";
import { splitConflicts } from "../markdown/conflict_markers.ts";
import { splitLines } from "../markdown/escape.ts";
import type { Three } from "../markdown/three_way.ts";
import { listFolder } from "../store/files.ts";
import { isThreadName } from "../threads/topic.ts";
import { mergeFile } from "./merge_file.ts";

export interface Resolution {
  resolved: string[];
  /** The files that still have markers, each with what both sides changed. */
  conflicts: { path: string; parts: string[] }[];
}

interface Outcome {
  path: string;
  conflicts: string[];
  /** Git holds the file as conflicted, and it no longer is. */
  shouldStage: boolean;
}

export async function resolveFiles(session: Session): Promise<Resolution> {
  const { root, context, git } = session.workspace;
  const threads = listFolder(`${context}/threads`).map(({ name }) => name).filter(isThreadName);
  const names = ["state.md", "decisions.md", ...threads.map((name) => `threads/${name}`)];
  const outcomes = await session.write(async (transaction) => {
    const outcomes: Outcome[] = [];
    const halfDeleted = git ? await deletedOnOneSide(root, relative(root, context)) : [];
    for (const name of names) {
      const absolute = `${context}/${name}`;
      const path = relative(root, absolute);
      const found = transaction.read(absolute);
      if (found === undefined) continue;
      const sides = splitConflicts(found);
      if (!sides) {
        // One side deleted the file and the other changed it. Git leaves it in place, and it stays, as a record would.
        if (halfDeleted.includes(path)) outcomes.push({ path, conflicts: [], shouldStage: true });
        continue;
      }
      const versions = git && await conflictedVersions(root, path);
      // Prefer the index to the marked text: where lines moved, git's text merge can make a record look deleted.
      const { text, conflicts } = versions && isAsGitLeftIt(sides, versions)
        ? mergeFile(path, versions)
        : mergeFile(path, sides, { keepDeleted: true });
      // A checkout may have converted the index's line ends.
      transaction.replace(absolute, sides[1].includes("\r\n") ? text.replace(/\r?\n/g, "\r\n") : text);
      outcomes.push({ path, conflicts, shouldStage: versions !== undefined && conflicts.length === 0 });
    }
    return outcomes;
  }, { admit: false });

  await stageFiles(root, outcomes.filter(({ shouldStage }) => shouldStage).map(({ path }) => path));
  const resolution: Resolution = { resolved: [], conflicts: [] };
  for (const { path, conflicts } of outcomes) {
    if (conflicts.length === 0) resolution.resolved.push(path);
    else resolution.conflicts.push({ path, parts: conflicts });
  }
  return resolution;
}

/** Whether the marked file holds no line that someone typed after the merge stopped. */
function isAsGitLeftIt(marked: Three<string>, versions: Three<string>): boolean {
  const linesOf = (texts: string[]): Set<string> => new Set(splitLines(texts.join("\n")).map((line) => line.trim()));
  return linesOf(marked).isSubsetOf(linesOf(versions));
}
