// Permission to start programs can be dropped only whole, but a Worker can be given an exact list. So the commands
// that may start nothing but git run in one, and the main thread keeps only what it needs as the outside reader.

import type { Grants } from "../core/grants.ts";
import { confine } from "../core/sandbox.ts";
import { openInBrowser } from "../platform/processes.ts";
import { trustedPath } from "../platform/search_path.ts";

type Message = { exitCode: number } | { open: string | undefined } | { look: string };

interface WorkerScope {
  postMessage(message: Message): void;
  onmessage: (event: MessageEvent<string>) => void;
}

export const IN_WORKER = "WorkerGlobalScope" in globalThis;

/** Runs this command line again in a worker that has only the grants and git. `handoff` becomes its `name`. */
export async function runRestricted(
  entry: string,
  handoff: { grants: Grants },
  opensBrowser: boolean,
): Promise<number> {
  const { answerLook } = await import("../evidence/outside/looks.ts");
  const { grants } = handoff;
  // Both git and the browser's opener are found through it, and no command of the user's runs here.
  Deno.env.set("PATH", trustedPath());
  // From source, a worker needs to read the modules that it loads late.
  const source = entry.endsWith(".ts") ? [new URL(".", entry)] : [];
  const worker = new Worker(entry, {
    type: "module",
    name: JSON.stringify(handoff),
    deno: {
      permissions: {
        read: [...grants.read, ...source],
        write: grants.write,
        // Without a PATH there is no git to name.
        run: Deno.env.get("PATH") ? ["git"] : false,
        net: "inherit",
        env: "inherit",
        sys: "inherit",
      },
    },
  });
  confine({ write: [] });
  if (!opensBrowser) Deno.permissions.revokeSync({ name: "run" });
  return new Promise((resolve) => {
    worker.onmessage = ({ data }: MessageEvent<Message>) => {
      if ("exitCode" in data) return resolve(data.exitCode);
      if ("look" in data) return answerLook(data.look).then((answer) => worker.postMessage(answer));
      if (data.open) openInBrowser(data.open);
      Deno.permissions.revokeSync({ name: "run" });
    };
  });
}

/** From the worker: the server is listening, and this is the page to open, if any. */
export function announce(open: string | undefined): void {
  (globalThis as unknown as WorkerScope).postMessage({ open });
}

/** From the worker: one question for the outside reader. */
export function askMainThread(request: string): Promise<string> {
  const scope = globalThis as unknown as WorkerScope;
  return new Promise((resolve) => {
    scope.onmessage = ({ data }) => resolve(data);
    scope.postMessage({ look: request });
  });
}

/** Ends the process, which a worker cannot do itself. */
export function exit(exitCode: number): void {
  if (IN_WORKER) (globalThis as unknown as WorkerScope).postMessage({ exitCode });
  else Deno.exit(exitCode);
}
