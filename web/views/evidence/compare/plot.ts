// One value against one setting. Each run is a point; groups add their means and deviations, and colour the points.

import { useMemo } from "preact/hooks";
import { go, hrefWithin, route, setQuery } from "../../../shell/router.ts";
import { Menu } from "../../../ui/control.ts";
import { classes, htm, type View } from "../../../ui/html.ts";
import { statusWords } from "../../../words/common.ts";
import { type Axis, nameAxis, numberAxis } from "./axis.ts";
import {
  cellOf,
  type Comparison,
  fieldOf,
  type Group,
  type Row,
  type Scalar,
  showSetting,
  sortedBy,
} from "./choices.ts";
import { compareWords } from "./words.ts";

/** More colours cannot be told apart, so more series than this all get the first. */
const SERIES_MAX = 6;
const SERIES_APART_PX = 5;
const CROWDED_POINTS_MIN = 200;

interface Point {
  row: Row;
  x: Scalar;
  y: number;
  series: string;
}

interface Chart {
  points: Point[];
  /** By series, from left to right. */
  means: Group[][];
  /** The names of the series that have a colour, in the order of the colours. */
  legend: string[];
  across: Axis;
  up: Axis;
  seriesOf(settings: Row["settings"]): string;
}

function chartOf(
  { columns, rows, groups }: Comparison,
  x: string,
  y: string,
  scales: (string | undefined)[],
): Chart | undefined {
  const splitting = columns.groups.filter((name) => name !== x);
  const seriesOf = (settings: Row["settings"]): string =>
    splitting.map((name) => `${name}=${showSetting(fieldOf(settings, name))}`).join(" ");
  const points = rows.flatMap((row): Point[] => {
    const [across, up] = [cellOf(row, x), fieldOf(row.values, y)];
    const isPlaced = across !== undefined && across !== null && typeof up === "number";
    return isPlaced ? [{ row, x: across, y: up, series: seriesOf(row.settings) }] : [];
  });
  if (points.length === 0) return undefined;
  const xs = points.map((point) => point.x);
  const across = xs.every((value) => typeof value === "number") ? numberAxis(xs, scales[0], true) : nameAxis(xs);
  const drawnXs = new Set<Scalar | undefined>(xs);
  const drawn = groups.filter(({ key, mean, settings }) =>
    key === y && mean !== null && drawnXs.has(fieldOf(settings, x))
  );
  // A bar may reach below zero where no value does, which must not rule out a logarithmic scale.
  const lowest = Math.min(...points.map((point) => point.y));
  const ends = drawn.flatMap(({ mean, std }) => [mean! - (std ?? 0), mean! + (std ?? 0)]).filter((end) =>
    end > 0 || lowest <= 0
  );
  const up = numberAxis([...points.map((point) => point.y), ...ends], scales[1]);
  const leftToRight = sortedBy(drawn, ({ settings }) => across.place(settings[x]!));
  const means = [...Map.groupBy(leftToRight, ({ settings }) => seriesOf(settings)).values()];
  const series = sortedBy([...new Set(points.map((point) => point.series))], (name) => name);
  return {
    points,
    means,
    legend: series.length > 1 && series.length <= SERIES_MAX ? series : [],
    across,
    up,
    seriesOf,
  };
}

function colourOf({ legend }: Chart, series: string): string {
  return `series-${Math.max(0, legend.indexOf(series))}`;
}

/** Series stand a little apart, or those at one setting would hide each other. */
function shiftOf({ legend }: Chart, series: string): string | undefined {
  const index = legend.indexOf(series);
  return index < 0 ? undefined : `translate(${(index - (legend.length - 1) / 2) * SERIES_APART_PX})`;
}

function meansView(chart: Chart, x: string, groups: Group[]): View {
  const left = ({ settings }: Group): string => `${chart.across.place(settings[x]!)}%`;
  const top = (value: number): string => `${100 - (Math.max(0, chart.up.place(value)) || 0)}%`;
  const marks = groups.map((group, index) => {
    const [mean, spread] = [group.mean!, group.std ?? 0];
    const before = groups[index - 1];
    return htm`
      ${before && htm`<line x1=${left(before)} y1=${top(before.mean!)} x2=${left(group)} y2=${top(mean)} />`}
      <line x1=${left(group)} y1=${top(mean - spread)} x2=${left(group)} y2=${top(mean + spread)} />
      <rect x=${left(group)} y=${top(mean)} width="12" height="3" transform="translate(-6 -1.5)" />
    `;
  });
  const series = chart.seriesOf(groups[0]!.settings);
  return htm`<g class="means ${colourOf(chart, series)}" transform=${shiftOf(chart, series)}>${marks}</g>`;
}

function pointView(chart: Chart, { row, x, y, series }: Point, name: string, look?: string): View {
  const settings = Object.entries(row.settings).map(([name, value]) => `${name}=${value}`).join(" ");
  const at = { cx: `${chart.across.place(x)}%`, cy: `${100 - chart.up.place(y)}%`, transform: shiftOf(chart, series) };
  return htm`
    <circle ...${at} r="4" class=${classes(look ?? "point", colourOf(chart, series), row.status)} data-run=${row.run}>
      <title>${`${name} ${y} · ${settings} · ${statusWords[row.status]}`}</title>
    </circle>
  `;
}

