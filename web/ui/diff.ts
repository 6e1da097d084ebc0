import { DIFF_LINES_MAX } from "../limits.ts";
import { words } from "../words/common.ts";
import { html, type View } from "./html.ts";

const LINE_CLASSES: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk" };

/** A unified diff, from its first hunk on. */
export function Diff({ patch }: { patch: string }): View {
  const lines = patch.slice(Math.max(0, patch.search(/^@@/m))).trimEnd().split(/\r?\n/);
  const omitted = lines.length - DIFF_LINES_MAX;
  return html`<pre class="diff" tabindex="0"><code>
    ${
    lines.slice(0, DIFF_LINES_MAX).map((line) =>
      html`<span class=${LINE_CLASSES[line.charAt(0)]}>${line || " "}</span>`
    )
  }
    ${omitted > 0 && html`<span class="hunk">${words.more(omitted)}</span>`}
  </code></pre>`;
}
