import type { LedgerEvent } from "../../../lib/store/ledger/event.ts";
import { useQuery } from "../../data/query.ts";
import { idHref, recordHref } from "../../shell/records.ts";
import { href, hrefWithin } from "../../shell/router.ts";
import { htm, type View } from "../../ui/html.ts";
import { Icon } from "../../ui/icon.ts";
import { facts, Panel, Section } from "../../ui/layout.ts";
import { Person } from "../../ui/marks.ts";
import { Gone, loaded } from "../../ui/states.ts";
import { kindWords, words } from "../../words/common.ts";
import { formatMoment } from "../../words/formats.ts";
import { timelineWords } from "./words.ts";

export function EventPanel({ id }: { id: string }): View {
  const body = loaded(useQuery("show", { id }), ({ kind, record }) => {
    return kind === "event" ? details(record as LedgerEvent) : htm`<${Gone} />`;
  });
  return htm`<${Panel} kind=${kindWords.event} id=${id} back=${hrefWithin("timeline")}>${body}<//>`;
}

function details({ type, actor, via, time, clock, data }: LedgerEvent): View {
  const { id, topic } = (data ?? {}) as { id?: string; topic?: string };
  const subject = topic ? recordHref("thread", topic) : id && idHref(id);
  const origin = facts([
    [words.by, htm`<${Person} name=${actor} />`],
    [timelineWords.through, via.toUpperCase()],
    [words.when, formatMoment(new Date(time))],
  ]);
  return htm`
    <h2 class="record-title">${type}</h2>
    <div class="cluster">
      <a class="button" href=${href(["timeline", "replay"], { clock: String(clock) })}>
        <${Icon} name="play" />${timelineWords.replayFromHere}
      </a>
      ${subject && htm`<a class="button" href=${subject}>${timelineWords.openRecord}</a>`}
    </div>
    ${origin}
    <${Section} title=${timelineWords.data}><pre class="output" tabindex="0">${JSON.stringify(data, null, 2)}</pre><//>
  `;
}
