import { CockpitError } from "../../base/errors.ts";
import { BODY_CHARS_MAX } from "../../base/limits.ts";
import { findRecords } from "../../core/lookup.ts";
import { defineOperation } from "../../core/operation.ts";
import type { Session } from "../../core/session.ts";
import { post, renderPosted } from "../post.ts";
import { CALLER, entryType, knownOnly, targetAgent, topic } from "./arguments.ts";
import * as field from "../../core/fields.ts";

export const say = defineOperation({
  name: "say",
  summary: "Write in a thread, starting it if need be, and pass the ball to your counterpart",
  effect: "write",
  input: {
    topic,
    title: field.optional(field.line("One line; by default the first of the body")),
    body: field.anyText("Markdown, kept exactly", BODY_CHARS_MAX),
    role: field.optional(field.anyLine("planner, critic, implementer, tester, pm or scribe", 100)),
    entry_type: entryType,
    target_agent: targetAgent,
    known_only: knownOnly,
    links: field.optional(field.list(field.id("The id of a task, claim or ADR"), 100)),
    create_if_missing: field.flag("False refuses an unknown topic"),
    ...CALLER,
  },
  cli: {
    positional: ["topic"],
    flags: { type: "entry_type", to: "target_agent", link: "links" },
    example: 'cockpit say feature-login --title "Three steps" --body "Issue a token, mail it, expire it" --type Plan',
  },
  mcp: {
    tool: "cockpit_say",
    set: "threads",
    explain: ["entry_type", "agent_func"],
    description: "Write in a thread; passes the ball",
    omit: ["known_only"],
  },
  async run({ body, entry_type, links = [], create_if_missing, ...input }, session) {
    const ids = [...new Set(await Promise.all(links.map((link) => fullId(link, session))))];
    const title = input.title ?? await requireTitleIn(body);
    return post(session, {
      ...input,
      event: "thread.said",
      usualRole: "implementer",
      starts: create_if_missing !== false,
      draft: (recipient) => ({ title, body, type: entry_type, links: ids, ball: recipient() }),
    });
  },
  render: (posted) =>
    renderPosted(
      `Entry added to '${posted.topic}'${posted.created ? " (a new thread)" : ""}\nTitle: ${posted.title}`,
      "Ball flipped to",
      posted,
    ),
});

async function requireTitleIn(body: string): Promise<string> {
  const { titleFromBody } = await import("../title.ts");
  const title = titleFromBody(body);
  if (title) return title;
  throw new CockpitError(
    "usage",
    "The entry has no title, and its body has no words to make one of",
    "Give it a title",
  );
}

async function fullId(typed: string, session: Session): Promise<string> {
  const [record] = await findRecords(session, typed);
  if (record) return record.id;
  throw new CockpitError("not_found", `Cannot link "${typed}": no record has that id`, "Find it with `cockpit search`");
}
