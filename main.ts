// Finds the workspace, confines the process to it, and only then performs the command.

import { APP, configuredGrants } from "./lib/app/app.ts";
import { VERSION } from "./lib/base/version.ts";
import { checkOutput, execute, report } from "./lib/cli/execute.ts";
import { parseInvocation } from "./lib/cli/invocation.ts";
import { requireProject, serveCommand } from "./lib/cli/servers.ts";
import { print, printJson, showProgress } from "./lib/cli/terminal.ts";
import { askMainThread, exit, IN_WORKER, runRestricted } from "./lib/cli/worker.ts";
import { identify } from "./lib/core/actor.ts";
import type { Grants } from "./lib/core/grants.ts";
import { namedGrants } from "./lib/core/input.ts";
import { childReader, READER_FLAG, serveAsReader, useOutsideReader } from "./lib/core/outside_reader.ts";
import { confine, grantsFor, noteGrants } from "./lib/core/sandbox.ts";
import { findWorkspace, Workspace } from "./lib/core/workspace.ts";
import { workingFolder } from "./lib/platform/paths.ts";
import { takeOverFromLauncher } from "./lib/platform/self.ts";

/** What the main thread found out, for a worker that may no longer look. */
interface Handoff {
  cwd: string;
  root: string;
  git: Workspace["git"];
  grants: Grants;
}

async function main(): Promise<number> {
  takeOverFromLauncher();
  if (Deno.args[0] === READER_FLAG) {
    const { answerLook } = await import("./lib/evidence/outside/looks.ts");
    await serveAsReader(Deno.args[1]!, answerLook);
    return 0;
  }
  const invocation = await parseInvocation(Deno.args);
  const { command, input, options, restricted } = invocation;
  if (options.version) {
    if (options.json) printJson({ version: VERSION });
    else print(Deno.stdout, `cockpit ${VERSION}`);
    return 0;
  }
  const handoff: Handoff | undefined = IN_WORKER ? JSON.parse(globalThis.name) : undefined;
  const cwd = handoff?.cwd ?? workingFolder();
  const workspace = handoff ? new Workspace(handoff.root, handoff.git) : findWorkspace(options.repo, cwd);
  useOutsideReader(IN_WORKER ? askMainThread : childReader(workspace.local));
  if (handoff) noteGrants(handoff.grants);
  else {
    if (Deno.args.length === 0) requireProject(workspace);
    const grants = await grantsFor({
      workspace,
      configured: configuredGrants(workspace),
      cwd,
      named: namedGrants(command, input),
      restricted,
    });
    if (restricted) {
      const handoff: Handoff = { cwd, root: workspace.root, git: workspace.git, grants };
      return runRestricted(import.meta.url, handoff, command === serveCommand && !input.no_open);
    }
    confine(grants);
  }
  const actor = identify("cli", { as: options.as });
  return execute(invocation, { workspace, actor, app: APP, cwd, json: options.json, progress: showProgress });
}

// A missing file is an exception, and each call meets dozens. Their stack traces cost more than the system calls do.
if (!Deno.env.get("COCKPIT_DEBUG")) Error.stackTraceLimit = 0;

// Work in the background must not take a server down with it, or show a stack trace.
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  report(event.reason, []);
});

main().catch((error) => report(error, Deno.args)).then(checkOutput).then(exit);
