// The source that a coverage tool only reported on counts once something rests on the figures.

import { type Citation, type Claim, isLive } from "../claims/claim_record.ts";
import { readCopy } from "../inputs/copies.ts";
import { commandKey, type RunRecord } from "../runs/run_record.ts";
import type { RunIndex } from "./run_index.ts";

/** A pattern whose one group is followed by a test runner's word, such as `(\d+) passed`. */
const COUNTS_TESTS = /^[^(]*\([^()]*\)( |\\s)[+*]?(passed|failed|skipped)[^(]*$/;

function reportsCoverage(run: RunRecord): boolean {
  return !!run.trees?.some(({ coverage }) => coverage === "reports");
}

export function withoutCoverageReport(run: RunRecord): RunRecord {
  return { ...run, trees: run.trees?.filter(({ coverage }) => coverage !== "reports") };
}

/** Whether all that a citation takes from its run is that it passed, or how many tests did. */
function isAboutTests({ path, key, match, shown }: Citation, run: RunRecord, root: string): boolean {
  if (path !== undefined || key !== undefined) return false;
  if (match !== undefined && !COUNTS_TESTS.test(match)) return false;
  if (!shown) return true;
  const printed = new TextDecoder().decode(run.stdout && readCopy(root, run.stdout.hash));
  const counts = Array.from(printed.matchAll(/(?<!\d)(\d+) (?:passed|failed|skipped)/g), ([, count]) => count);
  return shown.printed?.every((number) => counts.includes(number)) ?? false;
}

/**
 * Gives a test for the runs whose coverage figures a claim cites, or another run has read. It goes by the command,
 * since a later run of it may renew the claim.
 */
export function coverageInUse(claims: readonly Claim[], history: RunIndex, root: string): (run: RunRecord) => boolean {
  let commands: Set<string> | undefined;
  const findCommands = (): Set<string> => {
    const read = history.runs.flatMap(({ upstream = [] }) => upstream.flatMap((link) => history.get(link.run) ?? []));
    const cited = claims.filter(isLive).flatMap((claim) => claim.evidence).flatMap((citation) => {
      const run = history.get(citation.run);
      return run && reportsCoverage(run) && !isAboutTests(citation, run, root) ? [run] : [];
    });
    return new Set([...read.filter(reportsCoverage), ...cited].map(commandKey));
  };
  return (run) => {
    if (!reportsCoverage(run)) return false;
    commands ??= findCommands();
    return commands.has(commandKey(run));
  };
}
