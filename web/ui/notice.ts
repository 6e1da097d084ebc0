import { Button } from "./buttons.ts";
import { htm, type View } from "./html.ts";
import type { Tone } from "./icon.ts";

/** A tinted box with a headline, and perhaps a sentence under it. */
export function notice(tone: Tone, title: string, text?: View): View {
  return htm`<div class="notice ${tone}"><strong>${title}</strong>${text && htm`<p>${text}</p>`}</div>`;
}

/** Says that what the person was about to approve has changed, with the button that goes on with it as it is now. */
export function changedNotice(text: string, action: string, onAction: () => unknown): View {
  return htm`
    <div class="notice warn" role="alert">
      <strong>${text}</strong>
      <div><${Button} label=${action} onClick=${onAction} /></div>
    </div>
  `;
}
