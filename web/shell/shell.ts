import { useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { connection } from "../data/connection.ts";
import { keepDraftsFor } from "../data/drafts.ts";
import { useQuery } from "../data/query.ts";
import { DialogsAndToasts, openDialog } from "../ui/dialog.ts";
import { htm, type View } from "../ui/html.ts";
import { useKeys } from "../ui/keys.ts";
import { stepRows } from "../ui/rows.ts";
import { Empty, loaded } from "../ui/states.ts";
import { LeftReplayBanner } from "../views/timeline/left_replay.ts";
import { words } from "../words/common.ts";
import { AnyRecord } from "./any_record.ts";
import { LinkField } from "./link_field.ts";
import { Palette } from "./palette.ts";
import { go, href, route } from "./router.ts";
import { SettingsDialog } from "./settings.ts";
import { Sidebar } from "./sidebar.ts";
import { currentView, VIEWS } from "./views.ts";
import { shellWords } from "./words.ts";

export function Shell(): View {
  const me = useQuery("whoami", {});
  useWorkspace(me.data?.workspace);
  useKeys({
    ...Object.fromEntries(VIEWS.map(({ name }, index) => [index + 1, () => go(href([name]))])),
    "mod+k": () => openDialog(Palette, {}),
    "?": () => openDialog(SettingsDialog, {}),
    "j": () => stepRows(1),
    "k": () => stepRows(-1),
  });
  if (!me.data) {
    const locked = htm`<${Empty} icon="now" title=${words.locked} text=${words.lockedHint}><${LinkField} /><//>`;
    return htm`<main class="gate">${me.error?.code === "locked" ? locked : loaded(me, () => null)}</main>`;
  }
  return htm`
    <div class="shell">
      <${Sidebar} me=${me.data} />
      <div class="stage"><${ConnectionBanner} /><${LeftReplayBanner} /><${CurrentView} /></div>
      <${DialogsAndToasts} />
    </div>
  `;
}

/** If another project comes to be served at this address, nothing of the old one may be shown in it or saved to it. */
function useWorkspace(workspace: string | undefined): void {
  const first = useRef(workspace);
  first.current ??= workspace;
  keepDraftsFor(first.current ?? "");
  if (workspace !== first.current) location.reload();
}

/** A fault in one view leaves the others usable. */
function CurrentView(): View {
  const [error, reset] = useErrorBoundary((thrown) => reportError(thrown));
  useLayoutEffect(reset, [route.value]);
  if (error) return htm`<${Empty} icon="warning" title=${shellWords.crashed} text=${String(error)} />`;
  return htm`<${currentView()?.component ?? AnyRecord} />`;
}

function ConnectionBanner(): View {
  const locked = connection.value === "locked";
  if (!locked && connection.value !== "offline") return null;
  return htm`
    <div class="banner warn" role="alert">
      <strong>${locked ? words.locked : words.unreachable}</strong>
      <p class="soft">${locked ? words.lockedHint : words.unreachableHint}</p>
      ${locked && htm`<${LinkField} />`}
    </div>
  `;
}
