import assert from "node:assert/strict";
import { CockpitError } from "../../lib/base/errors.ts";
import { defineOperation } from "../../lib/core/operation.ts";
import { performOnce } from "../../lib/core/receipts.ts";
import { callerIn } from "../support/in_process.ts";
import { Project } from "../support/project.ts";
import { serve } from "../support/servers.ts";

const post = (server, operation: string, input: object, key: string) =>
  server.request("POST", `/api/v1/${operation}`, input, { "idempotency-key": key });

function filesUnder(project: Project, folder: string): string[] {
  return [...Deno.readDirSync(project.path(folder))].flatMap(({ name, isDirectory }) =>
    isDirectory ? filesUnder(project, `${folder}/${name}`) : [`${folder}/${name}`]
  );
}

Deno.test("a write with a key is made once, however it is retried", async (t) => {
  using project = Project.create();
  let server = await serve(project);
  await using _latest = { [Symbol.asyncDispose]: () => server.stop() };
  const countOf = async (text: string) =>
    (await server.call("task list")).tasks.filter((task) => task.text === text).length;
  const receipts = () => filesUnder(project, ".context/.local/receipts");

  await t.step("at the same time, and after a restart, whatever it writes", async () => {
    const { task_id } = await server.call("task add", { text: "Old" });
    const writes: [string, object][] = [
      ["say", { topic: "login", title: "Plan", body: "Use cookies" }],
      ["task/add", { text: "Parse" }],
      ["task/note", { task_id, text: "Mind the locale" }],
      ["adr/add", { title: "Store", decision: "Files" }],
      ["premise", { text: "The data is sorted" }],
      ["task/rm", { task_id }],
    ];
    const results = [];
    for (const [name, input] of writes) {
      const replies = await Promise.all([1, 2, 3].map(() => post(server, name, input, name)));
      assert.deepEqual(replies.map(({ status }) => status), [200, 200, 200], JSON.stringify(replies));
      const fresh = replies.filter(({ body }) => !body.repeated);
      assert.equal(fresh.length, 1, name);
      results.push(fresh[0].body);
    }
    const log = await server.call("log");
    await server.stop();
    server = await serve(project);
    for (const [index, [name, input]] of writes.entries()) {
      assert.deepEqual((await post(server, name, input, name)).body, { ...results[index], repeated: true });
    }
    assert.deepEqual(await server.call("log"), log);
  });

  await t.step("another key is another write, and a used key takes no other", async () => {
    await post(server, "task/add", { text: "Parse" }, "second");
    assert.equal(await countOf("Parse"), 2);
    const { status, body } = await post(server, "task/add", { text: "Lex" }, "second");
    assert.deepEqual([status, body.error.key_used, await countOf("Lex")], [409, true, 0]);
  });

  await t.step("a refusal does not use up its key", async () => {
    assert.equal((await post(server, "task/add", { text: " " }, "refused")).status, 422);
    assert.equal((await post(server, "task/add", { text: "Mended" }, "refused")).status, 200);
  });

  // Each leaves the disk as a kill at that point of the write would.
  for (const [reached, keepsFile, keepsEvent] of [["receipt", 0, 0], ["file", 1, 0], ["event", 1, 1]]) {
    await t.step(`after a crash that came just after the ${reached} was written`, async () => {
      const before = { state: project.read(".context/state.md"), files: filesUnder(project, ".context") };
      await post(server, "task/add", { text: reached }, reached);
      const added = filesUnder(project, ".context").filter((path) => !before.files.includes(path));
      const lost = added.filter((path) => path.endsWith(".result") || !keepsEvent && path.endsWith(".jsonl"));
      assert.equal(lost.length, keepsEvent ? 1 : 2);
      for (const path of lost) Deno.removeSync(project.path(path));
      if (!keepsFile) project.write(".context/state.md", before.state);
      if (keepsEvent) await server.call("task add", { text: "The file moves on" });

      const { status, body } = await post(server, "task/add", { text: reached }, reached);
      assert.deepEqual([status, Boolean(body.repeated), await countOf(reached)], [200, Boolean(keepsFile), 1]);
    });
  }

  await t.step("git sees no receipt", () => {
    assert(receipts().length > 0);
    assert.doesNotMatch(project.git("status", "--porcelain", "--untracked-files=all"), /receipts/);
  });
});

Deno.test("a call that was refused after its first write is refused again, and does not write again", async () => {
  using project = Project.create();
  const writesThenRefuses = defineOperation({
    name: "note twice",
    summary: "Write, then refuse",
    effect: "write",
    input: {},
    async run(_input, session) {
      await session.write((transaction) => transaction.record("note.added", { text: "once" }));
      throw new CockpitError("conflict", "Someone else got in first", "Try another");
    },
    render: () => "",
  });
  for (const { caller } of [callerIn(project), callerIn(project)]) {
    const refusal = { code: "conflict", message: "Someone else got in first", hint: "Try another" };
    await assert.rejects(performOnce(writesThenRefuses, {}, caller, "key"), refusal);
  }
  assert.equal(callerIn(project).workspace.ledger.events(["note.added"]).length, 1);
});
