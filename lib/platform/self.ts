import { noteOutputClosed } from "../base/write_raw.ts";
import { pathOfFileUrl } from "./paths.ts";

/** The self-unpacking file and the npm package run as Deno, so their launchers pass on how they were started. */
let launcher: [string, ...string[]] | undefined;

/** Gives the environment back as the user had it before a launcher ran, since commands started by `run` inherit it. */
export function takeOverFromLauncher(): void {
  const executable = takeVariable("COCKPIT_EXECUTABLE");
  // Windows cannot start a script, so there the executable is Node.
  const script = takeVariable("COCKPIT_EXECUTABLE_SCRIPT");
  if (executable !== undefined) launcher = script === undefined ? [executable] : [executable, script];
  for (const name of takeVariable("COCKPIT_HIDDEN")?.split(" ") ?? []) {
    const value = takeVariable(`COCKPIT_HIDDEN_${name}`);
    if (value === undefined) Deno.env.delete(name);
    else Deno.env.set(name, value);
  }
  if (takeVariable("COCKPIT_OUTPUT_CLOSED")) noteOutputClosed();
  restoreDropped(takeVariable("COCKPIT_DROPPED") ?? "");
}

/** The variables that the launcher's shell could not hold arrive as base64 of `NAME=value` texts, each ended by a NUL. */
function restoreDropped(encoded: string): void {
  if (encoded === "") return;
  for (const entry of new TextDecoder().decode(Uint8Array.fromBase64(encoded)).split("\0")) {
    const equals = entry.indexOf("=");
    if (equals > 0) Deno.env.set(entry.slice(0, equals), entry.slice(equals + 1));
  }
}

function takeVariable(name: string): string | undefined {
  const value = Deno.env.get(name);
  if (value !== undefined) Deno.env.delete(name);
  return value;
}

/** The program and first arguments that start this same cockpit again. */
export function selfCommand(): [string, ...string[]] {
  if (launcher) return [...launcher];
  if (Deno.build.standalone) return [Deno.execPath()];
  const config = pathOfFileUrl(new URL("deno.json", Deno.mainModule));
  return [Deno.execPath(), "run", "-A", "--config", config, Deno.mainModule];
}
