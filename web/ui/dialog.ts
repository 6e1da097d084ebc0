import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { words } from "../words/common.ts";
import { IconButton } from "./buttons.ts";
import { classes, htm, type View } from "./html.ts";

const shown = signal<View>(undefined);

/** Shows a component that renders a `Dialog`, in place of any other. */
export function openDialog<Props extends object>(component: (props: Props) => View, props: Props): void {
  shown.value = htm`<${component} ...${props} />`;
}

export function closeDialog(): void {
  // Closing it first lets the browser give the focus back to where it was.
  document.querySelector("dialog")?.close();
  shown.value = undefined;
}

export function DialogHost(): View {
  return shown.value;
}

/** A `bare` dialog draws no heading of its own. */
export function Dialog({ title, bare, children }: { title: string; bare?: boolean; children: View }): View {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    dialog.current!.showModal();
    dialog.current!.querySelector<HTMLElement>("input, textarea, select")?.focus();
  }, []);
  function closeFromBackdrop(event: MouseEvent): void {
    if (event.target !== dialog.current) return;
    // The second half of the double click that opened it must neither close it nor take the focus from its field.
    if (event.detail > 1) event.preventDefault();
    else closeDialog();
  }
  const close = htm`<${IconButton} icon="close" label=${words.close} onClick=${closeDialog} />`;
  return htm`
    <dialog
      ref=${dialog}
      class=${classes("dialog", bare && "bare")}
      aria-label=${title}
      onCancel=${closeDialog}
      onMouseDown=${closeFromBackdrop}
    >
      <div class="dialog-body">${!bare && htm`<header><h2>${title}</h2>${close}</header>`}${children}</div>
    </dialog>
  `;
}
