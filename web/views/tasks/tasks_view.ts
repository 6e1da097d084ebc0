import { storedSignal } from "../../data/stored.ts";
import { href, route, setQuery } from "../../shell/router.ts";
import { Button, Segments } from "../../ui/buttons.ts";
import { Menu } from "../../ui/control.ts";
import { openDialog } from "../../ui/dialog.ts";
import { Filter } from "../../ui/filter.ts";
import { htm, type View } from "../../ui/html.ts";
import { useKeys } from "../../ui/keys.ts";
import { Page } from "../../ui/layout.ts";
import { Empty, loaded, NoMatch } from "../../ui/states.ts";
import { statusWords, viewWords } from "../../words/common.ts";
import { ArchiveTasksDialog } from "./archive_dialog.ts";
import { QuickAdd } from "./quick_add.ts";
import { statesOf, type TaskWindow } from "./task.ts";
import { COLUMN_WINDOWS, TaskColumns } from "./task_columns.ts";
import { NewTaskDialog } from "./task_dialogs.ts";
import { TaskList } from "./task_list.ts";
import { TaskPanel } from "./task_panel.ts";
import { type ListName, useTaskLists } from "./task_window.ts";
import { taskWords } from "./words.ts";

type Place = TaskWindow["place"];

const LIST_ROWS = 200;
const layout = storedSignal("task layout", "list");

/** The `state` in the address names a state on the board, or one of the two places off it. */
function chosenTab(state: string | undefined): { place: Place; list: ListName } {
  if (state === "archived" || state === "deleted") return { place: state, list: "all" };
  return { place: "board", list: COLUMN_WINDOWS.lists.find((list) => list === state) ?? "all" };
}

export function TasksView(): View {
  const { path: [, openId], query: { state, q, label, assignee } } = route.value;
  const { place, list } = chosenTab(state);
  const inColumns = layout.value === "columns" && place === "board";
  const audience = { labels: label ? [label] : undefined, assignee: assignee || undefined };
  const lists = useTaskLists({
    filters: { place, ...audience, words: q },
    openId,
    ...inColumns ? COLUMN_WINDOWS : { lists: [list], rows: LIST_ROWS },
  });
  const add = () => openDialog(NewTaskDialog, { label, assignee });
  useKeys({ c: add });

  const layouts = (["list", "columns"] as const).map((value) => ({ value, icon: value, label: taskWords[value] }));
  const setLayout = (value: string) => layout.value = value;
  const actions = htm`
    <${Filter} />
    <${Segments} label=${taskWords.layout} value=${layout.value} options=${layouts} onChange=${setLayout} />
    <${Button} primary icon="plus" label=${taskWords.add} shortcut="C" onClick=${add} />
  `;
  function content({ counts, totals, place: shown }: TaskWindow): View {
    if (inColumns && shown === "board") return htm`<${TaskColumns} lists=${lists} openId=${openId} />`;
    if (totals[shown] === 0) return emptyPlace(shown);
    if (counts[list] === 0) return htm`<${NoMatch} />`;
    return htm`<${TaskList} lists=${lists} list=${list} openId=${openId} />`;
  }
  const lead = place === "board"
    ? htm`<${QuickAdd} audience=${audience} />`
    : htm`<p class="grow muted">${place === "archived" ? taskWords.archivedHint : taskWords.deletedHint}</p>`;
  const showsClosed = place === "board" && (inColumns || list === "done" || list === "dropped");
  const closedCount = lists.data ? lists.data.board_counts.done + lists.data.board_counts.dropped : 0;
  const archive = () => openDialog(ArchiveTasksDialog, { filters: { ...audience, words: q } });
  const archiveButton = showsClosed && closedCount > 0 &&
    htm`<${Button} label=${taskWords.offerArchive} onClick=${archive} />`;
  const panel = openId && htm`<${TaskPanel} id=${openId} />`;
  return htm`
    <${Page} title=${viewWords.tasks} tabs=${tabsOf(lists.data)} actions=${actions} panel=${panel}>
      <div class="task-bar">${lead}<${AudienceMenus} names=${lists.data} />${archiveButton}</div>
      ${loaded(lists, content)}
    <//>
  `;
}

function tabsOf(data: TaskWindow | undefined): { href: string; label: string; count?: number; current: boolean }[] {
  const { query } = route.value;
  const { place, list } = chosenTab(query.state);
  const inColumns = layout.value === "columns";
  const tab = (state: string | undefined, label: string, count: number | undefined, current: boolean) => (
    { href: href(["tasks"], { ...query, state }), label, count, current }
  );
  const states = inColumns ? [] : new Set([...statesOf(data?.board_counts), ...list === "all" ? [] : [list]]);
  const offBoard = (["archived", "deleted"] as const).filter((each) => data?.totals[each] || each === place);
  const labels = { archived: statusWords.archived, deleted: taskWords.deletedOnes };
  return [
    tab(undefined, taskWords.all, data?.board_counts.all, place === "board" && (inColumns || list === "all")),
    ...Array.from(states, (state) => tab(state, statusWords[state], data?.board_counts[state], state === list)),
    ...offBoard.map((each) => tab(each, labels[each], data?.totals[each], each === place)),
  ];
}

function emptyPlace(place: Place): View {
  const looks = {
    board: { icon: "tasks", title: taskWords.none, text: taskWords.noneHint, command: "cockpit task take" },
    archived: { icon: "done", title: taskWords.noneArchived, text: taskWords.archiveHow },
    deleted: { icon: "trash", title: taskWords.noneDeleted, text: taskWords.noneDeletedHint },
  };
  return htm`<${Empty} ...${looks[place]} />`;
}

/** A menu is offered once some task has a label, or an assignee. */
function AudienceMenus({ names }: { names: TaskWindow | undefined }): View {
  function menu(key: string, label: string, any: string, values: readonly string[] = []): View {
    const value = route.value.query[key] ?? "";
    if (values.length === 0 && !value) return null;
    const options = [{ value: "", label: any }, ...values.map((value) => ({ value, label: value }))];
    const choose = (chosen: string) => setQuery({ [key]: chosen });
    return htm`<${Menu} label=${label} value=${value} options=${options} onChange=${choose} />`;
  }
  return htm`
    ${menu("label", taskWords.byLabel, taskWords.anyLabel, names?.labels)}
    ${menu("assignee", taskWords.byAssignee, taskWords.anyAssignee, names?.assignees)}
  `;
}
