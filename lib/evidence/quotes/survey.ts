import { CockpitError } from "../../base/errors.ts";
import { readIfPresent } from "../../store/files.ts";
import type { Evidence } from "../evidence.ts";
import type { DocumentFacts } from "./documents.ts";
import { openDocument, parseDocument, referencesIn } from "./find_quotes.ts";
import { mayShowFile } from "./included_files.ts";
import { judgeLine } from "./judge_line.ts";
import type { Quote } from "./quote.ts";

/** A document that cannot be decoded may hide a wrong number, so each of its markers counts as one. */
function unreadable(evidence: Evidence, path: string, { hint }: CockpitError): Quote[] {
  const bytes = readIfPresent(`${evidence.session.workspace.root}/${path}`);
  const document = parseDocument(path, new TextDecoder().decode(bytes).replaceAll("\0", ""));
  const finding = { status: "wrong", message: `the file is not UTF-8. ${hint}` } as const;
  return document.lines.flatMap((line) =>
    referencesIn(evidence, line).map(({ marker: { name }, claim }) => {
      return { path, line: line.number, claim: claim?.id ?? name, name, ...finding };
    })
  );
}

/** `showsFiles` is true if a verdict depends on a file other than the document. */
export async function judgeQuotes(
  evidence: Evidence,
  documents: DocumentFacts[],
): Promise<{ quotes: Quote[]; showsFiles: boolean }> {
  const quotes: Quote[] = [];
  let showsFiles = false;
  for (const { path } of documents) {
    const document = openDocument(evidence, path);
    if (document instanceof CockpitError) {
      quotes.push(...unreadable(evidence, path, document));
      continue;
    }
    for (const line of document.lines.filter(({ markers }) => markers.length > 0)) {
      quotes.push(...(await judgeLine(evidence, document, line)).map(({ quote }) => quote));
      showsFiles ||= mayShowFile(line.text, referencesIn(evidence, line).flatMap(({ claim }) => claim?.evidence ?? []));
    }
  }
  return { quotes, showsFiles };
}
