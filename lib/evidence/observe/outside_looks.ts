/** What a run learnt of paths outside the repository without opening them. Every path is absolute and normal. */
export class OutsideLooks {
  /** Files that were looked for, and that native code may then have opened. */
  readonly files = new Set<string>();
  /** The project's own code looked for these, and found them. */
  readonly found = new Set<string>();
  /** The project's own code looked for these in vain. */
  readonly missed = new Set<string>();
  /** These were sought through a link in the repository, such as `data`, and may have been found or missed. */
  readonly behindLinks = new Set<string>();
  /** A library looked for these in vain. Most are places where it might have found settings of its own. */
  readonly missedByLibrary = new Set<string>();
  /** strace saw some process look for these in vain. */
  readonly missedInTrace = new Set<string>();
  /** Those of them that a program with no hook looked for. */
  readonly missedWithoutHook = new Set<string>();
  /** Links that were resolved, and folders that were entered. From then on, the run knew them by their real paths. */
  readonly resolved = new Set<string>();
}
