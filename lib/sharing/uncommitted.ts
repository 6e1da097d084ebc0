// A ledger file that is not yet committed follows a checkout, as every untracked file does. But it belongs to the branch
// that it was written on: a claim about that branch's code must not show on another, or be committed there.
//
// A write that changed Markdown is not listed here, since it goes wherever that text does.

import { hashText } from "../base/hash.ts";
import { REFLOG_ENTRIES_MAX } from "../base/limits.ts";
import { isFleeting, kindOfEvent, type RecordKind } from "../core/record_kind.ts";
import type { Session } from "../core/session.ts";
import { Transaction } from "../core/transaction.ts";
import { Workspace } from "../core/workspace.ts";
import { filesInCommit } from "../git/objects.ts";
import { recentCheckouts, stashCommits } from "../git/reflog.ts";
import { currentBranch, headStamp, refChecker } from "../git/refs.ts";
import { type Repository, trackedPath } from "../git/repository.ts";
import {
  appendText,
  confined,
  ifPresent,
  listFolder,
  readable,
  removeIfPresent,
  statIfPresent,
} from "../store/files.ts";
import { allFiles, listingBeyond, listingOf } from "../store/ledger/listing.ts";
import { writeAtomic } from "../store/write_atomic.ts";
import { eventsByFile } from "./markdown_state.ts";

/** A ledger file that was written on a branch, and may not be committed yet. */
export interface OwnedFile {
  branch: string;
  file: string;
  scope: RecordKind["scope"];
}

const CACHE_NAME = "branch-files";
const CACHE_VERSION = 1;

const folderOf = ({ local }: Workspace): string => `${local}/uncommitted`;
/** One list for each branch, so that a call opens none unless another branch has one. */
const listName = (branch: string): string => hashText(branch).slice(0, 16);

/** The files of the ledger that none of these commits holds. Outside a repository there are none. */
export async function uncommittedFiles({ git, ledger }: Workspace, commits = ["HEAD"]): Promise<string[]> {
  if (!git) return [];
  const folder = trackedPath(git, ledger.root);
  let uncommitted = ledger.ownListing;
  for (const files of await Promise.all(commits.map((commit) => filesInCommit(git, commit, folder)))) {
    uncommitted = listingBeyond(uncommitted, listingOf(files));
  }
  return allFiles(uncommitted);
}

/** After a write, under its lock. */
export async function noteBranch(transaction: Transaction, session: Session): Promise<void> {
  const { workspace, app } = session;
  const events = transaction.sealed.map(({ event }) => event).filter((event) => !isFleeting(app.kinds, event));
  if (!workspace.git || !transaction.changesLedger || events.length === 0) return;
  const branch = await currentBranch(workspace.git);
  if (branch === null || eventsByFile(session, events).size > 0) return;
  const isForTree = events.some(({ type }) => kindOfEvent(app.kinds, type)?.scope === "tree");
  addToLists(workspace, [{ branch, file: transaction.ledgerFile, scope: isForTree ? "tree" : "everyone" }]);
}

export function addToLists(workspace: Workspace, files: readonly OwnedFile[]): void {
  for (const [branch, own] of Map.groupBy(files, ({ branch }) => branch)) {
    appendText(confined(`${folderOf(workspace)}/${listName(branch)}`, "write"), own.map(lineOf).join(""));
  }
}

function lineOf({ branch, file, scope }: OwnedFile): string {
  return `${branch}\t${file}\t${scope}\n`;
}

function readList(workspace: Workspace, name: string): OwnedFile[] {
  const text = ifPresent(() => Deno.readTextFileSync(readable(`${folderOf(workspace)}/${name}`))) ?? "";
  return Array.from(text.matchAll(/^(.+)\t(.+)\t(tree|everyone)$/gm), ([, branch, file, scope]) => (
    { branch: branch!, file: file!, scope: scope === "tree" ? "tree" : "everyone" }
  ));
}

/** The files that were written on a branch. Some may have been committed since. */
export function filesOfBranch(workspace: Workspace, branch: string): OwnedFile[] {
  return readList(workspace, listName(branch));
}

/** Shortens the list of the branch that is checked out, which otherwise happens only once it has been left. */
export function forgetCommitted(session: Session): Promise<void> {
  const { workspace } = session;
  return session.write(async () => {
    const branch = workspace.git && await currentBranch(workspace.git);
    const listed = branch ? filesOfBranch(workspace, branch) : [];
    if (!branch || listed.length === 0) return;
    // A file that is missing was packed or dropped, unless a stash has it.
    const mayReturn = (await stashCommits(workspace.git!)).length > 0;
    const missing = mayReturn ? listed.filter(({ file }) => !statIfPresent(workspace.ledger.pathOf(file))) : [];
    const kept = [...await withoutCommitted(workspace, listed), ...missing];
    writeAtomic(`${folderOf(workspace)}/${listName(branch)}`, kept.map(lineOf).join(""));
  }, { admit: false });
}

/** The uncommitted files that belong to other branches. It starts git only at the first call after HEAD has moved. */
export async function filesOfOtherBranches(workspace: Workspace): Promise<OwnedFile[]> {
  const { git, cache, ledger } = workspace;
  if (!git) return [];
  const lists = listFolder(folderOf(workspace)).map(({ name }) => name);
  if (lists.length === 0) return [];
  const branch = await currentBranch(git);
  if (branch === null) return [];
  const others = lists.filter((name) => name !== listName(branch));
  if (others.length === 0) return [];
  const exists = await refChecker(git);
  let files = others.flatMap((name) => readList(workspace, name));
  const stamp = headStamp(git);
  if (cache.read<string>(CACHE_NAME, CACHE_VERSION) !== stamp) {
    files = await followCheckouts(git, await withoutCommitted(workspace, files));
    try {
      for (const name of others) removeIfPresent(`${folderOf(workspace)}/${name}`);
      addToLists(workspace, files);
      cache.write(CACHE_NAME, CACHE_VERSION, stamp);
    } catch {
      // In a read-only folder, each call works it out again.
    }
  }
  return files.filter((owned) =>
    owned.branch !== branch && exists(`refs/heads/${owned.branch}`) && statIfPresent(ledger.pathOf(owned.file))
  );
}

async function withoutCommitted({ git, ledger }: Workspace, files: OwnedFile[]): Promise<OwnedFile[]> {
  const present = files.filter(({ file }) => statIfPresent(ledger.pathOf(file)));
  if (present.length === 0) return [];
  const folder = trackedPath(git!, ledger.root);
  // One that its branch has committed is here because a squash merge or a cherry-pick is bringing it.
  const commits = new Set(["HEAD", ...present.map(({ branch }) => `refs/heads/${branch}`)]);
  const committed = await Promise.all([...commits].map((commit) => filesInCommit(git!, commit, folder)));
  const held = new Set(committed.flat());
  return present.filter(({ file }) => !held.has(file));
}

/** Work moves with its author to a branch at the same commit, as after `git checkout -b`: the code is the same there. */
async function followCheckouts(git: Repository, files: OwnedFile[]): Promise<OwnedFile[]> {
  const checkouts = files.length > 0 ? await recentCheckouts(git, REFLOG_ENTRIES_MAX) : [];
  return files.map((owned) => {
    let { branch } = owned;
    const lastLeft = checkouts.findLastIndex(({ from }) => from === branch);
    for (const { from, to, sameCommit } of lastLeft === -1 ? [] : checkouts.slice(lastLeft)) {
      if (from === branch && sameCommit) branch = to;
    }
    return { ...owned, branch };
  });
}
