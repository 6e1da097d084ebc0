import { useState } from "preact/hooks";
import type { ApiError, Result } from "../../data/api.ts";
import { attempt, change } from "../../data/change.ts";
import { useSnapshot } from "../../data/query.ts";
import { Button } from "../../ui/buttons.ts";
import { closeDialog, Dialog, openDialog } from "../../ui/dialog.ts";
import { Diff } from "../../ui/diff.ts";
import { Form, type FormSpec } from "../../ui/form.ts";
import { htm, type View } from "../../ui/html.ts";
import { Age } from "../../ui/marks.ts";
import { changedNotice } from "../../ui/notice.ts";
import type { Why } from "./grounds.ts";
import { evidenceWords } from "./words.ts";

type Changes = Partial<Pick<NonNullable<Why["vouched"]>, "diffs" | "packages">>;

/** A vouch covers every line, so none is left out. */
function changesView({ diffs = [], packages = [] }: Changes): View {
  return [
    diffs.map(({ path, diff }) => htm`<${Diff} path=${path} patch=${diff} whole />`),
    packages.map((text) => htm`<p class="soft">${text}</p>`),
  ];
}

/** Offered where an edit or a package broke the claim. Whether a vouch can mend that is the server's to say. */
export function vouchButton({ id, status, reasons }: Why): View {
  if (status !== "stale" || !reasons.some(({ path, contradicts }) => path && !contradicts)) return null;
  return htm`<${Button} label=${evidenceWords.offerVouch} onClick=${() => openDialog(VouchDialog, { id })} />`;
}

/** Who vouched, why, and for which changes. */
export function vouchNotice({ id, vouched }: Why): View {
  if (!vouched) return null;
  const takeBack = () => attempt("vouch", { id, undo: true });
  return htm`
    <div class="stack vouch">
      <div class="notice accent">
        <strong>${evidenceWords.vouchedBy(vouched.by, vouched.diff)}</strong>
        <p>${vouched.reason}</p>
        <div class="cluster">
          <${Age} time=${vouched.time} /><span class="grow" />
          <${Button} label=${evidenceWords.unvouch} onClick=${takeBack} />
        </div>
      </div>
      ${changesView(vouched)}
    </div>
  `;
}

/** The changes are read once and not kept live, since they must not alter while the person reads them. */
function VouchDialog({ id }: { id: string }): View {
  const preview = useSnapshot("vouch", { id, preview: true });
  const [isOutdated, setOutdated] = useState(false);
  async function readAgain(): Promise<void> {
    await preview.readAgain();
    setOutdated(false);
  }
  function changesAndForm(shown: Result<"vouch">): View {
    const form: FormSpec<{ reason: string }> = {
      name: `vouch ${id}`,
      fields: { reason: { label: evidenceWords.vouchReason, required: true } },
      saved: { reason: "" },
      action: evidenceWords.vouchFor(shown.diff!),
      async submit({ reason }) {
        try {
          await change("vouch", { id, reason, diff: shown.diff });
        } catch (error) {
          setOutdated((error as ApiError).code === "conflict");
          throw error;
        }
      },
      done: closeDialog,
    };
    return htm`<p class="soft">${evidenceWords.vouchHint}</p>${changesView(shown)}<${Form} ...${form} />`;
  }
  const outdated = changedNotice(evidenceWords.diffMoved, evidenceWords.readAgain, readAgain);
  const body = preview.data &&
    htm`<div class="stack vouching">${isOutdated ? outdated : changesAndForm(preview.data)}</div>`;
  return htm`<${Dialog} title=${evidenceWords.vouchTitle} error=${preview.error}>${body}<//>`;
}
