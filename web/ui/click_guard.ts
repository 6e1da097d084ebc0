// A click acts once, and on what the person saw. This guards the whole page, so no view needs a guard of its own.
//
// 1. A button that has just taken the place of another control, or changed its meaning, takes no click for a moment.
// 2. The second half of a double click neither repeats a write nor reaches anything that the first half brought up.
// 3. Enter does not press a button to which someone else's write has just given another meaning, and a
//    record's own keys do not act on it then.

import { writes } from "../data/writes.ts";
import { NOTICE_MS } from "../limits.ts";
import { words } from "../words/common.ts";
import {
  BUTTONS,
  CONTROLS,
  holdsPoint,
  isUnchanged,
  measurePlaces,
  overlap,
  type Places,
  RECORDS,
} from "./control_places.ts";
import { showToast } from "./toasts.ts";

/** How far apart the two taps of a double tap may land. */
const FINGER_PX = 30;

interface Click {
  event: MouseEvent;
  control: Element | null;
  /** The page as it was when the click came. */
  places: Places;
  writesBegun: number;
}

let places: Places = new Map();
/** The buttons that take no click yet, each with the timer that ends its pause. */
const paused = new Map<Element, ReturnType<typeof setTimeout>>();
/** Those of the paused buttons whose meaning changed while the person did nothing. */
const changedByOthers = new WeakMap<Element, { isOfSameRecord: boolean }>();
/** Whether what changes now follows at once from the person's click or key. */
let isReacting = false;
let lastClick: Click | undefined;
let press = { byTouch: false, onPaused: false };

export function guardClicks(): void {
  const watched = { subtree: true, childList: true, characterData: true };
  const attributeFilter = ["aria-checked", "aria-label", "href", "open"];
  new MutationObserver(pauseNewcomers).observe(document.body, { ...watched, attributeFilter });
  // The person expects things to move when they scroll or resize.
  for (const type of ["scroll", "resize"]) addEventListener(type, () => places = measurePlaces(), true);
  addEventListener("pointerdown", notePress, true);
  addEventListener("click", screenClick, true);
  for (const type of ["click", "keydown", "input"]) addEventListener(type, noteOwnAction, true);
}

/** For a key that acts on the row, card or panel that has the focus. */
export function unlessJustChanged(action: () => unknown): () => unknown {
  return () => {
    const record = document.activeElement?.closest(RECORDS);
    // A panel that now shows another record does so because the person opened that one.
    const hasChanged = [...paused.keys()].some((button) =>
      changedByOthers.get(button)?.isOfSameRecord && record?.contains(button)
    );
    return hasChanged ? showToast({ text: words.pageMoved, tone: "warn" }) : action();
  };
}

function noteOwnAction(): void {
  isReacting = true;
  setTimeout(() => isReacting = false);
}

function pauseNewcomers(): void {
  const before = places;
  places = measurePlaces();
  const vacated = [...before].filter(([control, place]) => !isUnchanged(place, places.get(control)));
  for (const [control, now] of places) {
    if (!control.matches(BUTTONS)) continue;
    const tookPlace = vacated.some(([other, then]) => {
      const onlyMoved = other === control && then.meaning === now.meaning;
      return !onlyMoved && overlap(then.box, now.box);
    });
    const hasNewMeaning = before.has(control) && before.get(control)!.meaning !== now.meaning;
    const isOthersChange = hasNewMeaning && !isReacting && writes.pending === 0;
    if (tookPlace || isOthersChange) pause(control);
    if (isOthersChange) changedByOthers.set(control, { isOfSameRecord: before.get(control)!.record === now.record });
  }
}

/** The style sheet hides a paused button from the pointer, so it does not light up as if it could be clicked. */
function pause(button: Element): void {
  function resume(): void {
    paused.delete(button);
    changedByOthers.delete(button);
    button.removeAttribute("data-paused");
  }
  clearTimeout(paused.get(button));
  paused.set(button, setTimeout(resume, NOTICE_MS));
  button.setAttribute("data-paused", "");
}

function isOnPaused(event: MouseEvent): boolean {
  return [...paused.keys()].some((button) => {
    // A button that is scrolled out of sight, or covered, is not what the pointer is on.
    const isUppermost = (event.target as Element).closest(".row, .card, .panel, dialog, .toast, header")
      ?.contains(button) ?? true;
    return isUppermost && holdsPoint(button.getBoundingClientRect(), event);
  });
}

function notePress(event: PointerEvent): void {
  press = { byTouch: event.pointerType === "touch", onPaused: isOnPaused(event) };
}

function screenClick(event: MouseEvent): void {
  const control = (event.target as Element).closest(CONTROLS);
  // The keyboard clicks what has the focus, wherever that has moved to.
  if (event.detail === 0) {
    if (control && changedByOthers.has(control)) refuse(event, { explains: true });
    return;
  }
  const click = { event, control, places: measurePlaces(), writesBegun: writes.begun };
  const first = lastClick && isDoubleClick(lastClick.event, event) ? lastClick : undefined;
  const tooSoon = press.onPaused || isOnPaused(event);
  if (!tooSoon && !(first && isUnintended(first, click))) {
    lastClick = click;
    return;
  }
  // Nobody misses the second half of a double click. A single click that does nothing needs a reason.
  refuse(event, { explains: !first });
}

function refuse(event: MouseEvent, { explains }: { explains: boolean }): void {
  event.preventDefault();
  event.stopImmediatePropagation();
  if (explains) showToast({ text: words.pageMoved, tone: "warn" });
}

function isDoubleClick(first: MouseEvent, second: MouseEvent): boolean {
  if (second.detail > 1) return true;
  // Not every browser counts taps.
  const isNear = Math.hypot(second.x - first.x, second.y - first.y) < FINGER_PX;
  return press.byTouch && isNear && second.timeStamp - first.timeStamp < NOTICE_MS;
}

function isUnintended(first: Click, { control, places, writesBegun }: Click): boolean {
  if (!control) return false;
  if (!isUnchanged(first.places.get(control), places.get(control))) return true;
  const repeatsWrite = control === first.control && writesBegun > first.writesBegun;
  return repeatsWrite && !control.hasAttribute("data-repeats");
}
