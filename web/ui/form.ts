import { useRef, useState } from "preact/hooks";
import type { ApiError } from "../data/api.ts";
import { type Draft, useDraft, type Values } from "../data/drafts.ts";
import { words } from "../words/common.ts";
import { Button, useOnce } from "./buttons.ts";
import { Control, type Field } from "./control.ts";
import { closeDialog, Dialog } from "./dialog.ts";
import { htm, type View } from "./html.ts";
import { MOD, onKeys } from "./keys.ts";
import { Problem } from "./states.ts";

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
  const conflicted = draft.conflicts.length > 0;
  const [save, busy] = useOnce(async () => {
    setError(undefined);
    try {
      await submit(draft.values, draft.base);
      draft.sent();
      done?.();
    } catch (refusal) {
      setError(refusal as ApiError);
    }
  });
  function onSubmit(event: Event): void {
    event.preventDefault();
    if (!conflicted) save();
  }

  const controls = Object.entries(fields).map(([key, field]) => {
    const set = (value: string) => draft.set({ [key]: value } as Partial<V>);
    return htm`<${Control} key=${key} field=${field} value=${draft.values[key]} onInput=${set} />`;
  });
  const conflict = htm`<${Conflict} draft=${draft} saved=${saved} onSettled=${() => setError(undefined)} />`;
  const discard = htm`<button type="button" class="text-button" onClick=${draft.discard}>${words.discard}</button>`;
  const onKeyDown = onKeys({ "mod+enter": () => form.current!.requestSubmit() });
  return htm`
    <form class="form" ref=${form} onSubmit=${onSubmit} onKeyDown=${onKeyDown}>
      ${intro && htm`<p class="soft">${intro}</p>`}
      ${controls}
      ${conflicted ? !busy && conflict : error && htm`<${Problem} error=${error} />`}
      <footer>
        ${draft.edited && discard}
        <span class="grow" />
        ${extras?.(draft)}
        <button class="button primary" title="${MOD} Enter" disabled=${conflicted} aria-busy=${busy}>${action}</button>
      </footer>
    </form>
  `;
}

/** Called as a function, so that its fields, values and `submit` are checked against each other. */
export function formDialog<V extends Values>(title: string, spec: FormSpec<V>): View {
  return htm`
    <${Dialog} title=${title}>
      <${Form} done=${closeDialog} ...${spec} />
      <//>
  `;
}

function Conflict({ draft, saved, onSettled }: { draft: Draft<Values>; saved: Values; onSettled(): void }): View {
  return htm`
    <div class="notice warn" role="alert">
      <strong>${words.conflict}</strong>
      ${draft.conflicts.map((field) => htm`<pre class="output" tabindex="0">${saved[field]}</pre>`)}
      <div class="cluster" onClick=${onSettled}>
        <${Button} label=${words.keepMine} onClick=${draft.keepMine} />
        <${Button} label=${words.useTheirs} onClick=${draft.discard} />
      </div>
    </div>
  `;
}
