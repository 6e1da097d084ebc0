import { CockpitError } from "../../base/errors.ts";
import { newId } from "../../base/ids.ts";
import { TITLE_CHARS_MAX } from "../../base/limits.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import { sessionAt } from "../../core/replay.ts";
import { adrLine, type AdrView, findAdr, loadAdrs, withProof } from "../adrs.ts";
import { writeBoard } from "../files.ts";
import { type Adr, insertAdr, labelFor, nextNumber } from "../format/decisions_file.ts";
import { localTime } from "../format/language.ts";
import { resolveGrounds } from "../proofs.ts";
import { AT } from "./list_tasks.ts";

function toSupersede(adrs: readonly AdrView[], typed: string): AdrView {
  const old = findAdr(adrs, typed);
  if (!old) throw new CockpitError("not_found", `ADR not found with ID: ${typed}`, "See `cockpit adr list`");
  if (!old.superseded_by) return old;
  throw new CockpitError(
    "conflict",
    `${old.label} is already superseded by ${old.superseded_by}`,
    `Supersede ${old.superseded_by} instead`,
  );
}

export const addAdr = defineOperation({
  name: "adr add",
  summary: "Record an architecture decision",
  effect: "write",
  input: {
    title: field.line("The decision in a few words", TITLE_CHARS_MAX),
    context: field.optional(field.anyText("What made it necessary")),
    decision: field.text("What was decided"),
    consequence: field.optional(field.anyText("What follows from it")),
    proposer: field.optional(field.id("By default, you")),
    supersedes: field.optional(field.id("ADR that it replaces")),
    evidence: field.optional(field.list(field.id("Claim or run it rests on"))),
  },
  cli: {
    positional: ["title"],
    flags: { title: "title" },
    example:
      'cockpit adr add "Cache in memory" --context "Lookups are slow" --decision "Keep an LRU" --supersedes ADR-002',
  },
  async run({ title, context = "", decision, consequence = "", proposer, supersedes, evidence }, session) {
    const rests_on = await resolveGrounds(session, evidence);
    return writeBoard(session, async (files, transaction) => {
      const adrs = await loadAdrs(session, files);
      const old = supersedes ? toSupersede(adrs, supersedes) : undefined;
      const adr: Adr = {
        id: newId("adr"),
        label: labelFor(nextNumber(adrs)),
        title,
        date: localTime(session.nowMs()).slice(0, 10),
        proposer: proposer ?? session.actor.name,
        context,
        decision,
        consequence,
        supersedes: old?.id ?? null,
        rests_on,
      };
      files.edit("decisions", ...insertAdr(files.decisions(), adr, old));
      transaction.record("adr.added", adr);
      return { id: adr.id, adr_id: adr.label, title, proposer: adr.proposer, supersedes: old?.label ?? null };
    });
  },
  render: ({ adr_id, title, supersedes }) =>
    `Recorded ${adr_id}  ${title}${supersedes ? `, superseding ${supersedes}` : ""}`,
});

export const listAdrs = defineOperation({
  name: "adr list",
  summary: "List the architecture decisions",
  effect: "read",
  input: { at: AT },
  pages: ["adrs"],
  cli: { example: "cockpit adr list" },
  mcp: { tool: "cockpit_list_adrs", set: "all" },
  async run({ at }, present) {
    const session = sessionAt(present, at);
    return { adrs: await withProof(session, await loadAdrs(session)) };
  },
  render: ({ adrs }) =>
    adrs.map(adrLine).join("\n") || "No decisions are recorded yet. Add one with `cockpit adr add`.",
});