/** Stale points are drawn first, so that they never cover a valid one. */
function marksView(chart: Chart, x: string, y: string): View {
  const staleFirst = chart.points.toSorted((a, b) =>
    Number(b.row.status === "stale") - Number(a.row.status === "stale")
  );
  return htm`
    <g>${staleFirst.map((point) => pointView(chart, point, y))}</g>
    <g>${chart.means.map((groups) => meansView(chart, x, groups))}</g>
  `;
}

/** The table is the way to each run for a keyboard, so the points are not links. */
function openPoint({ target }: MouseEvent): void {
  const { run } = (target as SVGElement).dataset;
  if (run) go(hrefWithin("evidence", "compare", run));
}

function axisControls(axis: "x" | "y", chosen: string, names: string[], scale: Axis | undefined): View {
  const options = names.map((name) => ({ value: name, label: name }));
  const choose = (name: string) => setQuery({ [axis]: name, [`${axis}scale`]: undefined });
  const isLogarithmic = scale?.isLogarithmic;
  const toggle = () => setQuery({ [`${axis}scale`]: isLogarithmic ? "linear" : "log" });
  const label = compareWords.logarithmic(chosen);
  const chip = { "aria-pressed": isLogarithmic, "aria-label": label, title: label, onClick: toggle };
  return htm`
    <${Menu} label=${compareWords[axis]} value=${chosen} options=${options} onChange=${choose} />
    ${isLogarithmic !== undefined && htm`<button type="button" class="chip" ...${chip}>log</button>`}
  `;
}

function legendView({ legend, points }: Chart, rowCount: number): View {
  const entry = (look: string, text: string): View => htm`<span class="legend ${look}"><i />${text}</span>`;
  const doubts = (["stale", "unverified"] as const).filter((status) => points.some(({ row }) => row.status === status));
  return [
    legend.map((name, index) => entry(`series-${index}`, name)),
    doubts.map((status) => entry(status, statusWords[status])),
    points.length < rowCount &&
    htm`<span class="muted small">${compareWords.notPlotted(rowCount - points.length)}</span>`,
  ];
}

export function SweepPlot({ table, openId }: { table: Comparison; openId?: string }): View {
  const { settings, values, groups } = table.columns;
  const { query } = route.value;
  const xNames = [...new Set([...settings, ...values])];
  const x = [query.x, ...groups, ...xNames].find((name) => name !== undefined && xNames.includes(name));
  const y = values.find((name) => name === query.y) ?? values[0];
  const { xscale, yscale } = query;
  const chart = useMemo(() => {
    return x && y ? chartOf(table, x, y, [xscale, yscale]) : undefined;
  }, [table, x, y, xscale, yscale]);
  // A thousand points are not drawn again when the table is sorted or a run is opened, only when the language changes.
  const marks = useMemo(() => chart && marksView(chart, x!, y!), [chart, statusWords.stale]);
  if (!x || !y || xNames.length < 2) return null;

  return htm`
    <section class="sweep" aria-label=${compareWords.plot}>
      <div class="cluster">
        ${axisControls("y", y, values, chart?.up)}
        <span class="muted small">${compareWords.against}</span>
        ${axisControls("x", x, xNames, chart?.across)}
        <span class="grow" />
        ${chart && legendView(chart, table.rows.length)}
      </div>
      ${chart ? areaView(chart, marks, { x, y, openId }) : htm`<p class="muted">${compareWords.noPoints}</p>`}
    </section>
  `;
}

function areaView(chart: Chart, marks: View, { x, y, openId }: { x: string; y: string; openId?: string }): View {
  const { across, up, points, means } = chart;
  const look = classes(points.length >= CROWDED_POINTS_MIN && "crowded", means.length > 0 && "grouped");
  const opened = points.filter(({ row }) => row.run === openId).map((point) => pointView(chart, point, y, "ring"));
  const labelChars = Math.max(...up.ticks.map(({ label }) => label.length), 1);
  const yTicks = up.ticks.map(({ place, label }) =>
    htm`<span class="tick-y" style=${{ bottom: `${place}%` }}><span>${label}</span></span>`
  );
  const xTicks = across.ticks.map(({ place, label }) => {
    const style = { left: `${place}%`, maxWidth: `${100 / across.ticks.length}%` };
    return htm`<span class="tick-x truncate" title=${label} style=${style}>${label}</span>`;
  });
  return htm`
    <div class="sweep-area" style=${{ marginLeft: `${labelChars + 1}ch` }}>
      ${yTicks}
      ${xTicks}
      <svg class=${look} role="img" aria-label=${compareWords.plotOf(y, x)} onClick=${openPoint}>${marks}${opened}</svg>
    </div>
  `;
}
