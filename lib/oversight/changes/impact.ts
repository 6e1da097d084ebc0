import type { Session } from "../../core/session.ts";
import { openEvidence } from "../../evidence/evidence.ts";
import { Blame, type Damage } from "./blame.ts";
import { unitsTouched } from "./contents.ts";
import type { FileChange } from "./scan.ts";

export interface Change extends FileChange {
  /** The functions that it touched; null for a file that is not split into functions. */
  units: string[] | null;
  /** The claims on values that it made stale. */
  broke: string[];
  /** The agents whose edit hooks announced it, if any did. */
  by?: string[];
}

/** A change's path, and its old one if it is a rename. */
export function namesOf({ path, from }: Pick<FileChange, "path" | "from">): string[] {
  return from === undefined ? [path] : [path, from];
}

/** The changes with what they touched and broke, those that broke most first. `blame` is the disk's by default. */
export async function withImpact(session: Session, changes: readonly FileChange[], blame?: Blame): Promise<Change[]> {
  if (changes.length === 0) return [];
  blame ??= await Blame.now(openEvidence(session));
  const suspected: { change: FileChange; damage: Damage[] }[] = [];
  for (const change of changes) {
    let damage: Damage[] = [];
    for (const path of namesOf(change)) {
      damage = damage.concat(await blame.damageBy({ path, isEdit: change.kind === "edited" }));
    }
    suspected.push({ change, damage });
  }
  // Only the first few changes are split into functions, so those must be the ones that matter most.
  suspected.sort((a, b) => b.damage.length - a.damage.length);
  const touched = await unitsTouched(session, suspected.map(({ change }) => change));
  return suspected.map(({ change, damage }) => {
    const units = touched.get(change.path) ?? null;
    // An earlier change to the same file, already reported, may be what broke a claim.
    const own = damage.filter(({ unit }) => !unit || !units || units.includes(unit));
    return { ...change, units, broke: [...new Set(own.map(({ claim }) => claim))] };
  }).sort((a, b) => b.broke.length - a.broke.length);
}
