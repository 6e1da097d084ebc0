import type { Result } from "../../data/api.ts";

export type Overview = Result<"status">;

/** What can wait for a person, most urgent first. */
export function waitingFor({ decisions, stale, unreported, my_turn }: Overview) {
  return { decisions: decisions.length, stale: stale.length, unreported: unreported.length, turns: my_turn.length };
}

export function waitingCount(overview: Overview): number {
  const troubles = overview.damage.length + overview.lost.length;
  return Object.values(waitingFor(overview)).reduce((sum, count) => sum + count, troubles);
}
