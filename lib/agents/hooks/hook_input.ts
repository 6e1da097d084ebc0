import { HOOK_INPUT_WAIT_MS, REQUEST_BYTES_MAX } from "../../base/limits.ts";
import { within } from "../../base/wait.ts";
import { inputChunks } from "../../platform/standard_streams.ts";
import type { HookInput } from "./protocol.ts";

/** The client's JSON. Whatever is missing, late or malformed counts as no input: a hook must not fail its agent. */
export async function readHookInput(): Promise<HookInput> {
  if (Deno.stdin.isTerminal()) return {};
  return await within(HOOK_INPUT_WAIT_MS, readObject()) ?? {};
}

async function readObject(): Promise<HookInput> {
  const decoder = new TextDecoder();
  let text = "";
  for await (const chunk of inputChunks()) {
    text += decoder.decode(chunk, { stream: true });
    try {
      // Not every client closes the pipe once it has written.
      if (text.trimEnd().endsWith("}")) return withUsualNames(JSON.parse(text));
    } catch { /* There is more to come. */ }
    if (text.length > REQUEST_BYTES_MAX) break;
  }
  return {};
}

/** VS Code's documentation has two of the fields in camel case. */
function withUsualNames(input: HookInput & { sessionId?: string; hookEventName?: string }): HookInput {
  return { session_id: input.sessionId, hook_event_name: input.hookEventName, ...input };
}
