import type { Session } from "../core/session.ts";

export type Proof = "valid" | "stale" | null;

/** Says whether what rests on some of these runs and claims is still proven. In doubt, it is stale. */
export async function proofJudge(
  session: Session,
  grounds: readonly string[],
): Promise<(restsOn: readonly string[]) => Proof> {
  const valid = grounds.length > 0 ? await session.app.proofs.valid([...new Set(grounds)], session) : new Set();
  return (restsOn) => {
    if (restsOn.length === 0) return null;
    return restsOn.every((id) => valid.has(id)) ? "valid" : "stale";
  };
}

/** The full ids of the runs and claims that a caller cited. Each must hold now. */
export async function resolveGrounds(session: Session, typed: readonly string[] = []): Promise<string[]> {
  return [...new Set(await Promise.all(typed.map((id) => session.app.proofs.resolve(id, session))))];
}
