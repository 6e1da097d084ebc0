import type { Session } from "../core/session.ts";
import type { Transaction } from "../core/transaction.ts";
import { perWorkspace, type Workspace } from "../core/workspace.ts";
import { applySplices, type Splice } from "../markdown/splice.ts";
import { readText } from "../store/text_file.ts";
import { archiveAgain } from "./archive/move.ts";
import { readBlockers, removeBlocker } from "./format/blockers.ts";
import { type Check, parseChecks } from "./format/checks_section.ts";
import { type DecisionsFile, parseDecisions } from "./format/decisions_file.ts";
import { withoutRepeatedAdrs, withoutRepeatedTasks } from "./format/repeats.ts";
import { parseState, type StateFile } from "./format/state_file.ts";
import { parseSystem, type Project } from "./format/system_file.ts";
import { CLEARED_BLOCKERS } from "./projections.ts";
import { type BoardFile, boardPath, startBoard } from "./starter.ts";

type Parsed<File> = { text: string; file: File };

/** The last parse of each file. It is used again only for the very same text, so no edit can be missed. */
const parsed = perWorkspace(() => ({} as { state?: Parsed<StateFile>; decisions?: Parsed<DecisionsFile> }));

/** The board's files as they are on disk, or as a write has them so far. A missing file reads as empty. */
export class BoardFiles {
  constructor(readonly workspace: Workspace, private readonly transaction?: Transaction) {}

  get isWriting(): boolean {
    return this.transaction !== undefined;
  }

  text(file: BoardFile): string | undefined {
    const path = boardPath(this.workspace, file);
    return this.transaction ? this.transaction.read(path) : readText(path);
  }

  state(): StateFile {
    const memory = parsed(this.workspace);
    const text = this.text("state") ?? "";
    if (memory.state?.text !== text) {
      const file = parseState(text, boardPath(this.workspace, "state"), memory.state?.file);
      memory.state = { text, file: withoutRepeatedTasks(file) };
    }
    return memory.state.file;
  }

  decisions(): DecisionsFile {
    const memory = parsed(this.workspace);
    const text = this.text("decisions") ?? "";
    if (memory.decisions?.text !== text) {
      const path = boardPath(this.workspace, "decisions");
      memory.decisions = { text, file: withoutRepeatedAdrs(parseDecisions(text, path), path) };
    }
    return memory.decisions.file;
  }

  project(): Project {
    return parseSystem(this.text("system") ?? "", boardPath(this.workspace, "system"));
  }

  checks(): Check[] {
    return parseChecks(this.text("system") ?? "", boardPath(this.workspace, "system"));
  }

  /** The splices must come from the file as it is now. */
  edit(file: "state" | "decisions", ...splices: Splice[]): void {
    this.transaction!.replace(boardPath(this.workspace, file), applySplices(this[file]().text, splices));
  }
}

/** A write to the board. Its files are created first if they are missing. */
export function writeBoard<T>(
  session: Session,
  body: (files: BoardFiles, transaction: Transaction) => T | Promise<T>,
): Promise<T> {
  return session.write((transaction) => {
    startBoard(transaction, session.workspace);
    const files = new BoardFiles(session.workspace, transaction);
    // A blocker that was cleared from another worktree already reads as gone. Now its line goes too.
    const blockers = readBlockers(files.state());
    const cleared = blockers.length > 0 ? session.fold(CLEARED_BLOCKERS) : new Set();
    for (const text of blockers) if (cleared.has(text)) dropBlocker(files, transaction, text);
    archiveAgain(session, files, transaction);
    return body(files, transaction);
  });
}

export function dropBlocker(files: BoardFiles, transaction: Transaction, text: string): void {
  while (readBlockers(files.state()).includes(text)) files.edit("state", removeBlocker(files.state(), text));
  transaction.record("blocker.removed", { text });
}
