import { hashText } from "../../base/hash.ts";
import type { Cache } from "../cache.ts";
import { ifPresent, listFolder } from "../files.ts";
import { settledStamp, StatCache } from "../stat_cache.ts";
import { firstClockOfFolder, lastClockOf, lastClockOfFolder } from "./file_name.ts";

/**
 * Which ledger files exist: for each folder, its sorted file names joined by "/". One string a folder keeps both
 * comparing and storing a listing cheap.
 */
export type Listing = Readonly<Record<string, string>>;

/** Stands in a listing for the folder of noticed events, which is outside the ledger's own. */
export const NOTICED = ".noticed";

/** Lists a ledger, reading only the folders that changed. */
export class Lister {
  /** For each folder, the hash of its names and then the names. */
  private readonly namesByFolder: StatCache;
  private readonly hashes = new Map<string, { names: string; hash: string }>();

  /** `mark` is added to the name of each file. */
  constructor(private readonly root: string, cache: Cache, private readonly mark = "") {
    this.namesByFolder = cache.openStatCache(mark ? "home-listing" : "ledger-listing", 2);
  }

  list(): Listing {
    const listing: Record<string, string> = {};
    const entries = listFolder(this.root);
    // New files go to the newest folder, and on FAT and some network disks adding a file moves no time on its folder.
    const newest = newestFolder(entries.map(({ name }) => name));
    for (const { name, isDirectory } of entries) {
      const stat = isDirectory && ifPresent(() => Deno.statSync(`${this.root}/${name}`));
      if (!stat) continue;
      listing[name] = this.namesIn(name, name === newest ? undefined : settledStamp(stat));
    }
    listing["."] = namesOf(entries, this.mark);
    this.namesByFolder.save();
    return listing;
  }

  /** The hash of a folder's names. Those of a settled folder are hashed once, and not by every call. */
  hashOf(folder: string, names: string): string {
    const known = this.hashes.get(folder);
    return known?.names === names ? known.hash : hashText(names);
  }

  private namesIn(folder: string, settled: string | undefined): string {
    let entry = this.namesByFolder.get(folder, settled);
    if (entry === undefined) {
      const names = namesOf(listFolder(`${this.root}/${folder}`), this.mark);
      if (settled === undefined) return names;
      entry = `${hashText(names)}/${names}`;
      this.namesByFolder.keep(folder, settled, entry);
    }
    const hashEnd = entry.indexOf("/");
    const names = entry.slice(hashEnd + 1);
    this.hashes.set(folder, { names, hash: entry.slice(0, hashEnd) });
    return names;
  }
}

export function newestFolder(folders: readonly string[]): string | undefined {
  return folders.filter((name) => /^\d+$/.test(name)).sort().at(-1);
}

export function namesOf(entries: Deno.DirEntry[], mark = ""): string {
  const files = entries.filter(({ isFile, name }) => isFile && name.endsWith(".jsonl"));
  return files.map(({ name }) => name + mark).sort().join("/");
}

/** The files of both. The names in a folder are then no longer sorted. */
export function joinListings(first: Listing, second: Listing): Listing {
  const joined = { ...first };
  for (const [folder, names] of Object.entries(second)) {
    joined[folder] = [joined[folder], names].filter(Boolean).join("/");
  }
  return joined;
}

export function filesIn(listing: Listing, folder: string): string[] {
  return listing[folder] ? listing[folder].split("/").map((name) => `${folder}/${name}`) : [];
}

/** The listing of these files, which are given with their folders. A file that is in none is listed under ".". */
export function listingOf(files: readonly string[]): Listing {
  const names = new Map<string, string[]>();
  for (const file of files) {
    const [folder, name] = file.split("/");
    if (name === undefined) names.getOrInsert(".", []).push(file);
    else names.getOrInsert(folder!, []).push(name);
  }
  return Object.fromEntries(Array.from(names, ([folder, inFolder]) => [folder, inFolder.join("/")]));
}

export function allFiles(listing: Listing): string[] {
  return Object.keys(listing).flatMap((folder) => filesIn(listing, folder));
}

export function withoutFiles(listing: Listing, files: ReadonlySet<string>): Listing {
  const changed = { ...listing };
  for (const folder of new Set(files.values().map((file) => file.split("/")[0]!))) {
    if (changed[folder]) {
      changed[folder] = changed[folder].split("/").filter((name) => !files.has(`${folder}/${name}`)).join("/");
    }
  }
  return changed;
}

/** What `listing` has and `other` lacks. */
export function listingBeyond(listing: Listing, other: Listing): Listing {
  const beyond: Record<string, string> = {};
  for (const [folder, names] of Object.entries(listing)) {
    if (names === other[folder]) continue;
    const known = other[folder] ? new Set(other[folder].split("/")) : undefined;
    beyond[folder] = known ? names.split("/").filter((name) => !known.has(name)).join("/") : names;
  }
  return beyond;
}

export function filesBeyond(listing: Listing, other: Listing): string[] {
  return allFiles(listingBeyond(listing, other));
}

/** The files that may hold an event from `clock` on. */
export function listingFrom(listing: Listing, clock: number): Listing {
  const from: Record<string, string> = {};
  for (const [folder, names] of Object.entries(listing)) {
    if (lastClockOfFolder(folder) < clock) continue;
    const mayHold = (name: string): boolean => lastClockOf(`${folder}/${name}`) >= clock;
    from[folder] = firstClockOfFolder(folder) >= clock ? names : names.split("/").filter(mayHold).join("/");
  }
  return from;
}

/** The last `count` files by name, without going through the older folders. */
export function newestFiles(listing: Listing, count: number): string[] {
  const folders: string[][] = [];
  let found = 0;
  for (const folder of Object.keys(listing).sort().reverse()) {
    if (found >= count) break;
    folders.unshift(filesIn(listing, folder).sort());
    found += folders[0]!.length;
  }
  return folders.flat().slice(-count);
}
