import { asCockpitError } from "../base/errors.ts";
import { plural } from "../base/text.ts";
import type { HealthCheck } from "../core/health.ts";
import type { Session } from "../core/session.ts";
import { signature } from "./identity.ts";
import { speakerOf } from "./speaker.ts";
import { surveyFolder } from "./storage/folder.ts";
import { type Home, homeOf, type Remote } from "./storage/home.ts";
import { syncStatusOf } from "./sync/sync_status.ts";

const NO_REMOTE: HealthCheck = {
  name: "remote",
  ok: true,
  detail: "local-only: no remote is set for threads, and none is contacted",
};

export async function checkThreads(session: Session): Promise<HealthCheck[]> {
  const home = await homeOf(session.workspace);
  const { files, damaged } = surveyFolder(home.folder, home.cache);
  const signer = signature((await speakerOf(session)).identity);
  const kept = home.isWithBoard && !session.workspace.home ? "committed with the code" : "kept apart from the code";
  const detail = `${plural(files.length, "thread")} in ${home.folder}, ${kept}; you sign as ${signer}`;
  const checks: HealthCheck[] = [{ name: "threads", ok: true, detail }];
  for (const { error } of damaged) checks.push({ name: "threads", ok: false, detail: error.message, fix: error.hint });
  if (!home.remote) return [...checks, NO_REMOTE];
  return [...checks, await checkRemote(session, home.remote), checkPending(home, home.remote)];
}

async function checkRemote({ workspace }: Session, remote: Remote): Promise<HealthCheck> {
  const { openRepository } = await import("./sync/threads_remote.ts");
  try {
    const url = await (await openRepository(workspace.root, remote)).probe();
    const pairing = remote.codeBranch === undefined
      ? ""
      : `; branches are paired, and the code is on ${remote.codeBranch}`;
    return { name: "remote", ok: true, detail: `${url} answers${pairing}` };
  } catch (thrown) {
    const { message, hint } = asCockpitError(thrown);
    return { name: "remote", ok: false, detail: message, fix: hint };
  }
}

function checkPending(home: Home, remote: Remote): HealthCheck {
  const { pending, problem, last_sync } = syncStatusOf(home, remote);
  const name = "pending pushes";
  if (pending === 0) return { name, ok: true, detail: `none; last sync: ${last_sync ?? "never"}` };
  const detail = `${plural(pending, "entry", "entries")} not pushed${problem ? `. ${problem.message}` : ""}`;
  return { name, ok: false, detail, fix: problem?.fix ?? "Run `cockpit sync`" };
}
