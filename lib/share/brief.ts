import { plural } from "../base/text.ts";
import type { Brief, BriefSection } from "../core/brief.ts";
import type { Session } from "../core/session.ts";
import type { Workspace } from "../core/workspace.ts";
import { type BoardStatus, boardStatusOf } from "./board_status.ts";
import { hasNotJoined, NOT_JOINED_LINES } from "./marker.ts";

/** What a person must be told of where the board lives, if anything: a headline, and then the details. */
function warningOf(workspace: Workspace, status: BoardStatus | undefined): string[] {
  if (hasNotJoined(workspace)) return NOT_JOINED_LINES;
  if (!status?.problem) return [];
  const { pending, problem } = status;
  return [`The board is not syncing; ${plural(pending, "write")} not pushed.`, `${problem.message}.`, problem.fix];
}

type SharingFacts = { shared_board: BoardStatus | null; sharing_warning: string | null };

export function sharingBrief({ workspace }: Session): Brief<SharingFacts> {
  const status = boardStatusOf(workspace);
  const warning = warningOf(workspace, status);
  const [title, ...items] = warning;
  const sections: BriefSection[] = title ? [{ urgency: status ? 45 : 3, title, items }] : [];
  return { facts: { shared_board: status ?? null, sharing_warning: warning.join(" ") || null }, sections };
}
