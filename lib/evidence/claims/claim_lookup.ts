import { hashText } from "../../base/hash.ts";
import type { Lookup } from "../../core/lookup.ts";
import { openEvidence } from "../evidence.ts";
import { explain, showExplanation } from "../explain/explanation.ts";
import { showCaveats, showCitation } from "./claim_record.ts";

export const claimLookup: Lookup = {
  async show(typed, session) {
    const evidence = openEvidence(session);
    const claim = evidence.findClaim(typed);
    if (!claim) return undefined;
    const explanation = await explain(evidence, claim.id);
    const { claim: _, ...verdict } = explanation;
    return { kind: "claim", id: claim.id, text: showExplanation(explanation), record: { ...claim, ...verdict } };
  },

  async search(session) {
    const judged = await openEvidence(session).judgeClaims();
    const version = hashText(
      judged.map(({ id, status, evidence, caveats }) => [id, status, evidence[0]?.run, caveats]).join(),
    );
    const load = () =>
      judged.map(({ id, text, evidence, alias = "", actor, status, time, caveats }) => {
        const body = [alias, ...evidence.map(showCitation)].join("\n").trim();
        return { kind: "claim", id, title: text + showCaveats({ caveats }), body, author: actor, status, time };
      });
    return [{ key: "claims", version, load }];
  },
};
