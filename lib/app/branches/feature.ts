import { plural } from "../../base/text.ts";
import type { Feature } from "../../core/feature.ts";
import { logEntry } from "../history/log.ts";
import { lostRecords } from "./lost.ts";
import { mergeDriver, resolveConflicts } from "./merge_operations.ts";
import { recover } from "./recover.ts";

export const branches = {
  operations: [resolveConflicts, recover, mergeDriver],
  async health(session) {
    if (!session.workspace.git) return [];
    const lost = await lostRecords(session);
    if (lost.length === 0) {
      return [{ name: "journal", ok: true, detail: "every record is held by a worktree, branch or stash" }];
    }
    const named = lost.slice(-10).map(({ event }) => logEntry(event, session)).map(({ type, summary, id }) =>
      `${type} ${summary || id}`
    );
    return [{
      name: "journal",
      ok: false,
      detail: `no worktree, branch or stash holds ${plural(lost.length, "record")}: ${named.join("; ")}`,
      fix: "`cockpit recover` brings them back; `cockpit recover --discard` lets them go",
    }];
  },
} as const satisfies Feature;
