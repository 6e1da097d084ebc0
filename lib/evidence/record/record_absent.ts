import { ancestry, parentOf } from "../../base/paths.ts";
import { isInSharedMemory, isTemporaryRoot } from "../../platform/system_paths.ts";
import { look } from "../outside/looks.ts";
import { watch } from "../outside/watched.ts";
import type { RunRecord } from "../runs/run_record.ts";
import type { FinishedRun } from "./finished_run.ts";
import { placesOfMissedPrograms } from "./missed_programs.ts";
import { holdsSecretWord, readPrivateFile } from "./private_inputs.ts";

type Absent = Pick<RunRecord, "absent" | "absentHere">;

/**
 * Sorts the paths that a run looked for in vain into those that may be published, and those that only this clone
 * checks. Programs try any text as a path, a password included, and a path outside means nothing on another machine.
 */
export async function recordAbsent(record: Partial<RunRecord>, finished: FinishedRun): Promise<Absent> {
  const { present } = finished;
  // Any name may have come from a private file. Other clones cannot verify a run that read one in any case.
  const readPrivate = readPrivateFile(record);
  const { published = [], kept = [] } = Object.groupBy(
    record.absent ?? [],
    (path) => readPrivate || holdsSecretWord(path, finished) ? "kept" : "published",
  );
  const paths = [...kept, ...await missingOutside(finished), ...await placesOfMissedPrograms(finished)];
  const absent = Object.fromEntries(paths.map((path) => [present.keys.idOf(path), path]));
  await watch(present.workspace, { absent });
  return { absent: published, absentHere: Object.keys(absent) };
}

async function missingOutside(finished: FinishedRun): Promise<string[]> {
  const { observation, present } = finished;
  const scratch = await scratchFolders(finished);
  const paths = [...observation.outside.missed].filter((path) =>
    observation.places.matters({ path, inside: false }) && !observation.wrote(path) && !isInSharedMemory(path) &&
    !scratch.has(temporaryFolderOf(path))
  );
  const created = new Set(paths.length > 0 ? await look(present.root, "findExisting", { paths }) : []);
  return paths.filter((path) => !created.has(path));
}

/** The temporary folders that the run made for itself. Their names are random, so watching them would never end. */
async function scratchFolders({ observation, present, startedMs }: FinishedRun): Promise<Set<string | undefined>> {
  const written = observation.touches.entries().filter(([, { inside, wrote }]) => !inside && wrote);
  const paths = [...new Set(written.map(([path]) => temporaryFolderOf(path)).filter((path) => path !== undefined))];
  if (paths.length === 0 || observation.outside.missed.size === 0) return new Set();
  const folders = await look(present.root, "findDestinations", { paths });
  return new Set(paths.filter((_, at) => !folders[at] || folders[at].createdMs >= startedMs));
}

/** For `/tmp/a/b`, that is `/tmp/a`. */
function temporaryFolderOf(path: string): string | undefined {
  return ancestry(path).find((above) => isTemporaryRoot(parentOf(above)));
}
