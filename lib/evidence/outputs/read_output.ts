// Finds the bytes that a run wrote, for a person to look at. Only the run's record says which files those are.

import { CockpitError } from "../../base/errors.ts";
import { resolveId } from "../../base/ids.ts";
import { OUTPUT_OPENED_BYTES_MAX } from "../../base/limits.ts";
import { staysInside } from "../../platform/paths.ts";
import type { Evidence } from "../evidence.ts";
import { looksSecret } from "../inputs/guessable.ts";
import { isOutside } from "../outside/allowed.ts";
import { outputOf } from "../runs/run_record.ts";
import { type Content, contentOf } from "./content.ts";

export interface ShownOutput {
  run: string;
  path: string;
  bytes: number;
  /** What has become of the file. The content is the run's in any case, and never the present file's. */
  since: "unchanged" | "changed" | "gone";
  /** `lost` if the file has changed, and this worktree has no copy of what the run wrote. */
  content: Content | { kind: "secret" | "large" | "lost" };
}

export async function readOutput(evidence: Evidence, typed: string, path: string): Promise<ShownOutput> {
  const run = resolveId(evidence.runs, typed, { kind: "Run", listedBy: "runs" });
  const output = outputOf(run, path);
  // The record comes from the ledger, which anyone with a branch can write.
  if (!output || !(staysInside(path) || isOutside(path))) {
    throw new CockpitError("not_found", `${run.id} recorded no output "${path}"`, `See \`cockpit show ${run.id}\``);
  }
  const { hash, storedHash, bytes: size } = output;
  const hashesNow = await evidence.files.hashesNow(path);
  const hashOnDisk = hashesNow.find((now) => now === hash || now === storedHash);

  async function content(): Promise<ShownOutput["content"]> {
    if (looksSecret(path)) return { kind: "secret" };
    if (size > OUTPUT_OPENED_BYTES_MAX) return { kind: "large" };
    const bytes = await evidence.files.bytes(path, hashOnDisk ?? hash);
    return bytes ? await contentOf(path, bytes) : { kind: "lost" };
  }
  let since: ShownOutput["since"] = "unchanged";
  if (!hashOnDisk) since = hashesNow.length > 0 ? "changed" : "gone";
  return { run: run.id, path, bytes: size, since, content: await content() };
}
