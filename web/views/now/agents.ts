import type { Result } from "../../data/api.ts";
import { useQuery } from "../../data/query.ts";
import { recordHref } from "../../shell/records.ts";
import { href } from "../../shell/router.ts";
import { Command } from "../../ui/buttons.ts";
import { htm, type View } from "../../ui/html.ts";
import { Icon } from "../../ui/icon.ts";
import { Section } from "../../ui/layout.ts";
import { Age, Avatar, Branch } from "../../ui/marks.ts";
import { someRows } from "../../ui/rows.ts";
import { loaded } from "../../ui/states.ts";
import { eventLine } from "../timeline/wording.ts";
import { nowWords } from "./words.ts";

type Agent = Result<"agents">["agents"][number];

const TASKS_NAMED = 3;

export function Agents(): View {
  const answer = useQuery("agents", {});
  const none = htm`<p class="muted">${nowWords.noAgents}</p><${Command} text="cockpit init" />`;
  const list = loaded(answer, ({ agents }) => someRows(agents, agentRow) || none);
  return htm`<${Section} title=${nowWords.agents} count=${answer.data?.agents.length}>${list}<//>`;
}

function agentRow(agent: Agent): View {
  const { name, branch, holds, waits_for: [question], last_action: last, runs, claims, refusals, report_rate } = agent;
  const record = [nowWords.record(runs, claims, refusals)];
  if (report_rate !== null) record.push(nowWords.reportRate(Math.round(100 * report_rate)));
  const tasks = holds.slice(0, TASKS_NAMED).map(({ id, text }) =>
    htm`<a class="doing" href=${
      recordHref("task", id)
    }><${Icon} name="in_progress" tone="warn" /><span class="truncate">${text}</span></a>`
  );
  const waiting = question &&
    htm`<a class="doing" href=${
      recordHref("decision", question)
    }><${Icon} name="decision" tone="accent" />${nowWords.waitsForYou}</a>`;
  return htm`<div class="agent" key=${name}>
    <${Avatar} name=${name} />
    <header>
      <a class="truncate" href=${href(["timeline"], { actor: name })}><strong>${name}</strong></a>
      <${Branch} name=${holds[0]?.branch ?? branch} />
      <${Age} time=${last?.time} />
    </header>
    ${tasks}${waiting}
    ${
    last &&
    htm`<a class="truncate muted" href=${recordHref("event", last.id)} title=${last.summary}>${eventLine(last)}</a>`
  }
    <p class="muted">${record.join(" · ")}</p>
  </div>`;
}
