import { change } from "../../data/change.ts";
import { Form, type FormSpec } from "../../ui/form.ts";
import { htm, type View } from "../../ui/html.ts";
import { Section } from "../../ui/layout.ts";
import { Markdown } from "../../ui/markdown.ts";
import { Age, Branch, Person } from "../../ui/marks.ts";
import { TASK_DRAFTS } from "./followed_task.ts";
import { isOnBoard, type TaskDetails } from "./task.ts";
import { taskWords } from "./words.ts";

/** The signed notes, oldest first, and the form for one more. */
export function Notes({ task }: { task: TaskDetails }): View {
  const { id, added_notes, unmerged_notes } = task;
  const notes = [
    ...unmerged_notes.map(({ branch, notes }) =>
      note(htm`<span class="soft">${taskWords.rewrittenOn}</span><${Branch} name=${branch} />`, notes)
    ),
    ...added_notes.map(({ author, timestamp, body }) =>
      note(htm`<${Person} name=${author} /><${Age} time=${timestamp} />`, body)
    ),
  ];
  if (notes.length === 0 && !isOnBoard(task)) return null;
  const form: FormSpec<{ text: string }> = {
    name: TASK_DRAFTS.note(id),
    fields: {
      text: { label: taskWords.newNote, placeholder: taskWords.noteHint, rows: 1, required: true, unlabelled: true },
    },
    saved: { text: "" },
    action: taskWords.addNote,
    submit: ({ text }) => change("task note", { task_id: id, text }),
  };
  return htm`
    <${Section} title=${taskWords.notes} count=${notes.length}>
      ${notes}
      ${isOnBoard(task) && htm`<div class="note-form"><${Form} ...${form} /></div>`}
    <//>
  `;
}

function note(heading: View, body: string): View {
  return htm`<article class="card task-note"><header class="cluster">${heading}</header><${Markdown} text=${body} /></article>`;
}
