import { CockpitError } from "../base/errors.ts";
import { PORTS_TRIED_MAX } from "../base/limits.ts";
import { given } from "../base/text.ts";
import { compatRoutes } from "../compat/context_cockpit/routes.ts";
import type { Actor } from "../core/actor.ts";
import type { Route } from "../core/route.ts";
import type { Caller } from "../core/session.ts";
import { loginName } from "../platform/user.ts";
import { syncInBackground } from "../share/sync.ts";
import { foreignRefusal, hasToken, tokenRefusal } from "./guard.ts";
import { errorResponse, jsonResponse, readBody } from "./json.ts";
import { Live } from "./live.ts";
import { pageResponse } from "./page.ts";
import { OPERATION_ROUTES } from "./routes.ts";

/** A token, and the actor that its requests are made as. */
interface Access {
  token: string;
  actor: Actor;
}

export interface Server {
  /** The link to print, which holds `token`. */
  url: string;
  port: number;
  token: string;
  /** The link to open in the user's browser. */
  browserUrl: string;
  finished: Promise<void>;
}

function newToken(): string {
  return crypto.getRandomValues(new Uint8Array(24)).toHex();
}

/** Listens on `port` or the next free one. The token is in the link's fragment, which a browser never sends on. */
export function startServer(caller: Caller, hostname: string, port: number): Server {
  const printed: Access = { token: given(Deno.env.get("COCKPIT_TOKEN")) ?? newToken(), actor: caller.actor };
  // An agent reads what is printed, and could answer its own questions with it. So the browser gets another token.
  const browser: Access = caller.actor.shell === undefined
    ? printed
    : { token: newToken(), actor: { name: loginName(), source: "login", via: "http" } };
  const server = listen(hostname, port, handlerFor(caller, [printed, browser]));
  syncInBackground(caller);
  const host = hostname === "::1" ? "[::1]" : hostname;
  const { addr, finished } = server;
  const linkFor = ({ token }: Access): string => `http://${host}:${addr.port}/#token=${encodeURIComponent(token)}`;
  return { url: linkFor(printed), port: addr.port, token: printed.token, browserUrl: linkFor(browser), finished };
}

function handlerFor(caller: Caller, accesses: Access[]): Deno.ServeHandler {
  const live = new Live(caller);
  const routes = [...compatRoutes((event) => live.broadcast(event)), ...OPERATION_ROUTES];

  async function respond(request: Request, signal: AbortSignal): Promise<Response> {
    const foreign = foreignRefusal(request);
    if (foreign) return foreign;
    const url = new URL(request.url);
    const page = request.method === "GET" ? pageResponse(url) : undefined;
    if (page) return page;
    const actor = accesses.find(({ token }) => hasToken(request, url, token))?.actor;
    if (!actor) return tokenRefusal();
    if (url.pathname === "/ws/events") return live.accept(request, url);
    const atPath = routesAt(url, routes);
    const route = atPath.find(({ method }) => method === request.method);
    if (!route) return jsonResponse({ detail: `Use ${atPath.map(({ method }) => method).join(" or ")}` }, 405);
    const requester = { ...caller, actor, cwd: undefined, progress: undefined, signal };
    const result = await route.handle({ url, headers: request.headers, body: () => readBody(request) }, requester);
    return jsonResponse(result);
  }

  return (request, { completed }) => {
    const gone = new AbortController();
    completed.catch(() => gone.abort());
    return respond(request, gone.signal).catch(errorResponse);
  };
}

/** The routes for a path, whatever their method. Throws if there is none. */
function routesAt({ pathname }: URL, routes: readonly Route[]): Route[] {
  const found = routes.filter(({ path }) => path.endsWith("/") ? pathname.startsWith(path) : pathname === path);
  if (found.length > 0) return found;
  const hint = "Operations are under /api/v1/, as in /api/v1/task/list";
  throw new CockpitError("not_found", `There is no route ${pathname}`, hint);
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
