import { signal } from "@preact/signals";
import type { ApiError } from "../data/api.ts";
import { TOAST_MS } from "../limits.ts";
import { words } from "../words/common.ts";
import { Button, IconButton } from "./buttons.ts";
import { classes, htm, type View } from "./html.ts";
import { Icon } from "./icon.ts";
import { useKeys } from "./keys.ts";

const ICONS = { good: "done", warn: "warning", bad: "failed" } as const;

interface Toast {
  text: string;
  hint?: string;
  /** "good" by default. */
  tone?: keyof typeof ICONS;
  /** Writes with `attempt`. If that fails, the toast comes back and stays, so that the undo can be tried again. */
  undo?(): unknown;
}

const SHOWN_MAX = 3;
const toasts = signal<Toast[]>([]);
/** Outlives the toasts, so that Ctrl-Z still works after one has gone. */
const undoable: Toast[] = [];
let failuresShown = 0;

export function showToast(toast: Toast): void {
  showUntilClosed(toast);
  setTimeout(() => dismiss(toast), TOAST_MS);
}

export function showFailure({ code, message, hint }: ApiError): void {
  if (code === "saved") return showToast({ text: message });
  failuresShown++;
  showToast({ text: message, hint, tone: "bad" });
}

function showUntilClosed(toast: Toast): void {
  // The same message twice says nothing new, and would push out one that has an Undo button.
  const others = toasts.value.filter((other) => other.undo || other.text !== toast.text);
  toasts.value = [...others, toast].slice(-SHOWN_MAX);
  if (toast.undo) undoable.push(toast);
}

function dismiss(toast: Toast): void {
  toasts.value = toasts.value.filter((other) => other !== toast);
}

async function undo(toast: Toast | undefined): Promise<void> {
  if (!toast) return;
  undoable.splice(undoable.indexOf(toast), 1);
  dismiss(toast);
  const failuresBefore = failuresShown;
  const result = await toast.undo?.();
  // A copy, which the first one's timer does not dismiss.
  if (!result && failuresShown > failuresBefore) showUntilClosed({ ...toast });
  // The key reaches back to toasts that have long gone, and to records that are not in view.
  else showToast({ text: words.undone(toast.text) });
}

/** A `hidden` list stays on the page empty, so that a screen reader announces what then appears in it. */
export function Toasts({ hidden }: { hidden?: boolean }): View {
  useKeys({ "mod+z": () => undo(undoable.at(-1)) });
  return htm`<div class="toasts" role="status">${!hidden && toasts.value.map(toastView)}</div>`;
}

function toastView(toast: Toast): View {
  const { text, hint, tone = "good" } = toast;
  return htm`
    <div class="toast" key=${toast} onMouseDown=${keepFocus}>
      <${Icon} name=${ICONS[tone]} tone=${tone} />
      <div class="grow"><p class=${classes(tone === "good" && "clamp")}>${text}</p><p class="muted">${hint}</p></div>
      ${toast.undo && htm`<${Button} label=${words.undo} onClick=${() => undo(toast)} />`}
      <${IconButton} icon="close" label=${words.close} onClick=${() => dismiss(toast)} />
    </div>
  `;
}

/** A click on a toast's button leaves the focus in the field or row where the person is working. */
function keepFocus(event: MouseEvent): void {
  if ((event.target as Element).closest("button")) event.preventDefault();
}
