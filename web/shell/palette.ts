import { useState } from "preact/hooks";
import type { Result } from "../data/api.ts";
import { type Answer, useSteadyQuery } from "../data/query.ts";
import { openDialog } from "../ui/dialog.ts";
import { filtered } from "../ui/filter.ts";
import { htm, type View } from "../ui/html.ts";
import type { IconName } from "../ui/icon.ts";
import { Keys } from "../ui/marks.ts";
import { type Choice, Picker } from "../ui/picker.ts";
import { AdrDialog } from "../views/decisions/adr_dialog.ts";
import { decisionWords } from "../views/decisions/words.ts";
import { BlockerDialog, HandoverDialog, MilestoneDialog } from "../views/now/board_dialogs.ts";
import { nowWords } from "../views/now/words.ts";
import { NewTaskDialog } from "../views/tasks/task_dialogs.ts";
import { taskWords } from "../views/tasks/words.ts";
import { NewThreadDialog } from "../views/threads/thread_forms.ts";
import { threadWords } from "../views/threads/words.ts";
import { kindWords, viewWords } from "../words/common.ts";
import { type Language, language, LANGUAGES } from "../words/language.ts";
import { recordHref } from "./records.ts";
import { go, href } from "./router.ts";
import { hitChoice } from "./search_hit.ts";
import { SettingsDialog, theme, THEMES } from "./settings.ts";
import { VIEWS } from "./views.ts";
import { shellWords } from "./words.ts";

const HITS_AT_ONCE = 20;
/** Search covers records. An event is found by its id alone. */
const EVENT_ID = /^ev-[0-9a-z]{4,}$/;

/** Commands, then every kind of record. */
export function Palette(): View {
  const [text, setText] = useState("");
  const [limit, setLimit] = useState(HITS_AT_ONCE);
  const query = text.trim();
  const found = useSteadyQuery("search", query ? { query, limit, plain: true } : undefined);
  const event = useSteadyQuery("show", EVENT_ID.test(query) ? { id: query } : undefined);
  const matching = filtered(commands(), ({ title }) => title, query);
  const { hits = [], total = 0 } = found.data ?? {};

  const choices: Choice[] = [...matching];
  if (event.data?.kind === "event") choices.push(eventChoice(event.data.id));
  choices.push(...hits.map(hitChoice));
  if (total > hits.length) {
    const showMore = (): void => setLimit(hits.length + HITS_AT_ONCE);
    choices.push({ icon: "down", title: shellWords.moreHits(total - hits.length), stays: true, pick: showMore });
  }
  function onText(typed: string): void {
    setText(typed);
    setLimit(HITS_AT_ONCE);
  }
  const pending = matching.length === 0 && (found.behind || event.behind);
  const state = { text, choices, pending, problem: searchProblem(found) };
  return htm`<${Picker} label=${shellWords.searchHint} onText=${onText} ...${state} />`;
}

function eventChoice(id: string): Choice {
  return { icon: "timeline", title: id, aside: kindWords.event, pick: () => go(recordHref("event", id)) };
}

/** "Nothing matches" would be false where the search did not take place, or left records out. */
function searchProblem({ data, error }: Answer<Result<"search">>): View {
  const reasons = error ? [error.message] : data?.unsearched ?? [];
  if (reasons.length === 0) return null;
  return htm`
    <div class="notice warn" role="alert">
      <strong>${error ? shellWords.searchFailed : shellWords.partlySearched}</strong>
      ${reasons.slice(0, 3).map((reason) => htm`<p>${reason}</p>`)}
    </div>
  `;
}

type Command = Choice & { title: string };

function commands(): Command[] {
  const dialog = (icon: IconName, title: string, component: (props: object) => View) => ({
    icon,
    title,
    pick: () => openDialog(component, {}),
  });
  return [
    ...VIEWS.map(({ name, icon }, index) => ({
      icon,
      title: shellWords.goTo(viewWords[name]),
      aside: htm`<${Keys} keys=${String(index + 1)} />`,
      pick: () => go(href([name])),
    })),
    dialog("plus", taskWords.add, NewTaskDialog),
    dialog("plus", threadWords.start, NewThreadDialog),
    dialog("plus", decisionWords.addAdr, AdrDialog),
    dialog("milestone", nowWords.editMilestone, MilestoneDialog),
    dialog("blocked", nowWords.addBlocker, BlockerDialog),
    dialog("edit", nowWords.editHandover, HandoverDialog),
    dialog("settings", shellWords.settings, SettingsDialog),
    ...THEMES.map((name): Command => ({
      icon: "theme",
      title: `${shellWords.theme}: ${shellWords[name]}`,
      pick: () => theme.value = name,
    })),
    ...Object.entries(LANGUAGES).map(([tag, name]): Command => ({
      icon: "thread",
      title: `${shellWords.language}: ${name}`,
      pick: () => language.value = tag as Language,
    })),
  ];
}
