import { useLayoutEffect, useRef } from "preact/hooks";
import { isComposing } from "./composition.ts";

/** Keys such as "c", "?", "mod+k" and "alt+arrowup", with what each does. */
export type Bindings = Record<string, (() => unknown) | undefined>;

export const MOD = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

/** These work even while text is being typed. */
const ALWAYS = ["mod+k", "escape"];
/** These step or zoom, and go on for as long as they are held. Any other key acts once for each press. */
const REPEATING = /^([jk+=\-[\]]|(alt\+)?arrow\w+|page(up|down))$/;
/** Later ones are further in, and win. */
const scopes: { current: Bindings }[] = [];
/** Whether the key that was pressed last has done its one action. */
let isSpent = false;

function keyOf({ key = "", ctrlKey, metaKey, altKey }: KeyboardEvent): string {
  return `${ctrlKey || metaKey ? "mod+" : ""}${altKey ? "alt+" : ""}${key.toLowerCase()}`;
}

function act(event: KeyboardEvent, action: (() => unknown) | undefined): void {
  if (!action) return;
  event.preventDefault();
  isSpent = !REPEATING.test(keyOf(event));
  action();
}

/** A `keydown` handler for one element. Keys that an input method is composing with are left to it. */
export function onKeys(bindings: Bindings): (event: KeyboardEvent) => void {
  return (event) => {
    if (!isComposing(event)) act(event, bindings[keyOf(event)]);
  };
}

/** Binds keys across the page for as long as the component is shown. */
export function useKeys(bindings: Bindings): void {
  const scope = useRef(bindings);
  scope.current = bindings;
  useLayoutEffect(() => {
    scopes.push(scope);
    return () => {
      scopes.splice(scopes.indexOf(scope), 1);
    };
  }, []);
}

// An action often moves the focus. A key that is still held must not go on to the next row, or type into a new dialog.
addEventListener("keydown", (event) => {
  if (!event.repeat) {
    // The browser itself acts on Enter: it clicks a button or sends a form.
    isSpent = event.key === "Enter" && !(event.target as Element).matches?.("textarea");
  } else if (isSpent) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}, true);

addEventListener("keydown", (event) => {
  if (event.defaultPrevented || isComposing(event) || document.querySelector("dialog[open]")) return;
  const key = keyOf(event);
  const typing = (event.target as Element).matches?.("input, textarea, select");
  if (typing && !ALWAYS.includes(key)) return;
  act(event, scopes.findLast(({ current }) => current[key])?.current[key]);
});
