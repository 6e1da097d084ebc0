import { defineOperation } from "../core/operation.ts";
import { boardStatusOf, renderBoardStatus } from "./board_status.ts";
import * as field from "../core/fields.ts";

export const share = defineOperation({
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
