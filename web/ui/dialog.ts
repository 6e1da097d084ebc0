import { signal } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ApiError } from "../data/api.ts";
import { words } from "../words/common.ts";
import { IconButton } from "./buttons.ts";
import { classes, htm, type View, withValue } from "./html.ts";
import { loaded } from "./states.ts";
import { Toasts } from "./toasts.ts";
import { appendTo, isTextField } from "./typing.ts";

/** Not the class `unseen`: in a field one pixel wide, Chromium lets an input method's word replace the whole text. */
const INVISIBLE = { position: "absolute", opacity: 0, pointerEvents: "none" };

const shown = signal<View>(undefined);

/** Shows a component in place of any other. It must render a `Dialog` from the start, or the page would get the keys. */
export function openDialog<Props extends object>(component: (props: Props) => View, props: Props): void {
  shown.value = htm`<${component} ...${props} />`;
}

export function closeDialog(): void {
  // Closing it first lets the browser give the focus back to where it was.
  document.querySelector("dialog")?.close();
  shown.value = undefined;
}

/** Nothing outside an open dialog can be clicked, so the dialog shows the toasts meanwhile. */
export function DialogsAndToasts(): View {
  return htm`${shown.value}<${Toasts} hidden=${Boolean(shown.value)} />`;
}

interface DialogProps {
  title: string;
  /** It draws no heading of its own. */
  bare?: boolean;
  /** Why there are no children. */
  error?: ApiError;
  /** Absent while what they show is being fetched. */
  children?: View;
}

/** What is typed before its content has come goes into the first field. */
export function Dialog({ title, bare, error, children }: DialogProps): View {
  const dialog = useRef<HTMLDialogElement>(null);
  const typedAhead = useRef("");
  // Taking the field away in the middle of a word would cut the word short.
  const [isComposingAhead, setComposingAhead] = useState(false);
  const isWaiting = !children || isComposingAhead;
  useLayoutEffect(() => dialog.current!.showModal(), []);
  useLayoutEffect(() => {
    const field = dialog.current!.querySelector<HTMLElement>("input, textarea, select");
    // A dialog is read from its top, also where its field comes after a long diff.
    field?.focus({ preventScroll: true });
    if (isWaiting) return;
    if (typedAhead.current && isTextField(field)) appendTo(field, typedAhead.current);
    typedAhead.current = "";
  }, [isWaiting]);
  function closeFromBackdrop(event: MouseEvent): void {
    if (event.target !== dialog.current) return;
    // The second half of the double click that opened it must neither close it nor take the focus from its field.
    if (event.detail > 1) event.preventDefault();
    else closeDialog();
  }

  const waiting = htm`
    <input
      style=${INVISIBLE}
      aria-label=${words.loading}
      autocomplete="off"
      onInput=${withValue((text) => typedAhead.current = text)}
      oncompositionstart=${() => setComposingAhead(true)}
      oncompositionend=${() => setComposingAhead(false)}
    />
    ${loaded({ data: undefined, error }, () => null)}
  `;
  const close = htm`<${IconButton} icon="close" label=${words.close} onClick=${closeDialog} />`;
  return htm`
    <dialog
      ref=${dialog}
      class=${classes("dialog", bare && "bare")}
      aria-label=${title}
      onCancel=${closeDialog}
      onMouseDown=${closeFromBackdrop}
    >
      <div class="dialog-body">
        ${!bare && htm`<header><h2>${title}</h2>${close}</header>`}
        ${isWaiting && waiting}
        ${!isWaiting && children}
      </div>
      <${Toasts} />
    </dialog>
  `;
}
