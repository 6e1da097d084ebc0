import { dirname, relative, resolve } from "pathe";
import { asCockpitError } from "../../base/errors.ts";
import { confined, listFolder } from "../../store/files.ts";
import { readText } from "../../store/text_file.ts";
import { writeAtomic } from "../../store/write_atomic.ts";
import type { Change, Skipped } from "./report.ts";
import type { Wiring } from "./wiring.ts";

const BOM = "\ufeff";

/** Makes or undoes edits, a file at a time. A file that gives any trouble is left as it is, and the others go ahead. */
export class Rewiring {
  readonly changes: Change[] = [];
  readonly skipped: Skipped[] = [];

  constructor(readonly root: string, readonly remove: boolean, readonly dryRun: boolean) {}

  async apply(wirings: Wiring[]): Promise<void> {
    // By real path, because CLAUDE.md is often a link to AGENTS.md.
    const files = new Map<string, Wiring[]>();
    for (const wiring of wirings) {
      const path = resolve(this.root, wiring.path);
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
      this.skip(path, message.replaceAll(`${this.root}/`, ""), hint);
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
    const stored = readText(path);
    const bom = stored?.startsWith(BOM) ? BOM : "";
    let text = stored?.slice(bom.length) ?? "";
    const purposes = new Set<string>();
    for (const wiring of wirings) {
      const edited = this.remove ? wiring.remove(text) : wiring.add(text);
      if (edited !== text) purposes.add(wiring.purpose);
      text = edited;
    }
    if (purposes.size === 0) return;
    const mode = stored === undefined && wirings[0]!.executable ? 0o755 : undefined;
    if (!this.dryRun) text === "" ? this.delete(path) : writeAtomic(path, bom + text, { mode });
    this.note(path, text === "" ? "delete" : stored === undefined ? "create" : "update", [...purposes].join(", "));
  }

  /** A client's empty folder would count as a sign of that client at the next `init`. */
  private delete(path: string): void {
    Deno.removeSync(path);
    const folder = dirname(path);
    if (dirname(folder) === this.root && listFolder(folder).length === 0) Deno.removeSync(folder);
  }

  private shown(path: string): string {
    return path.startsWith(`${this.root}/`) ? relative(this.root, path) : path;
  }
}
