import { plural } from "../base/text.ts";
import type { HealthCheck } from "../core/health.ts";
import type { Session } from "../core/session.ts";
import { hasRemote } from "../git/remote_branches.ts";
import { boardStatusOf } from "./board_status.ts";
import { hasNotJoined } from "./marker.ts";

export const WHAT_SHARE_ADDS =
  "`cockpit share` gives all clones one live board, so that no two take one task and no pull request conflicts on it";

export function sharingHealth({ workspace }: Session): HealthCheck[] {
  const { git, home } = workspace;
  const status = boardStatusOf(workspace);
  const name = "sharing";
  if (hasNotJoined(workspace)) {
    return [{ name, ok: false, detail: "this clone has not joined the shared board", fix: "Run `cockpit init`" }];
  }
  if (status) {
    const { branch, remote, pending, problem } = status;
    const detail = `on the branch ${branch} of ${remote}; ${plural(pending, "write")} not pushed`;
    return [{ name, ok: !problem, detail: problem ? `${detail}. ${problem.message}` : detail, fix: problem?.fix }];
  }
  if (home) return [{ name, ok: true, detail: `private, in ${home.folder}; nothing is pushed` }];
  return git && hasRemote(git)
    ? [{ name, ok: true, detail: "the board lives in the code's branch", fix: WHAT_SHARE_ADDS }]
    : [];
}
