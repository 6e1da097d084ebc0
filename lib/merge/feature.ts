import { relative, resolve } from "pathe";
import { CockpitError } from "../base/errors.ts";
import type { Feature } from "../core/feature.ts";
import * as field from "../core/fields.ts";
import { defineOperation } from "../core/operation.ts";
import { mergeAsText } from "../git/diffs.ts";
import { deletedOnOneSide } from "../git/listings.ts";
import { conflictedVersions, stageFiles } from "../git/staging.ts";
import { splitConflicts } from "../markdown/conflict_markers.ts";
import { splitLines } from "../markdown/escape.ts";
import type { Three } from "../markdown/merge_tree.ts";
import { listFolder } from "../store/files.ts";
import { readText } from "../store/text_file.ts";
import { writeAtomic } from "../store/write_atomic.ts";
import { isThreadName } from "../threads/topic.ts";

const file = (description: string) => field.text(description, 4096);

const mergeDriver = defineOperation({
  name: "merge-file",
  summary: "Git's merge driver for the board and threads",
  effect: "setup",
  input: {
    base: file("The ancestor"),
    ours: file("Our side; the result goes here"),
    theirs: file("Their side"),
    path: file("The real path"),
  },
  cli: { positional: ["base", "ours", "theirs", "path"], hidden: true, example: "cockpit merge-file %O %A %B %P" },
  grants: ({ base, ours, theirs }) => ({ read: [base, theirs], write: [ours] }),
  async run({ base, ours, theirs, path }, { cwd }) {
    const { mergeFile } = await import("./merge_file.ts");
    try {
      const read = (side: string) => readText(resolve(cwd, side)) ?? "";
      const { text, conflicts } = mergeFile(path, [read(base), read(ours), read(theirs)]);
      writeAtomic(resolve(cwd, ours), text, { durable: false });
      return { path, conflicts };
    } catch (error) {
      if (!(error instanceof CockpitError)) throw error;
      // A side that cannot be read still gets the merge that git would have given it.
      return { path, conflicts: await mergeAsText(cwd, base, ours, theirs) ? [] : [error.message] };
    }
  },
  render: ({ path, conflicts }) =>
    conflicts.length > 0 ? `cockpit: in ${path}, both sides changed ${conflicts.join(", ")}` : "",
  exitCode: ({ conflicts }) => conflicts.length > 0 ? 1 : 0,
});

/** Whether the marked file holds no line that someone typed after the merge stopped. */
function isAsGitLeftIt(marked: Three<string>, versions: Three<string>): boolean {
  const linesOf = (texts: string[]) => new Set(splitLines(texts.join("\n")).map((line) => line.trim()));
  return linesOf(marked).isSubsetOf(linesOf(versions));
}

const resolveConflicts = defineOperation({
  name: "resolve",
  summary: "Merge by id the board and thread files that git left with conflict markers",
  effect: "write",
  input: {},
  cli: { example: "cockpit resolve" },
  mcp: { tool: "cockpit_resolve", set: "all" },
  // No route: it runs `git add`, which can start a repository's filter programs, and `serve` must start none.
  http: false,
  async run(_input, session) {
    const { mergeFile } = await import("./merge_file.ts");
    const { root, context, git } = session.workspace;
    const threads = listFolder(`${context}/threads`).filter(({ name }) => isThreadName(name)).map(({ name }) =>
      `threads/${name}`
    );
    const files = await session.write(async (transaction) => {
      const files = [];
      const halfDeleted = git ? await deletedOnOneSide(root, relative(root, context)) : [];
      for (const absolute of ["state.md", "decisions.md", ...threads].map((name) => `${context}/${name}`)) {
        const path = relative(root, absolute);
        const found = transaction.read(absolute);
        const sides = splitConflicts(found ?? "");
        // Git leaves the changed file in place. It stays, as a record does that one side deleted and the other changed.
        if (!sides && found !== undefined && halfDeleted.includes(path)) {
          files.push({ path, conflicts: [], stage: true });
        }
        if (!sides) continue;
        const versions = git && await conflictedVersions(root, path);
        // Prefer the index to the marked text: where lines moved, git's text merge can make a record look deleted.
        const { text, conflicts } = versions && isAsGitLeftIt(sides, versions)
          ? mergeFile(path, versions)
          : mergeFile(path, sides, { keepDeleted: true });
        // A checkout may have converted the index's line ends.
        transaction.replace(absolute, sides[1].includes("\r\n") ? text.replace(/\r?\n/g, "\r\n") : text);
        files.push({ path, conflicts, stage: versions !== undefined && conflicts.length === 0 });
      }
      return files;
    }, { admit: false });
    const staged = files.filter(({ stage }) => stage).map(({ path }) => path);
    await stageFiles(root, staged);
    return {
      resolved: files.filter(({ conflicts }) => conflicts.length === 0).map(({ path }) => path),
      conflicts: files.filter(({ conflicts }) => conflicts.length > 0).map(({ path, conflicts }) => ({
        path,
        parts: conflicts,
      })),
    };
  },
  render: ({ resolved, conflicts }) =>
    [
      ...resolved.map((path) => `Resolved ${path}`),
      ...conflicts.map(({ path, parts }) =>
        `${path}: both sides changed ${parts.join(", ")}. Choose between the marked lines by hand.`
      ),
    ].join("\n") || "No board or thread file has conflict markers.",
  exitCode: ({ conflicts }) => conflicts.length > 0 ? 1 : 0,
});

export const merging = { operations: [resolveConflicts, mergeDriver] } as const satisfies Feature;
