import { useId, useState } from "preact/hooks";
import type { ApiError } from "../data/api.ts";
import { type Draft, useDraft, type Values } from "../data/drafts.ts";
import { words } from "../words/common.ts";
import { Button, useOnce } from "./buttons.ts";
import { closeDialog, Dialog } from "./dialog.ts";
import { classes, htm, type View, withValue } from "./html.ts";
import { MOD, onKeys } from "./keys.ts";
import { Problem } from "./states.ts";

export interface Field {
  label: string;
  placeholder?: string;
  required?: boolean;
  /** Makes it a text area of at least this height. */
  rows?: number;
  /** Makes it a menu. */
  options?: { value: string; label: string }[];
  suggestions?: readonly string[];
  /** Shares its line with its neighbour. */
  half?: boolean;
  /** The label is for screen readers only. */
  unlabelled?: boolean;
}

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
export function Form<V extends Values>(
  { name, intro, fields, saved, action, submit, done, extras }: FormSpec<V>,
): View {
  const draft = useDraft(name, saved);
  const [error, setError] = useState<ApiError>();
  const conflicted = draft.conflicts.length > 0;
  const [save, busy] = useOnce(async () => {
    if (conflicted) return;
    try {
      await submit(draft.values, draft.base);
      setError(undefined);
      draft.sent();
      done?.();
    } catch (refusal) {
      setError(refusal as ApiError);
    }
  });
  const onSubmit = (event: Event) => (event.preventDefault(), save());
  const onKeyDown = (event: KeyboardEvent) =>
    onKeys({ "mod+enter": () => (event.currentTarget as HTMLFormElement).requestSubmit() })(event);
  return htm`<form class="form" onSubmit=${onSubmit} onKeyDown=${onKeyDown}>
${intro && htm`<p class="soft">${intro}</p>`}
    ${
    Object.entries(fields).map(([key, field]) =>
      htm`<${Control} key=${key} field=${field} value=${draft.values[key]} onInput=${(value: string) =>
        draft.set({ [key]: value } as Partial<V>)} />`
    )
  }
    ${
    conflicted
      ? !busy && htm`<${Conflict} draft=${draft} saved=${saved} onSettled=${() => setError(undefined)} />`
      : error && htm`<${Problem} error=${error} />`
  }
    <footer>
      ${
    draft.edited &&
    htm`<button type="button" class="text-button" onClick=${draft.discard}>${words.discardDraft}</button>`
  }
      <span class="grow" />
      ${extras?.(draft)}
      <button class="button primary" title=${`${MOD} Enter`} disabled=${conflicted} aria-busy=${busy}>${action}</button>
    </footer>
  </form>`;
}

/** Called as a function, so that its fields, values and `submit` are checked against each other. */
export function formDialog<V extends Values>(title: string, spec: FormSpec<V>): View {
  return htm`
    <${Dialog} title=${title}>
      <${Form} done=${closeDialog} ...${spec} />
      <//>
  `;
}

interface ControlProps {
  field: Field;
  value: string;

  onInput(value: string): void;
}

export function Control({ field, value, onInput }: ControlProps): View {
  const { label, placeholder, required, rows, options, suggestions, half, unlabelled } = field;
  const id = useId();
  const shared = { id, value, required, onInput: withValue(onInput) };
  const text = { ...shared, placeholder };
  const control = options
    ? htm`<select ...${shared}>${
      options.map(({ value, label }) => htm`<option value=${value}>${label}</option>`)
    }</select>`
    : rows
    ? htm`<textarea ...${text} rows=${rows} style=${{ "--rows": rows }} />`
    : htm`<input ...${text} autocomplete="off" list=${suggestions && `${id}-list`} />`;
  return htm`<div class=${classes("field", half && "half")}>
    <label for=${id} class=${classes(unlabelled && "unseen")}>${label}</label>
    ${control}
    ${
    suggestions && htm`<datalist id=${`${id}-list`}>${
      suggestions.map((value) => htm`<option value=${value} />`)
    }</datalist>`
  }
  </div>`;
}

function Conflict({ draft, saved, onSettled }: { draft: Draft<Values>; saved: Values; onSettled(): void }): View {
  return htm`<div class="notice warn" role="alert">
    <strong>${words.conflict}</strong>
    ${draft.conflicts.map((field) => htm`<pre class="output" tabindex="0">${saved[field]}</pre>`)}
    <div class="cluster">
      <${Button} label=${words.keepMine} onClick=${() => (draft.keepMine(), onSettled())} />
      <${Button} label=${words.useTheirs} onClick=${() => (draft.discard(), onSettled())} />
    </div>
  </div>`;
}
