// Which lines name which claims, before anything is judged.

import { CockpitError } from "../../base/errors.ts";
import { readText } from "../../store/text_file.ts";
import type { Claim } from "../claims/claim_record.ts";
import type { Evidence } from "../evidence.ts";
import { documentsOf } from "./documents.ts";
import { type DocumentLine, type Marker, readLines, type Syntax, syntaxOf } from "./markers.ts";
import type { Place } from "./quote.ts";

export interface Document {
  path: string;
  syntax: Syntax;
  text: string;
  lines: DocumentLine[];
}

export interface Reference {
  marker: Marker;
  /** The claim that the marker names. */
  named?: Claim;
  /** That claim, or the last of those that replaced it. */
  claim?: Claim;
}

/** Text that cannot be decoded gives the error, which names the line. */
export function openDocument({ session }: Evidence, path: string): Document | CockpitError {
  try {
    return parseDocument(path, readText(`${session.workspace.root}/${path}`) ?? "");
  } catch (error) {
    if (error instanceof CockpitError) return error;
    throw error;
  }
}

export function parseDocument(path: string, text: string): Document {
  const syntax = syntaxOf(path)!;
  return { path, syntax, text, lines: readLines(text, syntax) };
}

function namedClaim(evidence: Evidence, name: string): Claim | undefined {
  const { claims, log } = evidence;
  // A short name such as "c1" must not be taken for the start of some claim's id.
  const byName = claims.findLast(({ alias }) => alias === name) ?? claims.find(({ id }) => id === `claim-${name}`);
  const started = name.startsWith("claim-") ? claims.filter(({ id }) => id.startsWith(name)) : [];
  return byName ?? (started.length === 1 ? log.claims[started[0]!.id] : undefined);
}

export function referencesIn(evidence: Evidence, { markers }: DocumentLine): Reference[] {
  const references = markers.map((marker): Reference => {
    const named = namedClaim(evidence, marker.name);
    // The loop also visits the claims that it adds. A set ends it even if a damaged ledger has a cycle.
    const versions = new Set([named]);
    for (const version of versions) {
      const next = evidence.log.claims[version?.retracted?.replacedBy ?? ""];
      if (next) versions.add(next);
    }
    return { marker, named, claim: [...versions].at(-1) };
  });
  return references.filter(({ marker, claim }) => claim || !marker.isLoose || marker.name.startsWith("claim-"));
}

export function placeOf({ path }: Document, { number, section }: DocumentLine): Place {
  return { path, line: number, ...section && { section } };
}

/** The lines that quote any of these claims. */
export async function placesQuoting(evidence: Evidence, claimIds: string[]): Promise<Place[]> {
  if (claimIds.length === 0) return [];
  const documents = (await documentsOf(evidence.session)).filter(({ mayQuote }) => mayQuote);
  return documents.flatMap(({ path }) => {
    const document = openDocument(evidence, path);
    if (document instanceof CockpitError) return [];
    const quotes = (line: DocumentLine): boolean =>
      referencesIn(evidence, line).some(({ claim, named }) =>
        claimIds.some((id) => id === claim?.id || id === named?.id)
      );
    return document.lines.filter(quotes).map((line) => placeOf(document, line));
  });
}
