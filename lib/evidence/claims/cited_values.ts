import { basename } from "pathe";
import type { CitedValue } from "../values/cited_numbers.ts";
import type { RunIndex } from "../verdicts/run_index.ts";
import type { ClaimLog } from "./claim_log.ts";
import type { Citation, Claim, ClaimRecord } from "./claim_record.ts";

/** The claims on which a claim rests, however indirectly. */
export function claimsUnder({ claims }: ClaimLog, claim: Pick<ClaimRecord, "rests_on">): Claim[] {
  const bases = new Set(claim.rests_on);
  // The loop also visits the claims that it adds.
  for (const id of bases) {
    for (const base of claims[id]?.rests_on ?? []) bases.add(base);
  }
  return [...bases].flatMap((id) => claims[id] ?? []);
}

/** A claim's own citations, then those of every claim under it. */
export function citationsUnder(log: ClaimLog, claim: Pick<ClaimRecord, "evidence" | "rests_on">): Citation[] {
  return [claim, ...claimsUnder(log, claim)].flatMap(({ evidence }) => evidence);
}

/** What a value is called: the last field of its key, or the word before the group of its pattern. */
export function nameOf({ path = "", key = "", match }: Citation): string {
  const address = match?.replace(/\(.*|\\./gs, " ") ?? key.replace(/\[[^\]"']*\]/g, "");
  return address.match(/\p{L}[\p{L}\d_]*/gu)?.at(-1) ?? basename(path);
}

/** A citation's value, tagged with what tells the runs of a sweep apart: each argument, and each part of its key. */
export function citedValue(history: RunIndex, citation: Citation): CitedValue {
  const { run, path = "", key = "", value } = citation;
  const words = history.get(run)?.command.flatMap((word) => word.split(/\s+/)) ?? [];
  const settings = words.map((word, at) => /^-[^=]*$/.test(words[at - 1] ?? "") ? `${words[at - 1]} ${word}` : word);
  const tags = [...settings, path, ...path.split(/[/_-]/), ...key.split(/[[\],/]|\.(?!\d)/)];
  return { value, name: nameOf(citation), tags, inTable: /\.[ct]sv$/i.test(path) };
}
