// What is saved in this clone and has not reached the remote of a shared board or of the threads.

import type { Result } from "../../data/api.ts";
import { attempt } from "../../data/change.ts";
import { useQuery } from "../../data/query.ts";
import { recordHref } from "../../shell/records.ts";
import { href } from "../../shell/router.ts";
import { Button } from "../../ui/buttons.ts";
import { classes, htm, type View } from "../../ui/html.ts";
import { Icon } from "../../ui/icon.ts";
import { Section } from "../../ui/layout.ts";
import { Age } from "../../ui/marks.ts";
import { Row, someRows } from "../../ui/rows.ts";
import { showToast } from "../../ui/toasts.ts";
import { formatNumber } from "../../words/formats.ts";
import { eventLine } from "../timeline/wording.ts";
import { syncWords } from "./words.ts";

const WRITES_AT_FIRST = 4;

/** It contacts no remote. */
function useSyncStatus(): Result<"sync"> | undefined {
  return useQuery("sync", { status: true }, { patient: true }).data;
}

function headline({ pending, problem }: Result<"sync">): string {
  if (pending > 0) return syncWords.notPushed(pending);
  return problem ? syncWords.notSyncing : syncWords.allPushed;
}

/** Beside the connection's state, in every view: "Live" alone would suggest that the team sees the same. */
export function UnpushedMark(): View {
  const sync = useSyncStatus();
  if (!sync || (sync.pending === 0 && !sync.problem)) return null;
  const text = headline(sync);
  const look = classes("unpushed-mark", sync.problem ? "bad" : "neutral");
  return htm`
    <a class=${look} href=${href(["now"])} title=${text} aria-label=${text}>
      <${Icon} name=${sync.problem ? "warning" : "up"} />${sync.pending > 0 && formatNumber(sync.pending)}
    </a>
  `;
}

/** While syncing fails: why, and what waits. A write that is merely on its way needs no notice. */
export function SyncTrouble(): View {
  const sync = useSyncStatus();
  if (!sync?.problem) return null;
  const { problem, unpushed, pending_topics } = sync;
  const rows = [...unpushed.map(eventRow), ...pending_topics.map(topicRow)];
  return htm`
    <div class="notice bad" id="unpushed">
      <strong role="alert">${headline(sync)}</strong>
      <p>${problem.message}</p>
      <p>${problem.fix}</p>
      ${someRows(rows, (row) => row, WRITES_AT_FIRST)}
      <div><${Button} icon="refresh" label=${syncWords.syncNow} onClick=${syncNow} /></div>
    </div>
  `;
}

function eventRow(event: Result<"sync">["unpushed"][number]): View {
  const link = { href: recordHref("event", event.id), icon: "timeline", title: eventLine(event) };
  return htm`<${Row} key=${event.id} class="compact" ...${link}><${Age} time=${event.time} /><//>`;
}

function topicRow(topic: string): View {
  return htm`<${Row} key=${topic} class="compact" href=${recordHref("thread", topic)} icon="thread" title=${topic} />`;
}

/** A second failure leaves the notice as it was, so the result is said. */
async function syncNow(): Promise<void> {
  const sync = await attempt("sync", {});
  if (!sync) return;
  if (sync.problem) showToast({ text: syncWords.failedAgain, hint: headline(sync), tone: "bad" });
  else showToast({ text: headline(sync) });
}

/** For the side of Now: where the board and the threads are pushed, and when they last were. */
export function Remotes(): View {
  const sync = useSyncStatus();
  if (!sync?.board && !sync?.threads) return null;
  const { board, threads } = sync;
  const remote = (label: string, address: string | null, time: string | null) =>
    htm`
      <p class="remote small">
        <span class="soft">${label}</span><code class="truncate muted" title=${address}>${address}</code>
        ${time ? htm`<${Age} time=${time} />` : htm`<span class="age">${syncWords.never}</span>`}
      </p>
    `;
  return htm`
    <${Section} id="sharing" title=${syncWords.sharing}>
      <p class=${classes(sync.problem && "bad toned")}>${headline(sync)}</p>
      ${board && remote(syncWords.board, board.remote, board.last_sync)}
      ${threads && remote(syncWords.threads, threads.remote, threads.last_sync)}
    <//>
  `;
}
