import type { Proofs } from "../core/app.ts";
import { openEvidence } from "./evidence.ts";

export const proofs: Proofs = {
  resolve: (typed, session) => openEvidence(session).requireProof(typed),
  async valid(ids, session) {
    const verdicts = await openEvidence(session).proofs(ids);
    return new Set(ids.filter((id) => verdicts.get(id)?.status === "valid"));
  },
};
