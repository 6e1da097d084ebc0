// The Markdown and LaTeX files of a project. What matters in each is remembered by its stat, so few are ever opened.

import { asCockpitError } from "../../base/errors.ts";
import { TEXT_FILE_BYTES_MAX } from "../../base/limits.ts";
import type { Session } from "../../core/session.ts";
import { listByExtension } from "../../git/listings.ts";
import { readIfPresent, statIfPresent } from "../../store/files.ts";
import { settledStamp } from "../../store/stat_cache.ts";
import { isSkippedPath, walkTree } from "../../store/walk_tree.ts";
import { EXTENSIONS, syntaxOf } from "./markers.ts";

export interface DocumentFacts {
  path: string;
  /** Changes whenever its content does. Undefined if it was written too recently for its stat to show a further edit. */
  stamp?: string;
  /** It has the word that a marker starts with. */
  mayQuote: boolean;
  /** The digits of its decimals and percentages, separated by spaces. */
  numbers: string;
}

const CACHE_VERSION = 1;
const NUMBER = /\d*(?:[.,]|\{,\})\d+|\d{3,}|\d+(?=\W{0,4}%)/g;

async function documentPaths({ workspace: { root, git } }: Session): Promise<string[]> {
  // Git refuses a repository that another user owns. Ignored documents are then read too.
  const byGit = git && await listByExtension(root, Object.values(EXTENSIONS).flat()).catch(() => undefined);
  const listed = byGit ?? walkTree(root).files;
  return [...new Set(listed)].filter((path) => syntaxOf(path) && !isSkippedPath(path)).sort();
}

/** As the cache keeps it: 1 if it may quote and 0 if not, then its numbers. */
function summaryOf(absolute: string): string {
  // With its zero bytes dropped, a UTF-16 file shows its markers too, and is then refused by name.
  const text = new TextDecoder().decode(readIfPresent(absolute)).replaceAll("\0", "");
  return `${Number(/claim:/i.test(text))}${[...new Set(text.match(NUMBER))].join(" ")}`;
}

async function findDocuments(session: Session): Promise<DocumentFacts[]> {
  const { root, cache } = session.workspace;
  const paths = await documentPaths(session);
  const known = cache.openStatCache("documents", CACHE_VERSION);
  const documents = paths.flatMap((path): DocumentFacts[] => {
    try {
      const stat = statIfPresent(`${root}/${path}`);
      if (!stat?.isFile || stat.size > TEXT_FILE_BYTES_MAX) return [];
      const stamp = settledStamp(stat);
      const summary = known.remember(path, stamp, () => summaryOf(`${root}/${path}`));
      return [{ path, stamp, mayQuote: summary.startsWith("1"), numbers: summary.slice(1) }];
    } catch (error) {
      // A link that leads out of the repository is no document of this project.
      if (asCockpitError(error).code === "forbidden") return [];
      throw error;
    }
  });
  known.forgetAllBut(new Set(paths));
  known.save();
  return documents;
}

/** Those that git does not ignore. They are looked at once, until `session.refresh()`. */
export function documentsOf(session: Session): Promise<DocumentFacts[]> {
  return session.once(findDocuments);
}
