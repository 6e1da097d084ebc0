import { NAMED_INPUTS_MAX } from "../../base/limits.ts";
import { byPath, extensionOf, isWithin, parentOf } from "../../base/paths.ts";
import { storedHashes } from "../inputs/stored_hashes.ts";
import { crowdedFolders, type TreePlan } from "../inputs/trees.ts";
import type { CodeInput } from "../runs/run_record.ts";
import { type FilesRead, findFilesRead } from "./files_read.ts";
import type { FinishedRun } from "./finished_run.ts";
import type { PrivateFiles } from "./publish_hashes.ts";
import { type Loaded, recordCode } from "./record_code.ts";
import { absentModulesOf, recordLooks } from "./record_looks.ts";
import type { Outputs } from "./record_outputs.ts";
import { type Declared, ranNotebook, recordParts } from "./record_parts.ts";

export type Inputs = Omit<FilesRead, "sought"> & {
  code: Record<string, CodeInput>;
  idle: Record<string, string[]>;
  files: Record<string, string>;
  parts: Record<string, Record<string, string>>;
  trees: TreePlan[];
  absent: string[];
  present: string[];
  absentModules: Record<string, string[]>;
};

type HashedFile = [path: string, hash: string];

/** Works out what a run was seen to rest on inside the repository. */
export async function recordInputs(
  finished: FinishedRun,
  written: Outputs,
  privateFiles: PrivateFiles,
  declared: Declared,
): Promise<Inputs> {
  const { own, outputs } = written;
  const { sought, ...filesRead } = await findFilesRead(finished, written);
  const { read, editedAfterLoading } = filesRead;
  const paths = [...read.keys()];

  const notebooks = paths.filter((path) => ranNotebook(path, finished))
    .map((path) => ({ path, hash: read.get(path), hasRun: (): boolean => true }));
  const { code, idle } = await recordCode(loadedSource(read, own, privateFiles, finished), notebooks, finished);

  // All else counts whole: by name, or with its folder where there are too many to name.
  const whole = paths.filter((path) => !code[path] && (outputs[path] || !own.has(path)));
  const crowded = widened(crowdedFolders(whole, NAMED_INPUTS_MAX), read, finished);
  const named = whole.filter((path) => !crowded.some((folder) => isWithin(folder, path)));
  const files = named.flatMap((path): HashedFile[] => {
    const hash = read.get(path) ?? outputs[path]?.hash;
    return hash ? [[path, hash]] : [];
  });
  const mayHaveParts = files.filter(([path]) => !own.has(path) || ranNotebook(path, finished));
  const stillOnDisk = named.filter((path) => !own.has(path) && !editedAfterLoading.includes(path));
  // An output that a person may have written instead is also an input, with the hash that it had after the run.
  const guessed = Object.entries(outputs).filter(([, output]) => output.guessed)
    .map(([path, { hash }]): HashedFile => [path, hash]);

  const looks = recordLooks(finished, written, { sought, read: paths, crowded });
  return {
    ...looks,
    ...filesRead,
    code,
    idle,
    files: byPath([...guessed, ...await asGitStoresThem(files, stillOnDisk, finished)]),
    parts: await recordParts(mayHaveParts, declared, finished),
    trees: [...crowded.map((folder) => treeOfKindsRead(folder, whole)), ...looks.trees],
    absentModules: absentModulesOf(finished),
  };
}

function loadedSource(
  read: FilesRead["read"],
  own: Outputs["own"],
  privateFiles: PrivateFiles,
  { observation }: FinishedRun,
): Loaded[] {
  const loaded = [...observation.executions].filter(([path]) => read.has(path) && !own.has(path));
  return loaded.map(([path, execution]) => {
    const hash = read.get(path);
    if (privateFiles.has(path, hash)) return { path, hash, execution, counts: "private" };
    const wasOnlyRun = observation.touches.get(path)?.read === "code";
    return { path, hash, execution, counts: wasOnlyRun ? "by function" : "whole" };
  });
}

/** One tree in place of the many files that were read in a folder: all files there with the same extensions. */
function treeOfKindsRead(folder: string, paths: string[]): TreePlan {
  const extensions = new Set(paths.filter((path) => isWithin(folder, path)).map(extensionOf));
  return { folder, select: { extensions: [...extensions].sort() } };
}

/** Replaces sibling folders by their parent, if the run read every file in the parent. */
function widened(folders: string[], read: FilesRead["read"], { before }: FinishedRun): string[] {
  const wasAllRead = (parent: string): boolean =>
    before.stats.keys().every((path) => read.has(path) || !isWithin(parent, path));
  const parents = [...Map.groupBy(folders, parentOf)]
    .filter(([parent, siblings]) => siblings.length > 1 && parent !== "." && wasAllRead(parent))
    .map(([parent]) => parent);
  const isCovered = (folder: string): boolean =>
    parents.some((parent) => parent !== folder && isWithin(parent, folder));
  return [...parents, ...folders].filter((folder) => !isCovered(folder));
}

/** Git may convert a file's line ends. It can be asked only about those that are still on the disk as they were read. */
async function asGitStoresThem(
  files: HashedFile[],
  stillOnDisk: string[],
  { present }: FinishedRun,
): Promise<HashedFile[]> {
  const onDisk = await present.hashAll(stillOnDisk);
  const stored = await storedHashes(stillOnDisk, present);
  return files.map(([path, hash]) => [path, hash === onDisk.get(path) ? stored.get(path) ?? hash : hash]);
}
