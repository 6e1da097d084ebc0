import { SEVERITIES } from "../code/review/finding.ts";
import { cachedUnits } from "../code/source_cache.ts";
import { REST, unitsAtLine } from "../code/units.ts";
import type { Session } from "../core/session.ts";
import { openEvidence } from "../evidence/evidence.ts";
import { claimsUsing } from "../evidence/verdicts/reach.ts";
import type { StoredFinding } from "./recorded_findings.ts";

export interface FindingWithClaims extends Omit<StoredFinding, "anchor"> {
  /** The unit that holds the line. */
  unit?: string;
  /** The live claims whose runs executed that code. A finding casts doubt on them, but never makes them stale. */
  claims: { id: string; text: string }[];
}

/** Each finding with the claims that it may affect, the most severe first. */
export async function withClaims(findings: StoredFinding[], session: Session): Promise<FindingWithClaims[]> {
  if (findings.length === 0) return [];
  const evidence = openEvidence(session);
  const present = await evidence.present();
  const withTheirClaims: FindingWithClaims[] = [];
  for (const { anchor: _, ...finding } of findings) {
    const { path, line } = finding;
    const source = await present.once(`reviewed ${path}`, async () => {
      const hash = await present.hash(path);
      return cachedUnits(present.root, path, hash ?? "");
    });
    const unit = source && line ? unitsAtLine(source, line).at(-1)?.name ?? REST : undefined;
    const claims = await present.once(
      `doubted ${path}\0${unit}`,
      () => claimsUsing(evidence, path, unit ? [unit] : undefined),
    );
    withTheirClaims.push({ ...finding, ...unit && { unit }, claims: claims.map(({ id, text }) => ({ id, text })) });
  }
  return withTheirClaims.sort((a, b) => rankOf(a) - rankOf(b));
}

/** By severity, and within one severity those that affect a claim first. */
function rankOf({ severity, claims }: FindingWithClaims): number {
  return 2 * SEVERITIES.indexOf(severity) + (claims.length > 0 ? 0 : 1);
}
