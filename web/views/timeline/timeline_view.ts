import { useLayoutEffect } from "preact/hooks";
import { useQuery } from "../../data/query.ts";
import { storedSignal } from "../../data/stored.ts";
import { href, hrefWithin, route, setQuery } from "../../shell/router.ts";
import { IconButton, Segments } from "../../ui/buttons.ts";
import { Menu } from "../../ui/control.ts";
import { htm, type View } from "../../ui/html.ts";
import { Page } from "../../ui/layout.ts";
import { kindWords, viewWords } from "../../words/common.ts";
import { evidenceWords } from "../evidence/words.ts";
import { EventList } from "./event_list.ts";
import { EventPanel } from "./event_panel.ts";
import { Replay } from "./replay.ts";
import { timelineWords } from "./words.ts";

const FAMILIES = [
  "task",
  "run",
  "claim",
  "decision",
  "report",
  "thread",
  "adr",
  "handover",
  "hypothesis",
  "premise",
] as const;

/** The time of the newest event that the person has marked as read. */
const readUntil = storedSignal("timeline read until", "");

export function TimelineView(): View {
  const { path: [, id], query: { kind, actor, since } } = route.value;
  const replaying = id === "replay";
  const tabs = [
    { href: href(["timeline"]), label: timelineWords.events, current: !replaying },
    { href: href(["timeline", "replay"]), label: timelineWords.replay, current: replaying },
  ];
  if (replaying) {
    const { event, ...moment } = route.value.query;
    const back = href(["timeline", "replay"], moment);
    // An open node of the graph has a panel of its own, and there is room for one.
    const panel = event && !moment.node && htm`<${EventPanel} id=${event} back=${back} inReplay />`;
    return htm`
      <${Page} title=${viewWords.timeline} tabs=${tabs} actions=${sceneSwitch()} panel=${panel}><${Replay} /><//>
    `;
  }
  const filters = { kind, actor, since };
  const panel = id && htm`<${EventPanel} id=${id} back=${hrefWithin("timeline")} />`;
  return htm`
    <${Page} title=${viewWords.timeline} tabs=${tabs} actions=${htm`<${Filters} /><${MarkRead} />`} panel=${panel}>
      <${EventList} key=${JSON.stringify(filters)} filters=${filters} openId=${id} readUntil=${readUntil.value} />
    <//>
  `;
}

function sceneSwitch(): View {
  const { show = "graph" } = route.value.query;
  const scenes = [{ value: "graph", label: evidenceWords.graph }, { value: "board", label: timelineWords.board }];
  const set = (show: string) => setQuery({ show });
  return htm`<${Segments} label=${timelineWords.show} value=${show} options=${scenes} onChange=${set} />`;
}

function MarkRead(): View {
  const newest = useQuery("log", { limit: 1 }).data?.events[0]?.time ?? "";
  // At the first visit nothing is new.
  useLayoutEffect(() => {
    readUntil.value ||= newest;
  }, [newest]);
  const read = newest <= readUntil.value;
  const mark = () => readUntil.value = newest;
  return htm`<${IconButton} icon="check" label=${timelineWords.markRead} disabled=${read} onClick=${mark} />`;
}

function Filters(): View {
  const { allKinds, refusals, breaks, everyone, anyTime, hour, day, week } = timelineWords;
  const families = FAMILIES.map((family) => [family, kindWords[family]] as const);
  const actors = useQuery("agents", {}, { patient: true }).data?.agents.map(({ name }) => [name, name] as const) ?? [];
  return [
    filter("kind", timelineWords.kind, [["", allKinds], ["refused", refusals], ["claim.seen", breaks], ...families]),
    filter("actor", timelineWords.actor, [["", everyone], ...actors]),
    filter("since", timelineWords.period, [["", anyTime], ["1h", hour], ["24h", day], ["7d", week]]),
  ];
}

function filter(key: string, label: string, choices: (readonly [value: string, label: string])[]): View {
  const options = choices.map(([value, label]) => ({ value, label }));
  const set = (value: string) => setQuery({ [key]: value });
  return htm`<${Menu} label=${label} value=${route.value.query[key] ?? ""} options=${options} onChange=${set} />`;
}
