import { CockpitError } from "../base/errors.ts";
import { readText } from "../store/text_file.ts";
import { writeAtomic } from "../store/write_atomic.ts";

/** Only the user's own `share` or `init` writes these, and only into the git directory. No tracked file has a say. */
export interface HomeSettings {
  /** Tells this board from any other that a remote may hold. */
  board: string;
  /** The name of one of the code's remotes, or a URL. Without it nothing is pushed. */
  remote?: string;
  branch: string;
  /** Runs, claims and `system.md` are kept here too, and nothing is committed with the code. */
  isPrivate?: boolean;
}

/** The folder of a board that does not live in the code's branch. A clone has one, which all its worktrees use. */
export class BoardHome {
  readonly folder: string;
  readonly ledger: string;
  /** Holds the clone of the remote, and what is known of the last sync. */
  readonly store: string;
  /** Excludes other worktrees, and sync, from the folder. */
  readonly lock: string;

  /** `shared` is the folder that the worktrees of a clone share. */
  constructor(private readonly shared: string, readonly settings: HomeSettings) {
    this.folder = `${shared}/board`;
    this.ledger = `${this.folder}/ledger`;
    this.store = `${shared}/board-sync`;
    this.lock = `${shared}/board.lock`;
  }

  /** Undefined while the board lives in the branch. */
  static find(shared: string): BoardHome | undefined {
    const text = readText(settingsPath(shared));
    try {
      return text === undefined ? undefined : new BoardHome(shared, JSON.parse(text));
    } catch {
      const hint = "Move that file away, and run `cockpit init` to join the board again";
      throw new CockpitError("damaged", `${settingsPath(shared)} is not JSON`, hint);
    }
  }

  /** From now on, every call in this clone uses this folder. */
  activate(): void {
    writeAtomic(settingsPath(this.shared), JSON.stringify(this.settings));
  }

  /** The folder stays, so nothing is lost. */
  deactivate(): void {
    Deno.removeSync(settingsPath(this.shared));
  }
}

function settingsPath(shared: string): string {
  return `${shared}/board.json`;
}
