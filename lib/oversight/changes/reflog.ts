import { REFLOG_ENTRIES_MAX } from "../../base/limits.ts";
import { tryGit } from "../../git/git.ts";
import type { Repository } from "../../git/repository.ts";

/** A place in the reflog. Checkouts within one second can leave identical entries, so `copies` counts them. */
export interface ReflogMark {
  entry: string;
  copies: number;
}

/** One movement of HEAD. */
export interface Move {
  kind: "commit" | "merge" | "rebase start" | "rebase finish" | "arrival";
  from: string | null;
  to: string;
  /** It ends a merge, cherry-pick or step of a rebase that had stopped. */
  byHand: boolean;
}

const BY_HAND = /^(commit \((merge|cherry-pick)\)|(rebase|pull)[^:]* \(continue\)):/;

function kindOf(subject: string): Move["kind"] {
  if (/^(commit( \((amend|initial)\))?|revert):/.test(subject)) return "commit";
  if (/^(rebase|pull)[^:]* \(start\):/.test(subject)) return "rebase start";
  if (/^(rebase|pull)[^:]* \(finish\):/.test(subject)) return "rebase finish";
  return /^commit \(merge\):|^(merge|pull)\b.*: Merge made by/.test(subject) ? "merge" : "arrival";
}

function parse(entry: string) {
  const [, commit = "", seconds, subject = ""] = /^(\w+) \S*\{(\d+)\} ?(.*)$/.exec(entry) ?? [];
  return { commit, seconds: Number(seconds), subject };
}

/** How HEAD has moved since `mark`, oldest first, and the mark for the present. A null mark is the very start. */
export async function movesSince({ top }: Repository, mark: ReflogMark | null) {
  const format = ["--format=%H %gd %gs", "--date=unix", "--no-show-signature", `-n${REFLOG_ENTRIES_MAX}`];
  const { text } = await tryGit(top, ["log", "--walk-reflogs", ...format, "HEAD", "--"]);
  const entries = text.split("\n").filter(Boolean).reverse();
  const placesOf = (wanted: string) => entries.flatMap((entry, index) => entry === wanted ? [index] : []);
  // `git gc` may have expired the marked entry.
  const lastSeen = !mark ? -1 : placesOf(mark.entry).at(mark.copies - 1) ??
    entries.findLastIndex((entry) => parse(entry).seconds < parse(mark.entry).seconds);
  const moves = entries.map(parse)
    .map(({ commit, subject }, index, all): Move => ({
      kind: kindOf(subject),
      from: all[index - 1]?.commit ?? null,
      to: commit,
      byHand: BY_HAND.test(subject),
    }))
    .slice(lastSeen + 1);
  const newest = entries.at(-1);
  return { moves, mark: newest ? { entry: newest, copies: placesOf(newest).length } : mark };
}
