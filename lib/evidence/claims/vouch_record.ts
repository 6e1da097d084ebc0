import type { TreeInput } from "../runs/run_record.ts";

/**
 * A person's statement that some changes do not affect a claim. It holds no text of any file, since an edit may be made to
 * remove a secret. A git-ignored file that no run names appears under an id that only its clone can read.
 */
export interface VouchRecord {
  /** Names exactly these changes. */
  diff: string;
  reason: string;
  /** By run, what no longer counts against it. */
  excused: Record<string, Excused>;
  /** The changed files, so that their diff can be shown again. */
  changes: VouchedChange[];
  /** The files that must stay as they were when the person vouched. */
  pins: Record<string, Pin>;
}

export interface Vouch extends VouchRecord {
  by: string;
  time: string;
}

export interface Excused {
  /** Inputs that the run names. Each is pinned. */
  paths: string[];
  /** Changes of packages, in words that give both versions. */
  packages: string[];
  /** Take the place of the run's own, and hold the changed files as they were shown. */
  trees?: TreeInput[];
}

/** The hashes are absent for a file that is new or gone. */
export interface VouchedChange {
  path: string;
  run: string;
  before?: string;
  after?: string;
}

export interface Pin {
  /** Absent for a file that must stay gone. */
  hash?: string;
  /** A hash that is blind to comments, formatting, a notebook's prose and outputs, and the functions in `unused`. */
  meaning?: string;
  unused?: string[];
  /** The pin's name is a glob, and `hash` is of this aspect of the files that match it. */
  glob?: "names" | "content";
}

export function packagesOf({ excused }: Pick<VouchRecord, "excused">): string[] {
  return [...new Set(Object.values(excused).flatMap(({ packages }) => packages))];
}
