import { normalize } from "pathe";
import { isWithin } from "../../base/paths.ts";

export function homeFolder(): string {
  return normalize(Deno.env.get("HOME") || Deno.env.get("USERPROFILE") || "/").replace(/(?<=.)\/$/, "");
}

/** The ledger is published, so it does not spell out the home folder. */
export function withoutHome(path: string): string {
  const home = homeFolder();
  return home !== "/" && isWithin(home, path) ? `~${path.slice(home.length)}` : path;
}

export function withHome(name: string): string {
  return name === "~" || name.startsWith("~/") ? homeFolder() + name.slice(1) : name;
}
