// Paths as records spell them: forward slashes, and "." for the root. These normalise nothing, unlike pathe's.

/** Whether a path starts by going up, as those do that lie beside a board in a subfolder of its repository. */
export function leavesRoot(path: string): boolean {
  return path === ".." || path.startsWith("../");
}

/** Whether `path` is `folder` or lies below it, going by their spelling alone. */
export function isWithin(folder: string, path: string): boolean {
  if (folder === ".") return !leavesRoot(path);
  // "../.." holds "../x", and not the other way round.
  if (folder.endsWith("..") && leavesRoot(folder)) return leavesRoot(path) && !isWithin(`${folder}/../`, `${path}/`);
  return path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}

/** An object keyed by paths. It inherits nothing, so a file named `constructor` is a key like any other. */
export function byPath<Value>(entries: Iterable<readonly [string, Value]> = []): Record<string, Value> {
  return Object.setPrototypeOf(Object.fromEntries(entries), null);
}

/** Whether `path` lies strictly below `folder`, which has no final slash. */
export function isBelow(folder: string, path: string): boolean {
  return path.startsWith(`${folder}/`);
}

export function extensionOf(path: string): string {
  const dot = path.lastIndexOf(".");
  return dot < 0 || path.includes("/", dot) ? "" : path.slice(dot);
}

export function parentOf(path: string): string {
  return path.includes("/") ? path.slice(0, path.lastIndexOf("/")) : ".";
}

export function childOf(folder: string, name: string): string {
  return folder === "." ? name : `${folder}/${name}`;
}

/** The path itself, then each folder above it, short of the root. */
export function* ancestry(path: string): Generator<string> {
  for (let at = path.length; at > 0; at = path.lastIndexOf("/", at - 1)) yield path.slice(0, at);
}

/** Each folder that holds one of these paths, at any depth. The root is among them only if it holds one directly. */
export function foldersAbove(paths: string[]): Set<string> {
  const parents = new Set(paths.map(parentOf));
  return new Set(parents.values().flatMap(ancestry));
}
