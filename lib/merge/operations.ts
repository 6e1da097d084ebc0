import { resolve } from "pathe";
import { CockpitError } from "../base/errors.ts";
import { defineOperation } from "../core/operation.ts";
import { mergeAsText } from "../git/diffs.ts";
import { readText } from "../store/text_file.ts";
import { writeAtomic } from "../store/write_atomic.ts";
import * as field from "../core/fields.ts";

const file = (description: string): ReturnType<typeof field.text> => field.text(description, 4096);

export const mergeDriver = defineOperation({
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
      const read = (side: string): string => readText(resolve(cwd, side)) ?? "";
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

export const resolveConflicts = defineOperation({
  name: "resolve",
  summary: "Merge by id the board and thread files that git left with conflict markers",
  effect: "write",
  input: {},
  cli: { example: "cockpit resolve" },
  mcp: { tool: "cockpit_resolve", set: "all" },
  // No route: it runs `git add`, which can start a repository's filter programs, and `serve` must start none.
  http: false,
  async run(_input, session) {
    return (await import("./resolve_files.ts")).resolveFiles(session);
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
