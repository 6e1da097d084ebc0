import type { Result } from "../../data/api.ts";

export type Overview = Result<"status">;

/** A claim that only says a command succeeded goes out of date with ordinary work, and waits for nobody. */
export function brokenClaims({ stale }: Overview): Overview["stale"] {
  return stale.filter(({ outdated }) => !outdated);
}

/** What can wait for a person, most urgent first. */
export function waitingFor(overview: Overview): Record<"decisions" | "stale" | "unreported" | "turns", number> {
  const { decisions, unreported, reports, my_turn } = overview;
  return {
    decisions: decisions.length,
    stale: brokenClaims(overview).length,
    unreported: unreported.filter(({ broke }) => reports === "all" || broke.length > 0).length,
    turns: my_turn.length,
  };
}

export function waitingCount(overview: Overview): number {
  const troubles = overview.damage.length + overview.lost.length + (overview.sharing_warning ? 1 : 0);
  return Object.values(waitingFor(overview)).reduce((sum, count) => sum + count, troubles);
}
