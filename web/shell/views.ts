import type { View } from "../ui/html.ts";
import type { IconName } from "../ui/icon.ts";
import { DecisionsView } from "../views/decisions/decisions_view.ts";
import { EvidenceView } from "../views/evidence/evidence_view.ts";
import { NowView } from "../views/now/now_view.ts";
import { PromptView } from "../views/prompt/prompt_view.ts";
import { TasksView } from "../views/tasks/tasks_view.ts";
import { ThreadsView } from "../views/threads/threads_view.ts";
import { TimelineView } from "../views/timeline/timeline_view.ts";
import type { viewWords } from "../words/common.ts";
import { route } from "./router.ts";

export interface ViewEntry {
  /** The first part of its address. */
  name: keyof typeof viewWords;
  icon: IconName;
  component(): View;
}

/** In the order of the sidebar, which the keys 1 to 7 follow. */
export const VIEWS: readonly ViewEntry[] = [
  { name: "now", icon: "now", component: NowView },
  { name: "tasks", icon: "tasks", component: TasksView },
  { name: "evidence", icon: "evidence", component: EvidenceView },
  { name: "threads", icon: "thread", component: ThreadsView },
  { name: "decisions", icon: "decision", component: DecisionsView },
  { name: "prompt", icon: "prompt", component: PromptView },
  { name: "timeline", icon: "timeline", component: TimelineView },
];

export function currentView(): ViewEntry | undefined {
  return VIEWS.find(({ name }) => name === (route.value.path[0] ?? "now"));
}
