import { SOCKET_BACKLOG_BYTES_MAX } from "../base/limits.ts";
import { boardFileWatcher } from "../compat/context_cockpit/events.ts";
import type { Caller } from "../core/session.ts";
import { watchRecords } from "../core/watch.ts";
import { SourceWatcher } from "./watch/source_watcher.ts";

/** Long enough to gather the files of one write, short enough to feel instant. */
const SETTLE_MS = 10;
/** A queued pong costs far more memory than its four bytes, so a client that does not read soon gets no more. */
const PONG_BACKLOG_BYTES_MAX = 4096;
const CHANGED = { type: "changed" };

/**
 * `/ws/events`. Every client gets Context Cockpit's `context_updated` events. One that connects with `all=1`, as our
 * page does, also gets `{"type": "changed"}` on connecting, and whenever anything that it may show has changed.
 */
export class Live {
  private readonly sockets = new Map<WebSocket, { isPage: boolean }>();
  private readonly changedPaths = new Set<string>();
  private readonly announceBoardFile: (path: string) => Promise<void>;
  private sources: SourceWatcher | undefined;

  constructor(private readonly caller: Caller) {
    this.announceBoardFile = boardFileWatcher(caller.workspace, (event) => this.broadcast(event));
    watchRecords(caller.workspace, (path) => this.changed(path));
  }

  accept(request: Request, url: URL): Response {
    if (request.headers.get("upgrade")?.toLowerCase() !== "websocket") {
      return new Response("Connect with a WebSocket", { status: 426 });
    }
    const { socket, response } = Deno.upgradeWebSocket(request);
    socket.onopen = () => this.add(socket, url.searchParams.has("all"));
    socket.onclose = () => this.remove(socket);
    socket.onmessage = ({ data }) => {
      if (data === "ping" && socket.bufferedAmount < PONG_BACKLOG_BYTES_MAX) this.send(socket, "pong");
    };
    return response;
  }

  changed(path: string): void {
    if (this.changedPaths.size === 0) setTimeout(() => this.flush(), SETTLE_MS);
    this.changedPaths.add(path);
  }

  broadcast(event: object, { onlyToPages = false } = {}): void {
    for (const [socket, { isPage }] of this.sockets) {
      if (isPage || !onlyToPages) this.send(socket, JSON.stringify(event));
    }
  }

  /** The project's own files are watched only while a page is open. */
  private add(socket: WebSocket, isPage: boolean): void {
    this.sockets.set(socket, { isPage });
    if (!isPage) return;
    this.sources ??= new SourceWatcher(this.caller.workspace, () => this.broadcast(CHANGED, { onlyToPages: true }));
    this.send(socket, JSON.stringify(CHANGED));
  }

  private remove(socket: WebSocket): void {
    this.sockets.delete(socket);
    if (this.sockets.values().some(({ isPage }) => isPage)) return;
    this.sources?.[Symbol.dispose]();
    this.sources = undefined;
  }

  private flush(): void {
    this.broadcast(CHANGED, { onlyToPages: true });
    this.sources?.recordsChanged();
    for (const path of this.changedPaths) this.announceBoardFile(path);
    this.changedPaths.clear();
  }

  private send(socket: WebSocket, text: string): void {
    if (socket.readyState !== WebSocket.OPEN) return;
    if (socket.bufferedAmount <= SOCKET_BACKLOG_BYTES_MAX) return socket.send(text);
    this.remove(socket);
    socket.close(4000, "The client does not read its events");
  }
}
