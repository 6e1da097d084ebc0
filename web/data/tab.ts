const KEY = "cockpit:tab";

/** Names this tab, and stays the same when it reloads. */
export const TAB_ID = takeId();

/** A duplicated tab gets a copy of the session storage, so the id is kept there only while the page is away. */
function takeId(): string {
  try {
    const id = sessionStorage.getItem(KEY) ?? crypto.randomUUID();
    sessionStorage.removeItem(KEY);
    addEventListener("pagehide", () => sessionStorage.setItem(KEY, id));
    addEventListener("pageshow", () => sessionStorage.removeItem(KEY));
    return id;
  } catch {
    // Storage is disabled, so nothing outlives the page anyway.
    return crypto.randomUUID();
  }
}
