import { useState } from "preact/hooks";
import type { Input } from "../../data/api.ts";
import { useSteadyQuery } from "../../data/query.ts";
import { EVENTS_PER_PAGE } from "../../limits.ts";
import { iconOf } from "../../shell/records.ts";
import { hrefWithin } from "../../shell/router.ts";
import { classes, htm, type View } from "../../ui/html.ts";
import type { IconName, Tone } from "../../ui/icon.ts";
import { Person } from "../../ui/marks.ts";
import { Row } from "../../ui/rows.ts";
import { Empty, loaded } from "../../ui/states.ts";
import { matchList } from "../../ui/virtual_list.ts";
import { type DayHeading, timeOfDay, withDayHeadings } from "./days.ts";
import { gistOf, type LogEvent, nameOfEvent } from "./wording.ts";
import { timelineWords } from "./words.ts";

export function signOf({ type }: LogEvent): { icon: IconName; tone: Tone } {
  return type === "refused" ? { icon: "failed", tone: "bad" } : { icon: iconOf(type.split(".")[0]!), tone: "neutral" };
}

export function NoEvents(): View {
  const { none, noneHint } = timelineWords;
  return htm`<${Empty} icon="timeline" title=${none} text=${noneHint} command='cockpit task add "My first task"' />`;
}

interface Props {
  filters: Input<"log">;
  openId?: string;
  /** Later events are marked as new. */
  readUntil: string;
}

/** Newest first. Scrolling to the end fetches more. */
export function EventList({ filters, openId, readUntil }: Props): View {
  const [limit, setLimit] = useState(EVENTS_PER_PAGE);
  function row(event: LogEvent): View {
    const { id, type, actor, time } = event;
    const sign = signOf(event);
    return htm`
      <${Row}
        class=${classes("event", sign.tone, time > readUntil && "new")}
        href=${hrefWithin("timeline", id)}
        selected=${id === openId}
        ...${sign}
        lead=${htm`<span class="event-type truncate">${nameOfEvent(type)}</span>`}
        title=${gistOf(event) || nameOfEvent(type)}
      >
        <${Person} name=${actor} /><time class="age" datetime=${time}>${timeOfDay(time)}</time>
      <//>
    `;
  }
  return loaded(useSteadyQuery("log", { ...filters, limit }), ({ events, truncated }) => {
    if (events.length === 0 && !Object.values(filters).some(Boolean)) return htm`<${NoEvents} />`;
    const onEnd = () => truncated && setLimit(events.length + EVENTS_PER_PAGE);
    return matchList<LogEvent | DayHeading>({
      label: timelineWords.events,
      items: withDayHeadings(events),
      keyOf: ({ id }) => id,
      row: (item) => "day" in item ? htm`<h2 class="day">${item.day}</h2>` : row(item),
      reveal: openId,
      onEnd,
    });
  });
}
