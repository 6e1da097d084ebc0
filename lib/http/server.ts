import { CockpitError } from "../base/errors.ts";
import { PORTS_TRIED_MAX } from "../base/limits.ts";
import type { Caller } from "../core/session.ts";
import { given } from "../core/workspace.ts";
import { contextCockpitRoutes } from "./context_cockpit_routes.ts";
import { foreignRefusal, tokenRefusal } from "./guard.ts";
import { errorResponse, jsonResponse } from "./json.ts";
import { Live } from "./live.ts";
import { pageResponse } from "./page.ts";
import { OPERATION_ROUTES } from "./routes.ts";

/** Listens on `port` or the next free one. The token is in the link's fragment, which a browser never sends on. */
export function startServer(caller: Caller, hostname: string, port: number) {
  const token = given(Deno.env.get("COCKPIT_TOKEN")) ?? crypto.getRandomValues(new Uint8Array(24)).toHex();
  const server = listen(hostname, port, handlerFor(caller, token));
  for (const feature of caller.features) feature.background?.({ ...caller, signal: new AbortController().signal });
  const host = hostname === "::1" ? "[::1]" : hostname;
  const url = `http://${host}:${server.addr.port}/#token=${encodeURIComponent(token)}`;
  return { url, port: server.addr.port, token, finished: server.finished };
}

function handlerFor(caller: Caller, token: string): Deno.ServeHandler {
  const live = new Live(caller);
  const routes = [...contextCockpitRoutes(live), ...OPERATION_ROUTES];

  async function respond(request: Request, signal: AbortSignal): Promise<Response> {
    const foreign = foreignRefusal(request);
    if (foreign) return foreign;
    const url = new URL(request.url);
    const early = (request.method === "GET" ? pageResponse(url) : undefined) ?? tokenRefusal(request, url, token);
    if (early) return early;
    if (url.pathname === "/ws/events") return live.accept(request, url);
    const here = routes.filter(({ path }) =>
      path.endsWith("/") ? url.pathname.startsWith(path) : url.pathname === path
    );
    const route = here.find(({ method }) => method === request.method);
    if (route) {
      return jsonResponse(await route.handle(request, url, { ...caller, cwd: undefined, progress: undefined, signal }));
    }
    if (here.length > 0) return jsonResponse({ detail: `Use ${here.map(({ method }) => method).join(" or ")}` }, 405);
    throw new CockpitError(
      "not_found",
      `There is no route ${url.pathname}`,
      "Operations are under /api/v1/, as in /api/v1/task/list",
    );
  }

  return (request, { completed }) => {
    const gone = new AbortController();
    completed.catch(() => gone.abort());
    return respond(request, gone.signal).catch(errorResponse);
  };
}

function listen(hostname: string, first: number, handler: Deno.ServeHandler): Deno.HttpServer<Deno.NetAddr> {
  const last = Math.min(first + PORTS_TRIED_MAX - 1, 65535);
  for (let port = first; port <= last; port++) {
    try {
      return Deno.serve({ hostname, port, onListen() {} }, handler);
    } catch (error) {
      if (!(error instanceof Deno.errors.AddrInUse)) throw error;
    }
  }
  throw new CockpitError("unavailable", `Ports ${first} to ${last} are all taken`, "Pass --port 0 to get any free one");
}
