import { hashText } from "../../../base/hash.ts";
import type { Workspace } from "../../../core/workspace.ts";
import { maskSecrets } from "../../../evidence/execute/secrets.ts";
import { keepCopy, keepSmallFiles } from "../../../evidence/inputs/copies.ts";
import { Ignored } from "../../../evidence/inputs/ignored.ts";
import { manifestOf, type Members } from "../../../evidence/inputs/manifest.ts";
import type { Present } from "../../../evidence/inputs/present.ts";
import { membersOf } from "../../../evidence/inputs/trees.ts";
import { wordsOf } from "../../../evidence/observe/plain_script.ts";
import { gitFactsOf } from "../../../evidence/record/git_facts.ts";
import type { Output, RunRecord, TreeInput } from "../../../evidence/runs/run_record.ts";
import { changesOnDisk } from "../../../git/diffs.ts";
import { isObjectId } from "../../../git/objects.ts";
import { resolveRevision } from "../../../git/refs.ts";
import { staysInside } from "../../../platform/paths.ts";
import { type Entry, type EntryOf, idFor } from "./events.ts";
import { missedCode } from "./missed_code.ts";
import type { OldFiles } from "./old_files.ts";

type RunEntry = EntryOf<"run_recorded">;

interface ImportContext {
  workspace: Workspace;
  present: Present;
  old: OldFiles;
  /** The log's own path, which is no input of any run. */
  log: string;
}

/**
 * The records of the `wanted` runs, by key. Any change to a run's code or config files makes it stale. Agent Cockpit
 * never recorded data, so each run also depends on the repository's data files: as they were at its commit, or as they
 * are now where git cannot tell.
 */
export async function convertRuns(
  all: RunEntry[],
  wanted: Set<Entry>,
  context: ImportContext,
): Promise<Map<string, RunRecord>> {
  const records = new Map<string, RunRecord>();
  if (!all.some((entry) => wanted.has(entry))) return records;
  const { workspace, present, log } = context;
  const ignored = Ignored.compact((await gitFactsOf(workspace)).ignored);
  const data = await membersOf({ folder: ".", select: "data", except: [log] }, {}, present);
  const results = new Set(all.flatMap(({ run }) => Object.keys(run.outputs)));
  const givenData = new Set(data.map(([path]) => path).filter((path) => !results.has(path)));
  const written = new Map<string, Output>();
  for (const entry of all) {
    const { run } = entry;
    const outputs = await outputsOf(entry, written, context);
    if (wanted.has(entry)) {
      const files = await inputsOf(entry, context);
      // What later runs created is left out, as it is for any run that might have read everything.
      const existing = data.filter(([path]) => !outputs[path] && (!results.has(path) || written.has(path)));
      const then = await present.once(`data at ${run.commit}`, () => dataChangedSince(run.commit, givenData, context));
      const tree = await dataTree(existing.map(([path, hash]) => [path, then.get(path) ?? hash]), ignored, context);
      const used = [...Object.keys(files), ...existing.map(([path]) => path)];
      records.set(entry.key, {
        ...await recordWithoutFiles(entry),
        files,
        outputs,
        trees: hasKnownCode(entry) ? [tree] : [UNKNOWN_CODE],
        ignored: [...new Set(used.flatMap((path) => ignored.entryFor(path) ?? []))].sort(),
      });
    }
    for (const [path, output] of Object.entries(outputs)) written.set(path, output);
  }
  return records;
}

/** `written` has the last output of the earlier runs at each path. */
async function outputsOf(
  { run }: RunEntry,
  written: ReadonlyMap<string, Output>,
  { old }: ImportContext,
): Promise<Record<string, Output>> {
  const outputs: Record<string, Output> = {};
  for (const [path, sha1] of Object.entries(run.outputs)) {
    if (!staysInside(path)) continue;
    const version = await old.find(path, sha1, run.commit);
    const earlier = written.get(path);
    // A size of 0 would say that nothing can have been carried over from the earlier file.
    const before = earlier && { hash: earlier.hash, bytes: earlier.bytes || 1 };
    outputs[path] = before ? { ...version, how: "unseen", before } : { ...version, how: "created" };
  }
  return outputs;
}

