import { useState } from "preact/hooks";
import type { Input, Result } from "../../data/api.ts";
import { useSteadyQuery } from "../../data/query.ts";
import { EVENTS_PER_PAGE } from "../../limits.ts";
import { iconOf } from "../../shell/records.ts";
import { hrefWithin } from "../../shell/router.ts";
import { classes, htm, type View } from "../../ui/html.ts";
import { Icon } from "../../ui/icon.ts";
import { Age, Person } from "../../ui/marks.ts";
import { Row } from "../../ui/rows.ts";
import { Empty, loaded, NoMatch } from "../../ui/states.ts";
import { virtualList } from "../../ui/virtual_list.ts";
import { gistOf } from "./wording.ts";
import { timelineWords } from "./words.ts";

export type LogEvent = Result<"log">["events"][number];

export function EventIcon({ type }: { type: string }): View {
  return htm`<${Icon} name=${type === "refused" ? "failed" : iconOf(type.split(".")[0]!)} tone=${
    type === "refused" ? "bad" : "neutral"
  } />`;
}

export function NoEvents(): View {
  return htm`<${Empty} icon="timeline" title=${timelineWords.none} text=${timelineWords.noneHint} command='cockpit task add "My first task"' />`;
}

/** Newest first. Scrolling to the end fetches more. */
export function EventList({ filters, openId }: { filters: Input<"log">; openId?: string }): View {
  const [limit, setLimit] = useState(EVENTS_PER_PAGE);
  const answer = useSteadyQuery("log", { ...filters, limit });
  const row = ({ id, type, summary, actor, time }: LogEvent) =>
    htm`<${Row} class=${classes("event", type === "refused" && "bad")} href=${hrefWithin("timeline", id)} selected=${
      id === openId
    } lead=${htm`<${EventIcon} type=${type} /><code class="event-type truncate roomy">${type}</code>`} title=${
      gistOf(summary) || type
    }>
      <${Person} name=${actor} /><${Age} time=${time} />
    <//>`;
  return loaded(answer, ({ events, truncated }) => {
    if (events.length === 0) return htm`<${Object.values(filters).some(Boolean) ? NoMatch : NoEvents} />`;
    const onEnd = () => truncated && setLimit(events.length + EVENTS_PER_PAGE);
    return virtualList({
      label: timelineWords.events,
      items: events,
      keyOf: ({ id }) => id,
      row,
      reveal: openId,
      onEnd,
    });
  });
}
