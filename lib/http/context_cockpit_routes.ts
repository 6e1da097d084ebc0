import type { Route } from "./routes.ts";
import type { Live } from "./live.ts";

export function contextCockpitRoutes(_live: Live): Route[] {
  return [];
}
