import { shortList } from "../../base/fit.ts";
import { oneLine } from "../../base/text.ts";
import { type RecordedReproduction, REPRODUCTION_WORDS, reproductionLog } from "../claims/reproduction_log.ts";
import type { Evidence } from "../evidence.ts";

export interface ExplainedReproduction extends RecordedReproduction {
  /** The interpreters and packages that the new runs loaded, with their versions. */
  packages: Record<string, string>;
  /** Those that had another version in the runs that were repeated, with that version. */
  packages_before: Record<string, string>;
}

const REPRODUCTIONS_SHOWN_MAX = 5;
const PACKAGES_NAMED_MAX = 12;

function packagesOf({ history }: Evidence, runIds: string[]): Record<string, string> {
  const toolchains = runIds.flatMap((id) => history.get(id)?.toolchain ?? []);
  const lists = toolchains.flatMap(({ versions, environments = [] }) => {
    return [versions, ...environments.map(({ packages }) => packages)];
  });
  return Object.fromEntries(lists.flatMap((list) => Object.entries(list)));
}

export function explainReproductions(evidence: Evidence, id: string): ExplainedReproduction[] {
  if (!Object.hasOwn(evidence.log.claims, id)) return [];
  const own = evidence.session.fold(reproductionLog).filter((reproduction) => reproduction.id === id);
  return own.slice(-REPRODUCTIONS_SHOWN_MAX).reverse().map((reproduction) => {
    const packages = packagesOf(evidence, reproduction.runs);
    const before = Object.entries(packagesOf(evidence, reproduction.of));
    const changed = before.filter(([name, version]) => Object.hasOwn(packages, name) && packages[name] !== version);
    return { ...reproduction, packages, packages_before: Object.fromEntries(changed) };
  });
}

export function showReproduction(reproduction: ExplainedReproduction): string[] {
  const { outcome, by, time, runs, message, packages, packages_before: before } = reproduction;
  const names = new Set([...Object.keys(before), ...Object.keys(packages)]);
  const versions = Array.from(names, (name) => {
    return `${name} ${packages[name]}${Object.hasOwn(before, name) ? ` (was ${before[name]})` : ""}`;
  });
  const cause = message ? `: ${oneLine(message)}` : "";
  return [
    `It ${REPRODUCTION_WORDS[outcome]} (${by}, ${time}, ${shortList(runs, 3)})${cause}`,
    ...versions.length > 0 ? [`  with ${shortList(versions, PACKAGES_NAMED_MAX)}`] : [],
  ];
}
