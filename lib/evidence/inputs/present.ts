import { relative } from "pathe";
import { isWithin, leavesRoot } from "../../base/paths.ts";
import { perWorkspace, type Workspace } from "../../core/workspace.ts";
import { localSettings } from "../../git/config.ts";
import { listUnignored } from "../../git/listings.ts";
import { statIfPresent } from "../../store/files.ts";
import { HashCache } from "../../store/hash_cache.ts";
import { isSkippedPath, isUndecodable, visibleEntries, walkTree } from "../../store/walk_tree.ts";
import { homeFolder } from "../../platform/user.ts";
import { type Answer, look, type LookName, type Question } from "../outside/looks.ts";
import { readWatched, type Watched } from "../outside/watched.ts";
import { CloneKeys } from "./clone_key.ts";
import { hashUndecodable } from "./undecodable.ts";

type Progress = (message: string) => void;

const cacheOf = perWorkspace(({ root }) => new HashCache(root));

/** A fresh look at a workspace, through its lasting hash cache. Call `cache.save()` when done. */
export async function presentOf(workspace: Workspace, progress?: Progress): Promise<Present> {
  return new Present(workspace, cacheOf(workspace), await allowedPaths(workspace), progress);
}

/** What `cockpit allow` has granted in this clone. */
export async function allowedPaths({ git }: Workspace): Promise<string[]> {
  return (await localSettings(git)).allow ?? [];
}

/**
 * The top of the repository, relative to the root: "." unless the board lies in a subfolder. A repository that holds
 * the home folder keeps someone's settings, and is no part of the project.
 */
export function topOf({ root, git }: Workspace): string {
  return git && git.top !== root && !isWithin(git.top, homeFolder()) ? relative(root, git.top) : ".";
}

/** The disk as it is now, looked at once however many runs ask. Make one for each request. */
export class Present {
  readonly root: string;
  readonly top: string;
  readonly #hashes = new Map<string, string | undefined>();
  readonly #walks = new Map<string, string[]>();
  readonly #answers = new Map<string, unknown>();

  /** `allowed` holds the absolute paths that `cockpit allow` named. */
  constructor(
    readonly workspace: Workspace,
    readonly cache: HashCache,
    readonly allowed: string[] = [],
    private readonly progress?: Progress,
  ) {
    this.root = workspace.root;
    this.top = topOf(workspace);
  }

  get keys(): CloneKeys {
    return this.once("keys", () => new CloneKeys(this.workspace));
  }

  get watched(): Watched {
    return this.once("watched", () => readWatched(this.workspace));
  }

  async hash(path: string): Promise<string | undefined> {
    return (await this.hashAll([path])).get(path);
  }

  /** Answers for at least these paths; undefined where there is no file. */
  async hashAll(paths: string[]): Promise<ReadonlyMap<string, string | undefined>> {
    const unknown = paths.filter((path) => !this.#hashes.has(path));
    if (unknown.length === 0) return this.#hashes;
    const found = await this.cache.hashAll(unknown, this.progress);
    for (const path of unknown) {
      const hash = found.get(path);
      const hasBadName = hash === undefined && isUndecodable(this.root, path);
      this.#hashes.set(path, hasBadName ? await hashUndecodable(this.workspace, path) : hash);
    }
    return this.#hashes;
  }

  /** Saves `hashAll` a stat. The caller must have just checked that the file's stamp is the one cached with this hash. */
  noteHash(path: string, hash: string): void {
    this.#hashes.getOrInsert(path, hash);
  }

  /** The project's files below a folder, sorted. Below the top of a larger repository, the root's own are left out. */
  filesBelow(folder: string): string[] {
    return this.#walks.getOrInsertComputed(folder, () => {
      const walked = leavesRoot(folder) ? undefined : this.#walks.get(".");
      if (walked) return walked.filter((path) => isWithin(folder, path));
      return walkTree(this.root, folder, (path) => this.entries(path)).files.sort();
    });
  }

  /** Every file of the repository that git does not ignore, sorted. */
  unignoredFiles(): Promise<string[]> {
    return this.once("unignored", async () => {
      const listed = (await listUnignored(this.root, this.top)).filter((path) => !isSkippedPath(path));
      // Git lists a submodule as one entry, and lists a tracked file that has been deleted.
      const files = listed.flatMap((path) => {
        const info = statIfPresent(`${this.root}/${path}`);
        if (info?.isDirectory) return this.filesBelow(path.replace(/\/$/, ""));
        return info || isUndecodable(this.root, path) ? [path] : [];
      });
      return [...new Set(files)].sort();
    });
  }

  entries(folder: string): Deno.DirEntry[] {
    return this.once(`entries ${folder}`, () => visibleEntries(`${this.root}/${folder}`));
  }

  exists(path: string): boolean {
    return this.once(`exists ${path}`, () => !!statIfPresent(`${this.root}/${path}`) || isUndecodable(this.root, path));
  }

  /** Whether one of this clone's own runs read this data outside the repository. */
  isWatched(absolute: string): boolean {
    return this.once("watched data", () => new Set(this.watched.data)).has(absolute);
  }

  mayLookAt(absolute: string): boolean {
    return this.isWatched(absolute) || this.allowed.some((folder) => isWithin(folder, absolute));
  }

  /** One look at what is installed or stored outside the repository. */
  look<Name extends LookName>(name: Name, question: Question<Name>): Promise<Answer<Name>> {
    return this.once(`${name} ${JSON.stringify(question)}`, () => look(this.root, name, question));
  }

  once<T>(question: string, answer: () => T): T {
    return this.#answers.getOrInsertComputed(question, answer) as T;
  }
}
