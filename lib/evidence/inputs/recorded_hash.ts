import { byPath } from "../../base/paths.ts";
import { outputOf, type RunRecord } from "../runs/run_record.ts";
import { readCopy } from "./copies.ts";
import { parseManifest } from "./manifest.ts";

/** The hash that `path` had for a run, as an input or else as an output. */
export function recordedHash(root: string, run: RunRecord, path: string): string | undefined {
  const named = run.code?.[path]?.hash ?? run.files?.[path] ??
    byPath(Object.entries(run.toolchain?.lockFiles ?? {}))[path];
  const manifests = (run.trees ?? []).flatMap(({ hash, ignoredHash }) => [hash, ignoredHash ?? ""]);
  const inTree = (): string | undefined =>
    manifests.flatMap((hash) => parseManifest(readCopy(root, hash) ?? new Uint8Array()))
      .find(([member, hash]) => member === path && hash)?.[1];
  return named ?? outputOf(run, path)?.hash ?? inTree();
}
