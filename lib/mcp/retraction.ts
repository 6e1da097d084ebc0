import { CockpitError } from "../base/errors.ts";
import * as field from "../core/fields.ts";
import type { AnyTool } from "../core/tool.ts";
import { claim } from "../evidence/operations/claim.ts";
import { retract } from "../evidence/operations/close_claim.ts";

/** Lets the claim tool retract too, because a tool of its own would cost each agent tokens in every session. */
export function withRetraction(tool: AnyTool): AnyTool {
  if (tool.operation !== claim) return tool;
  return {
    ...tool,
    input: { ...tool.input, retract: field.flag("Withdraw claim id; text says why") },
    explain: [...tool.explain ?? [], "retract"],
    operationFor: (args) => args.retract ? retract : claim,
    toInput({ retract: isRetraction, ...args }) {
      if (!isRetraction) return args;
      if (!args.id) throw new CockpitError("usage", "No claim is named to retract", "Pass its id");
      return { id: args.id, reason: args.text };
    },
    reply: (result, args) => args.retract ? retract.render(result) : claim.render(result),
  };
}
