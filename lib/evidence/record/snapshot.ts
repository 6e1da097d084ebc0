import { COPIES_PER_RUN_BYTES_MAX, COPY_BYTES_MAX, CTIME_STEP_MS, HELD_FILES_MAX } from "../../base/limits.ts";
import { childOf, foldersAbove, parentOf } from "../../base/paths.ts";
import { isSource } from "../../code/language.ts";
import { stampOfUndecodable } from "../../platform/undecodable_names.ts";
import { changedAtMs, isExecutable, removeIfPresent, statIfPresent } from "../../store/files.ts";
import { stampOf } from "../../store/stat_cache.ts";
import { isUndecodable, type Tree, visibleEntries, walkTree } from "../../store/walk_tree.ts";

export type Stat = {
  stamp: string;
  /** As `stamp`, without the ctime. */
  contentStamp: string;
  bytes: number;
  changedMs: number;
  /** When its content was last written, which is all that a build tool goes by. */
  writtenMs: number;
  inode: number | null;
  isFile: boolean;
  isExecutable: boolean;
};

/** Of a name that is not UTF-8, only a stamp can be had. */
const UNDECODABLE: Omit<Stat, "stamp" | "contentStamp"> = {
  bytes: 0,
  changedMs: 0,
  writtenMs: 0,
  inode: null,
  isFile: true,
  isExecutable: false,
};

/** The project's files just before a run. */
export type Snapshot = Omit<Tree, "files"> & {
  stats: Map<string, Stat>;
  /** Every folder that holds a file, at any depth. */
  folders: Set<string>;
  /** The content of the files that the run is most likely to overwrite. */
  held: Map<string, Uint8Array<ArrayBuffer>>;
};

const CITABLE = /\.(jsonl?|ndjson|[ct]sv|txt|log)$/i;

/** Undefined for a folder, a device or nothing. */
export function statFile(root: string, path: string): Stat | undefined {
  const info = statIfPresent(`${root}/${path}`);
  if (!info) return isUndecodable(root, path) ? statUndecodable(root, path) : undefined;
  if (!info.isFile && !info.isSymlink) return undefined;
  const { size: bytes, ino: inode, isFile } = info;
  const contentStamp = `${bytes}:${info.mtime?.getTime()}:${inode}`;
  const changedMs = changedAtMs(info);
  const writtenMs = info.mtime?.getTime() ?? 0;
  const stamp = stampOf(info);
  return { stamp, contentStamp, bytes, changedMs, writtenMs, inode, isFile, isExecutable: isExecutable(info) };
}

function statUndecodable(root: string, path: string): Stat {
  // With no stamp to go by, the file must be taken to have changed.
  const stamp = stampOfUndecodable(`${root}/${path}`) ?? crypto.randomUUID();
  return { ...UNDECODABLE, stamp, contentStamp: stamp };
}

/** Brings the snapshot up to date for files whose stat is known to have changed without their content. */
export function restat(root: string, paths: string[], { stats }: Snapshot): void {
  for (const path of paths) stats.set(path, statFile(root, path) ?? stats.get(path)!);
}

/** `top` is the top of the repository, relative to the root. */
export function takeSnapshot(root: string, top: string, earlierOutputs: Set<string>): Snapshot {
  const trees = [...new Set([".", top])].map((folder) => walkTree(root, folder));
  const files = trees.flatMap((tree) => tree.files);
  const skipped = {
    packages: trees.flatMap((tree) => tree.packages),
    worktrees: trees.flatMap((tree) => tree.worktrees),
  };
  const stats = new Map<string, Stat>();
  for (const path of files) {
    const stat = statFile(root, path);
    if (stat) stats.set(path, stat);
  }
  return { ...skipped, stats, folders: foldersAbove(files), held: holdLikelyOutputs(root, stats, earlierOutputs) };
}

/** Lower for a file that the run is more likely to overwrite. */
function outputRank(path: string, earlierOutputs: Set<string>): number {
  // Results are usually in the top folder, and data sets below it.
  const depth = path.includes("/") ? 1 : 0;
  if (earlierOutputs.has(path)) return depth;
  return (CITABLE.test(path) ? 2 : 4) + depth;
}

function holdLikelyOutputs(root: string, stats: Map<string, Stat>, earlierOutputs: Set<string>): Snapshot["held"] {
  const likely = [...stats].filter(([path, { isFile, bytes }]) => isFile && bytes <= COPY_BYTES_MAX && !isSource(path))
    .map(([path, { bytes, changedMs }]) => ({ path, bytes, changedMs, rank: outputRank(path, earlierOutputs) }))
    .sort((a, b) => a.rank - b.rank || b.changedMs - a.changedMs);
  const held: Snapshot["held"] = new Map();
  let room = COPIES_PER_RUN_BYTES_MAX;
  for (const { path, bytes } of likely.slice(0, HELD_FILES_MAX)) {
    room -= bytes;
    if (room < 0) break;
    try {
      held.set(path, Deno.readFileSync(`${root}/${path}`));
    } catch { /* Gone or unreadable. Its old content is then unknown. */ }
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
