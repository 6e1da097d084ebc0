import type { Result } from "../../data/api.ts";
import { attempt } from "../../data/change.ts";
import { useQuery } from "../../data/query.ts";
import { recordHref } from "../../shell/records.ts";
import { Button } from "../../ui/buttons.ts";
import { classes, htm, type View } from "../../ui/html.ts";
import { listSection } from "../../ui/layout.ts";
import { Badge, Status } from "../../ui/marks.ts";
import { Row, someRows } from "../../ui/rows.ts";
import { Empty, loaded } from "../../ui/states.ts";
import { kindWords } from "../../words/common.ts";
import { phraseFor } from "../../words/language.ts";
import { recordRow } from "./grounds.ts";
import { evidenceWords } from "./words.ts";

type Stage = Result<"plan show">["stages"][number];

export function PlanTab({ openId }: { openId?: string }): View {
  return loaded(useQuery("plan show", {}), ({ stages }) => {
    const { noPlan, noPlanHint } = evidenceWords;
    if (stages.length === 0) {
      return htm`<${Empty} icon="milestone" title=${noPlan} text=${noPlanHint} command="cockpit plan --help" />`;
    }
    const cards = stages.map((stage) => stageCard(stage, stage.id === openId));
    return htm`<div class="sheet"><ol class="stages">${cards}</ol></div>`;
  });
}

function stageCard(stage: Stage, selected: boolean): View {
  const { id, title, out, status, current, tasks, needs, human } = stage;
  const required = [...needs.map((need) => phraseFor(kindWords, need)), ...human ? [evidenceWords.approval] : []];
  const taskRow = ({ id, text, completed }: Stage["tasks"][number]) =>
    htm`<${Row} class="compact" href=${recordHref("task", id)} status=${completed ? "done" : "open"} title=${text} />`;
  return htm`
    <li key=${id} class=${classes("card stack", selected && "selected")}>
      <header class="cluster">
        <h2 class="grow">${title}</h2>
        <${Badge} text=${required.length > 0 && evidenceWords.requires(required.join(", "))} />
        <${Status} status=${status} />
        ${stage.proof === "stale" && htm`<${Badge} tone="warn" icon="warning" text=${evidenceWords.recheck} />`}
      </header>
      ${out && htm`<p class="soft">${out}</p>`}
      ${someRows(tasks, taskRow)}
      ${status === "done" && reopening(stage)}
      ${current && closing(stage)}
    </li>
  `;
}

/** It closes on the records that are listed, which the person thereby names as its evidence. */
function closing({ id, human, fulfilments }: Stage): View {
  // Its tasks are listed above.
  const records = fulfilments.flatMap(({ need, record }) => record && need !== "task" ? { kind: need, ...record } : []);
  const lacking = fulfilments.filter(({ record }) => !record).map(({ need }) => phraseFor(kindWords, need)).join(", ");
  const stillNeeded = htm`<p>${evidenceWords.stillNeeds(lacking)}</p><p>${evidenceWords.onlyRecent}</p>`;
  const close = () => attempt("stage", { id, status: "done", evidence: records.map(({ id }) => id) });
  return htm`
    ${listSection(evidenceWords.closesOn, records, recordRow)}
    <footer class="cluster">
      <div class="grow muted small">${lacking && stillNeeded}</div>
      <${Button} icon="check" label=${human ? evidenceWords.approve : evidenceWords.closeStage} onClick=${close} />
    </footer>
  `;
}

function reopening({ id, approved_by }: Stage): View {
  const reopen = () => attempt("stage", { id, status: "active" });
  return htm`
    <footer class="cluster">
      <p class="grow muted small">${approved_by && evidenceWords.approvedBy(approved_by)}</p>
      <${Button} icon="refresh" label=${evidenceWords.reopen} onClick=${reopen} />
    </footer>
  `;
}
