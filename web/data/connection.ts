import { signal } from "@preact/signals";
import { RECONNECT_MS, SLOW_REFRESH_MS } from "../limits.ts";
import { type ApiError, call } from "./api.ts";
import { refresh } from "./query.ts";
import { settleToken, token } from "./token.ts";

export const connection = signal<"connecting" | "live" | "offline" | "locked">("connecting");

let socket: WebSocket | undefined;
let retry: ReturnType<typeof setTimeout> | undefined;

/** Follows the server's changes for as long as the page is open, through restarts and new tokens. */
export function stayConnected(): void {
  token.subscribe(connect);
  document.addEventListener("visibilitychange", refreshIfLive);
  // Nothing announces a lease that runs out, or a change to data outside the repository.
  addEventListener("focus", refreshIfLive);
  setInterval(() => {
    if (!document.hidden) refreshIfLive();
  }, SLOW_REFRESH_MS);
}

function refreshIfLive(): void {
  if (connection.value === "live") refresh();
}

function connect(): void {
  clearTimeout(retry);
  socket?.close();
  const opened = new WebSocket(
    `ws://${location.host}/ws/events?all=1&token=${encodeURIComponent(token.peek())}`,
  );
  socket = opened;
  opened.onopen = () => settleToken(true);
  opened.onmessage = ({ data }) => {
    if (JSON.parse(data).type !== "changed") return;
    // The server says so on connecting too, which fetches whatever was missed meanwhile.
    connection.value = "live";
    refreshIfLive();
  };
  opened.onclose = async () => {
    // A browser does not say why a socket was refused, so ask over HTTP.
    const failure = await call("whoami", {}).then(() => undefined, (error: ApiError) => error.code);
    if (socket !== opened) return;
    connection.value = failure === "locked" ? "locked" : "offline";
    retry = setTimeout(connect, RECONNECT_MS);
    if (failure === "locked") settleToken(false);
  };
}
