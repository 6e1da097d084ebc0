// deno run review_model.ts COMMAND…
// Runs a command with open-code-review pointed at a stand-in for its model. The stand-in objects to each added line
// that holds `suspect`, and fails for a request that shows `unreadable`.

function reply({ messages, tools = [] }, text: string) {
  if (!tools.some((tool) => tool.function.name === "code_comment")) return { content: "[]" };
  // By convention a test writes the file's path from git's root in a comment on the line.
  const comments = [...text.matchAll(/\+(suspect = \d+ +# ([\w./]+))/g)]
    .map(([, existing_code, path]) => ({ path, existing_code, content: "Suspect", severity: "high", category: "bug" }));
  const [name, input] = comments.length > 0 && !messages.some(({ role }) => role === "tool")
    ? ["code_comment", { comments }]
    : ["task_done", { state: "DONE" }];
  return { tool_calls: [{ id: "call", type: "function", function: { name, arguments: JSON.stringify(input) } }] };
}

const { addr } = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
  const text = await request.text();
  if (text.includes("+unreadable")) return new Response("", { status: 400 });
  const message = { role: "assistant", ...reply(JSON.parse(text), text) };
  return Response.json({ id: "x", model: "m", choices: [{ index: 0, message, finish_reason: "stop" }] });
});
const env = {
  OCR_LLM_URL: `http://127.0.0.1:${addr.port}/v1/chat/completions`,
  OCR_LLM_TOKEN: "none",
  OCR_LLM_MODEL: "m",
  OCR_USE_ANTHROPIC: "false",
};
Deno.exit((await new Deno.Command(Deno.args[0], { args: Deno.args.slice(1), env }).spawn().status).code);
