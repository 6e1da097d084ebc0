import { shortList } from "../../base/fit.ts";
import type { Selector } from "../values/read_value.ts";
import { showValue, type StoredValue } from "../values/value.ts";

/**
 * Points at something a run wrote. With a selector, it is a value in `path`, or with no path, in what it printed.
 * Without one, it is the whole of `path`, or the fact that the run succeeded.
 */
export interface Address extends Selector {
  run: string;
  path?: string;
}

/** An address with what was found there. */
export interface Citation extends Address {
  value?: unknown;
  /** Of the value, or of the whole file. */
  digest?: string;
  /** In a file of rows, the span that the run wrote, so that rows added later do not move `[-1]`. */
  rows?: [first: number, end: number];
  /** Git ignores the file, or it lies outside the repository, so a clone may lack it. */
  ignored?: true;
  /** The run was stopped before its end, as by Ctrl-C. */
  interrupted?: true;
  /** The value with which the claim was first made, if a renewal has brought another that fits its text. */
  first?: StoredValue;
  /**
   * Numbers of the claim's text that no cited value supports, but that the run had as settings or printed. A run that
   * renews the claim must show them too. `printed` is absent if the run's stdout was not available.
   */
  shown?: { set: string[]; printed?: string[] };
}

/** The words around the mean of a claim's values, where cockpit worded the claim. */
export interface Summary {
  name: string;
  /** Such as "with `lr=0.1`". */
  scope: string;
}

/** The data of `claim.recorded`. What a claim says never changes, so whatever cites it keeps its meaning. */
export interface ClaimRecord {
  id: string;
  text: string;
  evidence: Citation[];
  /** Other claims. */
  rests_on?: string[];
  premises?: string[];
  hypothesis?: string;
  /** A name of the author's choosing, such as "C1", which passes to the claim that replaces this one. */
  alias?: string;
  /** The claim that this one retracts. */
  replaces?: string;
  /** Its text says no more than what its values are, so `rerun` words it again when they move. */
  summary?: Summary;
}

export interface Claim extends ClaimRecord {
  rests_on: string[];
  premises: string[];
  actor: string;
  time: string;
  retracted?: { reason?: string; replacedBy?: string };
  archived?: { commit?: string };
}

export function hasSelector({ key, match }: Selector): boolean {
  return key !== undefined || match !== undefined;
}

/** Whether a claim is still asserted of the present code. */
export function isLive(claim: Claim): boolean {
  return !claim.retracted && !claim.archived;
}

/** The file or the stream in which an address points. */
export function sourceName({ path, stream }: Omit<Address, "run">): string {
  return path ?? stream ?? "stdout";
}

/** Such as `results.json test.acc` or `stdout /(\d+) passed/`. */
export function showAddress(address: Omit<Address, "run">): string {
  const { key, match } = address;
  return [sourceName(address), match === undefined ? "" : `/${match}/`, key].filter(Boolean).join(" ");
}

/** Caveats as they follow a claim's text. */
export function showCaveats({ caveats }: { caveats?: string[] }): string {
  return caveats ? ` [${shortList(caveats, 3)}]` : "";
}

export function showCitation(citation: Citation): string {
  const from = `from ${citation.run}${citation.interrupted ? ", which was interrupted" : ""}`;
  if (hasSelector(citation)) return `${showAddress(citation)} = ${showValue(citation.value)}, ${from}`;
  return citation.path ? `all of ${citation.path}, ${from}` : `${citation.run} succeeded`;
}
