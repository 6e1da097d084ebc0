import type { Citation, ClaimRecord } from "../../../evidence/claims/claim_record.ts";
import { storeValue } from "../../../evidence/values/value.ts";
import { staysInside } from "../../../platform/paths.ts";
import type { NewEvent } from "../../../store/ledger/event.ts";
import { type EntryOf, idFor } from "./events.ts";

type RunEntry = EntryOf<"run_recorded">;
type Evidence = EntryOf<"claim_recorded">["claim"]["evidence"][number];

/** Follows the runs and claims of a log in order, to tell what each short id meant when it was used. */
export class ClaimHistory {
  readonly #writers = new Map<string, RunEntry[]>();
  /** The latest claim under each of the log's ids. */
  readonly claims = new Map<string, ClaimRecord>();

  noteRun(entry: RunEntry): void {
    for (const path of Object.keys(entry.run.outputs)) this.#writers.getOrInsert(path, []).push(entry);
  }

  /** The ledger events that stand for a claim. None if the log lacks its runs; one on a failed run is retracted. */
  eventsFor(entry: EntryOf<"claim_recorded">): NewEvent[] {
    const { id: alias, text, hypothesis, evidence: cited } = entry.claim;
    const authors = cited.map((one) => this.#authorsOf(one));
    const evidence = cited.flatMap((one, at) => authors[at]!.map((author) => citationOf(one, author)));
    if (cited.length === 0 || authors.some((runs) => runs.length === 0)) return [];
    const failed = authors.flat().some(({ run }) => run.exit !== 0);
    const earlier = this.claims.get(alias);
    const claim: ClaimRecord = {
      id: idFor("claim", entry),
      text,
      evidence,
      hypothesis: hypothesis ?? undefined,
      alias,
    };
    if (earlier && !failed && substanceOf(earlier) === substanceOf(claim)) {
      return [["claim.renewed", { id: earlier.id, evidence }]];
    }
    const recorded: NewEvent = ["claim.recorded", { ...claim, replaces: earlier?.id }];
    if (!failed) this.claims.set(alias, claim);
    else this.claims.delete(alias);
    return failed
      ? [recorded, ["claim.retracted", { id: claim.id, reason: "Imported, but it cites a run that failed" }]]
      : [recorded];
  }

  /**
   * Every run that may have produced the value: after a merge several can share an id, and a run that rewrote a shared
   * file was credited with the fields that another command had left there.
   */
  #authorsOf({ run: id, path, key }: Evidence): RunEntry[] {
    const writers = staysInside(path) ? this.#writers.get(path) ?? [] : [];
    const fieldHash = ({ run }: RunEntry) =>
      run.outputKeys[path]?.[key ?? ""] ?? run.outputKeys[path]?.[key?.split(".")[0] ?? ""];
    const authors = writers.flatMap((named, at) => {
      if (named.run.id !== id) return [];
      let first = at;
      while (first > 0 && fieldHash(named) && fieldHash(writers[first - 1]!) === fieldHash(named)) first--;
      const origin = writers.slice(first, at + 1).findLast(({ run }) => run.cmd === writers[first]!.run.cmd)!;
      return [named, origin];
    });
    return [...new Set(authors)];
  }
}

function citationOf({ path, key, value }: Evidence, author: RunEntry): Citation {
  const address = { run: idFor("run", author), path };
  return key && value !== undefined ? { ...address, key, ...storeValue(value) } : address;
}

function substanceOf({ text, hypothesis, evidence }: ClaimRecord): string {
  return JSON.stringify([text, hypothesis, evidence.map(({ run, path, key, digest }) => [path, key, digest ?? run])]);
}
