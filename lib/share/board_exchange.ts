// One sync of a shared board with its branch on the remote.

import { asCockpitError, CockpitError } from "../base/errors.ts";
import { clip, oneLine, plural, printable } from "../base/text.ts";
import type { BoardHome } from "../core/board_home.ts";
import { kindOfEvent } from "../core/record_kind.ts";
import { type Caller, Session } from "../core/session.ts";
import { type Failure, RemoteRepository } from "../git/remote.ts";
import type { Exchange } from "../sharing/sync/target.ts";
import { removeIfPresent } from "../store/files.ts";
import { IN_HOME } from "../store/ledger/file_name.ts";
import { acquireLock, withLock } from "../store/lock.ts";
import { readText } from "../store/text_file.ts";
import { writeAtomic } from "../store/write_atomic.ts";
import { HAS_ENDED } from "./board_status.ts";
import { kindOfFile, LABEL_FILE, labelText, README } from "./branch_files.ts";
import { requireReadable } from "./merge_both.ts";
import { applyPack, duePacks } from "./pack_home.ts";
import { leaseChanges } from "./publish_leases.ts";
import { pull, type SyncContext } from "./pull.ts";
import {
  type BoardSyncState,
  mirrorPath,
  noteLedgerFile,
  readRemoteState,
  saveRemoteState,
  unpushedLedgerFiles,
  unpushedMarkdown,
} from "./remote_state.ts";

/** Texts by their path in the branch. Null removes a file. */
type Files = Map<string, string | null>;

export class BoardExchange implements Exchange {
  /** How many pushes in a row have failed though nobody else had pushed. A lost race leaves the branch moved. */
  refusals = 0;
  /** Set from the start of a push until the remote accepts one: the branch's commit at that time. */
  private failedOn: { head: string | undefined } | undefined;

  private constructor(private readonly context: SyncContext, private readonly syncState: BoardSyncState) {}

  static async open(
    caller: Caller,
    home: BoardHome,
    syncState: BoardSyncState,
    waitMs?: number,
  ): Promise<BoardExchange> {
    const { settings: { remote }, store } = home;
    const repository = await RemoteRepository.open(caller.workspace.root, { remote: remote!, store, waitMs });
    const session = new Session(caller, { operation: "sync", input: {}, isRead: true });
    const context = { session, home, repository, state: readRemoteState(home), skipped: new Map() };
    return new BoardExchange(context, syncState);
  }

  get skipped(): Map<string, CockpitError> {
    return this.context.skipped;
  }

  private get head(): string | undefined {
    return this.context.repository.heads.get(this.context.home.settings.branch);
  }

  /** Throws unless this clone's tasks are now the remote's, and every other clone still goes by those. */
  requireLiveBoard(): void {
    const unmerged = this.skipped.get("state.md");
    if (unmerged) throw unmerged;
    if (this.context.state.hasEnded) throw new CockpitError("conflict", HAS_ENDED.message, HAS_ENDED.fix);
  }

  async round(): Promise<Failure> {
    await this.pull();
    return await this.push();
  }

  async pull(): Promise<void> {
    await this.context.repository.fetch(this.context.home.settings.branch);
    this.refusals = this.failedOn && this.failedOn.head === this.head ? this.refusals + 1 : 0;
    if (this.refusals > 0) this.syncState.isRefused = true;
    if (this.head) await pull(this.context, this.head);
  }

  /** Pushes all that the remote lacks, on top of what was last pulled. `label` also updates the branch's label. */
  async push(label?: { hasEnded: boolean }): Promise<Failure> {
    const { session, home, state, repository } = this.context;
    const files = await this.unpushed();
    if (state.commit === undefined) files.set(LABEL_FILE, labelText(home.settings)).set("README.md", README);
    if (label) files.set(LABEL_FILE, labelText(home.settings, label.hasEnded));
    // A branch that was deleted comes back with its history, so that other clones still find a base to merge from.
    if (files.size === 0 && this.head) return this.accepted();
    const message = this.messageFor([...files.keys()]);
    // One folder at a time keeps each push quick.
    const [pack] = state.skipped.length === 0 ? duePacks(session.workspace, state.listing) : [];
    if (pack) files.set(pack.path, pack.text);
    for (const path of pack?.replaces ?? []) files.set(path, null);
    const commit = await repository.commit(state.commit, files, message);
    state.sent = commit;
    saveRemoteState(home, state);
    this.failedOn = { head: this.head };
    const refusal = await repository.push(home.settings.branch, commit);
    if (refusal !== undefined) return refusal;
    await repository.keep(commit);
    if (pack) await withLock(home.lock, () => applyPack(home, pack));
    for (const [path, text] of files) this.notePushed(path, text);
    state.commit = commit;
    state.sent = undefined;
    if (label) state.hasEnded = label.hasEnded;
    saveRemoteState(home, state);
    return this.accepted();
  }

  private accepted(): undefined {
    this.failedOn = undefined;
    this.syncState.isRefused = undefined;
  }

  private async unpushed(): Promise<Files> {
    const { session: { workspace }, home, state } = this.context;
    // A write replaces Markdown and adds its events under this lock, so the two are pushed together.
    using _lock = await acquireLock(home.lock);
    workspace.ledger.refresh();
    const files: Files = leaseChanges(workspace, home);
    for (const path of [...unpushedMarkdown(home, state), ...unpushedLedgerFiles(workspace, state.listing)]) {
      // What could not be merged is left alone on both sides, or the push would overwrite it.
      if (state.skipped.includes(path)) continue;
      try {
        const text = readText(`${home.folder}/${path}`)!;
        requireReadable(`${home.folder}/${path}`, text);
        files.set(path, text);
      } catch (thrown) {
        this.skipped.set(path, asCockpitError(thrown));
      }
    }
    return files;
  }

  private notePushed(path: string, text: string | null): void {
    const { home, state } = this.context;
    const kind = kindOfFile(path);
    if (kind === "events") noteLedgerFile(state, path, text !== null);
    else if (kind === "leases" && text === null) removeIfPresent(`${home.folder}/${path}`);
    else if (kind === "leases") writeAtomic(`${home.folder}/${path}`, text!, { durable: false });
    else if (kind) writeAtomic(mirrorPath(home, path), text!);
  }

  private messageFor(paths: string[]): string {
    const { workspace: { ledger }, app: { kinds } } = this.context.session;
    const ledgerFiles = paths.filter((path) => kindOfFile(path) === "events");
    const events = ledger.eventsIn(ledgerFiles.map((path) => path.slice("ledger/".length) + IN_HOME));
    const [first] = events;
    if (!first) {
      return `Update ${paths.some((path) => kindOfFile(path) !== "leases") ? "the board" : "who holds tasks"}\n`;
    }
    const summary = `${first.actor}: ${first.type} ${kindOfEvent(kinds, first.type)?.describe(first) ?? ""}`;
    const more = events.length > 1 ? `, and ${plural(events.length - 1, "more record")}` : "";
    return printable(`${clip(oneLine(summary), 100)}${more}\n`);
  }
}
