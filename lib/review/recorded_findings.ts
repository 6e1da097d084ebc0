import { hashText } from "../base/hash.ts";
import type { Finding } from "../code/review/finding.ts";
import { readSource } from "../code/source_cache.ts";
import type { RecordKind } from "../core/record_kind.ts";
import type { Session } from "../core/session.ts";

export interface StoredFinding extends Finding {
  /** "built-in", "open-code-review", or the name of whoever reported it. */
  by: string;
  /**
   * A hash of the line's text, or of the file's if it is `wide` or has no line. The finding ends when that text
   * changes.
   */
  anchor: string;
}

export function identityOf({ path, anchor, message, wide, line }: StoredFinding): string {
  return JSON.stringify([path, anchor, message, wide && line]);
}

declare module "../store/ledger/event.ts" {
  interface EventData {
    "review.recorded": { findings: StoredFinding[] };
  }
}

/** Findings only accumulate: no later review can wipe one, and only an edit of its line ends it. */
export const findingLog: RecordKind<Record<string, StoredFinding>, "review.recorded"> = {
  name: "findings",
  version: 1,
  scope: "tree",
  types: ["review.recorded"],
  initial: () => ({}),
  apply(findings, { data }) {
    for (const finding of data.findings) findings[identityOf(finding)] ??= finding;
  },
  describe({ data: { findings: [first, ...others] } }) {
    if (!first) return "";
    return showFinding(first) + (others.length > 0 ? `, and ${others.length} more` : "");
  },
};

export function showFinding({ path, line, severity, message, rule, by }: Omit<StoredFinding, "anchor">): string {
  return `${path}${line ? `:${line}` : ""} [${severity}] ${message} (${rule ?? by})`;
}

/** The text of files as it is now, for tying findings to it. It reads each file once. */
export class Anchors {
  readonly #lines = new Map<string, string[] | undefined>();
  readonly #hashes = new Map<string, string>();

  constructor(private readonly root: string) {}

  /** Undefined where there is no such line. */
  at(path: string, line: number | undefined): string | undefined {
    const lines = this.#linesOf(path);
    const text = line === undefined ? lines?.join("\n") : lines?.[line - 1];
    if (text === undefined) return undefined;
    return this.#hashes.getOrInsertComputed(text, () => hashText(text).slice(0, 16));
  }

  /** The finding at the line where its text now is; undefined if that text is gone. */
  follow(finding: StoredFinding): StoredFinding | undefined {
    const { path, line, anchor } = finding;
    if (line === undefined || finding.wide) return this.at(path, undefined) === anchor ? finding : undefined;
    const count = this.#linesOf(path)?.length ?? 0;
    for (let distance = 0; distance < Math.max(line, count); distance++) {
      const moved = [line + distance, line - distance].find((near) => this.at(path, near) === anchor);
      if (moved) return { ...finding, line: moved };
    }
  }

  #linesOf(path: string): string[] | undefined {
    return this.#lines.getOrInsertComputed(path, () => {
      // The path may come from the ledger, which anyone with a branch can write.
      const bytes = path.split("/").includes("..") ? undefined : readSource(this.root, path);
      // Ignore spaces and the kind of quote, so that running a formatter ends no finding.
      const plain = bytes && new TextDecoder().decode(bytes).replace(/[^\S\n]/g, "").replaceAll("'", '"');
      return plain?.split("\n");
    });
  }
}

/** The recorded findings whose code is still there. */
export function currentFindings(session: Session, wanted: (finding: StoredFinding) => boolean): StoredFinding[] {
  const anchors = new Anchors(session.workspace.root);
  return Object.values(session.fold(findingLog)).filter(wanted).flatMap((finding) => anchors.follow(finding) ?? []);
}
