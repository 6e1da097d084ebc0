import type { Caller } from "./session.ts";

/** An HTTP route that answers with JSON. */
export interface Route {
  method: string;
  /** A path that ends in "/" also takes whatever follows it. */
  path: string;
  handle(request: RouteRequest, caller: Caller): Promise<object>;
}

export interface RouteRequest {
  url: URL;
  headers: Headers;
  /** The body, parsed as JSON. */
  body(): Promise<unknown>;
}
