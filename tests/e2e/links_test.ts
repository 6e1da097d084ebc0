// Deno checks a path as it is spelled, so only cockpit's own care keeps a link, which a clone can carry, from leading out.
import assert from "node:assert/strict";
import { dirname } from "pathe";
import { contentsOf } from "../support/installed.ts";
import { testNeeding } from "../support/needs.ts";
import { Project } from "../support/project.ts";
import { connectMcp } from "../support/servers.ts";

const SECRET = "swordfish";
const SOURCE = { "measure.js": 'require("fs").writeFileSync("out.json", "[1]")', "lib.py": "def f():\n    return 1\n" };

/** Uses every kind of record, writing `word` into each, and gives all replies. Failures are replies like any other. */
async function useEverything(project: Project, word: string): Promise<string> {
  await using mcp = await connectMcp(project, { args: ["--tools", "all"] });
  const replies: string[] = [];
  const call = async (tool, input = {}) => replies[replies.push((await mcp.call(`cockpit_${tool}`, input)).text) - 1];
  await call("overview");
  await call("add_task", { task_text: word });
  await call("take_task");
  await call("create_adr", { title: word, decision: word });
  await call("say", { topic: "plan", title: word, body: word });
  const run = /run-\w+/.exec(await call("run", { command: `node measure.js && echo ${word}` }))?.[0];
  await call("claim", { text: word, evidence: [{ run, path: "out.json", key: "0" }] });
  project.write("lib.py", "def f():\n    return 2\n");
  await call("report", { files: ["lib.py"], summary: word, why: word });
  await call("impact", { file: "lib.py" });
  await call("read_thread", { topic: "plan" });
  await call("search", { query: "sword" });
  for (const tool of ["get_overview", "claims", "review", "reindex", "list_threads", "log", "health"]) await call(tool);
  return replies.join("\n");
}

testNeeding(
  ["node"],
  "no link in place of one of cockpit's files or folders leads a read or a write outside",
  async (t) => {
    using outside = Project.create(SOURCE);
    outside.commit();
    assert.match(await useEverything(outside, SECRET), new RegExp(SECRET));
    const before = contentsOf(outside, /^$/);
    // Names that hold an id or a hash cannot be prepared, and the caches are all opened by the same code.
    const places = Object.keys(before).filter((path) => /^\.context\/(?!\.local\/cache\/.)\D*$/.test(path));
    assert.ok(places.length > 10);
    for (const place of places) {
      const link = place.replace(/\/$/, "");
      // Opening a file to write follows even a link that leads nowhere yet.
      for (const target of link === place ? [link, `${link}.new`] : [link]) {
        await t.step(`${link} to ${target}`, async () => {
          using project = Project.create(SOURCE);
          project.commit();
          Deno.mkdirSync(dirname(project.path(link)), { recursive: true });
          Deno.symlinkSync(outside.path(target), project.path(link));
          assert.doesNotMatch(await useEverything(project, "harmless"), new RegExp(SECRET));
          assert.deepEqual(contentsOf(outside, /^$/), before);
        });
      }
    }
  },
);

Deno.test("a .context/.local that arrives with a commit is refused until it is removed", async () => {
  using project = Project.create();
  await project.json(["task", "add", "Work"]);
  project.commit();
  await project.json(["status"]);
  project.write(".context/.local/observers/planted.py", "");
  project.git("add", "--force", ".context/.local/observers");
  // A call in which git cannot be asked must not pass for one that found nothing.
  await project.cli(["task", "list"], { env: { PATH: project.path("no-programs") } });
  const { code, stderr } = await project.cli(["status"]);
  assert.equal(code, 1);
  assert.match(stderr, /Git tracks \.context\/\.local\/observers\/planted\.py/);
  project.git("rm", "-rf", ".context/.local");
  assert.equal((await project.json(["task", "list"])).tasks.length, 1);
});
