// What reaches the code's branch after the board has moved: from a branch that was opened before the move, a teammate
// who has not joined, or a clone whose pushes are refused. Whoever sees it first writes it into the shared board.

import { relative } from "pathe";
import { hashText } from "../base/hash.ts";
import { MOVED_VERSIONS_MAX } from "../base/limits.ts";
import type { BoardHome } from "../core/board_home.ts";
import type { RecordKind } from "../core/record_kind.ts";
import type { Session } from "../core/session.ts";
import type { Transaction } from "../core/transaction.ts";
import type { Workspace } from "../core/workspace.ts";
import { findCommits } from "../git/history.ts";
import { readBlobTexts } from "../git/objects.ts";
import { eventsByFile, withEvents, withLaterEvents } from "../sharing/markdown_state.ts";
import { unlessUnreadable } from "../sharing/undone.ts";
import { ifPresent, statIfPresent } from "../store/files.ts";
import type { LedgerEvent } from "../store/ledger/event.ts";
import { lastClockOf } from "../store/ledger/file_name.ts";
import { allFiles, filesBeyond, type Listing } from "../store/ledger/listing.ts";
import { stampOf } from "../store/stat_cache.ts";
import { plainText, readText } from "../store/text_file.ts";
import { threadNames } from "../threads/storage/folder.ts";
import { markerPath } from "./marker.ts";
import { belongsInHome } from "./shared_events.ts";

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
  apply: (versions, { data }) => void versions.push(...data.versions),
  describe: () => "The shared board took in the files of .context/",
};

/** What this worktree held when it was last looked through. */
type Seen = { board: string; listing: Listing; stamps: string };

const CACHE_NAME = "taken-in";
const CACHE_VERSION = 1;

export function versionOf(text: string): string {
  return hashText(plainText(text)).slice(0, 16);
}

/** The board's Markdown files in a folder, by their paths in it. */
export function markdownIn(folder: string): string[] {
  const threads = threadNames(`${folder}/threads`).map((name) => `threads/${name}`);
  return ["state.md", "decisions.md", ...threads].filter((path) => statIfPresent(`${folder}/${path}`));
}

/** Takes in what is new in this worktree. With nothing new, it costs a few stats. */
export async function takeInNews(session: Session, home: BoardHome): Promise<void> {
  const { workspace, workspace: { ledger, cache } } = session;
  const stored = cache.read<Seen>(CACHE_NAME, CACHE_VERSION);
  const seen = stored?.board === home.settings.board ? stored : undefined;
  const now: Seen = { board: home.settings.board, listing: ledger.ownListing, stamps: stampsOfCopies(workspace) };
  const files = filesBeyond(now.listing, seen?.listing ?? {});
  if (files.length === 0 && now.stamps === seen?.stamps) return;
  // On a branch from before the move, the files say what was so then. They count once they are merged.
  const withMarkdown = now.stamps !== seen?.stamps && statIfPresent(markerPath(workspace)) !== undefined;
  const isDue = withMarkdown || eventsNotInHome(session, home, files).length > 0;
  const isDone = !isDue ||
    await session.writeIfAble((transaction) => takeIn(session, transaction, files, withMarkdown));
  if (isDone) cache.write(CACHE_NAME, CACHE_VERSION, now);
}

/** False if some file cannot be read now, as in the middle of a merge. */
export async function takeIn(
  session: Session,
  transaction: Transaction,
  ledgerFiles: string[],
  withMarkdown: boolean,
): Promise<boolean> {
  const events = eventsNotInHome(session, session.workspace.home!, ledgerFiles);
  const isMerged = !withMarkdown || await unlessUnreadable(() => mergeCopies(session, transaction));
  const texts = await unlessUnreadable(() =>
    Array.from(eventsByFile(session, events).values(), (file) => {
      return [file.path, withEvents(withLaterEvents(session, file), transaction.read(file.path) ?? "")] as const;
    })
  );
  if (!texts) return false;
  for (const [path, text] of texts) transaction.replace(path, text);
  transaction.copy(events);
  return isMerged === true;
}

function stampsOfCopies(workspace: Workspace): string {
  const paths = ["state.md", "decisions.md", "threads"].map((path) => `${workspace.context}/${path}`);
  return [...paths, markerPath(workspace)].map((path) => ifPresent(() => stampOf(Deno.statSync(path)))).join();
}

export function eventsNotInHome(
  { workspace: { ledger }, app }: Session,
  home: BoardHome,
  files: string[],
): LedgerEvent[] {
  const events = ledger.reader.read(files, () => true).events.filter((event) => belongsInHome(home, app.kinds, event));
  if (events.length === 0) return [];
  const homeFiles = allFiles(ledger.homeListing).filter((file) => lastClockOf(file) >= events[0]!.clock);
  const inHome = new Set(ledger.reader.read(homeFiles, () => true).events.map(({ id }) => id));
  return events.filter(({ id }) => !inHome.has(id));
}

/** Merges in how each file in `.context/` differs from its last version that was taken in. That brings hand edits. */
async function mergeCopies(session: Session, transaction: Transaction): Promise<true> {
  const { workspace, workspace: { context, board } } = session;
  const known = new Set(session.fold(takenIn));
  const merged = new Map<string, { text: string; version: string }>();
  for (const path of markdownIn(context)) {
    const copy = readText(`${context}/${path}`)!;
    if (known.has(versionOf(copy))) continue;
    const { mergeBoth } = await import("./merge_both.ts");
    const { requireReadable } = await import("./pull.ts");
    requireReadable(`${context}/${path}`, copy);
    const base = (await committedVersions(workspace, path)).find((text) => known.has(versionOf(text))) ?? "";
    const text = mergeBoth(path, [base, transaction.read(`${board}/${path}`) ?? "", copy]);
    merged.set(path, { text, version: versionOf(copy) });
  }
  for (const [path, { text }] of merged) transaction.replace(`${board}/${path}`, text);
  const versions = Array.from(merged.values(), ({ version }) => version);
  if (versions.length > 0) transaction.record("board.taken_in", { versions });
  return true;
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
