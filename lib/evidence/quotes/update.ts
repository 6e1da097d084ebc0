import { CockpitError } from "../../base/errors.ts";
import type { Session } from "../../core/session.ts";
import { type Evidence, openEvidence } from "../evidence.ts";
import { corrected, type Correction } from "./corrections.ts";
import { documentsOf } from "./documents.ts";
import { type Document, openDocument, placeOf } from "./find_quotes.ts";
import { judgeLine } from "./judge_line.ts";
import type { DocumentLine } from "./markers.ts";
import type { Updated } from "./quote.ts";

/** A line is rewritten only if that leaves none of the quotes that it corrects wrong, and spoils no other. */
async function updateDocument(evidence: Evidence, document: Document): Promise<{ text: string; updated: Updated[] }> {
  const edits = [];
  const updated: Updated[] = [];
  for (const line of document.lines.filter(({ markers }) => markers.length > 0)) {
    const before = await judgeLine(evidence, document, line);
    const corrections = before.flatMap(({ corrections }) => corrections);
    const isContested = new Set(corrections.map(({ start }) => start)).size < corrections.length;
    if (corrections.length === 0 || isContested) continue;
    const after = await judgeLine(evidence, document, { ...line, ...movedMarkers(line, corrections) });
    const mustBeRight = (index: number): boolean =>
      before[index]!.corrections.length > 0 || before[index]!.quote.status !== "wrong";
    if (after.some(({ quote }, index) => quote.status === "wrong" && mustBeRight(index))) continue;
    edits.push(
      ...corrections.map(({ start, end, text }) => ({ start: line.start + start, end: line.start + end, text })),
    );
    for (const { quote, corrections: own } of before) {
      updated.push(...own.map(({ was, now }) => ({ ...placeOf(document, line), claim: quote.claim, was, now })));
    }
  }
  return { text: corrected(document.text, edits), updated };
}

function movedMarkers({ text, markers }: DocumentLine, corrections: Correction[]): Partial<DocumentLine> {
  const growthBefore = (at: number): number =>
    corrections.filter(({ start }) => start < at).reduce((sum, it) => sum + it.text.length - (it.end - it.start), 0);
  return {
    text: corrected(text, corrections),
    markers: markers.map((marker) => ({ ...marker, at: marker.at + growthBefore(marker.at) })),
  };
}

/** Rewrites the digits of the wrong quotes that leave no doubt. */
export async function updateDocuments(session: Session): Promise<Updated[]> {
  const evidence = openEvidence(session);
  const changes: { document: Document; text: string; updated: Updated[] }[] = [];
  for (const { path } of (await documentsOf(session)).filter(({ mayQuote }) => mayQuote)) {
    const document = openDocument(evidence, path);
    if (document instanceof CockpitError) continue;
    const change = await updateDocument(evidence, document);
    if (change.updated.length > 0) changes.push({ document, ...change });
  }
  if (changes.length === 0) return [];
  await session.write((transaction) => {
    for (const { document, text } of changes) {
      const path = `${session.workspace.root}/${document.path}`;
      if (transaction.read(path) !== document.text) {
        throw new CockpitError("conflict", `${document.path} was edited meanwhile`, "Nothing was written; retry");
      }
      transaction.replace(path, text);
    }
  });
  return changes.flatMap(({ updated }) => updated);
}
