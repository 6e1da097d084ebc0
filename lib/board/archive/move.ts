import type { Session } from "../../core/session.ts";
import type { Transaction } from "../../core/transaction.ts";
import { splitLines } from "../../markdown/escape.ts";
import { applySplices, type Splice } from "../../markdown/splice.ts";
import { addNotes, noteFromMerge } from "../format/body_edits.ts";
import type { StateFile } from "../format/state_file.ts";
import { removeTasks } from "../format/task_edits.ts";
import type { FileTask } from "../format/task_list.ts";
import type { CutBlock } from "../format/task_place.ts";
import { criteriaTexts, recordOf, type Task, taskInFile } from "../task.ts";
import { archivedIds, archivedTasks, parseBlock, returnsOf } from "./archived.ts";
import type { ReadonlyIdSet } from "./id_set.ts";

/** The outermost tasks that pass the test together with all their sub-tasks. */
export function wholeBlocks(file: StateFile, passes: (task: FileTask) => boolean): FileTask[] {
  // A task that fails the test stays, and so does every task above it.
  const staying = new Set<FileTask>();
  for (const task of file.tasks) {
    if (passes(task)) continue;
    for (let at: FileTask | undefined = task; at && !staying.has(at); at = at.above) staying.add(at);
  }
  return file.tasks.filter((task) => !staying.has(task) && (!task.above || staying.has(task.above)));
}

export function recordArchived(session: Session, transaction: Transaction, block: CutBlock): void {
  transaction.record("task.archived", { ...block, returns: returnsOf(session, block.ids) });
}

/** Whether a line of the file is an archived task that a merge brought back, and not a new one typed with the same text. */
export function hasComeBack(archived: ReadonlyIdSet, { id, line, completed }: FileTask): boolean {
  return archived.has(id) && (line.inlineId === id || completed);
}

interface Editor {
  state(): StateFile;
  edit(file: "state", ...splices: Splice[]): void;
}

/** A task that came back already reads as archived. Now its lines go too, and the archive gets the words that it gained. */
export function archiveAgain(session: Session, files: Editor, transaction: Transaction): void {
  const archived = archivedIds(session);
  const file = files.state();
  if (archived.size === 0 || !file.tasks.some(({ id }) => archived.has(id))) return;
  const returned = file.tasks.filter((task) => hasComeBack(archived, task));
  const known = archivedTasks(session, returned.map(({ id }) => id));
  for (const [block, tasks] of Map.groupBy(returned, ({ id }) => known.get(id)!.block)) {
    const lines = withGainedNotes(block, tasks.map((task) => taskInFile(file, task)));
    if (lines.join("\n") !== block.lines.join("\n")) recordArchived(session, transaction, { ...block, lines });
  }
  files.edit("state", ...removeTasks(file, wholeBlocks(file, (task) => hasComeBack(archived, task))));
  // Those that are left have gained a sub-task, or were typed anew. They are on the board again.
  for (const task of files.state().tasks.filter(({ id }) => archived.has(id))) {
    const record = recordOf(taskInFile(files.state(), task));
    transaction.record("task.restored", { id: task.id, text: task.text, tasks: [record] });
  }
}

/** The lines of a block, with the words that only these other versions of its tasks have. */
function withGainedNotes(block: CutBlock, versions: readonly Task[]): string[] {
  const file = parseBlock(block);
  const splices = versions.flatMap((version) => {
    const task = file.tasks[block.ids.indexOf(version.id)]!;
    const gained = gainedWords(taskInFile(file, task), version);
    return addNotes(file, task, [...version.added_notes, ...gained ? [noteFromMerge(version.id, gained)] : []]);
  });
  return splitLines(applySplices(file.text, splices)).slice(1);
}

function gainedWords(archived: Task, version: Task): string {
  const labels = version.labels.filter((label) => !archived.labels.includes(label));
  const criteria = criteriaTexts(version).filter((text) => !criteriaTexts(archived).includes(text));
  return [
    version.text !== archived.text && `Title: ${version.text}`,
    !archived.notes.includes(version.notes) && version.notes,
    ...criteria.map((text) => `Criterion: ${text}`),
    labels.length > 0 && `Labels: ${labels.join(", ")}`,
  ].filter(Boolean).join("\n");
}
