import { pathOfFileUrl } from "./paths.ts";

/** The self-unpacking file runs as Deno, so its header passes on its own path. */
let unpackedFrom: string | undefined;

/** Takes what the header passed out of the environment, where commands started by `run` would see it. */
export function rememberExecutable(): void {
  unpackedFrom = Deno.env.get("COCKPIT_EXECUTABLE");
  if (unpackedFrom !== undefined) Deno.env.delete("COCKPIT_EXECUTABLE");
}

/** The program and first arguments that start this same cockpit again. */
export function selfCommand(): [string, ...string[]] {
  if (unpackedFrom !== undefined) return [unpackedFrom];
  if (Deno.build.standalone) return [Deno.execPath()];
  const config = pathOfFileUrl(new URL("deno.json", Deno.mainModule));
  return [Deno.execPath(), "run", "-A", "--config", config, Deno.mainModule];
}
