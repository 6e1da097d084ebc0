import { useEffect } from "preact/hooks";
import type { Result } from "../data/api.ts";
import { connection } from "../data/connection.ts";
import { refresh, useQuery } from "../data/query.ts";
import { IconButton } from "../ui/buttons.ts";
import { openDialog } from "../ui/dialog.ts";
import { classes, htm, type View } from "../ui/html.ts";
import { Icon } from "../ui/icon.ts";
import { KeptDraftsButton } from "../ui/kept_drafts.ts";
import { MOD } from "../ui/keys.ts";
import { Keys } from "../ui/marks.ts";
import { useNotifications } from "../views/now/notifications.ts";
import { UnpushedMark } from "../views/now/unpushed.ts";
import { waitingCount } from "../views/now/waiting.ts";
import { viewWords } from "../words/common.ts";
import { formatNumber } from "../words/formats.ts";
import { Palette } from "./palette.ts";
import { href } from "./router.ts";
import { SettingsDialog } from "./settings.ts";
import { currentView, type ViewEntry, VIEWS } from "./views.ts";
import { shellWords } from "./words.ts";

const CONNECTION_TONES = { connecting: "neutral", live: "good", offline: "warn", locked: "bad" };

export function Sidebar({ me }: { me: Result<"whoami"> }): View {
  const { data: board } = useQuery("board", {}, { patient: true });
  const { data: status } = useQuery("status", {}, { patient: true });
  const project = board?.project.project_name ?? me.workspace.split("/").at(-1);
  useNotifications(me.workspace, project ?? "", status);
  const current = currentView();
  const waiting = status ? waitingCount(status) : 0;
  const title = [current && viewWords[current.name], project].filter(Boolean).join(" · ");
  useEffect(() => {
    document.title = waiting ? `(${waiting}) ${title}` : title;
  }, [waiting, title]);

  const counts: Partial<Record<ViewEntry["name"], [count?: number, tone?: string]>> = {
    now: [waiting, "accent"],
    tasks: [board && board.counts.total - board.counts.done],
    evidence: [status?.stale.length, "bad"],
    threads: [status?.my_turn.length],
    decisions: [status?.decisions.length],
  };
  function link({ name, icon }: ViewEntry): View {
    const [count = 0, tone] = counts[name] ?? [];
    return htm`
      <a class="nav-item" href=${href([name])} aria-current=${name === current?.name ? "page" : undefined}>
        <${Icon} name=${icon} /><span class="grow">${viewWords[name]}</span>
        ${count > 0 && htm`<span class=${classes("count", tone)}>${formatNumber(count)}</span>`}
      </a>
    `;
  }
  return htm`
    <aside class="sidebar">
      <div class="project" title=${me.workspace}>
        <img src="/icon.svg" alt="" width="26" height="26" />
        <strong class="truncate">${project}</strong>
        <span class="truncate">${[board?.branch, board?.commit].filter(Boolean).join(" · ") || me.workspace}</span>
      </div>
      <button class="nav-item" onClick=${() => openDialog(Palette, {})}>
        <${Icon} name="search" /><span class="grow">${shellWords.search}</span><${Keys} keys="${MOD} K" />
      </button>
      <nav aria-label=${shellWords.views}>${VIEWS.map(link)}<${KeptDraftsButton} /></nav>
      <${Footer} />
    </aside>
  `;
}

function Footer(): View {
  const openSettings = () => openDialog(SettingsDialog, {});
  return htm`
    <footer>
      <span class=${classes("connection", CONNECTION_TONES[connection.value])} role="status">
        <span>${shellWords[connection.value]}</span>
      </span>
      <${UnpushedMark} />
      <${IconButton} icon="refresh" label=${shellWords.refresh} onClick=${refresh} />
      <${IconButton} icon="settings" label=${shellWords.settings} shortcut="?" onClick=${openSettings} />
    </footer>
  `;
}
