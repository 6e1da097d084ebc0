import { useMemo, useState } from "preact/hooks";
import type { Result } from "../../data/api.ts";
import { change } from "../../data/change.ts";
import { useQuery, useSnapshot } from "../../data/query.ts";
import { closeDialog, Dialog } from "../../ui/dialog.ts";
import { Form, type FormSpec } from "../../ui/form.ts";
import { htm, type View } from "../../ui/html.ts";
import { changedNotice } from "../../ui/notice.ts";
import { useSeen } from "../../ui/seen.ts";
import { FileDiff } from "./file_diff.ts";
import { nowWords } from "./words.ts";

/** The path that stands for every changed file. */
export const EVERYTHING = ".";

/** It reads the diff anew, so that it opens with what would be reported, and not with an older answer. */
export function ReportDialog({ path }: { path: string }): View {
  const { data: first, error } = useSnapshot("diff", { path });
  const body = first && htm`<${ReportForm} path=${path} first=${first} />`;
  return htm`<${Dialog} title=${nowWords.reportChanges} error=${error}>${body}<//>`;
}

function ReportForm({ path, first }: { path: string; first: Result<"diff"> }): View {
  const { data: latest, error } = useQuery("diff", { path });
  // The query may start with what it last knew, which is older than `first`.
  const [kept] = useState(latest?.version === first.version ? undefined : latest);
  const { diffs, omitted, version } = !latest || latest === kept || error ? first : latest;
  const seen = useSeen(version);
  const seenDiffs = useMemo(() => new Map(diffs.map(({ path, diff }) => [path, diff])), [seen.version]);
  // What is new to the person comes first, where it needs no scrolling.
  const { unseen = [], known = [] } = Object.groupBy(
    diffs,
    ({ path, diff }) => seenDiffs.get(path) === diff ? "known" : "unseen",
  );
  const names = diffs.map(({ path }) => path).join(", ");
  const form: FormSpec<{ summary: string; why: string }> = {
    name: `report ${path === EVERYTHING ? "" : path}`,
    fields: {
      summary: { label: nowWords.summary, required: true },
      why: { label: nowWords.why, required: true, rows: 2 },
    },
    saved: { summary: "", why: "" },
    action: nowWords.report,
    submit: (values) => change("report", { files: [path], ...values, seen: seen.version }),
    done: closeDialog,
  };
  const changed = diffs.length === 0
    ? htm`<p class="muted" role="status">${nowWords.nothingLeft}</p>`
    : seen.isBehind && changedNotice(nowWords.changedAgain, nowWords.includeNew, seen.catchUp);
  return htm`
    ${diffs.length > 1 && htm`<p class="soft clamp">${nowWords.covers(diffs.length + omitted, names)}</p>`}
    <div class="reported stack" role="group" aria-label=${nowWords.whatIsReported} tabindex="0">
      ${unseen.map((each) => htm`<${FileDiff} key=${each.path} change=${each} note=${nowWords.changedMeanwhile} />`)}
      ${known.map((each) => htm`<${FileDiff} key=${each.path} change=${each} />`)}
      ${omitted > 0 && htm`<p class="muted">${nowWords.notShown(omitted)}</p>`}
    </div>
    ${changed}
    <${Form} key=${seen.version} ...${form} />
  `;
}
