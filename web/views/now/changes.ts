import { useState } from "preact/hooks";
import { change } from "../../data/change.ts";
import { useQuery } from "../../data/query.ts";
import { Button } from "../../ui/buttons.ts";
import { openDialog } from "../../ui/dialog.ts";
import { Diff } from "../../ui/diff.ts";
import { formDialog } from "../../ui/form.ts";
import { htm, type View } from "../../ui/html.ts";
import { Icon } from "../../ui/icon.ts";
import { listSection } from "../../ui/layout.ts";
import { Badge } from "../../ui/marks.ts";
import { loaded } from "../../ui/states.ts";
import { statusWords, words } from "../../words/common.ts";
import { phraseFor } from "../../words/language.ts";
import type { Overview } from "./waiting.ts";
import { nowWords } from "./words.ts";

type Change = Overview["unreported"][number];

const PATHS_NAMED = 8;

/** The first shows its diff unasked, unless it broke claims: then the decision above does. */
export function unreportedSection(changes: Change[]): View {
  const reportAll = () => openDialog(ReportDialog, { files: changes.map(({ path }) => path) });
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
      <div class="row">
        <${Icon} name=${open ? "down" : "right"} tone="neutral" />
        <button class="row-link" aria-expanded=${open} onClick=${() => setOpen(!open)}>
          ${from && `${from} → `}${path}<span class="muted">${units.join(", ") || phraseFor(statusWords, kind)}</span>
        </button>
        <${Badge} tone="bad" text=${broke.length > 0 && nowWords.broke(broke.length)} />
        <${Button} label=${nowWords.report} onClick=${() => openDialog(ReportDialog, { files: [path] })} />
      </div>
      ${open && htm`<${UnreportedDiff} path=${path} />`}
    </div>
  `;
}

export function UnreportedDiff({ path }: { path: string }): View {
  const none = htm`<p class="padded muted">${nowWords.noDiff}</p>`;
  const answer = useQuery("diff", { path });
  return loaded(answer, ({ diffs: [found] }) => found?.diff ? htm`<${Diff} patch=${found.diff} />` : none);
}

function ReportDialog({ files }: { files: string[] }): View {
  return formDialog(nowWords.reportChanges, {
    name: `report ${files.length > 1 ? "" : files[0]}`,
    intro: [
      ...files.slice(0, PATHS_NAMED),
      ...files.length > PATHS_NAMED ? [words.more(files.length - PATHS_NAMED)] : [],
    ].join(", "),
    fields: {
      summary: { label: nowWords.summary, required: true },
      why: { label: nowWords.why, required: true, rows: 2 },
    },
    saved: { summary: "", why: "" },
    action: nowWords.report,
    submit: (values) => change("report", { files, ...values }),
  });
}
