import { DIFF_LINES_MAX } from "../limits.ts";
import { words } from "../words/common.ts";
import { htm, type View } from "./html.ts";

const LINE_CLASSES: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk" };

/** A unified diff, from its first hunk on. A long one is cut, unless it must be read `whole`. */
export function Diff({ path, patch, whole }: { path?: string; patch: string; whole?: boolean }): View {
  const lines = patch.slice(Math.max(0, patch.search(/^@@/m))).trimEnd().split(/\r?\n/);
  const shown = whole ? lines : lines.slice(0, DIFF_LINES_MAX);
  const omitted = lines.length - shown.length;
  const lineView = (line: string) => htm`<span class=${LINE_CLASSES[line.charAt(0)]}>${line || " "}</span>`;
  return htm`
    <div class="diff" tabindex="0">
      <code>
        ${path && htm`<span class="path">${path}</span>`}
        ${shown.map(lineView)}
        ${omitted > 0 && htm`<span class="hunk">${words.more(omitted)}</span>`}
      </code>
    </div>
  `;
}
