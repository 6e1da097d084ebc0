import { basename } from "pathe";
import { isoTime } from "../base/clock.ts";
import { CockpitError } from "../base/errors.ts";
import { newId } from "../base/ids.ts";
import { TEXT_FILE_BYTES_MAX } from "../base/limits.ts";
import { isBelow } from "../base/paths.ts";
import { byteLength } from "../base/text.ts";
import { statIfPresent } from "../store/files.ts";
import {
  type EventData,
  type EventType,
  type LedgerEvent,
  type SealedEvent,
  sealEvent,
} from "../store/ledger/event.ts";
import { fileHolding, fileNameOf, KEEP_LEDGER_RULE } from "../store/ledger/file_name.ts";
import { decodeText, encodeText, readBytes, stillHolds } from "../store/text_file.ts";
import { type StagedFile, stageFile } from "../store/write_atomic.ts";
import type { Actor } from "./actor.ts";
import type { Workspace } from "./workspace.ts";

/** A file that a write has read. Each member is undefined while the file is missing. */
interface FileVersions {
  bytesBefore: Uint8Array | undefined;
  before: string | undefined;
  after: string | undefined;
}

/** The changes of one write. Nothing reaches the disk until its body has returned, so a refusal changes nothing. */
export class Transaction {
  /** Its events. Once `sendHome` has taken some, those that are left for this worktree's ledger. */
  sealed: SealedEvent[] = [];
  private forHome: SealedEvent[] = [];
  readonly followUps: (() => void | Promise<void>)[] = [];
  private readonly files = new Map<string, FileVersions>();

  /**
   * `clock` is the highest that this worktree has seen, and `prev` the hash of its newest event.
   * With `isLocal`, the events are what a read has noticed, and go to a folder that git ignores.
   */
  constructor(
    private readonly workspace: Workspace,
    private readonly actor: Actor,
    private head: { clock: number; prev: string | null },
    private readonly isLocal: boolean,
  ) {}

  /** False if it records nothing, or only what a read has noticed. */
  get changesLedger(): boolean {
    return this.sealed.length > 0 && !this.isLocal;
  }

  /** The name of the file that its events go to, in the ledger's folder. */
  get ledgerFile(): string {
    return fileHolding(this.sealed).name;
  }

  get changedFiles(): (FileVersions & { path: string; after: string })[] {
    const changed = [...this.files].filter(([, { before, after }]) => before !== after);
    return changed.map(([path, file]) => ({ ...file, path, after: file.after! }));
  }

  /** A text file as this write has it so far; undefined if it is missing. */
  read(path: string): string | undefined {
    if (!this.files.has(path)) {
      const bytesBefore = readBytes(path);
      const text = bytesBefore && decodeText(bytesBefore, path);
      this.files.set(path, { bytesBefore, before: text, after: text });
    }
    return this.files.get(path)!.after;
  }

  /** Replaces a text file, unless an editor changes it first: then the whole write starts over. */
  replace(path: string, text: string): void {
    // A character takes at most three bytes, so most texts need not be encoded to be measured.
    if (text.length * 3 > TEXT_FILE_BYTES_MAX && byteLength(text) > TEXT_FILE_BYTES_MAX) {
      const message = `${path} would grow past ${TEXT_FILE_BYTES_MAX / 2 ** 20} MB`;
      throw new CockpitError("too_large", message, "Move its older parts to another file");
    }
    this.read(path);
    this.files.get(path)!.after = text;
  }

  /** Adds an event. `origin` is for one that someone else caused, or that happened earlier, as in an import. */
  record<Type extends EventType>(
    type: Type,
    data: EventData[Type],
    origin: { actor?: string; time?: string } = {},
  ): void {
    const sealed = sealEvent({
      id: newId("ev", 12),
      clock: this.head.clock + 1,
      time: origin.time ?? isoTime(this.workspace.nowMs()),
      actor: origin.actor ?? this.actor.name,
      via: this.actor.via,
      type,
      prev: this.head.prev,
      data,
    });
    this.sealed.push(sealed);
    this.head = { clock: sealed.event.clock, prev: sealed.event.hash };
  }

  /** Takes in events that were written elsewhere or were lost, exactly as they were. */
  copy(events: readonly LedgerEvent[]): void {
    for (const event of events) {
      this.sealed.push(sealEvent(event));
      this.head = { ...this.head, clock: Math.max(this.head.clock, event.clock) };
    }
  }

  /** Has these of its events written to the ledger in the board's home. */
  sendHome(belongsThere: (event: LedgerEvent) => boolean): void {
    this.forHome = this.sealed.filter(({ event }) => belongsThere(event));
    this.sealed = this.sealed.filter(({ event }) => !belongsThere(event));
  }

  /** All its events, for either ledger. */
  get events(): LedgerEvent[] {
    return [...this.sealed, ...this.forHome].map(({ event }) => event);
  }

  get changesHome(): boolean {
    const folder = this.workspace.home?.folder;
    return this.forHome.length > 0 || this.changedFiles.some(({ path }) => folder && isBelow(folder, path));
  }

  /** Runs once the write is durable, still under the lock. The body may run twice, so other side effects go here. */
  afterCommit(followUp: () => void | Promise<void>): void {
    this.followUps.push(followUp);
  }

  /** Writes the files, then the events. False, with nothing written, if an editor got in. */
  commit(): boolean {
    const { context, ledger, home } = this.workspace;
    using cleanUp = new DisposableStack();
    const stage = (path: string, text: string): StagedFile => cleanUp.use(stageFile(path, encodeText(text)));
    const changed = this.changedFiles;
    const isFirst = this.changesLedger && Object.values(ledger.ownListing).every((names) => names === "");
    const staged = changed.map(({ path, after }) => stage(path, after));
    const ignoreFile = `${context}/.gitignore`;
    if (isFirst && !statIfPresent(ignoreFile)) staged.push(stage(ignoreFile, `${KEEP_LEDGER_RULE}\n`));
    const stageEvents = (folder: string, sealed: SealedEvent[]): StagedFile => {
      const { name, text } = fileHolding(sealed);
      return stage(`${folder}/${name}`, text);
    };
    if (this.changesLedger) staged.push(stageEvents(ledger.root, this.sealed));
    if (this.forHome.length > 0) staged.push(stageEvents(home!.ledger, this.forHome));
    if (this.isLocal) {
      for (const { event, line } of this.sealed) {
        staged.push(stage(`${ledger.noticed}/${basename(fileNameOf([event]))}`, `${line}\n`));
      }
    }
    if (changed.some(({ path, bytesBefore }) => !stillHolds(path, bytesBefore))) return false;
    for (const file of staged) file.publish();
    return true;
  }
}
