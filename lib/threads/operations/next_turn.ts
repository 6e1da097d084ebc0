import { defineOperation } from "../../core/operation.ts";
import { counterpartOf } from "../ball.ts";
import { isClosed } from "../format/thread.ts";
import { checkName, participantNames } from "../participants.ts";
import { inClosedThread } from "../post.ts";
import { speakerOf } from "../speaker.ts";
import { openHome } from "../storage/open_home.ts";
import { checkTopic } from "../topic.ts";
import { viewTopic } from "../view.ts";
import { entryType, targetAgent, topic } from "./arguments.ts";
import * as field from "../../core/fields.ts";

export const nextTurn = defineOperation({
  name: "next-turn",
  summary: "Say who would get the ball if you wrote now, and which names are known here",
  effect: "read",
  input: { topic: field.optional(topic), target_agent: targetAgent, entry_type: entryType },
  async run({ topic, target_agent, entry_type }, session) {
    const home = await openHome(session.workspace);
    const speaker = await speakerOf(session);
    const surroundings = { session, home, speaker };
    const thread = topic ? viewTopic(session, home, checkTopic(topic)).view?.content.thread : undefined;
    const passed = {
      type: entry_type,
      ball: target_agent || counterpartOf(speaker.identity, thread, speaker.registry),
    };
    const wasClosed = thread !== undefined && isClosed(thread.status);
    const { ball } = wasClosed ? inClosedThread(passed) : passed;
    return {
      /** Null if the thread would stay closed. */
      ball: ball ?? null,
      reopens: wasClosed && ball !== undefined,
      new_name: target_agent ? checkName(surroundings, target_agent) : undefined,
      participants: participantNames(surroundings),
    };
  },
  render: ({ ball }) => ball === null ? "The thread would stay closed." : `The ball would go to ${ball}.`,
});
