import { useQuery } from "../../data/query.ts";
import { href, route, setQuery } from "../../shell/router.ts";
import { Segments } from "../../ui/buttons.ts";
import { htm, type View, withValue } from "../../ui/html.ts";
import { Page, Tabs } from "../../ui/layout.ts";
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

export function TimelineView(): View {
  const { path: [, id], query: { kind, actor, since, show = "graph" } } = route.value;
  const replaying = id === "replay";
  const tabs = [
    { href: href(["timeline"]), label: timelineWords.events, current: !replaying },
    { href: href(["timeline", "replay"]), label: timelineWords.replay, current: replaying },
  ];
  const scenes = [{ value: "graph", label: evidenceWords.graph }, { value: "board", label: timelineWords.board }];
  const filters = { kind, actor, since };
  return htm`<${Page}
    title=${viewWords.timeline}
    tabs=${htm`<${Tabs} label=${viewWords.timeline} tabs=${tabs} />`}
    actions=${
    replaying
      ? htm`<${Segments} label=${timelineWords.show} value=${show} options=${scenes} onChange=${(show: string) =>
        setQuery({ show })} />`
      : htm`<${Filters} />`
  }
    panel=${id && !replaying && htm`<${EventPanel} id=${id} />`}
  >
    ${
    replaying
      ? htm`<${Replay} />`
      : htm`<${EventList} key=${JSON.stringify(filters)} filters=${filters} openId=${id} />`
  }
  <//>`;
}

function Filters(): View {
  const actors = useQuery("agents", {}).data?.agents.map(({ name }) => name) ?? [];
  return [
    menu("kind", timelineWords.kind, [
      ["", timelineWords.allKinds],
      ["refused", timelineWords.refusals],
      ...FAMILIES.map((family): Option => [family, kindWords[family]]),
    ]),
    menu("actor", timelineWords.actor, [["", timelineWords.everyone], ...actors.map((name): Option => [name, name])]),
    menu("since", timelineWords.period, [["", timelineWords.anyTime], ["1h", timelineWords.hour], [
      "24h",
      timelineWords.day,
    ], ["7d", timelineWords.week]]),
  ];
}

type Option = [value: string, label: string];

/** A filter that lives in the address, which may hold a value that the menu does not offer. */
function menu(key: string, label: string, options: Option[]): View {
  const chosen = route.value.query[key] ?? "";
  return htm`<select class="small" aria-label=${label} value=${chosen} onChange=${
    withValue((value) => setQuery({ [key]: value }))
  }>
    ${Array.from(new Map(options), ([value, text]) => htm`<option value=${value}>${text}</option>`)}
    ${!new Map(options).has(chosen) && htm`<option value=${chosen}>${chosen}</option>`}
  </select>`;
}
