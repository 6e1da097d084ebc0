import type { Session } from "../core/session.ts";
import type { Transaction } from "../core/transaction.ts";
import { perWorkspace, type Workspace } from "../core/workspace.ts";
import { applySplices, type Splice } from "../markdown/splice.ts";
import { readText } from "../store/text_file.ts";
import { type DecisionsFile, parseDecisions } from "./format/decisions_file.ts";
import { parseState, type StateFile } from "./format/state_file.ts";
import { parseSystem, type Project } from "./format/system_file.ts";
import { type BoardFile, boardPath, startBoard } from "./starter.ts";

/** The last parse of each file. It is used again only for the very same text, so no edit can be missed. */
const parsed = perWorkspace(() => ({} as { state?: StateFile; decisions?: DecisionsFile }));

/** The board's files as they are on disk, or as a write has them so far. A missing file reads as empty. */
export class BoardFiles {
  constructor(private readonly workspace: Workspace, private readonly transaction?: Transaction) {}

  text(file: BoardFile): string | undefined {
    const path = boardPath(this.workspace, file);
    return this.transaction ? this.transaction.read(path) : readText(path);
  }

  state(): StateFile {
    const [memory, text] = [parsed(this.workspace), this.text("state") ?? ""];
    if (memory.state?.text !== text) memory.state = parseState(text, boardPath(this.workspace, "state"), memory.state);
    return memory.state;
  }

  decisions(): DecisionsFile {
    const [memory, text] = [parsed(this.workspace), this.text("decisions") ?? ""];
    if (memory.decisions?.text !== text) {
      memory.decisions = parseDecisions(text, boardPath(this.workspace, "decisions"));
    }
    return memory.decisions;
  }

  project(): Project {
    return parseSystem(this.text("system") ?? "", boardPath(this.workspace, "system"));
  }

  /** The splices must come from the file as it now stands. */
  edit(file: BoardFile, ...splices: Splice[]): void {
    this.transaction!.replace(boardPath(this.workspace, file), applySplices(this.text(file) ?? "", splices));
  }
}

/** A write to the board. Its files are created first if they are missing. */
export function writeBoard<T>(
  session: Session,
  body: (files: BoardFiles, transaction: Transaction) => T | Promise<T>,
): Promise<T> {
  return session.write((transaction) => {
    startBoard(transaction, session.workspace);
    return body(new BoardFiles(session.workspace, transaction), transaction);
  });
}
