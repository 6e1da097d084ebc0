import { useState } from "preact/hooks";
import type { Result } from "../../data/api.ts";
import { useQuery } from "../../data/query.ts";
import { recordHref } from "../../shell/records.ts";
import { Command } from "../../ui/buttons.ts";
import { htm, type View } from "../../ui/html.ts";
import { Icon, type IconName, type Tone } from "../../ui/icon.ts";
import { Section } from "../../ui/layout.ts";
import { Log } from "../../ui/log.ts";
import { Badge } from "../../ui/marks.ts";
import type { Overview } from "./waiting.ts";
import { checkWords } from "./words.ts";

type Check = Overview["checks"][number];
type Details = Result<"checks">["checks"][number];

export const CHECK_LOOKS: Record<Check["state"], { icon: IconName; tone: Tone }> = {
  failing: { icon: "failed", tone: "bad" },
  outdated: { icon: "refresh", tone: "warn" },
  never: { icon: "ready", tone: "neutral" },
  passing: { icon: "done", tone: "good" },
};

/** In the order of the project's list, so that a check keeps its place when its state changes. */
export function Checks({ checks }: { checks: Check[] }): View {
  // The states come with the overview. The logs can follow.
  const details = useQuery("checks", checks.length > 0 ? {} : undefined, { patient: true }).data?.checks ?? [];
  if (checks.length === 0) return null;
  const rows = checks.map((check) => {
    const own = details.find(({ name, run }) => name === check.name && run === check.run);
    return htm`<${CheckRow} key=${check.name} check=${check} details=${own} />`;
  });
  const passing = checks.filter(({ state }) => state === "passing").length;
  const tally = htm`<span class="count">${checkWords.tally(passing, checks.length)}</span>`;
  return htm`
    <${Section} id="checks" title=${checkWords.checks} action=${tally}>
      <div class="card rows">${rows}</div>
      ${passing < checks.length && htm`<${Command} text="cockpit verify" />`}
    <//>
  `;
}

function CheckRow({ check, details }: { check: Check; details: Details | undefined }): View {
  const { name, command, state, reason, flaky, run } = check;
  const { icon, tone } = CHECK_LOOKS[state];
  const [showsLog, setShowsLog] = useState(true);
  const running = details?.running &&
    htm`<a class="badge warn" href=${recordHref("run", details.running)}>${checkWords.running}</a>`;
  const runLink = details?.run_is_here &&
    htm`<a class="link" href=${recordHref("run", run!)}>${checkWords.openRun}</a>`;
  const failure = state === "failing" ? details : undefined;
  const toggle = failure?.output &&
    htm`
      <button class="link" aria-expanded=${showsLog} onClick=${() => setShowsLog(!showsLog)}>
        ${showsLog ? checkWords.hideLog : checkWords.showLog}
      </button>
    `;
  return htm`
    <div class="check">
      <${Icon} name=${icon} tone=${tone} />
      <header>
        <strong class="truncate">${name}</strong>
        <code class="truncate muted" title=${command}>${command}</code>
        ${running}
        <${Badge} tone=${tone} text=${flaky ? checkWords.flaky : checkWords[state]} />
      </header>
      ${reason && htm`<p class="cluster soft small"><span>${reason}</span>${runLink}${toggle}</p>`}
      ${failure && showsLog && failureLog(failure)}
    </div>
  `;
}

function failureLog({ name, run, output, run_is_here }: Details): View {
  if (output) return htm`<${Log} key=${run} text=${output} label=${checkWords.logOf(name)} />`;
  return htm`<p class="muted small">${run_is_here ? checkWords.noLog : checkWords.ranElsewhere}</p>`;
}
