import type { Result } from "../../data/api.ts";
import { attempt } from "../../data/change.ts";
import { useQuery } from "../../data/query.ts";
import { recordHref } from "../../shell/records.ts";
import { Button } from "../../ui/buttons.ts";
import { classes, htm, type View } from "../../ui/html.ts";
import { Badge, Status } from "../../ui/marks.ts";
import { Row, someRows } from "../../ui/rows.ts";
import { Empty, loaded } from "../../ui/states.ts";
import { kindWords } from "../../words/common.ts";
import { phraseFor } from "../../words/language.ts";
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
  const { id, title, out, status, current, tasks, needs, human, approved_by } = stage;
  const required = [...needs.map((need) => phraseFor(kindWords, need)), ...human ? [evidenceWords.approval] : []];
  const taskRow = ({ id, text, completed }: Stage["tasks"][number]) =>
    htm`<${Row} class="compact" href=${recordHref("task", id)} status=${completed ? "done" : "open"} title=${text} />`;
  return htm`
    <li key=${id} class=${classes("card stack", selected && "selected")}>
      <header class="cluster">
        <h2 class="grow">${title}</h2>
        <${Badge} text=${required.length > 0 && evidenceWords.requires(required.join(", "))} />
        <${Status} status=${status} />
      </header>
      ${out && htm`<p class="soft">${out}</p>`}
      ${someRows(tasks, taskRow)}
      ${approved_by && htm`<p class="muted small">${evidenceWords.approvedBy(approved_by)}</p>`}
      ${current && closing(stage)}
    </li>
  `;
}

function closing({ id, tasks, human, missing }: Stage): View {
  // Its open tasks are listed above.
  const lacking = missing.filter((what) => !tasks.some((task) => task.id === what)).join(", ");
  const close = () => attempt("stage", { id, status: "done" });
  return htm`
    <footer class="cluster">
      <p class="grow muted small">${lacking && evidenceWords.stillNeeds(lacking)}</p>
      <${Button} icon="check" label=${human ? evidenceWords.approve : evidenceWords.closeStage} onClick=${close} />
    </footer>
  `;
}
