import { useEffect, useState } from "preact/hooks";
import { useQuery, useSteadyQuery } from "../../data/query.ts";
import { route, setQuery } from "../../shell/router.ts";
import { IconButton, Segments } from "../../ui/buttons.ts";
import { htm, type View, withValue } from "../../ui/html.ts";
import { Icon } from "../../ui/icon.ts";
import { useKeys } from "../../ui/keys.ts";
import { Age, Badge, Person } from "../../ui/marks.ts";
import { loaded } from "../../ui/states.ts";
import { formatNumber } from "../../words/formats.ts";
import { EvidenceGraph } from "../evidence/graph/graph.ts";
import { TaskColumns } from "../tasks/task_columns.ts";
import { useTasksById } from "../tasks/tasks_view.ts";
import { EventIcon, NoEvents } from "./event_list.ts";
import { gistOf } from "./wording.ts";
import { timelineWords } from "./words.ts";

/** Milliseconds for each event. */
const SPEEDS = [{ value: "1600", label: "½×" }, { value: "800", label: "1×" }, { value: "300", label: "3×" }];
/** While the slider is dragged, only where it rests is asked for. */
const SCRUB_MS = 60;

export function Replay(): View {
  return loaded(
    useQuery("log", { limit: 1 }),
    ({ events: [newest] }) => newest ? htm`<${Player} present=${newest.clock + 1} />` : htm`<${NoEvents} />`,
  );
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
  const seek = (to: number) => setQuery({ clock: within(to) === present ? undefined : String(within(to)) });

  const found = useSteadyQuery("log", settled < present ? { limit: 1, clock: settled } : undefined);
  const event = found.data?.events[0];
  useEffect(() => {
    const timer = dragged === undefined
      ? undefined
      : setTimeout(() => (seek(dragged), setDragged(undefined)), SCRUB_MS);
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
  useKeys({ "p": playOrPause, "[": () => seek(settled - 1), "]": () => seek(settled + 1) });

  const at = settled === present ? {} : event && { at: event.id };
  return htm`
    <div class="replay-scene">${at && htm`<${show === "board" ? PastBoard : PastGraph} ...${at} />`}</div>
    <div class="player">
      <p class="player-event">
        ${
    event
      ? htm`<${EventIcon} type=${event.type} /><code class="muted">${event.type}</code><span class="grow truncate">${
        gistOf(event.summary)
      }</span><${Person} name=${event.actor} /><${Age} time=${event.time} />`
      : htm`<span class="muted">${settled === present && timelineWords.present}</span>`
  }
      </p>
      <${IconButton} icon="left" label=${timelineWords.earlier} shortcut="[" onClick=${() => seek(settled - 1)} />
      <${IconButton} icon=${playing ? "pause" : "play"} label=${
    playing ? timelineWords.pause : timelineWords.play
  } shortcut="P" onClick=${playOrPause} />
      <${IconButton} icon="right" label=${timelineWords.later} shortcut="]" onClick=${() => seek(settled + 1)} />
      <input type="range" min="1" max=${present} value=${clock} aria-label=${timelineWords.position} onInput=${
    withValue((value) => setDragged(Number(value)))
  } />
      <span class="count">${formatNumber(Math.min(clock, present - 1))} / ${formatNumber(present - 1)}</span>
      <${Segments} label=${timelineWords.speed} value=${stepMs} options=${SPEEDS} onChange=${setStepMs} />
    </div>
  `;
}

function PastGraph({ at }: { at?: string }): View {
  return loaded(useSteadyQuery("evidence_graph", { at }), (graph) => htm`<${EvidenceGraph} graph=${graph} />`);
}

function PastBoard({ at }: { at?: string }): View {
  const answer = useSteadyQuery("task list", { at });
  const byId = useTasksById(answer.data?.tasks);
  return loaded(answer, ({ tasks, milestone, blockers }) =>
    htm`
    ${
      (milestone.title || blockers.length > 0) && htm`<div class="banner">
      <${Icon} name="milestone" tone="neutral" /><strong>${milestone.title}</strong>
      ${blockers.slice(0, 5).map((text) => htm`<${Badge} tone="bad" icon="blocked" text=${text} title=${text} />`)}
    </div>`
    }
    <${TaskColumns} tasks=${tasks} byId=${byId} past />
  `);
}
