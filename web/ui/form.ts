import { Fragment } from "preact";
import { useRef, useState } from "preact/hooks";
import { ApiError, type ArgumentProblem } from "../data/api.ts";
import { type Draft, useDraft, type Values } from "../data/drafts.ts";
import { words } from "../words/common.ts";
import { useOnce } from "./buttons.ts";
import { Conflict } from "./conflict.ts";
import { Control, type Field } from "./control.ts";
import { closeDialog, Dialog } from "./dialog.ts";
import { htm, type View } from "./html.ts";
import { MOD, onKeys } from "./keys.ts";
import { Problem } from "./states.ts";
import { showFailure } from "./toasts.ts";

export interface FormSpec<V extends Values> {
  /** Names the draft, which is kept until it is saved or discarded. */
  name: string;
  /** What to know before sending it. */
  intro?: View;
  fields: { [Key in keyof V]?: Field };
  /** What is stored now, kept up to date while the form is open; blanks for a new record. */
  saved: V;
  action: string;
  /** `base` is what the edit started from, for the server to check that it still holds. */
  submit(values: V, base: V): Promise<unknown>;
  done?(): void;
  /** More buttons, beside the main one. */
  extras?(draft: Draft<V>): View;
}

/** A form that never loses what was typed, and never saves over a newer version unasked. */
export function Form<V extends Values>(spec: FormSpec<V>): View {
  const { name, intro, fields, saved, action, submit, done, extras } = spec;
  const form = useRef<HTMLFormElement>(null);
  const draft = useDraft(name, saved);
  const [error, setError] = useState<ApiError>();
  const conflicted = draft.conflicts.some((key) => key in fields);
  const [save, busy] = useOnce(async () => {
    setError(undefined);
    try {
      await draft.send(() => submit(draft.values, draft.base));
    } catch (thrown) {
      const refusal = thrown as ApiError;
      if (refusal.code !== "saved") return setError(withLabels(refusal, fields, draft.values));
      showFailure(refusal);
    }
    await draft.sent();
    // The person may have closed this form meanwhile, and opened another.
    if (form.current) done?.();
  });
  function onSubmit(event: Event): void {
    event.preventDefault();
    if (!conflicted) save();
  }

  const controls = Object.entries(fields).map(([key, field]) => {
    const set = (value: string) => draft.set({ [key]: value } as Partial<V>);
    const conflict = { draft, name: key, field, theirs: saved[key], onSettled: () => setError(undefined) };
    return htm`
      <${Fragment} key=${key}>
        <${Control} name=${key} field=${field} value=${draft.values[key]} onInput=${set} />
        ${!busy && draft.conflicts.includes(key) && htm`<${Conflict} ...${conflict} />`}
      <//>
    `;
  });
  const onKeyDown = onKeys({ "mod+enter": () => form.current!.requestSubmit(), "mod+z": draft.undo });
  return htm`
    <form class="form" ref=${form} onSubmit=${onSubmit} onKeyDown=${onKeyDown}>
      ${intro && htm`<p class="soft">${intro}</p>`}
      ${controls}
      ${!conflicted && error && htm`<${Problem} error=${error} />`}
      <footer>
        ${discardOrUndo(draft)}
        <span class="grow" />
        ${extras?.(draft)}
        <button class="button primary" title="${MOD} Enter" disabled=${conflicted} aria-busy=${busy}>${action}</button>
      </footer>
    </form>
  `;
}

/** Called as a function, so that its fields, values and `submit` are checked against each other. */
export function formDialog<V extends Values>(title: string, spec: FormSpec<V>): View {
  return htm`<${Dialog} title=${title}><${Form} done=${closeDialog} ...${spec} /><//>`;
}

/** Takes the place of a `formDialog` until what it edits has been fetched. */
export function waitingDialog(title: string, error: ApiError | undefined): View {
  return htm`<${Dialog} title=${title} error=${error} />`;
}

function discardOrUndo({ edited, discard, undo }: Pick<Draft<Values>, "edited" | "discard" | "undo">): View {
  if (!edited && !undo) return null;
  const label = undo ? words.restoreDraft : words.discard;
  return htm`<button type="button" class="text-button" onClick=${undo ?? discard}>${label}</button>`;
}

/** Says a refusal of arguments in the words of the form's labels. */
function withLabels(error: ApiError, fields: Record<string, Field | undefined>, values: Values): ApiError {
  function labelOf({ field, sent }: ArgumentProblem): string {
    // An argument need not have its field's name, but it holds what was typed there.
    const holdsIt = (key: string) => typeof sent === "string" && values[key]?.trim() === sent.trim();
    const keys = Object.keys(fields);
    const key = field in fields ? field : keys.find((key) => values[key] === sent) ?? keys.find(holdsIt);
    return key === undefined ? words.whatWasEntered : `“${fields[key]!.label}”`;
  }
  if (!error.problems?.length) return error;
  const sentences = error.problems.map((problem) => `${labelOf(problem)} ${problem.message}`);
  return new ApiError(error.code, [...new Set(sentences)].join("; "));
}
