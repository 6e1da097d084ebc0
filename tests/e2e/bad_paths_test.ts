import assert from "node:assert/strict";
import { callerIn } from "../support/in_process.ts";
import { Project } from "../support/project.ts";

const BAD_PATHS: [string, RegExp][] = [
  ["a\0b", /cannot hold a NUL/],
  ["x".repeat(300), /too long/],
  ["loop/a", /links lead in a circle/],
  ["notes.txt/a", /a file stands where a folder is expected/],
];

function withLoop(): Project {
  const project = Project.create({ "notes.txt": "a" });
  Deno.symlinkSync("loop", project.path("loop"));
  project.commit();
  return project;
}

Deno.test("a path that cannot be used is named with its cause, and never as a bug", async () => {
  using project = withLoop();
  const call = callerIn(project);
  for (const [path, cause] of BAD_PATHS) {
    await assert.rejects(call("import", { path: project.path(path) }), { message: cause });
    await assert.rejects(call("launch", { command: "true", cwd: path }), { message: cause });
    const others = [
      () => call("run", { command: ["true"], dep: [path] }),
      () => call("impact", { file: path }),
      () => call("threads", { code_path: `/${path}` }),
    ];
    for (const other of others) await assert.rejects(other, ({ code }) => code !== "internal");
  }
  await assert.rejects(call("check", { base: "a\0b" }), { code: "refused", message: /cannot hold a NUL/ });
});

Deno.test("the command line gives the same cause before it has found a workspace", async () => {
  using project = withLoop();
  for (const [path, cause] of BAD_PATHS.slice(1)) {
    assert.match((await project.cli(["--repo", path, "status"])).stderr, cause);
    assert.match((await project.cli(["task", "add", "--from", path])).stderr, cause);
  }
});

for (const kind of ["a file", "a loop of links"]) {
  Deno.test(`check names the broken claim when ${kind} has taken the place of a run's input`, async () => {
    using project = Project.create({ "data/rows.txt": "7\n" });
    project.commit();
    const run = await project.json(["run", "--no-trace", "--dep", "data/rows.txt", "--", "cat", "data/rows.txt"]);
    await project.json(["claim", "There are 7 rows", "--run", run.id, "--match", "(\\d+)"]);
    project.commit();
    Deno.removeSync(project.path(kind === "a file" ? "data" : "data/rows.txt"), { recursive: true });
    if (kind === "a file") project.write("data", "moved");
    else Deno.symlinkSync("rows.txt", project.path("data/rows.txt"));
    const { code, stdout, stderr } = await project.cli(["check"]);
    assert.deepEqual([code, stderr], [1, ""]);
    assert.match(stdout, /There are 7 rows/);
  });
}
