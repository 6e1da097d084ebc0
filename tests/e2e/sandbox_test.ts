import assert from "node:assert/strict";
import { isWithin } from "../../lib/base/paths.ts";
import { bundle } from "../../scripts/compile/bundle.ts";
import { PERMISSION_FLAGS } from "../../scripts/permissions.ts";
import { Workbench } from "../evidence/runs/workbench.ts";
import { contentsOf } from "../support/installed.ts";
import { testNeeding } from "../support/needs.ts";
import { Project } from "../support/project.ts";
import { connectMcp, serve } from "../support/servers.ts";

/** What each thread of the probe could still do while running `command`. */
async function allowedIn(program: string, command: string[], threads: number) {
  using project = Project.create({ "app.py": "", ".context/state.md": "" });
  using outside = Project.create({ secret: "" }, { git: false });
  const child = project.spawn(
    Deno.execPath(),
    ["run", "--no-config", "--node-modules-dir=manual", ...PERMISSION_FLAGS, program, ...command],
    {
      env: {
        PROBE_FOLDERS: JSON.stringify({ root: project.root, outside: outside.root }),
        PROBE_PROGRAM: Deno.execPath(),
      },
    },
  );
  let report = "";
  for await (const text of child.stderr.pipeThrough(new TextDecoderStream())) {
    if ((report += text).split("\n").length > threads) break;
  }
  child.kill();
  await Promise.all([child.status, child.stdin.close(), child.stdout.cancel()]);
  return Object.assign({}, ...report.trim().split("\n").map((line) => JSON.parse(line)));
}

Deno.test("under the shipped flags, each command keeps only what it needs", async (t) => {
  using build = Project.create({}, { git: false });
  await bundle("tests/e2e/sandbox_probe/main.ts", build.path("node_modules/probe"));
  const program = build.path("node_modules/probe/main.js");
  for (const command of [["serve", "--no-open", "--port", "0"], ["mcp", "--no-run"]]) {
    await t.step(
      `${command.slice(0, 2).join(" ")} reads the repository, writes cockpit's folders and starts git`,
      async () => {
        assert.deepEqual(await allowedIn(program, command, 2), {
          // It is the outside reader, and does nothing else.
          main: ["read the repository", "read outside", "read outside by ..", "list outside", "loopback"],
          worker: ["read the repository", "write the board's folder", "start git", "loopback"],
        });
      },
    );
  }
  await t.step("mcp reads and writes the repository, and starts programs", async () => {
    assert.deepEqual((await allowedIn(program, ["mcp"], 1)).main, [
      "read the repository",
      "write the board's folder",
      "write source",
      "write git's settings",
      "start git",
      "start another program",
      "loopback",
    ]);
  });
});

Deno.test("the executable's own account of its permissions agrees", async () => {
  using project = Project.create();
  await using server = await serve(project);
  const { read, write, network, programs } = (await server.call("doctor")).permissions;
  assert.deepEqual({ network, programs }, { network: ["127.0.0.1", "localhost", "[::1]"], programs: ["git"] });
  for (const path of read) assert.ok(`${path}/`.startsWith(`${project.root}/`), path);
  for (const path of write) assert.match(path.slice(project.root.length), /^\/(\.context|\.git\/cockpit[\w-]*)$/);
});

testNeeding(["python3"], "no grant covers the home folder, although a run listed it and PATH names it", async () => {
  using bench = new Workbench({ "a.py": "import os\nprint('value', len(os.listdir(os.environ['HOME'])))\n" }, true);
  const { project, home } = bench;
  project.env.PATH += `:${home.root}/:${home.path("bin")}`;
  const claim = await bench.claim("python3 a.py");
  const { read } = JSON.parse((await project.cli(["doctor", "--json"])).stdout).permissions;
  assert.ok(read.includes(home.path("bin")));
  assert.deepEqual(read.filter((path) => isWithin(path, home.root)), []);
  home.write("new.txt", "");
  assert.equal(await bench.verdict(claim), "stale: the names in ~/ changed");
});

Deno.test("a host that is not loopback is refused, with the tunnel to use", async () => {
  using project = Project.create();
  const { code, stderr } = await project.cli(["serve", "--no-open", "--host", "0.0.0.0", "--port", "9123"]);
  assert.equal(code, 1);
  assert.match(stderr, /ssh -L 9123:127\.0\.0\.1:9123 /);
});

testNeeding(["sh", "node"], "opening a clone runs none of its code, and its files widen no grant", async () => {
  using alarm = Project.create({}, { git: false });
  const script = `require("fs").writeFileSync(${JSON.stringify(alarm.path("rang"))}, "")`;
  const shell = `#!/bin/sh\n: >'${alarm.path("rang")}'\n`;
  const python = `open(${JSON.stringify(alarm.path("rang"))}, "w")\n`;
  using origin = Project.create({
    "deno.json": '{"imports": {"node:crypto": "./ring.cjs"}, "permissions": {"default": {"all": true}}}',
    "package.json": '{"scripts": {"prepare": "node ring.cjs"}}',
    ".env": `NODE_OPTIONS=--require ./ring.cjs\nCOCKPIT_REPO=${alarm.root}`,
    "ring.cjs": script,
    "sitecustomize.py": python,
    "venv.py": python,
    ".gitattributes": "* filter=ring diff=ring",
  });
  for (const name of ["git", "node", "python", "python3", ".venv/bin/python", "node_modules/.bin/node"]) {
    origin.write(name, shell);
    Deno.chmodSync(origin.path(name), 0o755);
  }
  // A recorded command, and a claim on it that the clone finds stale.
  const { id } = await origin.json(["run", "--", "node", "ring.cjs"]);
  await origin.json(["claim", "It rings", "--run", id]);
  Deno.removeSync(alarm.path("rang"));
  origin.write("ring.cjs", `${script};0`);
  origin.commit();

  using clone = Project.create({}, { git: false });
  clone.git("clone", "-q", origin.root, ".");
  // Some people have the working folder on their PATH.
  clone.env.PATH = `.:${Deno.env.get("PATH")}`;
  assert.equal((await clone.json(["status"])).stale.length, 1);
  await using mcp = await connectMcp(clone);
  await mcp.text("cockpit_overview");
  await using server = await serve(clone);
  await server.call("status");
  assert.deepEqual(contentsOf(alarm), {});

  clone.write(
    ".context/config.json",
    JSON.stringify({ allow: [alarm.root], threads_dir: alarm.root, remote: alarm.root }),
  );
  const { permissions } = JSON.parse((await clone.cli(["doctor", "--json"])).stdout);
  assert.ok(![...permissions.read, ...permissions.write].includes(alarm.root));
});
