import { useQuery } from "../../data/query.ts";
import { recordHref } from "../../shell/records.ts";
import { classes, htm, type View } from "../../ui/html.ts";
import { Section } from "../../ui/layout.ts";
import { statusWords } from "../../words/common.ts";
import { formatNumber } from "../../words/formats.ts";
import { evidenceWords } from "./words.ts";

const CROWDED_POINTS_MIN = 30;

/** A claim's number in each run that wrote it, oldest first. The cited run is ringed, and stale runs are hollow. */
export function MetricPlot({ claim, citedRuns }: { claim: string; citedRuns: string[] }): View {
  const { name, points = [] } = useQuery("metric", { claim }).data ?? {};
  if (points.length < 2) return null;
  const values = points.map(({ value }) => value);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const placed = points.map((point, index) => ({
    ...point,
    x: 100 * index / (points.length - 1),
    y: high === low ? 50 : 100 * (high - point.value) / (high - low),
  }));
  const dots = placed.map(({ run, value, status, command, x, y }) => {
    const label = `${value} · ${command} · ${statusWords[status]}`;
    return htm`
      <a
        class=${classes("plot-point", status, citedRuns.includes(run) && "cited")}
        style=${{ left: `${x}%`, top: `${y}%` }}
        href=${recordHref("run", run)}
        title=${label}
        aria-label=${label}
      />
    `;
  });
  const scale = [...new Set([high, low])].map((value) => htm`<span>${formatNumber(value, 4)}</span>`);
  const address = htm`<code class="muted truncate">${name}</code>`;
  return htm`
    <${Section} title=${evidenceWords.acrossRuns} count=${points.length} action=${address}>
      <div class=${classes("plot card", points.length > CROWDED_POINTS_MIN && "crowded")}>
        <div class="plot-scale count">${scale}</div>
        <div class="plot-area">
          <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
            <polyline points=${placed.map(({ x, y }) => `${x},${y}`).join(" ")} />
          </svg>
          ${dots}
        </div>
      </div>
    <//>
  `;
}
