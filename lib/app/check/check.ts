import { AGENT_CLIENTS, type HookReply, requireCommandLine } from "../../agents/hooks/protocol.ts";
import { CockpitError } from "../../base/errors.ts";
import { defineOperation } from "../../core/operation.ts";
import type { Session } from "../../core/session.ts";
import { requireJoined } from "../../share/marker.ts";
import type { BranchSummary } from "./branch.ts";
import { checkAll, type Outcome, outcomeText } from "./outcome.ts";
import * as field from "../../core/fields.ts";

type Summary = Outcome & { branch: BranchSummary; output: string };

async function summarize(session: Session, strict: boolean, base: string | undefined): Promise<Summary> {
  if (base === undefined) {
    const hint = "Name the branch that this one will be merged into, as in `--base origin/main`";
    throw new CockpitError("usage", "A summary in Markdown needs a base", hint);
  }
  const outcome = await checkAll(session, strict, base);
  const [{ summarizeBranch }, { outcomeMarkdown }] = await Promise.all([
    import("./branch.ts"),
    import("./markdown.ts"),
  ]);
  const branch = await summarizeBranch(session, base);
  return { ...outcome, branch, output: outcomeMarkdown(outcome, branch) };
}

export const check = defineOperation({
  name: "check",
  summary: "Fail on a failing check, a stale claim, an unreported change that needs a report, or a damaged ledger",
  effect: "read",
  input: {
    strict: field.flag("Fail on whatever is outdated, unverified or never run too"),
    base: field.optional(field.line("For CI: count every change since HEAD parted from this ref")),
    format: field.optional(field.choice("With --base, markdown prints a pull request's summary", ["text", "markdown"])),
    hook: field.optional(field.choice("Act as this program's hook", ["git", ...AGENT_CLIENTS])),
  },
  cli: { example: "cockpit check --base origin/main" },
  async run({ strict = false, base, format, hook }, session): Promise<Outcome | Summary | HookReply> {
    if (!hook) requireJoined(session.workspace);
    if (!hook) return format === "markdown" ? summarize(session, strict, base) : checkAll(session, strict, base);
    requireCommandLine(session);
    if (hook === "git") return (await import("../../agents/hooks/commit.ts")).beforeCommit(session);
    return (await import("../../agents/hooks/turn.ts")).onTurnEvent(session, hook);
  },
  render: (result) => "output" in result ? result.output : outcomeText(result),
  exitCode: ({ ok }) => ok ? 0 : 1,
});
