import type { Result } from "../../data/api.ts";
import { attempt } from "../../data/change.ts";
import { href } from "../../shell/router.ts";
import { IconButton } from "../../ui/buttons.ts";
import { openDialog } from "../../ui/dialog.ts";
import { htm, type View } from "../../ui/html.ts";
import { Icon } from "../../ui/icon.ts";
import { facts, Section } from "../../ui/layout.ts";
import { Markdown } from "../../ui/markdown.ts";
import { Age, Branch, Person, Progress, StatusIcon } from "../../ui/marks.ts";
import { someRows } from "../../ui/rows.ts";
import { showToast } from "../../ui/toasts.ts";
import { statusWords } from "../../words/common.ts";
import { formatNumber } from "../../words/formats.ts";
import { BlockerDialog, HandoverDialog, MilestoneDialog } from "./board_dialogs.ts";
import { nowWords } from "./words.ts";

type Props = { board: Result<"board"> };

export function Milestone({ board: { milestone: { title, active_agent }, counts } }: Props): View {
  const { done, total } = counts;
  const edit = () => openDialog(MilestoneDialog, {});
  return htm`<${Section} title=${nowWords.milestone} action=${htm`<${IconButton} icon="edit" label=${nowWords.editMilestone} onClick=${edit} />`}>
    ${
    title
      ? htm`<h3 class="milestone">${title}</h3>`
      : htm`<button class="invitation" onClick=${edit}>${nowWords.noMilestone}</button>`
  }
    ${active_agent && htm`<p class="soft small"><${Person} name=${active_agent} /></p>`}
    ${
    total > 0 && htm`
      <${Progress} done=${done} total=${total} label=${nowWords.milestone} />
      <p class="cluster muted small"><span class="grow">${nowWords.progress(done, total)}</span>${
      Math.round(100 * done / total)
    }%</p>
      <p class="cluster tallies">
        ${
      (["ready", "held", "blocked"] as const).map((state) =>
        htm`<a href=${href(["tasks"], { state })}><span aria-hidden="true"><${StatusIcon} status=${state} /></span>${
          formatNumber(counts[state])
        } ${statusWords[state].toLowerCase()}</a>`
      )
    }
      </p>
    `
  }
  <//>`;
}

export function Blockers({ board: { blockers } }: Props): View {
  async function clear(text: string): Promise<void> {
    if (!await attempt("blocker rm", { text })) return;
    showToast({ text: nowWords.cleared(text), undo: () => attempt("blocker add", { text }) });
  }
  return htm`<${Section} title=${nowWords.blockers} count=${blockers.length} action=${htm`<${IconButton} icon="plus" label=${nowWords.addBlocker} onClick=${() =>
    openDialog(BlockerDialog, {})} />`}>
    ${
    someRows(blockers, (text) =>
      htm`<div class="row tall blocker" key=${text}>
      <${Icon} name="blocked" tone="bad" />
      <div class="grow"><${Markdown} text=${text} /></div>
      <${IconButton} icon="check" label=${nowWords.clearBlocker} onClick=${() => clear(text)} />
    </div>`)
  }
  <//>`;
}

export function Handover({ board: { handover } }: Props): View {
  const edit = () => openDialog(HandoverDialog, {});
  return htm`<${Section} title=${nowWords.handover} action=${htm`<${IconButton} icon="edit" label=${nowWords.editHandover} onClick=${edit} />`}>
    ${
    handover
      ? htm`
      <p class="cluster soft small"><${Person} name=${handover.author} /><${Age} time=${handover.timestamp} /><${Branch} name=${handover.unmerged} /></p>
      <${Markdown} text=${handover.body} />
    `
      : htm`<button class="invitation" onClick=${edit}>${nowWords.noHandover}</button>`
  }
  <//>`;
}

export function Project({ board: { project } }: Props): View {
  const { project_goal, tech_stack, run_command, test_command, critical_rules } = project;
  if (![project_goal, run_command, test_command, ...tech_stack, ...critical_rules].some(Boolean)) return null;
  return htm`<${Section} title=${nowWords.project}>
    <${Markdown} text=${[project_goal, "", ...critical_rules.map((rule) => `- ${rule}`)].join("\n")} />
    ${
    facts([
      [nowWords.stack, tech_stack.join(", ")],
      [nowWords.run, run_command && htm`<code>${run_command}</code>`],
      [nowWords.test, test_command && htm`<code>${test_command}</code>`],
    ])
  }
  <//>`;
}
