import { CockpitError } from "../base/errors.ts";
import { hashText } from "../base/hash.ts";

const LOOPBACK_HOST = /^(localhost|[a-z0-9.-]+\.localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

/** The response that turns away a request from another site; undefined for our own page and for plain clients. */
export function foreignRefusal({ headers }: Request): Response | undefined {
  const host = headers.get("host") ?? "";
  // A foreign name that resolves to 127.0.0.1 is how a web page reaches a local server.
  if (!LOOPBACK_HOST.test(host)) return new Response("Invalid host header", { status: 400 });
  const origin = headers.get("origin");
  if (origin === null || origin.toLowerCase() === `http://${host.toLowerCase()}`) return undefined;
  const error = new CockpitError(
    "forbidden",
    "Requests from another origin are refused",
    "Use the link that `cockpit serve` printed",
  );
  return Response.json({ detail: error.message, error }, { status: 403 });
}

/** Whether a request has `token`. A browser cannot set a header on a WebSocket, so there it may be in the URL. */
export function hasToken(request: Request, url: URL, token: string): boolean {
  const inUrl = url.pathname === "/ws/events" ? url.searchParams.get("token") : null;
  const inHeader = /^Bearer +(.+)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
  const offered = inHeader ?? inUrl ?? "";
  // Comparing hashes keeps the time taken from telling how much of a guess was right.
  return hashText(offered) === hashText(token);
}

export function tokenRefusal(): Response {
  const hint = "Send `Authorization: Bearer TOKEN`, with the token that `cockpit serve` printed";
  const error = new CockpitError("forbidden", "The token is missing or wrong", hint);
  return Response.json({ detail: error.message, error }, { status: 401, headers: { "www-authenticate": "Bearer" } });
}
