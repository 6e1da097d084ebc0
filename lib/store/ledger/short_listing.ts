// Every snapshot says which files it has seen. With a file for each write that is megabytes, so the names in old folders
// are kept as a hash. If such a folder has changed, the snapshot is dropped.

import type { Listing } from "./listing.ts";

/** Merges bring files to the recent folders, and a snapshot can go on from their names. */
const FOLDERS_IN_FULL = 8;

/** A folder of a few packs is not worth hashing. */
const HASHED_CHARACTERS_MIN = 1000;

/** Sets a hash apart from a list of names, which never starts with a slash. */
const HASH_MARK = "/";

type HashOf = (folder: string, names: string) => string;

const shortListings = new WeakMap<Listing, Listing>();

export function shortListing(listing: Listing, hashOf: HashOf): Listing {
  return shortListings.getOrInsertComputed(listing, () => {
    const short = { ...listing };
    const old = Object.keys(listing).filter((folder) => /^\d+$/.test(folder)).sort().slice(0, -FOLDERS_IN_FULL);
    for (const folder of old) {
      if (listing[folder]!.length >= HASHED_CHARACTERS_MIN) {
        short[folder] = HASH_MARK + hashOf(folder, listing[folder]!);
      }
    }
    return short;
  });
}

/** The listing that `short` was made from, if the `present` one still has the folders that were hashed. */
export function fullListing(short: Listing, present: Listing, hashOf: HashOf): Listing | undefined {
  const full = { ...short };
  for (const [folder, names] of Object.entries(short)) {
    if (!names.startsWith(HASH_MARK)) continue;
    if (shortListing(present, hashOf)[folder] !== names) return undefined;
    full[folder] = present[folder]!;
  }
  return full;
}
