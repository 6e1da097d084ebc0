import { useEffect, useRef, useState } from "preact/hooks";
import { useSteadyQuery } from "../../../data/query.ts";
import { go, href, route, setQuery } from "../../../shell/router.ts";
import { Button, Segments } from "../../../ui/buttons.ts";
import { Menu } from "../../../ui/control.ts";
import { htm, type View, withValue } from "../../../ui/html.ts";
import { Icon } from "../../../ui/icon.ts";
import { onKeys, useKeys } from "../../../ui/keys.ts";
import { Empty, loaded } from "../../../ui/states.ts";
import { words } from "../../../words/common.ts";
import { evidenceWords } from "../words.ts";
import { type Comparison, groupedBy, request } from "./choices.ts";
import { SweepPlot } from "./plot.ts";
import { GroupsTable, RunsTable } from "./tables.ts";
import { compareWords } from "./words.ts";

const EXAMPLE = "cockpit run -- python train.py --lr 0.01";

/** The runs of one script, with their settings and values, as a table and a plot. */
export function CompareTab({ openId }: { openId?: string }): View {
  const answer = useSteadyQuery("compare", request());
  // Choices are about one script. Without its name, the address would apply them to whichever was swept last.
  const { query } = route.value;
  const unnamed = !query.script && Object.keys(query).length > 0 && !answer.behind ? answer.data?.subject : undefined;
  useEffect(() => {
    if (unnamed) setQuery({ script: unnamed });
  }, [unnamed]);
  const clearChoices = () => go(href(["evidence", "compare"]));
  const startOver = htm`<${Button} label=${compareWords.startOver} onClick=${clearChoices} />`;
  return htm`
    <div class="compare" aria-busy=${answer.behind}>
      ${loaded(answer, (table) => table.scripts.length > 0 ? comparisonView(table, openId) : noSweep())}
      ${answer.error && !answer.data && htm`<div class="padded">${startOver}</div>`}
    </div>
  `;
}

function noSweep(): View {
  return htm`<${Empty} icon="run" title=${compareWords.noSweep} text=${compareWords.noSweepHint} command=${EXAMPLE} />`;
}

function comparisonView(table: Comparison, openId: string | undefined): View {
  const showsGroups = table.groups.length > 0 && route.value.query.show !== "runs";
  const content = table.rows.length === 0
    ? htm`<${Empty} icon="search" title=${words.noMatch} text=${compareWords.noRowsHint} />`
    : htm`
      <${SweepPlot} table=${table} openId=${openId} />
      <${showsGroups ? GroupsTable : RunsTable} table=${table} openId=${openId} />
    `;
  const notes = htm`<ul class="compare-notes">${table.notes.map((note) => htm`<li>${note}</li>`)}</ul>`;
  return [toolbar(table, showsGroups), content, table.notes.length > 0 && notes];
}

function toolbar({ subject, scripts, columns, rows, groups }: Comparison, showsGroups: boolean): View {
  // Another script has other settings and values, so no choice carries over.
  const chooseScript = (script: string) => go(href(["evidence", "compare"], { script }));
  const scriptOptions = scripts.toSorted().map((script) => ({ value: script, label: script }));
  const by = groupedBy();
  function groupToggle(name: string): View {
    const next = by.includes(name) ? by.filter((other) => other !== name) : [...by, name];
    const toggle = () => setQuery({ group: next.join(","), show: undefined });
    const isOn = by.includes(name);
    return htm`<button key=${name} type="button" class="chip" aria-pressed=${isOn} onClick=${toggle}>${name}</button>`;
  }
  const names = [...new Set([...columns.settings, ...by])];
  const grouping = htm`
    <div class="cluster" role="group" aria-label=${compareWords.groupBy}>
      <span class="muted small">${compareWords.groupBy}</span>${names.map(groupToggle)}
    </div>
  `;
  const views = [{ value: "groups", label: compareWords.groups }, { value: "runs", label: evidenceWords.runs }];
  const show = (view: string) => setQuery({ show: view === "runs" ? view : undefined });
  const shown = showsGroups ? "groups" : "runs";
  const rowSwitch = htm`<${Segments} label=${compareWords.rows} value=${shown} options=${views} onChange=${show} />`;
  const stale = rows.filter(({ status }) => status === "stale").length;
  const all = Boolean(route.value.query.all);
  const toggleAll = () => setQuery({ all: all ? undefined : "1" });
  return htm`
    <div class="compare-bar cluster">
      <${Menu} label=${compareWords.script} value=${subject} options=${scriptOptions} onChange=${chooseScript} />
      ${names.length > 0 && grouping}
      <span class="grow" />
      <span class="count">${compareWords.rowCount(rows.length, stale)}</span>
      <button type="button" class="chip" aria-pressed=${all} title=${compareWords.replacedHint} onClick=${toggleAll}>
        ${compareWords.replaced}
      </button>
      ${groups.length > 0 && rowSwitch}
    </div>
  `;
}

/** Conditions such as `lr=0.1`. Half of one means nothing or something else, so they take effect when entered. */
export function Conditions(): View {
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<string>();
  useKeys({ "/": () => input.current!.focus() });
  function enter(where: string): void {
    setQuery({ where: where.trim() });
    setTyped(undefined);
  }
  function clear(): void {
    input.current!.blur();
    enter("");
  }
  return htm`
    <label class="filter conditions">
      <${Icon} name="search" />
      <input
        ref=${input}
        type="search"
        placeholder="lr=0.1 acc>0.9"
        aria-label=${compareWords.conditions}
        title=${compareWords.conditionsHint}
        value=${typed ?? route.value.query.where ?? ""}
        onInput=${withValue((text) => text ? setTyped(text) : enter(""))}
        onChange=${withValue(enter)}
        onKeyDown=${onKeys({ escape: clear })}
      />
    </label>
  `;
}
