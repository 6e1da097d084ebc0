import { useEffect, useState } from "preact/hooks";
import { useQuery, useSteadyQuery } from "../../data/query.ts";
import { href, route, setQuery } from "../../shell/router.ts";
import { IconButton, Segments } from "../../ui/buttons.ts";
import { htm, type View, withValue } from "../../ui/html.ts";
import { Icon } from "../../ui/icon.ts";
import { useKeys } from "../../ui/keys.ts";
import { Age, Badge, Person } from "../../ui/marks.ts";
import { loaded } from "../../ui/states.ts";
import { formatNumber } from "../../words/formats.ts";
import { EvidenceGraph } from "../evidence/graph/graph.ts";
import { COLUMN_WINDOWS, TaskColumns } from "../tasks/task_columns.ts";
import { useTaskLists } from "../tasks/task_window.ts";
import { NoEvents, signOf } from "./event_list.ts";
import { gistOf, type LogEvent, nameOfEvent } from "./wording.ts";
import { timelineWords } from "./words.ts";

/** Milliseconds for each event. */
const SPEEDS = [{ value: "1600", label: "½×" }, { value: "800", label: "1×" }, { value: "300", label: "3×" }];
/** While the slider is dragged, only where it rests is asked for. */
const SCRUB_MS = 60;

export function Replay(): View {
  return loaded(useQuery("log", { limit: 1 }), ({ events: [newest] }) => {
    return newest ? htm`<${Player} present=${newest.clock + 1} />` : htm`<${NoEvents} />`;
  });
}

/** The slider runs over the ledger's logical clock. One step past its end is the present, unrecorded edits included. */
function Player({ present }: { present: number }): View {
  const { clock: linked, show } = route.value.query;
  const within = (clock: number) => Math.max(1, Math.min(present, Math.floor(clock)));
  const settled = within(Number(linked) || present);
  const [dragged, setDragged] = useState<number>();
  const [playing, setPlaying] = useState(false);
  const [stepMs, setStepMs] = useState("800");
  const clock = dragged ?? settled;
  function seek(to: number): void {
    // An open panel is about the event that is being left.
    setQuery({ clock: within(to) === present ? undefined : String(within(to)), event: undefined });
  }

  const found = useSteadyQuery("log", settled < present ? { limit: 1, clock: settled } : undefined);
  const event = found.data?.events[0];
  useEffect(() => {
    if (dragged === undefined) return;
    const timer = setTimeout(() => {
      seek(dragged);
      setDragged(undefined);
    }, SCRUB_MS);
    return () => clearTimeout(timer);
  }, [dragged]);
  useEffect(() => {
    if (settled === present) return setPlaying(false);
    const timer = playing && !found.behind ? setTimeout(() => seek(settled + 1), Number(stepMs)) : undefined;
    return () => clearTimeout(timer);
  }, [playing, settled, stepMs, found.behind]);
  function playOrPause(): void {
    if (settled === present) seek(1);
    setPlaying(!playing);
  }
  const earlier = () => seek(settled - 1);
  const later = () => seek(settled + 1);
  useKeys({ "p": playOrPause, "[": earlier, "]": later });

  const scene = show === "board" ? PastBoard : PastGraph;
  const action = playing ? "pause" : "play";
  const onInput = withValue((value) => setDragged(Number(value)));
  return htm`
    <div class="replay-scene">
      ${settled === present || event ? htm`<${scene} at=${event?.id} />` : loaded(found, () => null)}
    </div>
    <div class="player">
      <p class="player-event">${event ? caption(event) : settled === present && timelineWords.present}</p>
      <${IconButton} icon="left" label=${timelineWords.earlier} shortcut="[" onClick=${earlier} />
      <${IconButton} icon=${action} label=${timelineWords[action]} shortcut="P" onClick=${playOrPause} />
      <${IconButton} icon="right" label=${timelineWords.later} shortcut="]" onClick=${later} />
      <input type="range" min="1" max=${present} value=${clock} aria-label=${timelineWords.place} onInput=${onInput} />
      <span class="count">${formatNumber(Math.min(clock, present - 1))} / ${formatNumber(present - 1)}</span>
      <${Segments} label=${timelineWords.speed} value=${stepMs} options=${SPEEDS} onChange=${setStepMs} />
    </div>
  `;
}

function caption(event: LogEvent): View {
  const { icon, tone } = signOf(event);
  const { path, query } = route.value;
  const address = href(path, { ...query, event: event.id, node: undefined });
  return htm`
    <${Icon} name=${icon} tone=${tone} />
    <a class="grow truncate" href=${address} title=${timelineWords.aboutEvent}>
      <span class="muted">${nameOfEvent(event.type)}</span> ${gistOf(event)}
    </a>
    <${Person} name=${event.actor} /><${Age} time=${event.time} />
  `;
}

function PastGraph({ at }: { at?: string }): View {
  return loaded(useSteadyQuery("evidence_graph", { at }), (graph) => htm`<${EvidenceGraph} graph=${graph} />`);
}

function PastBoard({ at }: { at?: string }): View {
  const lists = useTaskLists({ filters: { at }, ...COLUMN_WINDOWS });
  return loaded(lists, ({ milestone: { title }, blockers }) => {
    const badges = blockers.slice(0, 5).map((text) => htm`<${Badge} tone="bad" icon="blocked" text=${text} />`);
    const goal = htm`<div class="banner"><${Icon} name="milestone" /><strong>${title}</strong>${badges}</div>`;
    return htm`${(title || blockers.length > 0) && goal}<${TaskColumns} lists=${lists} past />`;
  });
}
