import assert from "node:assert/strict";
import { OutlineCache } from "../../lib/code/graph/outline_cache.ts";
import { callerIn } from "../support/in_process.ts";
import { Project } from "../support/project.ts";
import { connectMcp, serve } from "../support/servers.ts";

/** Enough for several threads. */
const COUNT = 220;
const SHARDS = ".git/cockpit/cache/graph";
const INPUT = { file: "m0.py", function: "f", builtin: true };

/** Each module calls the one before it. */
async function chain() {
  const modules = Array.from({ length: COUNT }, (_, at) => [
    `m${at}.py`,
    at === 0 ? "def f():\n    return 0\n" : `import m${at - 1}\n\ndef f():\n    return m${at - 1}.f()\n`,
  ]);
  const project = Project.create({ ...Object.fromEntries(modules), "broken.py": "def (:\n" });
  await callerIn(project)("task add", { text: "Start the board" });
  project.commit();
  return project;
}

function assertWholeChain({ callers, notes }, count = COUNT) {
  assert.deepEqual(callers.map(({ path }) => path), Array.from({ length: count - 1 }, (_, at) => `m${at + 1}.py`));
  assert.match(notes.join(), /1 file, such as broken\.py/);
}

async function impactWithProgress(project: Project) {
  const call = callerIn(project);
  const progress: string[] = [];
  call.caller.progress = (message) => progress.push(message);
  return { ...await call("impact", INPUT), progress };
}

Deno.test("a first impact on many files tells an MCP client how far it is, and finds every caller", async () => {
  using project = await chain();
  await using mcp = await connectMcp(project);
  const messages: string[] = [];
  const request = { name: "cockpit_impact", arguments: { file: "m0.py", function: "f" } };
  await mcp.client.callTool(request, undefined, { onprogress: ({ message }) => void messages.push(message) });
  assert.match(messages.at(-1), new RegExp(`^Reading source: \\d+ of ${COUNT + 1} files$`));
  assertWholeChain(await project.json(["impact", "m0.py", "f", "--builtin"]));
  assert.equal(project.git("status", "--porcelain"), "");
});

Deno.test("a new worktree parses nothing again, sees its own edits, and outlives a damaged cache", async () => {
  using project = await chain();
  assert.notDeepEqual((await impactWithProgress(project)).progress, []);
  using worktree = project.worktree("side");
  const first = await impactWithProgress(worktree);
  assertWholeChain(first);
  assert.deepEqual(first.progress, []);

  worktree.write("m50.py", "def f():\n    return 50\n");
  assertWholeChain(await impactWithProgress(worktree), 50);
  assertWholeChain(await impactWithProgress(project));

  for (const { name } of Deno.readDirSync(project.path(SHARDS))) {
    project.write(`${SHARDS}/${name}`, project.read(`${SHARDS}/${name}`).slice(0, 100));
  }
  assertWholeChain(await impactWithProgress(project));
});

Deno.test("the outlines of versions that are long gone are dropped", () => {
  using project = Project.create({ ".context/state.md": "" });
  const { sharedCache } = callerIn(project).workspace;
  const version = (at: number) => ({ path: "m.py", hash: String(at).padStart(64, "0") });
  for (let at = 0; at < 40; at++) {
    const cache = new OutlineCache(sharedCache);
    cache.set(version(at), null);
    cache.save([version(at)]);
  }
  const cache = new OutlineCache(sharedCache);
  assert.deepEqual([0, 30, 39].map((at) => cache.get(version(at))), [undefined, null, null]);
});

Deno.test("the web server, which is itself a confined thread, parses many files too", async () => {
  using project = await chain();
  await using server = await serve(project);
  assertWholeChain(await server.call("impact", INPUT));
});
