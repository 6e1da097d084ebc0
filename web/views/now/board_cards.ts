import type { Result } from "../../data/api.ts";
import { attempt } from "../../data/change.ts";
import { useQuery } from "../../data/query.ts";
import { recordHref } from "../../shell/records.ts";
import { href } from "../../shell/router.ts";
import { IconButton } from "../../ui/buttons.ts";
import { openDialog } from "../../ui/dialog.ts";
import { htm, type View } from "../../ui/html.ts";
import { Icon, type IconName } from "../../ui/icon.ts";
import { facts, Section } from "../../ui/layout.ts";
import { Markdown } from "../../ui/markdown.ts";
import { Age, Branch, Person, StatusIcon } from "../../ui/marks.ts";
import { someRows } from "../../ui/rows.ts";
import { showToast } from "../../ui/toasts.ts";
import { kindWords, statusWords } from "../../words/common.ts";
import { formatNumber } from "../../words/formats.ts";
import { BlockerDialog, HandoverDialog, MilestoneDialog } from "./board_dialogs.ts";
import { nowWords } from "./words.ts";

type Props = { board: Result<"board"> };

function boardSection(title: string, edit: { icon: IconName; label: string; dialog(): View }, body: View): View {
  const open = () => openDialog(edit.dialog, {});
  const action = htm`<${IconButton} icon=${edit.icon} label=${edit.label} onClick=${open} />`;
  return htm`<${Section} title=${title} action=${action}>${body}<//>`;
}

function invitation(text: string, dialog: () => View): View {
  return htm`<button class="invitation" onClick=${() => openDialog(dialog, {})}>${text}</button>`;
}

export function Milestone({ board: { milestone: { title, active_agent }, counts } }: Props): View {
  const stage = useQuery("status", {}, { patient: true }).data?.stage;
  const stageLink = stage &&
    htm`<a class="link" href=${recordHref("stage", stage.id)}>${kindWords.stage}: ${stage.title}</a>`;
  const body = htm`
    ${title ? htm`<h3 class="milestone">${title}</h3>` : invitation(nowWords.noMilestone, MilestoneDialog)}
    <p class="cluster soft small"><${Person} name=${active_agent} />${stageLink}</p>
    ${counts.total > 0 && progress(counts)}
  `;
  const edit = { icon: "edit", label: nowWords.editMilestone, dialog: MilestoneDialog } as const;
  return boardSection(nowWords.milestone, edit, body);
}

function progress(counts: Props["board"]["counts"]): View {
  const { done, total } = counts;
  const tallies = (["ready", "held", "blocked"] as const).map((state) =>
    htm`
      <a href=${href(["tasks"], { state })}>
        <span aria-hidden="true"><${StatusIcon} status=${state} /></span>
        ${formatNumber(counts[state])} ${statusWords[state].toLowerCase()}
      </a>
    `
  );
  return htm`
    <progress class="progress" value=${done} max=${total} aria-label=${nowWords.milestone} />
    <p class="cluster muted small">
      <span class="grow">${nowWords.progress(done, total)}</span>${Math.round(100 * done / total)}%
    </p>
    <p class="cluster tallies">${tallies}</p>
  `;
}

export function Blockers({ board: { blockers } }: Props): View {
  async function clear(text: string): Promise<void> {
    if (!await attempt("blocker rm", { text, exact: true })) return;
    showToast({ text: nowWords.cleared(text), undo: () => attempt("blocker add", { text }) });
  }
  const row = (text: string) =>
    htm`
      <div class="row tall blocker" key=${text}>
        <${Icon} name="blocked" tone="bad" />
        <div class="grow"><${Markdown} text=${text} /></div>
        <${IconButton} icon="check" label=${nowWords.clearBlocker} onClick=${() => clear(text)} />
      </div>
    `;
  const edit = { icon: "plus", label: nowWords.addBlocker, dialog: BlockerDialog } as const;
  return boardSection(nowWords.blockers, edit, someRows(blockers, row));
}

export function Handover({ board: { handover } }: Props): View {
  const edit = { icon: "edit", label: nowWords.editHandover, dialog: HandoverDialog } as const;
  if (!handover) return boardSection(nowWords.handover, edit, invitation(nowWords.noHandover, HandoverDialog));
  const { author, timestamp, unmerged, body } = handover;
  const note = htm`
    <p class="cluster soft small">
      <${Person} name=${author} /><${Age} time=${timestamp} /><${Branch} name=${unmerged} />
    </p>
    <${Markdown} text=${body} />
  `;
  return boardSection(nowWords.handover, edit, note);
}

export function Project({ board: { project } }: Props): View {
  const { project_goal, tech_stack, run_command, test_command, critical_rules } = project;
  if (![project_goal, run_command, test_command, ...tech_stack, ...critical_rules].some(Boolean)) return null;
  const text = [project_goal, "", ...critical_rules.map((rule) => `- ${rule}`)].join("\n");
  const setup = facts([
    [nowWords.stack, tech_stack.join(", ")],
    [nowWords.run, run_command && htm`<code>${run_command}</code>`],
    [nowWords.test, test_command && htm`<code>${test_command}</code>`],
  ]);
  return htm`<${Section} title=${nowWords.project}><${Markdown} text=${text} />${setup}<//>`;
}
