import assert from "node:assert/strict";
import { callerIn } from "../support/in_process.ts";
import { Project } from "../support/project.ts";
import { entry, threadOf } from "./arbitraries.ts";

Deno.test("next-turn names whom say then gives the ball, in an open thread and a closed one", async () => {
  using project = Project.create();
  const [call, gemini] = [callerIn(project, "Claude"), callerIn(project, "Gemini")];
  async function foreseen(input = {}) {
    const { ball, reopens } = await call("next-turn", { topic: "plan", ...input });
    const posted = await call("say", { topic: "plan", body: "Hello", ...input });
    assert.deepEqual([ball, reopens], [posted.status === "CLOSED" ? null : posted.ball, posted.reopened]);
    return ball;
  }
  assert.equal(await foreseen(), "Codex");
  await gemini("say", { topic: "plan", body: "Me too" });
  assert.match(await foreseen(), /^Gemini/);
  await call("set-status", { topic: "plan", status: "CLOSED" });
  assert.equal(await foreseen({ entry_type: "Closure" }), null);
  assert.equal(await foreseen({ target_agent: "Cursor" }), "Cursor");
});

Deno.test("a name that nobody has is pointed out, and refused on request", async () => {
  using project = Project.create({ ".context/threads/plan.md": threadOf(entry("entry-a", { agent: "Scribe (ada)" })) });
  await callerIn(project, "reviewer")("task add", { text: "Look" });
  const call = callerIn(project);
  const handOff = (target_agent) => call("handoff", { topic: "plan", target_agent, known_only: true });
  for (const known of ["codex", "claude-code", "Reviewer", "Scribe", "Scribe (ada)", "human", "Anyone"]) {
    assert.equal((await handOff(known)).new_name, undefined);
  }
  const before = project.read(".context/threads/plan.md");
  await assert.rejects(handOff("Codx"), { code: "not_found", hint: /Did you mean "Codex"/ });
  await assert.rejects(handOff("Scribe (aad)"), { code: "not_found" });
  assert.equal(project.read(".context/threads/plan.md"), before);

  const { stdout } = await project.cli(["handoff", "plan", "--to", "reveiwer"]);
  assert.match(stdout, /handed off to: reveiwer\n[^]*Nobody called "reveiwer".*Did you mean "reviewer"/);
});

Deno.test("a title that is made from the body has none of its Markdown marks", async () => {
  using project = Project.create();
  const call = callerIn(project);
  const titles = {
    "## **Ship** the `parse_thread` fix\nmore": "Ship the parse_thread fix",
    "- [see *this*](https://example.com) &amp; that": "see this & that",
    "> 1. ~~old~~ __new__\r\n> next": "old new",
    "---\n\n```py\nx = a * b * c\ny\n```": "x = a * b * c",
    "snake_case_name is 2 * 3, <b>": "snake_case_name is 2 * 3, <b>",
    ["🚀".repeat(81)]: `${"🚀".repeat(80)}…`,
  };
  for (const [body, title] of Object.entries(titles)) {
    assert.equal((await call("say", { topic: "plan", body })).title, title);
  }
  assert.equal((await call("say", { topic: "plan", title: "**Typed**", body: "x" })).title, "**Typed**");
  assert.equal((await call("ack", { topic: "plan", body: "*On it*", title_from_body: true })).title, "On it");
  assert.equal((await call("ack", { topic: "plan", body: "*On it*" })).title, "Ack");
  await assert.rejects(call("say", { topic: "plan", body: "---" }), { code: "usage" });
});
