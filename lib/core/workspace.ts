import { dirname, join, normalize, relative, resolve } from "pathe";
import { type Clock, systemClock } from "../base/clock.ts";
import { CockpitError } from "../base/errors.ts";
import { hashText } from "../base/hash.ts";
import { given } from "../base/text.ts";
import { findRepository, type Repository } from "../git/repository.ts";
import { Cache, SharedCache } from "../store/cache.ts";
import { ifPresent, realPath } from "../store/files.ts";
import { Ledger } from "../store/ledger/ledger.ts";
import { keepTemporaryFilesIn } from "../store/temporary_files.ts";
import { BoardHome } from "./board_home.ts";

/** The folder that cockpit serves, and where its records live. Paths are absolute and use forward slashes. */
export class Workspace {
  /** `.context/`: what is committed with the code. Unless the board has a `home`, that is all of it. */
  readonly context: string;
  /** `.context/.local/`: what stays in this worktree. Call `makeLocalFolder` before writing to it. */
  readonly local: string;
  /** What all worktrees of the clone share. */
  readonly shared: string;
  readonly cache: Cache;
  readonly sharedCache: Cache;
  readonly ledger: Ledger;
  private found: { home: BoardHome | undefined } | undefined;

  constructor(readonly root: string, readonly git: Repository | undefined, readonly nowMs: Clock = systemClock) {
    this.context = join(root, ".context");
    this.local = join(this.context, ".local");
    // Two boards in one repository must not share leases.
    const project = git && git.top !== root ? `projects/${hashText(relative(git.top, root)).slice(0, 12)}` : "";
    this.shared = git ? join(git.commonDir, "cockpit", project) : join(this.local, "shared");
    keepTemporaryFilesIn(this.local, this.context);
    keepTemporaryFilesIn(this.shared, this.shared);
    this.cache = new Cache(this.local);
    this.sharedCache = git ? new SharedCache(this.local, this.shared) : this.cache;
    const [own, noticed] = [join(this.context, "ledger"), join(this.local, "noticed")];
    this.ledger = new Ledger(own, noticed, this.cache, this.sharedCache, () => this.home?.ledger);
  }

  /** Set if the board is shared or private. */
  get home(): BoardHome | undefined {
    this.found ??= { home: this.git && BoardHome.find(this.shared) };
    return this.found.home;
  }

  /** The folder of the board, the ADRs and the threads. */
  get board(): string {
    return this.home?.folder ?? this.context;
  }

  /** The folder of `system.md` and `config.json`, which describe the code. */
  get settings(): string {
    return this.home?.settings.isPrivate ? this.home.folder : this.context;
  }

  /** Makes the next read look at the disk again. The board may have moved under a running server. */
  refresh(): void {
    this.found = undefined;
    this.ledger.refresh();
  }
}

/** The folder named by `--repo` or `COCKPIT_REPO`, else the nearest `.context/` or git root, else `cwd`. */
export function findWorkspace(named: string | undefined, cwd: string): Workspace {
  const chosen = given(named) ?? given(Deno.env.get("COCKPIT_REPO"));
  const start = resolve(cwd, chosen ?? ".");
  if (!isFolder(start)) {
    throw new CockpitError("usage", `${start} is not a folder`, "Name a folder that exists, or create it first");
  }
  const real = realPath(start);
  return openWorkspace(chosen ? real : nearestRoot(real) ?? real);
}

/** The workspace at exactly this real path. Outside a repository this looks at parent folders, which needs a grant. */
export function openWorkspace(root: string, clock?: Clock): Workspace {
  return new Workspace(root, findRepository(root), clock);
}

/** Where this workspace lies in another worktree of the clone. */
export function rootIn({ root, git }: Workspace, worktree: Repository): string {
  return join(worktree.top, relative(git!.top, root));
}

export function isFolder(path: string): boolean {
  return ifPresent(() => Deno.statSync(path))?.isDirectory ?? false;
}

function nearestRoot(folder: string): string | undefined {
  if ([".context", ".git"].some((name) => ifPresent(() => Deno.lstatSync(join(folder, name))))) return folder;
  return dirname(folder) === folder ? undefined : nearestRoot(normalize(dirname(folder)));
}

/** Gives each workspace its own value, made on first use: for what a long-lived process remembers between calls. */
export function perWorkspace<T>(make: (workspace: Workspace) => T): (workspace: Workspace) => T {
  const values = new WeakMap<Workspace, T>();
  return (workspace) => values.getOrInsertComputed(workspace, make);
}
