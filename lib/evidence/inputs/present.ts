import { isWithin } from "../../base/paths.ts";
import { perWorkspace, type Workspace } from "../../core/workspace.ts";
import { localSettings } from "../../git/repository.ts";
import { statIfPresent } from "../../store/files.ts";
import { HashCache } from "../../store/hash_cache.ts";
import { visibleEntries, walkTree } from "../../store/walk_tree.ts";

type Progress = (message: string) => void;

const cacheOf = perWorkspace(({ root }) => new HashCache(root));

/** A fresh look at a workspace, through its lasting hash cache. Call `cache.save()` when done. */
export async function presentOf(workspace: Workspace, progress?: Progress): Promise<Present> {
  return new Present(workspace.root, cacheOf(workspace), await allowedPaths(workspace), progress);
}

/** What `cockpit allow` has granted in this clone. */
export async function allowedPaths({ git }: Workspace): Promise<string[]> {
  return (await localSettings(git)).allow ?? [];
}

/** The disk as it is now, looked at once however many runs ask. Make one for each request. */
export class Present {
  readonly #hashes = new Map<string, string | undefined>();
  readonly #walks = new Map<string, string[]>();
  readonly #answers = new Map<string, unknown>();

  /** `granted` holds the absolute paths that `cockpit allow` opened. */
  constructor(
    readonly root: string,
    readonly cache: HashCache,
    readonly granted: string[] = [],
    private readonly progress?: Progress,
  ) {}

  async hash(path: string): Promise<string | undefined> {
    return (await this.hashAll([path])).get(path);
  }

  /** Answers for at least these paths; undefined where there is no file. */
  async hashAll(paths: string[]): Promise<ReadonlyMap<string, string | undefined>> {
    const unknown = paths.filter((path) => !this.#hashes.has(path));
    const found = await this.cache.hashAll(unknown, this.progress);
    for (const path of unknown) this.#hashes.set(path, found.get(path));
    return this.#hashes;
  }

  /** The project's files below a folder, sorted. */
  filesBelow(folder: string): string[] {
    return this.#walks.getOrInsertComputed(folder, () => {
      const files = this.#walks.get(".")?.filter((path) => isWithin(folder, path));
      return files ?? walkTree(this.root, folder).files.sort();
    });
  }

  entries(folder: string): Deno.DirEntry[] {
    return this.once(`entries ${folder}`, () => visibleEntries(`${this.root}/${folder}`));
  }

  exists(path: string): boolean {
    return this.once(`exists ${path}`, () => statIfPresent(`${this.root}/${path}`) !== undefined);
  }

  isGranted(absolute: string): boolean {
    return this.granted.some((grant) => isWithin(grant, absolute));
  }

  once<T>(question: string, answer: () => T): T {
    return this.#answers.getOrInsertComputed(question, answer) as T;
  }
}
