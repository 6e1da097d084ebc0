import { useState } from "preact/hooks";
import { useQuery } from "../../data/query.ts";
import { Button } from "../../ui/buttons.ts";
import { openDialog } from "../../ui/dialog.ts";
import { Diff } from "../../ui/diff.ts";
import { htm, type View } from "../../ui/html.ts";
import { Icon } from "../../ui/icon.ts";
import { listSection } from "../../ui/layout.ts";
import { Badge } from "../../ui/marks.ts";
import { loaded } from "../../ui/states.ts";
import { ChangeKind, NoDiff } from "./file_diff.ts";
import { EVERYTHING, ReportDialog } from "./report_dialog.ts";
import type { Overview } from "./waiting.ts";
import { nowWords } from "./words.ts";

type Change = Overview["unreported"][number];

/** The first shows its diff unasked, unless it broke claims: then the decision above does. */
export function unreportedSection(changes: Change[]): View {
  const reportAll = () => openDialog(ReportDialog, { path: EVERYTHING });
  const action = htm`<button class="text-button" onClick=${reportAll}>${nowWords.reportAll}</button>`;
  const row = (change: Change) => {
    const unfolded = change === changes[0] && change.broke.length === 0;
    return htm`<${ChangedFile} key=${change.path} change=${change} unfolded=${unfolded} />`;
  };
  return listSection(nowWords.unreported, changes, row, { id: "unreported", action: changes.length > 1 && action });
}

function ChangedFile({ change, unfolded }: { change: Change; unfolded: boolean }): View {
  const { path, kind, from, units, broke } = change;
  const [open = unfolded, setOpen] = useState<boolean>();
  return htm`
    <div>
      <div class="row changed-file">
        <${Icon} name=${open ? "down" : "right"} tone="neutral" />
        <button class="row-link" aria-expanded=${open} onClick=${() => setOpen(!open)}>
          ${from && `${from} → `}${path}<span class="muted">${units.join(", ")}</span>
        </button>
        <${ChangeKind} kind=${kind} />
        <${Badge} tone="bad" text=${broke.length > 0 && nowWords.broke(broke.length)} />
        <${Button} label=${nowWords.report} onClick=${() => openDialog(ReportDialog, { path })} />
      </div>
      ${open && htm`<${UnreportedDiff} path=${path} />`}
    </div>
  `;
}

function UnreportedDiff({ path }: { path: string }): View {
  return loaded(useQuery("diff", { path }, { patient: true }), ({ diffs: [found] }) => {
    // Without a change the row itself is about to go.
    if (!found) return null;
    return found.diff === null ? htm`<${NoDiff} />` : htm`<${Diff} patch=${found.diff} />`;
  });
}
