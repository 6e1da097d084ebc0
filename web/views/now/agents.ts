import type { Result } from "../../data/api.ts";
import { useQuery } from "../../data/query.ts";
import { recordHref } from "../../shell/records.ts";
import { href } from "../../shell/router.ts";
import { Command } from "../../ui/buttons.ts";
import { htm, type View } from "../../ui/html.ts";
import { Icon, type IconName, type Tone } from "../../ui/icon.ts";
import { Section } from "../../ui/layout.ts";
import { Age, Avatar, Branch } from "../../ui/marks.ts";
import { someRows } from "../../ui/rows.ts";
import { loaded } from "../../ui/states.ts";
import { eventLine } from "../timeline/wording.ts";
import { nowWords } from "./words.ts";

type Agent = Result<"agents">["agents"][number];

const AGENTS_AT_FIRST = 4;
const TASKS_NAMED = 3;

export function Agents(): View {
  const answer = useQuery("agents", {}, { patient: true });
  const none = htm`<p class="muted">${nowWords.noAgents}</p><${Command} text="cockpit init" />`;
  const list = loaded(answer, ({ agents }) => someRows(agents, agentRow, AGENTS_AT_FIRST) || none);
  return htm`<${Section} title=${nowWords.agents} count=${answer.data?.agents.length}>${list}<//>`;
}

function agentRow(agent: Agent): View {
  const { name, branch, holds, waits_for: [question], last_action: last } = agent;
  const doing = (href: string, icon: IconName, tone: Tone, text: string) =>
    htm`<a class="doing" href=${href}><${Icon} name=${icon} tone=${tone} /><span class="truncate">${text}</span></a>`;
  return htm`
    <div class="agent" key=${name}>
      <${Avatar} name=${name} />
      <header>
        <a class="truncate" href=${href(["timeline"], { actor: name })}><strong>${name}</strong></a>
        <${Branch} name=${holds[0]?.branch ?? branch} />
        <${Age} time=${last?.time} />
      </header>
      ${holds.slice(0, TASKS_NAMED).map(({ id, text }) => doing(recordHref("task", id), "in_progress", "warn", text))}
      ${question && doing(recordHref("decision", question), "decision", "accent", nowWords.waitsForYou)}
      ${last && htm`<a class="truncate soft" href=${recordHref("event", last.id)}>${eventLine(last)}</a>`}
      <p class="muted">${tally(agent)}</p>
    </div>
  `;
}

function tally({ runs, claims, reports, refusals, report_rate }: Agent): string {
  return [
    runs > 0 && nowWords.runs(runs),
    claims > 0 && nowWords.claims(claims),
    reports > 0 && nowWords.reports(reports),
    refusals > 0 && nowWords.refusals(refusals),
    report_rate !== null && nowWords.reportRate(Math.round(100 * report_rate)),
  ].filter(Boolean).join(" · ");
}
