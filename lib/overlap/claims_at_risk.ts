import { shortList } from "../base/fit.ts";
import { clip, oneLine, plural, printable } from "../base/text.ts";
import { cachedUnits } from "../code/source_cache.ts";
import { REST, unitsAtLine } from "../code/units.ts";
import type { Session } from "../core/session.ts";
import type { Claim } from "../evidence/claims/claim_record.ts";
import { type Evidence, openEvidence } from "../evidence/evidence.ts";
import { claimsUsing } from "../evidence/verdicts/reach.ts";
import { claimsOnValues } from "../oversight/changes/blame.ts";
import { textOrNothing } from "../store/files.ts";

export interface FileEdit {
  path: string;
  replaced?: string;
}

const CLAIMS_SHOWN_MAX = 3;

/** The claims on values that rest on any part of the file. */
export async function claimsOnFile(session: Session, path: string): Promise<Claim[]> {
  const evidence = openEvidence(session);
  const onValues = new Set(claimsOnValues(evidence));
  return onValues.size === 0 ? [] : (await claimsUsing(evidence, path)).filter((claim) => onValues.has(claim));
}

/** Those of `claims` that hold now, and whose runs executed the code that the edit replaces. */
export async function claimsAtRisk(session: Session, edit: FileEdit, claims: Claim[]): Promise<Claim[]> {
  const evidence = openEvidence(session);
  const reached = await claimsUsing(evidence, edit.path, await unitsReplaced(evidence, edit));
  const judged = await evidence.judgeClaims(claims.filter((claim) => reached.includes(claim)));
  return judged.filter(({ status }) => status !== "stale");
}

/** Undefined where the edit cannot be placed, so that the whole file counts. */
async function unitsReplaced(evidence: Evidence, { path, replaced }: FileEdit): Promise<string[] | undefined> {
  if (!replaced) return undefined;
  const { root } = evidence.session.workspace;
  const lf = (text: string): string => text.replaceAll("\r\n", "\n");
  const parts = lf(textOrNothing(`${root}/${path}`) ?? "").split(lf(replaced));
  const occursOnce = parts.length === 2;
  if (!occursOnce) return undefined;
  const present = await evidence.present();
  const source = await cachedUnits(root, path, await present.hash(path) ?? "");
  if (!source) return undefined;
  const firstLine = parts[0]!.split("\n").length;
  return lf(replaced).split("\n").flatMap((text, index) => {
    return text.trim() === "" ? [] : [unitsAtLine(source, firstLine + index).at(-1)?.name ?? REST];
  });
}

export function riskLine(path: string, claims: Claim[]): string {
  const named = claims.map(({ id, text }) => `${id} "${clip(oneLine(text), 80)}"`);
  return printable(
    `Changing this part of ${path} can break ${plural(claims.length, "claim")}: ${shortList(named, CLAIMS_SHOWN_MAX)}`,
  );
}
