import type { Result } from "../../data/api.ts";
import { attempt } from "../../data/change.ts";
import { useQuery } from "../../data/query.ts";
import { recordHref } from "../../shell/records.ts";
import { Button } from "../../ui/buttons.ts";
import { classes, htm, type View } from "../../ui/html.ts";
import { Markdown } from "../../ui/markdown.ts";
import { Badge, Status, StatusIcon } from "../../ui/marks.ts";
import { Row, someRows } from "../../ui/rows.ts";
import { Empty, loaded } from "../../ui/states.ts";
import { kindWords } from "../../words/common.ts";
import { phraseFor } from "../../words/language.ts";
import { evidenceWords } from "./words.ts";

type Stage = Result<"plan show">["stages"][number];

export function PlanTab({ openId }: { openId?: string }): View {
  return loaded(useQuery("plan show", {}), ({ stages }) => {
    if (stages.length === 0) {
      return htm`<${Empty} icon="milestone" title=${evidenceWords.noPlan} text=${evidenceWords.noPlanHint} command="cockpit plan --help" />`;
    }
    const cards = stages.map((stage) =>
      htm`<li key=${stage.id} class=${classes("card stack", stage.id === openId && "selected")}>${
        stageCard(stage)
      }</li>`
    );
    return htm`<div class="sheet"><ol class="stages">${cards}</ol></div>`;
  });
}

function stageCard({ id, title, out, status, current, tasks, needs, human, missing, approved_by }: Stage): View {
  const required = [...needs.map((need) => phraseFor(kindWords, need)), ...human ? [evidenceWords.approval] : []];
  const taskRow = ({ id, text, completed }: Stage["tasks"][number]) =>
    htm`<${Row} class="compact" href=${recordHref("task", id)} lead=${htm`<${StatusIcon} status=${
      completed ? "done" : "open"
    } />`} title=${text} />`;
  const close = () => attempt("stage", { id, status: "done" });
  const lacking = missing.filter((what) => !tasks.some((task) => task.id === what));
  return htm`
    <header class="cluster">
      <h2 class="grow">${title}</h2>
      ${required.length > 0 && htm`<${Badge} text=${evidenceWords.requires(required.join(", "))} />`}
      <${Status} status=${status} />
    </header>
    ${out && htm`<p class="soft">${out}</p>`}
    ${someRows(tasks, taskRow)}
    ${approved_by && htm`<p class="muted small">${evidenceWords.approvedBy(approved_by)}</p>`}
    ${
    current && htm`<footer class="cluster">
      <div class="grow muted small">${
      lacking.length > 0 && htm`<${Markdown} text=${evidenceWords.stillNeeds(lacking.join(", "))} />`
    }</div>
      <${Button} icon="check" label=${human ? evidenceWords.approve : evidenceWords.closeStage} onClick=${close} />
    </footer>`
  }
  `;
}
