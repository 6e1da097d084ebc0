import { useLayoutEffect, useRef } from "preact/hooks";

/** Keys such as "c", "?", "mod+k" and "alt+arrowup", with what each does. */
export type Bindings = Record<string, (() => unknown) | undefined>;

export const MOD = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

/** These work even while text is being typed. */
const ALWAYS = ["mod+k", "escape"];
/** Later ones are further in, and win. */
const scopes: { current: Bindings }[] = [];

function keyOf({ key = "", ctrlKey, metaKey, altKey }: KeyboardEvent): string {
  return `${ctrlKey || metaKey ? "mod+" : ""}${altKey ? "alt+" : ""}${key.toLowerCase()}`;
}

/** A `keydown` handler for one element. Keys that an input method is composing with are left to it. */
export function onKeys(bindings: Bindings): (event: KeyboardEvent) => void {
  return (event) => {
    const action = !event.isComposing && bindings[keyOf(event)];
    if (!action) return;
    event.preventDefault();
    action();
  };
}

/** Binds keys across the page for as long as the component is shown. */
export function useKeys(bindings: Bindings): void {
  const scope = useRef(bindings);
  scope.current = bindings;
  useLayoutEffect(() => {
    scopes.push(scope);
    return () => void scopes.splice(scopes.indexOf(scope), 1);
  }, []);
}

addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.isComposing || document.querySelector("dialog[open]")) return;
  const key = keyOf(event);
  const typing = (event.target as Element).matches?.("input, textarea, select");
  if (typing && !ALWAYS.includes(key)) return;
  const action = scopes.findLast(({ current }) => current[key])?.current[key];
  if (!action) return;
  event.preventDefault();
  action();
});
