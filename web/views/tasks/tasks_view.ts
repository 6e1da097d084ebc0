import { useMemo } from "preact/hooks";
import { attempt } from "../../data/change.ts";
import { useDraft } from "../../data/drafts.ts";
import { useQuery } from "../../data/query.ts";
import { storedSignal } from "../../data/stored.ts";
import { href, route } from "../../shell/router.ts";
import { Button, Segments } from "../../ui/buttons.ts";
import { openDialog } from "../../ui/dialog.ts";
import { htm, type View, withValue } from "../../ui/html.ts";
import { Icon } from "../../ui/icon.ts";
import { onKeys, useKeys } from "../../ui/keys.ts";
import { Filter, filtered, Page, Tabs } from "../../ui/layout.ts";
import { Empty, loaded, NoMatch } from "../../ui/states.ts";
import { statusWords, viewWords, words } from "../../words/common.ts";
import { STATES, type Task } from "./actions.ts";
import { TaskColumns } from "./task_columns.ts";
import { NewTaskDialog } from "./task_dialogs.ts";
import { TaskList } from "./task_list.ts";
import { TaskPanel } from "./task_panel.ts";
import { taskWords } from "./words.ts";

const layout = storedSignal("task layout", "list");

export function useTasksById(tasks: readonly Task[] | undefined): ReadonlyMap<string, Task> {
  return useMemo(() => new Map(tasks?.map((task) => [task.id, task])), [tasks]);
}

export function TasksView(): View {
  const { path: [, openId], query: { state, q } } = route.value;
  const answer = useQuery("task list", {});
  const all = answer.data?.tasks;
  const byId = useTasksById(all);
  const matching = useMemo(() => filtered(all ?? [], ({ text, id, holder }) => `${text} ${id} ${holder ?? ""}`), [
    all,
    q,
  ]);
  const byState = useMemo(() => Map.groupBy<string, Task>(matching, (task) => task.state), [matching]);
  const inColumns = layout.value === "columns";
  const tasks = state && !inColumns ? byState.get(state) ?? [] : matching;
  const add = () => openDialog(NewTaskDialog, {});
  useKeys({ c: add });

  const tabs = [undefined, ...STATES].map((each) => ({
    href: href(["tasks"], { q, state: each }),
    label: each ? statusWords[each] : taskWords.all,
    count: (each ? byState.get(each) : matching)?.length,
    current: each === state,
  }));
  const layouts = (["list", "columns"] as const).map((value) => ({ value, icon: value, label: taskWords[value] }));
  return htm`<${Page}
    title=${viewWords.tasks}
    tabs=${!inColumns && htm`<${Tabs} label=${words.status} tabs=${tabs} />`}
    actions=${htm`
      <${Filter} />
      <${Segments} label=${taskWords.layout} value=${layout.value} options=${layouts} onChange=${(value: string) =>
    layout.value = value} />
      <${Button} primary icon="plus" label=${taskWords.add} shortcut="C" onClick=${add} />
    `}
    panel=${openId && all && htm`<${TaskPanel} id=${openId} all=${all} byId=${byId} />`}
  >
    ${!inColumns && htm`<${QuickAdd} />`}
    ${
    loaded(answer, () =>
      inColumns
        ? htm`<${TaskColumns} tasks=${tasks} byId=${byId} openId=${openId} />`
        : byId.size === 0
        ? htm`<${Empty} icon="tasks" title=${taskWords.none} text=${taskWords.noneHint} command="cockpit task take" />`
        : tasks.length === 0
        ? htm`<${NoMatch} />`
        : htm`<${TaskList} tasks=${tasks} byId=${byId} openId=${openId} />`)
  }
  <//>`;
}

function QuickAdd(): View {
  const draft = useDraft("quick task", { text: "" });
  const { text } = draft.values;
  // The field is cleared at once, so that the next task can be typed while this one is saved.
  async function add(field: HTMLInputElement): Promise<void> {
    if (!text.trim()) return;
    draft.discard();
    const added = await attempt("task add", { text });
    if (!added) draft.set({ text: `${text} ${field.value}`.trim() });
    else document.querySelector(".content .virtual")?.scrollTo(0, Number.MAX_SAFE_INTEGER);
  }
  const onKeyDown = (event: KeyboardEvent) => {
    const field = event.currentTarget as HTMLInputElement;
    onKeys({ enter: () => add(field), escape: () => field.blur() })(event);
  };
  return htm`<label class="quick-add">
    <${Icon} name="plus" />
    <input aria-label=${taskWords.quickAdd} placeholder=${taskWords.quickAdd} autocomplete="off" value=${text} onInput=${
    withValue((text) => draft.set({ text }))
  } onKeyDown=${onKeyDown} />
  </label>`;
}
