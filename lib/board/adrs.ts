import { matchId } from "../base/ids.ts";
import type { MarkdownKind } from "../core/record_kind.ts";
import type { Session } from "../core/session.ts";
import { applySplices } from "../markdown/splice.ts";
import { recallFile } from "../sharing/markdown_state.ts";
import { applyEvents } from "../store/ledger/ledger.ts";
import { BoardFiles } from "./files.ts";
import {
  type Adr,
  type DecisionsFile,
  insertAdr,
  labelFor,
  nextNumber,
  numberOf,
  parseDecisions,
} from "./format/decisions_file.ts";
import { withoutRepeatedAdrs } from "./format/repeats.ts";
import { type Proof, proofJudge } from "./proofs.ts";
import { boardPath } from "./starter.ts";

export interface AdrView extends Adr {
  /** "accepted", "superseded", or whatever a person wrote. */
  status: string;
  /** The label of the record that replaced it. */
  superseded_by: string | null;
  /** The sibling's branch that has it. */
  unmerged: string | null;
}

export type StoredAdr = Adr & { status?: string; unmerged?: string };

const parse = (text: string, path: string): DecisionsFile => withoutRepeatedAdrs(parseDecisions(text, path), path);
const byId = (adrs: readonly StoredAdr[]): Map<string, StoredAdr> => new Map(adrs.map((adr) => [adr.id, adr]));

export const adrLog: MarkdownKind<Map<string, StoredAdr>, "adr.added"> = {
  name: "adrs",
  version: 1,
  idPrefix: "adr",
  scope: "everyone",
  types: ["adr.added"],
  initial: () => new Map(),
  apply(adrs, { data, branch }) {
    adrs.getOrInsert(data.id, { ...data, unmerged: branch });
  },
  describe: ({ data }) => `${data.label} ${data.title}`,
  markdown: {
    fileOf: (_event, workspace) => boardPath(workspace, "decisions"),
    read: (text, path) => byId(parse(text, path).adrs),
    write(text, path, adrs) {
      let file = parse(text, path);
      for (const adr of adrs.values()) {
        if (file.adrs.some(({ id }) => id === adr.id)) continue;
        const isTaken = file.adrs.some(({ label }) => label === adr.label);
        const label = isTaken ? labelFor(nextNumber(file.adrs)) : adr.label;
        const splices = insertAdr(file, { ...adr, label }, adrs.get(adr.supersedes ?? ""));
        file = parse(applySplices(file.text, splices), path);
      }
      return file.text;
    },
    keyOf: ({ data }) => data.id,
    recordOf: (adrs, { data }) => adrs.has(data.id),
  },
};

/** By label, such as ADR-2, or by id. */
export function findAdr<Found extends Adr>(adrs: readonly Found[], typed: string): Found | undefined {
  const labelled = /^(ADR-?)?\d{1,6}$/i.test(typed) && adrs.find(({ label }) => numberOf(label) === numberOf(typed));
  return labelled || matchId(adrs, typed);
}

/** Oldest first, with those of sibling worktrees last. */
export async function loadAdrs(session: Session, files = new BoardFiles(session.workspace)): Promise<AdrView[]> {
  const state = await session.fact<Map<string, StoredAdr> | Promise<Map<string, StoredAdr>>>({
    look: () => applyEvents(adrLog, byId(files.decisions().adrs), session.unmerged(adrLog.types)),
    recall: (_, at) => recallFile(session, adrLog, boardPath(session.workspace, "decisions"), at),
  });
  const all = [...state.values()];
  const successors = new Map(
    all.flatMap(({ supersedes, label }) => supersedes ? [[findAdr(all, supersedes), label]] : []),
  );
  return all.map((adr) => {
    const { id, label, title, date, proposer, context, decision, consequence, supersedes, rests_on } = adr;
    const superseded_by = successors.get(adr) ?? null;
    const written = adr.status?.toLowerCase() || "accepted";
    const status = superseded_by || /^(superseded|已被取代)/.test(written) ? "superseded" : written;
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

export async function withProof(session: Session, adrs: readonly AdrView[]): Promise<(AdrView & { proof: Proof })[]> {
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
