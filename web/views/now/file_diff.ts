import type { Result } from "../../data/api.ts";
import { Diff } from "../../ui/diff.ts";
import { htm, type View } from "../../ui/html.ts";
import type { IconName, Tone } from "../../ui/icon.ts";
import { Badge } from "../../ui/marks.ts";
import { statusWords } from "../../words/common.ts";
import { nowWords } from "./words.ts";

export type FileChange = Pick<Result<"diff">["diffs"][number], "path" | "kind" | "from" | "diff">;

const LOOKS: Record<FileChange["kind"], [Tone?, IconName?]> = {
  edited: [],
  added: ["good", "plus"],
  deleted: ["bad", "minus"],
  renamed: ["accent", "right"],
};

export function ChangeKind({ kind }: Pick<FileChange, "kind">): View {
  const [tone, icon] = LOOKS[kind];
  return htm`<${Badge} tone=${tone} icon=${icon} text=${statusWords[kind]} />`;
}

export function NoDiff(): View {
  return htm`<p class="no-diff muted">${nowWords.noDiff}</p>`;
}

/** One file's change, under its name and what happened to it. */
export function FileDiff({ change, note }: { change: FileChange; note?: string }): View {
  const { path, kind, from, diff } = change;
  // A rename, or a new file that is empty, has a header and no lines.
  const lines = diff && /^@@/m.test(diff) && htm`<${Diff} patch=${diff} />`;
  return htm`
    <div class="file-diff">
      <header class="cluster">
        <code>${from && `${from} → `}${path}</code><${ChangeKind} kind=${kind} />
        ${note && htm`<span class="muted small">${note}</span>`}
      </header>
      ${diff === null ? htm`<${NoDiff} />` : lines}
    </div>
  `;
}

const NO_FILE = "/dev/null";

/** The files of a unified diff that was stored as one text. */
export function changesIn(patches: string): FileChange[] {
  return patches.split(/^(?=--- .*\n\+\+\+ )/m).map((diff): FileChange => {
    const [, before = "", after = ""] = /^--- (.*)\n\+\+\+ (.*)/.exec(diff) ?? [];
    if (before === NO_FILE) return { path: after, kind: "added", diff };
    if (after === NO_FILE) return { path: before, kind: "deleted", diff };
    return before === after
      ? { path: after, kind: "edited", diff }
      : { path: after, kind: "renamed", from: before, diff };
  });
}
