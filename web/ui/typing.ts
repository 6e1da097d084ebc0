// Keeps what a person types when the field that it was meant for is not there yet, or not any more.

import { TYPING_PAUSE_MS } from "../limits.ts";
import { words } from "../words/common.ts";
import { showToast } from "./toasts.ts";

type TextField = HTMLInputElement | HTMLTextAreaElement;

/** The field that was last typed in, until the person leaves it or sends its form. */
let field: TextField | undefined;
/** When the last key came that found the field gone. */
let lastStrayKeyMs: number | undefined;

export function isTextField(target: unknown): target is TextField {
  return target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
}

/** Adds text at the end of a field, as if it had been typed there. */
export function appendTo(target: TextField, text: string): void {
  target.value += text;
  target.dispatchEvent(new Event("input", { bubbles: true }));
}

/**
 * A field goes when someone else answers its question or deletes its task. The rest of the sentence then goes on into
 * its draft. As shortcuts, those letters would switch views and open dialogs.
 */
export function guardTyping(): void {
  addEventListener("input", ({ target }) => follow(isTextField(target) && target.closest(".field") && target), true);
  for (const type of ["pointerdown", "focusin", "hashchange"]) addEventListener(type, () => follow(undefined), true);
  addEventListener("keydown", onKey, true);
}

function follow(typedIn: TextField | false | null | undefined): void {
  field = typedIn || undefined;
  lastStrayKeyMs = undefined;
}

function onKey(event: KeyboardEvent): void {
  if (!field) return;
  const { key = "", ctrlKey, metaKey, timeStamp } = event;
  const isCommand = ctrlKey || metaKey;
  const isNewLine = key === "Enter" && !isCommand && field instanceof HTMLTextAreaElement;
  const sendsOrLeaves = key === "Escape" || (key === "Enter" && !isNewLine);
  const hasPaused = lastStrayKeyMs !== undefined && timeStamp - lastStrayKeyMs > TYPING_PAUSE_MS;
  if (sendsOrLeaves || hasPaused) return follow(undefined);
  const isCharacter = [...key].length === 1 && !isCommand;
  if (field.isConnected || !(isCharacter || isNewLine)) return;

  event.preventDefault();
  if (lastStrayKeyMs === undefined) showToast({ text: words.fieldGone, hint: words.keptInDrafts, tone: "warn" });
  lastStrayKeyMs = timeStamp;
  appendTo(field, isNewLine ? "\n" : key);
}
