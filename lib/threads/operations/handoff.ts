import { BODY_CHARS_MAX } from "../../base/limits.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import { handoffTitle } from "../ball.ts";
import { post, renderPosted } from "../post.ts";
import { CALLER, knownOnly, topic } from "./arguments.ts";

export const handoff = defineOperation({
  name: "handoff",
  summary: "Give the ball of a thread to someone",
  effect: "write",
  input: {
    topic,
    target_agent: field.optional(field.anyLine("By default, your counterpart", 200)),
    known_only: knownOnly,
    note: field.optional(field.anyText("What they should do", BODY_CHARS_MAX)),
    ...CALLER,
  },
  cli: {
    positional: ["topic"],
    flags: { to: "target_agent" },
    example: 'cockpit handoff feature-login --to Codex --note "Please add the expiry step"',
  },
  mcp: {
    tool: "cockpit_handoff",
    set: "threads",
    explain: [],
    description: "Pass a thread's ball",
    omit: ["known_only"],
  },
  run: ({ note, ...input }, session) =>
    post(session, {
      ...input,
      event: "thread.handed_off",
      usualRole: "pm",
      starts: true,
      draft(recipient) {
        const ball = recipient();
        return { title: handoffTitle(ball), body: note || `handoff to ${ball}`, ball };
      },
    }),
  render: (posted) =>
    renderPosted(`Thread: ${posted.topic}${posted.created ? " (a new thread)" : ""}`, "Ball handed off to", posted),
});
