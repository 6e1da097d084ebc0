import { basename, dirname, normalize, resolve } from "pathe";
import { SYMLINK_HOPS_MAX } from "../../base/limits.ts";
import { isWithin } from "../../base/paths.ts";
import { statIfPresent } from "../../store/files.ts";
import { isSkippedPath, type Tree } from "../../store/walk_tree.ts";

/** A path of the repository, relative to its root, or an absolute one outside it. */
export type Place = { path: string; inside: boolean; links: string[] };

/** What is already known of the repository, which spares a stat for each path. */
type KnownTree = Pick<Tree, "packages"> & { stats: Map<string, { isFile: boolean }> };

const SYSTEM = new RegExp(
  "^/(dev|proc|sys|etc|run|bin|sbin|lib\\w*|nix|gnu|snap|System|Library|Applications|opt/homebrew" +
    "|usr/(local/)?(bin|sbin|lib\\w*|share|include|etc|Cellar)|(private/)?var/(lib|cache|run|db|select)|private/etc)(/|$)" +
    "|^[A-Z]:/(Windows|Program Files[^/]*)/|/AppData/|/Library/Caches/|\\.(so(\\.\\d+)*|dylib|dll)$",
);

/** What well-known tools keep in the temporary folder. */
const SCRATCH = /\/(jest(_\w+)?|tsx-[\w-]+|(pytest-of-|torchinductor_|hsperfdata_|(v8|node)-compile-cache)[^/]*)\//;

/** What an installation keeps under its prefix. Anything else there may be the user's data. */
const INSTALLED_PARTS = "bin lib lib64 libexec share etc include ssl fonts var/cache pyvenv.cfg".split(" ");

/** Tells the project's files and outside data from what is neither: toolchain, packages, caches and the system. */
export class Places {
  readonly #toolchain = new Set<string>();
  readonly #folders = new Map<string, Place>();
  #hops = 0;

  constructor(readonly root: string, private readonly tree: KnownTree, readonly granted: string[] = []) {
    // Deno's cache is usually in a hidden folder, but these can move it to one that looks like data.
    const { DENO_DIR, XDG_CACHE_HOME } = Deno.env.toObject();
    const denoCache = DENO_DIR || XDG_CACHE_HOME && `${XDG_CACHE_HOME}/deno`;
    if (denoCache) this.addToolchain(resolve(root, denoCache));
  }

  /** Where an absolute path leads, and the repository's symlinks on the way. */
  resolve(absolute: string, { follow = true } = {}): Place {
    const path = absolute.includes("\\") && Deno.build.os === "windows" ? normalize(absolute) : absolute;
    const cut = path.lastIndexOf("/");
    if (cut <= 0) return this.#placeOf(path || "/", []);
    let folder = this.#folders.get(path.slice(0, cut));
    if (!folder) this.#folders.set(path.slice(0, cut), folder = this.resolve(path.slice(0, cut)));
    return this.#step(folder, path.slice(cut + 1), follow);
  }

  /** Notes a folder that holds an interpreter or another installed program. */
  addToolchain(folder: string): void {
    // The system's own prefix also holds `/usr/src` and the like.
    if (!isWithin(folder, this.root) && !/^\/usr(\/local)?$/.test(folder)) this.#toolchain.add(folder);
  }

  /** A program in `X/bin` belongs to an installation at `X`, if that has a `lib` it could be reading. */
  addProgram(path: string): void {
    if (basename(dirname(path)) !== "bin" || isWithin(this.root, path)) return;
    const prefix = dirname(dirname(path));
    for (const part of INSTALLED_PARTS) this.addToolchain(`${prefix}/${part}`);
  }

  /** Whether a run can rest on what is there. */
  matters({ path, inside }: Omit<Place, "links">): boolean {
    if (inside) return !isSkippedPath(path) && !this.tree.packages.some((folder) => isWithin(folder, path));
    if (this.isGranted(path)) return true;
    const apart = this.#apartFromRoot(path);
    // Hidden folders beside or above the repository hold tools' settings and caches.
    if (SYSTEM.test(path) || SCRATCH.test(apart) || apart.includes("/.") || isSkippedPath(apart)) return false;
    return !isWithin(path, this.root) && !this.#toolchain.values().some((folder) => isWithin(folder, path));
  }

  isGranted(path: string): boolean {
    return this.granted.some((grant) => isWithin(grant, path));
  }

  #apartFromRoot(path: string): string {
    let shared = this.root;
    while (!isWithin(shared, path) && shared !== dirname(shared)) shared = dirname(shared);
    return shared === "/" ? path : path.slice(shared.length);
  }

  #step(folder: Place, name: string, follow: boolean): Place {
    if (name === "" || name === ".") return folder;
    const base = folder.inside ? (folder.path === "." ? this.root : `${this.root}/${folder.path}`) : folder.path;
    const absolute = name === ".." ? dirname(base) : `${base === "/" ? "" : base}/${name}`;
    const place = this.#placeOf(absolute, folder.links);
    const readable = place.inside || this.isGranted(absolute);
    if (!follow || !readable || this.tree.stats.get(place.path)?.isFile) return place;
    if (this.#hops >= SYMLINK_HOPS_MAX || !isLink(absolute)) return place;
    const target = Deno.readLinkSync(absolute);
    this.#hops++;
    const end = this.resolve(/^(\/|[A-Za-z]:)/.test(target) ? target : `${base}/${target}`);
    this.#hops--;
    return {
      ...end,
      links: [...place.links, ...place.inside && this.matters(place) ? [place.path] : [], ...end.links],
    };
  }

  #placeOf(absolute: string, links: string[]): Place {
    if (!isWithin(this.root, absolute)) return { path: absolute, inside: false, links };
    return { path: absolute.slice(this.root.length + 1) || ".", inside: true, links };
  }
}

function isLink(path: string): boolean {
  try {
    return statIfPresent(path)?.isSymlink ?? false;
  } catch {
    // A name too long or a closed folder: the program could not get through it either.
    return false;
  }
}
