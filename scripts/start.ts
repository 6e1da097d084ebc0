// deno task start [ARGUMENTS]: builds the executable and runs it. With no arguments it opens the demo's board.

import { join } from "pathe";
import { executablePath } from "./compile/steps.ts";

const DEMO = join(import.meta.dirname!, "../build/demo");

async function cockpit(...args: string[]): Promise<number> {
  return (await new Deno.Command(executablePath(), { args, cwd: Deno.env.get("INIT_CWD") }).spawn().status).code;
}

// Ctrl-C is for the child, whose exit code is then passed on.
Deno.addSignalListener("SIGINT", () => {});
if (Deno.args.some((arg) => !arg.startsWith("-") && !/^\d+$/.test(arg))) Deno.exit(await cockpit(...Deno.args));
// The demo needs Python. Without it there is still a board to open, though an empty one.
if (await cockpit("demo", DEMO) !== 0) Deno.mkdirSync(DEMO, { recursive: true });
Deno.exit(await cockpit("serve", "--repo", DEMO, ...Deno.args));
