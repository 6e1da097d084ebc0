// deno run scripted_model.ts PORT COMMAND…
// Runs an agent client against a stand-in for its model, and prints the body of each request that the client made.
// The stand-in always answers "Done", and edits a file during the first turn, as an agent's shell would.

const events = (...list: { type?: string }[]) =>
  new Response(
    list.map((data) => `${data.type ? `event: ${data.type}\n` : ""}data: ${JSON.stringify(data)}\n\n`).join(""),
    {
      headers: { "content-type": "text/event-stream" },
    },
  );

const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };

/** A streamed answer in the format of each vendor, by the end of its route. */
const ANSWERS = {
  "/messages": () =>
    events(
      {
        type: "message_start",
        message: { id: crypto.randomUUID(), role: "assistant", model: "m", content: [], usage },
      },
      { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
      { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: "Done" } },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: "end_turn" }, usage },
      { type: "message_stop" },
    ),
  "/responses": () =>
    events(
      {
        type: "response.output_item.done",
        item: { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done" }] },
      },
      { type: "response.completed", response: { id: crypto.randomUUID(), usage } },
    ),
  ":streamGenerateContent": () =>
    events({ candidates: [{ content: { role: "model", parts: [{ text: "Done" }] }, finishReason: "STOP" }] }),
};

const [port, program, ...args] = Deno.args;
const requests: string[] = [];
Deno.serve({ hostname: "127.0.0.1", port: Number(port), onListen() {} }, async (request) => {
  const answer = Object.entries(ANSWERS).find(([route]) => new URL(request.url).pathname.endsWith(route))?.[1];
  if (!answer) return new Response("{}", { status: 404 });
  if (requests.push(await request.text()) === 1) Deno.writeTextFileSync("edited_in_turn.py", "x = 1\n");
  return answer();
});
const client = new Deno.Command(program, { args, stdin: "null", signal: AbortSignal.timeout(120_000) });
const { stdout, stderr } = await client.output();
console.log(JSON.stringify({ requests, output: await new Blob([stdout, stderr]).text() }));
Deno.exit();
