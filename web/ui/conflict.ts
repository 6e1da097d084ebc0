import type { Draft, Values } from "../data/drafts.ts";
import { keepBoth } from "../data/edits.ts";
import { words } from "../words/common.ts";
import { Button } from "./buttons.ts";
import type { Field } from "./control.ts";
import { htm, type View } from "./html.ts";

interface ConflictProps {
  draft: Draft<Values>;
  /** The field's key in the draft. */
  name: string;
  field: Field;
  /** What someone else has saved in it. */
  theirs: string;
  onSettled?(): void;
}

/** One field that was changed both here and elsewhere, with the ways to settle it. Other fields stay as they are. */
export function Conflict({ draft, name, field, theirs, onSettled }: ConflictProps): View {
  const mine = draft.values[name] ?? "";
  const base = draft.base[name] ?? "";
  function choice(label: string, text: () => string): View {
    function settle(): void {
      // The button is about to go, and the field is where the result shows.
      document.activeElement?.closest("form")?.querySelector<HTMLElement>(`[data-field="${name}"]`)?.focus();
      draft.settle(name, text());
      onSettled?.();
    }
    return htm`<${Button} label=${label} onClick=${settle} />`;
  }
  const shown = field.options?.find(({ value }) => value === theirs)?.label ?? theirs;
  return htm`
    <div class="notice warn" role="alert">
      <strong>${words.conflict(field.label)}</strong>
      ${shown ? htm`<pre class="output" tabindex="0">${shown}</pre>` : htm`<p>${words.nowEmpty}</p>`}
      <div class="cluster">
        ${!field.options && choice(words.keepBoth, () => keepBoth(mine, base, theirs, field.rows ? "\n" : " "))}
        ${choice(words.keepMine, () => mine)}
        ${choice(words.useTheirs, () => theirs)}
      </div>
    </div>
  `;
}
