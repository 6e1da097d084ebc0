import { useState } from "preact/hooks";
import type { Result } from "../data/api.ts";
import { useSteadyQuery } from "../data/query.ts";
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
import { type Language, language, LANGUAGES, phraseFor } from "../words/language.ts";
import { entryHref, iconOf, recordHref } from "./records.ts";
import { go, href } from "./router.ts";
import { SettingsDialog, theme, THEMES } from "./settings.ts";
import { VIEWS } from "./views.ts";
import { shellWords } from "./words.ts";

const HITS_SHOWN = 20;
const LOOKS_LIKE_ID = /^[a-z]+-[0-9a-z]{2,}$/i;

/** Commands, then every kind of record. */
export function Palette(): View {
  const [text, setText] = useState("");
  const query = text.trim();
  const found = useSteadyQuery("search", query ? { query, limit: HITS_SHOWN } : undefined);
  const named = useSteadyQuery("show", LOOKS_LIKE_ID.test(query) ? { id: query } : undefined);
  const matching = filtered(commands(), ({ title }) => title, query);
  const hits = found.data?.hits ?? [];
  const byId = named.data && !hits.some(({ id }) => id === named.data!.id) ? [named.data] : [];
  const choices = [
    ...matching,
    ...byId.map(({ kind, id, text }) => hitChoice({ kind, id, title: id, snippet: text })),
    ...hits.map(hitChoice),
  ];
  const pending = matching.length === 0 && (found.behind || named.behind);
  const label = shellWords.searchHint;
  return htm`<${Picker} label=${label} text=${text} onText=${setText} choices=${choices} pending=${pending} />`;
}

function hitChoice({ kind, id, title, snippet, topic }: Result<"search">["hits"][number]): Choice {
  return {
    icon: iconOf(kind),
    title,
    detail: snippet === title ? undefined : snippet,
    aside: phraseFor(kindWords, kind),
    pick: () => go(kind === "entry" && topic ? entryHref(topic, id) : recordHref(kind, id)),
  };
}

function commands(): Choice[] {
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
    ...THEMES.map((name): Choice => ({
      icon: "theme",
      title: `${shellWords.theme}: ${shellWords[name]}`,
      pick: () => theme.value = name,
    })),
    ...Object.entries(LANGUAGES).map(([tag, name]): Choice => ({
      icon: "thread",
      title: `${shellWords.language}: ${name}`,
      pick: () => language.value = tag as Language,
    })),
  ];
}
