import type { LedgerEvent } from "../../../lib/store/ledger/event.ts";
import { useQuery } from "../../data/query.ts";
import { href } from "../../shell/router.ts";
import { htm, type View } from "../../ui/html.ts";
import { Icon } from "../../ui/icon.ts";
import { facts, Panel } from "../../ui/layout.ts";
import { Person } from "../../ui/marks.ts";
import { notice } from "../../ui/notice.ts";
import { Gone, loaded } from "../../ui/states.ts";
import { kindWords, words } from "../../words/common.ts";
import { formatMoment } from "../../words/formats.ts";
import { factsOf } from "./event_facts.ts";
import { verdictChanges } from "./verdict_changes.ts";
import { nameOfEvent } from "./wording.ts";
import { eventWords, timelineWords } from "./words.ts";

export function EventPanel({ id, back, inReplay = false }: { id: string; back: string; inReplay?: boolean }): View {
  const body = loaded(useQuery("show", { id }), ({ kind, record }) => {
    return kind === "event" ? details(record as LedgerEvent, inReplay) : htm`<${Gone} />`;
  });
  return htm`<${Panel} kind=${kindWords.event} id=${id} back=${back}>${body}<//>`;
}

function details(event: LedgerEvent, inReplay: boolean): View {
  const { id, type, actor, via, time, clock, data } = event;
  const described = facts([
    ...factsOf(event),
    [words.by, htm`<${Person} name=${actor} />`],
    [timelineWords.through, via.toUpperCase()],
    [words.when, formatMoment(new Date(time))],
  ]);
  const replayLink = htm`
    <a class="button" href=${href(["timeline", "replay"], { clock: String(clock) })}>
      <${Icon} name="play" />${timelineWords.replayFromHere}
    </a>
  `;
  return htm`
    <h2 class="record-title">${nameOfEvent(type)}</h2>
    ${type === "refused" && refusal(data)}
    ${type === "claim.seen" && verdictChanges(data.verdicts)}
    <div class="event-facts">${described}</div>
    ${inReplay ? htm`<p class="muted small">${timelineWords.linksLeaveReplay}</p>` : htm`<div>${replayLink}</div>`}
    <details class="recorded" key=${id}>
      <summary>${timelineWords.data}</summary>
      <pre class="output" tabindex="0">${JSON.stringify(data, null, 2)}</pre>
    </details>
  `;
}

/** The hint comes with the whole text, so a refusal without one is as the ledger has it. */
function refusal({ message, hint }: LedgerEvent<"refused">["data"]): View {
  const remark = hint ?? (message.includes("…") && eventWords.blanked);
  return notice("bad", message, remark);
}
