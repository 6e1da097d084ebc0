/** Whether `path` is `folder` or lies below it, going by their spelling alone. The folder "." holds every path. */
export function isWithin(folder: string, path: string): boolean {
  return folder === "." || path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}

/** Whether `path` lies strictly below `folder`, which has no final slash. */
export function isBelow(folder: string, path: string): boolean {
  return path.startsWith(`${folder}/`);
}
