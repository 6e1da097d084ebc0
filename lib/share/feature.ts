import { plural } from "../base/text.ts";
import type { BriefSection, Feature, HealthCheck } from "../core/feature.ts";
import { defineOperation } from "../core/operation.ts";
import type { Workspace } from "../core/workspace.ts";
import { hasRemote } from "../git/remote_branches.ts";
import { type BoardStatus, boardStatusOf, renderBoardStatus } from "./board_status.ts";
import { hasNotJoined, NOT_JOINED_LINES } from "./marker.ts";
import { takenIn } from "./old_copies.ts";
import { sync } from "./sync.ts";
import { unpushedTasks } from "./unpushed_tasks.ts";
import * as field from "../core/fields.ts";

export const WHAT_SHARE_ADDS =
  "`cockpit share` gives all clones one live board, so that no two take one task and no pull request conflicts on it";

const share = defineOperation({
  name: "share",
  summary: "Move the board to a branch of the remote, where all clones use it at once",
  effect: "setup",
  input: {
    remote: field.optional(field.line("The name or URL of the remote; by default origin")),
    branch: field.optional(field.line("The branch for the board; by default cockpit")),
    undo: field.flag("Bring the board back into the code's branch"),
    force: field.flag("With --undo: even if the remote cannot be read"),
  },
  cli: { example: "cockpit share" },
  async run({ undo, force = false, ...destination }, session) {
    if (undo) await (await import("./move_back.ts")).moveBack(session, force);
    else await (await import("./move_out.ts")).moveOut(session, destination);
    session.refresh();
    const { board, home } = session.workspace;
    return {
      path: `${board}/state.md`,
      is_private: Boolean(home?.settings.isPrivate),
      board: boardStatusOf(session.workspace),
    };
  },
  render({ path, is_private, board }) {
    if (!board) {
      return "The board is back in .context/. Commit that; each teammate then runs `cockpit share --undo` too.";
    }
    const next = is_private ? [] : ["Commit .context/; each teammate then runs `cockpit init` to join."];
    return [renderBoardStatus(board), `To edit the board by hand: ${path}`, ...next].join("\n");
  },
  exitCode: ({ board }) => Number(Boolean(board?.problem)),
});

/** What a person must be told of where the board lives, if anything: a headline, and then the details. */
function warningOf(workspace: Workspace, status: BoardStatus | undefined): string[] {
  if (hasNotJoined(workspace)) return NOT_JOINED_LINES;
  if (!status?.problem) return [];
  const { pending, problem } = status;
  return [`The board is not syncing; ${plural(pending, "write")} not pushed.`, `${problem.message}.`, problem.fix];
}

export const sharedBoard = {
  operations: [share, sync],
  kinds: [takenIn],
  unpushedTasks: ({ workspace }) => unpushedTasks(workspace),

  brief({ workspace }) {
    const status = boardStatusOf(workspace);
    const warning = warningOf(workspace, status);
    const [title, ...items] = warning;
    const sections: BriefSection[] = title ? [{ urgency: status ? 45 : 3, title, items }] : [];
    return { facts: { shared_board: status ?? null, sharing_warning: warning.join(" ") || null }, sections };
  },

  health({ workspace }): HealthCheck[] {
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
  },
} as const satisfies Feature;
