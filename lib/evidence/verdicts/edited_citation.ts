import { type Citation, hasSelector, showAddress } from "../claims/claim_record.ts";
import { outputOf } from "../runs/run_record.ts";
import { readValue } from "../values/read_value.ts";
import { isSameValue, showValue, type StoredValue } from "../values/value.ts";
import { ifReadable, type ResultFiles } from "./result_files.ts";
import type { RunIndex } from "./run_index.ts";

/** The value at the citation's address in one version of its file. */
async function valueIn(hash: string, citation: Citation, files: ResultFiles): Promise<StoredValue | undefined> {
  const document = await ifReadable(() => files.document(citation.path, hash, citation));
  if (!document) return undefined;
  const [first = 0, end] = citation.rows ?? [];
  const read = (root: unknown): Promise<StoredValue | undefined> =>
    ifReadable(() => readValue({ ...document, root }, citation.path!, citation, first).stored);
  // Rows added since must not take the place of the cited one, yet a row put above it only moves it.
  const amongItsRows = Array.isArray(document.root) ? await read(document.root.slice(0, end)) : undefined;
  return amongItsRows ?? await read(document.root);
}

/** How the cited file has stopped saying what the run wrote; undefined while it does, or only runs have changed it. */
export async function editedCitation(
  citation: Citation,
  { history, files }: { history: RunIndex; files: ResultFiles },
): Promise<string | undefined> {
  const { path } = citation;
  const run = history.get(citation.run);
  if (path === undefined || !run) return undefined;
  const written = outputOf(run, path)?.hash;
  if (!written) return `${run.id} has no record of writing ${path}`;
  const forms = await files.hashesNow(path);
  const [now] = forms;
  if (forms.includes(written) || forms.includes(run.outputs?.[path]?.storedHash ?? written)) return undefined;
  if (now === undefined) {
    const isAccountedFor = citation.ignored || history.after(run).some((later) => later.removed?.includes(path));
    return isAccountedFor ? undefined : `${path} is missing`;
  }
  if (forms.some((hash) => history.ledTo(run, path, hash))) return undefined;
  if (!hasSelector(citation)) return `${path} was changed outside any run`;
  const found = await valueIn(now, citation, files);
  if (!found) return `${showAddress(citation)} can no longer be read, after a change outside any run`;
  if (isSameValue(found, citation)) return undefined;
  // A later run may have written this value, and the edit changed only something else in the file.
  const latest = outputOf(history.writers(path).at(-1)!, path)!.hash;
  const left = history.ledTo(run, path, latest) ? await valueIn(latest, citation, files) : undefined;
  if (found.digest === left?.digest) return undefined;
  const change = `${showValue(citation.value)} became ${showValue(found.value)}`;
  return `${showAddress(citation)} was changed outside any run: ${change}`;
}
