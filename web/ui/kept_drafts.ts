// The way back to words whose form is closed, or can no longer be opened because its record has gone.

import { useState } from "preact/hooks";
import { isInUse, type KeptDraft, removeDraft, restoreDraft, storedDrafts } from "../data/draft_store.ts";
import { shownDrafts } from "../data/drafts.ts";
import { typedFields } from "../data/edits.ts";
import { words } from "../words/common.ts";
import { Button, CopyButton, IconButton } from "./buttons.ts";
import { closeDialog, Dialog, openDialog } from "./dialog.ts";
import { htm, type View } from "./html.ts";
import { Icon } from "./icon.ts";
import { Age, Count } from "./marks.ts";

function draftsOutOfView(): KeptDraft[] {
  return storedDrafts().filter((kept) => !(shownDrafts.value.includes(kept.name) && isInUse(kept)));
}

/** For the sidebar. It is there only while there are drafts that are not in view. */
export function KeptDraftsButton(): View {
  const count = draftsOutOfView().length;
  if (count === 0) return null;
  return htm`
    <button class="nav-item" onClick=${() => openDialog(KeptDraftsDialog, {})}>
      <${Icon} name="edit" /><span class="grow">${words.drafts}</span><${Count} of=${count} />
    </button>
  `;
}

function KeptDraftsDialog(): View {
  // The list as it was on opening, so that a discarded draft keeps its place and its Undo button.
  const [drafts] = useState(draftsOutOfView);
  return htm`
    <${Dialog} title=${words.drafts}>
      <p class="soft">${words.draftsHint}</p>
      ${drafts.map((kept) => htm`<${DraftCard} key=${kept.key} kept=${kept} />`)}
    <//>
  `;
}

function DraftCard({ kept }: { kept: KeptDraft }): View {
  const { key, name, draft } = kept;
  const { time, place = name, address = "" } = draft.origin ?? {};
  const [isDiscarded, setDiscarded] = useState(false);
  const text = typedFields(draft).map((field) => draft.values[field]).filter(Boolean).join("\n\n");
  function discard(): void {
    removeDraft(key);
    setDiscarded(true);
  }
  function undo(): void {
    restoreDraft(kept);
    setDiscarded(false);
  }
  const actions = isDiscarded ? htm`<${Button} label=${words.undo} onClick=${undo} />` : htm`
    <${CopyButton} text=${text} /><${IconButton} icon="trash" label=${words.discard} onClick=${discard} />
  `;
  const body = isDiscarded
    ? htm`<p class="muted">${words.discarded}</p>`
    : htm`<pre class="output" tabindex="0">${text}</pre>`;
  return htm`
    <article class="card stack">
      <header class="cluster small">
        <a class="link truncate" href=${address || "#/"} onClick=${closeDialog}>${place}</a>
        <${Age} time=${time} />
        <span class="grow" />
        ${actions}
      </header>
      ${body}
    </article>
  `;
}
