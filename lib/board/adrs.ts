import { matchId } from "../base/ids.ts";
import type { Session } from "../core/session.ts";
import type { BoardEvent } from "./events.ts";
import { BoardFiles } from "./files.ts";
import { type Adr, numberOf } from "./format/decisions_file.ts";
import { proofJudge } from "./tasks/views.ts";

export interface AdrView extends Adr {
  /** "accepted", "superseded", or whatever a person wrote. */
  status: string;
  /** The label of the record that replaced it. */
  superseded_by: string | null;
  /** The sibling's branch that has it. */
  unmerged: string | null;
}

/** By label, such as ADR-2, or by id. */
export function findAdr<Found extends Adr>(adrs: readonly Found[], typed: string): Found | undefined {
  const labelled = /^(ADR-?)?\d{1,6}$/i.test(typed) && adrs.find(({ label }) => numberOf(label) === numberOf(typed));
  return labelled || matchId(adrs, typed);
}

/** Oldest first, with those of sibling worktrees last. */
export async function loadAdrs(session: Session, files = new BoardFiles(session.workspace)): Promise<AdrView[]> {
  const own: readonly Adr[] = session.past
    ? (await (await import("./replay.ts")).replayBoard(session)).adrs
    : files.decisions().adrs;
  const ids = new Set(own.map(({ id }) => id));
  const theirs = (await session.unmerged() as readonly BoardEvent[])
    .flatMap(({ type, data, branch }) =>
      type === "adr.added" && !ids.has(data.id) ? [{ ...data, unmerged: branch }] : []
    );
  const all: (Adr & { status?: string; unmerged?: string })[] = [...own, ...theirs];
  const successors = new Map(
    all.flatMap(({ supersedes, label }) => supersedes ? [[findAdr(all, supersedes), label]] : []),
  );
  return all.map((adr) => {
    const { id, label, title, date, proposer, context, decision, consequence, supersedes, rests_on } = adr;
    const superseded_by = successors.get(adr) ?? null;
    const status = superseded_by || /^(superseded|已被取代)/i.test(adr.status ?? "")
      ? "superseded"
      : adr.status?.toLowerCase() || "accepted";
    return {
      id,
      label,
      title,
      status,
      date,
      proposer,
      context,
      decision,
      consequence,
      supersedes,
      superseded_by,
      rests_on,
      unmerged: adr.unmerged ?? null,
    };
  });
}

export async function withProof(session: Session, adrs: readonly AdrView[]) {
  const judge = await proofJudge(session, adrs.flatMap(({ rests_on }) => rests_on));
  return adrs.map((adr) => ({ ...adr, proof: judge(adr.rests_on) }));
}

export function adrLine({ label, title, superseded_by, unmerged, proof }: AdrView & { proof: string | null }): string {
  const marks = [
    superseded_by && `superseded by ${superseded_by}`,
    unmerged && `unmerged, from ${unmerged}`,
    proof === "stale" && "evidence stale: needs a recheck",
  ].filter(Boolean);
  return `${label}  ${title}${marks.length > 0 ? `  (${marks.join("; ")})` : ""}`;
}
