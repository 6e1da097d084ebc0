import * as z from "zod/mini";

const text = z.string();
const maybe = z.nullish;
/** Paths with the first 12 hex digits of their SHA-1, or null for a file that could not be read. */
const hashes = z._default(z.record(text, z.nullable(text)), {});

type Envelope<Type extends string> = { type: z.ZodMiniLiteral<Type>; ts: z.iso.ZodMiniISODateTime; agent: typeof text };

function event<const Type extends string, Shape extends z.core.$ZodShape>(
  type: Type,
  shape: Shape,
): z.ZodMiniObject<z.core.util.Writeable<Envelope<Type> & Shape>> {
  return z.object({ type: z.literal(type), ts: z.iso.datetime({ offset: true }), agent: text, ...shape });
}

/** The events that have a counterpart here, with the fields that are carried over. */
export const SourceEvent = z.discriminatedUnion("type", [
  event("run_recorded", {
    run: z.object({
      id: text,
      cmd: text,
      commit: maybe(text),
      hashes,
      configs: hashes,
      outputs: hashes,
      outputKeys: z._default(z.record(text, z.record(text, z.nullable(text))), {}),
      exit: maybe(z.int()),
      ms: z._default(z.number().check(z.minimum(0), z.maximum(1e12)), 0),
    }),
  }),
  event("claim_recorded", {
    claim: z.object({
      id: text,
      text,
      hypothesis: maybe(text),
      evidence: z.array(z.object({ run: text, path: text, key: maybe(text), value: z.optional(z.unknown()) })),
    }),
  }),
  event("hypothesis_upserted", {
    hypothesis: z.object({
      id: text,
      label: z.optional(text),
      status: z.optional(z.enum(["open", "verified", "optimized", "refuted", "pending", "info"])),
      group: z.optional(text),
      value: z.optional(z.enum(["高", "中", "低"])),
      one: z.optional(text),
    }),
  }),
  event("premise_recorded", {
    premise: z.object({
      id: text,
      text,
      used: z.optional(text),
      risk: z.enum(["高", "中", "低"]),
      groundHashes: hashes,
    }),
  }),
  event("premise_resolved", { premiseId: text, verdict: z.enum(["verified", "rejected"]) }),
  event("decision_requested", {
    decision: z.object({
      id: text,
      question: text,
      options: z.array(text),
      rec: z.int(),
      reason: text,
      grounds: z._default(z.array(text), []),
      blocking: z._default(z.boolean(), false),
      task: maybe(text),
    }),
  }),
  event("decision_answered", { decisionId: text, answer: z.int(), comment: maybe(text) }),
  event("stages_planned", {
    stages: z.array(z.object({
      id: text,
      title: text,
      out: text,
      needs: z._default(z.array(text), []),
      human: z._default(z.boolean(), false),
    })),
  }),
  event("stage_updated", { id_: text, status: z.enum(["todo", "active", "done"]) }),
  event("task_upserted", {
    task: z.object({
      id: text,
      title: text,
      state: text,
      summary: z.optional(text),
      why: z.optional(text),
      next: z.optional(text),
    }),
  }),
  event("progress_reported", { files: z.array(text), summary: text, why: text, next: maybe(text), task: maybe(text) }),
  event("node_created", { node: z.object({ title: text, body: maybe(text), ref: maybe(text) }) }),
  event("gate_rejected", { tool: text, message: text }),
]);

export const CARRIED_TYPES = new Set<unknown>(SourceEvent.def.options.map(({ shape }) => shape.type.def.values[0]));

/** `key` is a hash of the event's content. The event's own id is a counter, so it is not unique after a merge. */
export type Entry = z.output<typeof SourceEvent> & { key: string };
export type EntryOf<Type extends Entry["type"]> = Extract<Entry, { type: Type }>;

/** Derived from the source, so that every clone that imports an event gives its record the same id. */
export function idFor(kind: string, { key }: { key: string }): string {
  return `${kind}-${key.slice(0, 10)}`;
}
