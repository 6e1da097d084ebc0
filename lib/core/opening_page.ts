// Every user of the machine can read a program's arguments. So the browser is given no link with a token in it, but a
// private file that leads there.

import type { Workspace } from "./workspace.ts";
import { PRIVATE_FILE_MODE } from "../platform/file_system.ts";
import { toNativePath } from "../platform/paths.ts";
import { makeLocalFolder } from "../store/cache.ts";
import { removeIfPresent } from "../store/files.ts";
import { writeAtomic } from "../store/write_atomic.ts";

/** Long enough for a browser to start. */
const LIFETIME_MS = 60_000;

/** The path of a page that redirects to `link`. Undefined if it cannot be written, as in a read-only checkout. */
export function writeOpeningPage({ local }: Workspace, link: string): string | undefined {
  const path = `${local}/open-${new URL(link).port}.html`;
  const page = `<!doctype html><meta http-equiv="refresh" content="0;url=${link}"><a href="${link}">Open cockpit</a>\n`;
  try {
    makeLocalFolder(local);
    writeAtomic(path, page, { mode: PRIVATE_FILE_MODE, durable: false });
  } catch {
    return undefined;
  }
  setTimeout(() => removeIfPresent(path), LIFETIME_MS);
  return toNativePath(path);
}
