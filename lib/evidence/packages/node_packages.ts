// What Node's installers leave in `node_modules`. A project has a thousand packages, every verdict asks about them, and
// a stat is several times quicker than parsing a file. So the answers are cached by stat.

import { Cache } from "../../store/cache.ts";
import { textOrNothing } from "../../store/files.ts";
import { settledStampAt, type StatCache } from "../../store/stat_cache.ts";

type NpmEntry = { version?: string; link?: true; os?: string[] };

/** In the cache, this stands for a file that is missing. No version can be spelt so. */
const MISSING = "\n";

const byRoot = new Map<string, NodePackages>();

/** `root` is the workspace that keeps the cache. The packages may lie anywhere. */
export function nodePackagesFor(root: string): NodePackages {
  return byRoot.getOrInsertComputed(root, () => new NodePackages(root));
}

export class NodePackages {
  readonly #known: StatCache;

  constructor(root: string) {
    this.#known = new Cache(`${root}/.context/.local`).openStatCache("node-packages", 1);
  }

  /** Undefined if there is no package in this folder, and empty if it gives no version. */
  versionAt(folder: string): string | undefined {
    const version = this.#remember(`${folder}/package.json`, versionIn);
    return version === MISSING ? undefined : version;
  }

  /** A line for each package that npm says it installed in this `node_modules`; none if there is no such list. */
  listedByNpm(folder: string): string[] {
    const lines = this.#remember(`${folder}/.package-lock.json`, portablePackagesIn);
    return lines.split("\n").filter(Boolean);
  }

  /** Keeps what was learnt for other processes. */
  save(): void {
    this.#known.save();
  }

  #remember(path: string, read: (text: string) => string): string {
    return this.#known.remember(path, settledStampAt(path), () => {
      const text = textOrNothing(path);
      return text ? read(text) : MISSING;
    });
  }
}

function versionIn(manifest: string): string {
  try {
    // Node accepts a byte order mark there, and `JSON.parse` does not.
    return JSON.parse(manifest.replace(/^\ufeff/, "")).version?.toString() ?? "";
  } catch {
    return "";
  }
}

/** Builds for one system are left out, since `npm install` and `npm ci` pick different ones even on one machine. */
function portablePackagesIn(list: string): string {
  try {
    const packages: Record<string, NpmEntry> = JSON.parse(list).packages;
    const portable = Object.entries(packages).filter(([, { os }]) => !os);
    return portable.map(([path, { version, link }]) => `${path} ${link ? "link" : version}`).sort().join("\n");
  } catch {
    // npm is writing it.
    return "";
  }
}
