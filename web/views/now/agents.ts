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
import { words } from "../../words/common.ts";
import { eventLine } from "../timeline/wording.ts";
import { type Agent, byMachine, type Placed } from "./machines.ts";
import { nowWords } from "./words.ts";

type Overlaps = Extract<Result<"overlap">, { overlaps: unknown }>;
type Collision = NonNullable<Overlaps["collisions"]>[number];

const AGENTS_AT_FIRST = 4;
const COLLISIONS_AT_FIRST = 3;
const TASKS_NAMED = 3;

export function Agents(): View {
  const answer = useQuery("agents", {}, { patient: true });
  const agents = answer.data?.agents.filter(({ is_person }) => !is_person) ?? [];
  const found = useQuery("overlap", agents.length > 0 ? { collisions: true } : undefined, { patient: true }).data;
  const { overlaps = [], collisions = [] } = found && "overlaps" in found ? found : {};
  const machines = byMachine(agents);
  const count = machines.flatMap(({ placed }) => placed).length;
  const groups = machines.map(({ key, title, placed }) =>
    htm`
      <div class="machine" key=${key}>
        ${title && htm`<h3 class="muted small">${title}</h3>`}
        ${someRows(placed, (each) => agentRow(each, overlaps), AGENTS_AT_FIRST)}
      </div>
    `
  );
  const none = htm`<p class="muted">${nowWords.noAgents}</p><${Command} text="cockpit init" />`;
  const list = loaded(answer, () => agents.length > 0 ? [groups, collisionNotice(collisions)] : none);
  return htm`<${Section} title=${nowWords.agents} count=${count}>${list}<//>`;
}

function agentRow({ agent, branch, holds, showsActivity }: Placed, overlaps: Overlaps["overlaps"]): View {
  const { name, last_action: last } = agent;
  const unmerged = overlaps.find((overlap) => overlap.agent === name && isSameBranch(overlap.branch, branch));
  const paths = unmerged ? [...unmerged.files.map(({ path }) => path), ...unmerged.more_files] : [];
  const tasks = holds.slice(0, TASKS_NAMED);
  return htm`
    <div class="agent" key=${`${name} ${branch}`}>
      <${Avatar} name=${name} />
      <header>
        <a class="truncate" href=${href(["timeline"], { actor: name })}><strong>${name}</strong></a>
        <${Branch} name=${branch} />
        ${showsActivity && htm`<${Age} time=${last?.time} />`}
      </header>
      ${tasks.map(({ id, text }) => doing(recordHref("task", id), "in_progress", "warn", text))}
      ${holds.length > tasks.length && htm`<p class="muted">${words.more(holds.length - tasks.length)}</p>`}
      ${paths.length > 0 && htm`<p class="truncate soft" title=${paths.join("\n")}>${nowWords.unmerged(paths)}</p>`}
      ${showsActivity && activity(agent)}
    </div>
  `;
}

/** A branch of another machine is known here under its remote's name, as `origin/login`. */
function isSameBranch(here: string | null, atHolder: string | null): boolean {
  return here === atHolder || Boolean(here?.endsWith(`/${atHolder}`));
}

function doing(href: string, icon: IconName, tone: Tone, text: string): View {
  return htm`<a class="doing" href=${href}><${Icon} name=${icon} tone=${tone} /><span class="truncate">${text}</span></a>`;
}

function activity(agent: Agent): View {
  const { waits_for: [question], last_action: last } = agent;
  return htm`
    ${question && doing(recordHref("decision", question), "decision", "accent", nowWords.waitsForYou)}
    ${last && htm`<a class="truncate soft" href=${recordHref("event", last.id)}>${eventLine(last)}</a>`}
    <p class="muted">${tally(agent)}</p>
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

function collisionNotice(collisions: Collision[]): View {
  if (collisions.length === 0) return null;
  function row({ path, sides }: Collision): View {
    const places = sides.map(({ agent, branch }) => `${agent ?? nowWords.thisWorktree}${branch ? ` (${branch})` : ""}`);
    return htm`<div key=${path}><code>${path}</code><p class="soft small">${places.join(" · ")}</p></div>`;
  }
  return htm`
    <div class="notice warn collisions">
      <strong>${nowWords.collisions(collisions.length)}</strong>
      ${someRows(collisions, row, COLLISIONS_AT_FIRST)}
    </div>
  `;
}
