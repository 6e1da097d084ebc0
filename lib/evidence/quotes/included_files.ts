// A figure or a table that is quoted whole must still be the file that the claim's run wrote.

import { dirname, join } from "pathe";
import { leavesRoot } from "../../base/paths.ts";
import { statIfPresent } from "../../store/files.ts";
import { type Citation, hasSelector } from "../claims/claim_record.ts";
import type { Evidence } from "../evidence.ts";
import { outputOf } from "../runs/run_record.ts";
import type { Document } from "./find_quotes.ts";
import type { Quote } from "./quote.ts";

const INCLUSION =
  /\\(?:input|include\w*|\w*inputlisting|verbatiminput|csvautotabular)\*?(?:\[[^\]]*\])?\{([^{}]+)\}|!\[[^\]]*\]\(<?([^\s)>]+)|\bsrc="([^"]+)"/g;
/** What LaTeX tries, in order, after a name that has no extension. */
const IMPLIED_EXTENSIONS = ["", ".tex", ".pdf", ".png", ".jpg", ".jpeg", ".eps", ".svg"];

export function mayShowFile(line: string, citations: Citation[]): boolean {
  return line.search(INCLUSION) >= 0 || citations.some((it) => it.path !== undefined && !hasSelector(it));
}

/** The files that a line includes. LaTeX looks from the main file's folder, which is this one or one above it. */
export function includedFiles({ session }: Evidence, { path }: Document, line: string): string[] {
  const folders = [dirname(path)];
  while (folders.at(-1) !== ".") folders.push(dirname(folders.at(-1)!));
  return [...line.matchAll(INCLUSION)].flatMap((match) => {
    const name = match[1] ?? match[2] ?? match[3]!;
    const meanings = folders.flatMap((folder) => IMPLIED_EXTENSIONS.map((extension) => join(folder, name + extension)));
    const isFile = (file: string): boolean => !!statIfPresent(`${session.workspace.root}/${file}`)?.isFile;
    return meanings.find((file) => !leavesRoot(file) && isFile(file)) ?? [];
  });
}

/**
 * A claim stays valid after a run that overwrites its file, but the document would show the new one. And a line may
 * include a copy, which must have the same bytes.
 */
export async function fileProblem(
  { history, files }: Evidence,
  citations: Citation[],
  included: string[],
  hasNumber: boolean,
): Promise<Pick<Quote, "status" | "message"> | undefined> {
  const quoted = citations.filter((it) => it.path !== undefined && (!hasSelector(it) || included.includes(it.path)));
  if (quoted.length === 0 && included.length > 0 && !hasNumber) {
    return { status: "wrong", message: `the claim does not cite ${included[0]}; claim that file itself` };
  }
  const isAsWritten = async (file: string, { run, path }: Citation): Promise<boolean> => {
    const record = history.get(run);
    const output = record && outputOf(record, path!);
    return (await files.hashesNow(file)).some((hash) => hash === output?.hash || hash === output?.storedHash);
  };
  const candidates = included.length > 0 ? included : [undefined];
  const unmatched = [];
  for (const citation of quoted) {
    const results = await Promise.all(candidates.map((file) => isAsWritten(file ?? citation.path!, citation)));
    if (!results.includes(true)) unmatched.push(citation);
  }
  // A line may show one of a claim's several figures.
  const showsOthers = included.length > 0 && unmatched.length < quoted.length;
  const citation = unmatched.find(({ path }) => !showsOthers || included.includes(path!));
  if (!citation) return undefined;
  const file = included.find((path) => path === citation.path) ?? included[0] ?? citation.path!;
  if (await files.hashNow(file) === undefined) return { status: "unverified", message: `this clone lacks ${file}` };
  const written = file === citation.path ? "what" : `the ${citation.path} that`;
  return { status: "wrong", message: `${file} is not ${written} ${citation.run} wrote` };
}
