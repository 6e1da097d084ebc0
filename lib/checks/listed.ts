import { type Check, parseChecks } from "../board/format/checks_section.ts";
import { boardPath } from "../board/starter.ts";
import type { LiveFact, Session } from "../core/session.ts";
import { readText } from "../store/text_file.ts";

export type { Check };

/** Checks are about the code as it is now, so the past has none. */
const LISTED: LiveFact<Check[]> = {
  look({ workspace }) {
    const path = boardPath(workspace, "system");
    return parseChecks(readText(path) ?? "", path);
  },
  recall: () => [],
};

/** The checks that system.md lists. */
export function listedChecks(session: Session): Check[] {
  return session.fact(LISTED);
}
