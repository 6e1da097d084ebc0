import { VERSION } from "../../base/version.ts";
import type { Session } from "../../core/session.ts";
import { type Evidence, openEvidence } from "../evidence.ts";
import { type DocumentFacts, documentsOf } from "./documents.ts";
import type { Quote, Unmarked } from "./quote.ts";

export interface QuoteReview {
  quotes: Quote[];
  unmarked: Unmarked[];
}

/** Raise it whenever a line may get another verdict. */
const CACHE_VERSION = 3;

/** All that the review of these documents depends on. Undefined if one was written too recently for its stat to tell. */
async function cacheKeyOf(evidence: Evidence, documents: DocumentFacts[]): Promise<string | undefined> {
  if (documents.some(({ stamp }) => stamp === undefined)) return undefined;
  const claims = (await evidence.judgeClaims()).map(({ id, status, evidence: cited }) => {
    return [id, status, cited.map(({ run, digest }) => [run, digest]), evidence.log.formerEvidence[id]?.length];
  });
  return JSON.stringify([VERSION, documents.map(({ path, stamp }) => [path, stamp]), claims]);
}

/** Every quote with its verdict. While nothing changes, a review that found all in order is not made again. */
export async function reviewQuotes(session: Session, found?: DocumentFacts[]): Promise<QuoteReview> {
  const documents = found ?? await documentsOf(session);
  const evidence = openEvidence(session);
  const quoting = documents.filter(({ mayQuote }) => mayQuote);
  const mayHaveMoved = evidence.claims.some(({ replaces, evidence }) =>
    replaces || evidence.some(({ first }) => first)
  );
  const reviewed = mayHaveMoved ? documents : quoting;
  if (reviewed.length === 0) return { quotes: [], unmarked: [] };

  const { cache } = session.workspace;
  const grounds = await cacheKeyOf(evidence, reviewed);
  const kept = cache.read<{ grounds: string; review: QuoteReview }>("quotes", CACHE_VERSION);
  if (kept && kept.grounds === grounds) return kept.review;
  const { judgeQuotes } = await import("./survey.ts");
  const { quotes, showsFiles } = await judgeQuotes(evidence, quoting);
  let unmarked: Unmarked[] = [];
  if (mayHaveMoved) {
    const { findUnmarked } = await import("./unmarked.ts");
    unmarked = await findUnmarked(evidence, documents);
  }
  // A figure can change with no change to a document or a claim.
  const canBeCached = grounds !== undefined && !showsFiles && quotes.every(({ status }) => status === "valid");
  if (canBeCached) cache.write("quotes", CACHE_VERSION, { grounds, review: { quotes, unmarked } });
  return { quotes, unmarked };
}
