import { BODY_CHARS_MAX } from "../../base/limits.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import { post, renderPosted } from "../post.ts";
import { CALLER, entryType, topic } from "./arguments.ts";

export const ack = defineOperation({
  name: "ack",
  summary: "Write in a thread and leave the ball where it is",
  effect: "write",
  input: {
    topic,
    title: field.optional(field.anyLine("One line")),
    title_from_body: field.flag("Without a title, take the first line of the body instead of Ack"),
    body: field.optional(field.anyText("Markdown, kept exactly", BODY_CHARS_MAX)),
    role: field.optional(field.anyLine("Your role", 100)),
    entry_type: entryType,
    ...CALLER,
  },
  cli: { positional: ["topic"], flags: { type: "entry_type" }, example: 'cockpit ack feature-login --body "On it"' },
  mcp: {
    tool: "cockpit_ack",
    set: "threads",
    explain: [],
    description: "Reply; the ball stays",
    omit: ["role", "title_from_body"],
  },
  async run({ title, title_from_body, body, entry_type, ...input }, session) {
    if (!title && title_from_body && body) title = (await import("../title.ts")).titleFromBody(body);
    return post(session, {
      ...input,
      event: "thread.acknowledged",
      usualRole: "implementer",
      starts: false,
      draft: () => ({ title: title || "Ack", body: body || "ack", type: entry_type }),
    });
  },
  render: (posted) =>
    renderPosted(`Acknowledged '${posted.topic}'\nTitle: ${posted.title}`, "Ball remains with", posted),
});
