import { storedSignal } from "./stored.ts";

/** Shared between tabs: when a restarted server opens its new link, the tabs that were already open carry on too. */
export const token = storedSignal("token", "");

let replaced = "";

/** Takes the token out of the link that `cockpit serve` printed. False if the text holds none. */
export function adoptLink(link: string): boolean {
  const found = new URLSearchParams(link.trim().split("#")[1]).get("token");
  if (!found) return false;
  replaced = token.peek();
  token.value = found;
  return true;
}

/** An old link, as from a bookmark, must not lock out tabs that had the right token. */
export function settleToken(accepted: boolean): void {
  if (!accepted && replaced) token.value = replaced;
  replaced = "";
}
