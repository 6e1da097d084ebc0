// What the pre-commit hook does with the ledger files that no commit holds yet.

import { Session } from "../core/session.ts";
import { isIgnored } from "../git/listings.ts";
import { readBlobTexts } from "../git/objects.ts";
import { trackedPath } from "../git/repository.ts";
import { isWhollyStaged, restage } from "../git/staging.ts";
import { inLedgerOrder } from "../store/ledger/event.ts";
import { allFiles } from "../store/ledger/listing.ts";
import { eventsByFile, lacking, unlessUnreadable } from "./markdown_state.ts";
import { joinFiles, noteCommitHook, type OpenedFile } from "./pack_ledger.ts";
import { noteRemovals } from "./removed.ts";
import { copyReplies } from "./replies.ts";
import { filesOfOtherBranches, type OwnedFile, uncommittedFiles } from "./uncommitted.ts";
import { examineFiles, stillUndone } from "./undone.ts";

/**
 * Joins the files that belong in this commit into one, and stages it. The others are kept out, even if they were staged:
 * those whose Markdown is not in the commit, and those of other branches. Gives the latter.
 */
export async function stageLedger(hook: Session): Promise<OwnedFile[]> {
  // The hook is a read, but this step is the write that takes in what it has noticed.
  const session = new Session(hook.caller, { ...hook.call, isRead: false });
  const { workspace } = session;
  const { git, ledger } = workspace;
  if (!git || allFiles(ledger.listing).length === 0) return [];
  const inRepository = (file: string): string => trackedPath(git, `${ledger.root}/${file}`);
  // Ignoring the whole ledger is a choice. A rule for *.jsonl is meant for other files.
  const wouldIgnore = (name: string): Promise<boolean> =>
    isIgnored(git.top, inRepository(`0000/${name}`), { evenIfTracked: true });
  if (await wouldIgnore("any.jsonl") && await wouldIgnore("any")) return [];
  noteCommitHook(workspace);
  await session.write((transaction) => copyReplies(transaction, session), { admit: false });
  await noteRemovals(session);
  const ofOtherBranches = await filesOfOtherBranches(workspace);
  await session.write(async () => {
    ledger.publishNoticed();
    const elsewhere = new Set(ofOtherBranches.map(({ file }) => file));
    // A file that a merge or cherry-pick brings is committed already, on the other side.
    const pending = (await uncommittedFiles(workspace, ["HEAD", "MERGE_HEAD", "CHERRY_PICK_HEAD"]))
      .filter((file) => !elsewhere.has(file))
      .map((file) => ({ file, ...ledger.reader.open(file) }))
      // Damage stays where it can be seen.
      .filter(({ damage }) => damage.length === 0);
    const waiting = await eventsWithoutMarkdown(session, pending);
    const { ready = [], held = [] } = Object.groupBy(
      pending,
      ({ sealed }) => sealed.some(({ event }) => waiting.has(event.id)) ? "held" : "ready",
    );
    const changed = joinFiles(workspace, ready);
    await restage(git, changed.map(inRepository), [...elsewhere, ...held.map(({ file }) => file)].map(inRepository));
  }, { admit: false });
  return ofOtherBranches;
}

/** The ids of the events whose change to a Markdown file is not in the commit. */
async function eventsWithoutMarkdown(session: Session, pending: readonly OpenedFile[]): Promise<Set<string>> {
  if (session.workspace.home) return new Set();
  const git = session.workspace.git!;
  await examineFiles(session);
  const waiting = (await stillUndone(session)).flatMap(({ events }) => events);
  const events = inLedgerOrder(pending.flatMap(({ sealed }) => sealed.map(({ event }) => event)));
  const files = [...eventsByFile(session, events).values()];
  const staged = await readBlobTexts(git.top, files.map(({ path }) => `:${trackedPath(git, path)}`), {
    hookIndex: true,
  });
  for (const [index, file] of files.entries()) {
    const missing = await unlessUnreadable(() => lacking(file, staged[index]!)) ?? file.events;
    // What the file on disk lacks too was taken out by hand. It is history, and goes in with that edit.
    if (missing.length > 0 && !await isWhollyStaged(git, trackedPath(git, file.path))) waiting.push(...missing);
  }
  return new Set(waiting.map(({ id }) => id));
}
