import { dirname, relative, resolve } from "pathe";
import { asCockpitError } from "../../base/errors.ts";
import { isBelow } from "../../base/paths.ts";
import type { Workspace } from "../../core/workspace.ts";
import { confined, listFolder } from "../../store/files.ts";
import { readText } from "../../store/text_file.ts";
import { writeAtomic } from "../../store/write_atomic.ts";
import { keepOriginal, keptOriginal } from "./originals.ts";
import type { Change, Skipped } from "./report.ts";
import type { Wiring } from "./wiring.ts";

const BOM = "\ufeff";

/** A file's text after the edits. Undefined means that the file is missing, or that the edits have left it empty. */
function edited(stored: string | undefined, wirings: Wiring[], direction: "add" | "remove"): string | undefined {
  const bom = stored?.startsWith(BOM) ? BOM : "";
  const before = stored?.slice(bom.length) ?? "";
  const after = wirings.reduce((text, wiring) => wiring[direction](text), before);
  if (after === before) return stored;
  return after === "" ? undefined : bom + after;
}

function actionOf(before: string | undefined, after: string | undefined): Change["action"] {
  if (after === undefined) return "delete";
  return before === undefined ? "create" : "update";
}

/** Makes or undoes edits, a file at a time. A file that gives any trouble is left as it is, and the others go ahead. */
export class Rewiring {
  readonly changes: Change[] = [];
  readonly skipped: Skipped[] = [];
  readonly remove: boolean;
  readonly dryRun: boolean;

  constructor(readonly workspace: Workspace, { remove, dryRun }: { remove: boolean; dryRun: boolean }) {
    this.remove = remove;
    this.dryRun = dryRun;
  }

  async apply(wirings: Wiring[]): Promise<void> {
    // By real path, because CLAUDE.md is often a link to AGENTS.md.
    const files = new Map<string, Wiring[]>();
    for (const wiring of wirings) {
      const path = resolve(this.workspace.root, wiring.path);
      await this.attempt(path, () => {
        const real = confined(path, "write");
        files.set(real, [...files.get(real) ?? [], wiring]);
      });
    }
    for (const [path, edits] of files) await this.attempt(path, () => this.edit(path, edits));
  }

  /** Runs `step`; a failure becomes the reason why `path` was skipped. */
  async attempt(path: string, step: () => unknown): Promise<void> {
    try {
      await step();
    } catch (thrown) {
      const { code, message, hint } = asCockpitError(thrown);
      if (code === "internal") throw thrown;
      this.skip(path, message.replaceAll(`${this.workspace.root}/`, ""), hint);
    }
  }

  skip(path: string, reason: string, hint: string): void {
    const shown = this.shown(path);
    if (!this.skipped.some((other) => other.path === shown)) this.skipped.push({ path: shown, reason, hint });
  }

  note(path: string, action: Change["action"], purpose: string): void {
    this.changes.push({ path: this.shown(path), action, purpose });
  }

  private edit(path: string, wirings: Wiring[]): void {
    const before = readText(path);
    const after = this.remove ? this.unwired(path, before, wirings) : edited(before, wirings, "add");
    if (after === before) return;
    if (!this.dryRun) {
      if (!this.remove && before !== undefined) this.keepIfNotRestorable(path, before, after, wirings);
      const mode = before === undefined && wirings[0]!.executable ? 0o755 : undefined;
      if (after === undefined) this.delete(path);
      else writeAtomic(path, after, { mode });
    }
    const direction = this.remove ? "remove" : "add";
    const purposes = wirings.filter((one) => edited(before, [one], direction) !== before).map((one) => one.purpose);
    this.note(path, actionOf(before, after), [...new Set(purposes)].join(", "));
  }

  /** Keeps the user's own text of a file, if undoing the edits would not give exactly that text back. */
  private keepIfNotRestorable(path: string, before: string, after: string | undefined, wirings: Wiring[]): void {
    const hadNoWiring = edited(before, wirings, "remove") === before;
    if (hadNoWiring && edited(after, wirings, "remove") !== before) keepOriginal(this.workspace, path, before);
  }

  private unwired(path: string, text: string | undefined, wirings: Wiring[]): string | undefined {
    const original = keptOriginal(this.workspace, path);
    const stillFits = original !== undefined && edited(original, wirings, "add") === text;
    return stillFits ? original : edited(text, wirings, "remove");
  }

  /** Also deletes the folders that this leaves empty, which the next `init` would take for signs of a client. */
  private delete(path: string): void {
    Deno.removeSync(path);
    const { root, git } = this.workspace;
    if (git && isBelow(git.commonDir, path)) return;
    let folder = dirname(path);
    while (isBelow(root, folder) && listFolder(folder).length === 0) {
      Deno.removeSync(folder);
      folder = dirname(folder);
    }
  }

  private shown(path: string): string {
    return isBelow(this.workspace.root, path) ? relative(this.workspace.root, path) : path;
  }
}
