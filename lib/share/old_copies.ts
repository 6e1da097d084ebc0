// The board's Markdown files stay in `.context/` after the move, and may still be changed there. A hand edit has no
// event, so it reaches the shared board by merging how the file differs from its last version that was taken in.

import { relative } from "pathe";
import { hashText } from "../base/hash.ts";
import { MOVED_VERSIONS_MAX } from "../base/limits.ts";
import type { RecordKind } from "../core/record_kind.ts";
import type { Session } from "../core/session.ts";
import type { Transaction } from "../core/transaction.ts";
import type { Workspace } from "../core/workspace.ts";
import { findCommits } from "../git/history.ts";
import { readBlobTexts } from "../git/objects.ts";
import { plainText, readText } from "../store/text_file.ts";
import { markdownIn } from "./branch_files.ts";

declare module "../store/ledger/event.ts" {
  interface EventData {
    /** The shared board has all that these versions of the files in `.context/` say. */
    "board.taken_in": { versions: string[] };
  }
}

export const takenIn: RecordKind<string[], "board.taken_in"> = {
  name: "taken-in",
  version: 1,
  scope: "everyone",
  types: ["board.taken_in"],
  initial: () => [],
  apply(versions, { data }) {
    versions.push(...data.versions);
  },
  describe: () => "The shared board took in the files of .context/",
};

/** A version that was taken in and may never be committed, and the committed one that it followed. */
type Uncommitted = { text: string; after: string };

const CACHE_VERSION = 1;

export function versionOf(text: string): string {
  return hashText(plainText(text)).slice(0, 16);
}

/** Merges the edits of the files in `.context/` into the board. Throws, with nothing changed, if one cannot be read. */
export async function mergeCopies(session: Session, transaction: Transaction): Promise<void> {
  const { workspace, workspace: { context, board, cache } } = session;
  const known = new Set(session.fold(takenIn));
  const merged: { path: string; text: string; copy: Uncommitted }[] = [];
  for (const path of markdownIn(context)) {
    const text = readText(`${context}/${path}`)!;
    if (known.has(versionOf(text))) continue;
    const { mergeBoth, requireReadable } = await import("./merge_both.ts");
    requireReadable(`${context}/${path}`, text);
    const committed = (await committedVersions(workspace, path)).find((old) => known.has(versionOf(old))) ?? "";
    const last = cache.read<Uncommitted>(cacheName(path), CACHE_VERSION);
    const base = last?.after === versionOf(committed) ? last.text : committed;
    const copy = { text, after: versionOf(committed) };
    merged.push({ path, copy, text: mergeBoth(path, [base, transaction.read(`${board}/${path}`) ?? "", text]) });
  }
  if (merged.length === 0) return;
  for (const { path, text, copy } of merged) {
    transaction.replace(`${board}/${path}`, text);
    transaction.afterCommit(() => void cache.write(cacheName(path), CACHE_VERSION, copy));
  }
  transaction.record("board.taken_in", { versions: merged.map(({ copy }) => versionOf(copy.text)) });
}

function cacheName(path: string): string {
  return `taken-in-${hashText(path).slice(0, 12)}`;
}

/** Newest first. */
export async function committedVersions(
  { git, context }: Workspace,
  path: string,
  count = MOVED_VERSIONS_MAX,
): Promise<string[]> {
  const tracked = relative(git!.top, `${context}/${path}`);
  const commits = await findCommits(git!.top, { revisions: ["HEAD"], paths: [tracked], count });
  return await readBlobTexts(git!.top, commits.map((commit) => `${commit}:${tracked}`));
}
