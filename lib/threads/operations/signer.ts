import { defineOperation } from "../../core/operation.ts";
import { signature } from "../identity.ts";
import { speakerOf } from "../speaker.ts";
import { CALLER } from "./arguments.ts";

export const signer = defineOperation({
  name: "signer",
  summary: "Say which name signs your entries and holds your turn",
  effect: "read",
  input: CALLER,
  async run({ agent_func }, session) {
    const { identity, declared } = await speakerOf(session, agent_func);
    return { signer: signature(identity), source: declared ? "agent_func" : session.actor.source };
  },
  render: ({ signer, source }) => `You are: ${signer}\nNamed by: ${source}`,
});
