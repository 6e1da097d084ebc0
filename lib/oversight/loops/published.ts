// What a decision may say of a run's settings. Decisions are published, and a setting can be anything that a run read.

import { basename } from "pathe";
import type { Workspace } from "../../core/workspace.ts";
import { MASK, maskText } from "../../evidence/execute/secrets/text.ts";
import { Ignored } from "../../evidence/inputs/ignored.ts";
import type { RunRecord } from "../../evidence/runs/run_record.ts";
import { trackedAsIs } from "../../git/listings.ts";
import { flagsOf, type Setting } from "./settings.ts";

/** For each run, its settings in words. They reveal only what git or the run's record already publishes. */
export async function publishedSettings(
  { root, git }: Workspace,
  runs: readonly RunRecord[],
  settings: readonly Setting[][],
): Promise<string[][]> {
  const paths = new Set(settings.flat().flatMap((setting) => setting.kind === "line" ? [setting.path] : []));
  const ignored = new Ignored(runs.flatMap((run) => run.ignored ?? []));
  const quotable = await trackedAsIs(root, git ? [...paths].filter((path) => !ignored.entryFor(path)) : []);
  const versions = new Map<string, string[]>();

  function versionOf(path: string, hash: string): number {
    const hashes = versions.getOrInsert(path, []);
    if (!hashes.includes(hash)) hashes.push(hash);
    return hashes.indexOf(hash) + 1;
  }

  function publish(setting: Setting, run: RunRecord): string {
    if (setting.kind === "variable") return `--env ${setting.name}=…`;
    if (setting.kind === "flag") return asRecorded(setting.text, run);
    const { path, hash, text } = setting;
    return `${basename(path)}: ${quotable.has(path) ? withoutSecrets(text) : `version ${versionOf(path, hash)}`}`;
  }

  return runs.map((run, index) => [...new Set(settings[index]!.map((setting) => publish(setting, run)))].sort());
}

/** A flag as the run's masked command has it. */
function asRecorded(flag: string, run: RunRecord): string {
  const recorded = flagsOf(run);
  if (recorded.includes(flag)) return flag;
  return recorded.find((masked) => masked.includes(MASK) && flag.startsWith(masked.split(MASK)[0]!)) ?? "…";
}

/** Even a tracked file can hold a secret that is taken out before the commit, so only short words and numbers stay. */
function withoutSecrets(line: string): string {
  const hasSecretName = /(key|token|secret|pass\w*|credential\w*|auth\w*|url|dsn)["']?[:=]/i.test(line);
  return hasSecretName ? line.replace(/([:=]).*/, "$1…") : maskText(line).replace(/[\w+/-]{24,}/g, "…");
}
