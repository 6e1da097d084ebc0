import type { Cache } from "../cache.ts";
import { ifPresent, listFolder } from "../files.ts";
import { settledStamp, StatCache } from "../stat_cache.ts";

/**
 * Which ledger files exist: for each folder, its sorted file names joined by "/". One string a folder keeps both
 * comparing and storing a listing cheap.
 */
export type Listing = Readonly<Record<string, string>>;

/** Stands in a listing for the folder of noticed events, which is outside the ledger's own. */
export const NOTICED = ".noticed";

/** Lists the ledger, reading only the folders that changed. */
export class Lister {
  private readonly namesByFolder: StatCache;

  constructor(private readonly root: string, private readonly noticed: string, cache: Cache) {
    this.namesByFolder = cache.openStatCache("ledger-listing", 1);
  }

  list(): Listing {
    const listing: Record<string, string> = {};
    // First, so that a file which is moved into the ledger meanwhile is seen at least once.
    const noticed = namesOf(listFolder(this.noticed));
    const entries = listFolder(this.root);
    // New files go to the newest folder, and on FAT and some network disks adding a file moves no time on its folder.
    const newest = entries.map(({ name }) => name).filter((name) => /^\d+$/.test(name)).sort().at(-1);
    for (const { name, isDirectory } of entries) {
      const stat = isDirectory && ifPresent(() => Deno.statSync(`${this.root}/${name}`));
      if (!stat) continue;
      const stamp = name === newest ? undefined : settledStamp(stat);
      const known = this.namesByFolder.get(name, stamp);
      listing[name] = known ?? namesOf(listFolder(`${this.root}/${name}`));
      if (known === undefined) this.namesByFolder.keep(name, stamp, listing[name]);
    }
    listing["."] = namesOf(entries);
    listing[NOTICED] = noticed;
    this.namesByFolder.save();
    return listing;
  }
}

function namesOf(entries: Deno.DirEntry[]): string {
  return entries.filter((entry) => entry.isFile && entry.name.endsWith(".jsonl")).map(({ name }) => name).sort().join(
    "/",
  );
}

export function filesIn(listing: Listing, folder: string): string[] {
  return listing[folder] ? listing[folder].split("/").map((name) => `${folder}/${name}`) : [];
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

/** The files that `listing` has and `other` lacks. */
export function filesBeyond(listing: Listing, other: Listing): string[] {
  return Object.keys(listing).flatMap((folder) => {
    if (listing[folder] === other[folder]) return [];
    const known = new Set(other[folder]?.split("/"));
    return listing[folder]!.split("/").filter((name) => name && !known.has(name)).map((name) => `${folder}/${name}`);
  });
}
