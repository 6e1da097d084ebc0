import { storedSignal } from "./stored.ts";

/** Shared between tabs: when a restarted server opens its new link, the tabs that were already open carry on too. */
export const token = storedSignal("token", "");

/** Takes the token out of the link that `cockpit serve` printed. False if the text holds none. */
export function adoptLink(link: string): boolean {
  const found = new URLSearchParams(link.trim().split("#")[1]).get("token");
  if (found) token.value = found;
  return Boolean(found);
}
