import type { Selector } from "../values/read_value.ts";
import { showValue } from "../values/value.ts";

/**
 * Points at something a run wrote. With a selector, it is a value in `path`, or in stdout when there is no path.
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
  /** Git ignores the file, so a clone may lack it. */
  ignored?: true;
  /**
   * Numbers of the claim's text that no cited value bears, but that the run had as settings or printed. A run that
   * renews the claim must show them too. `printed` is absent if the run's stdout was not at hand.
   */
  shown?: { set: string[]; printed?: string[] };
}

/** The data of `claim.recorded`. What a claim says never changes, so nothing can shift under what rests on it. */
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

/** Such as `results.json test.acc` or `stdout /(\d+) passed/`. */
export function showAddress({ path, key, match }: Omit<Address, "run">): string {
  return [path ?? "stdout", match === undefined ? "" : `/${match}/`, key].filter(Boolean).join(" ");
}

export function showCitation(citation: Citation): string {
  if (hasSelector(citation)) return `${showAddress(citation)} = ${showValue(citation.value)}, from ${citation.run}`;
  return citation.path ? `all of ${citation.path}, from ${citation.run}` : `${citation.run} succeeded`;
}
