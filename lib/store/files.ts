import { basename, dirname, join, resolve } from "pathe";
import { systemClock } from "../base/clock.ts";
import { CockpitError } from "../base/errors.ts";
import { isNotFound } from "../platform/file_system.ts";
import { fromNativePath } from "../platform/paths.ts";

/** Runs `attempt`; a missing file gives undefined. Any other failure is thrown, so it never looks like "empty". */
export function ifPresent<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch (error) {
    if (isNotFound(error)) return undefined;
    throw error;
  }
}

/** Where `path` really leads, even if its last parts do not exist yet. */
export function realPath(path: string): string {
  try {
    return fromNativePath(Deno.realPathSync(path));
  } catch (error) {
    if (!isMissing(error)) throw error;
    // Creating a file through a dangling link would create the link's target. A loop of links has no target.
    if (!(error instanceof Deno.errors.FilesystemLoop) && statIfPresent(path)?.isSymlink) {
      return realPath(resolve(realPath(dirname(path)), Deno.readLinkSync(path)));
    }
  }
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

/** The real path of `path`, refused if a link leads out of the sandbox: Deno checks only the path as spelled. */
export function confined(path: string, access: "read" | "write", real = realPath(path)): string {
  if (real === path) return real;
  // A committed link into .git could plant a hook.
  const entersGit = real.includes("/.git/") && !path.includes("/.git/");
  if (!entersGit && Deno.permissions.querySync({ name: access, path: real }).state === "granted") return real;
  throw new CockpitError(
    "forbidden",
    `Cannot ${access} ${path}: a link leads it to ${real}, outside the sandbox`,
    "Replace the link with a real file or folder",
  );
}

/** As `confined`, for reading. A missing file throws at once, with no search for where it would be. */
export function readable(path: string): string {
  return confined(path, "read", fromNativePath(Deno.realPathSync(path)));
}

export function readIfPresent(path: string): Uint8Array<ArrayBuffer> | undefined {
  return ifPresent(() => Deno.readFileSync(readable(path)));
}

/** The entries of a folder; none if it is missing. */
export function listFolder(path: string): Deno.DirEntry[] {
  return ifPresent(() => [...Deno.readDirSync(readable(path))]) ?? [];
}

/** As `lstat`, but undefined where nothing is there. */
export function statIfPresent(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.lstatSync(path);
  } catch (error) {
    if (!isMissing(error)) throw error;
  }
}

/** Whether nothing is at a path, or a file or a loop of links stands where one of its folders should be. */
export function isMissing(error: unknown): boolean {
  return isNotFound(error) || error instanceof Deno.errors.NotADirectory || error instanceof Deno.errors.FilesystemLoop;
}

export function isExecutable(info: Deno.FileInfo | undefined): boolean {
  return ((info?.mode ?? 0) & 0o111) !== 0;
}

/** When the file or its name last changed; infinitely late where the disk does not say. */
export function changedAtMs(info: Deno.FileInfo): number {
  return Math.max(info.mtime?.getTime() ?? Infinity, info.ctime?.getTime() ?? Infinity);
}

/** Removes a file, or a folder with all that it holds. */
export function removeIfPresent(path: string): void {
  try {
    Deno.removeSync(path, { recursive: true });
  } catch (error) {
    if (!isMissing(error)) throw error;
  }
}

/** Sets a file's times, by default to the present. */
export function touch(path: string, timeMs: number = systemClock()): void {
  Deno.utimeSync(path, new Date(timeMs), new Date(timeMs));
}

/** As `touch`, for a file whose stat is at hand, unless it was written within the last `ageMs`. */
export function touchIfOlder(path: string, { mtime }: Deno.FileInfo, ageMs: number): void {
  if (systemClock() - (mtime?.getTime() ?? 0) > ageMs) touch(path);
}

export function writeAll(file: { writeSync(bytes: Uint8Array): number }, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length;) written += file.writeSync(bytes.subarray(written));
}

/** Adds to a file in one call, so that several writers never interleave. It is created with its folder if missing. */
export function appendText(path: string, text: string): void {
  try {
    Deno.writeTextFileSync(path, text, { append: true });
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
    Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.writeTextFileSync(path, text, { append: true });
  }
}

/** As `stat`, but undefined where nothing is there, a link is broken or loops, or this user may not enter a folder on the path. */
export function statThroughLinks(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.statSync(path);
  } catch (error) {
    if (error instanceof Deno.errors.NotCapable) throw error;
  }
}

/** When the content that a path leads to was last written; 0 if there is none. */
export function writtenAtMs(path: string): number {
  return statThroughLinks(path)?.mtime?.getTime() ?? 0;
}

/** The text of a file that another program keeps, such as a package's metadata; undefined if it cannot be read. */
export function textOrNothing(path: string): string | undefined {
  try {
    return Deno.readTextFileSync(path);
  } catch (error) {
    if (error instanceof Deno.errors.NotCapable) throw error;
  }
}
