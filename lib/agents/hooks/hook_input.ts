import { join, normalize, relative } from "pathe";
import { HOOK_INPUT_WAIT_MS, REQUEST_BYTES_MAX } from "../../base/limits.ts";
import { isWithin } from "../../base/paths.ts";
import type { Session } from "../../core/session.ts";
import { listWorktrees } from "../../git/worktrees.ts";
import { selfCommand } from "../../platform/self.ts";
import type { HookInput } from "./protocol.ts";

/** The client's JSON. Whatever is missing, late or malformed counts as no input: a hook must not fail its agent. */
export async function readHookInput(): Promise<HookInput> {
  if (Deno.stdin.isTerminal()) return {};
  const reader = Deno.stdin.readable.pipeThrough(new TextDecoderStream()).getReader();
  const late = Promise.withResolvers<{ value?: string }>();
  const timer = setTimeout(() => late.resolve({}), HOOK_INPUT_WAIT_MS);
  try {
    for (let text = ""; text.length <= REQUEST_BYTES_MAX;) {
      const { value } = await Promise.race([reader.read(), late.promise]);
      if (value === undefined) break;
      text += value;
      try {
        // Not every client closes the pipe once it has written.
        if (text.trimEnd().endsWith("}")) return JSON.parse(text);
      } catch { /* There is more to come. */ }
    }
    return {};
  } finally {
    clearTimeout(timer);
  }
}

/**
 * An agent that has moved to another worktree may still have its hooks started in the first one. This process is
 * already confined to the first, so a new one is started in the other. Returns its output, or undefined if the agent
 * has not moved.
 */
export async function answerElsewhere(
  { workspace, call, actor }: Session,
  input: HookInput,
): Promise<string | undefined> {
  const { git, root } = workspace;
  const cwd = typeof input.cwd === "string" ? normalize(input.cwd) : root;
  if (!git || cwd === root) return undefined;
  const [top] = (await listWorktrees(git.top))
    .filter((path) => isWithin(path, cwd)).sort((a, b) => b.length - a.length);
  if (top === undefined || top === git.top) return undefined;
  const [program, ...args] = [...selfCommand(), call.operation, "--hook", String(call.input.hook)];
  args.push("--repo", join(top, relative(git.top, root)), ...actor.source === "--as" ? ["--as", actor.name] : []);
  const child = new Deno.Command(program, { args, stdin: "piped", stdout: "piped" }).spawn();
  await new Blob([JSON.stringify({ ...input, cwd: undefined })]).stream().pipeTo(child.stdin).catch(() => {});
  return new TextDecoder().decode((await child.output()).stdout).trim();
}
