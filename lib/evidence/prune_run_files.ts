import { COPIES_BYTES_MAX, LOGS_KEPT, PARSE_CACHE_BYTES_MAX } from "../base/limits.ts";
import { parseCacheFolders } from "../code/source_cache.ts";
import type { Session } from "../core/session.ts";
import { pruneFolder } from "../store/prune.ts";
import { claimLog } from "./claims/claim_log.ts";
import { isLive } from "./claims/claim_record.ts";
import { dropRunFolders, withFolder } from "./execute/invocation.ts";
import { dropLog } from "./execute/run_log.ts";
import { pruneCopies } from "./inputs/copies.ts";
import { pruneSourceLists } from "./packages/loaded_source.ts";
import { runHistory } from "./runs/run_history.ts";
import type { RunRecord } from "./runs/run_record.ts";
import { RunIndex } from "./verdicts/run_index.ts";

/** A string that could name a copy: a hash, plain or keyed. */
const COPY_NAME = /"((?:keyed-[0-9a-f]{8}-)?[0-9a-f]{64})"/g;

/** Keeps the copies, parsed files, logs and arguments that runs leave behind within their limits. */
export function pruneRunFiles(session: Session, copiesBytesMax = COPIES_BYTES_MAX): void {
  const { root } = session.workspace;
  const runs = session.fold(runHistory);
  const needed = new Set(runsBehindClaims(session));
  pruneCopies(root, copiesBytesMax, () => copiesOf(needed));
  pruneSourceLists(session.workspace, () => copiesOf(needed));
  for (const folder of parseCacheFolders(root)) pruneFolder(folder, PARSE_CACHE_BYTES_MAX);
  const old = withFolder(root, runs.slice(0, -LOGS_KEPT));
  for (const { id } of old) dropLog(root, id);
  dropRunFolders(root, old.filter((run) => !needed.has(run)));
}

function runsBehindClaims(session: Session): RunRecord[] {
  const claims = Object.values(session.fold(claimLog).claims).filter(isLive);
  const cited = claims.flatMap(({ evidence }) => evidence.map(({ run }) => run));
  return new RunIndex(session.fold(runHistory)).withUpstream(cited);
}

/** What a live claim's runs printed, read and wrote may be kept nowhere else. It explains a break, and can excuse a change. */
function copiesOf(runs: Iterable<RunRecord>): Set<string> {
  const names = new Set<string>();
  for (const run of runs) {
    for (const [, name] of JSON.stringify(run).matchAll(COPY_NAME)) names.add(name!);
  }
  return names;
}
