// What a reviewer needs of a finished task: what proves it, and what that proof leaves open.

import { recordHref } from "../../shell/records.ts";
import { htm, type View } from "../../ui/html.ts";
import { Icon, type IconName } from "../../ui/icon.ts";
import { listSection } from "../../ui/layout.ts";
import { Badge } from "../../ui/marks.ts";
import { notice } from "../../ui/notice.ts";
import { Row } from "../../ui/rows.ts";
import { phraseFor } from "../../words/language.ts";
import { Grounds } from "../evidence/grounds.ts";
import { CHECK_LOOKS } from "../now/checks.ts";
import { checkStateWords, reviewWords } from "./review_words.ts";
import { isOnBoard, type TaskDetails } from "./task.ts";
import { taskWords } from "./words.ts";

type Outcome = TaskDetails["outcome"];

export function Review({ task }: { task: TaskDetails }): View {
  const { id, outcome, rests_on } = task;
  const { checks = [], unexercised = [], dropped_checks = [] } = outcome;
  // The others are marked among the criteria.
  const unmet = outcome.unmet_criteria?.filter((text) => !task.criteria.some((kept) => kept.text === text)) ?? [];
  const paths = (title: string, list: string[] = []): View =>
    listSection(title, list, (path) => plainRow("file", path));
  return [
    verdict(task),
    listSection(taskWords.finishedWithout, unmet, (text) => plainRow("failed", text)),
    listSection(reviewWords.checks, checks, checkRow),
    listSection(reviewWords.unexercised, unexercised, ({ path, unit }) => plainRow("function", unit, path)),
    paths(reviewWords.unobserved, outcome.unobserved),
    paths(reviewWords.changedTests, outcome.changed_tests),
    paths(reviewWords.changedConfig, outcome.changed_config),
    listSection(reviewWords.droppedChecks, dropped_checks, ({ name, command }) => plainRow("run", name, command)),
    listSection(reviewWords.removedCriteria, outcome.removed_criteria ?? [], (text) => plainRow("minus", text)),
    rests_on.length > 0 && isOnBoard(task) && htm`<${Grounds} id=${id} />`,
  ];
}

/** Says why there is no proof to show, or why it does not count. */
function verdict({ unproven, unmerged, proof, outcome: { checks = [] } }: TaskDetails): View {
  if (unproven) return notice("warn", taskWords.unproven, unproven);
  if (checks.some(({ state }) => state !== "passing")) return notice("warn", reviewWords.overruled);
  if (unmerged) return notice("neutral", reviewWords.unmerged, reviewWords.unmergedHint(unmerged));
  return proof === null && notice("neutral", reviewWords.noProof, reviewWords.noProofHint);
}

function checkRow({ name, command, state, run }: NonNullable<Outcome["checks"]>[number]): View {
  const look = CHECK_LOOKS[state as keyof typeof CHECK_LOOKS];
  const mark = htm`<${Badge} ...${look} text=${phraseFor(checkStateWords, state)} />`;
  if (run === null) return plainRow("run", name, command, mark);
  const href = recordHref("run", run);
  return htm`<${Row} class="compact" href=${href} icon="run" title=${name} aside=${command}>${mark}<//>`;
}

/** A row that leads nowhere, so its text wraps: there is no other place to read it whole. */
function plainRow(icon: IconName, text: string, aside?: string, mark?: View): View {
  return htm`
    <div class="row compact plain">
      <${Icon} name=${icon} tone="neutral" />
      <p class="grow">${text}${aside && htm`<span class="muted">${aside}</span>`}</p>
      ${mark}
    </div>
  `;
}