/** Agent Cockpit hashed nothing for a command in which it found no script, such as `make` or `python -m`. */
function hasKnownCode({ run }: RunEntry): boolean {
  const paths = Object.keys(run.hashes);
  return paths.length > 0 && paths.every(staysInside);
}

/** No tree has this hash, so a run that rests on it is stale until it is run again. */
const UNKNOWN_CODE: TreeInput = { folder: ".", select: "all", hash: hashText("unknown code"), count: 0, assumed: true };

async function recordWithoutFiles(entry: RunEntry): Promise<RunRecord> {
  const { cmd, commit, exit, ms } = entry.run;
  const words = wordsOf(cmd);
  const command = await maskSecrets(words, Deno.env.toObject());
  const wasKilled = exit === null || exit === undefined || exit < 0;
  return {
    id: idFor("run", entry),
    command,
    ...command.some((word, at) => word !== words[at]) && { masked: true },
    folder: ".",
    startedAt: new Date(Date.parse(entry.ts) - ms).toISOString(),
    durationMs: Math.round(ms),
    ending: wasKilled ? "interrupted" : "exited",
    exit: wasKilled ? null : exit,
    ...isObjectId(commit) && { commit },
    observers: [],
    blindSpots: [`imported from Agent Cockpit, as ${entry.run.id}`],
  };
}

async function inputsOf({ run }: RunEntry, context: ImportContext): Promise<Record<string, string>> {
  const { workspace, present, old } = context;
  const files: Record<string, string> = {};
  for (const path of await missedCode(run.cmd, Object.keys(run.hashes).filter(staysInside), workspace, present)) {
    const then = isObjectId(run.commit) ? await old.at(run.commit, path) : undefined;
    const hash = then?.hash ?? await present.hash(path);
    if (hash && !Object.hasOwn(run.outputs, path)) files[path] = hash;
  }
  for (const [path, sha1] of Object.entries({ ...run.configs, ...run.hashes })) {
    if (staysInside(path) && !Object.hasOwn(run.outputs, path)) {
      files[path] = (await old.find(path, sha1, run.commit)).hash;
    }
  }
  const hashes = await present.hashAll(Object.keys(files));
  await keepSmallFiles(workspace.root, Object.entries(files).filter(([path, hash]) => hashes.get(path) === hash));
  return files;
}

/** The data files that have been edited since `commit`, each with the hash that it had then. */
async function dataChangedSince(
  commit: RunEntry["run"]["commit"],
  givenData: Set<string>,
  { workspace, old }: ImportContext,
): Promise<Map<string, string | undefined>> {
  const hashes = new Map<string, string | undefined>();
  // The commit may never have reached this clone.
  if (!workspace.git || !isObjectId(commit) || !await resolveRevision(workspace.root, `${commit}^{commit}`)) {
    return hashes;
  }
  for (const { path, isEdit } of await changesOnDisk(workspace.root, commit)) {
    if (isEdit && givenData.has(path)) hashes.set(path, (await old.at(commit, path))?.hash);
  }
  return hashes;
}

async function dataTree(
  members: Members,
  ignored: Ignored,
  { workspace: { root }, log }: ImportContext,
): Promise<TreeInput> {
  const parts = Object.groupBy(members, ([path]) => ignored.entryFor(path) ? "ignored" : "kept");
  return {
    folder: ".",
    select: "data",
    assumed: true,
    count: members.length,
    ...staysInside(log) && { except: [log] },
    hash: await keepCopy(root, manifestOf(parts.kept ?? [])),
    ...parts.ignored && { ignoredHash: await keepCopy(root, manifestOf(parts.ignored)) },
  };
}
