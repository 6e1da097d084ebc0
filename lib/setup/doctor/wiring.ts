// Whether what `init` wrote is still there and still works. Other tools rewrite these files, and so do people.

import { join } from "pathe";
import { VERSION } from "../../base/version.ts";
import type { HealthCheck } from "../../core/health.ts";
import type { Session } from "../../core/session.ts";
import type { Workspace } from "../../core/workspace.ts";
import { configValue } from "../../git/config.ts";
import { statThroughLinks, textOrNothing } from "../../store/files.ts";
import { PROJECT_CLIENTS } from "../init/client_names.ts";
import { CLIENTS } from "../init/clients.ts";
import { agentRules } from "../init/instructions.ts";
import { DRIVER_SECTION, mergeAttributes } from "../init/merge_driver.ts";
import { NAME, programToWire } from "../init/program.ts";
import { Rewiring } from "../init/rewire.ts";
import { wireHook } from "../init/wire_git.ts";
import type { Wiring } from "../init/wiring.ts";

/** One check for each client that is wired, and for the rules, the commit hook and the program that they all start. */
export async function checkWiring({ workspace }: Session): Promise<HealthCheck[]> {
  const exists = (path: string): boolean => statThroughLinks(join(workspace.root, path)) !== undefined;
  const isThere = (wiring: Wiring): boolean => isWired(workspace, wiring);
  const clients = PROJECT_CLIENTS.filter((name) => CLIENTS[name].wirings(NAME, exists).some(isThere));
  const hasGitWiring = workspace.git !== undefined && exists(mergeAttributes.path);
  if (clients.length === 0 && !hasGitWiring) return [];
  // A server that may start only git cannot ask which cockpit the clients would get, nor try what `init` would write.
  if (Deno.permissions.querySync({ name: "run" }).state !== "granted") {
    return [{
      name: "wiring",
      ok: true,
      detail: "this server cannot check it",
      fix: "Run `cockpit doctor` in a shell",
    }];
  }
  const { program, onPath } = await programToWire();
  const checks = [programCheck(onPath)];
  for (const name of clients) {
    const wirings = CLIENTS[name].wirings(program, exists);
    checks.push(await compare(name, workspace, (trial) => trial.apply(wirings), `cockpit init --client ${name}`));
  }
  if (clients.length > 0) checks.push(await compare("rules", workspace, (trial) => trial.apply([agentRules()])));
  if (hasGitWiring) checks.push(await commitHookCheck(workspace, program));
  return checks;
}

function isWired({ root }: Workspace, wiring: Wiring): boolean {
  const text = textOrNothing(join(root, wiring.path)) ?? "";
  try {
    return wiring.remove(text) !== text;
  } catch {
    // A file that no longer parses is reported, if cockpit was in it.
    return text.includes(NAME);
  }
}

function programCheck(onPath: string | undefined): HealthCheck {
  const name = "program";
  if (onPath === `${NAME} ${VERSION}`) return { name, ok: true, detail: "clients and hooks find this version on PATH" };
  const detail = onPath === undefined
    ? `\`${NAME}\` is not on PATH, so hooks that name no folder for it do nothing`
    : `clients and hooks start another version, ${onPath}`;
  return { name, ok: true, detail, fix: `Put this \`${NAME}\` on PATH, then run \`cockpit init\`` };
}

/** Passes if a trial of this part of `init` would change nothing. */
async function compare(
  name: string,
  workspace: Workspace,
  wire: (trial: Rewiring) => Promise<void>,
  command: string = "cockpit init",
): Promise<HealthCheck> {
  const trial = new Rewiring(workspace, { remove: false, dryRun: true });
  await wire(trial);
  const [skipped] = trial.skipped;
  if (skipped) return { name, ok: false, detail: `${skipped.path}: ${skipped.reason}`, fix: skipped.hint };
  if (trial.changes.length === 0) return { name, ok: true, detail: "wired as `init` would wire it" };
  const gaps = trial.changes.map(({ path, purpose }) => `${purpose} in ${path}`);
  return { name, ok: false, detail: `missing or out of date: ${gaps.join("; ")}`, fix: `Run \`${command}\`` };
}

async function commitHookCheck(workspace: Workspace, program: string): Promise<HealthCheck> {
  const git = workspace.git!;
  let isLeftToUser = false;
  const check = await compare("commit hook", workspace, async (trial) => {
    await trial.attempt(join(git.commonDir, "hooks"), async () => {
      // A linked hook, or one outside the repository, cannot be read from here. The user may well have added the line.
      isLeftToUser = (await wireHook(trial, git, program)).isLeftToUser;
    });
  });
  // Git carries no hooks, so a clone in which `init` never ran has lost nothing. A CI job's is one.
  const wasWired = await configValue(git.top, "all", `${DRIVER_SECTION}.driver`) !== undefined;
  return wasWired && !isLeftToUser ? check : { ...check, ok: true };
}
