import type { StructuredPatchHunk } from "diff";

export interface DiffOptions {
  /** Unchanged lines around each change. */
  context: number;
  /** With these, the diff starts with `---` and `+++` lines. */
  names?: [before: string, after: string];
  timeoutMs?: number;
  editsMax?: number;
  /** Picks the hunks to show; all by default. */
  keep?(hunk: StructuredPatchHunk): boolean;
}

/** A unified diff, with CRLF read as LF. Undefined if a side is binary, or if finding the changes exceeds a limit. */
export async function unifiedDiff(
  before: Uint8Array,
  after: Uint8Array,
  { context, names, timeoutMs, editsMax = Infinity, keep = () => true }: DiffOptions,
): Promise<string | undefined> {
  if (before.includes(0) || after.includes(0)) return undefined;
  const { FILE_HEADERS_ONLY, formatPatch, OMIT_HEADERS, structuredPatch } = await import("diff");
  const [oldName, newName] = names ?? ["", ""];
  const decoder = new TextDecoder();
  const options = { context, stripTrailingCr: true, timeout: timeoutMs, maxEditLength: editsMax };
  const patch = structuredPatch(oldName, newName, decoder.decode(before), decoder.decode(after), "", "", options);
  return patch && formatPatch({ ...patch, hunks: patch.hunks.filter(keep) }, names ? FILE_HEADERS_ONLY : OMIT_HEADERS);
}
