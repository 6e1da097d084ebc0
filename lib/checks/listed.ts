import { BoardFiles } from "../board/files.ts";
import type { Check } from "../board/format/checks_section.ts";
import type { LiveFact, Session } from "../core/session.ts";

export type { Check };

/** Checks are about the code as it is now, so the past has none. */
const LISTED: LiveFact<Check[]> = {
  look: ({ workspace }) => new BoardFiles(workspace).checks(),
  recall: () => [],
};

/** The checks that system.md lists. */
export function listedChecks(session: Session): Check[] {
  return session.fact(LISTED);
}
