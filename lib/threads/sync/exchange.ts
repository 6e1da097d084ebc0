import { asCockpitError, type CockpitError } from "../../base/errors.ts";
import { ifPresent } from "../../store/files.ts";
import { writeAtomic } from "../../store/write_atomic.ts";
import { absorb } from "../storage/absorb.ts";
import { readFolder, readThreadFile, threadNames } from "../storage/folder.ts";
import { type Home, lockThreads } from "../storage/home.ts";
import type { ThreadFile } from "../storage/thread_file.ts";
import { mirrorOf } from "./sync_status.ts";

/**
 * Merges the remote's threads into a folder, and gives the files that then differ from the remote's. Each of those
 * holds every entry that the remote has, so pushing it can lose none. Doing this twice changes nothing.
 */
export async function pull(
  home: Home,
  folder: string,
  remote: Map<string, string>,
  skipped: Map<string, CockpitError>,
): Promise<ThreadFile[]> {
  const mirror = mirrorOf(home, folder);
  using _lock = await lockThreads(home);
  for (const [name, theirs] of remote) {
    try {
      const base = readThreadFile(`${mirror}/${name}`)?.text ?? "";
      absorb(`${folder}/${name}`, base, theirs);
      remember(mirror, name, theirs);
    } catch (thrown) {
      skipped.set(name, asCockpitError(thrown));
    }
  }
  for (const name of threadNames(mirror)) {
    if (!remote.has(name)) ifPresent(() => Deno.removeSync(`${mirror}/${name}`));
  }
  const { files, damaged } = readFolder(folder);
  for (const { name, error } of damaged) skipped.set(name, error);
  return files.filter(({ name, text }) => text !== remote.get(name) && !skipped.has(name));
}

export function notePushed(home: Home, folder: string, files: ThreadFile[]): void {
  for (const { name, text } of files) remember(mirrorOf(home, folder), name, text);
}

function remember(mirror: string, name: string, text: string): void {
  if (readThreadFile(`${mirror}/${name}`)?.text !== text) writeAtomic(`${mirror}/${name}`, text);
}
