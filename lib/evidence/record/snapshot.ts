import { COPIES_PER_RUN_BYTES_MAX, COPY_BYTES_MAX, HELD_FILES_MAX } from "../../base/limits.ts";
import { ancestry, childOf, parentOf } from "../../base/paths.ts";
import { changedAtMs, removeIfPresent, stampOf, statIfPresent } from "../../store/files.ts";
import { type Tree, visibleEntries, walkTree } from "../../store/walk_tree.ts";
import { isSource } from "../inputs/trees.ts";

export type Stat = { stamp: string; bytes: number; changedMs: number; inode: number | null; isFile: boolean };

/** The project's files just before a run. */
export type Snapshot = Omit<Tree, "files"> & {
  stats: Map<string, Stat>;
  /** Every folder that holds a file, at any depth. */
  folders: Set<string>;
  /** The content of the files that the run is most likely to overwrite. */
  held: Map<string, Uint8Array<ArrayBuffer>>;
};

/** Deno gives ctime in whole seconds. */
const CTIME_STEP_MS = 1000;
const CITABLE = /\.(jsonl?|ndjson|[ct]sv|txt|log)$/i;

/** Undefined for a folder, a device or nothing. */
export function statFile(root: string, path: string): Stat | undefined {
  const info = statIfPresent(`${root}/${path}`);
  if (!info?.isFile && !info?.isSymlink) return undefined;
  return { stamp: stampOf(info), bytes: info.size, changedMs: changedAtMs(info), inode: info.ino, isFile: info.isFile };
}

export function takeSnapshot(root: string, earlierOutputs: Set<string>): Snapshot {
  const { files, ...skipped } = walkTree(root);
  const stats = new Map<string, Stat>();
  for (const path of files) {
    const stat = statFile(root, path);
    if (stat) stats.set(path, stat);
  }
  const folders = new Set([...new Set(files.map(parentOf))].flatMap((folder) => [...ancestry(folder)]));
  return { ...skipped, stats, folders, held: holdLikelyOutputs(root, stats, earlierOutputs) };
}

function holdLikelyOutputs(root: string, stats: Map<string, Stat>, earlierOutputs: Set<string>): Snapshot["held"] {
  const likely = [...stats].filter(([path, { isFile, bytes }]) => isFile && bytes <= COPY_BYTES_MAX && !isSource(path))
    .map(([path, stat]) => {
      // Results lie near the top, and data sets in the depths.
      const rank = (earlierOutputs.has(path) ? 0 : CITABLE.test(path) ? 2 : 4) + (path.includes("/") ? 1 : 0);
      return { path, rank, ...stat };
    })
    .sort((a, b) => a.rank - b.rank || b.changedMs - a.changedMs);
  const held: Snapshot["held"] = new Map();
  let room = COPIES_PER_RUN_BYTES_MAX;
  for (const { path, bytes } of likely.slice(0, HELD_FILES_MAX)) {
    if ((room -= bytes) < 0) break;
    try {
      held.set(path, Deno.readFileSync(`${root}/${path}`));
    } catch { /* Gone or closed to us: its old content is then unknown. */ }
  }
  return held;
}

/**
 * Python trusts bytecode whose source has the same size and the same whole second of mtime, so after a quick edit it
 * can run the old code. Removing what is older than the source's last change also covers a Python without the hook.
 */
export function dropOldBytecode(root: string, { stats }: Snapshot): void {
  const folders = new Set(stats.keys().filter((path) => path.endsWith(".py")).map(parentOf));
  for (const folder of folders) {
    const cache = childOf(folder, "__pycache__");
    for (const { name } of visibleEntries(`${root}/${cache}`)) {
      const source = stats.get(childOf(folder, `${name.split(".")[0]}.py`));
      const writtenMs = statIfPresent(`${root}/${cache}/${name}`)?.mtime?.getTime() ?? 0;
      if (source && name.endsWith(".pyc") && writtenMs <= source.changedMs + CTIME_STEP_MS) {
        removeIfPresent(`${root}/${cache}/${name}`);
      }
    }
  }
}
