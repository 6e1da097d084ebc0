import { signal } from "@preact/signals";
import type { ApiError } from "../data/api.ts";
import { TOAST_MS } from "../limits.ts";
import { words } from "../words/common.ts";
import { Button, IconButton } from "./buttons.ts";
import { classes, htm, type View } from "./html.ts";
import { Icon } from "./icon.ts";
import { useKeys } from "./keys.ts";

interface Toast {
  text: string;
  hint?: string;
  failed?: boolean;
  undo?(): unknown;
}

const SHOWN_MAX = 3;
const toasts = signal<Toast[]>([]);
/** Outlives the toasts, so that Ctrl-Z still works after one has gone. */
const undoable: Toast[] = [];

export function showToast(toast: Toast): void {
  toasts.value = [...toasts.value, toast].slice(-SHOWN_MAX);
  if (toast.undo) undoable.push(toast);
  setTimeout(() => dismiss(toast), TOAST_MS);
}

export function showFailure({ message, hint }: ApiError): void {
  showToast({ text: message, hint, failed: true });
}

function dismiss(toast: Toast): void {
  toasts.value = toasts.value.filter((other) => other !== toast);
}

function undo(toast: Toast | undefined): void {
  if (!toast) return;
  undoable.splice(undoable.indexOf(toast), 1);
  dismiss(toast);
  toast.undo?.();
}

export function Toasts(): View {
  useKeys({ "mod+z": () => undo(undoable.at(-1)) });
  return htm`<div class="toasts" role="status">${toasts.value.map(toastView)}</div>`;
}

function toastView(toast: Toast): View {
  const { text, hint, failed } = toast;
  return htm`
    <div class="toast" key=${toast}>
      <${Icon} name=${failed ? "failed" : "done"} tone=${failed ? "bad" : "good"} />
      <div class="grow"><p class=${classes(!failed && "clamp")}>${text}</p><p class="muted">${hint}</p></div>
      ${toast.undo && htm`<${Button} label=${words.undo} onClick=${() => undo(toast)} />`}
      <${IconButton} icon="close" label=${words.close} onClick=${() => dismiss(toast)} />
    </div>
  `;
}
