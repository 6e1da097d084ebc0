import { basename, dirname, join, relative } from "pathe";
import { SYMLINK_HOPS_MAX } from "../../base/limits.ts";
import { isWithin, leavesRoot } from "../../base/paths.ts";
import { isNameTooLong, isPathTooLong, MAY_IGNORE_CASE, storedName } from "../../platform/file_system.ts";
import { fromNativePath, isAbsolute } from "../../platform/paths.ts";
import { isSharedLibrary, isSystemPath, isSystemPrefix, isTemporaryRoot } from "../../platform/system_paths.ts";
import { homeFolder } from "../../platform/user.ts";
import { statIfPresent } from "../../store/files.ts";
import { isSkippedPath, type Tree } from "../../store/walk_tree.ts";
import { isCredential, toolPathTest } from "../outside/kinds.ts";
import { MadeLinks } from "./made_links.ts";

/** A path of the repository, relative to the root, or an absolute one outside it. */
export type Spelling = { path: string; inside: boolean };

/** `links` are the repository's symlinks on the way there. */
export type Place = Spelling & { links: string[] };

/** What is already known of the repository, which spares a stat for each path. */
export type KnownTree = Pick<Tree, "packages"> & { stats: Map<string, { isFile: boolean }> };

type Bounds = {
  root: string;
  /** The top of the repository, relative to the root. */
  top: string;
  /** The outside paths that the user named as data. */
  allowed?: string[];
  /** The command's environment. */
  env?: Record<string, string>;
};

/** What an installation keeps under its prefix. Anything else there may be the user's data. */
const INSTALLED_PARTS = [
  ...["bin", "lib", "lib64", "libexec", "share", "etc", "include", "ssl", "fonts", "var/cache", "pyvenv.cfg"],
  ...["conda-meta", "x86_64-conda-linux-gnu", "aarch64-conda-linux-gnu", "conf", "release"],
];
/** Go keeps its standard library as source, and conda keeps Go in a folder of that name. */
const GO_PARTS = ["src", "pkg", "VERSION", "go.env", "go"];

/** A part that is empty, `.` or `..`. */
const ROUNDABOUT = /\/\.{0,2}(\/|$)/;

/** Stands for a path that no file can have. Tests try those, and so do libraries that take either a path or a text. */
const NOWHERE: Place = { path: "/dev/null", inside: false, links: [] };

/** Tells the project's files and outside data from what is neither: toolchain, packages, caches and the system. */
export class Places {
  readonly root: string;
  readonly #top: string;
  readonly #allowed: string[];
  readonly #isToolPath: (path: string) => boolean;
  readonly #toolchain = new Set<string>();
  readonly #packageFolders: string[];
  /** By absolute path, with links followed. */
  readonly #places = new Map<string, Place>();
  readonly #madeLinks = new MadeLinks();
  #hops = 0;

  constructor({ root, top, allowed = [], env = Deno.env.toObject() }: Bounds, private readonly tree: KnownTree) {
    this.root = root;
    this.#top = top === "." ? root : join(root, top);
    this.#allowed = allowed;
    this.#isToolPath = toolPathTest(env);
    this.#packageFolders = [...tree.packages];
  }

  /** Where an absolute path leads. Only the repository's links are followed, and those that the run made. */
  resolve(absolute: string, { follow = true } = {}): Place {
    const known = follow ? this.#places.get(absolute) : undefined;
    if (known) return known;
    if (isPathTooLong(absolute)) return NOWHERE;
    const path = fromNativePath(absolute);
    const cut = path.lastIndexOf("/");
    if (cut <= 0) return { ...this.spell(path || "/"), links: [] };
    const place = this.#step(this.resolve(path.slice(0, cut)), path.slice(cut + 1), follow);
    if (follow) this.#places.set(absolute, place);
    return place;
  }

  /** From now on, the link leads to `target`. That may be relative to its folder. */
  addLink(link: Spelling, target: string): void {
    this.#madeLinks.add(link.path, target);
    this.#places.clear();
  }

