import { ledgerHealth } from "../../app/ledger_damage.ts";
import { asCockpitError } from "../../base/errors.ts";
import { LOCK_PROBE_MS } from "../../base/limits.ts";
import { boardHealth } from "../../board/health.ts";
import { checksHealth } from "../../checks/health.ts";
import type { HealthCheck } from "../../core/health.ts";
import type { Session } from "../../core/session.ts";
import { namesOf } from "../../core/variables.ts";
import { outsideHealth } from "../../evidence/outside/health.ts";
import { configValue } from "../../git/config.ts";
import { isIgnored } from "../../git/listings.ts";
import { currentBranch } from "../../git/refs.ts";
import { workingGitVersion } from "../../git/repository.ts";
import { sharingHealth } from "../../share/health.ts";
import { journalHealth } from "../../sharing/lost_report.ts";
import { confined, ifPresent } from "../../store/files.ts";
import { withLock } from "../../store/lock.ts";
import { newTemporaryName } from "../../store/temporary_files.ts";
import { checkThreads } from "../../threads/health.ts";
import { DRIVER_SECTION, mergeAttributes } from "../init/merge_driver.ts";
import { checkWiring } from "./wiring.ts";

type Finding = Omit<HealthCheck, "name">;

const FEATURE_CHECKS = [
  boardHealth,
  checksHealth,
  outsideHealth,
  checkThreads,
  ledgerHealth,
  journalHealth,
  sharingHealth,
];

/** The checks of the workspace, then each feature's. One that throws is a failure like any other. */
export async function runChecks(session: Session): Promise<HealthCheck[]> {
  const own = Object.entries({ identity, folders, lock, git: repository })
    .map(([name, check]) => orFailure(name, async () => [{ name, ...await check(session) }]));
  const features = FEATURE_CHECKS.map((check) => orFailure("records", async () => await check(session)));
  return (await Promise.all([...own, orFailure("wiring", () => checkWiring(session)), ...features])).flat();
}

/** The results of `check`, or one failure under `name` if it throws. */
function orFailure(name: string, check: () => Promise<HealthCheck[]>): Promise<HealthCheck[]> {
  return check().catch((thrown) => {
    const { message, hint } = asCockpitError(thrown);
    return [{ name, ok: false, detail: message, fix: hint }];
  });
}

function identity({ actor }: Session): Finding {
  const unexpanded = namesOf("COCKPIT_AGENT").find((name) => Deno.env.get(name)?.includes("${"));
  if (unexpanded === undefined) return { ok: true, detail: `${actor.name}, from ${actor.source}` };
  const detail = `${unexpanded} holds a placeholder that was never filled in, so you are ${actor.name}`;
  return { ok: false, detail, fix: `Give ${unexpanded} a name in the client's settings, or remove it` };
}

function folders({ workspace: { root, context, local, shared } }: Session): Finding {
  const exists = (folder: string): boolean => ifPresent(() => Deno.statSync(folder)) !== undefined;
  if (!exists(context)) return { ok: true, detail: `${root} has no .context yet; the first write makes it` };
  // Git must not see the trial file, so it goes in the ignored folder where there is one.
  tryWriting(exists(local) ? local : context);
  try {
    if (exists(shared)) tryWriting(shared);
  } catch {
    const fix = "Let this shell write there if agents work in several worktrees; all else works without it";
    return { ok: false, detail: `${shared} cannot be written, so other worktrees will not see this one's work`, fix };
  }
  return { ok: true, detail: `${context} can be written` };
}

function tryWriting(folder: string): void {
  const path = confined(`${folder}/${newTemporaryName()}`, "write");
  Deno.writeTextFileSync(path, "trial", { createNew: true });
  Deno.removeSync(path);
}

async function lock({ workspace }: Session): Promise<Finding> {
  const path = `${workspace.local}/write.lock`;
  if (ifPresent(() => Deno.statSync(path))) await withLock(path, () => {}, LOCK_PROBE_MS);
  return { ok: true, detail: "the write lock is free" };
}

async function repository({ workspace }: Session): Promise<Finding> {
  if (!workspace.git) return { ok: true, detail: "not a git repository: all works but history and worktree sharing" };
  const version = await workingGitVersion(workspace.root);
  const detail = `${version}, on ${await currentBranch(workspace.git) ?? "a detached HEAD"}`;
  const gap = workspace.home?.settings.isPrivate ? undefined : await sharingGap(workspace.root);
  return gap ? { ok: true, detail: `${detail}; ${gap.detail}`, fix: gap.fix } : { ok: true, detail };
}

/** Why other clones may not get the board, or may merge it badly. It may be the user's choice, so it is no failure. */
async function sharingGap(root: string): Promise<{ detail: string; fix: string } | undefined> {
  if (await isIgnored(root, ".context/state.md")) {
    return {
      detail: "it ignores .context/, so no other clone gets the board",
      fix: "Take .context/ out of .gitignore",
    };
  }
  if (await isIgnored(root, ".context/ledger/0000/0000001.jsonl", { evenIfTracked: true })) {
    return {
      detail: "it ignores the ledger's files, so no other clone gets the runs, claims and decisions",
      fix: "Run `cockpit init`, and take any rule for the folder .context/ledger out of .gitignore",
    };
  }
  const wired = ifPresent(() => Deno.statSync(`${root}/${mergeAttributes.path}`));
  if (!wired || await configValue(root, "all", `${DRIVER_SECTION}.driver`)) return undefined;
  return { detail: "this clone lacks the merge driver, so boards merge as text", fix: "Run `cockpit init` here" };
}
