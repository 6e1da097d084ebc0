// Where each control is on the screen, and what it says. The click guard compares this before and after a change.

/** The controls that act on a click. The others only lead somewhere or take the focus. */
export const BUTTONS = "button, input[type=checkbox], [role=option]";
export const CONTROLS = `${BUTTONS}, a[href], input, textarea, select`;

/** What a control belongs to, and the part of that which names it. */
export const RECORDS = ".row, .card, .toast, .panel";
const RECORD_NAMES = "a[href], .row-link, h2, h3, p";

/** Edges that touch, and shifts from rounding, are no movement. */
const SLACK_PX = 3;

export interface Place {
  box: DOMRect;
  meaning: string;
  /** The name of what a button belongs to. It is a part of its meaning. */
  record: string | undefined;
}

export type Places = ReadonlyMap<Element, Place>;

/** The controls that can be clicked now: those in the window, and while a dialog is open only its own. */
export function measurePlaces(): Places {
  const places = new Map<Element, Place>();
  for (const control of (document.querySelector("dialog[open]") ?? document).querySelectorAll(CONTROLS)) {
    const box = control.getBoundingClientRect();
    if (box.width > 0 && box.bottom > 0 && box.top < innerHeight) {
      const record = control.matches(BUTTONS) ? recordOf(control) : undefined;
      places.set(control, { box, meaning: meaningOf(control, record), record });
    }
  }
  return places;
}

function recordOf(button: Element): string | undefined {
  const name = button.closest(RECORDS)?.querySelector(RECORD_NAMES);
  return name?.getAttribute("href") ?? name?.textContent;
}

/** An element may be used again for another action or another record, so being the same element is not enough. */
function meaningOf(control: Element, record: string | undefined): string {
  if (!control.matches(BUTTONS)) return control.getAttribute("href") ?? "";
  return [control.textContent, control.ariaLabel, control.ariaChecked, record].join("\n");
}

export function isUnchanged(before: Place | undefined, after: Place | undefined): boolean {
  if (!before || !after || before.meaning !== after.meaning) return false;
  return Math.abs(before.box.x - after.box.x) <= SLACK_PX && Math.abs(before.box.y - after.box.y) <= SLACK_PX;
}

export function overlap(a: DOMRect, b: DOMRect): boolean {
  const width = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  const height = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  return width > SLACK_PX && height > SLACK_PX;
}

export function holdsPoint(box: DOMRect, { x, y }: { x: number; y: number }): boolean {
  return x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
}
