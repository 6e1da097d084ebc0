import type { Citation, ClaimRecord } from "../../../evidence/claims/claim_record.ts";
import { storeValue } from "../../../evidence/values/value.ts";
import { staysInside } from "../../../platform/paths.ts";
import type { NewEvent } from "../../../store/ledger/event.ts";
import { type EntryOf, idFor } from "./events.ts";

type RunEntry = EntryOf<"run_recorded">;
type Evidence = EntryOf<"claim_recorded">["claim"]["evidence"][number];

/** Follows the runs and claims of a log in order, to tell what each short id meant when it was used. */
export class ClaimHistory {
  /** By path, the runs that wrote the file, oldest first. */
  readonly #writers = new Map<string, RunEntry[]>();
  /** The latest claim under each of the log's ids. */
  readonly claims = new Map<string, ClaimRecord>();

  noteRun(entry: RunEntry): void {
    for (const path of Object.keys(entry.run.outputs)) this.#writers.getOrInsert(path, []).push(entry);
  }

  /** The ledger events for a claim, or none if the log lacks its runs. A claim that cites a failed run is retracted. */
  eventsFor(entry: EntryOf<"claim_recorded">): NewEvent[] {
    const { id: alias, text, hypothesis, evidence: cited } = entry.claim;
    const sources = cited.map((citation) => ({ citation, runs: this.#runsBehind(citation) }));
    if (sources.length === 0 || sources.some(({ runs }) => runs.length === 0)) return [];
    const evidence = sources.flatMap(({ citation, runs }) => runs.map((run) => citationOf(citation, run)));
    const failed = sources.some(({ runs }) => runs.some(({ run }) => run.exit !== 0));
    const earlier = this.claims.get(alias);
    const claim: ClaimRecord = {
      id: idFor("claim", entry),
      text,
      evidence,
      hypothesis: hypothesis ?? undefined,
      alias,
    };
    if (earlier && !failed && meaningOf(earlier) === meaningOf(claim)) {
      return [["claim.renewed", { id: earlier.id, evidence }]];
    }
    const recorded: NewEvent = ["claim.recorded", { ...claim, replaces: earlier?.id }];
    if (failed) {
      this.claims.delete(alias);
      return [recorded, ["claim.retracted", { id: claim.id, reason: "Imported, but it cites a run that failed" }]];
    }
    this.claims.set(alias, claim);
    return [recorded];
  }

  /**
   * Every run that may have produced the value: after a merge several can share an id, and a run that rewrote a shared
   * file was credited with the fields that another command had left there.
   */
  #runsBehind({ run: id, path, key }: Evidence): RunEntry[] {
    const writers = staysInside(path) ? this.#writers.get(path) ?? [] : [];
    function fieldHash({ run }: RunEntry): string | null | undefined {
      const hashes = run.outputKeys[path];
      return hashes?.[key ?? ""] ?? hashes?.[key?.split(".")[0] ?? ""];
    }
    const runs = writers.flatMap((named, index) => {
      if (named.run.id !== id) return [];
      // Go back to the run that first gave the field this value. The latest run of that command is its real source.
      const hash = fieldHash(named);
      let first = index;
      while (first > 0 && hash && fieldHash(writers[first - 1]!) === hash) first--;
      const command = writers[first]!.run.cmd;
      const origin = writers.slice(first, index + 1).findLast(({ run }) => run.cmd === command)!;
      return [named, origin];
    });
    return [...new Set(runs)];
  }
}

function citationOf({ path, key, value }: Evidence, run: RunEntry): Citation {
  const address = { run: idFor("run", run), path };
  return key && value !== undefined ? { ...address, key, ...storeValue(value) } : address;
}

/** Equal for two claims that say the same about the same values. */
function meaningOf({ text, hypothesis, evidence }: ClaimRecord): string {
  return JSON.stringify([text, hypothesis, evidence.map(({ run, path, key, digest }) => [path, key, digest ?? run])]);
}