  /** For a path that was removed or replaced. */
  forgetLinks({ path }: Spelling): void {
    if (this.#madeLinks.remove(path)) this.#places.clear();
  }

  /** Where a link that the run made leads; undefined for any other path. */
  targetOfMadeLink(absolute: string): string | undefined {
    return this.#madeLinks.targetOf(this.resolve(absolute, { follow: false }).path);
  }

  /** A quick test of whether `resolve` could lead a path into the repository. It has false positives only. */
  mayBeInside(absolute: string): boolean {
    return absolute.startsWith(this.#top) || ROUNDABOUT.test(absolute) || !this.#madeLinks.isEmpty;
  }

  /** How a record spells a normal absolute path. */
  spell(absolute: string): Spelling {
    if (isWithin(this.root, absolute)) return { path: absolute.slice(this.root.length + 1) || ".", inside: true };
    return isWithin(this.#top, absolute)
      ? { path: relative(this.root, absolute), inside: true }
      : { path: absolute, inside: false };
  }

  /** Notes a folder that holds an interpreter, another installed program or packages. */
  addToolchain(folder: string): void {
    const { path, inside } = this.spell(folder);
    // The system's own prefix also holds `/usr/src` and the like.
    if (isWithin(folder, this.root) || isSystemPrefix(folder)) return;
    if (inside) this.#packageFolders.push(path);
    else this.#toolchain.add(folder);
  }

  /** A program in `X/bin` belongs to an installation at `X`. */
  addProgram(path: string): void {
    if (basename(dirname(path)) !== "bin" || this.spell(path).inside) return;
    const prefix = dirname(dirname(path));
    // Many programs are installed there, and keep their users' data beside them.
    if (prefix === homeFolder() || basename(prefix) === ".local") return;
    const parts = [...INSTALLED_PARTS, ...basename(path) === "go" ? GO_PARTS : []];
    for (const part of parts) this.addToolchain(`${prefix}/${part}`);
  }

  /** Whether a run can rest on what is there. */
  matters({ path, inside }: Spelling): boolean {
    if (inside) return !isSkippedPath(path) && !this.#packageFolders.some((folder) => isWithin(folder, path));
    // A library is followed as a program is, and only in the clone that loaded it.
    return !isCredential(path) && !isSharedLibrary(path) && !isWithin(path, this.root) && !this.isInstalled(path);
  }

  /** Whether a path outside belongs to the system, a toolchain, a package or a tool. */
  isInstalled(path: string): boolean {
    if (isSkippedPath(this.#apartFromRoot(path))) return true;
    if (this.#toolchain.values().some((folder) => isWithin(folder, path))) return true;
    if (this.#allowed.some((folder) => isWithin(folder, path))) return false;
    // A repository may itself lie in a system folder or a tool's, with its data beside it.
    const isNear = isWithin(dirname(this.#top), path) && dirname(this.#top) !== "/";
    if (isSystemPath(path) && !isNear && !this.#isInHome(path)) return true;
    return this.#isToolPath(path) && !(isNear && this.#isToolPath(this.#top));
  }

  /** Whether a folder outside holds all kinds of things, so that as a whole it says nothing about a run. */
  isGeneralFolder(folder: string): boolean {
    return isTemporaryRoot(folder) || isWithin(folder, homeFolder()) || isWithin(folder, this.root);
  }

  #isInHome(path: string): boolean {
    return homeFolder() !== "/" && isWithin(homeFolder(), path);
  }

  /** A path without the leading folders that it shares with the root. */
  #apartFromRoot(path: string): string {
    let shared = this.root;
    while (!isWithin(shared, path) && shared !== dirname(shared)) shared = dirname(shared);
    return shared === "/" ? path : path.slice(shared.length);
  }

  #absoluteOf({ path, inside }: Spelling): string {
    if (!inside) return path;
    return path === "." || leavesRoot(path) ? join(this.root, path) : `${this.root}/${path}`;
  }

  /** A program may spell a path in another case than the disk does, and a record must name the file that it got. */
  #asStored(folder: string, name: string): string {
    const absolute = `${folder}/${name}`;
    if (!MAY_IGNORE_CASE) return absolute;
    // The folders above the repository cannot be looked at.
    if (isWithin(absolute.toLowerCase(), this.root.toLowerCase())) return this.root.slice(0, absolute.length);
    const { path, inside } = this.spell(absolute);
    return inside && !this.tree.stats.has(path) ? `${folder}/${storedName(absolute)}` : absolute;
  }

  #step(folder: Place, name: string, follow: boolean): Place {
    if (isNameTooLong(name)) return NOWHERE;
    // What lies below a name that is not UTF-8 cannot be reached, so that name is recorded instead.
    const isUnreachable = folder.path.includes("\ufffd") && folder.inside && !statIfPresent(this.#absoluteOf(folder));
    if (name === "" || name === "." || isUnreachable) return folder;
    const base = this.#absoluteOf(folder);
    const absolute = name === ".." ? dirname(base) : this.#asStored(base === "/" ? "" : base, name);
    const place = { ...this.spell(absolute), links: folder.links };
    if (!follow || this.#hops >= SYMLINK_HOPS_MAX) return place;
    const madeTarget = this.#madeLinks.targetOf(place.path);
    const target = madeTarget ?? this.#targetOnDisk(place, absolute);
    if (target === undefined) return place;
    this.#hops++;
    const end = this.resolve(isAbsolute(target) ? target : `${base}/${target}`);
    this.#hops--;
    const thisLink = this.matters(place) && madeTarget === undefined ? [place.path] : [];
    return { ...end, links: [...place.links, ...thisLink, ...end.links] };
  }

  #targetOnDisk({ path, inside }: Spelling, absolute: string): string | undefined {
    const mayBeLink = inside && !this.tree.stats.get(path)?.isFile;
    return mayBeLink && isLink(absolute) ? Deno.readLinkSync(absolute) : undefined;
  }
}

function isLink(path: string): boolean {
  try {
    return statIfPresent(path)?.isSymlink ?? false;
  } catch {
    // A name too long or an unreadable folder: the program could not get through it either.
    return false;
  }
}
